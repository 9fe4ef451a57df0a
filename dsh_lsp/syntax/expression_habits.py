"""Constructs from other languages that span several tokens: calls, powers, `not`. Each says how to manage without."""

import re

from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.fixes import TextEdit, TextFix, replacement
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression_tokens import INVALID_EXPRESSION, OPERANDS
from dsh_lsp.syntax.expression_tree import Token
from dsh_lsp.syntax.formula_habits import ForeignCall, formula_for

_AS_FORMULA = "a `*.dshx.json` card takes {} as it is"
_SYMBOL_ADVICE = {
    "??": ("there is no `??` operator", "write `a ? a : b`; a `*.dshx.json` card takes `??` as it is"),
    "[": ("there are no arrays or indexes", "choose with `? :`; a `*.dshx.json` card takes lists as they are"),
    ".": ("a name has one `.field` at most, with no space around the dot", "only a list's item has fields"),
    ",": ("an expression cannot hold a comma", "write numbers without separators, and join text with `+`"),
    "{": ("an expression cannot hold `{`", "close the one before with `}`, or quote a literal opener: `{= '{=' }`"),
    "`": ("there are no template strings", "join text with `+`"),
    "'": ("this string has no closing quote", None),
    '"': ("this string has no closing quote", None),
}
_ARROW_FUNCTION = re.compile(r"\s*(?:\w+|\([\w\s,]*\))\s*=>|\s*(?:key\s*=\s*)?lambda\s+\w[\w\s,]*:")
_LOOSER_THAN_NOT = frozenset(
    {"AND", "OR", "FALLBACK", "QUESTION", "COLON", "COMMA", "FOR", "IF", "CLOSE", "CLOSE_LIST", "CLOSE_RECORD"}
)


def explain_habits(
    text: str, tokens: list[Token], formulas: bool, problems: list[TextFinding]
) -> tuple[list[Token], bool]:
    """Reports them. Returns the tokens as they were meant, and whether those are still worth parsing."""
    tokens = list(tokens)
    partners = pair_parentheses(tokens)
    parsable, in_arguments_until = True, -1
    for index, token in enumerate(tokens):
        following = tokens[index + 1] if index + 1 < len(tokens) else None
        if token.text == "not" and following and following.type in (*OPERANDS, "OPEN", "NOT"):
            tokens[index] = token.read_as("NOT", "!")
            problems.append(problem := _not(tokens, index, partners))
            # Where `!` needs parentheses, the tokens alone would parse as something that nobody wrote.
            parsable = parsable and problem.fix is not None and len(problem.fix.edits) == 1
        elif token.type == ("FIELD" if formulas else "NAME") and following and following.type == "OPEN":
            problems.append(_call(token, formulas))
            receiver = token.text.rpartition(".")[0]
            is_name = receiver not in ("", "Math", "math", "Number")
            tokens[index] = Token("NAME" if is_name else "CALL", receiver, token.start, token.start + len(receiver))
            _skip_arrow_function(text, tokens, index + 1, partners, problems)
            parsable, in_arguments_until = False, max(in_arguments_until, partners.get(index + 1, len(tokens)))
        elif formulas and token.text == "else" and any(each.type == "IF" for each in tokens[:index]):
            tokens[index] = token.read_as("CALL")  # The `if` is reported, and this is no unknown name.
        elif token.type == "OTHER":
            calls_method = token.text == "." and index + 2 < len(tokens) and tokens[index + 2].type == "OPEN"
            excused = calls_method or (token.text == "," and index < in_arguments_until)
            # What follows the first stray symbol is rarely a second mistake.
            if not excused and (parsable or token.text in ("**", "^")):
                problems.append(_symbol(tokens, index, formulas))
            if token.text == "." and following and following.type == "NAME" and not calls_method:
                tokens[index + 1] = following.read_as("CALL")
            parsable = parsable and calls_method and bool(following and following.type != "NAME")
            if token.text in "'\"`":
                return tokens[: index + 1], False
    return tokens, parsable


def explain_arrow_function(text: str, tokens: list[Token], problems: list[TextFinding]) -> bool:
    """Reports the first call in a formula that is given an arrow function or a `lambda`. False if there is none."""
    partners = pair_parentheses(tokens)
    for index, token in enumerate(tokens):
        if token.type not in ("OPEN", "COMMA") or not (arrow := _ARROW_FUNCTION.match(text, token.end)):
            continue
        around = (at for at in range(index, 0, -1) if tokens[at].type == "OPEN" and partners.get(at, index) >= index)
        opening = next(around, 0)
        if opening and (name := tokens[opening - 1]).type in ("NAME", "FIELD"):
            help = f"write {code(formula_for(name.text) or 'sum(x.price for x in xs)')}"
            message = "there is no `lambda`" if arrow[0].endswith(":") else "there are no arrow functions"
            problems[:] = [TextFinding(INVALID_EXPRESSION, name.start, name.end, message, help, fact=ForeignCall())]
            # Its parameters would be taken for unknown names, and so would those of any later one.
            tokens[opening:] = [each.read_as("CALL") if each.type == "NAME" else each for each in tokens[opening:]]
            tokens[opening - 1] = name.read_as("CALL")
            return True
    return False


def _skip_arrow_function(
    text: str, tokens: list[Token], opening: int, partners: dict[int, int], problems: list[TextFinding]
) -> None:
    """Its parameters are no names, and its arrow is no slip for `>=`."""
    start, closing = tokens[opening].end, partners.get(opening, len(tokens) - 1)
    if _ARROW_FUNCTION.match(text, start):
        tokens[opening + 1 : closing] = [token.read_as("CALL") for token in tokens[opening + 1 : closing]]
        problems[:] = [problem for problem in problems if not start <= problem.start < tokens[closing].start]


def pair_parentheses(tokens: list[Token]) -> dict[int, int]:
    partners, opened = {}, []
    for index, token in enumerate(tokens):
        if token.type.startswith("OPEN"):
            opened.append(index)
        elif token.type.startswith("CLOSE") and opened:
            partners[index] = opened.pop()
            partners[partners[index]] = index
    return partners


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


def _call(token: Token, formulas: bool) -> TextFinding:
    formula = formula_for(token.text)
    message = f"there are no {'methods' if formulas else 'functions'}, so {code(token.text)} cannot be called"
    if formula is None:
        help = "use the operators, or work the value out beforehand"
    else:
        help = f"write {code(formula)}" if formulas else _AS_FORMULA.format(code(formula))
    return TextFinding(INVALID_EXPRESSION, token.start, token.end, message, help, fact=ForeignCall(token.text))


def _symbol(tokens: list[Token], index: int, formulas: bool) -> TextFinding:
    token = tokens[index]
    if token.text in ("**", "^"):
        message = "a power is written `**`" if formulas else "there is no power operator"
        advice = "write `a ** b`" if formulas else _AS_FORMULA.format("`a ** b`")
        return TextFinding(INVALID_EXPRESSION, token.start, token.end, message, advice, fact=ForeignCall())
    message, help = _SYMBOL_ADVICE.get(token.text, (f"an expression cannot hold {code(token.text)}", None))
    if formulas and token.text == "`":
        return TextFinding(INVALID_EXPRESSION, token.start, token.end, message, help, fact=ForeignCall())
    fix = None
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if token.text == "??" and index and tokens[index - 1].type == "NAME":
        fix = replacement("use `? :`", token.start, token.end, f"? {tokens[index - 1].text} :", safe=False)
    elif token.text == "=" and index == 0 and following:  # Its opener was `{{=` or `{==`.
        help = "remove it"
        fix = replacement(help, token.start, token.end, "", safe=True)
    elif token.text in ("$", "@", "#") and following and following.type == "NAME":
        help = "write the name alone"
        fix = replacement(help, token.start, token.end, "", safe=False)  # It may be a unit or a count.
    return TextFinding(INVALID_EXPRESSION, token.start, token.end, message, help, fix)
