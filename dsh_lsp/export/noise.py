"""Where a double can differ from its decimal value, which the card's tolerances hide and the host would show.

The host works out the same doubles as the card, but where terms cancel. The card then drops the error of their last
bits, and the host keeps it: as a residue such as 1e-17 in place of 0, or as 0.0499999999993 for 0.05.
"""

import math
from functools import cache

from dsh_lsp.export.graph import Graph, Node
from dsh_lsp.export.states import count_of
from dsh_lsp.semantics.host import BINARY
from dsh_lsp.semantics.intervals import INF
from dsh_lsp.semantics.operations import OPPOSITE

_MODEST_LOSS = 1e4
PICKS = ("?:", "??", "min", "max", "abs", "neg")  # Each gives one of its operands, but for the sign.


def sources_of(node: Node) -> tuple[Node, ...]:
    """The operands that its number is made from."""
    return node.operands[1:] if node.op == "?:" else node.operands[:1] if node.op in ("**", "%") else node.operands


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
        self.loses_digits = cache(self._loses_digits)
        self.term_size = cache(self._term_size)
        self.has_residue = cache(self._has_residue)

    def known_not_zero(self, test: Node, truth: bool) -> Node | None:
        """The number with a residue, if any, that cannot be 0 where the test has this outcome."""
        number, op = test, "!="
        if test.op in OPPOSITE and test.operands[1].op == "lit" and test.operands[1].value == 0:
            number, op = test.operands[0], test.op
        rules_out_zero = (op if truth else OPPOSITE[op]) in ("<", ">", "!=")
        return number if rules_out_zero and number.kind is float and self.has_residue(number) else None

    def worst_loss(self, node: Node) -> float | None:
        """How many times its size its terms can be, if that is proved and modest."""
        ratio = self.term_size(node) / node.bounds.least if node.bounds.least else INF
        return float(math.ceil(ratio)) if ratio <= _MODEST_LOSS else None

    def _is_clean(self, node: Node) -> bool:
        """Whether it is always the double that is nearest to a short decimal."""
        if node.op in ("ref", "round") or node.bounds.is_whole:
            return True
        if node.op in PICKS:
            return all(map(self.is_clean, sources_of(node)))
        is_fraction = node.op == "/" and all(operand.bounds.is_whole for operand in node.operands)
        return (node.op == "lit" or is_fraction) and node.bounds.decimals < INF

    def _is_decimal(self, node: Node, may_repeat: bool) -> bool:
        """Whether its decimals end, or at least repeat, so that they never come close to a half without being one."""
        if self.is_clean(node) or node.bounds.decimals < INF:
            return True
        if node.op in ("/", "**"):
            right = node.operands[1].value if node.operands[1].op == "lit" else 0.0
            ends = right > 0 and (right.is_integer() if node.op == "**" else 10**12 % right == 0)
            repeats = may_repeat and right != 0 and node.op == "/"
            return (ends or repeats) and self.is_decimal(node.operands[0], may_repeat)
        operands = node.operands if node.op == "%" else sources_of(node)
        return node.op in (*PICKS, "+", "-", "*", "%") and all(self.is_decimal(each, may_repeat) for each in operands)

    def _loses_digits(self, node: Node) -> bool:
        """Whether the host's number can be off by the last bits of terms that are much larger."""
        is_product = node.op == "**" and node.operands[1].op == "lit" and node.operands[1].bounds.is_whole
        if self.is_clean(node) or not (is_product or node.op in (*PICKS, "+", "-", "*", "/", "%")):
            return False
        if node.op == "%" or any(map(self.loses_digits, sources_of(node))):
            return True
        if node.op not in ("+", "-"):
            return False
        if count_of(node.variables) > self._graph.few:
            a, b = node.operands[0].bounds, node.operands[1].bounds
            low, high = (b.low, b.high) if node.op == "+" else (-b.high, -b.low)
            return min(a.low, low) < 0 < max(a.high, high)
        columns = (self._graph.states.column(each, node.variables) for each in (node, *node.operands))
        return any(total != BINARY[node.op](a, b) for total, a, b in zip(*columns, strict=True))

    def _has_residue(self, node: Node) -> bool:
        """Whether the host's number can differ from 0 where the card's is 0."""
        if node.op == "%" or not (node.bounds.may_be_zero and self.loses_digits(node)):
            return False
        if node.op in ("+", "-"):
            return not all(map(self.is_clean, node.operands))
        return any(map(self.has_residue, sources_of(node)[: 1 if node.op == "/" else None]))

    def _term_size(self, node: Node) -> float:
        """A bound on the terms whose last bits its error comes from."""
        if not self.loses_digits(node):
            return node.bounds.peak
        sizes = list(map(self.term_size, sources_of(node)))
        if node.op == "/":
            least = node.operands[1].bounds.least
            return sizes[0] / least * (sizes[1] / least if self.loses_digits(node.operands[1]) else 1) if least else INF
        return INF if node.op == "**" else math.prod(sizes) if node.op == "*" else sum(sizes)
