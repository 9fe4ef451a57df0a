"""What an exported expression can read: a control, or a field of a list's item."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dsh_lsp.catalog.values import ControlValues, FreeText, TypedNumber
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.types import UNKNOWN, TypeInfo, type_of_control, type_of_values
from dsh_lsp.syntax.javascript import utf16


@dataclass(frozen=True, eq=False)
class Variable:
    name: str  # As the host reads it.
    type: TypeInfo
    given: Sequence[Any] = ()  # A control's starting value, or all the values of a field.
    takes: ControlValues | None = None
    obstacle: str = ""  # Why the host cannot read it, if it cannot.

    @property
    def is_box(self) -> bool:
        return isinstance(self.takes, TypedNumber)

    @property
    def count(self) -> float:
        """About how many values it has. Infinite for what the reader types."""
        return math.inf if self.obstacle else self.takes.count if self.takes else len(self.values)

    @cached_property
    def values(self) -> list[Any]:
        """Every value, in order. A start that lies between two steps is among them. Look at `count` first."""
        return in_order([*self.given, *(self.takes.reachable() if self.takes else ())])


def in_order(values: Iterable[Any]) -> list[Any]:
    """The distinct values, by type and then as the host orders them, with no value last."""
    distinct = {(type(value), value): value for value in values}.values()
    return sorted(distinct, key=lambda v: (v is None, type(v).__name__, utf16(v) if type(v) is str else v))


def variable_of_control(control: CardNode, start: Any) -> Variable:
    # The categories of a chart are not known here if formulas make them.
    name, takes = control.id or "", control.takes if control.takes.is_known else FreeText()
    domain = Domain(name, control.kind, takes, start, "", ())
    return Variable(name, type_of_control(domain, is_confined=False)._replace(domain=None), (start,), takes)


def variable_of_field(name: str, values: Sequence[Any]) -> Variable:
    if any(isinstance(value, list | dict) for value in values):
        return unreadable(name, "a field of an item that holds a list or a record")
    return Variable(name, type_of_values(list(values)), values)


def unreadable(name: str, obstacle: str) -> Variable:
    return Variable(name, UNKNOWN, obstacle=obstacle)
