"""Bounds on the numbers that terms can have. Where they rule a fault out, no values need to be tried."""

import math
from collections.abc import Mapping

from dsh_lsp.lints.domains import Domain
from dsh_lsp.syntax.expression_tree import Term

Range = tuple[float, float]

_ANY = (-math.inf, math.inf)
_DEEPEST = 8


def may_be_zero(term: Term, domains: Mapping[str, Domain]) -> bool:
    low, high = _range(term, domains, _DEEPEST)
    return not (low > 0 or high < 0)


def _range(term: Term, domains: Mapping[str, Domain], depth: int) -> Range:
    """Rounding is monotonic, so the ends of a sum, product or quotient come from the ends of its operands."""
    if term.op == "lit" and isinstance(term.value, float):
        return term.value, term.value
    if term.op == "ref" and (domain := domains.get(str(term.value))):
        return domain.low, domain.high
    if not depth or term.op not in ("neg", "+", "-", "*", "/", "?:"):
        return _ANY
    operands = [_range(operand, domains, depth - 1) for operand in term.operands[-2:]]
    (a, b), (c, d) = operands[0], operands[-1]
    if not math.isfinite(a + b + c + d) or (term.op == "/" and c <= 0 <= d):
        return _ANY
    match term.op:
        case "neg":
            ends = [-a, -b]
        case "+":
            ends = [a + c, b + d]
        case "-":
            ends = [a - d, b - c]
        case "*":
            ends = [a * c, a * d, b * c, b * d]
        case "/":
            ends = [a / c, a / d, b / c, b / d]
        case _:
            ends = [a, b, c, d]
    return min(ends), max(ends)


def is_guarded(division: Term, terms: tuple[Term, ...]) -> bool:
    """Whether it stands where a test of its divisor, a name, rules 0 out: `n ? a / n : 0` and `n > 0 ? a / n : 0`."""
    divisor, term = division.operands[1], division
    while term.parent >= 0 and divisor.op == "ref":
        parent = terms[term.parent]
        if parent.op == "?:" and term is not parent.operands[0]:
            test, comparison = parent.operands[0], "!="
            if len(test.operands) == 2 and test.operands[1].op == "lit" and test.operands[1].value == 0:
                test, comparison = test.operands[0], test.op
            excludes_zero = ("!=", ">", "<") if term is parent.operands[1] else ("==", "<=", ">=")
            if test.op == "ref" and test.value == divisor.value and comparison in excludes_zero:
                return True
        term = parent
    return False
