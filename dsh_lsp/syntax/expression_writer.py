"""Writing pieces of an expression."""

import re
from itertools import accumulate

from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import plain_decimal

STRINGS = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""

_SIMPLE = re.compile(r"[\w.]+")
_STRINGS = re.compile(STRINGS)
_STRING_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t", "\r": "\\r"})


def as_operand(source: str) -> str:
    """The source, in parentheses if an operator beside it could tear it apart."""
    depths = list(accumulate((char == "(") - (char == ")") for char in _STRINGS.sub("s", source)))
    is_in_parentheses = len(depths) > 1 and min(depths[:-1]) > 0 == depths[-1]
    return source if is_in_parentheses or _SIMPLE.fullmatch(source) else f"({source})"


def literal(value: Value) -> str:
    if isinstance(value, str):
        return f"'{value.translate(_STRING_ESCAPES)}'"
    if isinstance(value, float):
        return plain_decimal(value)
    return "true" if value else "false"
