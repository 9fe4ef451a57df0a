"""The type checker for expressions. A type is the set of Python types that a value can have."""

from collections.abc import Mapping
from functools import cache
from types import NoneType

from dsh_lsp.model.wording import series
from dsh_lsp.semantics.host import BINARY, negate
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Value

Type = frozenset[type]

NUMBER, TEXT, BOOLEAN, UNDEFINED = (frozenset[type]([member]) for member in (float, str, bool, NoneType))
ANY = NUMBER | TEXT | BOOLEAN | UNDEFINED
_OF_VALUE = {float: NUMBER, str: TEXT, bool: BOOLEAN, NoneType: UNDEFINED}
_SPECIMENS: dict[type, Value] = {float: 1.0, str: "a", bool: True, NoneType: None}
_WORDS = {float: "a number", str: "text", bool: "a boolean", NoneType: "undefined"}


def type_of(value: Value) -> Type:
    return _OF_VALUE[type(value)]


def infer(expression: Expression, names: Mapping[str, Type]) -> list[Type]:
    """The type of every term."""
    types: list[Type] = []
    for term in expression.terms:
        operands = term.operands
        if term.op == "lit":
            types.append(type_of(term.value))
        elif term.op == "ref":
            types.append(names.get(str(term.value), ANY))
        elif term.op == "?:":
            types.append(types[operands[1].index] | types[operands[2].index])
        elif term.op == "let":
            types.append(types[operands[0].index])
        else:
            types.append(_result(term.op, types[operands[0].index], types[operands[-1].index]))
    return types


@cache
def _result(op: str, left: Type, right: Type) -> Type:
    """Asks the real operator, so that the checker cannot disagree with the runtime."""
    if op in ("!", "neg"):
        return BOOLEAN if op == "!" else frozenset(type(negate(_SPECIMENS[member])) for member in left)
    return frozenset(type(BINARY[op](_SPECIMENS[a], _SPECIMENS[b])) for a in left for b in right)


def describe_type(members: Type) -> str:
    return series([word for member, word in _WORDS.items() if member in members])
