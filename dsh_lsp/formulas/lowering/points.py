"""Values that a reader can give a formula's variables, and what each node gives for them."""

import math
from collections.abc import Collection, Sequence
from itertools import product
from random import Random

from dsh_lsp.catalog.values import Range
from dsh_lsp.formulas.facts import Facts, facts_of_values
from dsh_lsp.formulas.lowering.effort import Effort
from dsh_lsp.formulas.nodes import OPERATIONS, Node, operands_first
from dsh_lsp.formulas.variables import Variable
from dsh_lsp.syntax.expression_tree import Value

FEW = 256  # So many combinations are all tried.
_MOST_CORNERS = 64
_SAMPLES = 48


def combinations_of(variables: Collection[Variable]) -> float:
    return math.prod([variable.count for variable in variables])


def in_table_order(variables: Collection[Variable]) -> list[Variable]:
    return sorted(variables, key=lambda variable: (variable.count, variable.name))


class Points:
    def __init__(self, variables: Sequence[Variable], rows: Sequence[Sequence[Value]], effort: Effort) -> None:
        self._inputs = dict(zip(variables, map(list, zip(*rows, strict=True)), strict=True))
        self._size = len(rows)
        self._effort = effort
        self._columns: dict[Node, list[Value]] = {}

    def column(self, root: Node) -> list[Value]:
        """The node's value at each point."""
        columns = self._columns
        for node in operands_first(root, columns):
            if node.op == "lit":
                columns[node] = [node.value] * self._size
            elif node.op == "ref":
                columns[node] = self._inputs[node.value]
            else:
                self._effort.spend(self._size)
                columns[node] = list(map(OPERATIONS[node.op], *[columns[operand] for operand in node.operands]))
        return columns[root]


class Trials:
    """The points at which one formula and its parts are tried."""

    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self._every: dict[frozenset[Variable], Points] = {}
        self._samples: dict[frozenset[Variable], Points] = {}

    def every(self, variables: frozenset[Variable]) -> Points:
        """All combinations, with the last variable in table order changing fastest."""
        if variables not in self._every:
            ordered = in_table_order(variables)
            rows = list(product(*[variable.values for variable in ordered]))
            self._every[variables] = Points(ordered, rows, self.effort)
        return self._every[variables]

    def sample(self, variables: frozenset[Variable]) -> Points:
        """All combinations if they are few. Else the corners, which are hardest to fit, and points between."""
        if combinations_of(variables) <= FEW:
            return self.every(variables)
        if variables not in self._samples:
            ordered, random = in_table_order(variables), Random(0)
            telling = [_telling_values(variable) for variable in ordered]
            if 2 ** len(ordered) <= _MOST_CORNERS:
                rows = list(product(*[values[:2] for values in telling]))
            else:
                rows = [tuple(random.choice(values[:2]) for values in telling) for _ in range(_MOST_CORNERS)]
            rows += [tuple(variable.start for variable in ordered)]
            rows += [tuple(random.choice(values) for values in telling) for _ in range(_SAMPLES)]
            self._samples[variables] = Points(ordered, rows, self.effort)
        return self._samples[variables]

    def certain(self, node: Node) -> Facts:
        """The node's facts, made exact where every combination can be tried."""
        if node.variables and combinations_of(node.variables) <= FEW:
            return facts_of_values(self.every(node.variables).column(node))
        return node.facts

    def seen(self, node: Node) -> Facts:
        """The facts of its values at the samples."""
        return facts_of_values(self.sample(node.variables).column(node))


def _telling_values(variable: Variable) -> Sequence[Value]:
    """The two ends first."""
    takes, start = variable.takes, variable.start
    if isinstance(takes, Range) and isinstance(start, float):
        reach = 10 * abs(start) + 100 * takes.stride  # For a number box without ends.
        low = takes.lowest if takes.low is not None else min(start - reach, takes.highest)
        high = takes.highest if takes.high is not None else start + reach
        inside = (low + (high - low) * share for share in (0.02, 0.13, 0.37, 0.5, 0.71, 0.9))
        targets = (low, high, low + takes.stride, high - takes.stride, 0.0, takes.stride, -takes.stride, *inside)
        return [start if (value := takes.closest(target)) is None else value for target in targets]
    if variable.count < math.inf:
        return [variable.values[0], variable.values[-1], *variable.values]
    return takes.samples(start) if takes else [value for _, value in variable.rows] or [None]
