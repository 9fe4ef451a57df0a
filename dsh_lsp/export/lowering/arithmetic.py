"""Exact rewrites of the functions of numbers. Each takes an operand as the host will say it, with its true facts."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from dsh_lsp.export.facts import Facts
from dsh_lsp.export.functions import WHOLE_TOLERANCE, nudged_scale
from dsh_lsp.export.nodes import Node, build, choose, constant

# Doubles of this size have no fraction. The sum stays among them for anything within ±2e15.
_NO_FRACTIONS = 7e15
# Above this, the tolerance is lost in a sum with the number.
_LARGEST_WITH_TOLERANCE = 4e6


class Number(NamedTuple):
    node: Node
    facts: Facts
    is_approximate: bool = False
    error: float = 0.0  # The most by which an approximation was seen to be off.

    @property
    def checked(self) -> Node:
        """The node, made undefined where it is no number, for a rewrite that might pass it on untouched."""
        return self.node if self.facts.is_number else self.node * 1

    def negated(self) -> "Number":
        return self._replace(node=-self.node, facts=self.facts._replace(low=-self.facts.high, high=-self.facts.low))

    def magnitude(self) -> "Number":
        if self.facts.low >= 0:
            return self._replace(node=self.checked)
        if self.facts.high <= 0:
            return self.negated()
        facts = self.facts._replace(low=0.0, high=self.facts.peak)
        return self._replace(node=choose(build("<", self.node, 0), -self.node, self.checked), facts=facts)

    def scaled(self, digits: int) -> Node:
        """In units of the last digit, ready to be rounded to the nearest."""
        if self.facts.is_whole and digits >= 0:
            return self.node * 10**digits if digits else self.checked
        # An approximation can fall further short of a half than one operation does.
        return self.node * (float(f"1.00000000000002e{digits}") if self.is_approximate else nudged_scale(digits))

    def units(self, digits: int) -> Node:
        return self.scaled(digits) if self.facts.is_whole and digits >= 0 else nearest_whole(self.scaled(digits))


def nearest_whole(node: Node) -> Node:
    """With one copy of the node. A half goes to the even neighbour."""
    return node + _NO_FRACTIONS - _NO_FRACTIONS


def rounded(x: Number, digits: int) -> Node:
    if x.facts.is_whole and digits >= 0:
        return x.checked
    units = x.units(digits)
    return units if digits == 0 else units / 10**digits if digits > 0 else units * 10**-digits


def to_whole(x: Number, way: str) -> Node:
    """`floor`, `ceil` or `trunc`."""
    if x.facts.is_whole:
        return x.checked
    node, low, high = x.node, x.facts.low, x.facts.high
    # An approximation may fall short of a whole number that the true value reaches.
    tolerance = max(WHOLE_TOLERANCE, float(f"{min(4 * x.error, 0.01):.1g}"))
    if way == "trunc":
        if low < 0 < high:
            return choose(
                build("<", node, 0), to_whole(_within(x, low, 0), "ceil"), to_whole(_within(x, 0, high), "floor")
            )
        way = "floor" if low >= 0 else "ceil"
    is_floor, shift = way == "floor", round(0.5 - tolerance, 12)
    if x.facts.peak > _LARGEST_WITH_TOLERANCE and not x.is_approximate:
        if low < 0 < high:
            fraction = ((node + tolerance if is_floor else -node + tolerance) % 1 + 1) % 1
            return nearest_whole(node - fraction if is_floor else node + fraction)
        # A large whole number would land on a half. Scaling it by a hair tips it back to itself.
        node = node * (1.0000000000000004 if is_floor == (low >= 0) else 0.9999999999999996)
    return nearest_whole(node - shift if is_floor else node + shift)


def _within(x: Number, low: float, high: float) -> Number:
    return x._replace(facts=x.facts._replace(low=low, high=high))


def clamped(x: Number, low: Number, high: Number) -> Node:
    upper = choose(build(">", x.node, high.node), high.node, x.checked)
    return _undefined_with(choose(build("<", x.node, low.node), low.node, upper), [low, high])


def extreme(arguments: Sequence[Number], way: str) -> Node:
    """`min` or `max`."""
    if (envelope := _envelope(arguments, way)) is not None:
        return envelope
    # Every comparison with an undefined value fails, so that the last argument is the result.
    *others, last = sorted(arguments, key=lambda x: (x.facts.may_be_undefined, bool(x.node.variables)))
    chain, rivals = last.checked, [last]
    for x in reversed(others):
        wins = constant(True)
        for rival in rivals:
            wins = build("&&", wins, build("<" if way == "min" else ">", x.node, rival.node))
        chain = choose(wins, x.node, chain)
        rivals.append(x)
    return _undefined_with(chain, others)


def _undefined_with(node: Node, arguments: Sequence[Number]) -> Node:
    for x in arguments:
        if x.facts.may_be_undefined or not x.facts.is_number:
            node = node + x.node * 0
    return node


def _envelope(arguments: Sequence[Number], way: str) -> Node | None:
    """For three or more straight lines over one value, as in tax brackets: a test for each bend, not for each pair."""
    lines = [as_line(x.node) for x in arguments]
    cores = {line.core for line in lines if line.core.variables}
    if not 2 < len(lines) <= 40 or len(cores) != 1 or not all(x.facts.is_number for x in arguments):
        return None
    core, pick = cores.pop(), min if way == "min" else max
    slopes = [(line.scale, line.shift) if line.core is core else (0.0, line.core.value) for line in lines]
    bends = sorted({float(f"{(d - b) / (a - c):.15g}") for (a, b), (c, d) in combinations(slopes, 2) if a != c})
    if not bends:
        return None

    def winner(at: float) -> Node:
        return pick(zip(slopes, arguments, strict=True), key=lambda pair: pair[0][0] * at + pair[0][1])[1].node

    current = winner(bends[-1] + 1 + abs(bends[-1]))
    chain = current if current.variables else core * 0 + current
    for before, bend in reversed(list(zip([bends[0] - 2 - abs(bends[0]), *bends], bends, strict=False))):
        if (node := winner((before + bend) / 2)) is not current:
            chain, current = choose(build("<", core, bend), node, chain), node
    return chain


class Line(NamedTuple):
    """`core * scale + shift`, but for the last bits."""

    core: Node
    scale: float
    shift: float


def as_line(node: Node) -> Line:
    scale, shift = 1.0, 0.0
    while node.op in ("neg", "+", "-", "*", "/") and node.facts.is_number:
        first, last = node.operands[0], node.operands[-1]
        if last.value == _NO_FRACTIONS:  # It is there to round.
            break
        if node.op == "neg":
            node, scale = first, -scale
        elif node.op in ("+", "-") and last.op == "lit":
            node, shift = first, shift + scale * (last.value if node.op == "+" else -last.value)
        elif node.op in ("+", "-") and first.op == "lit":
            node, scale, shift = last, scale if node.op == "+" else -scale, shift + scale * first.value
        elif node.op in ("*", "/") and last.op == "lit" and last.value:
            node, scale = first, scale * last.value if node.op == "*" else scale / last.value
        elif node.op == "*" and first.op == "lit" and first.value:
            node, scale = last, scale * first.value
        else:
            break
    return Line(node, scale, shift)


def repeated_product(base: Node, exponent: int) -> Node:
    product = base * 1 if abs(exponent) == 1 else base if exponent else base * 0 + 1
    for _ in range(abs(exponent) - 1):
        product = product * base
    return 1 / product if exponent < 0 else product
