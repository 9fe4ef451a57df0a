"""The binary operators of formulas that need both operands. Types never convert, and no value spreads."""

import math
import operator
from collections.abc import Callable
from typing import Any

from dsh_lsp.semantics import numbers
from dsh_lsp.semantics.steps import Meter
from dsh_lsp.semantics.values import Value, item_of
from dsh_lsp.syntax.javascript import utf16

Operator = Callable[[Meter, Value, Value], Value]

_STEPS_PER_PAIR = 4  # Of the items of two lists or records that are compared.

ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": numbers.add,
    "-": lambda a, b: numbers.add(a, -b),
    "*": operator.mul,
    "/": operator.truediv,
    "%": numbers.remainder,
    "**": math.pow,
}


def _arithmetic(work: Callable[[float, float], float]) -> Operator:
    def operate(meter: Meter, a: Value, b: Value) -> Value:
        if type(a) is not float or type(b) is not float:
            return None
        try:
            result = work(a, b)
        except (ArithmeticError, ValueError):
            return None
        return result if math.isfinite(result) else None

    return operate


def _plus(meter: Meter, a: Value, b: Value) -> Value:
    if type(a) is float and type(b) is float:
        return total if math.isfinite(total := numbers.add(a, b)) else None
    return meter.built(meter.text_of(a) + meter.text_of(b)) if type(a) is str or type(b) is str else None


def _ordering(compare: Callable[[Any, Any], bool]) -> Operator:
    if_equal = compare(0, 0)

    def operate(meter: Meter, a: Value, b: Value) -> Value:
        if type(a) is float and type(b) is float:
            return if_equal if numbers.are_equal(a, b) else compare(a, b)
        if type(a) is str and type(b) is str:
            meter.spend_on_text(a)
            meter.spend_on_text(b)
            return compare(utf16(a), utf16(b))
        return None

    return operate


def equals(meter: Meter, a: Value, b: Value) -> bool | None:
    """Values of different types are unequal. Lists and records are equal if all that they hold is."""
    if a is None or b is None:
        return None
    if type(a) is not type(b):
        return False
    if type(a) is float and type(b) is float:
        return numbers.are_equal(a, b)
    if type(a) is str:
        meter.spend_on_text(a)
    return _have_equal_contents(meter, a, b) if isinstance(a, list | dict) else a == b


def _have_equal_contents(meter: Meter, left: Any, right: Any) -> bool:
    """Every pair is looked at, so that the count of steps does not depend on the order of a record's keys."""
    are_equal, pairs = True, [(left, right)]
    while pairs:
        a, b = pairs.pop()
        if type(a) is not type(b):
            are_equal = False
        elif isinstance(a, list | dict):
            meter.spend(_STEPS_PER_PAIR * len(a))
            if len(a) != len(b) or (type(a) is dict and a.keys() != b.keys()):
                are_equal = False
            else:
                pairs += [(a[key], b[key]) for key in a] if type(a) is dict else zip(a, b, strict=True)
        elif a is not None and not equals(meter, a, b):
            are_equal = False
    return are_equal


def _differs(meter: Meter, a: Value, b: Value) -> Value:
    is_equal = equals(meter, a, b)
    return None if is_equal is None else not is_equal


OPERATORS: dict[str, Operator] = {symbol: _arithmetic(work) for symbol, work in ARITHMETIC.items()} | {
    "+": _plus,
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "==": equals,
    "!=": _differs,
    "[]": lambda meter, container, key: item_of(container, key),
}
