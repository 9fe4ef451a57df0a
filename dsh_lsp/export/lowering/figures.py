"""Numbers as text, with trailing zeros, separators and signs, as pieces that stand side by side.

Every piece gives no text for an undefined number. A compact layout has several copies of the number in a piece, and
a spread one a single copy, which is all that a long formula leaves room for.
"""

from collections.abc import Sequence

from dsh_lsp.export.functions import MAX_UNITS
from dsh_lsp.export.lowering.arithmetic import Number, nearest_whole, rounded
from dsh_lsp.export.nodes import Node, build, choose, constant

_MOST_MASKED = 5_000_000  # For any group of digits that is hidden by its sign,
MOST_MASKED_DECIMALS = 3  # whose last group has these too.
_MOST_PLAIN_DECIMALS = 6  # A number that needs more may print with an exponent.


def coarse(x: Number, digits: int) -> Number:
    """Rounded to tens, hundreds or more, which leaves a figure without decimals to be written."""
    low, high = x.facts.low - 10**-digits if x.facts.low < 0 else 0.0, x.facts.high + 10**-digits
    return Number(rounded(x, digits), x.facts._replace(is_whole=True, low=low, high=high))


def figure(x: Number, digits: int, separators: int, symbol: Node | None, *, is_spread: bool) -> list[Node]:
    """`fixed`, `grouped` or `money`. A number that outgrows its separators has a longer first group."""
    if x.facts.is_whole and digits:
        return [*figure(x, 0, separators, symbol, is_spread=is_spread), _if_defined(x, constant("." + "0" * digits))]
    pieces = []
    if separators or symbol or digits > _MOST_PLAIN_DECIMALS:
        pieces += [_sign(x, digits), *([_if_defined(x, symbol)] if symbol else [])]
        x = x.magnitude() if _may_be_negative(x, digits) else x
    for group in range(separators, 0, -1):
        pieces += _group(x, digits, 10 ** (3 * group + digits), is_first=group == separators, is_spread=is_spread)
    units, one = x.units(digits), 10**digits
    last = units % (1000 * one) if separators else units
    if digits > _MOST_PLAIN_DECIMALS:
        zeros = [(build("<", units % one, 10**place), "0") for place in range(1, digits)]
        whole = _quotient(last, one)
        return [*pieces, whole, _if_defined(x, constant(".")), *_marks(zeros, is_spread), units % one]
    return [*pieces, last / one if digits else last, *_marks(_trailing_zeros(x, digits), is_spread)]


def seldom_negative(x: Number, digits: int, separators: int, symbol: Node | None, *, is_spread: bool) -> list[Node]:
    """A figure that is negative only past the ends of a number box, and then does without separators."""
    units, one, sign = x.units(digits), 10**digits, _sign(x, digits)
    pieces = [sign, *([_if_defined(x, symbol)] if symbol else [])]
    if is_spread:
        pieces += _masked_groups(units, digits, _enough_to_mask(separators, x.facts.high, one))
    else:
        for group in range(separators, 0, -1):
            pieces += _group(x, digits, 10 ** (3 * group + digits), is_first=group == separators, is_spread=False)
    is_negative, last, size = _is_negative(x, digits), units % (1000 * one), -units
    pieces += [choose(is_negative, "", last / one if digits else last), choose(is_negative, size / one, "")]
    return [*pieces, *_marks(_trailing_zeros(x, digits), is_spread)]


def either_sign(
    x: Number, digits: int, separators: tuple[int, int], symbol: Node | None, *, shows_sign: bool
) -> list[Node]:
    """A figure for a formula too long for the two copies that dropping its sign takes.

    It has one set of pieces for positive numbers and one for negative ones, each with its count of separators.
    """
    units, one = x.units(digits), 10**digits
    pieces = [_sign(x, digits)] if shows_sign else []
    pieces += [_if_defined(x, symbol)] if symbol else []
    for size, least, groups, peak in (
        (units, 0, separators[0], x.facts.high),
        (-units, 1, separators[1], -x.facts.low),
    ):
        groups = _enough_to_mask(groups, peak, one)
        pieces += _masked_groups(size, digits, groups)
        last = _if_at_least(size, least, 1000 * one if groups else None)
        pieces.append(last / one if digits else last)
    return [*pieces, *_marks(_trailing_zeros(x, digits), is_spread=True)]


def _enough_to_mask(separators: int, peak: float, one: int) -> int:
    while min(peak * one, MAX_UNITS) >= _MOST_MASKED * (1000**separators * one if separators else 1):
        separators += 1
    return separators


def _masked_groups(units: Node, digits: int, separators: int) -> list[Node]:
    """All that stands before the last group of digits. A negative number gives no text."""
    pieces = []
    for group in range(separators, 0, -1):
        unit = 10 ** (3 * group + digits)
        value = _if_at_least(_quotient(units, unit), 1, None if group == separators else 1000)
        pieces += [value, choose(build(">=", units, unit), ",", ""), *_leading_zeros(units, unit)]
    return pieces


def _if_at_least(whole: Node, least: int, modulus: int | None) -> Node:
    """The number, or its remainder. Undefined if it is below `least`."""
    if modulus is None:
        return _unless_negative(whole - least) + least
    # The half keeps the sign of a multiple of the modulus, whose remainder would be 0.
    return (_unless_negative((whole + (0.5 - least)) % modulus - 0.5) + least) % modulus


def _unless_negative(whole: Node) -> Node:
    """Undefined for a negative number, with one copy of it. It must be below `_MOST_MASKED`.

    The remainder takes a negative number far away, where the first quotient rounds to 0 and the second has no value.
    """
    return nearest_whole(1e14 / nearest_whole(1e14 / ((whole + 1e15) % 1e15 + 1))) - 1


def padded(x: Number, width: int, *, is_spread: bool) -> list[Node]:
    """A minus sign counts towards the width."""
    sign, size = _sign(x, 0), x.magnitude() if _may_be_negative(x, 0) else x
    zeros = [(build("<", _raised(size, 0), 10**place), "0") for place in range(1, width)]
    if zeros and size is not x:
        last_zero = choose(build("&&", build(">=", x.scaled(0), -0.5), zeros.pop()[0]), "0", "")
        return [sign, *_marks(zeros, is_spread), last_zero, size.units(0)]
    return [sign, *_marks(zeros, is_spread), size.units(0)]


def _may_be_negative(x: Number, digits: int) -> bool:
    return bool(x.facts.low * 10**digits < -0.4)


def _is_negative(x: Number, digits: int) -> Node:
    return build("<", x.scaled(digits), 0 if x.facts.is_whole else -0.5)


def _sign(x: Number, digits: int) -> Node:
    return choose(_is_negative(x, digits), "-", "") if _may_be_negative(x, digits) else constant("")


def _if_defined(x: Number, text: Node) -> Node:
    is_sure = x.facts.is_number and not x.facts.may_be_undefined
    is_typed = any(variable.is_typed_number and not variable.is_confined for variable in x.node.variables)
    return text if is_sure and not is_typed else choose(build("==", x.node * 0, 0), text, "")  # A box can be cleared.


def _raised(x: Number, digits: int) -> Node:
    """Of a number that is not negative: its units, plus a fraction. That does for a comparison, and is shorter."""
    return x.scaled(digits) if x.facts.is_whole else x.scaled(digits) + 0.5


def _quotient(whole: Node, divisor: int) -> Node:
    """Rounded down, with one copy of a whole number that is not negative."""
    return nearest_whole((whole - (divisor - 1) / 2) / divisor)


def _group(x: Number, digits: int, unit: int, *, is_first: bool, is_spread: bool) -> list[Node]:
    """The digits before one separator, the separator, and the zeros that follow it."""
    raised = _raised(x, digits)
    is_reached = build(">=", raised, unit)
    if not is_spread:
        below = raised % unit
        value = (raised - below) / unit
        mark = choose(build("<", below, unit // 100), ",00", choose(build("<", below, unit // 10), ",0", ","))
        return [choose(is_reached, (value if is_first else value % 1000) + mark, "")]
    units = x.units(digits)
    value = nearest_whole(1 / (1 / _quotient(units, unit)))  # Dividing by 0 hides a group that is not reached.
    return [value if is_first else value % 1000, choose(is_reached, ",", ""), *_leading_zeros(units, unit)]


def _leading_zeros(units: Node, unit: int) -> list[Node]:
    """Of the group after a separator, each with one copy of the number."""
    below = (units - (unit - 0.5)) % unit  # Negative if the separator is not reached.
    return [choose(build(">", bound / below, 1), "0", "") for bound in (unit // 10, unit // 100)]


def _trailing_zeros(x: Number, digits: int) -> list[tuple[Node, str]]:
    places = [10**place for place in range(digits, 0, -1)]
    if _may_be_negative(x, digits):
        tests = [build("==", x.units(digits) % place, 0) for place in places]
    else:
        tests = [build("<=", _raised(x, digits) % place, 1) for place in places]
    return [(test, "0" if index else ".0") for index, test in enumerate(tests)]


def _marks(cases: Sequence[tuple[Node, str]], is_spread: bool) -> list[Node]:
    """Each text whose test holds. Where one holds, all that follow do."""
    if is_spread:
        return [choose(test, text, "") for test, text in cases]
    chain, texts = constant(""), ""
    for test, text in reversed(cases):
        texts = text + texts
        chain = choose(test, texts, chain)
    return [chain]
