"""Formulas as graphs. Equal nodes are one object, so a formula that is used twice is stored and worked out once.

A node knows how long its text would be, so sizes are known before any text is built.
"""

import math
import operator
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any
from weakref import WeakValueDictionary

from dsh_lsp.export.facts import (
    BOOLEAN,
    COMPARISONS,
    NUMBER,
    UNDEFINED,
    Facts,
    facts_of_operation,
    facts_of_values,
    facts_of_variable,
)
from dsh_lsp.export.functions import FUNCTIONS, POWER
from dsh_lsp.export.variables import Variable
from dsh_lsp.runtime.evaluate import BINARY, negate
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.expression_writer import literal
from dsh_lsp.syntax.javascript import length

OPERATIONS: dict[str, Callable[..., Value]] = {
    **BINARY,
    "neg": negate,
    "!": operator.not_,
    "?:": lambda test, then, otherwise: then if test else otherwise,
    **{function.name: function.apply for function in (POWER, *FUNCTIONS.values())},
}
_LEVELS = (("?:",), ("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"), ("neg", "!"))
_BINDING = {op: level for level, ops in enumerate(_LEVELS) for op in ops}
_TIGHTEST = len(_LEVELS)
_NO_VARIABLES = frozenset[Variable]()


class Node:
    """`op` is `lit`, `ref` (with a `Variable` as its value), one of the host's operators, or a function's name."""

    __slots__ = ("__weakref__", "binding", "facts", "has_call", "op", "operands", "size", "value", "variables")

    def __init__(self, op: str, operands: tuple["Node", ...], value: Any, facts: Facts) -> None:
        self.op, self.operands, self.value, self.facts = op, operands, value, facts
        self.binding: int = _BINDING.get(op, _TIGHTEST)
        self.has_call: bool = bool(operands) and op not in _BINDING
        self.variables: frozenset[Variable] = frozenset([value]) if op == "ref" else _NO_VARIABLES
        self.size: int = (2 if op == "?:" else 1 if op == "neg" else len(op)) if operands else length(self._leaf_text())
        for index, operand in enumerate(operands):
            self.has_call = self.has_call or operand.has_call
            self.size += operand.size + (2 if self._encloses(index) else 0)
            if not operand.variables <= self.variables:
                self.variables = self.variables | operand.variables
        if op == "lit" and value is None:
            self.binding = _BINDING["/"]

    @property
    def is_known(self) -> bool:
        """Whether enough is known of each name in it."""
        return all(variable.is_known for variable in self.variables)

    def _leaf_text(self) -> str:
        if self.op == "ref":
            return str(self.value.name)
        return "0/0" if self.value is None else literal(self.value)  # The host has no word for undefined.

    def _encloses(self, index: int) -> bool:
        """Whether this operand needs parentheses. They keep the order of operations, on which rounding depends."""
        binding = self.operands[index].binding
        if binding != self.binding:
            return binding < self.binding
        return index == 0 if self.op == "?:" else index > 0

    def text(self, blank: str, texts: dict["Node", str]) -> str:
        """In the host's language, with `blank` around each operator. `texts` keeps those of its parts, for reuse."""
        for node in operands_first(self, texts):
            parts = []
            for index, each in enumerate(node.operands):
                parts.append(f"({texts[each]})" if node._encloses(index) else texts[each])
            if not parts:
                texts[node] = node._leaf_text()
            elif node.op == "?:":
                texts[node] = blank.join([parts[0], "?", parts[1], ":", parts[2]])
            elif len(parts) == 1:
                texts[node] = ("-" if node.op == "neg" else "!") + parts[0]
            else:
                texts[node] = blank.join([parts[0], node.op, parts[1]])
        return texts[self]

    def __add__(self, other: "Operand") -> "Node":
        return build("+", self, other)

    def __sub__(self, other: "Operand") -> "Node":
        return build("-", self, other)

    def __mul__(self, other: "Operand") -> "Node":
        return build("*", self, other)

    def __truediv__(self, other: "Operand") -> "Node":
        return build("/", self, other)

    def __rtruediv__(self, other: "Operand") -> "Node":
        return build("/", other, self)

    def __mod__(self, other: "Operand") -> "Node":
        return build("%", self, other)

    def __neg__(self) -> "Node":
        return build("neg", self)


Operand = Node | Value | int
_living: WeakValueDictionary[object, Node] = WeakValueDictionary()


def constant(value: Value | int) -> Node:
    if type(value) is float or type(value) is int:
        value = float(value) or 0.0
    key = type(value), value
    return _living.get(key) or _living.setdefault(key, Node("lit", (), value, facts_of_values([value])))


def reference(variable: Variable) -> Node:
    return _living.get(variable) or _living.setdefault(variable, Node("ref", (), variable, facts_of_variable(variable)))


def build(op: str, *given: Operand) -> Node:
    """An operation, or what is left of it where its outcome is plain already."""
    operands = tuple([each if isinstance(each, Node) else constant(each) for each in given])
    key = op, operands
    if known := _living.get(key):
        return known
    if operands[0].op == "lit" and all([operand.op == "lit" for operand in operands]):
        return constant(_finite(OPERATIONS[op](*[operand.value for operand in operands])))
    if simpler := _simplified(op, operands):
        return simpler
    facts = facts_of_operation(op, [operand.facts for operand in operands])
    if op == "*" and operands[0] is operands[1]:
        facts = facts._replace(low=max(facts.low, 0))
    elif op in ("number", "count") and operands[0].op == "ref" and operands[0].value.count < math.inf:
        facts = facts_of_values(map(OPERATIONS[op], operands[0].value.values))
    if facts.types == UNDEFINED:
        return constant(None)
    return _living.setdefault(key, Node(op, operands, None, facts))


def choose(test: Operand, then: Operand, otherwise: Operand) -> Node:
    return build("?:", test, then, otherwise)


def all_of(first: Node, second: Node) -> Node:
    """For where only the truth matters."""
    return second if first.value is True else first if second.value is True else build("&&", first, second)


def _finite(value: Value) -> Value:
    return None if isinstance(value, float) and math.isinf(value) else value


def _simplified(op: str, operands: Sequence[Node]) -> Node | None:
    first, last = operands[0], operands[-1]
    if op == "?:":
        if first.op == "lit" or operands[1] is last:
            return operands[1] if first.value else last
        if operands[1].value is True and last.value is False and first.facts.types == BOOLEAN:
            return first
    elif op in ("&&", "||") and "lit" in (first.op, last.op):
        fixed, other = (first, last) if first.op == "lit" else (last, first)
        if bool(fixed.value) == (op == "||"):
            return constant(op == "||")
        return other if other.facts.types == BOOLEAN else None
    elif op in COMPARISONS and first.facts.types == last.facts.types == NUMBER:
        if first.facts.high < last.facts.low:
            return constant(op in ("<", "<=", "!="))
        if first.facts.low > last.facts.high:
            return constant(op in (">", ">=", "!="))
    return None


def operands_first(root: Node, known: Container[Node] = ()) -> list[Node]:
    """Each node once, after its operands, but for those `known` and what only they use. A graph can be very deep."""
    done: dict[Node, None] = {}
    path = [] if root in known else [root]
    while path:
        for operand in path[-1].operands[::-1]:
            if operand not in done and operand not in known:
                path.append(operand)
                break
        else:
            done[path.pop()] = None
    return list(done)


def copies_in(root: Node, closed: Container[Node] = ()) -> dict[Node, int]:
    """How often each node would be written in the root's text, without looking into those that are `closed`."""
    order = operands_first(root)
    copies = dict.fromkeys(order, 0) | {root: 1}
    for node in reversed(order):
        for operand in () if node in closed else node.operands:
            copies[operand] += copies[node]
    return copies


def substituted(root: Node, replacements: Mapping[Node, Node]) -> Node:
    return _substitute(root, dict(replacements))


def with_boxes_confined(roots: Sequence[Node]) -> list[Node]:
    """With each number box taken to stay within its ends."""
    boxes = {variable for root in roots for variable in root.variables if variable.is_typed_number}
    new = {reference(box): reference(box.confined()) for box in boxes}
    return [_substitute(root, new) for root in roots] if boxes else list(roots)


def _substitute(root: Node, new: dict[Node, Node]) -> Node:
    """Adds each part of the root to `new`."""
    for node in operands_first(root, new):
        operands = tuple([new[operand] for operand in node.operands])
        new[node] = node if operands == node.operands else build(node.op, *operands)
    return new[root]
