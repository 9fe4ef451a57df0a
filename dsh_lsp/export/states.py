"""Working out a formula, or a host expression, in every state of the controls that it reads.

A column has one value for each combination of the variables' values, in the order of `itertools.product`.
"""

import math
import operator
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from dsh_lsp.catalog.values.additions import NumberOptions, option_text
from dsh_lsp.export.host_expression import HOST_OPERATORS, Host
from dsh_lsp.export.refusal import Budget
from dsh_lsp.export.variables import Variable
from dsh_lsp.semantics.operators import ARITHMETIC, OPERATORS
from dsh_lsp.semantics.steps import Meter

if TYPE_CHECKING:
    from dsh_lsp.export.graph import Node

_SAMPLES = 12
_LONGEST_KEPT = 100_000
_HOST_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def ordered(variables: Iterable[Variable]) -> list[Variable]:
    """The one with the most values comes last, which makes tables short."""
    return sorted(variables, key=lambda variable: (variable.count, variable.name))


def count_of(variables: Iterable[Variable]) -> float:
    return math.prod(variable.count for variable in variables)


def state_at(variables: Iterable[Variable], index: int) -> dict[Variable, Any]:
    state = {}
    for variable in reversed(ordered(variables)):
        index, position = divmod(index, len(variable.values))
        state[variable] = variable.values[position]
    return state


def held_by_host(variable: Variable, value: Any) -> Any:
    """The host's option values are text, and its cleared box holds empty text."""
    if isinstance(variable.takes, NumberOptions):
        return option_text(value)
    return "" if value is None and variable.is_box else value


def host_value(expression: Host, state: dict[Variable, Any]) -> Any:
    if expression.operands:
        return HOST_OPERATORS[expression.op](*(host_value(operand, state) for operand in expression.operands))
    return held_by_host(expression.value, state[expression.value]) if expression.op == "ref" else expression.value


def node_value(node: "Node", known: dict[Any, Any]) -> Any:
    """`known` has the value of each variable, and gains that of each node."""
    if node.apply is None:
        return known[node.value] if node.op == "ref" else node.value
    if node not in known:
        known[node] = node.apply(*[node_value(operand, known) for operand in node.operands])
    return known[node]


class States:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._columns: dict[object, list[Any]] = {}

    def column(self, term: "Node | Host", over: Iterable[Variable] | None = None) -> list[Any]:
        """Over the term's own variables, unless more are given."""
        key = (term.text, term.variables) if isinstance(term, Host) else term
        if (column := self._columns.get(key)) is None:
            column = self._worked_out(term)
            if len(column) <= _LONGEST_KEPT:
                self._columns[key] = column
        block = 1  # The values for one combination of the variables that come earlier.
        for variable in reversed(ordered(over or ())):
            size = len(variable.values)
            if variable not in term.variables:
                starts = range(0, len(column), block)
                column = list(chain.from_iterable(column[start : start + block] * size for start in starts))
            block *= size
        return column

    def samples(self, node: "Node") -> list[tuple[dict[Variable, Any], float]]:
        """Some states of a number with its value in each: from all over its range, and more near both ends."""
        column = self.column(node)
        indexes = sorted((index for index, value in enumerate(column) if value is not None), key=column.__getitem__)
        near = [round(len(indexes) ** (step / _SAMPLES)) - 1 for step in range(_SAMPLES + 1)] if indexes else []
        chosen = {*indexes[:: len(indexes) // _SAMPLES + 1], *(indexes[at] for each in near for at in (each, ~each))}
        return [(state_at(node.variables, index), column[index]) for index in sorted(chosen)]

    def _worked_out(self, term: "Node | Host") -> list[Any]:
        if term.op == "ref":
            values: list[Any] = term.value.values
            self._budget.spend(len(values))
            return [held_by_host(term.value, value) for value in values] if isinstance(term, Host) else values
        if term.op == "lit":
            return [term.value]
        self._budget.spend(count_of(term.variables))
        columns = [self.column(operand, term.variables) for operand in term.operands]
        follows_host = isinstance(term, Host) or term.apply is HOST_OPERATORS.get(term.op)
        if term.op == "?:" and (follows_host or set(map(type, columns[0])) == {bool}):
            return [then if test else otherwise for test, then, otherwise in zip(*columns, strict=True)]
        if term.op in ARITHMETIC and set(map(type, chain(*columns))) == {float}:
            with suppress(ArithmeticError, ValueError, KeyError):  # The full operator below deals with these.
                result = list(map((_HOST_ARITHMETIC if follows_host else ARITHMETIC)[term.op], *columns))
                if math.isfinite(sum(result)):
                    return result
        apply: Any = HOST_OPERATORS[term.op] if isinstance(term, Host) else term.apply
        is_on_numbers = all(getattr(each, "kind", None) is float for each in term.operands)
        if term.op in OPERATORS and is_on_numbers and not follows_host:
            apply = partial(OPERATORS[term.op], Meter())  # That is quicker, and on numbers it takes no steps.
        return list(map(apply, *columns))
