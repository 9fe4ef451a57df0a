"""What is certain about a value without trying any: its types, and for a number its bounds."""

import math
from collections.abc import Callable, Iterable, Sequence
from types import NoneType
from typing import NamedTuple

from dsh_lsp.catalog.values import Range
from dsh_lsp.export.functions import Function, function_named
from dsh_lsp.export.variables import Variable
from dsh_lsp.syntax.expression_tree import Value

NUMBER, TEXT, BOOLEAN, UNDEFINED = (frozenset[type]([member]) for member in (float, str, bool, NoneType))
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
ARITHMETIC = ("+", "-", "*", "/")
_NUMERIC = (NUMBER, NUMBER | UNDEFINED)
_INF = math.inf
_LONGEST_NUMBER = 25


class Facts(NamedTuple):
    """The bounds hold whenever the value is a number. Overflow, and a number box that is cleared, are left aside."""

    types: frozenset[type]
    low: float = -_INF
    high: float = _INF
    is_whole: bool = False
    longest: int = _LONGEST_NUMBER  # As text, but for what the reader types.

    @property
    def may_be_undefined(self) -> bool:
        return NoneType in self.types

    @property
    def is_number(self) -> bool:
        """If it is defined."""
        return self.types - UNDEFINED == NUMBER

    @property
    def peak(self) -> float:
        return max(abs(self.low), abs(self.high))


def facts_of_values(values: Iterable[Value]) -> Facts:
    values = list(values)
    numbers = [value for value in values if type(value) is float]
    longest = max([len(value) for value in values if isinstance(value, str)], default=_LONGEST_NUMBER)
    is_whole = all([number.is_integer() for number in numbers])
    return Facts(
        frozenset(map(type, values)), min(numbers, default=_INF), max(numbers, default=-_INF), is_whole, longest
    )


def facts_of_variable(variable: Variable) -> Facts:
    takes, start = variable.takes, variable.start
    if variable.is_typed_number and not variable.is_confined:
        return Facts(NUMBER)
    if isinstance(takes, Range):
        grid = facts_of_values([start, takes.lowest, takes.stride])
        return Facts(NUMBER, takes.lowest, takes.highest, grid.is_whole and not variable.is_typed_number)
    if takes:
        return Facts(frozenset([takes.value_type]), longest=sum(map(len, takes.choices)) + _LONGEST_NUMBER)
    if variable.rows:
        return facts_of_values(value for _, value in variable.rows)
    return Facts(NUMBER | TEXT | BOOLEAN | UNDEFINED)


def facts_of_operation(op: str, operands: Sequence[Facts]) -> Facts:
    first, last = operands[0], operands[-1]
    if op in ARITHMETIC and first.types in _NUMERIC and last.types in _NUMERIC:  # Nearly every node of an expansion.
        low, high, is_total = _bounds(op, None, operands)
        types = first.types | last.types if is_total else NUMBER | UNDEFINED
        return Facts(types, low, high, op != "/" and first.is_whole and last.is_whole)
    if op in ("!", "&&", "||"):
        return Facts(BOOLEAN)
    if op in COMPARISONS:
        is_sure = first.types == last.types and len(first.types) == 1 and first.types in (NUMBER, TEXT)
        return Facts(BOOLEAN if is_sure else BOOLEAN | UNDEFINED)
    if op == "?:":
        then = operands[1]
        low, high, longest = min(then.low, last.low), max(then.high, last.high), max(then.longest, last.longest)
        return Facts(then.types | last.types, low, high, then.is_whole and last.is_whole, longest)
    if op == "+" and str in first.types | last.types:
        is_text = TEXT in (first.types, last.types)
        may_add = NUMBER if float in first.types & last.types else UNDEFINED
        return Facts(TEXT if is_text else TEXT | may_add | UNDEFINED, longest=first.longest + last.longest)
    function = function_named(op)
    if function and function.parameters[0].takes != "number":
        return Facts(frozenset([function.result]) | (UNDEFINED if op == "number" else frozenset()))
    numbers = [each for index, each in enumerate(operands) if not function or function.parameter(index).takes != "text"]
    if any([float not in each.types for each in numbers]):
        return Facts(UNDEFINED)
    types = NUMBER if all([each.types == NUMBER for each in numbers]) else NUMBER | UNDEFINED
    if function and function.result is str:
        return Facts(TEXT | (types & UNDEFINED), longest=sum(each.longest for each in operands))
    low, high, is_total = _bounds(op, function, operands)
    is_whole = op in _WHOLE or (op in _KEEP_WHOLE and all([each.is_whole for each in operands]))
    is_whole = is_whole or (op == "round" and (last.high <= 0 or first.is_whole))
    is_whole = is_whole or (op == "**" and first.is_whole and last.is_whole and last.low >= 0)
    return Facts(types if is_total else types | UNDEFINED, low, high, is_whole)


_WHOLE = ("floor", "ceil", "trunc")
_KEEP_WHOLE = ("neg", "+", "-", "*", "%", "abs", "min", "max", "clamp")


def _bounds(op: str, function: Function | None, operands: Sequence[Facts]) -> tuple[float, float, bool]:
    """The lowest and highest result, and whether there always is one."""
    a, b, c, d = operands[0].low, operands[0].high, operands[-1].low, operands[-1].high
    match op:
        case "neg":
            return -b, -a, True
        case "+":
            return a + c, b + d, True
        case "-":
            return a - d, b - c, True
        case "*":
            return *_ends(_product, a, b, c, d), True
        case "/":
            return *_quotient(a, b, c, d), not c <= 0 <= d
        case "%":
            most = operands[-1].peak
            return max(min(a, 0), -most), min(max(b, 0), most), not c <= 0 <= d
        case "abs":
            return max(a, -b, 0), operands[0].peak, True
        case "min" | "max":
            pick = min if op == "min" else max
            return pick(each.low for each in operands), pick(each.high for each in operands), True
        case "clamp":
            floor = operands[1]
            return min(max(a, floor.low), c, floor.high), max(min(b, d), floor.high), True
        case "**":
            return _power(operands[0], operands[1])
        case "sqrt":
            return math.sqrt(max(a, 0)), math.sqrt(max(b, 0)), a >= 0
        case "log":
            return *_quotient(_log(a), _log(b), _log(c), _log(d)), a > 0 and c > 0 and not c <= 1 <= d
    assert function  # The others never fall as their first argument rises.
    constants = [each.low for each in operands[1:]]
    low, high = function.apply(a, *constants), function.apply(b, *constants)
    return low if isinstance(low, float) else -_INF, high if isinstance(high, float) else _INF, True


def _ends(apply: Callable[[float, float], float], a: float, b: float, c: float, d: float) -> tuple[float, float]:
    corners = apply(a, c), apply(a, d), apply(b, c), apply(b, d)
    return min(corners), max(corners)


def _product(x: float, y: float) -> float:
    return x * y if x and y else 0.0  # An infinite bound is never reached.


def _quotient(a: float, b: float, c: float, d: float) -> tuple[float, float]:
    if c < 0 < d or c == d == 0:
        return -_INF, _INF
    if c and d and math.isfinite(a + b + c + d):
        return _ends(lambda x, y: x / y, a, b, c, d)
    return _ends(_product, a, b, 1 / d if d else -_INF, 1 / c if c else _INF)


def _log(x: float) -> float:
    return math.log(x) if x > 0 else -_INF


def _raised(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        return _INF


def _power(base: Facts, exponent: Facts) -> tuple[float, float, bool]:
    is_total = base.low > 0 or (exponent.low >= 0 and (base.low == 0 or exponent.is_whole))
    if base.low >= 0:
        return *_ends(_raised, base.low, base.high, exponent.low, exponent.high), is_total
    most = _ends(_raised, 0, base.peak, exponent.low, exponent.high)[1]
    is_even = exponent.low == exponent.high and exponent.low % 2 == 0
    return 0 if is_even else -most, most, is_total
