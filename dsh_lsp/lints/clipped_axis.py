"""Value axes whose labels the host cuts into other numbers."""

import math
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import islice
from typing import NamedTuple

from dsh_lsp.compiler.checked import CardNode, Site
from dsh_lsp.lints.context import NodeContext
from dsh_lsp.lints.probe import written
from dsh_lsp.model.caches import cached
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.wording import quoted, series
from dsh_lsp.semantics.checker import rough_range
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.host import Scope, holds, render
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import parse_number
from dsh_lsp.syntax.rich_text import RichText

_BARS = '{"kind": "chart", "chart": "bar", "categories": ["2025", "2026"],\n    '

CLIPPED_AXIS = Rule(
    "clipped-axis",
    "warning",
    """The host cuts the start off a label on a chart's value axis, so that it reads as another number.

    A label has room for about six digits, decimals included: `$229,976.00` reads `976.00`, and `-$120.00` loses its
    sign. The labels divide the axis into quarters and are not rounded, so data up to 100,001 gives `25,000.25`.
    Exactly where the cut falls depends on the reader's font.

    The chart is tried at the start, with each control that it reads moved alone, and with all of them at their ends.
    A card with formulas never gets this warning, because dsh-lsp draws it, with labels that fit.""",
    wrong=example(_BARS + '"valueFormat": "currency", "series": [{"name": "Sales", "values": [180000, 240000]}]}'),
    right=example(_BARS + '"series": [{"name": "Sales, in $1,000", "values": [180, 240]}]}'),
)

# These widths are in the units of the host's picture, whose font size is 11. They are Helvetica's, which lie
# between those of the system fonts of Windows and macOS.
_ROOM = 39
_DIGIT_WIDTH = 6.12
_OTHER_WIDTHS = {",": 3.06, ".": 3.06, "-": 3.66, "%": 9.78}
_TICK_SHARES = (1, 0, 0.75, 0.5, 0.25)  # The ends first, since an author knows those numbers.
_LONGEST_FIT = 999_999  # No larger number fits beside the axis.
_MOST_TERMS = 20_000  # How many terms are evaluated for one chart.
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)  # With digits enough for any double.


class _Clipping(NamedTuple):
    label: str
    seen: str
    moved: tuple[tuple[str, Value], ...]  # The controls that have to be moved to show it.


def clipped_axis(node: CardNode, place: NodeContext) -> Iterator[Finding]:
    if not (entries := _plotted_on_axis(node)):
        return
    value_format = node.get("valueFormat")
    if node.has("valueFormat") and value_format is None:
        return
    if not (clipping := _first_clipping(entries, value_format, place)):
        return
    message = f"the host cuts the axis label {quoted(clipping.label)}, so the reader sees {quoted(clipping.seen)}"
    help = "a label has room for about six digits; divide the values by 1,000 or more, and name the unit in the series"
    if value_format == "currency":
        help += ", in place of `currency`, whose cents take two of those digits"
    if clipping.moved:
        settings = series([f"{name} = {written(value)}" for name, value in clipping.moved], "and")
        help = f"this happens with {settings}: {help}"
    yield CLIPPED_AXIS.at(node.path_of("chart"), message, help)


def _plotted_on_axis(node: CardNode) -> tuple[float | RichText, ...]:
    """Returns the values on the chart's value axis.

    There are none if it has no such axis, or if a mistake leaves the axis's extent unknown.
    """
    all_series = node.values.get("series", ())
    if None in all_series:
        return ()
    match node.written("chart"):
        case "bar" | "line" | "area":
            entries = [entry for each in all_series for entry in each.values.get("values", [None])]
        case "scatter":
            entries = [point and point.get("y") for each in all_series for point in each.values.get("points", [None])]
        case _:
            return ()
    return () if None in entries else tuple([entry.rich if isinstance(entry, Site) else entry for entry in entries])


@cached
def _first_clipping(
    entries: tuple[float | RichText, ...], value_format: str | None, place: NodeContext
) -> _Clipping | None:
    fixed = [entry for entry in entries if not isinstance(entry, RichText)]
    texts = [entry for entry in entries if isinstance(entry, RichText)]
    read = [*texts, *place.guards]
    names = {name for rich in read for name in rich.names}
    domains = [domain for domain in place.domains if domain.name in names]
    rows = place.rows.scopes if place.rows else [{}]
    start: Scope = {domain.name: domain.start for domain in domains}
    if any(rich.problems for rich in read) or names.difference(start, rows[0]):
        return None
    if _surely_fits(fixed, texts, domains, value_format):
        return None
    terms = sum(len(embed.expression.terms) for rich in read for embed in rich.embeds)
    trials = ((moved, {**start, **row, **moved}) for moved in _moves(domains) for row in rows)
    for moved, scope in islice(trials, _MOST_TERMS // max(terms, 1) + 1):
        if not all(holds(guard, scope) for guard in place.guards):
            continue
        live = (parse_number(render(rich, scope)) for rich in texts)
        for tick in _ticks([*fixed, *(number for number in live if number is not None)]):
            label = _label(tick, value_format)
            if seen := _misreading(label):
                return _Clipping(label, seen, tuple(moved.items()))
    return None


def _surely_fits(fixed: list[float], texts: list[RichText], domains: list[Domain], value_format: str | None) -> bool:
    """Whether the widest label within the values' bounds fits. That spares most charts the trials."""
    if not all(rich.is_one_expression for rich in texts):
        return False
    by_name = {domain.name: domain for domain in domains}
    ends = [0.0, *fixed]
    for rich in texts:
        ends += rough_range(rich.embeds[0].expression.root, by_name)[:2]
    largest = max(map(abs, ends))
    if largest > _LONGEST_FIT:
        return False
    widest = 10 ** len(str(int(largest + 1))) - 0.11  # This has as many digits as the largest, and both decimals.
    return not _misreading(_label(-widest if min(ends) < 0 else widest, value_format))


def _moves(domains: list[Domain]) -> Iterator[dict[str, Value]]:
    """Ways to move the controls from their start. The simplest come first, since they make the clearest evidence."""
    yield {}
    for domain in domains:
        yield from ({domain.name: value} for value in domain.samples if value != domain.start)
    ranges = [(domain, domain.range) for domain in domains if domain.range]
    for target in (math.inf, -math.inf):
        ends = [(domain, numbers.closest(target)) for domain, numbers in ranges]
        yield {domain.name: end for domain, end in ends if end not in (None, domain.start)}


def _ticks(values: list[float]) -> list[float]:
    """Returns the ticks of the host's axis, which includes 0 and ends exactly at the data's extremes."""
    low, high = min([0.0, *values]), max([0.0, *values])
    return [low * (1 - share) + high * share for share in _TICK_SHARES]


def _label(tick: float, value_format: str | None) -> str:
    """Returns a tick's label as the host prints it in English and Chinese."""
    last_digit = Decimal("0.1" if value_format == "percent" else "0.01")
    size = _ROUNDING.quantize(Decimal(repr(abs(tick))), last_digit)
    sign = "-" if tick < 0 else ""
    if value_format == "currency":
        return f"{sign}${size:,f}"
    if value_format == "percent":
        return f"{sign}{size:f}".removesuffix(".0") + "%"
    return f"{sign}{size:,f}".rstrip("0").removesuffix(".")


def _misreading(label: str) -> str | None:
    """Returns what remains of a clipped label, if that reads as another number.

    A character is lost once over half of it is cut off.
    """
    widths = [_OTHER_WIDTHS.get(character, _DIGIT_WIDTH) for character in label]
    overhang, lost = sum(widths) - _ROOM, 0
    while overhang > widths[lost] / 2:
        overhang -= widths[lost]
        lost += 1
    return None if label[:lost] in ("", "$") else label[lost:].removeprefix(",")
