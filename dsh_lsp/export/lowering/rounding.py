"""The operand of a rounding or of a chart. Only here may a number be approximated, and then every state is checked."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from dsh_lsp.export import checking, refusal
from dsh_lsp.export.graph import Graph, Node, type_seen_in
from dsh_lsp.export.host_expression import Host, all_of, build, choose, reference
from dsh_lsp.export.lowering.arithmetic import MOST_UNITS, rounded_units
from dsh_lsp.export.lowering.conditions import error_of
from dsh_lsp.export.states import count_of, held_by_host, state_at
from dsh_lsp.semantics.intervals import INF, Interval
from dsh_lsp.semantics.numbers import rounded

if TYPE_CHECKING:
    from dsh_lsp.export.lowering.values import Lowering

Result = TypeVar("Result")
Use = Callable[[Host, Interval, Host | None], Result]  # Takes the operand, its bounds, and its error.

_MOST_EXCEPTIONS = 4  # States that get their own value, because the host would round them the other way.


def digits_of(node: Node) -> int:
    if node.op != "lit" or not (node.kind is float and node.bounds.is_whole and abs(node.value) <= 12):
        raise refusal.CannotLower("the host needs the count of digits to be a constant from -12 to 12")
    return int(node.value)


def with_rounded_operand(lowering: "Lowering", x: Node, digits: int, use: Use[Result]) -> Result:
    """Gives `use` the exact operand, or if that fails, ever closer approximations."""
    graph, count, scale, first_refusal = lowering.graph, count_of(x.variables), 10.0**digits, None
    if count > graph.few and (count == INF or graph.is_plain or x.bounds.peak * scale < MOST_UNITS):
        with suppress(refusal.CannotLower):  # The error matters only if terms of over nine digits cancel to a half.
            return use(lowering.number(x), x.bounds, error_of(lowering, x, scale, 1e-6))
        try:
            return use(lowering.number(x), x.bounds, None)
        except refusal.CannotLower:
            if graph.is_plain or count > checking.MOST_CHECKED:
                raise
    values = graph.states.column(x) if count <= checking.MOST_CHECKED else []
    bounds = type_seen_in(values, x.type).numbers
    if bounds.peak * scale >= MOST_UNITS:
        raise refusal.too_many_digits()
    # An error should be unlikely to tip any state, and must be well within the tolerance for a half.
    precision, tried = min(0.02 / count, 1e-7) / max(bounds.peak * scale, 1), set()
    for each in (None,) if graph.is_plain else (None, precision, precision * 1e-3, precision * 1e-6):
        own = bounds._replace(decimals=INF if each else x.bounds.decimals)
        try:
            if (candidate := lowering.number(x, each)).text not in tried:
                tried.add(candidate.text)
                use(candidate, own, None)  # Checking takes long, so it first has to fit.
                return use(_mended(graph, x, candidate, values, own, digits), own, None)
        except refusal.CannotLower as error:
            first_refusal = first_refusal or error
    raise first_refusal or refusal.no_such_function(x)


def _mended(graph: Graph, x: Node, lowered: Host, values: list[Any], bounds: Interval, digits: int) -> Host:
    """The operand, once it is seen to round as the card does in every state."""
    wrong = checking.misrounded(graph, rounded_units(lowered, bounds, digits, None, is_signed=True), x, values, digits)
    if len(wrong) > _MOST_EXCEPTIONS:
        raise refusal.CannotLower("the host's arithmetic would round this figure otherwise", "show fewer digits")
    for index in wrong:
        state = state_at(x.variables, index).items()
        is_there = all_of(*(build("==", reference(each), held_by_host(each, value)) for each, value in state))
        lowered = choose(is_there, values[index] and rounded(values[index], digits), lowered)
    return lowered


def plotted(lowering: "Lowering", x: Node) -> Host:
    try:
        return lowering.number(x)
    except refusal.CannotLower:
        with suppress(refusal.CannotLower):
            candidate = lowering.number(x, checking.CHART_ERROR / 1000)
            if count_of(x.variables) <= checking.MOST_CHECKED and checking.is_close(lowering.graph, candidate, x):
                return candidate
        raise
