"""What every control can be asked about its values."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from dsh_lsp.catalog.shapes import describe_value
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import number_text

_TYPE_NAMES = {float: "a number", bool: "`true` or `false`", str: "a string"}


@dataclass(frozen=True)
class ControlValues:
    """The values that a control can take.

    An objection is worded to follow the control's name: "goes up to 5, so it cannot be 7".
    """

    value_type: ClassVar[type] = str

    @property
    def is_known(self) -> bool:
        """False if a field that the values depend on is missing or was refused."""
        return True

    @property
    def default(self) -> Value:
        """Where the control starts without `initial` or `state`. None if that is not known."""
        return ""

    @property
    def choices(self) -> tuple[str, ...]:
        """The option values or categories, if there are any and all of them are good."""
        return ()

    def objection_to(self, value: object) -> str | None:
        """Returns why the host refuses this as a starting value, or None if it takes it."""
        if isinstance(value, self.value_type):
            return None
        return f"takes {_TYPE_NAMES[self.value_type]}, not {describe_value(value)}"

    def compiled(self, start: Value) -> Value:
        """Converts a valid starting value to the form that the program stores."""
        return start

    def started_from(self, start: Value) -> Value:
        """Returns the value that the client starts with. In a list's row, `start` has not been checked."""
        return start

    def entered(self, given: object) -> object:
        """Converts `given`, which may be typed text, to the value that it stands for."""
        return given

    def objection_to_move(self, value: object) -> str | None:
        """Returns why a reader cannot set the control to this value, or None if they can."""
        return self.objection_to(value)

    @property
    def is_always_filled(self) -> bool:
        """Whether `required` can never block a submit."""
        return False

    def is_filled(self, value: Value) -> bool:
        return self.is_always_filled or bool(value)

    def picked(self, value: Value) -> list[str]:
        """The choices that show as selected."""
        return [choice for choice in self.choices if choice == value]

    def submitted(self, value: Value) -> str | None:
        """The value in the submitted message, or None if its line is left out."""
        return number_text(value) if isinstance(value, float) else str(value)

    @property
    def count(self) -> float:
        """How many values a reader can set. It is infinite for a control that is typed into."""
        return math.inf

    def reachable(self) -> Iterable[Value]:
        """Returns every value that a reader can set. Check `count` first, since there may be very many."""
        raise NotImplementedError

    def samples(self, start: Value) -> tuple[Value, ...]:
        """Returns a few representative values, with `start` first."""
        return tuple(dict.fromkeys([start, *self.reachable()]))
