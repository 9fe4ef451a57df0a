"""The nodes, objects and arrays of the plain card, from the templates of the card's program."""

from collections.abc import Iterator
from typing import Any

from dsh_lsp.catalog.fields import ListOf, Record, record_of
from dsh_lsp.catalog.shapes import Shape
from dsh_lsp.catalog.values import TypedNumber
from dsh_lsp.catalog.values.additions import NumberOptions, option_text
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.export.fields import FieldExporter, Scope, Varies
from dsh_lsp.export.graph import Node
from dsh_lsp.export.refusal import CannotLower
from dsh_lsp.export.variables import unreadable, variable_of_field
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.state import row_controls
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code
from dsh_lsp.runtime.submission import row_labels
from dsh_lsp.semantics.steps import LimitPassed
from dsh_lsp.semantics.templates import Array, Repeat, Text, Typed
from dsh_lsp.semantics.views import ITEM_INDEX
from dsh_lsp.syntax.json_writer import json_text

Json = dict[str, Any]

_MOST_COPIES = 20  # Of one node.
_WORK_PER_PART = 300
_KEPT = ("kind", "chart", "$schema")


def start_for_host(control: CardNode, value: Any) -> Any:
    """The host's option values are text."""
    return option_text(value) if isinstance(control.takes, NumberOptions) and value is not None else value


class NodeExporter:
    def __init__(self, card: FormulaCard, fields: FieldExporter) -> None:
        self._card = card
        self._fields = fields
        self._graph = fields.formulas.graph
        # By the identity of each object and array that is made. It is kept, so that no other gets that identity.
        self._origins: dict[int, tuple[object, JsonPath]] = {}

    def top_object(self, template: Json, record: Record, path: JsonPath) -> Json:
        """The spec or the `ask`, which cannot be copied for each value of a formula."""
        built: Json = {}
        for key, member in template.items():
            try:
                built |= self._object({key: member}, record, path, Scope({}, {}))
            except Varies as varies:
                self._fields.refuse(varies.place, varies.refusal)
        self._made(built, path)
        return built

    def origin_of(self, value: Any, path: JsonPath, origin: JsonPath) -> JsonPath:
        """The author's path for one below a value of the plain card, which came from `origin`."""
        for step in path:
            origin = self._origins.get(id(value), (None, origin))[1]
            if not (isinstance(value, list) or (isinstance(value, dict) and step in value)):
                return origin
            container: Any = value
            origin, value = (*origin, step) if isinstance(value, dict) else origin, container[step]
        return self._origins.get(id(value), (None, origin))[1]

    def _made(self, built: Any, path: JsonPath) -> Any:
        self._origins[id(built)] = built, path
        return built

    def _object(self, template: Json, record: Record, path: JsonPath, scope: Scope) -> Json:
        """`record` is the host's, so a key that it lacks is an addition."""
        built: Json = self._made({}, path)
        for key, member in template.items():
            if key in _KEPT:
                built[key] = member
            elif key in record.fields:
                if (value := self._part(member, record.fields[key].shape, (*path, key), scope)) is not None:
                    built[key] = value
            elif key != "at" and member is not False:
                help = "remove it, and say what the reader needs in a label or a text"
                self._fields.report(Place((*path, key), "key"), f"the host has no {code(key)} here", help)
        return built

    def _part(self, template: Any, shape: Shape, path: JsonPath, scope: Scope) -> Any:
        self._graph.budget.spend(_WORK_PER_PART)
        try:
            if isinstance(template, Text | Typed):
                return self._fields.value_of(template, shape, scope)
            if isinstance(template, Array) and isinstance(shape, ListOf):
                made = (self._items(item, shape.item, template.path, scope) for item in template.items)
                return self._made([item for items in made for item in items], template.path)
        except CannotLower as refusal:
            self._fields.refuse(self._fields.place, refusal)
            return None
        except LimitPassed as limit:
            self._fields.report(self._fields.place, f"this formula {limit}")
            return None
        if isinstance(template, dict) and isinstance(shape, Record):
            return self._object(template, shape, path, scope)
        return template

    def _items(self, template: Any, shape: Shape, path: JsonPath, scope: Scope) -> Iterator[Any]:
        """What one item of an array stands for."""
        if isinstance(template, Repeat):
            source = self._fields.formula(template.source, Place(template.path, "head"), scope)
            values = self._fields.formulas.inliner.items_of(source)
            if values is None and source.variables:
                raise self._fields.varies(source, "the host cannot add or remove items as {} changes")
            for value in values or ():
                yield from self._items(template.each, shape, template.path, scope.with_locals({template.name: value}))
        elif isinstance(template, dict) and "kind" in template:
            yield from self._copies(template, scope)
        else:
            yield self._part(template, shape, path, scope)

    def _copies(self, template: Json, scope: Scope, test: Node | None = None, room: int = _MOST_COPIES) -> list[Json]:
        """The node. If a field that the host cannot change has few values, a copy for each, which shows only then."""
        node, graph = template["at"], self._graph
        try:
            return [self._node(template, scope, test)]
        except Varies as varies:
            values = graph.few_values_of(varies.formula)
            has_controls = any(each.is_control for each in (node, *self._card.descendants_of(node)))
            if not values or len(values) > room or has_controls:
                self._fields.refuse(varies.place, varies.refusal)
                return []
            copies = []
            for value in map(graph.constant, values):
                inner = scope._replace(assumed={**scope.assumed, varies.formula: value})
                is_there = graph.is_exactly(varies.formula, value)
                is_there = graph.make("&&", test, is_there) if test else is_there
                copies += self._copies(template, inner, is_there, room // len(values))
            return copies

    def _node(self, template: Json, scope: Scope, test: Node | None) -> Json:
        node: CardNode = template["at"]
        if node.kind == "date":
            self._fields.report((*node.path, "kind"), "the host has no date picker")
            return {}
        left_out = (*(["visibleWhen"] if test else []), *(["id", "items", "template"] if node.is_list else []))
        own = {name: template[name] for name in node.raw if name in template and name not in left_out}
        built = self._object(own, record_of(node.model), node.path, scope)
        try:
            if test:
                if written := template.get("visibleWhen"):
                    test = self._graph.make("&&", self._fields.formula(written.code, Place(written.path), scope), test)
                built["visibleWhen"] = self._fields.formulas.condition(test).source
            if node.is_list:
                built |= self._list_fields(template, scope)
        except CannotLower as refusal:
            self._fields.refuse(Place(node.path, "head"), refusal)
        if node.is_control and not node.is_list:
            self._settle_control(node, built)
        return built

    def _settle_control(self, node: CardNode, built: Json) -> None:
        if node.has("initial"):
            built["initial"] = start_for_host(node, node.get("initial"))
            if built["initial"] is None:
                self._fields.report(node.path_of("initial"), "the host cannot start a control with no value")
        if isinstance(node.takes, TypedNumber) and node.get("required") and self._card.ask:
            self._fields.report(node.path_of("required"), "the host lets a reader submit an empty number box")
        for option in built.get("options", ()):
            option["value"] = option_text(option.get("value"))

    def _list_fields(self, template: Json, scope: Scope) -> Json:
        """Its `items` stay data, and its `template` reads their fields."""
        card, graph, node = self._card, self._graph, template["at"]
        if node in card.list_ids:
            formula = graph.constant(card.start[card.list_ids[node]])
        else:
            formula = self._fields.formula(card.items_of(node), Place(node.path_of("items"), "key"), scope)
        if formula.variables:
            raise self._fields.varies(formula, "the host's lists have fixed items, and these follow {}")
        rows, controls = formula.value, row_controls(card, node)
        if not (isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows)):
            raise CannotLower("the host's lists take one or more records as items")
        fields = {}
        for key in dict.fromkeys(key for row in rows for key in row):
            name = f"{node.item_name}.{key}"
            if key in controls:
                fields[key] = graph.reference(unreadable(name, f"a row's own control, {code(name)}"))
            else:
                fields[key] = graph.reference(variable_of_field(name, [row.get(key) for row in rows]))
        # The host has no `itemIndex`, so the items gain a field for it.
        index_key = next(key for size in range(len(fields) + 1) if (key := "index" + "_" * size) not in fields)
        index = variable_of_field(f"{node.item_name}.{index_key}", list(map(float, range(len(rows)))))
        item = graph.make("record", *fields.values(), value=tuple(fields))
        inner = scope.with_locals({node.item_name: item, ITEM_INDEX: graph.reference(index)})
        copies = self._copies(template["template"], inner)
        drawn = copies[0] if len(copies) == 1 else {"kind": "box", "children": copies}
        items = _items_for_host(rows, controls, template.get("itemLabel"))
        if index.name in json_text(drawn):
            items = [each | {index_key: at} for each, at in zip(items, index.given, strict=True)]
        return {"items": items, "template": drawn}


def _items_for_host(rows: list[Json], controls: dict[str, CardNode], label: str | None) -> list[Json]:
    items = [{key: value for key, value in row.items() if isinstance(value, float | str | bool)} for row in rows]
    for name, control in controls.items():
        if any(name not in item or control.takes.started_from(item[name]) != item[name] for item in items):
            raise CannotLower(f"the host cannot start {code(name)} outside its ends, or with no value")
        items = [item | {name: start_for_host(control, item[name])} for item in items]
    if controls and row_labels(items, label) != row_labels(rows, label):
        raise CannotLower("the host would name these rows otherwise in its message", "give the list an `itemLabel`")
    return items
