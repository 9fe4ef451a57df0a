"""The Lark parser. It sees only the types of tokens, so all expressions of one form share one parse."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from lark import Lark

_LONGEST_SHARED_FORM = 48  # In tokens. Longer forms seldom recur, and would take much memory.


class _Slot(NamedTuple):
    type: str
    number: int
    # Lark copies these from the last token to its end marker.
    start_pos = end_pos = line = end_line = column = end_column = None  # type: ignore[misc]


@dataclass(slots=True)
class Step:
    """One rule of the grammar, applied. Tokens and other steps are given by their index."""

    rule: str
    token: int  # The operator, or the operand itself.
    first: int
    last: int
    children: tuple["Step", ...] = ()
    parentheses: int = 0  # How many pairs stand around it.
    index: int = 0
    parent: int = -1


class _Builder:
    """Lark calls the method named in the grammar as it reduces each rule, so nothing here recurses."""

    def conditional(self, parts: tuple[Step, _Slot, Step, _Slot, Step]) -> Step:
        return _joined("conditional", parts[1], parts[::2])

    def binary(self, parts: tuple[Step, _Slot, Step]) -> Step:
        return _joined("binary", parts[1], parts[::2])

    def prefix(self, parts: tuple[_Slot, Step]) -> Step:
        operator, operand = parts
        return Step("prefix", operator.number, operator.number, operand.last + operand.parentheses, (operand,))

    def group(self, parts: tuple[_Slot, Step, _Slot]) -> Step:
        parts[1].parentheses += 1
        return parts[1]

    def call(self, parts: list[Any]) -> Step:
        return _spanning("call", parts[0], parts)

    def field(self, parts: tuple[Step, _Slot, _Slot]) -> Step:
        return _spanning("field", parts[2], parts)

    def index(self, parts: tuple[Step, _Slot, Step, _Slot]) -> Step:
        return _spanning("index", parts[1], parts)

    def items(self, parts: list[Any]) -> Step:
        return _spanning("list", parts[0], parts)

    def record(self, parts: list[Any]) -> Step:
        return _spanning("record", parts[0], parts)

    def entry(self, parts: tuple[_Slot, _Slot, Step]) -> Step:
        return _spanning("entry", parts[0], parts)

    def comprehension(self, parts: list[Step | _Slot]) -> Step:
        first_clause = next(part for part in parts if isinstance(part, Step) and part.rule == "for")
        return _spanning("each", _Slot("FOR", first_clause.first), parts)

    def source(self, parts: tuple[_Slot, _Slot, _Slot, Step]) -> Step:
        return _spanning("for", parts[1], parts)

    def filter(self, parts: tuple[_Slot, Step]) -> Step:
        return _spanning("if", parts[0], parts)

    def leaf(self, parts: tuple[_Slot]) -> Step:
        kind, number = parts[0]
        return Step(kind, number, number, number)


def _joined(rule: str, operator: _Slot, operands: tuple[Step, ...]) -> Step:
    left, right = operands[0], operands[-1]
    return Step(rule, operator.number, left.first - left.parentheses, right.last + right.parentheses, tuple(operands))


def _spanning(rule: str, token: _Slot, parts: Sequence[Step | _Slot]) -> Step:
    """A step that reaches from the first of its parts to the last."""
    left, right = parts[0], parts[-1]
    first = left.first - left.parentheses if isinstance(left, Step) else left.number
    last = right.last + right.parentheses if isinstance(right, Step) else right.number
    return Step(rule, token.number, first, last, tuple(part for part in parts if isinstance(part, Step)))


@cache
def grammar(formulas: bool) -> "Lark":
    """The parser, built on first use. It is fed our tokens, which the editor needs even where parsing fails."""
    from lark import Lark
    from lark.lexer import Lexer

    class GivenTokens(Lexer):
        def __init__(self, configuration: object) -> None:
            pass

        def lex(self, slots: Iterable[_Slot]) -> Iterator[_Slot]:  # type: ignore[override]
            return iter(slots)

    return Lark.open(
        str(grammar_path(formulas)), start="expression", parser="lalr", lexer=GivenTokens, transformer=_Builder()
    )


def grammar_path(formulas: bool) -> Path:
    package = Path(__file__).parent.parent
    # A wheel has the grammar inside the package, and a checkout beside it.
    folder = package / "grammar" if (package / "grammar").is_dir() else package.parent / "grammar"
    return folder / ("formula.lark" if formulas else "expression.lark")


def parse_form(types: tuple[str, ...], formulas: bool) -> tuple[Step, ...] | int | None:
    """The steps, operands first; or the index of the token that does not fit; or None if the text ends early."""
    return (_parse_shared_form if len(types) <= _LONGEST_SHARED_FORM else _parse_form)(types, formulas)


def _parse_form(types: tuple[str, ...], formulas: bool) -> tuple[Step, ...] | int | None:
    from lark import UnexpectedToken

    parser: Any = grammar(formulas)
    try:
        stack: list[Step] = [parser.parse([_Slot(kind, number) for number, kind in enumerate(types)])]
    except UnexpectedToken as error:
        return getattr(error.token, "number", None)
    steps = []
    while stack:
        steps.append(step := stack.pop())
        stack += step.children
    steps.reverse()
    for index, step in enumerate(steps):
        step.index = index
        for child in step.children:
            child.parent = index
    return tuple(steps)


_parse_shared_form = lru_cache(maxsize=1024)(_parse_form)
