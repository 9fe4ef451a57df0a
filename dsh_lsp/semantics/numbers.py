"""Numbers in formulas. They are doubles, with tolerances that make them agree with decimal arithmetic."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

from dsh_lsp.syntax.javascript import plain_decimal

TOLERANCE = 1e-12  # Of a comparison, relative to the numbers' size.
WHOLE_TOLERANCE = 1e-9
MAX_DIGITS = 100  # That a figure can be asked for.
SHOWN_DIGITS = 12  # Of a bare number.

_CANCELLED = 0.01  # A result below this share of its operand has lost two digits.
_LARGEST_EXACT = 2.0**53
_SOUND_DIGITS = Context(prec=15, rounding=ROUND_HALF_UP)
_EXACT = Context(prec=2000)
_HALF = Decimal("0.500001")  # What is within a millionth of a half goes away from zero too.


def tolerance(x: float) -> float:
    """How far another number may be from `x`, and still equal it. In large sums of money, a cent must still count."""
    size = abs(x)
    return TOLERANCE * size if size <= 1e9 else max(0.001, 2e-15 * size)


def are_equal(a: float, b: float) -> bool:
    return a == b or (abs(a - b) <= tolerance(a) and not (a.is_integer() and b.is_integer()))


def add(a: float, b: float) -> float:
    """Terms that cancel leave 0, and not the error of their last bits."""
    total = a + b
    if abs(total) > _CANCELLED * abs(a) or math.isinf(total) or (a.is_integer() and b.is_integer()):
        return total
    return 0.0 if abs(total) <= tolerance(a) else _without_error_of(a, total)


def _without_error_of(operand: float, result: float) -> float:
    """In a result that is far smaller than its operand, the operand's last bits would show: `5092.65 - 5092.6` would
    be 0.0499999999993. So a result that is within those bits of a shorter decimal becomes that."""
    shorter = rounded(result, decimals_for(operand, 14))
    return shorter if abs(shorter - result) <= 1e-15 * abs(operand) else result


def as_whole(x: float) -> float | None:
    """The whole number that `x` counts as, if any. From a million up, the tolerance grows with a double's last bit."""
    nearest = float(round(x))
    return nearest if abs(x - nearest) <= min(max(WHOLE_TOLERANCE, abs(x) * 1e-15), 1e-3) else None


def floor(x: float) -> float:
    whole = as_whole(x)
    return float(math.floor(x)) if whole is None else whole


def remainder(a: float, b: float) -> float:
    """With the sign of `a`. As in decimal arithmetic, `0.3 % 0.1` is 0."""
    rest = math.fmod(a, b)
    if a.is_integer() and b.is_integer():
        return rest
    if as_whole(a / b):
        return 0.0
    return rest if abs(rest) > _CANCELLED * abs(a) else _without_error_of(a, rest)


def units(x: float, digits: int) -> int:
    """How many units of its last digit the size of `x` has, once it is rounded to so many decimals."""
    size = abs(x)
    if 0 <= digits <= 15 and (scaled := size * math.pow(10, digits)) < 1e9 and abs(scaled % 1 - 0.5) > 1e-4:
        return round(scaled)  # It is too far from a half for the rule below to matter.
    is_exact = size <= _LARGEST_EXACT and size.is_integer()
    sound = Decimal(size) if is_exact else _SOUND_DIGITS.create_decimal_from_float(size)
    return int(_EXACT.add(sound.scaleb(digits, _EXACT), _HALF))


def rounded(x: float, digits: int) -> float:
    size = float(f"{units(x, digits)}e{-digits}")
    return -size if x < 0 and size else size


def figure(x: float, digits: int, separator: str = "", symbol: str = "") -> str:
    """Text such as `-$1,234.50`. The separator is a comma or nothing."""
    count = units(x, digits)
    whole, fraction = divmod(count, 10**digits) if digits > 0 else (count * 10**-digits, 0)
    decimals = f".{fraction:0{digits}}" if digits > 0 else ""
    return f"{'-' if x < 0 and count else ''}{symbol}{whole:{separator}}{decimals}"


def decimals_for(x: float, significant_digits: int) -> int:
    """How many decimals show so many of the digits of `x`. Negative if the last of them is left of the units."""
    return significant_digits - 1 - int(f"{x:.14e}".partition("e")[2])


def without_trailing_zeros(text: str) -> str:
    return text.rstrip("0").removesuffix(".") if "." in text else text


def number_as_text(x: float) -> str:
    """A bare number: its whole part, and decimals up to 12 significant digits in all."""
    if x.is_integer():
        return plain_decimal(x + 0.0)  # Adding zero turns minus zero into zero.
    return without_trailing_zeros(figure(x, max(decimals_for(x, SHOWN_DIGITS), 0)))


def cleaned(x: float) -> float:
    """Without the noise in its last bits: three steps of 0.1 are 0.3."""
    return x + 0.0 if x.is_integer() else float(f"{x:.15g}")
