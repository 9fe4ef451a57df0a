"""Charts that leave data out, or misstate it."""

import re
from collections.abc import Iterator

from dsh_lsp.compiler.checked import Card, CardNode, Site
from dsh_lsp.lints.context import NodeContext
from dsh_lsp.lints.probe import Probe
from dsh_lsp.model.findings import Finding, Rule, TextFinding, example
from dsh_lsp.model.fixes import Remove, SetValue, TextFix, replacement, unsafe_fix
from dsh_lsp.model.places import Place
from dsh_lsp.model.wording import code, quoted
from dsh_lsp.runtime.evaluate import evaluate, render, show
from dsh_lsp.runtime.session import starting_scope
from dsh_lsp.syntax.expression import parse_expression
from dsh_lsp.syntax.javascript import parse_number, trim
from dsh_lsp.syntax.rewrites import grouped
from dsh_lsp.syntax.rich_text import RichText, Run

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

    A pie or donut draws only its first series, and leaves negative values out. `percent` adds a sign but does not
    multiply by 100.""",
    wrong=example(_PERCENT + '[{"values": [0.25, 0.75]}]}'),
    right=example(_PERCENT + '[{"values": [25, 75]}]}'),
)

_DECORATION = re.compile(r"^\s*[$¥￥€£]\s*|\s*[%％元]\s*$|(?<=\d),(?=\d{3}(?!\d))")


def non_numeric_value(rich: RichText, probes: list[Probe]) -> Iterator[TextFinding]:
    if len(probes) < len(rich.embeds) or (len(rich.parts) == 1 and probes and not probes[0].types[-1] & {str, bool}):
        return
    for trial in probes[0].trials(40) if probes else [None]:
        scope = trial.scope if trial else {}
        text = render(rich, scope)
        # An undefined value has its own rule, and free text cannot be known.
        if not trim(text) or parse_number(text) is not None or text == "text":
            continue
        if any(evaluate(embed.expression, scope) is None for embed in rich.embeds):
            continue
        help = "write a bare number, and set the unit with `valueFormat` or the series' name"
        if trial:
            evidence = probes[0].evidence(trial).replace("the card shows", "it gives")
            help = f"{evidence}; make it one expression for a number"
        message = f"{quoted(text)} is not a number, so the chart has a gap here"
        yield TextFinding(NON_NUMERIC_VALUE, 0, len(rich.text), message, help, _as_number(rich))
        return


def _as_number(rich: RichText) -> TextFix | None:
    pieces = (part.text if isinstance(part, Run) else grouped(part.expression.text) for part in rich.parts)
    source = "".join(pieces)
    if not rich.embeds:
        new = _DECORATION.sub("", source)
        is_good = parse_number(new) is not None
    else:
        source = trim(re.sub(r"^\s*[$¥￥€£]|[%％元]\s*$", "", source))
        expression, new = parse_expression(source), f"{{= {source} }}"
        is_good = len(rich.parts) > 1 and not expression.problems and set(expression.names) == rich.names
    return replacement(f"write {code(new)}", 0, len(rich.text), new, safe=False) if is_good else None


def misleading_pie(node: CardNode, place: NodeContext) -> Iterator[Finding]:
    kind, series = node.raw.get("chart"), node.each("series")
    if kind not in ("pie", "donut") or not series:
        return
    if len(series) > 1:
        head, removal = Place(series[1].path, "head"), unsafe_fix("remove it", Remove(series[1].path))
        message = f"a {kind} draws only its first series, so this one is left out"
        yield MISLEADING_CHART.at(head, message, "use a bar chart, or one chart each", removal)
    for index, value in enumerate(series[0].values.get("values", ())[:32]):
        for size, given in _slice_sizes(value, place):
            if size is not None and size < 0:
                message = f"{given}a {kind} leaves out {show(size)}, from its legend too"
                yield MISLEADING_CHART.at((*series[0].path_of("values"), index), message, "a bar chart can show it")
                break


def _slice_sizes(value: Site | float | None, place: NodeContext) -> Iterator[tuple[float | None, str]]:
    """Each with the values that give it."""
    if not isinstance(value, Site):
        yield value, ""
    elif not value.rich.embeds:
        yield parse_number(value.rich.text), ""
    elif (context := place.context(value.rich, value.shape)).can_try(value.rich.embeds[0].expression):
        probe = Probe(value.rich.embeds[0], value.rich, context)
        for trial in probe.trials(40):
            yield parse_number(render(value.rich, trial.scope)), probe.given(trial)


def fractions_as_percent(card: Card, node: CardNode) -> Iterator[Finding]:
    if node.get("valueFormat") != "percent":
        return
    start = starting_scope(card)

    def number(value: Site | float | None) -> float | None:
        return parse_number(render(value.rich, start)) if isinstance(value, Site) else value

    rows = node.each("series") + node.each("rows")
    cells = [(row, index, value) for row in rows for index, value in enumerate(row.values.get("values", ()))]
    numbers = [found for *_, value in cells if (found := number(value)) is not None]
    if numbers and all(0 <= found <= 1 for found in numbers) and any(found % 1 for found in numbers):
        sample = max(found for found in numbers if found < 1)
        message = f"`percent` does not multiply by 100, so {show(sample)} is shown as {sample:.1f}%"
        fix = None
        if all(isinstance(value, float) for *_, value in cells):
            changes = (SetValue((*row.path_of("values"), i), float(f"{value * 100:.12g}")) for row, i, value in cells)
            fix = unsafe_fix("multiply the values by 100", *changes)
        yield MISLEADING_CHART.at(node.path_of("valueFormat"), message, "give the values from 0 to 100", fix)
