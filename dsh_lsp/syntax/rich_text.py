"""Strings that hold expressions: rich text with `{= }` or `{{ }}`, and the bare expression of `visibleWhen`."""

import re
from dataclasses import dataclass

from dsh_lsp.model.caches import cached
from dsh_lsp.model.findings import Rule, TextFinding, text_example
from dsh_lsp.model.fixes import TextEdit, TextFix, replacement
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression import MAX_FORMULA_LENGTH, MAX_LENGTH, Expression, parse_expression
from dsh_lsp.syntax.expression_tokens import INVALID_EXPRESSION
from dsh_lsp.syntax.expression_writer import STRINGS, as_operand
from dsh_lsp.syntax.javascript import WHITESPACE, trim

UNCLOSED_EXPRESSION = Rule(
    "unclosed-expression",
    "error",
    """A `{=` or `{{` has no closer.

    The closer is the first `}` (or `}}`) outside quotes. Nothing escapes an opener: to show one, write `{= '{=' }`.""",
    wrong=text_example("{= seats seats"),
    right=text_example("{= seats } seats"),
)

_MOST_TOKENS = 40  # Of an unclosed expression, in the search for where it ends.
_OPENER = re.compile(r"\{[={]")
_NEW_OPENER = re.compile(r"\{=")
_BODY = r"""(?:[^'"\\}]++|\\.|'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_BODIES = {"{=": re.compile(_BODY + ")*+", re.DOTALL), "{{": re.compile(_BODY + r"|\}(?!\}))*+", re.DOTALL)}
_BRACES = re.compile(STRINGS + r"|\{=?|\}", re.DOTALL)
_RECORD = re.compile(r"""(?<![${])\{\s*+['"]?\w++['"]?\s*+:""")
_ASSIGNMENT = re.compile(r"\w++\s*+(=)(?![=<>])[^?？&|]*+")  # Before `?`, `&&` or `||`, it is a comparison.
_WRAPPED = re.compile(r"""(?<!['"{])(?:\{=|\$?\{\{?)\s*+(?P<body>[^{}]*[^{}\s])\s*\}\}?""")


@dataclass(slots=True)
class Embed:
    """An expression in a string. `start` and `end` take in its delimiters, and its own text starts at `offset`."""

    start: int
    end: int
    offset: int
    expression: Expression


@dataclass(slots=True)
class Run:
    """Literal text between expressions."""

    start: int
    text: str


@dataclass(slots=True, eq=False)
class RichText:
    text: str
    parts: tuple[Run | Embed, ...]
    embeds: tuple[Embed, ...] = ()
    names: frozenset[str] = frozenset()
    problems: tuple[tuple[int, TextFinding], ...] = ()  # Each with the offset that it counts from.

    @property
    def is_one_expression(self) -> bool:
        return len(self.parts) == len(self.embeds) == 1


def _rich_text(text: str, parts: list[Run | Embed], problems: list[tuple[int, TextFinding]]) -> RichText:
    embeds: list[Embed] = []
    names: list[str] = []
    for part in parts:
        if isinstance(part, Embed):
            embeds.append(part)
            names += part.expression.names
            if part.expression.problems:
                problems += [(part.offset, problem) for problem in part.expression.problems]
    return RichText(text, tuple(parts), tuple(embeds), frozenset(names), tuple(problems))


@cached
def parse_rich_text(
    text: str, odd_names: tuple[str, ...] = (), longest: int = MAX_LENGTH, formulas: bool = False, legacy: bool = True
) -> RichText:
    """Without `legacy`, `{{` opens nothing."""
    if "{" not in text:
        return RichText(text, (Run(0, text),))
    parts: list[Run | Embed] = []
    problems: list[tuple[int, TextFinding]] = []
    at = 0
    while opener := (_OPENER if legacy else _NEW_OPENER).search(text, at):
        if opener.start() > at:
            parts.append(Run(at, text[at : opener.start()]))
        body_end = _end_of_body(text, opener, formulas)
        closed = text.startswith("}", body_end)
        source = text[opener.end() : body_end if closed else None]
        offset = opener.end() + len(source) - len(source.lstrip(WHITESPACE))
        expression = parse_expression(trim(source), odd_names, longest, formulas)
        at = body_end + (1 if opener[0] == "{=" else 2) if closed else len(text)
        if closed and expression.problems and (inner := _inner_opener(expression)) is not None:
            closed, at = False, offset + inner
            expression = parse_expression(trim(text[offset:at]), odd_names, longest, formulas)
        if not closed:
            problems.append((0, _unclosed(opener, text[body_end : body_end + 1], offset, expression, formulas)))
            # The editor can use the tokens, but they are not known to be names or mistakes.
            expression = Expression(expression.text, expression.tokens)
        elif not expression.text:
            problems.append((0, TextFinding(INVALID_EXPRESSION, opener.start(), at, "the expression is empty")))
            expression = Expression("")
        elif expression.problems and (assignment := _ASSIGNMENT.fullmatch(expression.text)):
            help = "write only what follows the `=`, or `==` to compare"
            found = TextFinding(INVALID_EXPRESSION, *assignment.span(1), "an expression cannot set a name", help)
            problems.append((offset, found))
            expression = Expression(expression.text, expression.tokens)
        parts.append(Embed(opener.start(), at, offset, expression))
    if at < len(text):
        parts.append(Run(at, text[at:]))
    return _rich_text(text, parts, problems)


def _end_of_body(text: str, opener: re.Match[str], formulas: bool) -> int:
    """Where the closer is, or else where the search for it stopped. In a formula, the braces of records nest."""
    body = _BODIES[opener[0]].match(text, opener.end())
    end = body.end() if body else opener.end()
    if not formulas or text.find("{", opener.end(), end) < 0:
        return end
    depth = 0
    for brace in _BRACES.finditer(text, opener.end(), opener.end() + 2 * MAX_FORMULA_LENGTH):
        if brace[0] == "{=":
            break
        if brace[0] == "}" and not depth:
            return brace.start() if opener[0] == "{=" or text.startswith("}}", brace.start()) else end
        depth += (brace[0] == "{") - (brace[0] == "}")
    return end


def _inner_opener(expression: Expression) -> int | None:
    """An expression whose closer was forgotten runs on to that of the next."""
    starts = (token.start for token in expression.tokens if token.text == "{")
    return next((start for start in starts if _OPENER.match(expression.text, start)), None)


def _unclosed(
    opener: re.Match[str], stopped_by: str, offset: int, expression: Expression, formulas: bool
) -> TextFinding:
    closer = "}" if opener[0] == "{=" else "}}"
    help, fix = f"close it with {code(closer)}, or show it as text with `{{= '{opener[0]}' }}`", None
    ends = (token.end for token in reversed(expression.tokens[:_MOST_TOKENS]))
    sound_ends = (
        offset + end for end in ends if not parse_expression(expression.text[:end], formulas=formulas).problems
    )
    if stopped_by in ("'", '"'):
        help = f"the quote {code(stopped_by)} inside it is never closed, which hides the {code(closer)}"
    elif "}" not in expression.text and (end := next(sound_ends, None)):
        fix = replacement(f"add the {code(closer)}", end, end, " " + closer, safe=False)
    return TextFinding(UNCLOSED_EXPRESSION, *opener.span(), f"this {code(opener[0])} is never closed", help, fix)


@cached
def parse_condition(
    text: str, odd_names: tuple[str, ...] = (), longest: int = MAX_LENGTH, formulas: bool = False
) -> RichText:
    """A bare expression, in the same form as rich text so that every later step treats both alike."""
    expression, problems = parse_expression(text, odd_names, longest, formulas), []
    may_be_wrapped = expression.problems and len(text) <= 2 * MAX_LENGTH and not (formulas and _RECORD.search(text))
    if may_be_wrapped and (wrapped := list(_WRAPPED.finditer(text))):
        edits: list[TextEdit] = []
        bare = text
        for match in wrapped:
            (start, end), (first, last) = match.span(), match.span("body")
            is_operand = match[0] == text.strip() or as_operand(match["body"]) == match["body"]
            edits += TextEdit(start, first, "" if is_operand else "("), TextEdit(last, end, "" if is_operand else ")")
            bare = bare[:start] + "(".ljust(first - start) + match["body"] + ")".rjust(end - last) + bare[end:]
        fix = TextFix("remove the delimiters", True, tuple(edits))
        message = "this field takes a bare expression, with no delimiters"
        problems.append((0, TextFinding(INVALID_EXPRESSION, edits[0].start, edits[-1].end, message, fix.title, fix)))
        expression = parse_expression(bare, odd_names, longest, formulas)
    return _rich_text(text, [Embed(0, len(text), 0, expression)], problems)
