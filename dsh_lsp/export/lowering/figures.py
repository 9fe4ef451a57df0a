"""Numbers as text, in pieces that stand side by side. Every piece gives no text for an undefined number."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from dsh_lsp.export.host_expression import Host, all_of, build, choose, host
from dsh_lsp.export.lowering.arithmetic import MOST_UNITS, nearest_whole, rounded, rounded_units, signs_of
from dsh_lsp.semantics.intervals import Interval, interval
from dsh_lsp.semantics.numbers import SHOWN_DIGITS, units
from dsh_lsp.semantics.values import NO_VALUE

_MOST_WHOLE_UNITS = 4e15  # A whole number needs no rounding, so it can have this many.
_SHORT = 24  # An operand of up to this many characters can be repeated freely.
_LONG = 200


class Format(NamedTuple):
    digits: int
    is_grouped: bool = False
    symbol: Host = host("")
    width: int = 1  # Of the whole part, with its sign.
    minus: str = "-"


def is_within(x: Host, low: float, high: float) -> Host:
    """Strictly between the two, with one copy of `x`."""
    return build(">", x, low) if high == math.inf else build(">", (high - low) / (x - low), 1)


def figure(
    x: Host, bounds: Interval, form: Format, error: Host | None, *, is_limited: bool
) -> tuple[list[Host], Host | None]:
    """The pieces. With `is_limited`, they give no text for too many digits, and the second result tests for that."""
    digits, signs, limit = form.digits, signs_of(bounds, form.digits), MOST_UNITS if is_limited else math.inf
    if digits < 0:
        coarse = interval(min(bounds.low * 2, 0), max(bounds.high * 2, 0), 0)
        return figure(rounded(x, bounds, digits, error), coarse, form._replace(digits=0), None, is_limited=is_limited)
    is_bare = (form.is_grouped, form.symbol.value, form.width, form.minus) == (False, "", 1, "-")
    if is_bare and digits <= 6 and not is_limited and x.size < _LONG:
        return _ungrouped(rounded_units(x, bounds, digits, error, is_signed=True), digits), None
    counts = {sign: rounded_units(x if sign > 0 else -x, bounds, digits, error) for sign in signs}
    if is_limited and x.size <= _SHORT and not bounds.is_whole and digits:
        is_small, limit = build("<", x * x, (MOST_UNITS / 10**digits) ** 2), _MOST_WHOLE_UNITS
        counts = {s: choose(is_small, count, choose(x % 1, None, x * (s * 10**digits))) for s, count in counts.items()}
    # A negative number that rounds to zero is shown by the pieces for positive ones.
    is_positive = is_within(-counts[-1] if -1 in counts else counts[1], -0.5, limit)
    pieces: list[Host] = []
    for sign, count in counts.items():
        peak = bounds.high if sign > 0 else -bounds.low
        most = min(limit - 1, units(min(max(peak, 0.0), 1e20), digits), _MOST_WHOLE_UNITS)
        is_shown = is_positive if sign > 0 else is_within(count, 0.5, limit)
        is_alone = len(counts) == 1 and not is_limited
        pieces += _signed(count, most, form, is_shown, None if is_alone else limit, is_negative=sign < 0)
    return pieces, is_within(counts[1], -limit, limit) if is_limited else None


def _ungrouped(count: Host, digits: int) -> list[Host]:
    """The host prints all but the zeros at the end."""
    zeros = (choose(build("==", count % 10**n, 0), "0" if n < digits else ".0", "") for n in range(digits, 0, -1))
    return [count / 10**digits if digits else count, *zeros]


def _signed(
    count: Host, most: float, form: Format, is_shown: Host, limit: float | None, *, is_negative: bool
) -> Iterator[Host]:
    """The pieces for one sign. Without a `limit`, the count is never negative, and no piece has two copies of it."""
    one = 10**form.digits

    def reaches(unit: int) -> Host:
        return is_shown if unit <= one else is_within(count, unit - 0.5, limit or math.inf)

    def shown(test: Host, number: Host) -> Host:
        return choose(test, number, "") if limit else number

    def zeros(unit: int, width: int) -> Iterator[Host]:
        """Those in front of the group of digits that is below this unit."""
        for place in range(1, width):
            rest = (count - (unit - 0.5)) % unit if unit > one else count % unit + 0.5  # Negative below the unit.
            is_short = is_within(rest, 0, unit // 10**place)
            yield choose(all_of(reaches(unit), is_short) if limit else is_short, "0", "")

    if is_negative or form.symbol.text != "''":
        yield choose(is_shown, build("+", form.minus, form.symbol) if is_negative else form.symbol, "")
    for place in range(form.width - is_negative - 1, 0, -1):
        is_short = build("<", count, 10**place)
        yield choose(all_of(is_shown, is_short) if limit else is_short, "0", "")
    starts = [unit for unit in (one * 1000**n for n in range(6 * form.is_grouped, 0, -1)) if unit <= most] + [one]
    for unit in starts:
        group = nearest_whole((count - (unit - 1) / 2) / unit) if unit > 1 else count
        group = group if limit or unit == one else nearest_whole(1 / (1 / group))  # Dividing by 0 hides it.
        yield shown(reaches(unit), group if unit == starts[0] else group % 1000)
        if unit > 1:
            yield choose(reaches(unit), "," if unit > one else ".", "")
            yield from zeros(unit, 3 if unit > one else form.digits)
    if form.digits:
        yield shown(is_shown, count % one)


def bare_number(x: Host, bounds: Interval, is_zero: Host, terms: Host | None, *, is_limited: bool) -> list[Host]:
    """With 12 significant digits, as one piece for each sign and power of ten that the number can reach.

    Given the size of its `terms`, it also ends at their 14th digit, beyond which it holds only their error.
    """
    pieces = [choose(is_zero, "0", "")]
    # The ends lie a hair below the powers, where both neighbours give the same text.
    ends = [float(f"9.99999999999863e{power}") for power in (*range(-7, SHOWN_DIGITS - 1), 13)]
    for digits, (low, high) in zip(range(SHOWN_DIGITS + 5, -1, -1), pairwise(ends), strict=True):
        for sign, peak in ((1, bounds.high), (-1, -bounds.low)):
            if bounds.least < high and (peak > low or (terms and peak > 0)):
                # The card first takes 15 digits, so what is within half of the last of those from a half goes up.
                number = nearest_whole(x * (sign * 10**digits) + 0.0005) / (sign * 10**digits)
                size = x if sign > 0 else -x
                is_there = is_within(size + terms / 100 if terms else size, low, high)
                is_there = all_of(build(">", size, max(ends[0], high * 1e-12)), is_there) if terms else is_there
                pieces.append(choose(is_there, number, ""))
    if is_limited:  # Below the first end, the host would print an exponent.
        is_tiny = all_of(is_within(x, -ends[0], ends[0]), build("!", is_zero))
        pieces += (
            choose(is_tiny, NO_VALUE, ""),
            choose(
                is_within(choose(build("<", x, 0), -x, x) + terms / 100 if terms else x, -ends[-1], ends[-1]),
                "",
                NO_VALUE,
            ),
        )
    return pieces
