"""One host expression for a node. It is undefined wherever the card has no value."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dsh_lsp.catalog.values.additions import NumberOptions
from dsh_lsp.export.graph import Graph, Node
from dsh_lsp.export.host_expression import (
    HOST_OPERATORS,
    Host,
    all_of,
    as_number,
    build,
    choose,
    fitting,
    host,
    reference,
)
from dsh_lsp.export.lowering import arithmetic
from dsh_lsp.export.lowering.approximations import approximated
from dsh_lsp.export.lowering.conditions import has_value, holds
from dsh_lsp.export.lowering.noise import Noise
from dsh_lsp.export.lowering.rounding import digits_of, with_rounded_operand
from dsh_lsp.export.lowering.tables import Key, keys_of, table
from dsh_lsp.export.refusal import CannotLower, no_such_function
from dsh_lsp.export.states import count_of
from dsh_lsp.export.variables import in_order
from dsh_lsp.semantics import intervals
from dsh_lsp.semantics.operations import OPPOSITE
from dsh_lsp.semantics.types import SCALAR

_SHORT_ENOUGH = 80  # No table is sought for an expression of up to this many characters.
_MOST_FACTORS = 12
_WORK_PER_NODE = 1000


class Lowering:
    """With a `precision`, which is a relative error, a value may be approximated. Its caller must then check it."""

    def __init__(self, graph: Graph, nonzero: frozenset[Node] = frozenset()) -> None:
        self.graph = graph
        self.nonzero = nonzero  # A test around the expression has ruled out that these are 0.
        self.noise = Noise(graph)
        self._known: dict[object, Host | CannotLower] = {}

    def value(self, node: Node, precision: float | None = None) -> Host:
        if node.op == "lit" and node.type.kinds <= SCALAR:
            return fitting(host(node.value))
        ways = [
            lambda: self._rewritten(node, precision),
            lambda: self._table(node),
            lambda: self._table_by_operand(node),
        ]
        ways += [lambda: approximated(self, node, precision)] if precision and not self._is_arithmetic(node) else []
        return self.shortest((node, "value", precision), *ways)

    def number(self, node: Node, precision: float | None = None) -> Host:
        """Undefined for a cleared box, which to the host is text."""
        value = self.value(node, precision)
        may_be_text = node.op == "ref" or (self.graph.is_plain and node.op in ("+", "?:"))
        return as_number(value) if may_be_text and node.kind is float and node.may_lack_value else value

    def shortest(self, key: object, first: Callable[[], Host], *others: Callable[[], Host]) -> Host:
        """The result of the first way, unless that is long and another is shorter. If all fail, the first says why."""
        if key not in self._known:
            self.graph.budget.spend(_WORK_PER_NODE)
            try:
                best: Host | CannotLower = fitting(first())
            except CannotLower as refusal:
                best = refusal
            for way in others:
                if isinstance(best, CannotLower) or (best.size > _SHORT_ENOUGH and not self.graph.is_plain):
                    with suppress(CannotLower):
                        other = fitting(way())
                        best = other if isinstance(best, CannotLower) or other.size < best.size else best
            self._known[key] = best
        if isinstance(found := self._known[key], CannotLower):
            raise found.with_traceback(None)
        return found

    def column_if_few(self, node: Node) -> list[Any] | None:
        if (count := count_of(node.variables)) > self.graph.few:
            return None
        self.graph.budget.spend(count)
        return self.graph.states.column(node)

    def agrees(self, lowered: Host, node: Node, wanted: list[Any], read: Callable[[Any], Any]) -> bool:
        """Whether it gives what is wanted, in every state of the node."""
        return list(map(read, self.graph.states.column(lowered, node.variables))) == wanted

    def key_of(self, node: Node) -> Key:
        return Key(self.number(node), in_order(self.graph.states.column(node)))

    def _table(self, node: Node) -> Host:
        if not (node.type.kinds <= SCALAR and (column := self.column_if_few(node))):
            raise no_such_function(node)
        return table(keys_of(node.variables), column)

    def _table_by_operand(self, node: Node) -> Host:
        """For a function of one number that has few values, though its controls have many."""
        live = [operand for operand in node.operands if operand.variables]
        if len(live) != 1 or live[0].kind is not float or not node.type.kinds <= SCALAR or not self.column_if_few(node):
            raise no_such_function(node)
        results = dict(zip(self.graph.states.column(live[0]), self.graph.states.column(node), strict=True))
        key = self.key_of(live[0])
        return self._checked(node, table([key], [results[value] for value in key.values]))

    def _checked(self, node: Node, lowered: Host) -> Host:
        if (column := self.column_if_few(node)) and not self.agrees(lowered, node, column, lambda value: value):
            raise no_such_function(node)
        return lowered

    def _is_arithmetic(self, node: Node) -> bool:
        return node.op in (*HOST_OPERATORS, "??", "abs", "min", "max", "floor", "round", "ref")

    def _rewritten(self, node: Node, precision: float | None) -> Host:
        op, operands = node.op, node.operands
        if op == "ref" and not (node.value.obstacle or isinstance(node.value.takes, NumberOptions)):
            return reference(node.value)
        if self.graph.is_plain and op in HOST_OPERATORS:
            return build(op, *map(self.value, operands))
        if op == "?:":
            then, otherwise = (self.number(operand, precision) for operand in operands[1:])
            return choose(holds(self, operands[0], True), then, choose(has_value(self, operands[0]), otherwise, None))
        if op == "??":
            return choose(has_value(self, operands[0]), *(self.number(operand) for operand in operands))
        if op in (*OPPOSITE, "!", "&&", "||"):
            is_true = holds(self, node, True)
            return choose(is_true, True, choose(has_value(self, node), False, None)) if node.may_lack_value else is_true
        if op == "+" and all(operand.kind is str and not operand.may_lack_value for operand in operands):
            return self.value(operands[0]) + self.value(operands[1])
        if node.kind is float and operands and all(operand.kind is float for operand in operands):
            return self._arithmetic(node, precision)
        raise no_such_function(node)

    def _arithmetic(self, node: Node, precision: float | None) -> Host:
        op, x, last = node.op, node.operands[0], node.operands[-1]
        if op in ("+", "-", "*", "/", "neg"):
            result = build(op, *(self.number(operand, precision) for operand in node.operands))
            divides_by_residue = (
                op == "/" and not precision and last not in self.nonzero and self.noise.has_residue(last)
            )
            return choose(holds(self, last, True), result, None) if divides_by_residue else result
        if op == "number":
            return self.number(x, precision)
        if op == "abs":
            return arithmetic.magnitude(self.number(x, precision), x.bounds)
        if op in ("min", "max"):
            return self._extreme(node, precision)
        if op == "**" and last.op == "lit" and last.bounds.is_whole and abs(last.value) <= _MOST_FACTORS:
            result = arithmetic.power(self.number(x, precision), int(last.value))
            return (
                choose(holds(self, x, True), result, None) if last.value < 0 and self.noise.has_residue(x) else result
            )
        if op == "round":
            digits = digits_of(last)
            return with_rounded_operand(
                self,
                x,
                digits,
                lambda operand, bounds: fitting(arithmetic.rounded(operand, bounds, digits, self._sign_of(x))),
            )
        if op == "floor":
            return self._checked(node, arithmetic.floor(self.number(x), x.bounds, self._sign_of(x)))
        if op == "%":
            return self._remainder(node)
        raise no_such_function(node)

    def _sign_of(self, node: Node) -> Host | None:
        """A number that has the node's sign wherever that is not 0, and is often much shorter."""
        a, b = (node.operands or (node,))[0], (node.operands or (node,))[-1]
        if node.op in ("floor", "round") or (node.op in ("*", "/") and b.bounds.low >= 0):
            return self._sign_of(a)
        if node.op == "*" and a.bounds.low >= 0:
            return self._sign_of(b)
        if node.op == "neg":
            return (sign := self._sign_of(a)) and -sign
        with suppress(CannotLower):
            return self.number(node)
        return None

    def _remainder(self, node: Node) -> Host:
        a, b = node.operands
        plain = self.number(a) % self.number(b)
        if a.bounds.is_whole and b.bounds.is_whole:
            return plain
        if (column := self.column_if_few(node)) and self.agrees(plain, node, column, lambda value: value):
            return plain
        quotient = self.graph.make("/", a, b)
        lowered = self.number(quotient)
        down, up = (
            arithmetic.floor(lowered, quotient.bounds),
            -arithmetic.floor(-lowered, intervals.negated(quotient.bounds)),
        )
        return self._checked(node, choose(build("==", down, up), 0, plain))

    def _extreme(self, node: Node, precision: float | None) -> Host:
        arguments = {each: self.number(each, precision) for each in node.operands}
        lines = {each: arithmetic.as_line(each) for each in arguments}
        cores = {core for core, _, _ in lines.values() if core}
        if 2 < len(lines) <= 40 and len(cores) == 1:
            by_line = {lines[each][1:]: lowered for each, lowered in arguments.items()}
            return arithmetic.envelope(node.op, self.number(cores.pop(), precision), by_line)
        *others, last = sorted(arguments, key=lambda each: (each.may_lack_value, -arguments[each].size))
        chain = arithmetic.extreme(node.op, [arguments[each] for each in (*others, last)])
        return choose(all_of(*(has_value(self, each) for each in others)), chain, None)
