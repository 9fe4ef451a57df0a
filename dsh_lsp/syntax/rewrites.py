"""How to say in the expression language what it has no function for."""

import re

from dsh_lsp.syntax.expression_writer import STRINGS, literal
from dsh_lsp.syntax.expression_writer import as_operand as grouped

__all__ = ["STRINGS", "grouped", "literal", "rounded", "without_call"]


def truncated(source: str) -> str:
    return f"{grouped(source)} - {grouped(source)} % 1"


def rounded(source: str, decimals: int) -> str:
    """Rounds halves away from zero. `y - y % 1` is whole, so dividing it by a power of ten prints short."""
    number, scale = grouped(source), 10**decimals
    shifted = f"{number}{f' * {scale}' if decimals else ''} + ({number} < 0 ? -0.5 : 0.5)"
    whole = f"{shifted} - ({shifted}) % 1"
    return f"({whole}) / {scale}" if decimals else whole


def without_call(function: str, arguments: list[str]) -> str | None:
    """An expression with the value of a well-known function. A method's receiver is its first argument."""
    match function, [grouped(argument) for argument in arguments]:
        case (("round" | "toFixed"), [_]):
            return rounded(arguments[0], 0)
        case (("round" | "toFixed"), [_, digits]) if re.fullmatch("[0-9]", digits):
            return rounded(arguments[0], int(digits))
        case (("trunc" | "int" | "parseInt"), [_]):
            return truncated(arguments[0])
        case "floor", [x]:
            return f"{x} - {x} % 1 - ({x} % 1 < 0 ? 1 : 0)"
        case "ceil", [x]:
            return f"{x} - {x} % 1 + ({x} % 1 > 0 ? 1 : 0)"
        case "abs", [x]:
            return f"{x} < 0 ? -{x} : {x}"
        case (("min" | "max"), [x, y]):
            return f"{x} {'<' if function == 'min' else '>'} {y} ? {x} : {y}"
        case (("min" | "max"), [x, y, z]):
            wins = "<=" if function == "min" else ">="
            return f"{x} {wins} {y} && {x} {wins} {z} ? {x} : {y} {wins} {z} ? {y} : {z}"
        case "pow", [x, power] if re.fullmatch("[1-9]|1[0-2]", power):
            return " * ".join([x] * int(power))
        case (("toLocaleString" | "toString" | "trim"), [_, *_]):
            return arguments[0]
    return None
