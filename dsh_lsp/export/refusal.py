"""Why a part of a card cannot be exported, and the limit on the work of trying."""

import math
from typing import TYPE_CHECKING

from dsh_lsp.model.wording import code, codes

if TYPE_CHECKING:
    from dsh_lsp.export.graph import Node

_PARTS = {"[]": "look up an item", "list": "hold a list", "record": "hold a record", "for": "repeat a formula"}


class CannotLower(Exception):
    """The host has no way to show the same as this part."""

    def __init__(self, message: str, help: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.help = help


def no_such_function(node: "Node") -> CannotLower:
    """For a node that the host has no operator for, and that has too many results to list."""
    if obstacle := min((variable.obstacle for variable in node.variables if variable.obstacle), default=""):
        return CannotLower(f"the host cannot read {obstacle}")
    if not node.variables or node.kind in (list, dict):
        return CannotLower("the host has no lists or records")
    task = _PARTS.get(node.name, f"work out {code(node.name)}")
    if typed := sorted(variable.name for variable in node.variables if variable.count == math.inf):
        help = "use a slider, a stepper or options, whose values can be listed"
        return CannotLower(f"the host cannot {task} for whatever is typed into {codes(typed, 'and')}", help)
    names = codes(sorted(variable.name for variable in node.variables), "and")
    help = (
        "use larger steps or narrower ranges; a power or a root is approximated only in a chart or a "
        "rounded figure with up to a million states and no typed number, and never below `floor`, `%` or a comparison"
    )
    return CannotLower(f"the host cannot {task} here, and over {names} it has too many results to list", help)


def unknown_date() -> CannotLower:
    return CannotLower("the host does not know today's date", "write the date itself")


def too_many_digits() -> CannotLower:
    help = "show fewer decimals or a larger unit, or narrow the controls' ranges"
    return CannotLower("this figure can need more than 14 digits, which the host cannot round", help)


def unrounded_number() -> CannotLower:
    return CannotLower("the host cannot cut this number to the 12 digits that the card shows", "use `round` or `fixed`")


class OutOfWork(Exception):
    """Ends the whole export, since any other way that it tried would take more work still."""


class Budget:
    """Counts work instead of timing it, so a card is exported on every machine or on none.

    The unit is one operator applied in one state of the controls.
    """

    def __init__(self, units: int) -> None:
        self._left = units

    def spend(self, units: float) -> None:
        self._left -= int(units)
        if self._left < 0:
            raise OutOfWork
