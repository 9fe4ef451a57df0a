"""Cutting an expression into tokens. A spelling from another language is reported, then read as what it means."""

import math
import re
import unicodedata
from functools import lru_cache

from dsh_lsp.model.findings import Rule, TextFinding, text_example
from dsh_lsp.model.fixes import TextEdit, TextFix, replacement
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression_grammar import grammar
from dsh_lsp.syntax.expression_tree import Token
from dsh_lsp.syntax.expression_writer import STRINGS
from dsh_lsp.syntax.javascript import parse_number, plain_decimal

INVALID_EXPRESSION = Rule(
    "invalid-expression",
    "error",
    """An expression cannot be parsed.

    Expressions look like JavaScript, but have only `? :`, `||`, `&&`, `==`, `!=`, `<`, `<=`, `>`, `>=`, `+`, `-`,
    `*`, `/`, `%`, `!` and parentheses, over numbers, strings, `true`, `false` and names. Spellings such as `===`,
    `and`, `1e6` or full-width punctuation have a safe fix. There are no calls or powers: common ones
    have a rewrite, and a `*.dshx.json` card takes them as they are.""",
    wrong=text_example("{= seats === 1 ? 'seat' : 'seats' }"),
    right=text_example("{= seats == 1 ? 'seat' : 'seats' }"),
)

OPERANDS = frozenset({"NUMBER", "STRING", "BOOLEAN", "NAME"})
_WORDS = ("NAME", "BOOLEAN")
_KEYWORDS = ("for", "in", "if")
_ENDS = frozenset({"CLOSE", "CLOSE_LIST", "CLOSE_RECORD", "FIELD"})
_OPERATORS = {
    **dict.fromkeys(("===", "="), ("EQUALITY", "==")),
    **dict.fromkeys(("!==", "<>", "≠"), ("EQUALITY", "!=")),
    **dict.fromkeys(("=<", "< =", "≤"), ("ORDERING", "<=")),
    **dict.fromkeys(("=>", "> =", "≥"), ("ORDERING", ">=")),
    **dict.fromkeys(("and", "AND", "&"), ("AND", "&&")),
    **dict.fromkeys(("or", "OR", "|"), ("OR", "||")),
    "×": ("TIMES", "*"),
    "÷": ("TIMES", "/"),
    "−": ("MINUS", "-"),
}
_UNSURE_OPERATORS = ("&", "|", "=>")  # They mean something else in JavaScript.
_UNUSUAL = frozenset({"BLANK", "ODD_NAME", "WIDE_NAME", "FOREIGN_NUMBER", "FOREIGN"})
_UNUSUAL_OR_NUMBER = _UNUSUAL | {"NUMBER"}
_LONGEST_SAFE_NUMBER = 300  # With more digits it may be infinite.


def _foreign_patterns(formulas: bool) -> dict[str, str]:
    """Tokens of other languages, which the grammar would cut into pieces."""
    numbers = r"0[xXbBoO][0-9a-fA-F]+|[0-9]++(?:_[0-9]++)++(?:\.[0-9]+)?"
    operators = r"[=!]==|<>|=[<>]|[<>] =(?!=)"
    wide_name = r"(?:[A-Za-z_][A-Za-z0-9_]*+)?[^\W\x00-\x7f]\w*+"
    if not formulas:
        wide_name = r"(?:[A-Za-z_][A-Za-z0-9_]*+\.?)?[^\W\x00-\x7f]\w*+(?:\.\w+)?"
        numbers += r"|(?:[0-9]++\.?[0-9]*+|\.[0-9]++)[eE][+-]?[0-9]+"
        operators += r"|\*\*|\?\?"
    return {"FOREIGN_NUMBER": numbers, "FOREIGN": operators, "WIDE_NAME": wide_name}


def _odd_names_pattern(odd_names: tuple[str, ...]) -> str:
    longest_first = sorted(odd_names, key=len, reverse=True)
    return rf"(?:{'|'.join(map(re.escape, longest_first))})(?!\w)" if odd_names else "(?!)"


@lru_cache(maxsize=16)
def _token_pattern(odd_names: tuple[str, ...], formulas: bool, is_ascii: bool) -> re.Pattern[str]:
    """A token and the blanks after it. An empty group at the token's end names its type.

    With that group last, the engine can skip most alternatives by their first character.
    """
    terminals = sorted(grammar(formulas).terminals, key=lambda terminal: -terminal.priority)
    patterns = {"ODD_NAME": _odd_names_pattern(odd_names)} if odd_names else {}
    patterns |= _foreign_patterns(formulas) | {each.name: each.pattern.to_regexp() for each in terminals}
    if is_ascii:
        del patterns["WIDE_NAME"]
    token = "|".join(f"(?:{pattern})(?P<{name}>)" for name, pattern in (patterns | {"OTHER": r"[\s\S]"}).items())
    return re.compile(f"(?:{token})(?:{patterns['BLANK']})?")


def tokenize(text: str, odd_names: tuple[str, ...], formulas: bool, problems: list[TextFinding]) -> list[Token]:
    """`odd_names` are declared names that are no identifiers. They are reported where they are declared, not here."""
    if not text.isascii() or "`" in text:
        text = _in_ascii(text, odd_names, problems)
    tokens: list[Token] = []
    unusual = _UNUSUAL_OR_NUMBER if formulas or len(text) > _LONGEST_SAFE_NUMBER else _UNUSUAL
    for match in _token_pattern(odd_names, formulas, text.isascii()).finditer(text):
        kind = match.lastgroup or "OTHER"
        start, end = match.start(), match.end(kind)
        token = Token(kind, word := text[start:end], start, end)
        if kind in unusual or word in _OPERATORS:
            if kind == "BLANK":
                continue
            token = _as_meant(token, bool(tokens) and ends_operand(tokens[-1]), problems)
        if formulas and tokens:
            _tell_names_apart(tokens, token)
        tokens.append(token)
    return tokens


def _tell_names_apart(earlier: list[Token], token: Token) -> None:
    """In a formula, a word's neighbours show whether it is a field, a keyword, a variable or a record's key."""
    previous = earlier[-1]
    if token.type in _WORDS and previous.type == "DOT":
        token.type = "FIELD"
    elif token.type == "NAME" and previous.type == "FOR":
        token.type = "VARIABLE"
    elif token.type == "NAME" and token.text in _KEYWORDS and (ends_operand(previous) or previous.type == "VARIABLE"):
        token.type = token.text.upper()
    elif token.type == "COLON" and previous.type in _WORDS and len(earlier) > 1:
        if earlier[-2].type in ("OPEN_RECORD", "COMMA"):
            previous.type = "KEY"
    elif token.type == "OPEN" and [each.type for each in earlier[-3:]] == ["NAME", "DOT", "FIELD"]:
        receiver = earlier[-3]
        name = f"{receiver.text}.{previous.text}"
        if receiver.start + len(name) == previous.end:  # `Math.round(x)` is one call, of a function that we lack.
            earlier[-3:] = [Token("NAME", name, receiver.start, previous.end)]


def _as_meant(token: Token, follows_operand: bool, problems: list[TextFinding]) -> Token:
    if token.type in ("ODD_NAME", "WIDE_NAME"):
        return token.read_as("NAME")
    if token.type in ("FOREIGN_NUMBER", "NUMBER"):
        return _number(token, problems)
    if token.text in _OPERATORS and (follows_operand or (token.type != "NAME" and token.text != "=")):
        kind, spelling = _OPERATORS[token.text]
        _respell(token, spelling, f"there is no {code(token.text)} operator", problems)
        return token.read_as(kind, spelling)
    return token.read_as("OTHER") if token.type == "FOREIGN" else token


def ends_operand(token: Token) -> bool:
    return token.type in _ENDS or (token.type in OPERANDS and token.text != "not")


def _respell(token: Token, spelling: str, message: str, problems: list[TextFinding], *, is_sure: bool = True) -> None:
    safe = is_sure and token.text not in _UNSURE_OPERATORS
    fix = replacement(f"write {code(spelling)}", token.start, token.end, spelling, safe=safe)
    problems.append(TextFinding(INVALID_EXPRESSION, token.start, token.end, message, fix.title, fix))


def _number(token: Token, problems: list[TextFinding]) -> Token:
    number = parse_number(token.text.replace("_", ""))
    if number is None or not math.isfinite(number):
        problems.append(
            TextFinding(INVALID_EXPRESSION, token.start, token.end, "this is not a number that can be stored")
        )
        return token.read_as("NUMBER", "1")
    if token.type == "NUMBER":
        return token
    _respell(token, plain_decimal(number), "a number in an expression is plain digits, with one dot at most", problems)
    return token.read_as("NUMBER", plain_decimal(number))


def _in_ascii(text: str, odd_names: tuple[str, ...], problems: list[TextFinding]) -> str:
    """The text, at the same length, with full-width punctuation and curly quotes outside strings made plain."""

    def respell(match: re.Match[str]) -> str:
        old, (start, end) = match[0], match.span()
        if match["quoted"]:
            quote = '"' if "'" in old else "'"
            is_apostrophe = old[-1] == "’" and text[end : end + 1].isascii() and text[end : end + 1].isalpha()
            if quote in old or "${" in old or is_apostrophe:
                return old
            edits = TextEdit(start, start + 1, quote), TextEdit(end - 1, end, quote)
            fix = TextFix(f"write it between {code(quote)} and {code(quote)}", old[0] != "`", edits)
            problems.append(
                TextFinding(INVALID_EXPRESSION, start, end, "a string takes straight quotes", fix.title, fix)
            )
            return quote + old[1:-1] + quote
        if match["wide"]:
            new = "".join(" " if char.isspace() else unicodedata.normalize("NFKC", char) for char in old)
            what = f"U+{ord(old[0]):04X} is not a blank here" if new.isspace() else f"{code(old)} is full-width"
            # In ASCII, a percent sign would be a remainder, and a thousands separator would split two arguments.
            is_separator = old == "，" and text[start - 1 : start].isdigit() and text[end : end + 1].isdigit()
            _respell(Token("OTHER", old, start, end), new, what, problems, is_sure=not ("％" in old or is_separator))
            return new
        return old

    pattern = (
        rf"{_odd_names_pattern(odd_names)}|{STRINGS}|(?P<quoted>[“”][^“”]*[“”]|[‘’][^‘’]*[‘’]|`[^`]*`)"
        r"|(?P<wide>(?:[\uff01-\uff5e]|[^\S\x00-\x7f])+)"
    )
    return re.sub(pattern, respell, text, flags=re.DOTALL)
