"""A formula over a few combinations of values, worked out now and written as a chain of `? :`."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from dsh_lsp.catalog.values import OneOption
from dsh_lsp.export.lowering.effort import NODE
from dsh_lsp.export.lowering.points import Trials, in_table_order
from dsh_lsp.export.nodes import Node, build, choose, constant, reference
from dsh_lsp.export.variables import Variable
from dsh_lsp.runtime.evaluate import show
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import utf16


def table(node: Node, trials: Trials) -> Node:
    outcomes = trials.every(node.variables).column(node)
    trials.effort.spend(NODE * len(outcomes))
    return decision(in_table_order(node.variables), list(map(constant, outcomes)))


def table_may_fit(node: Node, trials: Trials, room: float) -> bool:
    """Much quicker than building it. Each outcome is written at least once, most after a test such as `x<9?`."""
    outcomes = set(trials.every(node.variables).column(node))
    return all(size - 5 <= room for size in accumulate(len(repr(outcome)) + 3 for outcome in outcomes))


def table_in_pieces(node: Node, trials: Trials, longest: int, most: int) -> list[Node] | None:
    """Tables that stand side by side. Each has a stretch of the combinations, and gives no text for the others.

    None if they are sure to take more than `most` together.
    """
    variables, nothing = in_table_order(node.variables), constant("")
    values = trials.every(node.variables).column(node)
    if not table_may_fit(node, trials, most):
        return None
    outcomes = [constant(value if isinstance(value, float) else show(value)) for value in values]
    stretch = len(outcomes)
    while stretch:
        trials.effort.spend(2 * NODE * len(outcomes))
        stretches = [(start, outcomes[start : start + stretch]) for start in range(0, len(outcomes), stretch)]
        pieces = [
            decision(variables, [nothing] * start + own + [nothing] * (len(outcomes) - start - len(own)))
            for start, own in stretches
        ]
        if (size := max(piece.size for piece in pieces)) <= longest:
            return pieces
        stretch = math.floor(stretch * 0.9 * longest / size)
    return None


def decision(variables: Sequence[Variable], outcomes: list[Node]) -> Node:
    """Picks among the outcomes, which come in the order of the variables' combinations."""
    if outcomes.count(outcomes[0]) == len(outcomes):
        return outcomes[0]
    variable, width = variables[0], len(outcomes) // len(variables[0].values)
    cases = [decision(variables[1:], outcomes[start : start + width]) for start in range(0, len(outcomes), width)]
    name, values = reference(variable), variable.values
    if isinstance(values[0], bool):
        return choose(name, cases[-1], cases[0])
    usual, times = Counter(cases).most_common(1)[0]
    changes = [index for index in range(1, len(cases)) if cases[index] is not cases[index - 1]]
    # A fraction may reach the host a hair off, so only whole numbers and text are tested for equality.
    can_name = isinstance(values[0], str) or name.facts.is_whole
    if isinstance(variable.takes, OneOption) or (can_name and len(cases) - times <= len(changes)):
        chain = usual
        for value, case in zip(reversed(values), reversed(cases), strict=True):
            chain = chain if case is usual else choose(build("==", name, value), case, chain)
        return chain
    chain = cases[-1]
    for index in reversed(changes):
        chain = choose(build("<", name, _threshold(values[index - 1], values[index])), cases[index - 1], chain)
    return chain


def _threshold(below: Value, above: Value) -> Value:
    """A short value that is more than `below`, and at most `above`."""
    if isinstance(below, str) and isinstance(above, str):
        return next(above[:end] for end in range(1, len(above) + 1) if utf16(above[:end]) > utf16(below))
    assert isinstance(below, float) and isinstance(above, float)
    if below.is_integer() and above.is_integer():
        return above
    middles = (round((below + above) / 2, digits) for digits in range(17))
    return next((middle for middle in middles if below < middle < above), above)
