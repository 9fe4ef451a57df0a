"""Exact rewrites of the functions of numbers. Each takes a lowered operand, with the bounds that are proved of it."""

from collections.abc import Sequence
from itertools import combinations

from dsh_lsp.export.host_expression import Host, all_of, build, choose
from dsh_lsp.semantics.intervals import Interval, negated
from dsh_lsp.semantics.numbers import WHOLE_TOLERANCE, units

MOST_UNITS = 1e14  # A figure with more digits than this cannot be rounded with the host's doubles.
_NO_FRACTIONS = 7e15  # Doubles of this size have no fraction, nor has its sum with anything within ±2e15.
_NEAR_HALF = 1e-6  # What is this close to a half goes away from zero.
_LAST_DIGITS = 1e-15  # Of a large number, a tolerance that small is lost, and this share of it takes over.


def nearest_whole(x: Host) -> Host:
    """With one copy of `x`. A half goes to the even neighbour."""
    return x + _NO_FRACTIONS - _NO_FRACTIONS


def signs_of(bounds: Interval, digits: int) -> list[int]:
    """The signs that a number can have once it is rounded. Zero counts as positive."""
    return [1, -1] if bounds.low < -1e300 or (bounds.low < 0 and units(bounds.low, digits)) else [1]


def magnitude(x: Host, bounds: Interval) -> Host:
    return x if bounds.low >= 0 else -x if bounds.high <= 0 else choose(build("<", x, 0), -x, x)


def rounded_units(x: Host, bounds: Interval, digits: int, error: Host | None, *, is_signed: bool = False) -> Host:
    """How many units of its last digit `x` has. Unless `is_signed`, a negative half goes the wrong way."""
    if bounds.is_whole and digits >= 0:
        return x * 10**digits if digits else x
    scale = 10.0**digits
    scale = float(f"{scale * (1 + _LAST_DIGITS):.16g}") if bounds.peak * scale > 1e9 else scale
    is_negative = build("<", x, 0) if is_signed and len(signs_of(bounds, digits)) > 1 else False
    nudge = choose(is_negative, -_NEAR_HALF, _NEAR_HALF)
    nudge = nudge * (error / _NEAR_HALF + 1) if error else nudge
    return nearest_whole((x if scale == 1 else x * scale) + nudge)


def rounded(x: Host, bounds: Interval, digits: int, error: Host | None = None) -> Host:
    if bounds.is_whole and digits >= 0:
        return x
    count = rounded_units(x, bounds, digits, error, is_signed=True)
    return count / 10**digits if digits > 0 else count * 10**-digits if digits else count


def floor(x: Host, bounds: Interval, error: Host | None = None) -> Host:
    if bounds.is_whole:
        return x
    if bounds.peak * _LAST_DIGITS > WHOLE_TOLERANCE:
        up, down = 1 + _LAST_DIGITS, 1 - _LAST_DIGITS
        x = x * (up if bounds.low >= 0 else down if bounds.high <= 0 else choose(build("<", x, 0), down, up))
    return nearest_whole((x + error if error else x) - (0.5 - WHOLE_TOLERANCE))


def is_whole(x: Host, bounds: Interval) -> Host:
    """Whether it is a whole number other than 0, within the tolerance of `floor`."""
    is_near = build("==", floor(x, bounds), -floor(-x, negated(bounds)))
    return is_near if bounds.least > WHOLE_TOLERANCE else all_of(is_near, build(">", x * x, 0.25))


def power(base: Host, exponent: int) -> Host:
    product = base if exponent else base * 0 + 1
    for _ in range(abs(exponent) - 1):
        product = product * base
    return 1 / product if exponent < 0 else product


def extreme(op: str, arguments: Sequence[Host]) -> Host:
    """`min` or `max`. A comparison with undefined fails, so if the last argument is undefined, the result is too."""
    chain = arguments[-1]
    for index in reversed(range(len(arguments) - 1)):
        wins = (build("<" if op == "min" else ">", arguments[index], rival) for rival in arguments[index + 1 :])
        chain = choose(all_of(*wins), arguments[index], chain)
    return chain


def envelope(op: str, core: Host, lines: dict[tuple[float, float], Host]) -> Host:
    """`min` or `max` of straight lines over one value, as in tax brackets: a test for each bend, not for each pair."""
    bends = sorted({float(f"{(d - b) / (a - c):.15g}") for (a, b), (c, d) in combinations(lines, 2) if a != c} or {0.0})

    def winner(at: float) -> Host:
        return lines[(min if op == "min" else max)(lines, key=lambda line: line[0] * at + line[1])]

    current = winner(bends[-1] + 1 + abs(bends[-1]))
    chain = current if current.variables else core * 0 + current
    for before, bend in reversed(list(zip([bends[0] - 2 - abs(bends[0]), *bends], bends, strict=False))):
        if (line := winner((before + bend) / 2)) is not current:
            chain, current = choose(build("<", core, bend), line, chain), line
    return chain
