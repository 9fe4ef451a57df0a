"""A formula as a graph over the controls, with its names and calls written out. Equal nodes are one object."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import NoneType
from typing import Any

from dsh_lsp.export.host_expression import HOST_OPERATORS
from dsh_lsp.export.refusal import Budget, CannotLower
from dsh_lsp.export.states import States, count_of
from dsh_lsp.export.variables import Variable
from dsh_lsp.semantics import host as host_rules
from dsh_lsp.semantics import intervals, operations
from dsh_lsp.semantics.checker import result_of_call
from dsh_lsp.semantics.code import Code
from dsh_lsp.semantics.functions import FUNCTIONS
from dsh_lsp.semantics.intervals import Interval
from dsh_lsp.semantics.machine import Machine
from dsh_lsp.semantics.operators import OPERATORS
from dsh_lsp.semantics.steps import Meter
from dsh_lsp.semantics.types import (
    BOOLEAN,
    NO_VALUE,
    SCALAR,
    UNDEFINED,
    UNKNOWN,
    Kinds,
    TypeInfo,
    join,
    kinds_of,
    type_of,
)

_WORK_PER_NODE = 400
_WORK_PER_STEP = 5
_HANDFUL = 20


@dataclass(eq=False, slots=True)
class Node:
    """`op` is `lit`, `ref` (whose value is a `Variable`), an operation of `docs/program.md`, or a function's name."""

    op: str
    operands: tuple["Node", ...]
    value: Any
    variables: frozenset[Variable]
    type: TypeInfo  # What is proved of it, whatever the reader types.
    apply: Callable[..., Any] | None = None  # From the values of its operands to its own.
    name: str = ""  # Of the function that the author called, for messages.
    adds_fractions: bool = False  # Somewhere in it, so the host's number may not be whole where the card's is.

    @property
    def kind(self) -> Any:
        """The Python type of its value, wherever it has one. None if that is not always the same."""
        kinds = self.type.kinds - UNDEFINED
        return next(iter(kinds)) if len(kinds) == 1 else None

    @property
    def bounds(self) -> Interval:
        return self.type.numbers

    @property
    def is_flat(self) -> bool:
        """Of a `list`: whether it holds only numbers, texts and booleans."""
        return all(item.kind in (float, str, bool) for item in self.operands)

    @property
    def may_lack_value(self) -> bool:
        return self.type.may_have_no_value


class Graph:
    """With `is_plain`, operators mean what they do in a plain card.

    A node with at most `few` states is worked out in all of them, which gives its exact bounds.
    """

    def __init__(self, machine: Machine, budget: Budget, few: int, *, is_plain: bool = False) -> None:
        self.budget = budget
        self.states = States(budget)
        self.few = few
        self.is_plain = is_plain
        self._machine = machine
        self._nodes: dict[object, Node] = {}

    def constant(self, value: Any) -> Node:
        is_data = isinstance(value, list | dict)
        key = type(value), id(value) if is_data else value
        if key not in self._nodes:
            self.budget.spend(_WORK_PER_NODE / 4)
            self._nodes[key] = Node(
                "lit", (), value, frozenset(), TypeInfo(kinds_of(value)) if is_data else type_of(value)
            )
        return self._nodes[key]

    def reference(self, variable: Variable) -> Node:
        return self._nodes.setdefault(variable, Node("ref", (), variable, frozenset([variable]), variable.type))

    def make(self, op: str, *operands: Node, value: Any = None, name: str = "") -> Node:
        """An operator, a function, a `list`, or a `record`, whose `value` is its keys."""
        if self.is_plain and op in HOST_OPERATORS and not all(each.type.kinds <= SCALAR for each in operands):
            raise CannotLower("the host has no lists or records")
        key = op, operands, value
        if key not in self._nodes:
            node = self.custom(op, operands, self._operation(op, len(operands), value), self._type(op, operands))
            if node.op != "lit":
                node.value, node.name = value, name or op
            self._nodes[key] = node
        return self._nodes[key]

    def custom(self, op: str, operands: Sequence[Node], apply: Callable[..., Any], info: TypeInfo = UNKNOWN) -> Node:
        """A constant takes its place if its value is the same in every state."""
        self.budget.spend(_WORK_PER_NODE + len(operands))
        variables = frozenset[Variable]().union(*(operand.variables for operand in operands))
        if not variables:
            return self.constant(apply(*(operand.value for operand in operands)))
        if info.kinds <= UNDEFINED:
            return self.constant(None)
        node = Node(op, tuple(operands), None, variables, info, apply)
        node.adds_fractions = op not in ("floor", "round") and any(
            each.adds_fractions or (op in ("+", "-", "%") and not each.bounds.is_whole) for each in operands
        )
        if count_of(variables) <= self.few and op not in ("list", "record"):
            column = self.states.column(node)
            node.type = type_seen_in(column, info, may_be_whole=not node.adds_fractions)
            if len(node.type.kinds) == 1 and node.kind not in (list, dict) and column.count(column[0]) == len(column):
                return self.constant(column[0])
        return node

    def column_if_few(self, node: Node, work: int = 1) -> list[Any]:
        """Its value in every state, or nothing if there are many. The caller will spend `work` on each."""
        if (count := count_of(node.variables)) > self.few:
            return []
        self.budget.spend(work * count)
        return self.states.column(node)

    def text_of(self, value: Any) -> str:
        """As the reader sees it."""
        return host_rules.show(value) if self.is_plain else Meter().text_of(value)

    def few_values_of(self, node: Node) -> list[Any] | None:
        """Its distinct values, if there are only a handful."""
        if count_of(node.variables) > self.few:
            texts: list[Any] = sorted(node.type.texts or ()) if node.kind is str else []
            return [*texts, *[None] * node.may_lack_value] if 0 < len(texts) <= _HANDFUL else None
        self.budget.spend(_HANDFUL * count_of(node.variables))
        found: list[Any] = []
        for value in self.states.column(node):
            if not any(type(each) is type(value) and each == value for each in found):
                found.append(value)
            if len(found) > _HANDFUL:
                return None
        return found

    def is_exactly(self, node: Node, constant: Node) -> Node:
        """True where the node has this value. Unlike `==`, it has no tolerance, and takes no value for one."""
        if node.kind is str and constant.value is not None:
            return self.make("==", node, constant)
        if constant.value is None and node.kind is str:
            return self.make("??", self.make("!=", node, node), self.constant(True))
        return self.custom("code", [node, constant], lambda a, b: type(a) is type(b) and a == b, TypeInfo(BOOLEAN))

    def run(self, machine: Machine, code: Code, locals_: dict[str, Any]) -> Any:
        machine.steps = 0
        value = machine.evaluate(code, locals_)
        self.budget.spend(_WORK_PER_STEP * (machine.steps + 3))
        return value

    def _operation(self, op: str, count: int, keys: Any) -> Callable[..., Any]:
        """The interpreter's own, so that the graph cannot disagree with the card."""
        if self.is_plain and op in HOST_OPERATORS:
            operator: Callable[..., Any] = HOST_OPERATORS[op]
            return operator
        names = [str(index) for index in range(count)]
        arguments = [["local", name] for name in names]
        if op == "record":
            arguments = [part for entry in zip(keys, arguments, strict=True) for part in entry]
        is_library = op in FUNCTIONS and isinstance(FUNCTIONS[op].body, str)
        code = Code(["library", op, *arguments] if is_library else [op, *arguments])
        return lambda *values: self.run(self._machine, code, dict(zip(names, values, strict=True)))

    def _type(self, op: str, operands: Sequence[Node]) -> TypeInfo:
        types = [operand.type for operand in operands]
        if op in ("list", "record"):
            return TypeInfo(kinds_of([] if op == "list" else {}))
        if op == "[]":
            return UNKNOWN
        if op in OPERATORS:
            found = operations.binary(op, types[0], types[1], is_plain=self.is_plain and op in HOST_OPERATORS)
            is_square = op == "*" and operands[0] is operands[1]
            return found._replace(numbers=intervals.size(found.numbers)) if is_square else found
        if op == "neg":
            return operations.binary("*", types[0], type_of(-1.0))
        if op == "??":
            return join(types[0]._replace(kinds=types[0].kinds - UNDEFINED), types[1])
        if op in ("?:", "!", "&&", "||"):
            found, tests = (join(types[1], types[2]), types[:1]) if op == "?:" else (TypeInfo(BOOLEAN), types)
            may_lack = not self.is_plain and any(test.may_have_no_value for test in tests)
            return join(found, NO_VALUE) if may_lack else found
        return result_of_call(op, *types)


def type_seen_in(column: list[Any], proved: TypeInfo, *, may_be_whole: bool = False) -> TypeInfo:
    """Of a node that has these values and no others."""
    kinds = Kinds(map(type, column))
    if float not in kinds:
        return TypeInfo(kinds)
    numbers = set(column) - {None} if kinds <= {float, NoneType} else {each for each in column if type(each) is float}
    decimals = 0 if may_be_whole and all(map(float.is_integer, numbers)) else proved.numbers.decimals
    least = min(map(abs, numbers - {0.0}), default=1.0)
    return TypeInfo(kinds, Interval(min(numbers), max(numbers), decimals, least, 0 in numbers))
