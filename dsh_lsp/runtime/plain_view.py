"""The view of a plain card, in the form that `semantics.views` gives for a card with formulas."""

from collections.abc import Callable
from typing import Any

from dsh_lsp.catalog.shapes import Plotted
from dsh_lsp.compiler.checked import Card, CardNode, Fields, Site
from dsh_lsp.runtime.starting import item_scope
from dsh_lsp.semantics.host import Scope, evaluate, holds, render, show
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import parse_number
from dsh_lsp.syntax.rich_text import Run

ValueOf = Callable[[CardNode, int | None], Value]  # A control's value, given its row if it is in a list.


def plain_view(card: Card, scope: Scope, value_of: ValueOf) -> dict[str, Any]:
    assert card.spec
    viewer = _PlainViewer(card, value_of)
    view = {"title": card.spec.get("title"), "nodes": viewer.view(card.spec.get("controls"), scope, None)}
    view["description"] = viewer.view(card.spec.get("description"), scope, None)
    if ask := card.ask:
        view |= {"ask": {"prompt": ask.get("prompt")}, "submit": {"allowNote": ask.get("allowNote")}}
    return view


class _PlainViewer:
    def __init__(self, card: Card, value_of: ValueOf) -> None:
        self._card = card
        self._value_of = value_of

    def view(self, value: Any, scope: Scope, row: int | None) -> Any:
        if isinstance(value, Site):
            return parse_number(render(value.rich, scope)) if isinstance(value.shape, Plotted) else _parts(value, scope)
        if isinstance(value, Fields):
            return self._fields(value, scope, row)
        if isinstance(value, list):
            views = ((item, self.view(item, scope, row)) for item in value)
            return [view for item, view in views if view is not None or type(item) is not int]
        is_node_index = type(value) is int  # A JSON number is a float.
        return self._node(self._card.nodes[value], scope, row) if is_node_index else value

    def _fields(self, fields: Fields, scope: Scope, row: int | None) -> dict[str, Any]:
        names = (name for name in fields.record.fields if name not in ("visibleWhen", "template"))
        return {name: self.view(value, scope, row) for name in names if (value := fields.get(name)) is not None}

    def _node(self, node: CardNode, scope: Scope, row: int | None) -> dict[str, Any] | None:
        if (condition := node.get("visibleWhen")) and not holds(condition.rich, scope):
            return None
        view: dict[str, Any] = {key: node.raw[key] for key in ("kind", "chart") if key in node.raw}
        view |= self._fields(node, scope, row) | {"at": node.index}
        if node.is_list:
            scopes = ({**scope, **item_scope(node, item)} for item in node.each("items"))
            view["rows"] = [self.view(node.get("template"), inner, index) for index, inner in enumerate(scopes)]
        elif node.is_control:
            view["value"] = self._value_of(node, row)
        return view


def _parts(site: Site, scope: Scope) -> list[str]:
    parts = [""]
    for part in site.rich.parts:
        if isinstance(part, Run):
            parts[-1] += part.text
        else:
            parts += show(evaluate(part.expression, scope)), ""
    return parts
