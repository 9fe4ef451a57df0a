"""Expression trees, and the Lark parser that builds them from tokens."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lark import Lark

Value = float | str | bool | None  # None is JavaScript's `undefined`.

_STRING_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class Token(NamedTuple):
    type: str  # A terminal of the grammar, or `OTHER`.
    text: str
    start: int
    end: int
    # Lark copies these from the last token to its end marker.
    start_pos = end_pos = line = end_line = column = end_column = None  # type: ignore[misc]


class Term:
    """A node of the tree. `op` is `lit`, `ref` (with the name as its value), `neg`, `!`, `?:` or a binary operator."""

    __slots__ = ("end", "index", "op", "operands", "outer_end", "outer_start", "parent", "start", "value")

    def __init__(self, op: str, start: int, end: int, operands: tuple["Term", ...] = (), value: Value = None) -> None:
        self.op = op
        self.operands = operands
        self.value = value
        self.start = self.outer_start = start  # The outer span takes in the term's parentheses.
        self.end = self.outer_end = end
        self.index = 0  # In the expression's `terms`,
        self.parent = -1  # and so is this; the root has none.


class _Builder:
    """Lark calls the method named in the grammar as it reduces each rule, so nothing here recurses."""

    def conditional(self, parts: tuple[Term, Token, Term, Token, Term]) -> Term:
        test, _, then, _, otherwise = parts
        return Term("?:", test.outer_start, otherwise.outer_end, (test, then, otherwise))

    def binary(self, parts: tuple[Term, Token, Term]) -> Term:
        left, operator, right = parts
        return Term(operator.text, left.outer_start, right.outer_end, (left, right))

    def prefix(self, parts: tuple[Token, Term]) -> Term:
        operator, operand = parts
        return Term("neg" if operator.text == "-" else "!", operator.start, operand.outer_end, (operand,))

    def group(self, parts: tuple[Token, Term, Token]) -> Term:
        opening, term, closing = parts
        term.outer_start, term.outer_end = opening.start, closing.end
        return term

    def number(self, parts: tuple[Token]) -> Term:
        return _leaf("lit", parts[0], float(parts[0].text))

    def string(self, parts: tuple[Token]) -> Term:
        text = re.sub(r"\\(.)", lambda m: _STRING_ESCAPES.get(m[1], m[1]), parts[0].text[1:-1], flags=re.DOTALL)
        return _leaf("lit", parts[0], text)

    def boolean(self, parts: tuple[Token]) -> Term:
        return _leaf("lit", parts[0], parts[0].text == "true")

    def name(self, parts: tuple[Token]) -> Term:
        return _leaf("ref", parts[0], parts[0].text)


def _leaf(op: str, token: Token, value: Value) -> Term:
    return Term(op, token.start, token.end, value=value)


@cache
def grammar() -> "Lark":
    """The parser, built on first use. It is fed our tokens, which the editor needs even where parsing fails."""
    from lark import Lark
    from lark.lexer import Lexer

    class GivenTokens(Lexer):
        def __init__(self, configuration: object) -> None:
            pass

        def lex(self, tokens: Iterable[Token]) -> Iterator[Token]:  # type: ignore[override]
            return iter(tokens)

    package = Path(__file__).parent.parent
    # A wheel has the grammar inside the package, and a checkout beside it.
    folder = package / "grammar" if (package / "grammar").is_dir() else package.parent / "grammar"
    source = (folder / "expression.lark").read_text(encoding="utf-8")
    return Lark(source, start="expression", parser="lalr", lexer=GivenTokens, transformer=_Builder())


def build_terms(tokens: list[Token]) -> tuple[Term, ...] | Token | None:
    """The terms, operands first and the root last; or the token that does not fit; or None if the text ends early."""
    from lark import UnexpectedToken

    try:
        root: Term = grammar().parse(tokens)  # type: ignore[assignment]
    except UnexpectedToken as error:
        unfit: object = error.token
        return unfit if isinstance(unfit, Token) else None
    terms, stack = [], [root]
    while stack:
        terms.append(term := stack.pop())
        stack += term.operands
    terms.reverse()
    for index, term in enumerate(terms):
        term.index = index
        for operand in term.operands:
            operand.parent = index
    return tuple(terms)
