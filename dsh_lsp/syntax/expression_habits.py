"""Constructs from other languages that span several tokens: calls, powers, `not`. Each says how to manage without."""

import re

from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.fixes import TextEdit, TextFix, replacement
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression_tokens import INVALID_EXPRESSION, OPERANDS, ends_operand
from dsh_lsp.syntax.expression_tree import Token
from dsh_lsp.syntax.rewrites import grouped, without_call

_ROUNDING = "round with `%`: `x - x % 1` drops the fraction"
_CALL_ADVICE = {
    **dict.fromkeys(("round", "toFixed", "floor", "ceil", "trunc", "int"), _ROUNDING),
    **dict.fromkeys(("min", "max", "abs"), "choose with `? :`, as in `a < b ? a : b`"),
    **dict.fromkeys(("Number", "parseFloat", "parseInt"), "text never becomes a number: write `x == '30' ? 30 : 10`"),
    **dict.fromkeys(("includes", "indexOf", "contains"), "compare the whole value with `==`, or use a checkbox each"),
    **dict.fromkeys(("reduce", "filter", "map"), "there are no arrays; work the value out beforehand"),
    "pow": "multiply instead, as in `x * x`, or put the results in a `? :` chain",
}
_SYMBOL_ADVICE = {
    "**": ("there is no power operator", _CALL_ADVICE["pow"]),
    "^": ("there is no power operator", _CALL_ADVICE["pow"]),
    "??": ("there is no `??` operator", "write `a ? a : b`"),
    "[": ("there are no arrays or indexes", "choose with `? :`, or put the data in a `list` node's `items`"),
    ".": ("a name has one `.field` at most, with no space round the dot", "only a list's item has fields"),
    ",": ("an expression cannot hold a comma", "write numbers without separators, and join text with `+`"),
    "{": ("an expression cannot hold `{`", "close the one before with `}`, or quote a literal opener: `{= '{=' }`"),
    "`": ("there are no template strings", "join text with `+`"),
    "'": ("this string has no closing quote", None),
    '"': ("this string has no closing quote", None),
}
_ARROW_FUNCTION = re.compile(r"\s*(?:\w+|\([\w\s,]*\))\s*=>")
_LOOSER_THAN_NOT = ("AND", "OR", "QUESTION", "COLON", "CLOSE")


def explain_habits(
    text: str, tokens: list[Token], formulas: bool, problems: list[TextFinding]
) -> tuple[list[Token], bool]:
    """Reports them. Returns the tokens as they were meant, and whether those are still worth parsing."""
    tokens = list(tokens)
    partners = _pair_parentheses(tokens)
    parsable, in_arguments_until = True, -1
    for index, token in enumerate(tokens):
        following = tokens[index + 1] if index + 1 < len(tokens) else None
        is_method = index > 0 and tokens[index - 1].text == "."
        if token.text == "not" and following and following.type in (*OPERANDS, "OPEN", "NOT"):
            tokens[index] = token.read_as("NOT", "!")
            problems.append(problem := _not(tokens, index, partners))
            # Where `!` needs parentheses, the tokens alone would parse as something that nobody wrote.
            parsable = parsable and problem.fix is not None and len(problem.fix.edits) == 1
        elif token.type == "NAME" and following and following.type == "OPEN" and (is_method or not formulas):
            problems.append(_call(text, tokens, index, partners))
            receiver = token.text.rpartition(".")[0]
            is_name = receiver not in ("", "Math", "math", "Number")
            tokens[index] = Token("NAME" if is_name else "CALL", receiver, token.start, token.start + len(receiver))
            _skip_arrow_function(text, tokens, index + 1, partners, problems)
            parsable, in_arguments_until = False, max(in_arguments_until, partners.get(index + 1, len(tokens)))
        elif token.type == "OTHER":
            calls_method = token.text == "." and index + 2 < len(tokens) and tokens[index + 2].type == "OPEN"
            excused = calls_method or (token.text == "," and index < in_arguments_until)
            # What follows the first stray symbol is rarely a second mistake.
            if not excused and (parsable or token.text in ("**", "^")):
                problems.append(_symbol(text, tokens, index, partners))
            if token.text == "." and following and following.type == "NAME" and not calls_method:
                tokens[index + 1] = following.read_as("CALL")
            parsable = parsable and calls_method and bool(following and following.type != "NAME")
            if token.text in "'\"`":
                return tokens[: index + 1], False
    return tokens, parsable


def _skip_arrow_function(
    text: str, tokens: list[Token], opening: int, partners: dict[int, int], problems: list[TextFinding]
) -> None:
    """Its parameters are no names, and its arrow is no slip for `>=`."""
    start, closing = tokens[opening].end, partners.get(opening, len(tokens) - 1)
    if _ARROW_FUNCTION.match(text, start):
        tokens[opening + 1 : closing] = [token.read_as("CALL") for token in tokens[opening + 1 : closing]]
        problems[:] = [problem for problem in problems if not start <= problem.start < tokens[closing].start]


def _pair_parentheses(tokens: list[Token]) -> dict[int, int]:
    partners, opened = {}, []
    for index, token in enumerate(tokens):
        if token.type == "OPEN":
            opened.append(index)
        elif token.type == "CLOSE" and opened:
            partners[index] = opened.pop()
            partners[partners[index]] = index
    return partners


def _operand_start(tokens: list[Token], last: int, partners: dict[int, int]) -> int | None:
    """The offset at which the operand starts that ends with token `last`, unless that operand is a call."""
    if last < 0 or not ends_operand(tokens[last]):
        return None
    first = partners.get(last, last)
    return None if first and tokens[first - 1].type in ("CALL", "NAME") else tokens[first].start


def _not(tokens: list[Token], index: int, partners: dict[int, int]) -> TextFinding:
    token, first = tokens[index], index + 1
    last = operand_end = partners.get(first, first)
    while last + 1 < len(tokens) and tokens[last + 1].type not in _LOOSER_THAN_NOT:
        last = partners.get(last + 1, last + 1)
    # `not a == b` means `!(a == b)`: Python's operator binds more loosely than `!`.
    edits = [TextEdit(token.start, tokens[first].start, "!" if last == operand_end else "!(")]
    if last != operand_end:
        edits.append(TextEdit(tokens[last].end, tokens[last].end, ")"))
    fix = TextFix("write `!`", True, tuple(edits))
    return TextFinding(INVALID_EXPRESSION, token.start, token.end, "there is no `not` operator", fix.title, fix)


def _call(text: str, tokens: list[Token], index: int, partners: dict[int, int]) -> TextFinding:
    token = tokens[index]
    receiver, _, function = token.text.rpartition(".")
    start: int | None = token.start
    arguments = [] if receiver in ("", "Math", "math", "Number") else [receiver]
    if index and tokens[index - 1].text == ".":
        start = _operand_start(tokens, index - 2, partners)
        arguments = [text[start : tokens[index - 1].start]]
    fix = None
    if start is not None and (close := partners.get(index + 1)):
        arguments += _arguments(text, tokens, index + 1, close, partners)
        fix = _rewrite(text, start, tokens[close].end, without_call(function, arguments))
    help = _CALL_ADVICE.get(function, "use the operators, or work the value out beforehand")
    message = f"there are no functions, so {code(token.text)} cannot be called"
    return TextFinding(INVALID_EXPRESSION, token.start, token.end, message, help, fix)


def _arguments(text: str, tokens: list[Token], opening: int, closing: int, partners: dict[int, int]) -> list[str]:
    arguments, start, index = [], tokens[opening].end, opening + 1
    while index <= closing:
        if index == closing or tokens[index].text == ",":
            arguments.append(text[start : tokens[index].start].strip())
            start = tokens[index].end
        index = max(partners.get(index, index), index) + 1
    return [argument for argument in arguments if argument]


def _symbol(text: str, tokens: list[Token], index: int, partners: dict[int, int]) -> TextFinding:
    token = tokens[index]
    message, help = _SYMBOL_ADVICE.get(token.text, (f"an expression cannot hold {code(token.text)}", None))
    fix = None
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if token.text in ("**", "^") and following and (start := _operand_start(tokens, index - 1, partners)) is not None:
        product = without_call("pow", [text[start : token.start].strip(), following.text])
        fix = _rewrite(text, start, following.end, product)
    elif token.text == "??" and index and tokens[index - 1].type == "NAME":
        fix = replacement("use `? :`", token.start, token.end, f"? {tokens[index - 1].text} :", safe=False)
    elif token.text in ("$", "@", "#") and following and following.type == "NAME":
        help = "write the name alone"
        fix = replacement(help, token.start, token.end, "")
    return TextFinding(INVALID_EXPRESSION, token.start, token.end, message, help, fix)


def _rewrite(text: str, start: int, end: int, source: str | None) -> TextFix | None:
    if source is None or len(text) + len(source) - (end - start) > 1000:
        return None
    is_whole = not (text[:start] + text[end:]).strip()
    return replacement("rewrite it with operators", start, end, source if is_whole else grouped(source), safe=False)
