"""The types and values of expressions when the card opens."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from dsh_lsp.compiler.checked import Card, CardNode, Site
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.meanings import clauses_around
from dsh_lsp.ide import docs
from dsh_lsp.lints.domains import rows_of
from dsh_lsp.lints.probe import written
from dsh_lsp.runtime.starting import starting_scope
from dsh_lsp.semantics.binder import bind
from dsh_lsp.semantics.checker import kinds_of_terms
from dsh_lsp.semantics.code import Code, free_locals
from dsh_lsp.semantics.host import Scope, evaluate, trace
from dsh_lsp.semantics.machine import Machine
from dsh_lsp.semantics.steps import MAX_STATE_STEPS
from dsh_lsp.semantics.types import ANY, NUMBER, UNDEFINED, describe_kinds, kinds_of
from dsh_lsp.semantics.values import Value, truth_of
from dsh_lsp.syntax.expression import MAX_FORMULA_LENGTH, Expression, parse_expression, parse_formula
from dsh_lsp.syntax.expression_tree import Term
from dsh_lsp.syntax.rich_text import Embed

_MOST_STEPS = 300_000  # This is the budget of one hover, or of all the hints of one card. Past it, no figure is shown.


class Outcome(NamedTuple):
    type: str  # The type, in words.
    is_number: bool
    values: list[str]  # The values as text. In a loop, a comprehension or a list, they are those of the first rounds.
    is_repeated: bool = False


class Figure(NamedTuple):
    text: str
    is_true: bool


class PlainState:
    """The starting state of a plain card. In a list, the first row stands for all."""

    def __init__(self, card: Card) -> None:
        self._card = card
        self._scopes: dict[CardNode, Scope] = {}

    @cached_property
    def controls(self) -> Scope:
        return {name: value for name, value in starting_scope(self._card).items() if value is not None}

    def figures(self, copies: Sequence[Site], index: int) -> list[Figure]:
        """The value of a site's expression; or nothing, if it or one of its names is broken."""
        embed = copies[0].rich.embeds[index]
        if (scope := self._scope_for(copies[0], embed)) is None:
            return []
        value = evaluate(embed.expression, scope)
        return [Figure(written(value), bool(value))]

    def outcome(self, site: Site, embed: Embed, term: Term) -> Outcome | None:
        if (scope := self._scope_for(site, embed)) is None:
            return None
        types = {name: kinds_of(value) for name, value in self.controls.items()}
        if site.in_list and (rows := rows_of(site.in_list)):
            types |= rows.types
        found, value = kinds_of_terms(embed.expression, types)[term.index], trace(embed.expression, scope)[term.index]
        return Outcome(describe_kinds(found), found - UNDEFINED == NUMBER, [written(value)])

    def _scope_for(self, site: Site, embed: Embed) -> Scope | None:
        if site.in_list and site.in_list not in self._scopes:
            rows = rows_of(site.in_list)
            self._scopes[site.in_list] = {**self.controls, **(rows.scopes[0] if rows else {})}
        scope = self._scopes[site.in_list] if site.in_list else self.controls
        return scope if embed.expression.terms and all(name in scope for name in embed.expression.names) else None


class FormulaState:
    """The starting state of a card with formulas.

    A formula that has an error, reads a parameter or takes too long has no value here.
    """

    def __init__(self, card: FormulaCard) -> None:
        self._card = card

    @cached_property
    def _machine(self) -> Machine:
        machine = self._card.machine()
        machine.steps = MAX_STATE_STEPS - _MOST_STEPS
        return machine

    def figures(self, copies: Sequence[Site], index: int) -> list[Figure]:
        """The values of a site's expression in the first rounds. A loop that makes controls has a copy for each."""
        values = (value for site in copies for value in self._values(site, self._card.bound(site)[index].code))
        return [Figure(docs.formula_value(each), bool(truth_of(each))) for each in islice(values, docs.MOST_LISTED + 1)]

    def outcome(self, site: Site, embed: Embed, term: Term) -> Outcome | None:
        """Returns the type and values of a term, or of its variable if it is a `for` clause."""
        expression = embed.expression
        term = term.operands[0] if term.op in ("if", "entry") else term
        clauses = clauses_around(expression, term) + ([term] if term.op == "for" else [])
        source = str(term.value) if term.op == "for" else standalone_source(expression, term)
        names = parse_formula(source).names
        reads_variable = any(clause.value in names for clause in clauses)
        outcome = self.outcome_of(site, source, [expression.source(clause) for clause in clauses if reads_variable])
        # The values at the start do not tell what else the term can be.
        kinds = self._card.types.of_terms(site, site.rich.embeds.index(embed))[term.index].kinds
        if outcome and 1 < len(kinds) < len(ANY) - 1:
            return outcome._replace(type=describe_kinds(kinds, "no value"), is_number=kinds - UNDEFINED == NUMBER)
        return outcome

    def outcome_of(self, site: Site, source: str, clauses: Sequence[str] = ()) -> Outcome | None:
        """Returns the type and values of any formula, as if it stood at this site and before these clauses of a
        comprehension.
        """
        card = self._card
        expression = parse_expression(f"[{source} {' '.join(clauses)}]", (), 2 * MAX_FORMULA_LENGTH, True)
        is_repeated = bool(clauses) or not card.locals_at(site).keys().isdisjoint(expression.names)
        copies = [each for each in card.sites if each.path == site.path] or [site]
        codes = ((each, bind(expression, card.locals_at(each), card.signatures).code) for each in copies)
        rounds = (items for each, code in codes for items in self._values(each, code))
        found = (value for items in rounds for value in (items if isinstance(items, list) else [None]))
        if not (values := list(islice(found, docs.MOST_LISTED + 1 if is_repeated else 1))):
            return None
        is_number = {type(value) for value in values if value is not None} == {float}
        return Outcome(docs.describe_values(values), is_number, list(map(docs.formula_value, values)), is_repeated)

    def _values(self, site: Site, code: Code) -> Iterator[Value]:
        if site in self._card.quoted or not self._card.is_sound(code):
            return
        needed = set(free_locals(code.json))
        for locals_ in self._card.rounds_at(site, self._machine) if needed else [{}]:
            value = self._machine.evaluate(code, locals_)
            if self._machine.limit_passed or not needed <= locals_.keys():
                return
            yield value


def standalone_source(expression: Expression, term: Term) -> str:
    """Returns a term as a formula of its own. A comprehension that is a function's only argument gains brackets."""
    source = expression.source(term)
    return f"[{source}]" if term.op == "each" and term.start == term.operands[0].outer_start else source


StartingState = PlainState | FormulaState


def starting_state(card: Card) -> StartingState:
    """Returns the card's starting state, which evaluates nothing until it is asked."""
    return FormulaState(card) if isinstance(card, FormulaCard) else PlainState(card)
