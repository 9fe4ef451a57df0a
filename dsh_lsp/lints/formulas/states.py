"""The states of a card with formulas that are tried, the simplest first, and the words that name one."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product, zip_longest
from random import Random
from typing import Any, NamedTuple

from dsh_lsp.catalog.values import FreeText, Range
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.state import row_controls
from dsh_lsp.model.wording import quoted, series
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.values import Value, show

_MOST_NAMED = 5
_MOST_LITERALS = 12
_MOST_COMBINED = 400


class Knob(NamedTuple):
    """Something that the reader can move: a control, a row's control, or the number of a list's rows."""

    name: str  # Its key in the state.
    domain: Domain | None = None  # None for the number of rows.
    rows: str = ""  # For a row's control: `first`, `every` or `empty`, which are the rows that it is set in.

    def describe(self, value: Value) -> str:
        if self.domain is None:
            return "a row added" if value == "added" else "only the first row left"
        name, text = self.domain.name, quoted(value) if isinstance(value, str) else show(value)
        if self.rows == "first":
            return f"{name}[0] = {text}"
        return f"{name} = {text}" + {"every": " in every row", "empty": " where it is empty", "": ""}[self.rows]


Moves = Mapping[Knob, Value]


class States:
    """Every control has a value in them, since an empty one is no fault. Nor is a list that the reader has emptied."""

    def __init__(self, card: FormulaCard, names: Sequence[str], literals: Sequence[Value]) -> None:
        """`names` are the keys of the state that matter, and `literals` are values at which an outcome may turn."""
        self._card = card
        self._literals: list[Any] = list(literals)
        self._lists = {name: node for node, name in card.list_ids.items()}
        self.knobs: list[Knob] = []
        self._filled: dict[Knob, Value] = {}
        for name in names:
            if name in self._lists:
                self._add_list(name, self._lists[name])
            elif domain := card.types.domains.get(card.controls[name]):
                self.knobs.append(knob := Knob(name, domain))
                self._filled |= {knob: domain.start} if domain.starts_empty else {}

    def _add_list(self, name: str, a_list: CardNode) -> None:
        rows, is_editable = self._rows(name), a_list in self._card.new_rows
        self.knobs += [Knob(name)] if is_editable else []
        self._filled |= {Knob(name): "added"} if is_editable and not rows else {}
        for key, control in row_controls(self._card, a_list).items():
            if domain := self._card.types.domains.get(control):
                self.knobs += [Knob(name, domain, which) for which in ("first", "every")[: 1 + (len(rows) > 1)]]
                if any(row.get(key) is None for row in rows) or (is_editable and domain.starts_empty):
                    self._filled[Knob(name, domain, "empty")] = domain.start

    def _rows(self, name: str) -> list[Any]:
        rows = self._card.start.get(name)
        return rows if isinstance(rows, list) else []

    def changes(self, moves: Moves) -> dict[str, Value]:
        state: dict[str, Any] = {}
        for knob, value in sorted((self._filled | dict(moves)).items(), key=lambda pair: pair[0].domain is not None):
            if knob.domain and not knob.rows:
                state[knob.name] = value
                continue
            rows = state.get(knob.name, self._rows(knob.name))
            if knob.domain is None:
                new_row = self._card.new_rows[self._lists[knob.name]]
                rows = [*rows, self._card.machine().evaluate(new_row)] if value == "added" else rows[:1]
            else:
                key = knob.domain.name
                rows = [
                    row | {key: value}
                    if knob.rows == "every" or (index == 0 if knob.rows == "first" else row.get(key) is None)
                    else row
                    for index, row in enumerate(rows)
                ]
            state[knob.name] = rows
        return state

    def cost_of(self, moves: Moves) -> int:
        """What it takes to choose and to make a state, in the interpreter's steps."""
        return sum([5 + (len(self._rows(knob.name)) if knob.rows else 0) for knob in (*self._filled, *moves)])

    def describe(self, moves: Moves) -> str:
        """`with years = 30 `, ready for what follows from that. It names all that has been moved."""
        moved = {
            knob: value
            for knob, value in moves.items()
            if knob.rows or not knob.domain or knob in self._filled or value != knob.domain.start
        }
        words = [
            knob.describe(value)
            for knob, value in (moved | {k: v for k, v in self._filled.items() if k not in moved}).items()
        ]
        if len(moved) <= _MOST_NAMED < len(words):
            words = [*words[: len(moved)], "all else filled in"]
        if not words and len(self.knobs) <= _MOST_NAMED:
            words = [knob.describe(knob.domain.start) for knob in self.knobs if knob.domain and not knob.rows]
        return f"with {series(words, 'and')} " if words else "at the start " if self.knobs else ""

    @cached_property
    def _telling(self) -> dict[Knob, list[Value]]:
        """The ends and 0 come first. Then come the numbers in the formulas, and where the other controls start."""
        starts = [knob.domain.start for knob in self.knobs if knob.domain and knob.domain.range]
        near = [*dict.fromkeys(self._literals)][:_MOST_LITERALS] + starts[:_MOST_LITERALS]
        return {knob: self._values_of(knob, near) for knob in self.knobs}

    def _values_of(self, knob: Knob, near: list[Any]) -> list[Value]:
        if (domain := knob.domain) is None:
            return ["added", "first"] if len(self._rows(knob.name)) > 1 else ["added"]
        if isinstance(domain.takes, FreeText):  # What the reader will type cannot be known.
            return []
        values = [*domain.samples[1:5], *domain.around(near), *domain.samples[5:], domain.start]
        return [value for value in dict.fromkeys(values) if is_plausible(domain, value)]

    def simple(self) -> Iterator[Moves]:
        """The start, the ends of each control, and all numbers at once at 0 and at their ends."""
        yield {}
        ends = [[{knob: value} for value in values[:3]] for knob, values in self._telling.items()]
        yield from _in_turn(ends)
        yield from self._extremes

    @cached_property
    def _extremes(self) -> list[Moves]:
        numeric = [(knob, knob.domain, knob.domain.range) for knob in self.knobs if knob.domain and knob.domain.range]
        found: list[Moves] = []
        for target in (0.0, math.inf, -math.inf) if len(numeric) > 1 else ():
            closest = [(knob, domain, numbers.closest(target)) for knob, domain, numbers in numeric]
            moves: Moves = {knob: v for knob, domain, v in closest if v is not None and is_plausible(domain, v)}
            found += [moves] if moves and moves not in found else []
        return found

    def further(self) -> Iterator[Moves]:
        """Three kinds of state take turns, so that a short search has some of each."""
        singles = _in_turn([[{knob: value} for value in values[3:]] for knob, values in self._telling.items()])
        choices = [(knob, values) for knob, values in self._telling.items() if not (knob.domain and knob.domain.range)]
        paired = ({**ends, knob: value} for ends in self._extremes for knob, values in choices for value in values)
        yield from _in_turn([singles, paired, self._combined()])

    def _combined(self) -> Iterator[Moves]:
        """Every combination if there are few. Otherwise some at random, the same ones each time."""
        axes = {knob: values for knob, values in self._telling.items() if values}
        if every := self.every_state(_MOST_COMBINED):
            yield from every
            return
        random = Random(0)
        for turn in range(_MOST_COMBINED if axes else 0):
            if turn % 2:
                yield {knob: self._anywhere(knob, values, random) for knob, values in axes.items()}
            else:
                yield {knob: random.choice(values[:4]) for knob, values in axes.items() if random.random() < 0.6}

    def _anywhere(self, knob: Knob, values: list[Value], random: Random) -> Value:
        numbers = knob.domain.range if knob.domain else None
        if numbers is None or not math.isfinite(numbers.highest - numbers.lowest):
            return random.choice(values)
        steps = round(random.random() * (numbers.highest - numbers.lowest) / numbers.stride, 0)
        value = numbers.closest(numbers.lowest + steps * numbers.stride)
        return values[0] if value is None else value

    def every_state(self, most: int, fixed: Collection[str] = ()) -> Iterator[Moves] | None:
        """None if there are more than that, or if some are typed or in rows. The `fixed` controls do not move."""
        knobs = [knob for knob in self.knobs if knob.name not in fixed]
        domains = [knob.domain for knob in knobs if knob.domain and not knob.rows]
        if len(domains) < len(knobs) or math.prod([domain.takes.count for domain in domains]) > most:
            return None
        combinations = product(*[domain.every_value or () for domain in domains])
        return (dict(zip(knobs, values, strict=True)) for values in combinations)


def is_plausible(domain: Domain, value: Value) -> bool:
    """A box without `min` that starts at 0 or above is taken to be for amounts, which are not negative."""
    takes = domain.takes
    if isinstance(takes, Range) and takes.low is None and isinstance(value, float) and isinstance(domain.start, float):
        return value >= 0 or domain.start < 0
    return True


def _in_turn(groups: Sequence[Any]) -> Iterator[Moves]:
    return (moves for turn in zip_longest(*groups) for moves in turn if moves is not None)
