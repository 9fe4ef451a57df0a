"""Values that a reader can give a formula's variables, and what each node gives for them."""

import math
from collections.abc import Collection, Sequence
from itertools import product
from random import Random

from dsh_lsp.catalog.values import Range
from dsh_lsp.export.facts import Facts, facts_of_values
from dsh_lsp.export.lowering.effort import Effort
from dsh_lsp.export.nodes import OPERATIONS, Node, operands_first
from dsh_lsp.export.variables import Variable
from dsh_lsp.model.caches import cached
from dsh_lsp.runtime.columns import on_numbers
from dsh_lsp.syntax.expression_tree import Value

FEW = 256  # So many combinations are all tried.
_MOST_CORNERS = 64
_SAMPLES = 48
_LEAST_SAMPLES = 4

Inputs = dict[Variable, list[Value]]


def combinations_of(variables: Collection[Variable]) -> float:
    return math.prod([variable.count for variable in variables])


def in_table_order(variables: Collection[Variable]) -> list[Variable]:
    return sorted(variables, key=lambda variable: (variable.count, variable.name))


class Points:
    def __init__(self, inputs: Inputs, effort: Effort) -> None:
        self.inputs = inputs
        self._size = len(next(iter(inputs.values()), [None]))
        self._effort = effort
        self._columns: dict[Node, list[Value]] = {}

    def column(self, root: Node) -> list[Value]:
        """The node's value at each point."""
        columns = self._columns
        for node in operands_first(root, columns):
            if node.op == "lit":
                columns[node] = [node.value] * self._size
            elif node.op == "ref":
                columns[node] = self.inputs[node.value]
            else:
                self._effort.spend(self._size)
                columns[node] = _applied(node, [columns[operand] for operand in node.operands])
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
            self._every[variables] = Points(_by_variable(ordered, rows), self.effort)
        return self._every[variables]

    def sample(self, variables: frozenset[Variable]) -> Points:
        """All combinations if they are few. Else the corners, which are hardest to fit, and points between."""
        if combinations_of(variables) <= FEW:
            return self.every(variables)
        if variables not in self._samples:
            self._samples[variables] = Points(_sampled(variables), self.effort)
        return self._samples[variables]

    def around_the_least(self, node: Node) -> list[Value]:
        """Its values a step away from the samples at which it is nearest to 0, which is where a root is steepest."""
        points, ordered = self.sample(node.variables), in_table_order(node.variables)
        sizes = sorted((abs(size), line) for line, size in enumerate(points.column(node)) if type(size) is float)
        rows = [[points.inputs[variable][line] for variable in ordered] for _, line in sizes[:_LEAST_SAMPLES]]
        moved = [
            [*row[:index], near, *row[index + 1 :]]
            for row in rows
            for index, variable in enumerate(ordered)
            for near in _neighbours(variable, row[index])
        ]
        return Points(_by_variable(ordered, moved), self.effort).column(node) if moved else []

    def certain(self, node: Node) -> Facts:
        """The node's facts, made exact where every combination can be tried."""
        if node.variables and combinations_of(node.variables) <= FEW:
            return facts_of_values(self.every(node.variables).column(node))
        return node.facts

    def seen(self, node: Node) -> Facts:
        """The facts of its values at the samples."""
        return facts_of_values(self.sample(node.variables).column(node))


def _applied(node: Node, operands: list[list[Value]]) -> list[Value]:
    may_have_gaps = node.operands[0].facts.may_be_undefined or node.operands[-1].facts.may_be_undefined
    at_once = None if may_have_gaps else on_numbers(node.op, operands)
    return at_once or list(map(OPERATIONS[node.op], *operands))


def _by_variable(variables: Sequence[Variable], rows: Sequence[Sequence[Value]]) -> Inputs:
    return dict(zip(variables, map(list, zip(*rows, strict=True)), strict=True))


@cached
def _sampled(variables: frozenset[Variable]) -> Inputs:
    ordered, random = in_table_order(variables), Random(0)
    telling = [_telling_values(variable) for variable in ordered]
    if 2 ** len(ordered) <= _MOST_CORNERS:
        rows = list(product(*[values[:2] for values in telling]))
    else:
        rows = list(zip(*[random.choices(values[:2], k=_MOST_CORNERS) for values in telling], strict=True))
    rows += [tuple(variable.start for variable in ordered)]
    rows += zip(*[random.choices(values, k=_SAMPLES) for values in telling], strict=True)
    return _by_variable(ordered, rows)


def _neighbours(variable: Variable, value: Value) -> list[float]:
    takes = variable.takes
    if not (isinstance(takes, Range) and isinstance(value, float)):
        return []
    return [near for step in (-takes.stride, takes.stride) if (near := takes.closest(value + step)) is not None]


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
