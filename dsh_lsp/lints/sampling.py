"""Which values an expression is tried on: all where the effort allows, else the edge cases and a random sample."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from random import Random

from dsh_lsp.lints.context import StringContext
from dsh_lsp.lints.domains import ROW
from dsh_lsp.lints.probe import COMPARISONS, constant
from dsh_lsp.lints.tables import Column, TrialTable
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Value

Axes = Mapping[str, Column]  # The values to try for each name, with the starting value first.

_FEWEST_LINES = 8
_MOST_LITERALS = 16


def size_of(axes: Axes) -> int:
    return math.prod(map(len, axes.values()))


class Sampler:
    def __init__(self, expression: Expression, context: StringContext) -> None:
        self.expression = expression
        self.context = context
        self.related = [expression, *context.guards]
        names = dict.fromkeys(name for each in self.related for name in each.names)
        self.domains = [context.domains[name] for name in names if name in context.domains]
        reads_rows = len(self.domains) < len(names)
        self.row_axis: Axes = (
            {ROW: [scope[ROW] for scope in context.rows.scopes]} if context.rows and reads_rows else {}
        )
        self.terms_per_line = sum(len(each.terms) for each in self.related)
        self.most_lines = max(context.effort // self.terms_per_line, _FEWEST_LINES)

    @cached_property
    def literals(self) -> list[Value]:
        """The literals in comparisons, which are the values at which an outcome may change."""
        terms = (term for each in self.related for term in each.terms if term.op in COMPARISONS)
        values = (constant(operand) for term in terms for operand in term.operands)
        return list(dict.fromkeys(value for value in values if value is not None and not isinstance(value, bool)))

    @property
    def tries_everything(self) -> bool:
        return all(d.takes.count <= self.most_lines and d.every_value for d in self.domains) and (
            size_of(self._all_values) <= self.most_lines
        )

    @cached_property
    def _all_values(self) -> Axes:
        return {**self.row_axis, **{domain.name: domain.values(self.most_lines) for domain in self.domains}}

    def tables(self) -> Iterator[TrialTable]:
        """The simplest trials come first, since they make the clearest evidence."""
        start = {name: self.context.start[name] for name in [*self.row_axis, *(each.name for each in self.domains)]}
        yield self._table({name: [value] for name, value in start.items()})
        if not start:
            return
        literals = self.literals[:_MOST_LITERALS]
        telling = {d.name: list(dict.fromkeys([*d.samples, *d.around(literals)])) for d in self.domains}
        axes = {**self.row_axis, **telling}
        changes = list(islice(self._simple_changes(axes), self.most_lines))
        yield self._table({name: [change.get(name, value) for change in changes] for name, value in start.items()})
        if len(axes) > 1:
            yield self.combined(axes, max(self.most_lines // 8, _FEWEST_LINES))
        yield self.combined(self._all_values, self.most_lines)

    def _simple_changes(self, axes: Axes) -> Iterator[dict[str, Value]]:
        """Yields changes of one name at a time, and then of all numbers at once, which `a / (a + b + c)` needs."""
        yield from ({name: value} for name, values in axes.items() for value in values)
        for target in (0.0, -math.inf, math.inf):
            closest = {domain.name: domain.range.closest(target) for domain in self.domains if domain.range}
            yield {name: value for name, value in closest.items() if value is not None}

    def combined(self, axes: Axes, most_lines: int) -> TrialTable:
        """Returns every combination of the values, or a repeatable random sample if there are too many."""
        if (size := size_of(axes)) > most_lines:
            random = Random(0)
            return self._table({name: random.choices(values, k=most_lines) for name, values in axes.items()})
        columns, run = {}, 1
        for name, values in axes.items():
            cycle = [value for value in values for _ in range(run)]
            columns[name], run = cycle * (size // len(cycle)), len(cycle)
        return self._table(columns)

    def _table(self, given: Axes) -> TrialTable:
        return TrialTable(self.expression, self.context, given)
