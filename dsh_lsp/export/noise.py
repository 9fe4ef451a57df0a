"""Where a double can differ from its decimal value, which the card's tolerances hide and the host would show.

The host works out the same doubles as the card, but for one case: where terms cancel, the card has 0, and the host
a residue such as 1e-17.
"""

from functools import cache

from dsh_lsp.export.graph import Graph, Node
from dsh_lsp.export.states import count_of
from dsh_lsp.semantics.intervals import INF
from dsh_lsp.semantics.operations import OPPOSITE

PICKS = ("?:", "??", "min", "max", "abs", "neg")  # Each gives one of its operands, but for the sign.


def sources_of(node: Node) -> tuple[Node, ...]:
    """The operands that its number is made from."""
    return node.operands[1:] if node.op == "?:" else node.operands[:1] if node.op in ("/", "**") else node.operands


def as_line(node: Node) -> tuple[Node | None, float, float]:
    """The node as `core * slope + shift`, but for its last bits. A constant has no core."""
    if node.op == "lit":
        return None, 0.0, node.value
    if node.op in ("+", "-", "*", "/") and node.operands[1].op == "lit":
        (core, slope, shift), number = as_line(node.operands[0]), node.operands[1].value
        if node.op in ("+", "-"):
            return core, slope, shift + (number if node.op == "+" else -number)
        factor = number if node.op == "*" else 1 / number
        return core, slope * factor, shift * factor
    if node.op == "*" and node.operands[0].op == "lit":
        (core, slope, shift), factor = as_line(node.operands[1]), node.operands[0].value
        return core, slope * factor, shift * factor
    return node, 1.0, 0.0


class Noise:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.is_clean = cache(self._is_clean)
        self.is_decimal = cache(self._is_decimal)
        self.has_residue = cache(self._has_residue)

    def known_not_zero(self, test: Node, truth: bool) -> Node | None:
        """The number with a residue, if any, that cannot be 0 where the test has this outcome."""
        number, op = test, "!="
        if test.op in OPPOSITE and test.operands[1].op == "lit" and test.operands[1].value == 0:
            number, op = test.operands[0], test.op
        rules_out_zero = (op if truth else OPPOSITE[op]) in ("<", ">", "!=")
        return number if rules_out_zero and number.kind is float and self.has_residue(number) else None

    def _is_clean(self, node: Node) -> bool:
        """Whether it is always the double that is nearest to a short decimal."""
        if node.op in ("ref", "round") or node.bounds.is_whole:
            return True
        if node.op in PICKS:
            return all(map(self.is_clean, sources_of(node)))
        is_fraction = node.op == "/" and all(operand.bounds.is_whole for operand in node.operands)
        return (node.op == "lit" or is_fraction) and node.bounds.decimals < INF

    def _is_decimal(self, node: Node) -> bool:
        """Whether its decimals end or repeat, so that they never come close to a half without being one."""
        if self.is_clean(node) or node.bounds.decimals < INF:
            return True
        is_rational = node.op in (*PICKS, "+", "-", "*", "%") or (
            node.op in ("/", "**") and node.operands[1].op == "lit"
        )
        return is_rational and all(map(self.is_decimal, node.operands))

    def _has_residue(self, node: Node) -> bool:
        if self.is_clean(node) or not node.bounds.may_be_zero or node.op not in (*PICKS, "+", "-", "*", "/", "**"):
            return False
        if any(map(self.has_residue, sources_of(node))):
            return True
        if node.op not in ("+", "-") or all(map(self.is_clean, node.operands)):
            return False
        if count_of(node.variables) > self._graph.few:
            a, b = (operand.bounds for operand in node.operands)
            return bool(min(a.low, b.low if node.op == "+" else -b.high) < 0)
        columns = (self._graph.states.column(each, node.variables) for each in (node, *node.operands))
        return any(total == 0 and abs(a) != abs(b) for total, a, b in zip(*columns, strict=True))
