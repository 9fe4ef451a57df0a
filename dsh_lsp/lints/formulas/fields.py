"""Formulas whose values do not suit their fields, and conditions that are never true."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from dsh_lsp.catalog.additions import BareFormula
from dsh_lsp.catalog.fields import Count, ListOf, Record
from dsh_lsp.catalog.shapes import Condition, Numeric, OneOf, Plotted, Shape, Text
from dsh_lsp.compiler.checked import Site
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.types import CardTypes
from dsh_lsp.lints.charts import NON_NUMERIC_VALUE, NotANumber
from dsh_lsp.lints.formula_rules import IGNORED_VALUE
from dsh_lsp.lints.formulas.search import Search, Searches
from dsh_lsp.lints.formulas.tracing import Spot, Traced, about_the_site
from dsh_lsp.lints.type_faults import TYPE_MISMATCH
from dsh_lsp.lints.visibility import NEVER_VISIBLE
from dsh_lsp.model.findings import Finding, Rule, TextFinding
from dsh_lsp.model.wording import code, codes, quoted
from dsh_lsp.semantics.types import (
    ANY_TEXT,
    LIST,
    NUMBER,
    RECORD,
    TEXT,
    UNDEFINED,
    TypeInfo,
    describe_kinds,
    kinds_of,
    possible_truths,
)
from dsh_lsp.semantics.values import NO_VALUE, Value, show, truth_of
from dsh_lsp.semantics.views import MAX_ITEMS
from dsh_lsp.syntax.expression_writer import literal
from dsh_lsp.syntax.javascript import parse_number, trim

_ANYTHING = Shape()
_LOOP_SOURCE, _LOOP_END = ListOf(_ANYTHING, Count(0, MAX_ITEMS)), Numeric()
_MOST_STATES = 2_000  # That a condition is tried in.
_EFFORT_TO_PROVE = 100_000


def unsuitable_values(searches: Searches, site: Site) -> list[Traced]:
    card, shape = searches.card, site.shape
    if isinstance(shape, BareFormula):
        shape = _LOOP_SOURCE if site.path[-1] == "in" else _LOOP_END
    typings = card.types.typings[site]
    if isinstance(shape, Text):
        risky = [index for index, typing in enumerate(typings) if not _surely_suits(shape, typing.result)]
        codes_ = [each.code for each in card.bound(site)]
        return [found for index in risky for found in searches.run(site, [codes_[index]], _unsuitable, shape, index)]
    is_whole = site.rich.is_one_expression
    if not typings or _surely_suits(shape, typings[0].result if is_whole else ANY_TEXT):
        return []
    return searches.run(site, [card.code_of(site)], _unsuitable, shape, 0 if is_whole else -1)


def _surely_suits(shape: Shape, info: TypeInfo) -> bool:
    kinds = info.kinds - UNDEFINED
    if not kinds or isinstance(shape, Condition):
        return True
    if isinstance(shape, Text):
        return dict not in kinds and (list not in kinds or not info.items.kinds & {list, dict})
    if isinstance(shape, Numeric | Plotted):
        return kinds == NUMBER
    if isinstance(shape, OneOf):
        return kinds == TEXT and info.texts is not None and info.texts <= {"", *shape.values}
    if isinstance(shape, ListOf):
        return kinds == LIST and _surely_suits(shape.item, info.items)
    if isinstance(shape, Record):
        fields = info.field_types
        return kinds == RECORD and all(
            _surely_suits(field.shape, fields[name])
            if name in fields
            else info.fields is not None and not field.required
            for name, field in shape.fields.items()
        )
    return True


def _objection(shape: Shape, value: Any) -> tuple[Rule, Value, str, str] | None:
    """The rule, the part of the value that breaks it, a message and a remedy. Having no value is another rule's."""
    kind = describe_kinds(kinds_of(value))
    if value is None or (isinstance(value, str) and trim(value) in ("", NO_VALUE)) or isinstance(shape, Condition):
        return None
    if isinstance(shape, Text):
        if isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, list | dict) for v in value)):
            what = "a record" if isinstance(value, dict) else "a list of records or lists"
            return TYPE_MISMATCH, value, f"this is {what}, which is shown as `–`", "show one of its fields or items"
    elif isinstance(shape, OneOf):
        if not (isinstance(value, str) and value in shape.values):
            given = quoted(value) if isinstance(value, str) else kind
            return IGNORED_VALUE, value, f"this field ignores {given}", f"it takes {codes(shape.values)}"
    elif isinstance(shape, Numeric | Plotted):
        is_read = isinstance(value, str) and shape is not _LOOP_END
        if type(value) is not float and not (is_read and parse_number(value) is not None):
            given = quoted(show(value)) if isinstance(value, str | bool) else kind
            rule = NON_NUMERIC_VALUE if isinstance(shape, Plotted) else TYPE_MISMATCH
            return rule, value, f"this gives {given}, where a number is wanted", "give the bare number, with no unit"
    elif isinstance(shape, ListOf | Record):
        if not isinstance(value, list if isinstance(shape, ListOf) else dict):
            wanted = "a list" if isinstance(shape, ListOf) else "a record"
            return TYPE_MISMATCH, value, f"this gives {kind}, where {wanted} is wanted", f"give it {wanted}"
        if isinstance(shape, ListOf):
            return next(filter(None, (_objection(shape.item, item) for item in value[:MAX_ITEMS])), None)
        assert isinstance(value, dict)
        if lacking := [name for name, field in shape.fields.items() if field.required and name not in value]:
            message = f"this gives a record that has no {code(lacking[0])}"
            return TYPE_MISMATCH, value, message, f"its fields are {codes(shape.fields, 'and')}"
        return next(
            filter(None, (_objection(field.shape, value.get(name)) for name, field in shape.fields.items())), None
        )
    return None


def _unsuitable(search: Search, shape: Shape, index: int) -> Iterator[Traced]:
    """An index of -1 stands for the whole string."""
    for trial in search.trials():
        if not (objection := _objection(shape, trial.value(search.codes[0]))):
            continue
        rule, value, message, remedy = objection
        help = f"this happens {given.strip()}; {remedy}" if (given := trial.given()) else remedy
        if index < 0:
            fact = NotANumber(search.site.rich) if rule is NON_NUMERIC_VALUE else None
            yield about_the_site(rule, search.site, message, help, fact)
            return
        spot = root = Spot.of(trial, index)
        while isinstance(shape, OneOf) and (part := next((p for p in spot.parts() if p.value == value), None)):
            spot = part
        meant = shape.meant_by(value) if isinstance(shape, OneOf) and isinstance(value, str) else None
        if spot.term.op == "lit":
            yield spot.finding(
                rule, message, help, (f"write {code(literal(meant))}", literal(meant)) if meant else None
            )
        else:
            yield root.finding(rule, message, help)
        return


def never_visible(searches: Searches, guards: list[Site]) -> Iterator[Finding]:
    """`guards` have no other finding. Of the copies that a loop makes, some may well be hidden for good."""
    card = searches.card
    copies: dict[object, list[Site]] = {}
    for site in guards:
        copies.setdefault(site.path, []).append(site)
    unconfined = None
    for sites in copies.values():
        is_proved = all(_is_never_true(card.types, site) for site in sites)
        if is_proved:  # The reader may type what is outside a box's ends, or clear it, or empty a list.
            unconfined = unconfined or CardTypes(card, is_confined=False)
            is_proved = all(_is_never_true(unconfined, site) for site in sites)
        if is_proved or all(_fails_everywhere(searches, site) for site in sites):
            also = " together with the conditions around it" if card.guards_of(sites[0]) else ""
            root, message = (
                sites[0].rich.embeds[0].expression.root,
                f"this is never true{also}, so the node never shows",
            )
            help = "it is false for every value that the reader can reach; change or remove it"
            yield TextFinding(NEVER_VISIBLE, root.start, root.end, message, help).finding(sites[0].path)


def _is_never_true(types: CardTypes, site: Site) -> bool:
    """One that never has a value has a fault elsewhere."""
    return any(possible_truths(typing.result) == {False} for typing in types.typings.get(site, ()))


def _fails_everywhere(searches: Searches, site: Site) -> bool:
    card = searches.card
    if possible_truths(card.types.typings[site][0].result) == {True}:
        return False
    return bool(searches.run(site, [card.code_of(site)], _tried_everywhere, _hidden_by(card, site)))


def _hidden_by(card: FormulaCard, guard: Site) -> frozenset[str]:
    """The controls that stay at their start for as long as the condition is false."""
    node = card.owner_of(guard)
    inside = [node, *card.descendants_of(node)] if node else []
    return frozenset(each.id for each in inside if each.id and each.is_control)


def _tried_everywhere(search: Search, hidden: frozenset[str]) -> Iterator[bool]:
    knobs = search.states.knobs
    states = search.states.every_state(_MOST_STATES, fixed=hidden)
    if states is None or search.reads_the_day or any(knob.domain and knob.domain.starts_empty for knob in knobs):
        return
    likely = (moves for moves in search.states.simple() if not any(knob.name in hidden for knob in moves))
    is_reached = False
    for trial in search.trials(chain(likely, states), _EFFORT_TO_PROVE):
        if truth_of(trial.value(search.codes[0])) is not False:
            return
        is_reached = True
    if is_reached:
        yield True
