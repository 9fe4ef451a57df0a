"""Strings that hold expressions: rich text with `{= }` or `{{ }}`, and the bare expression of `visibleWhen`."""

import re
from dataclasses import dataclass
from functools import lru_cache

from dsh_lsp.model.findings import Problem, Rule, text_example
from dsh_lsp.model.fixes import TextEdit, TextFix, replacement
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression import CACHED_TEXTS, MAX_LENGTH, Expression, parse_expression
from dsh_lsp.syntax.expression_tokens import INVALID_EXPRESSION
from dsh_lsp.syntax.javascript import WHITESPACE, trim

UNCLOSED_EXPRESSION = Rule(
    "unclosed-expression",
    "error",
    """A `{=` or `{{` has no closer.

    The closer is the first `}` (or `}}`) outside quotes. Nothing escapes an opener: to show one, write `{= '{=' }`.""",
    wrong=text_example("{= seats seats"),
    right=text_example("{= seats } seats"),
)

_OPENER = re.compile(r"\{[={]")
_BODY = r"""(?:[^'"\\}]++|\\.|'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_BODIES = {"{=": re.compile(_BODY + ")*+", re.DOTALL), "{{": re.compile(_BODY + r"|\}(?!\}))*+", re.DOTALL)}
_WRAPPED = re.compile(r"\s*(?:\{=|\$?\{\{?)\s*+(?P<body>[^{}]*[^{}\s])\s*\}\}?\s*")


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
    problems: tuple[tuple[int, Problem], ...] = ()  # Each with the offset that it counts from.


def _rich_text(text: str, parts: list[Run | Embed], problems: list[tuple[int, Problem]]) -> RichText:
    embeds: list[Embed] = []
    names: list[str] = []
    for part in parts:
        if isinstance(part, Embed):
            embeds.append(part)
            names += part.expression.names
            if part.expression.problems:
                problems += [(part.offset, problem) for problem in part.expression.problems]
    return RichText(text, tuple(parts), tuple(embeds), frozenset(names), tuple(problems))


@lru_cache(maxsize=CACHED_TEXTS)
def parse_rich_text(text: str, odd_names: tuple[str, ...] = (), longest: int = MAX_LENGTH) -> RichText:
    if "{" not in text:
        return RichText(text, (Run(0, text),))
    parts: list[Run | Embed] = []
    problems: list[tuple[int, Problem]] = []
    at = 0
    while opener := _OPENER.search(text, at):
        if opener.start() > at:
            parts.append(Run(at, text[at : opener.start()]))
        body = _BODIES[opener[0]].match(text, opener.end())
        body_end = body.end() if body else opener.end()
        closed = text.startswith("}", body_end)
        source = text[opener.end() : body_end if closed else None]
        offset = opener.end() + len(source) - len(source.lstrip(WHITESPACE))
        expression = parse_expression(trim(source), odd_names, longest)
        at = body_end + (1 if opener[0] == "{=" else 2) if closed else len(text)
        if not closed:
            problems.append((0, _unclosed(text, opener, body_end)))
            # The editor can use the tokens, but they are not known to be names or mistakes.
            expression = Expression(expression.text, expression.tokens)
        elif not expression.text:
            problems.append((0, Problem(INVALID_EXPRESSION, opener.start(), at, "the expression is empty")))
            expression = Expression("")
        parts.append(Embed(opener.start(), at, offset, expression))
    if at < len(text):
        parts.append(Run(at, text[at:]))
    return _rich_text(text, parts, problems)


def _unclosed(text: str, opener: re.Match[str], stop: int) -> Problem:
    closer = "}" if opener[0] == "{=" else "}}"
    help, fix = f"close it with {code(closer)}, or show it as text with `{{= '{opener[0]}' }}`", None
    if text[stop : stop + 1] in ("'", '"'):
        help = f"the quote {code(text[stop])} inside it is never closed, which hides the {code(closer)}"
    elif "}" not in text[opener.end() :] and not parse_expression(trim(text[opener.end() :])).problems:
        fix = replacement(f"add the {code(closer)}", len(text.rstrip()), len(text), " " + closer, safe=False)
    return Problem(UNCLOSED_EXPRESSION, *opener.span(), f"this {code(opener[0])} is never closed", help, fix)


@lru_cache(maxsize=CACHED_TEXTS)
def parse_condition(text: str, odd_names: tuple[str, ...] = ()) -> RichText:
    """A bare expression, in the same form as rich text so that every later step treats both alike."""
    problems = []
    start, end = 0, len(text)
    if wrapped := len(text) <= 2 * MAX_LENGTH and _WRAPPED.fullmatch(text):
        start, end = wrapped.span("body")
        fix = TextFix("remove the delimiters", True, (TextEdit(0, start, ""), TextEdit(end, len(text), "")))
        message = "`visibleWhen` takes a bare expression, with no delimiters"
        problems.append((0, Problem(INVALID_EXPRESSION, 0, len(text), message, fix.title, fix)))
    return _rich_text(text, [Embed(0, len(text), start, parse_expression(text[start:end], odd_names))], problems)
