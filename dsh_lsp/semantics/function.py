"""The record that describes a function. The checker, the interpreter, the editor and the manual all read it."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

# The types that a parameter can be declared with, and those of the values that it then takes.
TYPES: dict[str, tuple[type, ...]] = {
    "number": (float,),
    "digits": (float,),  # A whole number of digits.
    "text": (str,),
    "date": (str,),
    "boolean": (bool,),
    "key": (str, float),
    "list": (list,),
    "numbers": (list,),
    "collection": (list, str),  # A list, or a checklist.
    "ordered": (float, str, list),  # A number or a date, or a list of them.
    "option": (str, float),  # The value of a select, radio or choice.
    "checklist": (str,),
    "any": (float, str, bool, list, dict),
}

_DECLARATION = re.compile(r"(?P<name>\w+)\((?P<parameters>.*?)(?P<more>, …)?\): (?P<result>\w+)")
_PARAMETER = re.compile(r"(?P<name>\w+)(?P<optional>\?)?: (?P<type>\w+)(?: = (?P<default>[^,]+))?")


class Parameter(NamedTuple):
    name: str
    type: str  # A key of `TYPES`.
    default: float | None = None
    is_optional: bool = False

    def __str__(self) -> str:
        if self.default is None:
            return f"{self.name}?" if self.is_optional else self.name
        return f"{self.name} = {'e' if self.default == math.e else int(self.default)}"


@dataclass(frozen=True, eq=False)
class Function:
    """A declaration reads `round(x: number, digits: digits = 0): number`, and ends in `…` if it takes more arguments.

    Besides the types above, its result can be a `record`, or an `item` of its first argument. `body` is a formula over
    the parameters, which is compiled into each program that uses it. Only a primitive has Python code in its place.
    """

    declaration: str
    body: str | Callable[..., Any]
    doc: str = ""  # Without one, only other functions can call it.
    example: tuple[str, str] = ("", "")  # A call, and what it shows. The tests run it on both interpreters.
    is_metered: bool = False  # The primitive's first argument is the machine, on which it counts its steps.
    # The body reads `table`: the option values, or the labels by value, of the control that is the first argument.
    table: Literal["values", "labels"] | None = None
    # Its result's type and range, by a rule of `results`. Without one they follow from the body, if that is a formula.
    gives: Callable[..., Any] | None = None

    @cached_property
    def _declared(self) -> re.Match[str]:
        match = _DECLARATION.fullmatch(self.declaration)
        assert match, self.declaration
        return match

    @property
    def name(self) -> str:
        return self.declaration.partition("(")[0]

    @property
    def result(self) -> str:
        return self._declared["result"]

    @property
    def takes_more(self) -> bool:
        """Whether it takes any number of arguments like the last. A formula gets them all as one list."""
        return bool(self._declared["more"])

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(map(_parameter, _PARAMETER.finditer(self._declared["parameters"])))

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters))}{', …' if self.takes_more else ''})"

    def takes(self, count: int) -> bool:
        """Whether it can be given so many arguments."""
        least = sum(not parameter.is_optional for parameter in self.parameters)
        return least <= count and (self.takes_more or count <= len(self.parameters))

    def parameter(self, index: int) -> Parameter:
        return self.parameters[min(index, len(self.parameters) - 1)]


def _parameter(match: re.Match[str]) -> Parameter:
    written = match["default"]
    default = None if written is None else math.e if written == "e" else float(written)
    return Parameter(match["name"], match["type"], default, bool(written or match["optional"]))
