"""A card as readable text, with its values filled in."""

from typing import Any

from dsh_lsp.catalog import display, layout
from dsh_lsp.catalog.charts import Chart
from dsh_lsp.catalog.shapes import RichString
from dsh_lsp.compiler.checked import Fields, Site
from dsh_lsp.runtime.evaluate import Scope, render, show
from dsh_lsp.runtime.session import Instance, Session, label_of
from dsh_lsp.syntax.javascript import parse_number
from dsh_lsp.syntax.markup import parse_markup, without_markup

_STATE_MARKS = {"done": "[x]", "current": "[>]"}


def card_text(session: Session) -> str:
    spec, ask = session.card.spec, session.card.ask
    assert spec
    lines = [spec.get("title"), *filter(None, [_shown(spec.get("description"), session.scope)]), ""]
    lines += [line for child in session.children(None) for line in _lines(session, child)]
    return "\n".join([*lines, "", ask.get("prompt")] if ask else lines)


def _shown(value: Any, scope: Scope) -> str:
    if isinstance(value, Site):
        has_markup = isinstance(value.shape, RichString) and value.shape.markup
        return render(value.rich, scope, (lambda run: without_markup(parse_markup(run))) if has_markup else str)
    return show(value)


def _plotted(value: Site | float, scope: Scope) -> str:
    number = parse_number(render(value.rich, scope)) if isinstance(value, Site) else value
    return "(gap)" if number is None else show(number)


def _indented(lines: list[str]) -> list[str]:
    return ["  " + line for text in lines for line in text.split("\n")]


def _table(rows: list[list[str]]) -> list[str]:
    from wcwidth import wcswidth

    rows = [[" ".join(cell.split()) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    padded = [[cell + " " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows]
    return [" | ".join(row).rstrip() for row in padded]


def _lines(session: Session, instance: Instance) -> list[str]:
    node, scope, _ = instance

    def text(name: str, fields: Fields = node, form: str = "{}") -> str:
        shown = _shown(fields.get(name), scope)
        return form.format(shown) if shown else ""

    def inside(group: Fields = node) -> list[str]:
        children = [child for child in session.children(instance) if child.node.path[: len(group.path)] == group.path]
        return [line for child in children for line in _lines(session, child)]

    if issubclass(node.model, Chart):
        return [*_chart(node, scope), *(_control(session, instance) if node.is_control else [])]
    if node.is_control:
        return _control(session, instance)
    match node.instance:
        case layout.Section():
            return [*filter(None, [text("title", form="## {}"), text("description")]), *_indented(inside())]
        case layout.Tabs():
            return [line for tab in node.each("tabs") for line in [f"[{text('label', tab)}]", *_indented(inside(tab))]]
        case display.Heading():
            return [f"## {text('text')}"]
        case display.Paragraph():
            return [text("text")]
        case display.Divider():
            return ["-" * 24]
        case display.Callout() | display.Badge():
            return [f"({node.get('tone') or 'neutral'}) {text('text')}"]
        case display.Stat():
            return [f"{text('label')}: {text('value')}{text('hint', form=' ({})')}"]
        case display.Progress():
            return [f"{text('label') or 'Progress'}: {int(node.get('value') + 0.5)}%"]
        case display.Table():
            return _table([node.get("columns"), *([_shown(cell, scope) for cell in row] for row in node.get("rows"))])
        case display.KeyValue():
            return [f"{text('label', pair)}: {text('value', pair)}" for pair in node.each("items")]
        case display.Steps() | display.Timeline():
            return [
                f"{_STATE_MARKS.get(step.get('state'), '[ ]')} {text('time', step, '{} ')}{text('label', step)}"
                + text("description", step, " - {}")
                for step in node.each("items")
            ]
        case display.Codeblock():
            return [*filter(None, [text("title")]), *_indented([node.get("code")])]
        case display.Quote():
            return [f"> {text('text')}{text('cite', form=' - {}')}"]
        case display.Sparkline():
            return ["(sparkline) " + ", ".join(_plotted(value, scope) for value in node.get("values"))]
        case display.Image():
            return [f"(image) {text('alt', form='{} ')}<{node.get('src')}>"]
        case display.Link():
            return [f"{text('text')} <{node.get('href')}>"]
    return inside()


def _chart(chart: Fields, scope: Scope) -> list[str]:
    kind = chart.raw["chart"]
    rows = chart.each("rows") + chart.each("series")[: 1 if kind in ("pie", "donut") else None]
    names = [row.get("name") or row.get("label") or f"Series {index}" for index, row in enumerate(rows, 1)]
    if kind == "scatter":
        dots = [" ".join(f"({show(p.get('x'))}, {show(p.get('y'))})" for p in row.each("points")) for row in rows]
        body = [f"{name}: {points}" for name, points in zip(names, dots, strict=True)]
    else:
        cells = [
            [name, *(_plotted(v, scope) for v in row.get("values"))] for name, row in zip(names, rows, strict=True)
        ]
        body = _table([["", *chart.get("categories")], *cells])
    return [f"({kind} chart)", *_indented(body)]


def _control(session: Session, instance: Instance) -> list[str]:
    node, value = instance.node, session.value_of(instance)
    label = _shown(node.get("label"), instance.scope) or label_of(node, instance.scope)
    lines = [f"{label} [{instance.key} = {node.takes.submitted(value) or ''}]"]
    chosen = node.takes.picked(value)
    for option in node.each("options"):
        mark = "x" if option.get("value") in chosen else " "
        texts = filter(None, (_shown(option.get(name), instance.scope) for name in ("label", "description")))
        lines.append(f"  ({mark}) {' - '.join(texts)}")
    return lines
