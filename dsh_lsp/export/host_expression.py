"""An expression in the host's language, built from its operands with Python's operators."""

from dataclasses import dataclass, replace
from typing import Any

from dsh_lsp.export.refusal import CannotLower
from dsh_lsp.export.variables import Variable
from dsh_lsp.semantics.host import BINARY, negate
from dsh_lsp.syntax.expression import MAX_LENGTH
from dsh_lsp.syntax.expression_writer import literal
from dsh_lsp.syntax.javascript import length

HOST_OPERATORS: dict[str, Any] = {
    **BINARY,
    "neg": negate,
    "!": lambda operand: not operand,
    "?:": lambda test, then, otherwise: then if test else otherwise,
}

_LEVELS = (("?:",), ("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"), ("neg", "!"))
_PRECEDENCE = {op: level for level, ops in enumerate(_LEVELS) for op in ops}
_LONGEST_SPACED = 40
_LONGEST_BUILT = 3 * MAX_LENGTH  # An expression that only serves to check another may be longer than the host takes.


class TooLong(CannotLower):
    def __init__(self) -> None:
        super().__init__(
            f"written out, this formula takes more than the {MAX_LENGTH:,} characters of the host's expressions",
            "the host cannot name a result, and `min`, `max`, `abs` and rounding repeat their arguments; "
            "show the parts as separate figures, use sliders for number boxes, or shorten the ids",
        )


@dataclass(frozen=True, eq=False, slots=True)
class Host:
    """`op` is `lit`, `ref` (with a `Variable` as its value), or one of the host's operators."""

    op: str
    text: str
    operands: tuple["Host", ...] = ()
    value: Any = None
    variables: frozenset[Variable] = frozenset()
    unconverted: "Host | None" = None  # What `as_number` made it from.

    @property
    def size(self) -> int:
        return length(self.text)

    @property
    def source(self) -> str:
        """Blanks help to read a short expression, and a long one has no room for them."""
        return self._spaced() if self.size <= _LONGEST_SPACED else self.text

    def _spaced(self) -> str:
        texts = [operand._spaced() for operand in self.operands]
        return _written(self.op, self.operands, texts, " ") if texts else self.text

    def __add__(self, other: "Operand") -> "Host":
        return self - -other if isinstance(other, float) and other < 0 else build("+", self, other)

    def __sub__(self, other: "Operand") -> "Host":
        return self + -other if isinstance(other, float) and other < 0 else build("-", self, other)

    def __mul__(self, other: "Operand") -> "Host":
        return build("*", self, other)

    def __truediv__(self, other: "Operand") -> "Host":
        return build("/", self, other)

    def __rtruediv__(self, other: "Operand") -> "Host":
        return build("/", other, self)

    def __mod__(self, other: "Operand") -> "Host":
        return build("%", self, other)

    def __neg__(self) -> "Host":
        return build("neg", self)


Operand = Host | float | str | bool | None


def host(value: Operand) -> Host:
    if isinstance(value, Host):
        return value
    if type(value) is int or type(value) is float:
        value = float(value) + 0.0  # Adding zero turns minus zero into zero.
    return Host("lit", "(0/0)" if value is None else literal(value), value=value)  # The host has no word for undefined.


def reference(variable: Variable) -> Host:
    return Host("ref", variable.name, value=variable, variables=frozenset([variable]))


def as_number(operand: Host) -> Host:
    """Undefined where it is text, as a cleared box is."""
    return replace(operand * 1, unconverted=operand)


def build(op: str, *given: Operand) -> Host:
    """An operation, or what is left of it where its outcome is known already."""
    operands = tuple(map(host, given))
    first, last = operands[0], operands[-1]
    if all(operand.op == "lit" for operand in operands):
        return host(HOST_OPERATORS[op](*(operand.value for operand in operands)))
    if op == "?:" and (first.op == "lit" or operands[1].text == last.text):
        return operands[1] if first.value else last
    if op == "neg" and first.op == "neg" and first.operands[0].op not in ("ref", "+", "?:"):  # These can be text.
        return first.operands[0]
    if op in ("-", "*", "/", "%", "neg") or (op in ("<", "<=", ">", ">=") and "lit" in (first.op, last.op)):
        operands = tuple(operand.unconverted or operand for operand in operands)  # These take no text themselves.
    text = _written(op, operands, [operand.text for operand in operands], "")
    if len(text) > _LONGEST_BUILT:
        raise TooLong
    return Host(op, text, operands, variables=frozenset().union(*(operand.variables for operand in operands)))


def choose(test: Operand, then: Operand, otherwise: Operand) -> Host:
    return build("?:", test, then, otherwise)


def all_of(*tests: Host) -> Host:
    """For where only the truth of the result matters."""
    return _joined("&&", tests, settles=False)


def any_of(*tests: Host) -> Host:
    return _joined("||", tests, settles=True)


def fitting(expression: Host) -> Host:
    if expression.size > MAX_LENGTH:
        raise TooLong
    return expression


def _joined(op: str, tests: tuple[Host, ...], *, settles: bool) -> Host:
    if any(test.op == "lit" and bool(test.value) == settles for test in tests):
        return host(settles)
    parts = (part for test in tests for part in _parts_of(op, test) if part.op != "lit")
    chain, *rest = {part.text: part for part in parts}.values() or [host(not settles)]
    for test in rest:
        chain = build(op, chain, test)
    return chain


def _parts_of(op: str, test: Host) -> list[Host]:
    return [part for operand in test.operands for part in _parts_of(op, operand)] if test.op == op else [test]


def _written(op: str, operands: tuple[Host, ...], texts: list[str], blank: str) -> str:
    """Parentheses keep the order of operations, on which the last bit of a result depends."""
    for index, operand in enumerate(operands):
        level = _PRECEDENCE.get(operand.op, len(_LEVELS))
        is_against_grouping = index == 0 if op == "?:" else index > 0
        if level < _PRECEDENCE[op] or (level == _PRECEDENCE[op] and is_against_grouping):
            texts[index] = f"({texts[index]})"
    if len(texts) == 1:
        return ("-" if op == "neg" else "!") + texts[0]
    return blank.join([texts[0], "?", texts[1], ":", texts[2]] if op == "?:" else [texts[0], op, texts[1]])
