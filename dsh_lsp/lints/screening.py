"""A quick test that spares the commonest expressions all their lints.

They are sums and products of whole numbers, perhaps chosen by a switch, an option or a threshold.
"""

import math
from collections.abc import Iterable

from dsh_lsp.catalog.values import OneOption
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Term

_ORDERINGS = ("<", "<=", ">", ">=")
_NO_ENDS = (math.inf, -math.inf)


class Screen:
    def __init__(self, domains: Iterable[Domain]) -> None:
        self._types: dict[object, type] = {}  # The type of each control that an expression may read.
        self._ends: dict[object, tuple[float, float]] = {}  # The range of each control that holds whole numbers.
        self._options: dict[object, tuple[str, ...]] = {}
        for domain in domains:
            if type(domain.start) is bool:
                self._types[domain.name] = bool
            elif isinstance(domain.takes, OneOption):
                self._types[domain.name], self._options[domain.name] = str, domain.takes.choices
            elif (numbers := domain.range) and not domain.fractions:
                self._types[domain.name], self._ends[domain.name] = float, (numbers.lowest, numbers.highest)

    def passes(self, expression: Expression, *, is_plotted: bool) -> bool:
        """True only if the expression always gives a number, and compares a control only with what it can be.

        The number has to be whole, unless it is plotted.
        """
        types: list[type] = []  # The type of each term so far.
        for term in expression.terms:
            op, operands = term.op, term.operands
            result: type = float
            if op == "lit":
                result = type(term.value)
                is_sound = term.value.is_integer() if type(term.value) is float else result is str
            elif op == "ref":
                result, is_sound = self._types.get(term.value, object), term.value in self._types
            elif op in ("+", "-", "*", "neg"):
                is_sound = types[operands[0].index] is types[-1] is float
            elif op == "?:":
                is_sound = types[operands[0].index] is not str and types[operands[1].index] is types[-1] is float
            elif op == "%" or (op == "/" and is_plotted):
                is_sound = types[operands[0].index] is types[-1] is float and self._is_positive(operands[1])
            elif len(operands) != 2 or operands[0].op != "ref" or operands[1].op != "lit":
                return False
            elif op in _ORDERINGS:
                (low, high), limit = self._ends.get(operands[0].value, _NO_ENDS), operands[1].value
                result, is_sound = bool, type(limit) is float and low < limit < high
            else:
                is_option = operands[1].value in self._options.get(operands[0].value, ())
                result, is_sound = bool, is_option and op in ("==", "!=")
            if not is_sound:
                return False
            types.append(result)
        return bool(types) and types[-1] is float

    def _is_positive(self, term: Term) -> bool:
        lowest = term.value if term.op == "lit" else self._ends.get(term.value, (0.0,))[0]
        return isinstance(lowest, float) and lowest > 0
