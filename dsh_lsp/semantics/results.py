"""What functions give for arguments of known types and ranges. A function's record names its rule, as `gives`.

A rule sees only arguments that have a value and fit their parameters. Where the function may fail, it says so.
"""

import math
from collections.abc import Callable

from dsh_lsp.semantics import intervals, numbers
from dsh_lsp.semantics.intervals import ANY_NUMBER, INF, Interval, interval
from dsh_lsp.semantics.operations import item_of
from dsh_lsp.semantics.types import (
    ANY_TEXT,
    DATE,
    HERE,
    NO_VALUE,
    NUMBER,
    TEXT,
    UNDEFINED,
    TypeInfo,
    join_all,
    list_of,
    number_in,
    record_of,
    shown_decimals,
    type_of_values,
)
from dsh_lsp.syntax.javascript import parse_number

Rule = Callable[..., TypeInfo]


def _unless(may_fail: bool, result: TypeInfo) -> TypeInfo:
    return result.or_no_value(HERE) if may_fail else result


def _needing_all(items: TypeInfo, result: TypeInfo, kinds: frozenset[type] = NUMBER) -> TypeInfo:
    """Of a function that has no value if an item has none, or is of another type."""
    result = _unless(not items.kinds <= kinds | UNDEFINED, result)
    return result.or_no_value(items.risks) if items.may_have_no_value else result


def always(result: TypeInfo) -> Rule:
    return lambda *arguments: result


def between(low: float, high: float) -> Rule:
    return always(number_in(interval(low, high)))


def rising(work: Callable[[float], float], start: float = -INF, *, takes_start: bool = True) -> Rule:
    """For a function that never falls, and has a result from `start` up."""

    def at(x: float, otherwise: float) -> float:
        try:
            return work(max(x, start))
        except (ArithmeticError, ValueError):
            return otherwise

    def rule(x: TypeInfo) -> TypeInfo:
        low, high = x.numbers.low, x.numbers.high
        may_fail = low < start or (low == start and not takes_start and x.numbers.may_be_zero)
        overflows = high < INF and at(high, INF) == INF
        return _unless(may_fail or overflows, number_in(interval(at(low, -INF), at(high, INF))))

    return rule


def _on_ends(work: Callable[[float], float], x: Interval, decimals: float) -> TypeInfo:
    low, high = (work(end) if abs(end) < 1e300 else end for end in (x.low, x.high))
    return number_in(interval(low, high, decimals))


def floored(x: TypeInfo) -> TypeInfo:
    return _on_ends(numbers.floor, x.numbers, 0)


def _are_digits(digits: TypeInfo, least: int = -numbers.MAX_DIGITS) -> bool:
    return digits.numbers.is_whole and least <= digits.numbers.low and digits.numbers.high <= numbers.MAX_DIGITS


def rounded(x: TypeInfo, digits: TypeInfo) -> TypeInfo:
    if not (_are_digits(digits) and digits.numbers.is_single):
        return _unless(not _are_digits(digits), number_in(ANY_NUMBER))
    count = int(digits.numbers.low)
    return _on_ends(lambda end: numbers.rounded(end, count), x.numbers, min(max(count, 0), x.numbers.decimals))


def figure(least_digits: int = -numbers.MAX_DIGITS, digits_at: int = 1) -> Rule:
    return lambda *given: _unless(not _are_digits(given[digits_at], least_digits), TypeInfo(TEXT, is_figure=True))


def padded(x: TypeInfo, width: TypeInfo) -> TypeInfo:
    return _unless(not _are_digits(width, 0), ANY_TEXT)


def size(x: TypeInfo) -> TypeInfo:
    return number_in(intervals.size(x.numbers))


def modulo(x: TypeInfo, n: TypeInfo) -> TypeInfo:
    widest = intervals.remainder(ANY_NUMBER._replace(decimals=x.numbers.decimals), n.numbers)
    low, high = widest.low if n.numbers.low < 0 else 0.0, widest.high if n.numbers.high > 0 else 0.0
    return _unless(n.numbers.may_be_zero, number_in(interval(low, high, widest.decimals)))


def extreme(pick: Callable[..., float]) -> Rule:
    def rule(*arguments: TypeInfo) -> TypeInfo:
        singles = [each._replace(kinds=each.kinds - {list}) for each in arguments if each.kinds != {list}]
        items = join_all([*singles, *(each.items for each in arguments)])
        certain = [each for each in arguments if list not in each.kinds]
        certain += [each.items for each in arguments if each.kinds == {list} and each.length.low]
        if items.kinds - UNDEFINED == TEXT:
            return _unless(not (certain and items.is_date), _needing_all(items, DATE, TEXT))
        known = items.numbers
        low = pick([known.low, *(each.numbers.low for each in certain)])
        high = pick([known.high, *(each.numbers.high for each in certain)])
        result = TypeInfo(NUMBER | (items.kinds & TEXT), interval(low, high, *known[2:]))
        return _unless(not certain, _needing_all(items, result))

    return rule


def sequence(first: TypeInfo, last: TypeInfo, step: TypeInfo) -> TypeInfo:
    a, b, stride = first.numbers, last.numbers, step.numbers
    decimals = max(a.decimals, stride.decimals)
    # The last item may pass the end by what `floor` overlooks.
    slack = 0.0 if not (decimals or b.decimals) else 1e-3 * stride.peak
    low = a.low if stride.low >= 0 else min(a.low, b.low - slack)
    high = a.high if stride.high <= 0 else max(a.high, b.high + slack)
    steps = floored(number_in(intervals.divide(intervals.subtract(b, a), stride))).numbers
    items = intervals.intersection(Interval(low, high), Interval(decimals=decimals)) or ANY_NUMBER
    return _unless(stride.may_be_zero, list_of(number_in(items), max(steps.low + 1, 0), max(steps.high + 1, 0)))


def _length(collection: TypeInfo) -> Interval:
    if str not in collection.kinds:
        return collection.length
    options = collection.domain.takes.choices if collection.domain else ()
    return interval(0.0, float(len(options)) or INF, 0)


def count(collection: TypeInfo) -> TypeInfo:
    return number_in(_length(collection))


def position(collection: TypeInfo, wanted: TypeInfo) -> TypeInfo:
    items, result = collection.items, number_in(interval(-1.0, _length(collection).high - 1, 0))
    return result.or_no_value(items.risks) if items.may_have_no_value else result


def total(xs: TypeInfo) -> TypeInfo:
    bounds = intervals.multiply(xs.items.numbers, xs.length)
    # Adding one by one rounds otherwise than multiplying does.
    margin = 1e-9 if bounds.decimals else 0.0
    low, high = (
        bounds.low * (1 - math.copysign(margin, bounds.low)),
        bounds.high * (1 + math.copysign(margin, bounds.high)),
    )
    return _needing_all(xs.items, number_in(interval(low, high, bounds.decimals)))


def product(xs: TypeInfo) -> TypeInfo:
    items = xs.items.numbers
    result = interval(0.0 if items.low >= 0 else -INF, INF, items.decimals and INF, 0.0, items.may_be_zero)
    return _needing_all(xs.items, number_in(result))


def middle(xs: TypeInfo) -> TypeInfo:
    items = xs.items.numbers
    result = number_in(interval(items.low, items.high, items.decimals + 1))
    return _unless(xs.length.may_be_zero, _needing_all(xs.items, result))


def one_item(xs: TypeInfo) -> TypeInfo:
    return _unless(xs.length.may_be_zero, xs.items)


def reordered(xs: TypeInfo) -> TypeInfo:
    return xs


def concatenated(*lists: TypeInfo) -> TypeInfo:
    fewest, most = sum(each.length.low for each in lists), sum(each.length.high for each in lists)
    return list_of(join_all(each.items for each in lists), fewest, most)


def in_order(xs: TypeInfo, *field: TypeInfo) -> TypeInfo:
    keys = item_of(xs.items, field[0]) if field else xs.items
    kinds = keys.kinds - UNDEFINED
    return _needing_all(keys, _unless(len(kinds) != 1, xs), frozenset([float, str, bool]))


def joined(xs: TypeInfo, separator: TypeInfo) -> TypeInfo:
    text = TypeInfo(TEXT, joined_decimals=shown_decimals(xs), risks=xs.items.risks)
    return _needing_all(xs.items, text, frozenset([float, str, bool]))


def interest(*, needs_periods: bool = False) -> Rule:
    def rule(rate: TypeInfo, periods: TypeInfo, *amounts: TypeInfo) -> TypeInfo:
        return _unless(rate.numbers.low <= -1 or (needs_periods and periods.numbers.may_be_zero), number_in(ANY_NUMBER))

    return rule


def date_parts(date: TypeInfo) -> TypeInfo:
    ends = {"year": 9999.0, "month": 12.0, "day": 31.0, "weekday": 7.0, "ordinal": 3652059.0}
    return _unless(not date.is_date, record_of({name: number_in(interval(1.0, end, 0)) for name, end in ends.items()}))


def date_as_text(date: TypeInfo, pattern: TypeInfo) -> TypeInfo:
    return _unless(not date.is_date, ANY_TEXT)


def as_number(value: TypeInfo) -> TypeInfo:
    found = [number_in(value.numbers)] if float in value.kinds else []
    if str in value.kinds and value.texts is None:
        found.append(number_in(ANY_NUMBER).or_no_value(HERE))
    elif str in value.kinds:
        read = [parse_number(text) for text in value.texts or ()]
        found.append(_unless(None in read, type_of_values(read)))
    return join_all(found) if found else NO_VALUE


def ticked(checklist: TypeInfo) -> TypeInfo:
    """An option's value may be a number, which the checklist's own value has as text."""
    options = checklist.domain.takes.choices if checklist.domain else ()
    read = [number for option in options if (number := parse_number(option)) is not None]
    return list_of(type_of_values([*options, *read]), 0, len(options)) if options else TypeInfo(frozenset([list]))


def ways(n: TypeInfo, k: TypeInfo) -> TypeInfo:
    return number_in(interval(1.0, INF, 0))


def quantile(share: TypeInfo) -> TypeInfo:
    return _unless(share.numbers.low <= 0, number_in(ANY_NUMBER))


def discounted(rate: TypeInfo, xs: TypeInfo) -> TypeInfo:
    return _needing_all(xs.items, _unless(rate.numbers.low <= -1, number_in(ANY_NUMBER)))
