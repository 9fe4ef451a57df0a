"""What can be proved about the numbers that terms have. Where that rules a fault out, no values need to be tried."""

import math
from collections.abc import Iterator, Mapping
from itertools import islice, product

from dsh_lsp.lints.probe import COMPARISONS, Probe, constant
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.syntax.expression_tree import Term, Value

Bounds = tuple[float, float]

_ANY = (-math.inf, math.inf)
_DEEPEST = 8
_ALWAYS_WHOLE = 2.0**52  # A double this large has no room for a fraction.
_MONOTONIC = ("round", "floor", "ceil", "trunc", "min", "max", "exp")
_MONOTONIC_FROM_0 = ("abs", "sqrt", "**")
_MOST_CORNERS = 64
_POWERS_OF_TEN = [10.0**power for power in range(16)]


def bounds_of(term: Term, domains: Mapping[str, Domain]) -> Bounds:
    """The lowest and the highest number that the term can have. They are infinite where nothing is known."""
    return _bounds(term, domains, _DEEPEST)


def _may_be_zero(term: Term, domains: Mapping[str, Domain]) -> bool:
    low, high = _bounds(term, domains, _DEEPEST)
    return not (low > 0 or high < 0)


def _bounds(term: Term, domains: Mapping[str, Domain], depth: int) -> Bounds:
    """Rounding is monotonic, so the ends of a sum, product or quotient come from the ends of its operands."""
    term = term.meant
    if term.op == "lit" and isinstance(term.value, float):
        return term.value, term.value
    if term.op == "ref" and (domain := domains.get(str(term.value))) and domain.range:
        return domain.range.lowest, domain.range.highest
    if depth and term.op == "call":
        return _bounds_of_call(term, [_bounds(operand, domains, depth - 1) for operand in term.operands], domains)
    if not depth or term.op not in ("neg", "+", "-", "*", "/", "%", "?:"):
        return _ANY
    operands = [_bounds(operand, domains, depth - 1) for operand in term.operands[-2:]]
    (a, b), (c, d) = operands[0], operands[-1]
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
            ends = [math.nan] if c <= 0 <= d else [a / c, a / d, b / c, b / d]
        case "%":  # A remainder has the sign of its left side, and is smaller than either side.
            largest = max(abs(c), abs(d))
            ends = [max(min(a, 0), -largest), min(max(b, 0), largest)]
        case _:
            ends = [a, b, c, d]
    return _ANY if any(map(math.isnan, ends)) else (min(ends), max(ends))


def _bounds_of_call(call: Term, operands: list[Bounds], domains: Mapping[str, Domain]) -> Bounds:
    """Most functions have their extremes at the corners, so long as what they are given is not negative."""
    assert call.apply
    if call.value == "number" and (domain := domains.get(str(call.operands[0].meant.value))) and domain.takes.choices:
        results = [call.apply(choice) for choice in domain.takes.choices]
    elif call.value in _MONOTONIC or (call.value in _MONOTONIC_FROM_0 and operands[0][0] >= 0):
        results = [call.apply(*corner) for corner in islice(product(*operands), _MOST_CORNERS + 1)]
    else:
        return (0, math.inf) if call.value in ("abs", "sqrt", "count") else _ANY
    numbers = [result for result in results if isinstance(result, float)]
    return (min(numbers), max(numbers)) if len(results) == len(numbers) <= _MOST_CORNERS else _ANY


def may_have_no_result(call: Term, domains: Mapping[str, Domain]) -> bool:
    """Of a root, a logarithm or a power."""
    (low, _), (last_low, last_high) = (_bounds(call.operands[index], domains, _DEEPEST) for index in (0, -1))
    if call.value == "log":
        return low <= 0 or (len(call.operands) > 1 and last_low <= 1)
    if call.value == "**":
        return low <= 0 and not (last_low >= 0 and (low == 0 or (last_low == last_high and last_low % 1 == 0)))
    return call.value == "sqrt" and low < 0


def may_divide_by_zero(division: Term, probe: Probe) -> bool:
    """A test above it may rule 0 out: `n ? a / n : 0`, or `n - m > 0 ? a / (n - m) : 0`."""
    domains, divisor = probe.context.domains, division.operands[1]
    if not _may_be_zero(divisor, domains):
        return False
    tested = [factor for term in _known_not_to_be_zero(division, probe) for factor in (term, *factors_of(term))]
    causes = (cause for factor in factors_of(divisor) for cause in _causes_of_zero(factor, domains))
    return not any(_are_alike(divisor, term) for term in tested) and any(
        _may_be_zero(cause, domains) and not any(_are_alike(cause, term) for term in tested) for cause in causes
    )


def factors_of(product: Term) -> Iterator[Term]:
    """It is 0 just when one of them is."""
    stack = [product]
    while stack:
        term = stack.pop().meant
        if term.op in ("*", "neg", "/"):
            stack += term.operands[:1] if term.op == "/" else term.operands
        else:
            yield term


def _causes_of_zero(factor: Term, domains: Mapping[str, Domain]) -> list[Term]:
    """The `(1 + r) ** n - 1` of compound interest is 0 only where `r` or `n` is."""
    power = _beside_one(factor, "-")
    rate = power and power.value == "**" and _beside_one(power.operands[0].meant, "+")
    if power and rate and _bounds(rate, domains, _DEEPEST)[0] >= -1:
        return [*factors_of(rate), *factors_of(power.operands[1])]
    return [factor]


def _beside_one(term: Term, op: str) -> Term | None:
    """The other operand, if the term has this operator and an operand that is 1."""
    others = [operand.meant for operand in term.operands if constant(operand.meant) != 1]
    return others[0] if term.op == op and len(others) == 1 and others[0].op != "lit" else None


def _known_not_to_be_zero(at: Term, probe: Probe) -> Iterator[Term]:
    for parent, term in probe.ancestry(at):
        if parent.op == "?:" and term is not parent.operands[0]:
            test, comparison = parent.operands[0].meant, "!="
            if test.op in COMPARISONS and constant(test.operands[1]) == 0:
                test, comparison = test.operands[0], test.op
            if comparison in (("!=", ">", "<") if term is parent.operands[1] else ("==", "<=", ">=")):
                yield test


def _are_alike(first: Term, second: Term) -> bool:
    stack = [(first, second)]
    while stack:
        a, b = (term.meant for term in stack.pop())
        if (a.op, a.value, len(a.operands)) != (b.op, b.value, len(b.operands)):
            return False
        stack += zip(a.operands, b.operands, strict=True)
    return True


def is_whole_throughout(probe: Probe) -> bool:
    """A quick test that spares most expressions the closer look below."""
    context = probe.context
    if "/" in probe.operators or "call" in probe.operators or context.rows or context.has_fractions:
        return False
    return all([term.value % 1 == 0 for term in probe.terms if type(term.value) is float])


def most_decimals(term: Term, probe: Probe) -> float:
    """How many decimals the term's value can print with. Infinite if nothing is known.

    A whole number of halves, quarters or the like is exact in a double, and so are sums and products of such numbers.
    Divided by 10, 25 or 1000, it is the double nearest to a short decimal, and prints as that.
    """
    term = term.meant
    divisor = constant(term.operands[1].meant) if term.op == "/" else None
    if isinstance(divisor, float) and divisor.is_integer() and divisor:
        needed = next((power for power in range(16) if 10**power % int(divisor) == 0), math.inf)
        return _halvings(term.operands[0], probe) + needed
    return _halvings(term, probe)


def _halvings(term: Term, probe: Probe, depth: int = 4 * _DEEPEST) -> float:
    """The term's values are whole multiples of 1 halved this many times."""
    term = term.meant
    if term.op == "lit":
        return _halvings_of(term.value)
    if term.op == "ref":
        if domain := probe.domain(term):
            return max(map(_halvings_of, domain.fractions), default=0)
        rows = probe.context.rows
        return max(_halvings_of(scope[str(term.value)]) for scope in rows.scopes) if rows else math.inf
    if _drops_fraction(term, probe):
        return 0
    if depth and term.op == "call" and term.value in ("abs", "min", "max", "clamp"):
        return max(_halvings(operand, probe, depth - 1) for operand in term.operands)
    if not depth or term.op not in ("neg", "+", "-", "%", "*", "?:"):
        return math.inf
    counts = [_halvings(operand, probe, depth - 1) for operand in term.operands[-2:]]
    return sum(counts) if term.op == "*" else max(counts)


def _halvings_of(value: Value) -> int:
    return value.as_integer_ratio()[1].bit_length() - 1 if isinstance(value, float) and math.isfinite(value) else 0


def _drops_fraction(term: Term, probe: Probe) -> bool:
    """The host has two ways to a whole number: `x - x % 1`, and adding a huge number and taking it away again."""
    if term.op == "call":
        return term.value in ("floor", "ceil", "trunc", "count") or (term.value == "round" and len(term.operands) == 1)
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
    """An expanded formula hides the digits that a figure lacks by dividing by 0, and writes `0/0` for no value."""
    above, below = division.operands
    if below.op == "/" and constant(below.operands[0]) == 1:
        below = below.operands[1]
    is_chosen = division.parent >= 0 and constant(above) == constant(below) == 0
    return is_chosen or (constant(above) is not None and _rounds_by_adding(below))


def is_rounded(term: Term, probe: Probe) -> bool:
    """Whether the author has chosen how many decimals the term has."""
    term = term.meant
    if term.op == "call":
        return term.value in ("round", "number")
    return term.op == "/" and constant(term.operands[1]) in _POWERS_OF_TEN and _drops_fraction(term.operands[0], probe)
