"""Applying an operator to many numbers at once, which for a long column is much quicker than single evaluations."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

# Python agrees with the host on these, so long as operands and result are finite numbers.
_ON_NUMBERS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "neg": operator.neg,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def on_numbers(op: str, operands: Sequence[Sequence[Any]]) -> list[Any] | None:
    """None unless all are finite numbers, and so are the results."""
    if op not in _ON_NUMBERS or not all(map(_are_numbers, operands)):
        return None
    try:
        results = list(map(_ON_NUMBERS[op], *operands))
    except (ArithmeticError, ValueError):
        return None
    return results if math.isfinite(sum(results)) else None


def _are_numbers(column: Sequence[Any]) -> bool:
    return set(map(type, column)) == {float} and math.isfinite(sum(column))
