"""Reading an expression that calls JavaScript's or a spreadsheet's functions as the formula that it means."""

import math
import re
from typing import NamedTuple

from dsh_lsp.semantics.functions import public_functions
from dsh_lsp.syntax.expression_habits import pair_parentheses
from dsh_lsp.syntax.expression_tokens import ends_operand, tokenize
from dsh_lsp.syntax.expression_tree import Token
from dsh_lsp.syntax.expression_writer import as_operand

FUNCTIONS = public_functions()
_NAMESPACES = ("Math", "math", "Number")
_SYMBOLS = {"^": "**", "Math.PI": repr(math.pi), "math.pi": repr(math.pi), "Math.E": repr(math.e)}
# With one argument, these mean the same in JavaScript, Python and spreadsheets. `log` does not: Excel's has base 10.
_SAME_EVERYWHERE = ("abs", "sqrt", "exp", "floor", "ceil", "trunc", "round")
_MOST_STEPS = 60


class Reading(NamedTuple):
    formula: str
    is_sure: bool  # Every call was a listed alias of one of our functions, so the fix can be safe.


def as_formula(text: str, checklists: frozenset[str]) -> Reading | None:
    """None if the expression calls something that no formula can say."""
    is_sure = True
    for _ in range(_MOST_STEPS):
        tokens = tokenize(text, (), True, [])
        index = next((i for i in range(len(tokens)) if _is_foreign(tokens, i, checklists)), None)
        if index is None:
            return Reading(text, is_sure)
        if (step := _translated(text, tokens, index)) is None:
            return None
        text, is_sure = step.formula, is_sure and step.is_sure
    return None


def _is_foreign(tokens: list[Token], index: int, checklists: frozenset[str]) -> bool:
    token = tokens[index]
    if token.type == "NAME" and index + 1 < len(tokens) and tokens[index + 1].type == "OPEN":
        is_method = "." in token.text or (index > 0 and tokens[index - 1].text == ".")
        return is_method or (token.text not in FUNCTIONS and token.text.lower() in _KNOWN)
    return token.text in _SYMBOLS or (
        token.text.endswith(".length") and token.text.removesuffix(".length") in checklists
    )


def _translated(text: str, tokens: list[Token], index: int) -> Reading | None:
    token, partners = tokens[index], pair_parentheses(tokens)
    owner, _, name = token.text.rpartition(".")
    if token.text in _SYMBOLS or name == "length":
        new = _SYMBOLS.get(token.text) or f"count({owner})"
        return Reading(text[: token.start] + new + text[token.end :], token.text != "^")
    if (closer := partners.get(index + 1)) is None:
        return None
    start, arguments = token.start, [] if owner in ("", *_NAMESPACES) else [owner]
    if index > 0 and tokens[index - 1].text == ".":
        if index < 2 or not ends_operand(tokens[index - 2]):
            return None
        first = partners.get(index - 2, index - 2)
        if tokens[first].type == "OPEN" and first > 0 and tokens[first - 1].type == "NAME":
            first -= 1  # The result of a call.
        start, receiver = tokens[first].start, text[tokens[first].start : tokens[index - 1].start].strip()
        arguments = [receiver[1:-1].strip() if tokens[first].type == "OPEN" else receiver]
    call = _call(name, arguments + _arguments(text, tokens, index + 1, partners))
    before, after = text[:start], text[tokens[closer].end :]
    if call and call.formula.startswith("(") and not (before + after).strip():
        call = call._replace(formula=call.formula[1:-1])
    return call and call._replace(formula=before + call.formula + after)


def _arguments(text: str, tokens: list[Token], opener: int, partners: dict[int, int]) -> list[str]:
    arguments, start, index = [], tokens[opener].end, opener + 1
    while index <= partners[opener]:
        if index == partners[opener] or tokens[index].type == "COMMA":
            arguments.append(text[start : tokens[index].start].strip())
            start = tokens[index].end
        index = max(partners.get(index, index), index) + 1
    return [argument for argument in arguments if argument]


_KNOWN = {
    *FUNCTIONS,
    *("pow", "power", "tofixed", "ln", "log10", "log2", "parsefloat", "parseint", "int", "string", "ceiling"),
}


def _call(name: str, arguments: list[str]) -> Reading | None:
    """A method's receiver is its first argument. The result is a name, a call, or in parentheses."""
    match name.lower(), arguments:
        case (("pow" | "power"), [base, exponent]):
            return Reading(f"({as_operand(base)} ** {as_operand(exponent)})", True)
        case "tofixed", [x, *digits] if len(digits) < 2:
            return Reading(f"fixed({x}, {digits[0] if digits else 0})", True)
        case "tolocalestring", [x, *locale] if len(locale) < 2:  # It would show up to three decimals.
            return Reading(f"grouped({x})", False)
        case "padstart", [x, width, "'0'" | '"0"']:
            return Reading(f"pad({x}, {width})", False)
        case "includes", [checklist, value]:
            return Reading(f"has({checklist}, {value})", False)
        case (("log10" | "log2" | "ln"), [x]):
            return Reading(f"log({x}, {name[3:]})" if name[3:] else f"log({x})", True)
        case (("number" | "parsefloat"), [x]):
            return Reading(f"number({x})", True)
        case (("parseint" | "int"), [x] | [x, "10"]):
            return Reading(f"trunc(number({x}))", False)
        case "ceiling", [x]:
            return Reading(f"ceil({x})", True)
        case (("string" | "tostring"), [x]):
            return Reading(x if re.fullmatch(r"[\w.]+", x) else f"({x})", False)
        case known, _ if known in FUNCTIONS:
            is_sure = known in ("min", "max") or (known in _SAME_EVERYWHERE and len(arguments) == 1)
            return Reading(f"{known}({', '.join(arguments)})", is_sure)
    return None
