"""Charts that leave data out, or misstate it."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from dsh_lsp.catalog.values import FreeText
from dsh_lsp.compiler.checked import Card, CardNode, Fields, Site
from dsh_lsp.lints.context import NodeContext
from dsh_lsp.lints.probe import Probe
from dsh_lsp.lints.trials import Trial, Trials
from dsh_lsp.model.findings import Finding, Rule, TextFinding, example
from dsh_lsp.model.fixes import Remove, unsafe_fix
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import quoted
from dsh_lsp.runtime.starting import starting_scope
from dsh_lsp.semantics.host import evaluate, render, show
from dsh_lsp.syntax.javascript import parse_number, trim
from dsh_lsp.syntax.rich_text import RichText

_PERCENT = '{"kind": "chart", "chart": "bar", "valueFormat": "percent", "categories": ["A", "B"],\n    "series": '

NON_NUMERIC_VALUE = Rule(
    "non-numeric-value",
    "warning",
    """A string in a chart or sparkline is not a number, and leaves a silent gap.

    The string is rendered, trimmed and read as one JavaScript number, so `$5`, `1,200`, `5%` and `{= a } * 2` are
    gaps. A blank string is taken as a gap that was meant.""",
    wrong=example('{"kind": "sparkline", "values": [900, "1,200"]}'),
    right=example('{"kind": "sparkline", "values": [900, 1200]}'),
)
MISLEADING_CHART = Rule(
    "misleading-chart",
    "warning",
    """A chart does not show what its data says.

    A pie or donut draws only its first series, leaves negative values out, and has six colours, so a seventh slice
    merges with the first. Values print with two decimals at most, so very small ones all read 0. Axes start at 0, so
    dots at years or the like all fall into one column. Of these, a card with formulas has only the first fault.

    `percent` adds a sign but does not multiply by 100. Values below 1 get a warning if they add up to 1, and otherwise
    only a hint, since a fee may well be 0.2%.""",
    wrong=example(_PERCENT + '[{"values": [0.25, 0.75]}]}'),
    right=example(_PERCENT + '[{"values": [25, 75]}]}'),
)

_MOST_SLICES = 32
_COLOURS = 6
_AXES = {"x": "column", "y": "row"}  # Dots with the same x form a column, and dots with the same y a row.
_DOT_WIDTH = 0.03  # This is a fraction of the length of an axis.
# Smaller values print as 0.
_LEAST_PERCENT = 0.05
_LEAST_NUMBER = 0.005


class NotANumber(NamedTuple):
    rich: RichText


class Fractions(NamedTuple):
    """A chart's shares of a whole are given as fractions. `values` has them by their paths."""

    values: dict[JsonPath, float]


def non_numeric_value(rich: RichText, probes: list[Probe]) -> Iterator[TextFinding]:
    if len(probes) < len(rich.embeds) or (len(rich.parts) == 1 and probes and not probes[0].types[-1] & {str, bool}):
        return
    for trial in _simple_trials(probes[0]) if probes else [None]:
        scope = trial.scope if trial else {}
        text = render(rich, scope)
        if not trim(text) or parse_number(text) is not None:
            continue
        # An undefined value has its own rule, and what a reader types cannot be known.
        domains = probes[0].context.domains.values() if probes else ()
        is_typed = any(isinstance(domain.takes, FreeText) and scope[domain.name] == text for domain in domains)
        if is_typed or any(evaluate(embed.expression, scope) is None for embed in rich.embeds):
            continue
        help = "write a bare number, and set the unit with `valueFormat` or the series' name"
        if trial:
            help = f"{trial.given()}it gives {quoted(text)}; make it one expression for a number"
        message = f"{quoted(text)} is not a number, so the chart has a gap here"
        yield TextFinding(NON_NUMERIC_VALUE, 0, len(rich.text), message, help, fact=NotANumber(rich))
        return


def _simple_trials(probe: Probe) -> Iterator[Trial]:
    trials = Trials(probe)
    return trials.each(probe.expression.root, among=trials.simple_tables())


def misleading_chart(card: Card, node: CardNode, place: NodeContext) -> Iterator[Finding]:
    if node.raw.get("chart") in ("pie", "donut") and node.each("series"):
        yield from _misleading_pie(node, place)
    points = [point for series in node.each("series") for point in series.each("points")]
    for axis, line in _AXES.items() if points else ():
        values = [point.get(axis) for point in points if point.get(axis) is not None]
        yield from _crowded_dots(node, axis, line, values)
        yield from _all_zero(node, values)
    rows = [row for row in node.each("series") + node.each("rows") if "values" in row.values]
    cells = {(*row.path_of("values"), index): value for row in rows for index, value in enumerate(row.values["values"])}
    fixed = {path: value for path, value in cells.items() if isinstance(value, float)}
    if node.get("valueFormat") == "percent" and (finding := fractions(node, _at_start(card, rows), fixed)):
        yield finding
    elif len(fixed) == len(cells):  # If some values are computed, a reader may well make those larger.
        yield from _all_zero(node, list(fixed.values()))


def _at_start(card: Card, rows: list[Fields]) -> list[list[float]]:
    start = starting_scope(card)

    def plotted(value: Site | float) -> float | None:
        return parse_number(render(value.rich, start)) if isinstance(value, Site) else value

    return [[number for number in map(plotted, row.each("values")) if number is not None] for row in rows]


def extra_series(pie: CardNode) -> Iterator[Finding]:
    for other in pie.each("series")[1:2]:
        removal = unsafe_fix("remove this series and its values", Remove(other.path))
        message = f"a {pie.raw['chart']} draws only its first series, so this one is left out"
        yield MISLEADING_CHART.at(Place(other.path, "head"), message, "use a bar chart, or one chart each", removal)


def _misleading_pie(node: CardNode, place: NodeContext) -> Iterator[Finding]:
    yield from extra_series(node)
    kind, first = node.raw["chart"], node.each("series")[0]
    drawn = []
    for index, value in enumerate(first.values.get("values", ())[:_MOST_SLICES]):
        if not isinstance(value, float) or value > 0:
            drawn.append(index)
        if negative := _negative_slice(value, place):
            size, given = negative
            message = f"{given}a {kind} leaves out {show(size)}, from its legend too"
            yield MISLEADING_CHART.at((*first.path_of("values"), index), message, "a bar chart can show it")
    names = node.values.get("categories", ())
    for one, other in pairwise([*drawn, *drawn[:1]]):
        if one != other and (one - other) % _COLOURS == 0 and max(one, other) < len(names) and None not in names:
            message = f"the slices {quoted(names[one])} and {quoted(names[other])} touch, and have the same colour"
            help = f"a {kind} has only {_COLOURS} colours; merge the smallest slices, or use a bar chart"
            yield MISLEADING_CHART.at((*node.path_of("categories"), max(one, other)), message, help)
            return


def _negative_slice(value: Site | float | None, place: NodeContext) -> tuple[float, str] | None:
    """Returns a negative value that the slice can have, with a description of the control values that produce it."""
    size, given = value, ""
    if isinstance(value, Site):
        rich = value.rich
        size = parse_number(rich.text)
        if rich.is_one_expression:
            context = place.context(rich, value.shape)
            expression = rich.embeds[0].expression
            trials = Trials(Probe(rich.embeds[0], rich, context)) if context.can_try(expression) else None
            if trials and (trial := trials.find(expression.root, _is_negative, trials.simple_tables())):
                size, given = parse_number(show(trial.value)), trial.given()
    return (size, given) if isinstance(size, float) and size < 0 else None


def _is_negative(value: float | str | bool | None) -> bool:
    return (parse_number(show(value)) or 0) < 0


def _crowded_dots(node: CardNode, axis: str, line: str, values: list[float]) -> Iterator[Finding]:
    if values and 0 < max(values) - min(values) < _DOT_WIDTH * max(map(abs, values)):
        low, high = show(min(values)), show(max(values))
        message = f"the {axis} axis starts at 0, so the dots from {low} to {high} all fall into one {line}"
        help = "use a line chart with these as categories" if axis == "x" else "plot the differences from a baseline"
        yield MISLEADING_CHART.at(node.path_of("chart"), message, help)


def _all_zero(node: CardNode, values: list[float]) -> Iterator[Finding]:
    least = _LEAST_PERCENT if node.get("valueFormat") == "percent" else _LEAST_NUMBER
    if 0 < (largest := max(map(abs, values), default=0.0)) < least:
        message = f"no value is larger than {show(largest)}, so every tick and tooltip reads 0"
        help = "multiply the values by 1,000 or more, and name the unit in the series"
        yield MISLEADING_CHART.at(node.path_of("chart"), message, help)


def fractions(node: CardNode, grid: list[list[float]], fixed: dict[JsonPath, float]) -> Finding | None:
    numbers = [number for row in grid for number in row]
    if not (all(0 <= number <= 1 for number in numbers) and any(number % 1 for number in numbers)):
        return None
    sample = max(number for number in numbers if number < 1)
    message = f"`percent` does not multiply by 100, so {show(sample)} is shown as {sample:.1f}%"
    path = node.path_of("valueFormat")
    if _are_shares(grid) or _are_shares(list(zip(*grid, strict=False))) or _are_shares([numbers]):
        fact = Fractions(fixed) if len(fixed) == len(numbers) else None
        return MISLEADING_CHART.at(path, message, "these add up to 1; give them from 0 to 100", fact=fact)
    finding = MISLEADING_CHART.at(path, message, "if these are fractions, give them from 0 to 100")
    # Values that all read 0% are wrong, whatever was meant.
    return finding if max(numbers) < _LEAST_PERCENT else finding._replace(severity="hint")


def _are_shares(groups: Sequence[Sequence[float]]) -> bool:
    """Whether each adds up to 1, but for what rounding its members to two decimals can lose."""
    return all(len(group) > 1 and math.isclose(sum(group), 1, abs_tol=0.011) for group in groups)
