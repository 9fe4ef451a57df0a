"""Tests. The host takes undefined for false, and the card does not, so "is true" and "is false" are lowered apart."""

import operator
from functools import reduce
from typing import TYPE_CHECKING

from dsh_lsp.export import checking
from dsh_lsp.export.graph import Node
from dsh_lsp.export.host_expression import Host, all_of, any_of, build, choose, host
from dsh_lsp.export.lowering.arithmetic import magnitude, power
from dsh_lsp.export.lowering.tables import keys_of, table
from dsh_lsp.export.noise import sources_of
from dsh_lsp.export.refusal import CannotLower
from dsh_lsp.semantics.numbers import TOLERANCE
from dsh_lsp.semantics.operations import MIRRORED, OPPOSITE
from dsh_lsp.semantics.types import UNDEFINED
from dsh_lsp.semantics.values import truth_of

if TYPE_CHECKING:
    from dsh_lsp.export.lowering.values import Lowering

_LAST_BITS = 5e-16  # The error of a sum, as a share of its terms.
_ERROR = 1e-14  # The same, with room for a long formula.
# Each has a value wherever all its operands have one.
_TOTAL = ("+", "-", "*", "neg", "!", "abs", "min", "max", "floor", "round", "figure", "pad", "join", "list", *OPPOSITE)


def holds(lowering: "Lowering", node: Node, wanted: bool) -> Host:
    """True to the host exactly where the card takes the node to be `wanted`."""
    if lowering.graph.is_plain:
        return lowering.value(node) if wanted else build("!", lowering.value(node))
    truths = [truth_of(value) is wanted for value in lowering.graph.column_if_few(node, work=10)]

    def rewritten() -> Host:
        if node.op in OPPOSITE and node.operands[0].kind is float and truths:
            as_written = build(node.op if wanted else OPPOSITE[node.op], *map(lowering.number, node.operands))
            if checking.gives(lowering.graph, as_written, node, truths, bool):
                return as_written
        test = _rewritten(lowering, node, wanted)
        if truths and not checking.gives(lowering.graph, test, node, truths, bool):
            raise CannotLower("the host's arithmetic would decide this comparison otherwise", "round both its sides")
        return test

    listed = [lambda: table(keys_of(node.variables), truths)] if truths else []
    return lowering.shortest((node, wanted), rewritten, *listed)


def _rewritten(lowering: "Lowering", node: Node, wanted: bool) -> Host:
    if node.op == "!":
        return holds(lowering, node.operands[0], not wanted)
    if node.op in ("&&", "||"):
        join = all_of if (node.op == "&&") == wanted else any_of
        return join(*(holds(lowering, operand, wanted) for operand in node.operands))
    if node.op in OPPOSITE:
        return _comparison(lowering, node.op if wanted else OPPOSITE[node.op], *node.operands)
    if node.kind in (float, str):
        return _comparison(lowering, "!=" if wanted else "==", node, lowering.graph.constant(node.kind()))
    if node.kind is not bool:
        raise CannotLower("the host cannot test a value that is not always of one type")
    value = lowering.value(node)
    return value if wanted else build("==", value, False) if node.may_lack_value else build("!", value)


def _comparison(lowering: "Lowering", op: str, a: Node, b: Node) -> Host:
    if a.kind is not b.kind or a.kind not in (float, str, bool):
        raise CannotLower("the host can compare only two numbers, two texts or two booleans")
    left, right, noise = lowering.number(a), lowering.number(b), lowering.noise
    if a.kind is not float or (noise.is_clean(a) and noise.is_clean(b)):
        return build(op, left, right)
    if (b.op != "lit", right.size) > (a.op != "lit", left.size):  # The right side is repeated more.
        op, a, b, left, right = MIRRORED[op], b, a, right, left
    size = magnitude(right, b.bounds)
    margin = size * TOLERANCE
    if b.bounds.peak > 1e9:  # From there the tolerance stays at 0.001, so that cents still count.
        margin = 1 / (1e12 / (size + 1e-9) + 1000)
    is_off = noise.has_residue if right.value == 0 else noise.loses_digits
    for each in filter(is_off, (a, b)):
        error = size_of_terms(lowering, each) * _ERROR
        margin = error if margin.value == 0 else margin + error
    if margin.value == 0:
        return build(op, left, right)
    low, high = (-margin, margin) if right.value == 0 else (right - margin, right + margin)
    if op == "==":
        return all_of(build(">=", left, low), build("<=", left, high))
    if op == "!=":
        return any_of(build("<", left, low), build(">", left, high))
    return build(op, left, low if op in ("<", ">=") else high)


def size_of_terms(lowering: "Lowering", node: Node) -> Host:
    """Of those that can cancel in a number. The host's error in the number is a tiny share of that."""
    noise = lowering.noise

    def size(each: Node) -> Host:
        return magnitude(lowering.number(each), each.bounds)

    if not noise.loses_digits(node):
        return size(node)
    terms = {each: size_of_terms(lowering, each) for each in sources_of(node)}
    lossy, a, b = list(filter(noise.loses_digits, terms)), sources_of(node)[0], sources_of(node)[-1]
    if node.op in ("?:", "??"):
        is_first = holds(lowering, node.operands[0], True) if node.op == "?:" else has_value(lowering, a)
        return choose(is_first, terms[a], terms[b])
    if node.op == "*":
        return reduce(operator.add, (terms[each] * size(b if each is a else a) for each in lossy))
    if node.op == "/":
        return (terms[a] * (noise.worst_loss(b) or terms[b] / size(b)) if b in lossy else terms[a]) / size(b)
    if node.op in ("%", "**"):
        return terms[a] if node.op == "%" else terms[a] * power(size(a), int(node.operands[1].value) - 1)
    # Terms that cancel are of one size, so the shorter one serves.
    sound = sorted((terms[each] for each in terms if each not in lossy), key=lambda each: each.size)
    return reduce(operator.add, [*map(terms.__getitem__, lossy), *(sound[:1] if node.op in ("+", "-") else ())])


def error_of(lowering: "Lowering", node: Node, scale: float, tolerance: float) -> Host | None:
    """How far the host's number, times the scale, can be off, if that is beyond the tolerance. At most 0.001."""
    noise, share = lowering.noise, _LAST_BITS * scale
    if lowering.graph.is_plain or not noise.loses_digits(node) or noise.term_size(node) * share <= tolerance:
        return None
    return 1 / (float(round(1 / share)) / (size_of_terms(lowering, node) + 1) + 1000)


def has_value(lowering: "Lowering", node: Node) -> Host:
    """True to the host exactly where the card has a value for the node."""
    if node.op == "lit" or not (node.may_lack_value or node.op == "list"):
        return host(node.op != "lit" or node.value is not None)
    if node.op == "+" and node.kind is str:  # Text can be joined to no value.
        return any_of(*(has_value(lowering, each) for each in node.operands if each.kind is str))
    has_sound_operands = all(len(each.type.kinds - UNDEFINED) == 1 for each in node.operands)
    if has_sound_operands and node.op in (*_TOTAL, "/", "%"):
        if node.op in ("/", "%") and node.operands[1].bounds.may_be_zero:
            return all_of(has_value(lowering, node.operands[0]), holds(lowering, node.operands[1], True))
        return all_of(*(has_value(lowering, each) for each in node.operands))
    if node.op == "?:":
        test, then, otherwise = (has_value(lowering, each) for each in node.operands)
        return all_of(test, choose(holds(lowering, node.operands[0], True), then, otherwise))
    if node.op in ("&&", "||"):
        return any_of(holds(lowering, node, True), holds(lowering, node, False))
    if column := lowering.graph.column_if_few(node):
        return table(keys_of(node.variables), [value is not None for value in column])
    value = lowering.number(node)
    return build("==", value * 0, 0) if node.kind is float else build("==", value, value)
