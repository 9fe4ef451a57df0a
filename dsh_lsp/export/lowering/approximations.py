"""Continued fractions for what the host has no operator for. They are only candidates, which the caller checks."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Context, Decimal, localcontext
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from dsh_lsp.export.graph import Node
from dsh_lsp.export.host_expression import Host, TooLong, build, choose, fitting, host
from dsh_lsp.export.lowering.tables import table
from dsh_lsp.export.refusal import no_such_function
from dsh_lsp.export.states import count_of, host_value, state_at

if TYPE_CHECKING:
    from dsh_lsp.export.lowering.values import Lowering

_MOST_LEVELS = 24
_MOST_STATES = 200_000
_NOISE = 2e-15  # No closer candidate can be told from this one in doubles.
_WORK_PER_CHARACTER = 100
_DIGITS = Context(prec=80)


def approximated(lowering: "Lowering", node: Node, precision: float) -> Host:
    """The first candidate that no sample rejects, or else the closest one that fits."""
    live, states = [operand for operand in node.operands if operand.variables], lowering.graph.states
    if node.kind is not float or count_of(node.variables) > _MOST_STATES or any(x.kind is not float for x in live):
        raise no_such_function(node)
    column = states.column(node)
    indexes = _spread(sorted((i for i, value in enumerate(column) if value is not None), key=column.__getitem__), 12)
    samples = [(state_at(node.variables, index), column[index]) for index in indexes]
    if not (floor := max((abs(true) for _, true in samples), default=0) * 1e-3):
        raise no_such_function(node)
    has_value = host(True)
    if len(live) == 1:
        key, results = lowering.key_of(live[0]), dict(zip(states.column(live[0]), column, strict=True))
        has_value = table([key], [results[value] is not None or value is None for value in key.values])
        candidates = _curves(key.expression, {x: y for x, y in results.items() if y is not None})
    elif node.op == "**":
        base, exponent = map(lowering.number, node.operands)
        candidates = _powers(
            base, exponent, may_be_one=node.operands[0].bounds.low <= 1 <= node.operands[0].bounds.high
        )
    else:
        raise no_such_function(node)
    best, least = None, 1e-6
    with suppress(TooLong):
        for candidate in map(fitting, candidates):
            lowering.graph.budget.spend(_WORK_PER_CHARACTER * candidate.size)
            found = ((host_value(candidate, state), true) for state, true in samples)
            error = max(math.inf if got is None else abs(got - true) / (abs(true) + floor) for got, true in found)
            best, least = (candidate, error) if error < least else (best, least)
            if error <= max(precision, _NOISE):
                break
    if best is None:
        raise no_such_function(node)
    return choose(has_value, best, None)


def _spread(items: list[Any], count: int) -> list[Any]:
    """Some from all over, and more near the ends, where roots and logarithms bend most."""
    near = [round(len(items) ** (step / count)) - 1 for step in range(count + 1)] if items else []
    return [*dict.fromkeys([*items[:: len(items) // count + 1], *(items[i] for i in near), *(items[~i] for i in near)])]


def _powers(base: Host, exponent: Host, *, may_be_one: bool) -> Iterator[Host]:
    """Ever closer. With `w = 1 + 2/x`: `(1 + x) ** n = 1 + 2n/(w - n + (n² - 1)/(3w + (n² - 4)/(5w + …)))`."""
    x = base - 1
    square = exponent.operands[0] if exponent.op == "neg" else exponent
    if square.op == "*" and square.operands[1].op == "lit":  # As in `years * 12`.
        square = square.operands[0] * square.operands[0] * (square.operands[1] * square.operands[1])
    else:
        square = square * square
    for levels in range(1, _MOST_LEVELS):
        below = host(2 * levels + 1) + (4 * levels + 2) / x
        for level in range(levels - 1, -1, -1):
            below = host(2 * level + 1) + (4 * level + 2) / x + (square - (level + 1) ** 2) / below
        power = host(1) + exponent * 2 / (below - exponent)
        yield choose(build("==", x, 0), 1, power) if may_be_one else power


def _curves(x: Host, points: Mapping[float, float]) -> Iterator[Host]:
    """Ever closer, as `b0 + a1/(x + b1 + a2/(x + b2 + …))`. Each goes through the two points that the last missed most."""
    scale = max(map(abs, points.values())) * 1e-3
    misses = {each: abs(points[each]) for each in _spread(sorted(points), 60)}
    terms: list[tuple[Decimal, Decimal]] = []  # Of Thiele's continued fraction: each point, and its inverse difference.
    with suppress(ArithmeticError, IndexError):  # The points lie on the last curve already.
        while misses and len(terms) <= 2 * _MOST_LEVELS:
            with localcontext(_DIGITS):
                del misses[worst := max(misses, key=misses.__getitem__)]
                difference = Decimal(points[worst])
                for at, term in terms:
                    difference = (Decimal(worst) - at) / (difference - term)
                terms.append((Decimal(worst), difference))
                misses = {at: abs(_thiele(terms, at) - points[at]) / (abs(points[at]) + scale) for at in misses}
                levels = _levels(terms) if len(terms) % 2 and len(terms) > 1 else None
            if levels:
                chain = x + levels[-1][1]
                for index in reversed(range(len(levels) - 1)):
                    chain = (x + levels[index][1] if index else host(levels[0][1])) + levels[index + 1][0] / chain
                yield chain


def _thiele(terms: list[tuple[Decimal, Decimal]], x: float) -> float:
    value = terms[-1][1]
    for at, term in terms[-2::-1]:
        if not value:
            return math.inf
        value = term + (Decimal(x) - at) / value
    return float(value)


def _levels(terms: list[tuple[Decimal, Decimal]]) -> list[tuple[float, float]]:
    """The same curve with half as many copies of `x`: first as a ratio of polynomials, and then by Euclid's division."""
    above, below = [terms[-1][1]], [Decimal(1)]  # Their lowest powers come first.
    for at, term in terms[-2::-1]:
        parts = [term * c for c in above], [-at * c for c in below], [Decimal(0), *below]
        above, below = [sum(column, Decimal(0)) for column in zip_longest(*parts, fillvalue=Decimal(0))], above
    first = above[-1] / below[-1]
    rest = [a - first * b for a, b in zip(above[:-1], below, strict=False)]
    levels = [(0.0, float(first))]
    while rest:
        numerator = rest[-1] / below[-1]
        below, rest = [c / below[-1] for c in below], [c / rest[-1] for c in rest]
        reduced = [b - r for b, r in zip(below[:-1], [Decimal(0), *rest], strict=False)]
        below, rest = rest, [c - reduced[-1] * r for c, r in zip(reduced[:-1], rest, strict=False)]
        levels.append((float(numerator), float(reduced[-1])))
    return levels
