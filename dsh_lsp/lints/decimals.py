"""How many decimals the host can print for a term. It prints a double in full, so its binary digits decide."""

import math

from dsh_lsp.lints.probe import Probe, constant
from dsh_lsp.syntax.expression_tree import Term, Value

_DEEPEST = 32
_ALWAYS_WHOLE = 2.0**52  # A double this large has no room for a fraction.
_POWERS_OF_TEN = [10.0**power for power in range(16)]


def is_whole_throughout(probe: Probe) -> bool:
    """Whether every term is a whole number. This quick test spares most expressions the analysis below."""
    context = probe.context
    if "/" in probe.operators or context.rows or context.has_fractions:
        return False
    return all([term.value % 1 == 0 for term in probe.terms if type(term.value) is float])


def most_decimals(term: Term, probe: Probe) -> float:
    """How many decimals the term's value can print with. Infinite if nothing is known.

    A whole number of halves, quarters or the like is exact in a double, and so are sums and products of such numbers.
    Divided by 10, 25 or 1000, it is the double nearest to a short decimal, and prints as that.
    """
    divisor = constant(term.operands[1]) if term.op == "/" else None
    if isinstance(divisor, float) and divisor.is_integer() and divisor:
        needed = next((power for power in range(16) if 10**power % int(divisor) == 0), math.inf)
        return _halvings(term.operands[0], probe) + needed
    return _halvings(term, probe)


def _halvings(term: Term, probe: Probe, depth: int = _DEEPEST) -> float:
    """Returns an n for which every value of the term is a whole multiple of 1 / 2**n."""
    if term.op == "lit":
        return _halvings_of(term.value)
    if term.op == "ref":
        if domain := probe.domain(term):
            return max(map(_halvings_of, domain.fractions), default=0)
        rows = probe.context.rows
        return max(_halvings_of(scope[str(term.value)]) for scope in rows.scopes) if rows else math.inf
    if _drops_fraction(term, probe):
        return 0
    if not depth or term.op not in ("neg", "+", "-", "%", "*", "?:"):
        return math.inf
    counts = [_halvings(operand, probe, depth - 1) for operand in term.operands[-2:]]
    return sum(counts) if term.op == "*" else max(counts)


def _halvings_of(value: Value) -> int:
    return value.as_integer_ratio()[1].bit_length() - 1 if isinstance(value, float) and math.isfinite(value) else 0


def _drops_fraction(term: Term, probe: Probe) -> bool:
    """Whether the term is one of the two ways to round with the host's operators.

    They are `x - x % 1`, and adding a huge number and subtracting it again.
    """
    if term.op != "-":
        return False
    left, right = term.operands
    if right.op == "%":
        return constant(right.operands[1]) == 1 and probe.bare_source(right.operands[0]) == probe.bare_source(left)
    return _rounds_by_adding(term)


def _rounds_by_adding(term: Term) -> bool:
    huge = constant(term.operands[1]) if term.op == "-" else None
    left = term.operands[0] if isinstance(huge, float) and huge >= _ALWAYS_WHOLE else None
    return left is not None and left.op == "+" and constant(left.operands[1]) == huge


def is_blank_on_purpose(division: Term) -> bool:
    """Whether the division is by 0 on purpose.

    An expanded formula hides the digits that a figure lacks that way, and writes `0/0` for no value.
    """
    above, below = division.operands
    if below.op == "/" and constant(below.operands[0]) == 1:
        below = below.operands[1]
    is_chosen = division.parent >= 0 and constant(above) == constant(below) == 0
    return is_chosen or (constant(above) is not None and _rounds_by_adding(below))


def is_rounded(term: Term, probe: Probe) -> bool:
    """Whether the author has chosen how many decimals the term has."""
    return term.op == "/" and constant(term.operands[1]) in _POWERS_OF_TEN and _drops_fraction(term.operands[0], probe)
