"""What a formula's value can depend on: a control, or a field of a list's items."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from dsh_lsp.catalog.values import ControlValues, Range
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.model.caches import cached
from dsh_lsp.runtime.starting import starting_value
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import utf16

MOST_LISTED = 2048


@dataclass(frozen=True)
class Variable:
    """With neither `takes` nor `rows`, nothing is known of it: its declaration is missing or has errors."""

    name: str
    start: Value = None
    takes: ControlValues | None = None
    rows: tuple[tuple[type, Value], ...] = ()  # With their types, since to Python `true` equals 1.
    is_confined: bool = False  # A number box that is taken to stay within its `min` and `max`.

    @property
    def is_known(self) -> bool:
        return bool(self.takes or self.rows)

    @cached_property
    def is_typed_number(self) -> bool:
        return isinstance(self.takes, Range) and self.takes.count == math.inf

    @property
    def lacks_an_end(self) -> bool:
        return isinstance(self.takes, Range) and None in (self.takes.low, self.takes.high)

    def confined(self) -> "Variable":
        return replace(self, is_confined=True)

    @cached_property
    def count(self) -> float:
        """About how many values a table over it would list. Infinite if there can be no such table."""
        if self.takes:
            return self.takes.count if self.takes.count <= MOST_LISTED else math.inf
        # The host cannot compare values of different types, or undefined ones.
        is_comparable = len({kind for kind, _ in self.rows}) == 1 and self.start is not None
        return len(self.rows) if is_comparable else math.inf

    @cached_property
    def values(self) -> list[Value]:
        """All of them, in the host's order. Look at `count` first."""
        found = self.takes.reachable() if self.takes else (value for _, value in self.rows)
        values = dict.fromkeys([*found, self.start])
        return sorted(values, key=lambda value: utf16(value) if isinstance(value, str) else value or 0.0)


def variable_of(card: Card, name: str, in_list: CardNode | None) -> Variable:
    if control := card.controls.get(name):
        start = starting_value(control)
        is_sound = start is not None and control.takes.is_known
        return _shared(Variable(name, start, control.takes)) if is_sound else Variable(name)
    if in_list and card.knows(name, in_list):
        values = [item.get(name.partition(".")[2]) for item in in_list.each("items")]
        return Variable(name, values[0], rows=tuple(dict.fromkeys((type(value), value) for value in values)))
    return Variable(name)


@cached
def _shared(variable: Variable) -> Variable:
    """The equal one from the last version of the text, which has listed its values already."""
    return variable
