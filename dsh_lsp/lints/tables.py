"""Evaluating an expression for many values at once."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

from dsh_lsp.lints.context import StringContext
from dsh_lsp.lints.domains import ROW
from dsh_lsp.lints.probe import gate_of
from dsh_lsp.semantics.columns import on_numbers
from dsh_lsp.semantics.host import BINARY, Scope, negate
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Term, Value

Column = Sequence[Any]

_OPERATIONS: dict[str, Callable[..., Value]] = {
    **BINARY,
    "neg": negate,
    "!": operator.not_,
    "?:": lambda test, then, otherwise: then if test else otherwise,
}


def _apply(term: Term, operands: list[Column]) -> Column:
    return on_numbers(term.op, operands) or list(map(_OPERATIONS[term.op], *operands))


class TrialTable:
    """A set of trials, one on each line.

    A column gives the values of a control, or under `ROW` the indexes of a list's rows.
    """

    def __init__(self, expression: Expression, context: StringContext, given: Mapping[str, Column]) -> None:
        self.expression = expression
        self.context = context
        self.given = given
        self.size = len(next(iter(given.values()))) if given else 1
        self._columns: dict[Term, Column] = {}
        self._reaching: dict[Term, Sequence[int]] = {}

    def part(self, lines: Sequence[int], changed: Mapping[str, Column]) -> "TrialTable":
        """Some of the lines, with other values for some names."""
        kept = {name: [column[line] for line in lines] for name, column in self.given.items() if name not in changed}
        return TrialTable(self.expression, self.context, {**kept, **changed})

    def scope(self, line: int) -> Scope:
        given = {name: column[line] for name, column in self.given.items()}
        return {**self.context.start, **(self._row(given[ROW]) if ROW in given else {}), **given}

    def _row(self, number: float) -> Scope:
        assert self.context.rows
        return self.context.rows.scopes[int(number) - 1]

    def column(self, wanted: Term) -> Column:
        """Returns the values of a term of the expression or of a guard, even in the lines that never reach it."""
        columns, stack = self._columns, [wanted]
        while stack:
            term = stack.pop()
            if term in columns:
                continue
            if missing := [operand for operand in term.operands if operand not in columns]:
                stack += (term, *missing)
            elif term.op == "lit":
                columns[term] = [term.value] * self.size
            elif term.op == "ref":
                name = str(term.value)
                columns[term] = self.given.get(name) or [self._row(number)[name] for number in self.given[ROW]]
            else:
                columns[term] = _apply(term, [columns[operand] for operand in term.operands])
        return columns[wanted]

    @cached_property
    def visible(self) -> Sequence[int]:
        """The lines in which the conditions above the string hold."""
        lines: Sequence[int] = range(self.size)
        for guard in self.context.guards:
            lines = self._where(lines, guard.root, bool)
        return lines

    def lines_that_reach(self, term: Term, test: Callable[[Any], object] | None = None) -> Sequence[int]:
        """Returns the lines in which no guard or other branch skips the term, and its value passes the test."""
        terms, path, step = self.expression.terms, [], term
        while step not in self._reaching and step.parent >= 0:
            path.append(step)
            step = terms[step.parent]
        lines = self._reaching.get(step, self.visible)
        for step in reversed(path):
            parent = terms[step.parent]
            if (gate := gate_of(parent, step)) is not None:
                lines = self._where(lines, parent.operands[0], bool if gate else operator.not_)
            self._reaching[step] = lines
        return self._where(lines, term, test) if test else lines

    def _where(self, lines: Sequence[int], term: Term, test: Callable[[Any], object]) -> Sequence[int]:
        return lines and list(compress(lines, map(test, map(self.column(term).__getitem__, lines))))
