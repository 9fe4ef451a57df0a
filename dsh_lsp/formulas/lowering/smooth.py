"""Approximations of powers, roots, exponentials and logarithms, to a relative error over their operands' ranges."""

import math
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from dsh_lsp.formulas.lowering.arithmetic import as_line, repeated_product
from dsh_lsp.formulas.lowering.effort import NODE
from dsh_lsp.formulas.lowering.fits import MOST_LEVELS, Curve, fit
from dsh_lsp.formulas.lowering.points import FEW, Trials, combinations_of
from dsh_lsp.formulas.nodes import Node, build, choose, constant

SMOOTH = ("**", "sqrt", "exp", "log")
_MOST_FACTORS = 4
_FIT_EFFORT = 40_000
_MOST_ORDERS = 1e12  # Between the highest operand and the lowest positive one.


class Reach(NamedTuple):
    """The range over which an operand is approximated. Where it can stray from that, the result is undefined."""

    low: float
    high: float
    strays_below: bool = False
    strays_above: bool = False


class Approximator:
    """Its methods take each operand twice: as the author meant it, and as the host will say it."""

    def __init__(self, trials: Trials, error: float) -> None:
        self.trials = trials
        self.error = error

    def approximate(self, node: Node, operands: list[Node]) -> Node | None:
        x, said = node.operands[0], operands[0]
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
        ways = [self._continued_power(x, said, exponent, operands[1])]
        if exponent.op == "lit" and not exponent.value.is_integer() and abs(exponent.value) < _MOST_FACTORS:
            ways.append(self._fitted_power(x, said, exponent.value))
        return min(filter(None, ways), key=lambda way: way.size, default=None)

    def _reach(self, x: Node, *, is_positive: bool) -> Reach | None:
        facts = self.trials.certain(x)
        if math.isfinite(facts.peak) and (facts.low > 0 or not is_positive):
            return Reach(facts.low, facts.high)
        column = self.trials.sample(x.variables).column(x)
        seen = [value for value in column if type(value) is float and (value > 0 or not is_positive)]
        if not seen:
            return None
        low, high = min(seen), max(seen)
        if combinations_of(x.variables) > FEW:  # The samples may have missed the extremes.
            high = facts.high if math.isfinite(facts.high) else high + abs(high)
            if not is_positive:
                low = facts.low if math.isfinite(facts.low) else low - abs(low)
            else:
                low = 1.0 if facts.is_whole else max(low / 100, facts.low)
        low = max(low, high / _MOST_ORDERS) if is_positive else low
        return Reach(low, high, facts.low < low, facts.high > high)

    def _fitted(self, curve: Curve, said: Node, reach: Reach) -> Node | None:
        if reach.high - reach.low <= 1e-13 * abs(reach.high):
            with suppress(OverflowError):
                return said * 0 + curve.at(reach.high)
            return None
        self.trials.effort.spend(_FIT_EFFORT)
        core, scale, shift = as_line(said)
        if (found := fit(curve, reach.low, reach.high, scale, shift, self.error)) is None:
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

    def _continued_power(self, base: Node, said_base: Node, exponent: Node, said_exponent: Node) -> Node | None:
        """With `w = 1 + 2/x`: `(1 + x) ** n = 1 + 2n/(w - n + (n² - 1)/(3w + (n² - 4)/(5w + …)))`."""
        bases, exponents = self._reach(base, is_positive=True), self._reach(exponent, is_positive=False)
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
        chain = choose(build("&&", operand, is_below) if takes_zero else is_below, None, chain)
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
