"""Interval arithmetic: what is certain about a number without trying any. Overflow and underflow are left aside."""

import math
import sys
from collections.abc import Iterable
from typing import NamedTuple

from dsh_lsp.semantics.numbers import TOLERANCE

INF = math.inf
_LARGEST = sys.float_info.max
_MOST_DECIMALS = 12


class Interval(NamedTuple):
    low: float = -INF
    high: float = INF
    decimals: float = INF  # The most that it has in decimal arithmetic.
    least: float = 0.0  # No number but 0 is smaller in size. A test for 0 can then rule out all that is near it.
    may_be_zero: bool = True

    @property
    def is_whole(self) -> bool:
        return self.decimals == 0

    @property
    def peak(self) -> float:
        return max(-self.low, self.high)

    @property
    def is_single(self) -> bool:
        return self.low == self.high


ANY_NUMBER = Interval()


def interval(low: float, high: float, decimals: float = INF, least: float = 0.0, may_be_zero: bool = True) -> Interval:
    """Tightens each part by the others."""
    if not decimals and least < 1:
        least = 1.0
    if not may_be_zero:
        if -least < low < least:
            low = least
        if -least < high < least:
            high = -least
    if low > 0:
        return Interval(low if low < INF else _LARGEST, high, decimals, low if low > least else least, False)
    if high < 0:
        return Interval(low, high if high > -INF else -_LARGEST, decimals, -high if -high > least else least, False)
    return Interval(low, high, decimals, least, may_be_zero)


def decimals_of(number: float) -> float:
    if number.is_integer():
        return 0
    return next((count for count in range(1, _MOST_DECIMALS) if round(number, count) == number), INF)


def interval_of(numbers: Iterable[float]) -> Interval:
    """Of at least one number."""
    known = set(numbers)
    least = min([abs(number) for number in known if number], default=_LARGEST)
    return Interval(min(known), max(known), max(map(decimals_of, known)), least, 0 in known)


def union(a: Interval, b: Interval) -> Interval:
    decimals, may_be_zero = max(a.decimals, b.decimals), a.may_be_zero or b.may_be_zero
    return Interval(min(a.low, b.low), max(a.high, b.high), decimals, min(a.least, b.least), may_be_zero)


def intersection(a: Interval, b: Interval) -> Interval | None:
    low, high, decimals = max(a.low, b.low), min(a.high, b.high), min(a.decimals, b.decimals)
    if not decimals:
        low, high = low if low == -INF else -(-low // 1), high if high == INF else high // 1
    both = interval(low, high, decimals, max(a.least, b.least), a.may_be_zero and b.may_be_zero)
    return both if both.low <= both.high else None


def negated(a: Interval) -> Interval:
    return Interval(-a.high, -a.low, a.decimals, a.least, a.may_be_zero)


def size(a: Interval) -> Interval:
    return interval(max(a.low, -a.high, 0.0), a.peak, a.decimals, a.least, a.may_be_zero)


def add(a: Interval, b: Interval) -> Interval:
    low, high, decimals = a.low + b.low, a.high + b.high, max(a.decimals, b.decimals)
    if (a.low >= 0 and b.low >= 0) or (a.high <= 0 and b.high <= 0):
        return interval(low, high, decimals, min(a.least, b.least), a.may_be_zero and b.may_be_zero)
    # In a formula, terms that nearly cancel leave 0.
    low = 0.0 if decimals and 0 < low <= TOLERANCE * abs(a.low) else low
    high = 0.0 if decimals and 0 < -high <= TOLERANCE * abs(a.high) else high
    return interval(low, high, decimals)


def subtract(a: Interval, b: Interval) -> Interval:
    return add(a, negated(b))


def multiply(a: Interval, b: Interval) -> Interval:
    if a.low >= 0 and b.low >= 0 and a.high and b.high:
        ends = [a.low * b.low, a.high * b.high]
    else:  # An infinite end is never reached, so its product with 0 is 0.
        ends = [x * y if x and y else 0.0 for x in (a.low, a.high) for y in (b.low, b.high)]
    least = min(a.least * b.least, _LARGEST)
    return interval(min(ends), max(ends), a.decimals + b.decimals, least, a.may_be_zero or b.may_be_zero)


def divide(a: Interval, b: Interval) -> Interval:
    """Where the divisor is not 0."""
    near = b.least or sys.float_info.min
    divisors = [max(b.low, near), b.high] if b.high > 0 else []
    divisors += [b.low, min(b.high, -near)] if b.low < 0 else []
    if not divisors:
        return ANY_NUMBER
    ends = [x / y if abs(y) < INF else 0.0 for x in (a.low, a.high) for y in divisors]
    decimals = INF
    if b.is_single and b.is_whole and a.decimals < INF:
        decimals = a.decimals + next((count for count in range(_MOST_DECIMALS) if 10**count % b.low == 0), INF)
    return interval(min(ends), max(ends), decimals, min(a.least / b.peak, _LARGEST), a.may_be_zero)


def remainder(a: Interval, b: Interval) -> Interval:
    """It has the sign of its left side, and is smaller than either side."""
    decimals = max(a.decimals, b.decimals)
    most = b.peak if decimals else max(b.peak - 1, 0.0)
    return interval(max(min(a.low, 0.0), -most), min(max(a.high, 0.0), most), decimals)


def power(base: Interval, exponent: Interval) -> Interval:
    sizes = size(base)
    ends = [_raised(x, y) for x in (sizes.low, sizes.high) for y in (exponent.low, exponent.high)]
    decimals = INF
    if exponent.is_whole and exponent.low >= 0 and base.decimals < INF:
        decimals = base.decimals and exponent.high and base.decimals * exponent.high
    is_even = exponent.is_single and exponent.low % 2 == 0
    return interval(min(ends) if base.low >= 0 or is_even else -max(ends), max(ends), decimals, 0.0, base.may_be_zero)


def _raised(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        return INF


OPERATORS = {"+": add, "-": subtract, "*": multiply, "/": divide, "%": remainder, "**": power}


def may_have_no_result(op: str, a: Interval, b: Interval) -> bool:
    if op == "**":
        return (a.may_be_zero and b.low < 0) or (a.low < 0 and not b.is_whole)
    return op in ("/", "%") and b.may_be_zero
