"""The types and values of expressions when the card opens. In a list, the first row stands for all."""

from functools import cached_property
from typing import NamedTuple

from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.export.binding import Binder, Surroundings
from dsh_lsp.export.card import Formula, FormulaCard
from dsh_lsp.export.nodes import Node
from dsh_lsp.ide.written import WrittenString
from dsh_lsp.lints.domains import rows_of
from dsh_lsp.lints.types import Type, infer, type_of
from dsh_lsp.runtime.evaluate import Scope, evaluate, trace
from dsh_lsp.runtime.starting import starting_scope
from dsh_lsp.syntax.expression_tree import Term, Value
from dsh_lsp.syntax.rich_text import Embed


class Outcome(NamedTuple):
    type: Type
    value: Value
    graph: Node | None = None  # In a card with formulas.


class PlainState:
    def __init__(self, card: Card) -> None:
        self.controls: Scope = {name: value for name, value in starting_scope(card).items() if value is not None}
        self._scopes: dict[CardNode | None, Scope] = {None: self.controls}

    def values(self, string: WrittenString, embed: Embed) -> list[Value]:
        """The expression's value; or nothing, if it or one of its names is broken."""
        scope = self._scope_for(string, embed)
        return [] if scope is None else [evaluate(embed.expression, scope)]

    def outcome(self, string: WrittenString, embed: Embed, term: Term) -> Outcome | None:
        if (scope := self._scope_for(string, embed)) is None:
            return None
        types = {name: type_of(value) for name, value in self.controls.items()}
        if string.in_list and (rows := rows_of(string.in_list)):
            types |= rows.types
        return Outcome(infer(embed.expression, types)[term.index], trace(embed.expression, scope)[term.index])

    def _scope_for(self, string: WrittenString, embed: Embed) -> Scope | None:
        if string.in_list and string.in_list not in self._scopes:
            rows = rows_of(string.in_list)
            self._scopes[string.in_list] = {**self.controls, **(rows.scopes[0] if rows else {})}
        scope = self._scopes[string.in_list]
        return scope if embed.expression.terms and all(name in scope for name in embed.expression.names) else None


class FormulaState:
    def __init__(self, card: FormulaCard) -> None:
        self._card = card

    @cached_property
    def _binder(self) -> Binder:
        loop_values = {path: loops.values for path, loops in self._card.unrolling.loops.items()}
        return Binder(self._card.lets, self._card, loop_values)

    def values(self, string: WrittenString, embed: Embed) -> list[Value]:
        found = self.outcome(string, embed, embed.expression.root) if embed.expression.terms else None
        return [found.value] if found else []

    def outcome(self, string: WrittenString, embed: Embed, term: Term) -> Outcome | None:
        """None also for what depends on a parameter."""
        assert isinstance(string, Formula)
        graph = string.graphs[string.rich.embeds.index(embed)] if term is embed.expression.root else None
        if graph is None and not (string.let and string.let.parameters):
            graphs = self._binder.bind_terms(embed, Surroundings(string.path, string.loops.values, string.in_list))
            graph = graphs[term.index] if graphs else None
        if graph is None or not all(variable.is_known for variable in graph.variables):
            return None
        return Outcome(graph.facts.types, self._card.starting_value(graph), graph)


def starting_state(card: Card) -> PlainState | FormulaState:
    return FormulaState(card) if isinstance(card, FormulaCard) else PlainState(card)
