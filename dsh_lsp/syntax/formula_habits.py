"""Habits from JavaScript and Python, and how a formula says the same."""

from typing import NamedTuple

from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression_tokens import INVALID_EXPRESSION, ends_operand
from dsh_lsp.syntax.expression_tree import Token

# By the names of functions and methods, separated by spaces.
_FORMULAS = {
    **{name: f"{name}(x)" for name in ("round", "floor", "ceil", "trunc", "abs", "sqrt", "exp", "log", "sin", "cos")},
    **{name: f"{name}(a, b)" for name in ("min", "max", "concat")},
    "toFixed fixed": "fixed(x, 2)",
    "toPrecision": "significant(x, 3)",
    "toLocaleString grouped format": "grouped(x)",
    "padStart pad zfill": "pad(x, 2)",
    "Number parseFloat parseInt number float": "number(id)",
    "int": "trunc(x)",
    "str String toString": "'' + x",
    "includes contains has": "has(xs, x)",
    "indexOf index": "indexOf(xs, x)",
    "pow": "a ** b",
    "ln": "log(x)",
    "log10": "log(x, 10)",
    "log2": "log(x, 2)",
    "money": "money(x, '$')",
    "clamp": "clamp(x, low, high)",
    "label": "label(id)",
    "count len length size": "count(xs)",
    "range from Array": "seq(0, n - 1)",
    "map forEach flatMap": "[x.price for x in xs]",
    "filter": "[x for x in xs if x.price > 0]",
    "find": "first(x for x in xs if x.name == 'Tea')",
    "reduce sum": "sum(x.price for x in xs)",
    "some any": "any(x.price > 0 for x in xs)",
    "every all": "all(x.price > 0 for x in xs)",
    "sort sorted toSorted sortBy": "sort(xs, 'price')",
    "reverse reversed": "reverse(xs)",
    "slice": "[xs[i] for i in seq(0, n - 1)]",
    "enumerate zip": "[xs[i] for i in seq(0, count(xs) - 1)]",
    "join": "join(xs, ', ')",
    "avg average": "mean(xs)",
    "if IF": "test ? a : b",
    "now Date": "today()",
}


class ForeignCall(NamedTuple):
    """The fact of a call, a power or another construct that has to be said in another way."""

    name: str = ""  # Of the function, if it is a call.


def formula_for(function: str) -> str | None:
    """What to write for a function or method of another language, such as `Math.pow` or `xs.map`."""
    name = function.rpartition(".")[2]
    return next((formula for names, formula in _FORMULAS.items() if name in names.split()), None)


def misplaced_in_formula(tokens: list[Token], token: Token) -> TextFinding | None:
    """The finding for a token that does not fit, if it has to do with lists, records or comprehensions."""
    index = tokens.index(token)
    if index == 0 or not (explanation := _explain(tokens[:index], token)):
        return None
    return TextFinding(INVALID_EXPRESSION, token.start, token.end, *explanation, fact=ForeignCall())


def _explain(earlier: list[Token], token: Token) -> tuple[str, str] | None:
    previous, opener = earlier[-1], _innermost_bracket(earlier)
    if previous.type in ("FOR", "VARIABLE"):
        return "a comprehension takes one variable, and then `in`", "write `[xs[i] for i in seq(0, count(xs) - 1)]`"
    if previous.type == "DOT":
        return "a field's name is missing after `.`", "for an item of a list, write `xs[0]`"
    if token.type == "DOT" and previous.type == "QUESTION":
        return "there is no `?.` operator", "write `.`; a missing field has no value, and `??` gives another"
    if token.type == "DOT" and previous.type in ("OPEN", "OPEN_LIST", "COMMA"):
        return "there is no `...` operator", "`min` and `max` take a list as it is, and `concat(a, b)` joins lists"
    if token.type == "IN":
        return "there is no `in` operator", "write `has(xs, x)`"
    if token.type == "IF" or (token.text == "else" and ends_operand(previous)):
        return "`if` only filters a comprehension", "write `test ? a : b`"
    if token.type == "FOR":
        return "this comprehension needs brackets", "write `[x.price for x in xs]`"
    if opener == "OPEN_RECORD" and token.type != "CLOSE" and not _has_key(earlier):
        return f"a record cannot have {code(token.text)} here", "write `{name: 'Tea', price: 3}`"
    if opener == "OPEN_LIST" and token.type == "COLON":
        return "there are no slices", "write `[xs[i] for i in seq(0, n - 1)]`"
    if token.type == "TIMES" and previous.text == "/" == token.text:
        return "there is no `//` operator", "write `floor(a / b)`"
    return None


def _innermost_bracket(tokens: list[Token]) -> str | None:
    opened = []
    for token in tokens:
        if token.type.startswith("OPEN"):
            opened.append(token.type)
        elif token.type.startswith("CLOSE") and opened:
            opened.pop()
    return opened[-1] if opened else None


def _has_key(earlier: list[Token]) -> bool:
    """Whether the entry that these tokens end in has come past its colon."""
    return not any(token.type in ("OPEN_RECORD", "COMMA") for token in earlier[-2:])
