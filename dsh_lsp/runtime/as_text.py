"""A card's view as readable text."""

from itertools import zip_longest
from typing import Any

from dsh_lsp.runtime.session import Session
from dsh_lsp.runtime.submission import ShownControl, View, children_of

_STATE_MARKS = {"done": "[x]", "current": "[>]"}
_CUT = "(the rest is left out: it is too long)"


def card_text(session: Session, view: View) -> str:
    printer = _Printer(session)
    lines = [view["title"], *filter(None, [printer.text(view, "description")]), ""]
    lines += printer.nodes(view["nodes"], None) + ([_CUT] if view.get("isCut") else [])
    return "\n".join([*lines, "", view["ask"]["prompt"]] if "ask" in view else lines)


def _indented(lines: list[str]) -> list[str]:
    return ["  " + line for text in lines for line in text.split("\n")]


def _table(rows: list[list[str]]) -> list[str]:
    from wcwidth import wcswidth

    columns = [[" ".join(cell.split()) for cell in column] for column in zip_longest(*rows, fillvalue="")]
    widths = [max(map(wcswidth, column)) for column in columns]
    padded = (
        [cell + " " * (width - wcswidth(cell)) for cell in column]
        for column, width in zip(columns, widths, strict=True)
    )
    return [" | ".join(row).rstrip() for row in zip(*padded, strict=True)]


class _Printer:
    def __init__(self, session: Session) -> None:
        self._session = session

    def _rich(self, value: Any) -> str:
        return self._session.without_markup([value] if isinstance(value, str) else value)

    def text(self, view: View, name: str, form: str = "{}") -> str:
        shown = self._rich(view.get(name) or "")
        return form.format(shown) if shown else ""

    def _plotted(self, number: float | None) -> str:
        return "(gap)" if number is None else self._session.number_text(number)

    def nodes(self, views: list[View], row: int | None) -> list[str]:
        return [line for view in views for line in self._node(view, row) + ([_CUT] if view.get("isCut") else [])]

    def _node(self, view: View, row: int | None) -> list[str]:
        text = self.text
        match view["kind"]:
            case "list":
                headers = [" | ".join(view["columns"])] if "columns" in view else []
                rows = (self.nodes([drawn], index) for index, drawn in enumerate(view["rows"]) if drawn)
                return [*headers, *(line for lines in rows for line in lines)]
            case "chart":
                return [*self._chart(view), *(self._control(view, row) if "id" in view else [])]
            case _ if "id" in view:
                return self._control(view, row)
            case "section":
                heading = filter(None, [text(view, "title", "## {}"), text(view, "description")])
                return [*heading, *_indented(self.nodes(view["children"], row))]
            case "tabs":
                tabs = (
                    [f"[{text(tab, 'label')}]", *_indented(self.nodes(tab["children"], row))] for tab in view["tabs"]
                )
                return [line for lines in tabs for line in lines]
        return self._display(view) or self.nodes(children_of(view), row)

    def _display(self, view: View) -> list[str]:
        text = self.text
        match view["kind"]:
            case "heading":
                return [f"## {text(view, 'text')}"]
            case "text":
                return [text(view, "text")]
            case "divider":
                return ["-" * 24]
            case "callout" | "badge":
                return [f"({view.get('tone', 'neutral')}) {text(view, 'text')}"]
            case "stat":
                return [f"{text(view, 'label')}: {text(view, 'value')}{text(view, 'hint', ' ({})')}"]
            case "progress":
                percent = f"{int(view['value'] + 0.5)}%" if "value" in view else "–"
                return [f"{text(view, 'label') or 'Progress'}: {percent}"]
            case "table":
                lines = _table([view["columns"], *(list(map(self._rich, row)) for row in view["rows"])])
                return [
                    f"{line}  <" if index == view.get("highlight") and index >= 0 else line
                    for index, line in enumerate(lines, -1)
                ]
            case "keyValue":
                return [f"{text(pair, 'label')}: {text(pair, 'value')}" for pair in view["items"]]
            case "steps" | "timeline":
                return [
                    f"{_STATE_MARKS.get(step.get('state'), '[ ]')} {text(step, 'time', '{} ')}{text(step, 'label')}"
                    + text(step, "description", " - {}")
                    for step in view["items"]
                ]
            case "codeblock":
                return [*filter(None, [text(view, "title")]), *_indented([view["code"]])]
            case "quote":
                return [f"> {text(view, 'text')}{text(view, 'cite', ' - {}')}"]
            case "sparkline":
                return ["(sparkline) " + ", ".join(map(self._plotted, view["values"]))]
            case "image":
                return [f"(image) {view['alt'] + ' ' if view.get('alt') else ''}<{view['src']}>"]
            case "link":
                return [f"{text(view, 'text')} <{view['href']}>"]
        return []

    def _chart(self, view: View) -> list[str]:
        kind, plotted = view["chart"], self._plotted
        rows = view.get("rows", []) + view.get("series", [])[: 1 if kind in ("pie", "donut") else None]
        named = [(row.get("name") or row.get("label") or f"Series {index}", row) for index, row in enumerate(rows, 1)]
        if kind == "scatter":
            body = [
                f"{name}: " + " ".join(f"({plotted(dot.get('x'))}, {plotted(dot.get('y'))})" for dot in row["points"])
                for name, row in named
            ]
        else:
            body = _table([["", *view["categories"]], *([name, *map(plotted, row["values"])] for name, row in named)])
        body += [f"(line) {line.get('label', '')} at {plotted(line.get('value'))}" for line in view.get("lines", ())]
        axes = [f"{axis}: {view[axis + 'Label']}" for axis in "xy" if axis + "Label" in view]
        notes = [
            f"{kind} chart",
            *(["stacked"] if view.get("stacked") else []),
            *filter(None, [view.get("unit")]),
            *axes,
        ]
        return [f"({', '.join(notes)})", *_indented(body)]

    def _control(self, view: View, row: int | None) -> list[str]:
        control = ShownControl(self._session.card.nodes[view["at"]], view, row)
        label = self.text(view, "label") or control.label
        unit = f" {view['unit']}" if "unit" in view and view["kind"] != "chart" else ""
        lines = [f"{label} [{control.key} = {control.submitted or ''}]{unit}"]
        takes = control.node.takes
        chosen = [] if control.value is None else takes.picked(control.value)
        for option, choice, fields in zip(
            view.get("options", ()), takes.choices, control.node.each("options"), strict=False
        ):
            has_markup = fields.record.fields["label"].shape.markup
            texts = [
                self.text(option, "label") if has_markup else "".join(option["label"]),
                self.text(option, "description"),
            ]
            lines.append(f"  ({'x' if choice in chosen else ' '}) {' - '.join(filter(None, texts))}")
        return lines
