"""Approximations of powers, roots, exponentials and logarithms, to a relative error over their operands' ranges."""

import math
from contextlib import suppress
from itertools import pairwise, product
from typing import NamedTuple

from dsh_lsp.export.lowering.arithmetic import as_line, repeated_product
from dsh_lsp.export.lowering.effort import NODE
from dsh_lsp.export.lowering.fits import MOST_LEVELS, Curve, fit
from dsh_lsp.export.lowering.points import FEW, Trials, combinations_of
from dsh_lsp.export.nodes import Node, build, choose, constant

SMOOTH = ("**", "sqrt", "exp", "log")
_MOST_FACTORS = 4
_EFFORT_PER_LEVEL = 1500
_LEAST_RATIO_OF_BANDS = 30
_OFF_GRID = 1.00000137
_NOISE = 1e-24  # As a share of its highest value: what rounding leaves of a sum of squares that is 0.
_WIDEST = 1e12  # The ratio of the highest operand to the lowest positive one.


def needs_approximation(node: Node) -> bool:
    is_product = node.op == "**" and node.operands[1].op == "lit" and node.operands[1].facts.is_whole
    return node.op in SMOOTH and not is_product


class Reach(NamedTuple):
    """The range over which an operand is approximated. Where it can stray from that, the result is undefined."""

    low: float
    high: float
    strays_below: bool = False
    strays_above: bool = False


class Band(NamedTuple):
    """A stretch of an operand's range. A narrow one needs a shorter approximation, so several stand side by side."""

    operand: Node
    low: float
    high: float
    is_outside: bool = False  # It has all that is not in the stretch, where only 0 can have a result.

    def test(self, said: Node) -> Node:
        """With one copy of the operand. The ends are numbers that no reader reaches."""
        is_within = build(">", (self.high - self.low) / (said - self.low), 1)
        return build("!", is_within) if self.is_outside else is_within


class Approximator:
    """Its methods take each operand twice: as the author meant it, and as the host will say it."""

    def __init__(self, trials: Trials, error: float, band: Band | None = None) -> None:
        self.trials = trials
        self.error = error
        self.band = band

    def bands(self, x: Node, count: int) -> list[Band]:
        """Between them they have every value. None are given for a range that is narrow already."""
        reach = self._reach(x, is_positive=True)
        if reach is None or reach.high < _LEAST_RATIO_OF_BANDS * reach.low:
            return []
        ratio = reach.high / reach.low
        ends = [float(f"{reach.low * 0.9 * (ratio * 1.2) ** (index / count):.2g}") for index in range(count + 1)]
        ends = [float(f"{end * _OFF_GRID:.9g}") for end in ends]
        return [*(Band(x, *pair) for pair in pairwise(ends)), Band(x, ends[0], ends[-1], is_outside=True)]

    def approximate(self, node: Node, operands: list[Node]) -> Node | None:
        x, said = node.operands[0], operands[0]
        if self.band and x is self.band.operand and node.op != "exp":
            return self._in_band(node, operands, self.band)
        if node.op == "exp":
            return self._exponential(x, said, 1.0)
        if node.op == "sqrt":
            return self._fitted_power(x, said, 0.5)
        if node.op == "log":
            above, below = self._log(x, said), self._log(node.operands[1], operands[1])
            return above and below and (above if below.value == 1 else above / below)
        exponent = node.operands[1]
        if x.op == "lit":
            return self._exponential(exponent, operands[1], math.log(x.value)) if x.value > 0 else None
        ways = [self._continued_power(self._reach(x, is_positive=True), said, exponent, operands[1])]
        if exponent.op == "lit" and not exponent.value.is_integer() and abs(exponent.value) < _MOST_FACTORS:
            ways.append(self._fitted_power(x, said, exponent.value))
        return min(filter(None, ways), key=lambda way: way.size, default=None)

    def _in_band(self, node: Node, operands: list[Node], band: Band) -> Node | None:
        said, reach = operands[0], Reach(band.low, band.high)
        last = constant(0.5) if node.op == "sqrt" else node.operands[1]
        if band.is_outside:
            noise = float(f"{band.high * _NOISE:.0e}")
            is_zero = build("<", said, noise) if band.operand.facts.low >= 0 else build("==", said, 0)
            return choose(is_zero, 0, None) if node.op != "log" and last.facts.low > 0 else constant(None)
        if node.op == "log":
            ratio, below = self._fitted(Curve("log"), said, reach), self._log(last, operands[1])
            return ratio and below and (said - 1) * (ratio if below.value == 1 else ratio / below)
        if last.op == "lit":
            return self._fitted(Curve("power", last.value), said, reach)
        # Around the middle of the band: `m ** n * (x / m) ** n`.
        middle = 1.0 if band.low < 2 and band.high > 0.5 else float(f"{math.sqrt(band.low * band.high):.1g}")
        factor = constant(1) if middle == 1 else self._exponential(last, operands[1], math.log(middle))
        bases = Reach(band.low / middle, band.high / middle)
        rest = self._continued_power(bases, said if middle == 1 else said / middle, last, operands[1])
        return factor and rest and (rest if middle == 1 else factor * rest)

    def _reach(self, x: Node, *, is_positive: bool) -> Reach | None:
        facts = self.trials.certain(x)
        if math.isfinite(facts.peak) and (facts.low > 0 or not is_positive):
            return Reach(facts.low, facts.high)
        column = self.trials.sample(x.variables).column(x)
        if is_positive and combinations_of(x.variables) > FEW:
            column = column + self.trials.around_the_least(x)
        seen = [value for value in column if type(value) is float and (value > 0 or not is_positive)]
        if not seen:
            return None
        high = max(seen)
        low = min(value for value in seen if not is_positive or value > high * _NOISE)
        if combinations_of(x.variables) > FEW:  # The samples may have missed the extremes.
            high = facts.high if math.isfinite(facts.high) else high + abs(high)
            if not is_positive:
                low = facts.low if math.isfinite(facts.low) else low - abs(low)
            else:
                low = 1.0 if facts.is_whole else max(low / 100, facts.low)
        low = max(low, high / _WIDEST) if is_positive else low
        return Reach(low, high, facts.low < low, facts.high > high)

    def _fitted(self, curve: Curve, said: Node, reach: Reach) -> Node | None:
        if reach.high - reach.low <= 1e-13 * abs(reach.high):
            with suppress(OverflowError):
                return said * 0 + curve.at(reach.high)
            return None
        core, scale, shift = as_line(said)
        found = fit(curve, reach.low, reach.high, scale, shift, self.error)
        self.trials.effort.spend(_EFFORT_PER_LEVEL * (len(found.levels) if found else MOST_LEVELS))
        if found is None:
            return None
        offsets = [found.first, *(offset for _, offset in found.levels)]
        chain = _plus(core, offsets[-1])
        for level in range(len(found.levels) - 1, -1, -1):
            numerator = found.levels[level][0]
            outer = _plus(core, offsets[level]) if level else constant(found.first)
            chain = outer + numerator / chain if numerator > 0 else outer - (-numerator) / chain
        return chain

    def _exponential(self, x: Node, said: Node, rate: float) -> Node | None:
        if (reach := self._reach(x, is_positive=False)) is None or rate == 0:
            return reach and said * 0 + 1
        # What is this far below the highest value is within the error of that, and counts as 0.
        span = (5 - math.log(self.error)) / abs(rate)
        has_tail = reach.high - reach.low > span
        if has_tail:
            reach = reach._replace(low=reach.high - span) if rate > 0 else reach._replace(high=reach.low + span)
        chain = self._fitted(Curve("exp", rate), said, reach)
        if chain and has_tail:
            chain = choose(build("<", said, reach.low) if rate > 0 else build(">", said, reach.high), 0, chain)
            reach = reach._replace(strays_below=False) if rate > 0 else reach._replace(strays_above=False)
        return chain and _held(chain, said, reach)

    def _log(self, x: Node, said: Node) -> Node | None:
        if x.op == "lit":
            return build("log", x, math.e)
        reach = self._reach(x, is_positive=True)
        ratio = reach and self._fitted(Curve("log"), said, reach)
        return reach and ratio and _held((said - 1) * ratio, said, reach)

    def _fitted_power(self, x: Node, said: Node, exponent: float) -> Node | None:
        """A whole power is taken out, which leaves a curve that fits well and makes the root of 0 exact."""
        factors, reach = math.ceil(exponent), self._reach(x, is_positive=True)
        rest = reach and self._fitted(Curve("power", exponent - factors), said, reach)
        if not (reach and rest):
            return None
        chain = rest if not factors else (said if factors == 1 else repeated_product(said, factors)) * rest
        if exponent > 0 and x.facts.low >= 0 and (x.facts.is_whole or combinations_of(x.variables) <= FEW):
            reach = reach._replace(strays_below=False)  # It strays only to 0.
        return _held(chain, said, reach, takes_zero=exponent > 0)

    def _continued_power(
        self, bases: Reach | None, said_base: Node, exponent: Node, said_exponent: Node
    ) -> Node | None:
        """With `w = 1 + 2/x`: `(1 + x) ** n = 1 + 2n/(w - n + (n² - 1)/(3w + (n² - 4)/(5w + …)))`."""
        exponents = self._reach(exponent, is_positive=False)
        if not (bases and exponents) or (levels := _levels_for(bases, exponents, self.error)) is None:
            return None
        self.trials.effort.spend(10 * NODE * levels)
        core, scale, shift = as_line(said_base)
        x = core if shift == 1 else _plus(core, (shift - 1) / scale)
        # A scale such as the 12 of `years * 12` goes into the constants.
        line = as_line(said_exponent)
        n, size = (line.core, line.scale) if line.shift == 0 else (said_exponent, 1.0)

        def odd_multiple_of_w(level: int) -> Node:
            return constant(2 * level + 1) + _clean(2 * (2 * level + 1) / scale) / x

        tail = constant(0)
        for level in range(levels, 0, -1):
            square = _scaled(n * n, _clean(size * size))
            tail = (square - level * level) / _sum(odd_multiple_of_w(level), tail)
        if size > 0:
            chain = constant(1) + _scaled(n, 2 * size) / _sum(odd_multiple_of_w(0) - _scaled(n, size), tail)
        else:
            chain = constant(1) - _scaled(n, -2 * size) / _sum(odd_multiple_of_w(0) + _scaled(n, -size), tail)
        chain = choose(build("==", x, 0), 1, chain) if bases.low <= 1 <= bases.high else chain
        return _held(_held(chain, said_base, bases), said_exponent, exponents)


def _clean(number: float) -> float:
    """Without the last bit that dividing by a scale such as 1/1200 may have spoilt."""
    return float(f"{number:.15g}")


def _scaled(node: Node, factor: float) -> Node:
    return node if factor == 1 else node * factor


def _sum(node: Node, tail: Node) -> Node:
    return node if tail.value == 0 else node + tail


def _plus(node: Node, number: float) -> Node:
    return node + number if number > 0 else node - (-number) if number else node


def _held(chain: Node, operand: Node, reach: Reach, *, takes_zero: bool = False) -> Node:
    if reach.strays_above:
        chain = choose(build(">", operand, reach.high), None, chain)
    if reach.strays_below:
        is_below = build("<", operand, float(f"{reach.low * (0.999 if reach.low > 0 else 1.001):.4g}"))
        if takes_zero:
            noise = float(f"{reach.high * _NOISE:.0e}")
            is_below = build("&&", build(">", operand, noise) if operand.facts.low >= 0 else operand, is_below)
        chain = choose(is_below, None, chain)
    return chain


def _levels_for(bases: Reach, exponents: Reach, error: float) -> int | None:
    """The error is largest at an end of each range. A small whole exponent ends the fraction early and hides it."""
    ends = {exponents.low, exponents.high}
    ends |= {end + offset for end in ends for offset in (-0.5, 0.5)} if len(ends) > 1 else set()
    corners = [
        (b, n) for b, n in product((bases.low, bases.high), ends) if b != 1 and exponents.low <= n <= exponents.high
    ]
    try:
        for levels in range(1, 2 * MOST_LEVELS):
            if all(abs(_continued(b, n, levels) / b**n - 1) <= error for b, n in corners):
                return levels
    except ArithmeticError:
        pass
    return None


def _continued(base: float, n: float, levels: int) -> float:
    w, tail = 1 + 2 / (base - 1), 0.0
    for level in range(levels, 0, -1):
        tail = (n * n - level * level) / ((2 * level + 1) * w + tail)
    return 1 + 2 * n / (w - n + tail)
