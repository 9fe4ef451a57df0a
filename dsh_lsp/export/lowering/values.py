"""One host expression for a node. It is undefined wherever the card has no value."""

import math
from collections.abc import Callable
from contextlib import suppress

from dsh_lsp.catalog.values.additions import NumberOptions
from dsh_lsp.export import checking, host_expression
from dsh_lsp.export.graph import Graph, Node
from dsh_lsp.export.host_expression import HOST_OPERATORS, Host, all_of, build, choose, fitting, host
from dsh_lsp.export.lowering import arithmetic, tables
from dsh_lsp.export.lowering.approximations import approximated
from dsh_lsp.export.lowering.conditions import error_of, has_value, holds
from dsh_lsp.export.lowering.rounding import digits_of, with_rounded_operand
from dsh_lsp.export.noise import Noise, as_line
from dsh_lsp.export.refusal import CannotLower, no_such_function
from dsh_lsp.export.states import count_of
from dsh_lsp.export.variables import in_order
from dsh_lsp.semantics.numbers import WHOLE_TOLERANCE
from dsh_lsp.semantics.operations import OPPOSITE
from dsh_lsp.semantics.types import SCALAR

_SHORT_ENOUGH = 80  # No table is sought for an expression of up to this many characters.
_MOST_FACTORS = 12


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
        listed = (lambda: self._table(node), lambda: self._table_by_operand(node))
        return self.shortest((node, "value", precision), lambda: self._rewritten(node, precision), *listed)

    def number(self, node: Node, precision: float | None = None) -> Host:
        """Undefined for a cleared box, which to the host is text."""
        value, may_be_text = self.value(node, precision), node.op in ("+", "?:") and self.graph.is_plain
        is_box = (node.op == "ref" or may_be_text) and node.kind is float and node.may_lack_value
        return host_expression.as_number(value) if is_box else value

    def shortest(self, key: object, first: Callable[[], Host], *others: Callable[[], Host]) -> Host:
        """The result of the first way, unless that is long and another is shorter. If all fail, the first says why."""
        if key not in self._known:
            self.graph.budget.spend(1000)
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

    def _table(self, node: Node) -> Host:
        if not (node.type.kinds <= SCALAR and (column := self.graph.column_if_few(node, work=10))):
            raise no_such_function(node)
        return tables.table(tables.keys_of(node.variables), column)

    def _table_by_operand(self, node: Node) -> Host:
        """For a function of one number that has few values, though its controls have many."""
        live, column = [operand for operand in node.operands if operand.variables], self.graph.column_if_few(node)
        if len(live) != 1 or live[0].kind is not float or node.kind is not float or not column:
            raise no_such_function(node)
        results = dict(zip(self.graph.states.column(live[0]), column, strict=True))
        key = tables.Key(self.number(live[0]), in_order(results))
        return self._checked(node, tables.table([key], [results[value] for value in key.values]))

    def _checked(self, node: Node, lowered: Host) -> Host:
        if (column := self.graph.column_if_few(node)) and not checking.gives(self.graph, lowered, node, column):
            raise no_such_function(node)
        return lowered

    def _rewritten(self, node: Node, precision: float | None) -> Host:
        op, operands = node.op, node.operands
        if op == "ref" and not (node.value.obstacle or isinstance(node.value.takes, NumberOptions)):
            return host_expression.reference(node.value)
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
            return self._arithmetic(node, operands[0], operands[-1], precision)
        raise no_such_function(node)

    def _arithmetic(self, node: Node, a: Node, b: Node, precision: float | None) -> Host:
        match node.op:
            case "+" | "-" | "*" | "/" | "neg":
                result = build(node.op, *(self.number(operand, precision) for operand in node.operands))
                return self._unless_zero(b, result) if node.op == "/" and not precision else result
            case "abs":
                return arithmetic.magnitude(self.number(a, precision), a.bounds)
            case "min" | "max":
                return self._extreme(node, precision)
            case "round":
                n = digits_of(b)
                return with_rounded_operand(self, a, n, lambda x, at, off: fitting(arithmetic.rounded(x, at, n, off)))
            case "floor":
                error = error_of(self, a, 1, WHOLE_TOLERANCE)
                return self._checked(node, arithmetic.floor(self.number(a), a.bounds, error))
            case "%" if a.bounds.is_whole and b.bounds.is_whole:
                return self.number(a) % self.number(b)
            case "%":
                return self._remainder(node, a, b)
            case "**" if b.op == "lit" and b.bounds.is_whole and abs(b.value) <= _MOST_FACTORS:
                result = arithmetic.power(self.number(a, precision), int(b.value))
                return self._unless_zero(a, result) if b.value < 0 else result
            case "**" | "sqrt" | "exp" if precision and count_of(node.variables) <= checking.MOST_CHECKED:
                base = host(math.e) if node.op == "exp" else self.number(a)
                exponent = host(0.5) if node.op == "sqrt" else self.number(b)
                return approximated(self.graph, node, base, exponent, precision)
        raise no_such_function(node)

    def _remainder(self, node: Node, a: Node, b: Node) -> Host:
        """Of a multiple it is 0, though the doubles leave nearly all of the divisor."""
        quotient, plain = self.graph.make("/", a, b), self.number(a) % self.number(b)
        if (column := self.graph.column_if_few(node)) and checking.gives(self.graph, plain, node, column):
            return plain
        is_multiple = arithmetic.is_whole(self.number(quotient), quotient.bounds)
        if b.bounds.peak * WHOLE_TOLERANCE > 0.1:  # Whole numbers have no tolerance.
            is_multiple = all_of(is_multiple, build("||", self.number(a) % 1, self.number(b) % 1))
        return self._unless_zero(b, choose(is_multiple, 0, plain))

    def _unless_zero(self, divisor: Node, quotient: Host) -> Host:
        """The host would divide by a residue, where the card has 0."""
        is_safe = divisor in self.nonzero or not self.noise.has_residue(divisor)
        return quotient if is_safe else choose(holds(self, divisor, True), quotient, None)

    def _extreme(self, node: Node, precision: float | None) -> Host:
        arguments = {each: self.number(each, precision) for each in node.operands}
        cores = {core for core, _, _ in map(as_line, arguments) if core}
        if 2 < len(arguments) <= 40 and len(cores) == 1:
            lines = {as_line(each)[1:]: lowered for each, lowered in arguments.items()}
            return arithmetic.envelope(node.op, self.number(cores.pop(), precision), lines)
        *others, last = sorted(arguments, key=lambda each: (each.may_lack_value, -arguments[each].size))
        chain = arithmetic.extreme(node.op, [arguments[each] for each in (*others, last)])
        return choose(all_of(*(has_value(self, each) for each in others)), chain, None)
