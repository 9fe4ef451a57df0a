"""The expressions of a plain card, as the host works them out. Nothing converts or throws, and `undefined` is None."""

import operator
from collections.abc import Callable, Mapping
from math import fmod, isfinite
from typing import Any

from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import number_text, utf16
from dsh_lsp.syntax.rich_text import RichText, Run

Scope = Mapping[str, Value]
Operator = Callable[[Value, Value], Value]


def show(value: Value) -> str:
    """The text that the reader sees."""
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return value or ""


def _add(left: Value, right: Value) -> Value:
    if type(left) is float and type(right) is float:
        return left + right if isfinite(left) and isfinite(right) else None  # The sum alone may overflow.
    if type(left) is str or type(right) is str:
        return ("undefined" if left is None else show(left)) + ("undefined" if right is None else show(right))
    return None


def _arithmetic(apply: Callable[[float, float], float], *, divides: bool = False) -> Operator:
    def operate(left: Value, right: Value) -> Value:
        if type(left) is not float or type(right) is not float or (divides and not right):
            return None
        return result if isfinite(left) and isfinite(right) and isfinite(result := apply(left, right)) else None

    return operate


def _ordering(compare: Callable[[Any, Any], bool]) -> Operator:
    def operate(left: Value, right: Value) -> Value:
        if type(left) is float and type(right) is float:
            return compare(left, right) if isfinite(left) and isfinite(right) else None
        return compare(utf16(left), utf16(right)) if type(left) is str and type(right) is str else None

    return operate


def _equality(compare: Callable[[Any, Any], bool]) -> Operator:
    return lambda left, right: compare(left, right) if type(left) is type(right) and left is not None else None


BINARY: dict[str, Operator] = {
    "+": _add,
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "/": _arithmetic(operator.truediv, divides=True),
    "%": _arithmetic(fmod, divides=True),
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "==": _equality(operator.eq),
    "!=": _equality(operator.ne),
    "&&": lambda left, right: bool(left and right),
    "||": lambda left, right: bool(left or right),
}


def negate(value: Value) -> Value:
    return -value if type(value) is float and isfinite(value) else None


def trace(expression: Expression, scope: Scope) -> list[Value]:
    """The value of every term, taken or not. No operator has an effect, so this equals short-circuit evaluation."""
    values: list[Value] = []
    for term in expression.terms:
        op, operands = term.op, term.operands
        if op == "lit":
            values.append(term.value)
        elif op == "ref":
            values.append(scope.get(term.value))  # type: ignore[arg-type]
        elif len(operands) == 2:
            values.append(BINARY[op](values[operands[0].index], values[operands[1].index]))
        elif op == "?:":
            values.append(values[operands[1 if values[operands[0].index] else 2].index])
        else:
            values.append(not values[-1] if op == "!" else negate(values[-1]))
    return values


def evaluate(expression: Expression, scope: Scope) -> Value:
    return trace(expression, scope)[-1] if expression.terms else None


def render(rich: RichText, scope: Scope, literal: Callable[[str], str] = str) -> str:
    """The text with its expressions filled in. `literal` is applied to each run between them."""
    return "".join(
        literal(part.text) if isinstance(part, Run) else show(evaluate(part.expression, scope)) for part in rich.parts
    )


def holds(condition: RichText, scope: Scope) -> bool:
    return bool(evaluate(condition.embeds[0].expression, scope))
