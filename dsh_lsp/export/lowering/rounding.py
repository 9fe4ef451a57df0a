"""The operand of a rounding or of a chart. Only here may a number be approximated, and then every state is checked."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from dsh_lsp.export.graph import Node, type_seen_in
from dsh_lsp.export.host_expression import Host, all_of, build, choose, reference
from dsh_lsp.export.lowering.arithmetic import rounded_units
from dsh_lsp.export.lowering.figures import MOST_UNITS
from dsh_lsp.export.refusal import CannotLower
from dsh_lsp.export.states import MOST_CHECKED, count_of, differences, held_by_host, state_at
from dsh_lsp.semantics.intervals import INF, Interval
from dsh_lsp.semantics.numbers import rounded

if TYPE_CHECKING:
    from dsh_lsp.export.lowering.values import Lowering

Result = TypeVar("Result")

_MOST_DIGITS = 12
_MOST_EXCEPTIONS = 4  # States that get their own value, because the host would round them the other way.
_CHART_ERROR = 1e-9  # As a share of the highest value.


def digits_of(node: Node) -> int:
    if node.op != "lit" or not (node.kind is float and node.bounds.is_whole and abs(node.value) <= _MOST_DIGITS):
        raise CannotLower(f"the host needs the count of digits to be a constant from -{_MOST_DIGITS} to {_MOST_DIGITS}")
    return int(node.value)


def with_rounded_operand(lowering: "Lowering", x: Node, digits: int, use: Callable[[Host, Interval], Result]) -> Result:
    """Gives `use` the exact operand, or if that fails, ever closer approximations."""
    count, is_plain = count_of(x.variables), lowering.graph.is_plain
    try:
        exact = lowering.number(x)
        if count > lowering.graph.few and (count == INF or is_plain or x.bounds.peak * 10.0**digits < MOST_UNITS):
            return use(exact, x.bounds)
        if count > MOST_CHECKED:
            raise _too_many_digits()
        column, bounds = _values(lowering, x, digits)
        return use(_mended(lowering, x, exact, column, bounds, digits), bounds)
    except CannotLower as refusal:
        if is_plain or count > MOST_CHECKED:
            raise
        column, bounds = _values(lowering, x, digits)
        # Its error should be unlikely to tip any state, and must be well within the tolerance for a half.
        precision = min(0.02 / count, 1e-7) / max(bounds.peak * 10.0**digits, 1)
        tried = set()
        for each in (precision, precision * 1e-3, precision * 1e-6):
            with suppress(CannotLower):
                if (candidate := lowering.number(x, each)).text not in tried:
                    tried.add(candidate.text)
                    use(candidate, bounds)  # Checking takes long, so it first has to fit.
                    return use(_mended(lowering, x, candidate, column, bounds, digits), bounds)
        raise refusal from None


def plotted(lowering: "Lowering", x: Node) -> Host:
    try:
        return lowering.number(x)
    except CannotLower:
        if count_of(x.variables) > MOST_CHECKED:
            raise
        column, candidate = lowering.graph.states.column(x), None
        room = _CHART_ERROR * type_seen_in(column, x.type).numbers.peak
        for precision in (_CHART_ERROR / 10, _CHART_ERROR / 1e4):
            with suppress(CannotLower):
                candidate = lowering.number(x, precision)
                found = lowering.graph.states.column(candidate, x.variables)
                if not differences(found, column, lambda a, b: a is not b if None in (a, b) else abs(a - b) > room):
                    return candidate
        raise


def _values(lowering: "Lowering", x: Node, digits: int) -> tuple[list[Any], Interval]:
    column = lowering.graph.states.column(x)
    bounds = type_seen_in(column, x.type).numbers
    if bounds.peak * 10.0**digits >= MOST_UNITS:
        raise _too_many_digits()
    return column, bounds._replace(decimals=x.bounds.decimals)


def _mended(lowering: "Lowering", x: Node, lowered: Host, column: list[Any], bounds: Interval, digits: int) -> Host:
    """The operand, once it is seen to round as the card does in every state."""
    if bounds.is_whole and lowering.agrees(lowered, x, column, lambda value: value):
        return lowered
    scale = 10.0**digits
    counts = lowering.graph.states.column(rounded_units(lowered, bounds, digits, lowered), x.variables)

    def differs(count: Any, true: Any) -> bool:
        if count is None or true is None:
            return count is not true
        is_whole = count == round(count)
        return not is_whole or (abs(count - true * scale) > 0.4 and count != round(rounded(true, digits) * scale))

    if len(wrong := differences(counts, column, differs)) > _MOST_EXCEPTIONS:
        raise CannotLower("the host's arithmetic would round this figure otherwise", "show fewer digits")
    for index in wrong:
        state = state_at(x.variables, index).items()
        is_there = all_of(*(build("==", reference(each), held_by_host(each, value)) for each, value in state))
        lowered = choose(is_there, column[index] and rounded(column[index], digits), lowered)
    return lowered


def _too_many_digits() -> CannotLower:
    help = "show fewer decimals or a larger unit, or narrow the controls' ranges"
    return CannotLower("this figure can need more than 14 digits, which the host cannot round", help)
