"""A card with formulas as the arguments of a plain card, or the findings that say why there is none."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from dsh_lsp.catalog.card import MAX_SPEC_BYTES, Ask, Spec
from dsh_lsp.catalog.fields import ListOf, Record, record_of
from dsh_lsp.catalog.shapes import Condition, Plotted, RichString, Shape
from dsh_lsp.catalog.values import TypedNumber
from dsh_lsp.catalog.values.additions import NumberOptions, option_text
from dsh_lsp.compiler.card import check_card
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.compiler.request import Request
from dsh_lsp.export.formulas import Formulas
from dsh_lsp.export.graph import Node
from dsh_lsp.export.inlining import Locals
from dsh_lsp.export.markup import Part, field_text
from dsh_lsp.export.refusal import CannotLower, OutOfWork
from dsh_lsp.export.variables import unreadable, variable_of_field
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.check import once_each
from dsh_lsp.formulas.constants import TODAY
from dsh_lsp.formulas.program import templates_of
from dsh_lsp.formulas.state import row_controls
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import code, codes
from dsh_lsp.semantics.code import Code
from dsh_lsp.semantics.rules import FORMULA_LIMIT
from dsh_lsp.semantics.steps import LimitPassed, deep_recursion
from dsh_lsp.semantics.templates import Array, Repeat, Text, Typed
from dsh_lsp.semantics.views import ITEM_INDEX, Viewer
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.javascript import length
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.syntax.rich_text import parse_rich_text

_MOST_COPIES = 20  # Of one node.
_WORK_PER_PART = 300


class Export(NamedTuple):
    arguments: Any  # None if there are findings.
    findings: list[Finding]


def export_card(card: FormulaCard, request: Request) -> Export:
    """For a card without errors."""
    assert card.spec
    exporter = _Exporter(card)
    try:
        with deep_recursion():
            arguments, spec = exporter.arguments(request)
    except OutOfWork:
        message = "exporting this card takes too long, so the formulas from here on were not tried"
        help = "use larger steps, or fewer powers, roots and logarithms"
        return Export(None, once_each([*exporter.findings, FORMULA_LIMIT.at(exporter.place, message, help)]))
    findings = once_each(exporter.findings or exporter.refused_by_host(arguments, spec, request))
    if findings or card.spec.path[len(request.path) :] != ("source",):
        return Export(None if findings else arguments, findings)
    return Export(
        {("source" if k == "spec" else k): json_text(v) if k == "spec" else v for k, v in arguments.items()}, []
    )


class _Varies(Exception):
    """A formula follows a control where the host takes only a constant. Its node may be copied for each value."""

    def __init__(self, node: Node, place: Place, refusal: CannotLower) -> None:
        self.node, self.place, self.refusal = node, place, refusal


class _Scope(NamedTuple):
    locals: Locals
    assumed: Mapping[Node, Node]  # The constant that each of these formulas has in this copy of a node.


class _Exporter:
    def __init__(self, card: FormulaCard) -> None:
        self.findings: list[Finding] = []
        self.place = Place(card.spec.path if card.spec else (), "head")  # Of the formula at hand.
        self._card = card
        self._formulas = Formulas(card)
        self._graph = self._formulas.graph
        self._origins: dict[int, tuple[object, JsonPath]] = {}  # By the identity of each object and array that is made.
        self._largest = 0, self.place

    def arguments(self, request: Request) -> tuple[Any, dict[str, Any]]:
        """And the spec in them, which is under `spec` even if it came as `source`."""
        card = self._card
        assert card.spec
        templates = templates_of(card, request.settings, locate=lambda fields: fields)
        self._refuse_dated_constants()
        own = {
            "controls": templates["nodes"],
            **{key: templates[key] for key in ("title", "description") if key in templates},
        }
        written = {
            key: own.get(key, value) for key, value in card.spec.raw.items() if key not in ("let", "use", "tests")
        }
        spec = self._top(written, record_of(Spec), card.spec.path)
        if "state" in spec:
            spec["state"] = {name: self._start(card.controls[name], value) for name, value in card.state.items()}
        self._move_long_description(spec)
        if card.spec.path == request.path:
            return spec, spec
        arguments = {("spec" if key == "source" else key): value for key, value in request.value.items()} | {
            "spec": spec
        }
        if card.ask:
            own = templates["ask"] | {"submitLabel": templates["submit"]["label"]} | templates["submit"]
            written = {key: own.get(key, value) for key, value in card.ask.raw.items()}
            arguments["ask"] = self._top(written, record_of(Ask), card.ask.path)
        return arguments, spec

    def refused_by_host(self, arguments: Any, spec: dict[str, Any], request: Request) -> list[Finding]:
        """The host's own rules have the last word, as on the counts of nodes and rows."""
        if (size := len(json_text(spec).encode("utf-8", "surrogatepass"))) > MAX_SPEC_BYTES:
            message = f"as a plain card, the spec has {size:,} bytes; the host takes {MAX_SPEC_BYTES:,}"
            help = f"this is its largest text, at {self._largest[0]:,}; show fewer figures, or use `round` for `money`"
            return [FORMULA_LIMIT.at(self._largest[1], message, help)]
        document = Document(Excerpt(json_text(arguments)))
        plain = Request(document, (), document.root.value, request.settings, request.tool, request.is_call)
        errors = (finding for finding in check_card(plain)[1] if finding.severity == "error")
        return [
            FORMULA_LIMIT.at(self._origin_of(arguments, error.path, request.path), f"in a plain card, {error.message}")
            for error in errors
        ]

    def _origin_of(self, value: Any, path: JsonPath, origin: JsonPath) -> JsonPath:
        for step in path:
            origin = self._origins.get(id(value), (None, origin))[1]
            if not isinstance(value, list) and not (isinstance(value, dict) and step in value):
                return origin
            origin, value = (*origin, step) if isinstance(value, dict) else origin, value[step]
        return self._origins.get(id(value), (None, origin))[1]

    def _refuse(self, place: Place | JsonPath, message: str, help: str | None = None) -> None:
        self.findings.append(FORMULA_LIMIT.at(place, message, help))

    def _refuse_dated_constants(self) -> None:
        for site in self._card.constants:
            if TODAY in self._card.reach(self._card.code_of(site).references):
                self._refuse(site.path, "the host does not know today's date", "write the date itself")

    def _move_long_description(self, spec: dict[str, Any]) -> None:
        """It allows only short expressions, and a `text` node long ones."""
        shape, text = record_of(Spec).fields["description"].shape, spec.get("description") or ""
        assert isinstance(shape, RichString) and shape.longest
        sizes = (length(embed.expression.text) for embed in parse_rich_text(text).embeds)
        if length(text) > shape.longest or max(sizes, default=0) > shape.longest_expression:
            spec["controls"].insert(0, {"kind": "text", "text": spec.pop("description")})

    # Objects and arrays

    def _top(self, template: dict[str, Any], record: Record, path: JsonPath) -> dict[str, Any]:
        return self._object(template, record, path, _Scope({}, {}), may_vary=False)

    def _object(
        self, template: dict[str, Any], record: Record, path: JsonPath, scope: _Scope, *, may_vary: bool = True
    ) -> dict[str, Any]:
        built: dict[str, Any] = {}
        self._origins[id(built)] = built, path
        for key, member in template.items():
            if key in ("at", "kind", "chart", "$schema", "state") and not isinstance(member, Typed):
                built |= {} if key == "at" else {key: member}
            elif key not in record.fields:
                if member is not False:
                    self._refuse(
                        Place((*path, key), "key"),
                        f"the host has no {code(key)} here",
                        "remove it, and say it in a label or a text",
                    )
            else:
                try:
                    value = self._part(member, record.fields[key].shape, (*path, key), scope)
                except _Varies as varies:
                    if may_vary:
                        raise
                    self._refuse(varies.place, varies.refusal.message, varies.refusal.help)
                    value = [] if key == "controls" else None
                built |= {} if value is None else {key: value}
        return built

    def _part(self, template: Any, shape: Shape, path: JsonPath, scope: _Scope) -> Any:
        self._graph.budget.spend(_WORK_PER_PART)
        try:
            if isinstance(template, Text | Typed):
                return self._field(template, shape, scope)
            if isinstance(template, Array) and isinstance(shape, ListOf):
                built = [
                    made for item in template.items for made in self._items(item, shape.item, template.path, scope)
                ]
                self._origins[id(built)] = built, template.path
                return built
        except CannotLower as refusal:
            self._refuse(self.place, refusal.message, refusal.help)
            return [] if isinstance(template, Array) else None
        except LimitPassed as limit:
            self._refuse(self.place, f"this formula {limit}")
            return [] if isinstance(template, Array) else None
        if isinstance(template, dict) and isinstance(shape, Record):
            return self._object(template, shape, path, scope)
        return template

    def _items(self, template: Any, shape: Shape, path: JsonPath, scope: _Scope) -> Iterator[Any]:
        if isinstance(template, Repeat):
            source = self._formula(template.source, Place(template.path, "head"), scope)
            values = self._formulas.inliner.items_of(source)
            if values is None and source.variables:
                raise self._varies(source, "the host cannot add or remove items as {} changes")
            for value in values or ():
                inner = scope._replace(locals={**scope.locals, template.name: value})
                yield from self._items(template.each, shape, template.path, inner)
        elif isinstance(template, dict) and "kind" in template:
            yield from self._copies(template, scope)
        else:
            yield self._part(template, shape, path, scope)

    # Nodes

    def _copies(
        self, template: dict[str, Any], scope: _Scope, tests: tuple[Node, ...] = (), room: int = _MOST_COPIES
    ) -> list[Any]:
        """The node. If a field that the host cannot change has few values, one copy for each, which shows only then."""
        node: CardNode = template["at"]
        try:
            return [self._node(template, scope, tests)]
        except _Varies as varies:
            graph, values = self._graph, self._graph.few_values_of(varies.node)
            has_controls = any(each.is_control for each in (node, *self._card.descendants_of(node)))
            if not values or len(values) > room or has_controls:
                self._refuse(varies.place, varies.refusal.message, varies.refusal.help)
                return []
            copies = []
            for value in map(graph.constant, values):
                inner = scope._replace(assumed={**scope.assumed, varies.node: value})
                copies += self._copies(
                    template, inner, (*tests, graph.is_exactly(varies.node, value)), room // len(values)
                )
            return copies

    def _node(self, template: dict[str, Any], scope: _Scope, tests: tuple[Node, ...]) -> dict[str, Any]:
        node: CardNode = template["at"]
        if node.kind == "date":
            self._refuse(Place((*node.path, "kind")), "the host has no date picker")
            return {}
        own = {name: template.get(name) for name in (*node.raw, *node.written_as) if name in template}
        if tests:
            own.pop("visibleWhen", None)
        if node.is_list:
            own = {key: member for key, member in own.items() if key not in ("id", "items", "template")}
        built = self._object(own, record_of(node.model), node.path, scope)
        if tests:
            built["visibleWhen"] = self._condition_of_copy(template.get("visibleWhen"), tests, scope, node.path)
        if node.is_list:
            self._fill_list(built, template, scope)
        elif node.has("initial"):
            built["initial"] = self._start(node, node.get("initial"))
            if built["initial"] is None:
                self._refuse(node.path_of("initial"), "the host cannot start a control with no value", "give it one")
        if isinstance(node.takes, TypedNumber) and node.get("required") and self._card.ask:
            self._refuse(
                node.path_of("required"), "the host lets a reader submit an empty number box", "remove `required`"
            )
        for option in built.get("options", ()):
            option["value"] = option_text(option.get("value"))
        return built

    def _condition_of_copy(self, own: Typed | None, tests: tuple[Node, ...], scope: _Scope, path: JsonPath) -> str:
        try:
            test = self._formula(own.code, Place(own.path), scope) if own else self._graph.constant(True)
            for each in tests:
                test = each if test.value is True else self._graph.make("&&", test, each)
            return self._formulas.condition(test).source
        except CannotLower as refusal:
            self._refuse(Place(path, "head"), refusal.message, refusal.help)
            return ""

    def _start(self, control: CardNode, value: Any) -> Any:
        return option_text(value) if isinstance(control.takes, NumberOptions) and value is not None else value

    def _fill_list(self, built: dict[str, Any], template: dict[str, Any], scope: _Scope) -> None:
        """Its rows stay data, and the template reads their fields."""
        card, graph, node = self._card, self._graph, template["at"]
        place, controls = Place(node.path_of("items"), "key"), row_controls(card, node)
        rows = graph.constant(card.start[card.list_ids[node]]) if node in card.list_ids else None
        try:
            rows = rows or self._formula(card.items_of(node), place, scope)
        except CannotLower as refusal:
            return self._refuse(place, refusal.message, refusal.help)
        if rows.op != "lit":
            raise self._varies(rows, "the host's lists have fixed items, and these follow {}")
        if not isinstance(rows.value, list) or not all(isinstance(row, dict) for row in rows.value):
            return self._refuse(place, "the host's lists take only records as items")
        items = [{k: v for k, v in row.items() if isinstance(v, float | str | bool)} for row in rows.value]
        for name, control in controls.items():
            if any(name not in item or control.takes.started_from(item[name]) != item[name] for item in items):
                self._refuse(place, f"the host cannot start {code(name)} outside its ends, or with no value")
            items = [item | {name: self._start(control, item.get(name))} for item in items]
        fields = {}
        for key in dict.fromkeys(key for row in rows.value for key in row):
            name, values = f"{node.item_name}.{key}", [row.get(key) for row in rows.value]
            is_control = key in controls
            fields[key] = graph.reference(
                unreadable(name, f"a row's own control, {code(name)}")
                if is_control
                else variable_of_field(name, values)
            )
        index_key = next(key for size in range(len(fields) + 1) if (key := "index" + "_" * size) not in fields)
        index = variable_of_field(f"{node.item_name}.{index_key}", [float(each) for each in range(len(items) or 1)])
        item = graph.make("record", *fields.values(), value=tuple(fields))
        inner = scope._replace(locals={**scope.locals, node.item_name: item, ITEM_INDEX: graph.reference(index)})
        copies = self._copies(template["template"], inner)
        built["template"] = copies[0] if len(copies) == 1 else {"kind": "box", "children": copies}
        reads_index = index.name in json_text(built["template"])
        built["items"] = [item | {index_key: float(at)} if reads_index else item for at, item in enumerate(items)]

    # Fields

    def _formula(self, formula: Code, place: Place, scope: _Scope) -> Node:
        self.place = place
        node = self._formulas.graph_of(formula, scope.locals)
        return scope.assumed.get(node, node)

    def _varies(self, node: Node, message: str, help: str | None = None) -> _Varies:
        names = codes(sorted(variable.name for variable in node.variables), "and")
        return _Varies(node, self.place, CannotLower(message.format(names), help))

    def _field(self, template: Text | Typed, shape: Shape, scope: _Scope) -> Any:
        if isinstance(template, Text):
            places = self._places(template)
            nodes = [
                self._formula(each, place, scope) for each, place in zip(template.parts[1::2], places, strict=True)
            ]
            if isinstance(shape, RichString):
                return self._rich_text(template.parts[::2], nodes, places, shape)
        else:
            nodes = [node := self._formula(template.code, Place(template.path), scope)]
            places = [self.place]
            if isinstance(shape, Condition):
                return self._formulas.condition(node).source
            if node.variables and isinstance(shape, Plotted):
                return field_text(self._formulas.plotted(node), has_markup=False)
            if isinstance(shape, RichString) and not node.may_lack_value:
                return self._rich_text(["", ""], nodes, places, shape)
        for node, self.place in zip(nodes, places, strict=True):
            if node.op != "lit":
                raise self._varies(node, "the host takes only a constant here, and this follows {}")
        value = self._constant(template, nodes)
        if value is None and isinstance(shape, Plotted):
            return ""
        return (
            self._rich_text(["", ""], [self._graph.constant(value[1])], places, shape)
            if isinstance(value, list)
            else value
        )

    def _constant(self, template: Text | Typed, nodes: list[Node]) -> Any:
        """What the card makes of these values in this field."""
        codes_ = [Code(["data", node.value]) for node in nodes]
        if isinstance(template, Typed):
            return Viewer(self._card.machine()).view(
                Typed(template.kind, codes_[0], template.path, template.options), {}
            )
        parts = template.parts.copy()
        parts[1::2] = codes_
        return Viewer(self._card.machine()).view(Text("text", parts, template.path), {})

    def _rich_text(self, runs: list[str], nodes: list[Node], places: list[Place], shape: Any) -> str:
        parts: list[Part] = [runs[0]]
        for node, self.place, following in zip(nodes, places, runs[1:], strict=True):
            try:
                parts += *self._formulas.text(node), following
            except CannotLower as refusal:
                self._refuse(self.place, refusal.message, refusal.help)
                parts.append(following)
        try:
            text = field_text(parts, has_markup=shape.markup)
        except CannotLower as refusal:
            live = [node for node in nodes if node.variables]
            if not live:
                raise
            few = next((node for node in live if self._graph.few_values_of(node)), live[0])
            raise _Varies(few, Place(self.place.path), refusal) from None
        self._graph.budget.spend(10 * len(text))
        self._largest = max(self._largest, (len(text), Place(self.place.path)), key=lambda each: each[0])
        return text

    def _places(self, template: Text) -> list[Place]:
        """Of each of its formulas."""
        site, count = self._card.sites_by_path.get(template.path), len(template.parts) // 2
        if site is None or len(site.rich.embeds) != count or not site.is_single_value:
            return [Place(template.path)] * count
        return [Place(site.path, "string", Span(embed.start, embed.end)) for embed in site.rich.embeds]
