"""Comparing a root with a constant by their squares, which is exact and needs no approximation."""

from dsh_lsp.export.facts import COMPARISONS
from dsh_lsp.export.nodes import Node, build, choose, constant, operands_first

_DEEPEST = 12


def without_compared_roots(formula: Node) -> Node:
    """`abs(d / sqrt(v)) >= 2` becomes `d * d / v >= 4`."""
    nodes = operands_first(formula) if formula.has_call else []
    if not any(node.op == "sqrt" for node in nodes):
        return formula
    new: dict[Node, Node] = {}
    for node in nodes:
        operands = tuple([new[operand] for operand in node.operands])
        if node.op in COMPARISONS and any(each.op == "lit" for each in operands) and _roots_in(*operands):
            squares = [_square(each, True, _DEEPEST) for each in operands]
            operands = operands if _roots_in(*squares) or not all(x.facts.is_number for x in operands) else (*squares,)
        new[node] = node if operands == node.operands else build(node.op, *operands)
    return new[formula]


def _roots_in(*nodes: Node) -> bool:
    return any(each.op == "sqrt" for node in nodes for each in operands_first(node))


def _square(x: Node, keeps_sign: bool, depth: int) -> Node:
    """With its sign kept, the square rises as the number does."""
    if x.op == "lit" and isinstance(x.value, float):
        return constant(float(f"{x.value * (abs(x.value) if keeps_sign else x.value):.15g}"))
    if x.op == "sqrt":
        inner = x.operands[0]
        return inner if inner.facts.low >= 0 else choose(build("<", inner, 0), None, inner)
    if depth and x.op in ("*", "/"):
        return build(x.op, *(_square(operand, keeps_sign, depth - 1) for operand in x.operands))
    if depth and x.op == "?:":
        return choose(x.operands[0], *(_square(operand, keeps_sign, depth - 1) for operand in x.operands[1:]))
    if depth and x.op == "abs":
        return _square(x.operands[0], False, depth - 1)
    return x * (build("abs", x) if keeps_sign else x)
