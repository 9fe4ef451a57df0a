"""A quick test that spares the commonest expressions all their lints: sums and products of whole numbers."""

import math
from collections.abc import Iterable

from dsh_lsp.semantics.domains import Domain
from dsh_lsp.syntax.expression import Expression

_ORDERINGS = ("<", "<=", ">", ">=")
_NO_ENDS = (math.inf, -math.inf)


class Screen:
    def __init__(self, domains: Iterable[Domain]) -> None:
        self._switches: set[object] = set()
        self._ends: dict[object, tuple[float, float]] = {}  # The range of each control that holds whole numbers.
        for domain in domains:
            if type(domain.start) is bool:
                self._switches.add(domain.name)
            elif (numbers := domain.range) and not domain.fractions:
                self._ends[domain.name] = numbers.lowest, numbers.highest

    def passes(self, expression: Expression) -> bool:
        """True only if the expression always gives a whole number, and each of its comparisons can be true or false."""
        is_number: list[bool] = []  # Each term is either a number or a boolean.
        for term in expression.terms:
            op, operands = term.op, term.operands
            if op == "lit":
                is_sound = type(term.value) is float and term.value.is_integer()
            elif op == "ref":
                is_sound = term.value in self._ends or term.value in self._switches
            elif op in ("+", "-", "*", "neg", "?:"):
                is_sound = is_number[-1] and (op == "neg" or is_number[operands[-2].index])
            elif op == "%":
                is_sound = is_number[operands[0].index] and self._ends.get(operands[1].value, (0,))[0] > 0
            elif op in _ORDERINGS:
                (low, high), limit = self._ends.get(operands[0].value, _NO_ENDS), operands[1].value
                is_sound = type(limit) is float and low < limit < high
            else:
                return False
            if not is_sound:
                return False
            is_number.append(term.value in self._ends if op == "ref" else op not in _ORDERINGS)
        return bool(is_number) and is_number[-1]
