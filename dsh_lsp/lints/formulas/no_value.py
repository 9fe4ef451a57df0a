"""Figures that the reader can leave with no value, each reported at the term where the value is lost."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from dsh_lsp.catalog.shapes import Boolean, Condition, OneOf
from dsh_lsp.catalog.values import Range
from dsh_lsp.compiler.checked import Site
from dsh_lsp.lints.blanks import DIVISION_BY_ZERO, INDEX_OUT_OF_RANGE, NO_RESULT
from dsh_lsp.lints.formulas.search import OutOfEffort, Search, Searches, Trial
from dsh_lsp.lints.formulas.states import Knob, Moves, is_plausible
from dsh_lsp.lints.formulas.tracing import Spot, Traced
from dsh_lsp.lints.probe import COMPARISONS, constant
from dsh_lsp.lints.type_faults import TYPE_MISMATCH
from dsh_lsp.model.wording import code, count, quoted, series
from dsh_lsp.semantics.code import Code, free_locals
from dsh_lsp.semantics.function import TYPES
from dsh_lsp.semantics.rules import MISSING_ITEM_FIELD
from dsh_lsp.semantics.types import HERE, UNDEFINED, all_risks, describe_kinds, kinds_of
from dsh_lsp.semantics.values import NO_VALUE, Value, show
from dsh_lsp.syntax.expression_tree import Term

_MOST_LOOKED_AT = 5_000  # Items of one value.
_MOST_TRACED = 6  # Trials of one expression.
_MOST_WITNESSES = 3
_MOST_SOLVED = 4
_MOST_PUT_BACK = 8
_HALVINGS = 40
_REMEDY = "say what to show with `??`, guard it with `? :`, or keep the control away from that value"

Witness = tuple[tuple[Knob, Value], ...]


class LostValues:
    """A named formula is searched once. The figures that use it need no search if it never loses its value."""

    def __init__(self, searches: Searches) -> None:
        self._searches = searches
        self._witnesses: dict[str, list[Witness]] = {}

    def at(self, site: Site) -> Iterator[Traced]:
        card = self._searches.card
        if isinstance(site.shape, OneOf) or site.path[-1] == "highlight":  # No value asks for the default.
            return
        for index, typing in enumerate(card.types.typings[site]):
            # What never has a value has a certain fault, but that may lie in a shared file, which is not linted here.
            if not (risks := HERE if typing.result.kinds == UNDEFINED else all_risks(typing.result)):
                continue
            witnesses = tuple([each for name in sorted(risks - HERE) for each in self._witnesses_for(name)])
            if witnesses or risks >= HERE:
                yield from self._searches.run(site, [card.bound(site)[index].code], _causes, index, witnesses)

    def _witnesses_for(self, name: str) -> list[Witness]:
        if name not in self._witnesses:
            card = self._searches.card
            site = card.lets[name].site
            self._witnesses[name] = self._searches.run(site, [card.code_of(site)], _witnesses) if site else []
        return self._witnesses[name]


def _states(search: Search, index: int, first: tuple[Witness, ...] = ()) -> Iterator[Moves]:
    yield {}
    yield from map(dict, first)
    yield from chain(search.states.simple(), _zeros(search, index), search.states.further())


def _witnesses(search: Search) -> Iterator[Witness]:
    found = 0
    for trial in search.trials(_states(search, 0)):
        if _has_gap(trial.value(search.codes[0]), None, trial, in_text=True):
            yield tuple(trial.moves.items())
            if (found := found + 1) == _MOST_WITNESSES:
                return


def _causes(search: Search, index: int, witnesses: tuple[Witness, ...]) -> Iterator[Traced]:
    is_test = isinstance(search.site.shape, Condition | Boolean)
    traced, last_moves, places = 0, None, set()
    for trial in search.trials(_states(search, index, witnesses)):
        value = trial.value(search.codes[0])
        if not _has_gap(value, None, trial, in_text=not is_test) or (trial.moves is last_moves and places):
            continue
        for cause in _trace(Spot.of(trial, index), is_test):
            if _place_of(cause) not in places:
                places.add(_place_of(cause))
                yield _with_fewest_moves(cause, trial, index, is_test)
        last_moves, traced = trial.moves, traced + bool(places)
        if traced == _MOST_TRACED:
            return


def _place_of(cause: Traced) -> tuple[object, ...]:
    return cause.home, cause.found.start, cause.found.end


def _with_fewest_moves(cause: Traced, trial: Trial, index: int, is_test: bool) -> Traced:
    """Puts back each control that has no part in the fault, so that the help does not name it."""
    search, moves = trial.search, trial.moves
    with suppress(OutOfEffort):
        for knob in list(moves)[:_MOST_PUT_BACK] if len(moves) > 1 else ():
            fewer = {other: value for other, value in moves.items() if other != knob}
            gaps = (t for t in search.trials([fewer]) if _has_gap(t.value(search.codes[0]), None, t, in_text=True))
            again = _trace(Spot.of(simpler, index), is_test) if (simpler := next(gaps, None)) else ()
            if same := next((each for each in again if _place_of(each) == _place_of(cause)), None):
                cause, moves = same, fewer
    return cause


def _has_gap(value: Value, field: str | None, trial: Trial, *, in_text: bool) -> bool:
    """Whether it, or something in it, has no value. Of a record that has `field`, only that counts."""
    stack: list[Any] = [value]
    for _ in range(_MOST_LOOKED_AT):
        if not stack:
            break
        trial.machine.steps += 1
        if (part := stack.pop()) is None or (in_text and type(part) is str and NO_VALUE in part):
            return True
        if type(part) is dict and field in part:
            stack.append(part[field])
        elif type(part) in (list, dict) and len(stack) < _MOST_LOOKED_AT:
            stack += part.values() if type(part) is dict else part
    return False


def _trace(root: Spot, is_test: bool) -> Iterator[Traced]:
    """A test with no value hides its node, as `false` would. That is a fault only where `false` would have shown it."""
    stack: list[tuple[Spot, str | None, bool]] = [(root, None, not is_test)]
    while stack:
        spot, field, matters = stack.pop()
        value, op = spot.value, spot.term.op
        if _asks_for_no_value(spot.term):
            continue
        if op in ("field", "index") and value is None and (miss := _missed_key(spot)):
            yield from [miss] if matters else []
            continue
        parts, key = spot.parts(), _key_of(spot) if op in ("field", "index") else None
        if op == "record" and field in (keys := [entry.value for entry in spot.term.operands]):
            parts, field = iter([spot.operands[keys.index(field)]]), None
        # A function with no result may have needed any field, as `sort` does.
        field = key if isinstance(key, str) else None if value is None and spot.function else field
        gaps = (part for part in parts if _has_gap(part.value, field, root.trial, in_text=value is not None))
        # One round of a loop stands for all, but both sides of a sum may have causes of their own.
        following = [gap for gap in ([next(gaps, None)] if op == "each" else gaps) if gap]
        matters = matters or op == "!" or (op == "?:" and spot.operands[0].value is None)
        stack += [(part, field, matters) for part in reversed(following)]
        is_own = value is None and not following and matters
        if is_own and (fault := _fault_of(spot)) and not (is_test and fault.found.rule is not TYPE_MISMATCH):
            yield fault


def _asks_for_no_value(term: Term) -> bool:
    """The language has no word for it, so authors write `0 / 0`, `[][0]` or `first([])`."""
    if term.op == "/":
        return constant(term.operands[0]) == constant(term.operands[1]) == 0
    return term.op in ("index", "call") and any(each.op == "list" and not each.operands for each in term.operands[:1])


def _key_of(spot: Spot) -> Value:
    return spot.term.value if spot.term.op == "field" else spot.operands[1].value


def _written(value: Value) -> str:
    if isinstance(value, list):
        return f"a list of {count(len(value), 'item')}" if value else "an empty list"
    return quoted(value) if isinstance(value, str) else "a record" if isinstance(value, dict) else show(value)


def _help(spot: Spot, remedy: str = _REMEDY) -> str:
    return f"{spot.trial.given()}it has no value; {remedy}"


def _missed_key(spot: Spot) -> Traced | None:
    """Empty text is what a text box or a chart's selection starts with, so it is like an empty box."""
    holder, key = spot.operands[0], _key_of(spot)
    value = holder.value
    if isinstance(value, dict) and type(key) in (str, float) and key != "" and show(key) not in value:
        remedy = f"give every record the field, or write {code(spot.source + ' ?? …')}, also in a test"
        message = f"{code(holder.source)} can be a record that has no {code(show(key))}"
        if spot.term.op == "index":
            message, remedy = f"{code(holder.source)} has no field {code(show(key))}", f"add it, or {_REMEDY}"
        return spot.finding(MISSING_ITEM_FIELD, message, _help(spot, remedy))
    if isinstance(value, list) and type(key) is float and not (key.is_integer() and 0 <= key < len(value)):
        has = f"its indexes run from 0 to {len(value) - 1}" if value else "it is empty"
        remedy = f"write {code(f'last({holder.source})')}" if constant(spot.term.operands[1]) == -1 else _REMEDY
        message = f"{code(holder.source)} has no item {show(key)}: {has}"
        return spot.finding(INDEX_OUT_OF_RANGE, message, _help(spot, remedy))
    return None


def _fault_of(spot: Spot) -> Traced | None:
    """Why a term has no value although all its parts have one. None if that is meant, or is no fault of the term's."""
    op, function = spot.term.op, spot.function
    if op in ("ref", "lit") or (op == "call" and function is None):
        return None
    if op == "each":
        return spot.finding(TYPE_MISMATCH, "this can run over something that is no list", _help(spot, "give it a list"))
    operands = spot.operands
    values = [operand.value for operand in operands]
    if "" in values and (function or op == "index"):
        return None
    if wrong := _misfit(spot, values):
        name = code(str(spot.term.value) if function else {"neg": "-", "field": ".", "index": "[ ]"}.get(op, op))
        kind = describe_kinds(kinds_of(wrong.value))
        message = f"{code(wrong.source)} can be {kind}, and then {name} gives no value"
        return spot.finding(TYPE_MISMATCH, message, _help(spot, "give every branch or row the same type"))
    if op in ("/", "%") and values[1] == 0:
        return spot.finding(DIVISION_BY_ZERO, f"{code(operands[1].source)} can be 0, which gives no value", _help(spot))
    message = f"{code(spot.source)} has no result for {series(list(map(_written, values)), 'and')}"
    return spot.finding(NO_RESULT, message, _help(spot))


def _misfit(spot: Spot, values: list[Value]) -> Spot | None:
    """The operand that is of the wrong type."""
    operands, function = spot.operands, spot.function
    if function:
        fitting = [type(value) in TYPES[function.parameter(index).type] for index, value in enumerate(values)]
    elif spot.term.op in COMPARISONS:
        fitting = [constant(operand.term) is not None for operand in operands]
    elif spot.term.op in ("field", "index"):
        fitting = [isinstance(values[0], dict) or (isinstance(values[0], list) and len(values) > 1), False]
    else:
        fitting = [type(value) is float for value in values]
    return next((operand for operand, fits in zip(operands, fitting, strict=False) if not fits), None)


def _zeros(search: Search, index: int) -> Iterator[Moves]:
    """Moves one control at a time to where a divisor changes its sign."""
    card, site = search.card, search.site
    typing, codes = card.types.typings[site][index], card.bound(site)[index].terms
    terms = [term.operands[1] for term in typing.expression.terms if term.op in ("/", "%")]
    divisors = [Code(codes[term.index]) for term in terms if term.operands and typing.types[term.index].numbers.low < 0]
    for divisor in [each for each in divisors[:_MOST_SOLVED] if not free_locals(each.json)]:
        read = card.controls_read_by(divisor.references)
        for knob in [knob for knob in search.states.knobs if knob.name in read][:_MOST_SOLVED]:
            if knob.domain and knob.domain.range:
                yield from _bisected(search, divisor, knob, knob.domain.range)


def _bisected(search: Search, divisor: Code, knob: Knob, numbers: Range) -> Iterator[Moves]:
    assert knob.domain

    def is_negative(setting: float) -> bool | None:
        machine = search.machine({knob: setting})
        first = machine.steps
        value = Trial(search, {}, machine, {}).value(divisor)
        search.spend(machine.steps - first)
        return value < 0 if type(value) is float else None

    far = 1e6 * numbers.stride
    low, high = numbers.closest(-far if is_plausible(knob.domain, -far) else 0.0), numbers.closest(far)
    if low is None or high is None or {at_low := is_negative(low), is_negative(high)} != {True, False}:
        return
    for _ in range(_HALVINGS):
        middle = numbers.closest(low + (high - low) / 2 // numbers.stride * numbers.stride)
        if middle is None or not low < middle < high:
            break
        low, high = (middle, high) if is_negative(middle) == at_low else (low, middle)
    yield {knob: low}
    yield {knob: high}
