"""Primitives that round a number, write it as text, or read it from text."""

import math

from dsh_lsp.semantics import numbers
from dsh_lsp.semantics.steps import Meter
from dsh_lsp.syntax.javascript import parse_number


def _count(given: float, least: int = -numbers.MAX_DIGITS) -> int:
    whole = given if given.is_integer() else numbers.as_whole(given)
    if whole is None or not least <= whole <= numbers.MAX_DIGITS:
        raise ValueError("not a count of digits")
    return int(whole)


def round_to(x: float, digits: float) -> float:
    return numbers.rounded(x, _count(digits))


def figure(meter: Meter, x: float, digits: float, is_grouped: bool, symbol: str) -> str:
    return meter.built(numbers.figure(x, _count(digits), "," if is_grouped else "", symbol))


def significant(x: float, digits: float) -> str:
    return numbers.without_trailing_zeros(numbers.figure(x, numbers.decimals_for(x, _count(digits, 1)), ","))


def pad(x: float, width: float) -> str:
    return numbers.figure(x, 0).zfill(_count(width, 0))


def number(meter: Meter, value: str | float) -> float | None:
    if isinstance(value, float):
        return value
    meter.spend_on_text(value)
    return parse_number(value)


def sin(x: float) -> float:
    return _zero_if_noise(math.sin(x), x)


def cos(x: float) -> float:
    return _zero_if_noise(math.cos(x), x)


def _zero_if_noise(result: float, angle: float) -> float:
    """`PI` is not exact, so its sine would be 1e-16."""
    return 0.0 if abs(result) < 1e-15 * min(abs(angle), 1e6) else result


def atan2(y: float, x: float) -> float:
    return math.atan2(y + 0.0, x + 0.0)  # Minus zero would turn the angle round.
