"""Rational functions that follow a smooth one over a range, as `b0 + a1/(x + b1 + a2/(x + b2 + …))`.

Each level gives two degrees of freedom for one copy of `x`. The fit interpolates, which for roots, logarithms and
exponentials is nearly as good as the best one. Its coefficients are ill-conditioned, so they are found in decimals.
"""

import math
from collections.abc import Iterator
from decimal import Context, Decimal, localcontext
from functools import lru_cache
from itertools import zip_longest
from typing import Literal, NamedTuple

MOST_LEVELS = 24
_CONTEXT = Context(prec=90)
_CHECKS_PER_LEVEL = 8
_OFF_CENTRE = math.pi * 1e-5  # The fit of an exponential divides by 0 at the middle of its points.


class Curve(NamedTuple):
    """`exp(x * parameter)`, `x ** parameter`, or `log(x) / (x - 1)`: without its zero, a logarithm fits to a ratio."""

    kind: Literal["exp", "power", "log"]
    parameter: float = 0.0

    def exactly(self, x: Decimal) -> Decimal:
        if self.kind == "log":
            return x.ln() / (x - 1) if x != 1 else Decimal(1)
        if self.parameter == -0.5 and self.kind == "power":
            return 1 / x.sqrt()
        return ((x if self.kind == "exp" else x.ln()) * Decimal(self.parameter)).exp()

    def at(self, x: float) -> float:
        if self.kind == "log":
            return math.log(x) / (x - 1) if x != 1 else 1.0
        return math.exp(x * self.parameter) if self.kind == "exp" else math.pow(x, self.parameter)


class Fit(NamedTuple):
    first: float
    levels: tuple[tuple[float, float], ...]

    def at(self, x: float) -> float:
        tail = 0.0
        for numerator, shift in reversed(self.levels):
            tail = numerator / (x + shift + tail)
        return self.first + tail

    def shortened(self, digits: int) -> "Fit":
        def short(number: float) -> float:
            return float(f"{number:.{digits}g}")

        # The last level divides by `x + b` alone. With all its digits, `-b` is no value that a reader reaches.
        *outer, (numerator, shift) = self.levels
        return Fit(short(self.first), (*((short(a), short(b)) for a, b in outer), (short(numerator), shift)))


@lru_cache(maxsize=128)
def fit(curve: Curve, low: float, high: float, scale: float, shift: float, error: float) -> Fit | None:
    """The curve from `low` to `high`, within a relative error, as a function of `u` where `x = u * scale + shift`."""
    levels = 1
    while levels <= MOST_LEVELS:
        try:
            found = _interpolate(curve, low, high, scale, shift, levels)
            checks = [((x - shift) / scale, curve.at(x)) for x in _spread(curve, low, high, _CHECKS_PER_LEVEL * levels)]
            checks += [((x - shift) / scale, curve.at(x)) for x in (low, high)]
            if (miss := _miss(found, checks)) <= error:
                shorter = map(found.shortened, range(round(-math.log10(error)), 17))
                return next((short for short in shorter if _miss(short, checks) <= error), found)
        except (ArithmeticError, IndexError):
            return None
        # The error falls about as fast with each level, so most of the way can be skipped.
        skip = math.log(miss / error) * levels / -math.log(miss) / 3 if miss < 0.1 else 0
        levels += max(min(int(skip), MOST_LEVELS - levels), 1)
    return None


def _miss(found: Fit, checks: list[tuple[float, float]]) -> float:
    return max(abs(found.at(u) / true - 1) for u, true in checks)


def _spread(curve: Curve, low: float, high: float, count: int) -> Iterator[float]:
    """Chebyshev's points. Over many orders of magnitude the best ones are nearly even in the logarithm."""
    for index in range(count):
        place = math.cos(math.pi * (index + 0.5) / count)
        if curve.kind == "exp":
            yield (low + high) / 2 + (high - low) / 2 * (place + (1 + place) * _OFF_CENTRE)
        else:
            width = math.log(high / low)
            evenness = math.tanh(width / 6)
            yield low * math.exp(width * (1 + math.asin(evenness * place) / math.asin(evenness)) / 2)


def _interpolate(curve: Curve, low: float, high: float, scale: float, shift: float, levels: int) -> Fit:
    with localcontext(_CONTEXT):
        xs = list(map(Decimal, _spread(curve, low, high, 2 * levels + 1)))
        us = [(x - Decimal(shift)) / Decimal(scale) for x in xs]
        # Thiele's continued fraction, by inverse differences.
        terms = list(map(curve.exactly, xs))
        for done in range(len(us) - 1):
            for index in range(done + 1, len(us)):
                terms[index] = (us[index] - us[done]) / (terms[index] - terms[done])
        # The same as a ratio of polynomials, with their lowest powers first.
        above, below = [terms[-1]], [Decimal(1)]
        for u, term in zip(us[-2::-1], terms[-2::-1], strict=True):
            parts = [term * c for c in above], [-u * c for c in below], [Decimal(0), *below]
            above, below = [sum(column, Decimal(0)) for column in zip_longest(*parts, fillvalue=Decimal(0))], above
        return _by_euclid(above, below)


def _by_euclid(above: list[Decimal], below: list[Decimal]) -> Fit:
    """For two polynomials of one degree."""
    first = above[-1] / below[-1]
    rest = [a - first * b for a, b in zip(above[:-1], below, strict=False)]
    levels = []
    while rest:
        numerator = rest[-1] / below[-1]
        below, rest = [c / below[-1] for c in below], [c / rest[-1] for c in rest]
        lowered = [b - r for b, r in zip(below[:-1], [Decimal(0), *rest], strict=False)]
        shift = lowered[-1]
        below, rest = rest, [c - shift * r for c, r in zip(lowered[:-1], rest, strict=False)]
        levels.append((float(numerator), float(shift)))
    return Fit(float(first), tuple(levels))
