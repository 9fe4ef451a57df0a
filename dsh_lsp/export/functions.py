"""The functions of formulas: what each takes, and its true value. `lowering` says them in the host's language."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from typing import Any, Literal, NamedTuple

from dsh_lsp.catalog.values import Subset
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import parse_number

MAX_DIGITS = 12
# Past this many units of the last digit, a double has too few digits to spare for rounding.
MAX_UNITS = 4e14
WHOLE_TOLERANCE = 1e-9
_TYPES = {"number": (float,), "digits": (float,), "text": (str,), "options": (str, float), "checklist": (str,)}


class Parameter(NamedTuple):
    """`digits` is a constant whole number. `options` and `checklist` are the id of such a control."""

    name: str
    takes: Literal["number", "digits", "text", "options", "checklist"] = "number"
    default: float | None = None

    @property
    def types(self) -> tuple[type, ...]:
        return _TYPES[self.takes]

    def __str__(self) -> str:
        if self.default is None:
            return self.name
        return f"{self.name} = {'e' if self.default == math.e else int(self.default)}"


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    parameters: tuple[Parameter, ...]
    result: type
    doc: str
    work: Callable[..., Any]
    takes_more: bool = False  # Any number of arguments like the last.

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters))}{', …' if self.takes_more else ''})"

    def takes(self, count: int) -> bool:
        """Whether it can be given so many arguments."""
        least = sum(parameter.default is None for parameter in self.parameters)
        return least <= count and (self.takes_more or count <= len(self.parameters))

    def parameter(self, index: int) -> Parameter:
        return self.parameters[min(index, len(self.parameters) - 1)]

    def apply(self, *arguments: Value) -> Value:
        """As with the host's operators, a wrong type or a result that does not exist gives undefined."""
        for argument, types in zip(arguments, cycle(self._types), strict=False):
            if type(argument) not in types:
                return None
        try:
            result: Value = self.work(*arguments, *self._defaults[len(arguments) :])
        except (ArithmeticError, ValueError):
            return None
        return None if type(result) is float and not math.isfinite(result) else result

    @cached_property
    def _types(self) -> list[tuple[type, ...]]:
        return [parameter.types for parameter in self.parameters]

    @cached_property
    def _defaults(self) -> list[float | None]:
        return [parameter.default for parameter in self.parameters]


def nudged_scale(digits: float) -> float:
    """A hair over the power of ten. It takes a half away from zero, even one stored a little short, like 1.005."""
    return float(f"1.000000000000001e{int(digits)}")


def _units(x: float, digits: float) -> int:
    """How many units of its last digit the rounded number has."""
    scaled = x * 10**digits
    return round(x * nudged_scale(digits) if abs(scaled) < MAX_UNITS else scaled)


def _round(x: float, digits: float) -> float:
    return float(f"{_units(x, digits)}e{-int(digits)}")


def _floor(x: float) -> float:
    return float(math.floor(x + WHOLE_TOLERANCE))


def _ceil(x: float) -> float:
    return float(math.ceil(x - WHOLE_TOLERANCE))


def _log(x: float, base: float) -> float:
    """The dedicated functions are exact for the powers of their base."""
    dedicated = {2: math.log2, 10: math.log10}.get(base)  # type: ignore[call-overload]
    return float(dedicated(x)) if dedicated else math.log(x, base)


def _number(value: str | float) -> float | None:
    return parse_number(value) if isinstance(value, str) else value


def _figure(x: float, digits: float, separator: str = "", symbol: str = "") -> str:
    units, places = _units(x, digits), int(digits)
    whole, fraction = divmod(abs(units) * 10 ** max(-places, 0), 10 ** max(places, 0))
    decimals = f".{fraction:0{places}}" if places > 0 else ""
    return f"{'-' if units < 0 else ''}{symbol}{whole:{separator}}{decimals}"


_X, _A, _B = Parameter("x"), Parameter("a"), Parameter("b")
_OPTIONS, _CHECKLIST = Parameter("id", "options"), Parameter("id", "checklist")
_NEARLY_WHOLE = "A value within 1e-9 of a whole number counts as that number."

POWER = Function("**", (_A, _B), float, "`a` to the power `b`.", math.pow)
FUNCTIONS = {
    function.name: function
    for function in (
        Function(
            "round",
            (_X, Parameter("digits", "digits", 0.0)),
            float,
            "Rounds halves away from zero: `round(1.005, 2)` is 1.01. `digits` is a constant, and may be negative.",
            _round,
        ),
        Function(
            "fixed",
            (_X, Parameter("digits", "digits")),
            str,
            "Text with exactly so many decimals, such as `12.50`.",
            _figure,
        ),
        Function(
            "grouped",
            (_X, Parameter("digits", "digits", 0.0)),
            str,
            "Text with thousands separators, such as `1,234,568`.",
            lambda x, digits: _figure(x, digits, ","),
        ),
        Function(
            "money",
            (_X, Parameter("symbol", "text"), Parameter("digits", "digits", 2.0)),
            str,
            "An amount as text, such as `-$1,234.50` for `money(-1234.5, '$')`.",
            lambda x, symbol, digits: _figure(x, digits, ",", symbol),
        ),
        Function(
            "pad",
            (_X, Parameter("width", "digits")),
            str,
            "A whole number as text, with zeros in front: `pad(5, 2)` is `05`.",
            lambda x, width: str(_units(x, 0)).zfill(int(width)),
        ),
        Function("floor", (_X,), float, f"Rounds down. {_NEARLY_WHOLE}", _floor),
        Function("ceil", (_X,), float, f"Rounds up. {_NEARLY_WHOLE}", _ceil),
        Function(
            "trunc", (_X,), float, f"Drops the fraction. {_NEARLY_WHOLE}", lambda x: _ceil(x) if x < 0 else _floor(x)
        ),
        Function("abs", (_X,), float, "The number without its sign.", abs),
        Function("min", (_A, _B), float, "The lowest of two or more numbers.", min, takes_more=True),
        Function("max", (_A, _B), float, "The highest of two or more numbers.", max, takes_more=True),
        Function(
            "clamp",
            (_X, Parameter("low"), Parameter("high")),
            float,
            "The number, held between `low` and `high`.",
            lambda x, low, high: low if x < low else min(x, high),
        ),
        Function("sqrt", (_X,), float, "The square root.", math.sqrt),
        Function("exp", (_X,), float, "e to the power `x`.", math.exp),
        Function("log", (_X, Parameter("base", default=math.e)), float, "The logarithm, natural by default.", _log),
        Function("number", (_OPTIONS,), float, "The chosen option's value, as a number.", _number),
        # Its true value depends on the card, so binding puts the labels in its place.
        Function("label", (_OPTIONS,), str, "The chosen option's label.", str),
        Function(
            "has",
            (_CHECKLIST, Parameter("value", "text")),
            bool,
            "Whether the checklist's option with this value is ticked.",
            lambda ticked, value: value in Subset.parts(ticked),
        ),
        Function(
            "count",
            (_CHECKLIST,),
            float,
            "How many of the checklist's options are ticked.",
            lambda ticked: float(len(set(Subset.parts(ticked)))),
        ),
    )
}


def function_named(name: str) -> Function | None:
    return POWER if name == POWER.name else FUNCTIONS.get(name)
