"""What submitting a card sends, worked out from its view."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.semantics.host import show
from dsh_lsp.syntax.javascript import trim

View = dict[str, Any]  # Each node in it has its index in the card as `at`.


class ShownControl(NamedTuple):
    node: CardNode
    view: View
    row: int | None = None
    row_label: str | None = None

    @property
    def key(self) -> str:
        """How users name a control: `id`, or `id[row]`."""
        return f"{self.node.id}" if self.row is None else f"{self.node.id}[{self.row}]"

    @property
    def value(self) -> Any:
        return self.view.get("value")

    @property
    def label(self) -> str:
        """With its markup characters, as the host sends it."""
        return trim("".join(self.view.get("label", ""))) or stand_in_label(self.node)

    @property
    def submitted(self) -> str | None:
        return "" if self.value is None else self.node.takes.submitted(self.value)


def stand_in_label(node: CardNode) -> str:
    """What the submitted message calls a control whose label is missing or blank."""
    return node.model.unlabelled or node.id or ""


def row_labels(items: Sequence[Any], item_label: str | None) -> list[str]:
    """What the message calls each row. One key serves all: `itemLabel`, else the first that holds a string."""
    records = [item if isinstance(item, Mapping) else {} for item in items]
    strings = (key for record in records for key, value in record.items() if isinstance(value, str))
    key = item_label or next(strings, None)
    labels = (record.get(key) for record in records)
    return [show(label) if isinstance(label, str | float | bool) else f"[{row}]" for row, label in enumerate(labels)]


def children_of(view: View) -> list[View]:
    """Of any node but a list. A tab that is not open counts as visible."""
    groups = view.get("tabs") or (view["columns"] if view["kind"] == "columns" else [view])
    return [child for group in groups for child in group.get("children", ())]


def controls_in(
    card: Card, views: list[View], row: int | None = None, label: str | None = None
) -> Iterator[ShownControl]:
    """The visible controls, depth first."""
    for view in views:
        if view["kind"] == "list":
            labels = row_labels(view["items"], view.get("itemLabel"))
            if card.has_formulas:  # A row that the reader has just added has no name yet.
                labels = [text if trim(text) else f"[{index}]" for index, text in enumerate(labels)]
            for index, drawn in enumerate(view["rows"]):
                yield from controls_in(card, [drawn] if drawn else [], index, labels[index])
        elif "id" in view:
            yield ShownControl(card.nodes[view["at"]], view, row, label)
        else:
            yield from controls_in(card, children_of(view), row, label)


def blocks_submit(card: Card, control: ShownControl) -> bool:
    """In a card with formulas, so does a box whose number or date is outside its ends."""
    value, takes = control.value, control.node.takes
    if control.view.get("required") and (value is None or not takes.is_filled(value)):
        return True
    has_ends = card.has_formulas and value is not None and control.view["kind"] in ("number", "date")
    return has_ends and not control.view.get("min", value) <= value <= control.view.get("max", value)


def message_of(view: View, controls: list[ShownControl], note: str) -> str | None:
    """None if there is nothing to send."""
    lines = []
    for control in controls:
        if (text := control.submitted) is not None:
            lines.append(f"- {'' if control.row_label is None else control.row_label + ' / '}{control.label}: {text}")
    lines += [f"- {result['label']}: {result['value']}" for result in view["ask"].get("results", ())]
    if trim(note) and view["submit"].get("allowNote"):
        lines.append(f"note: {trim(note)}")
    return "\n".join([f"[Intelligent UI] {view['title']}", *lines]) if lines else None
