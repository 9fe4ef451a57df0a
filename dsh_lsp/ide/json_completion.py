"""The keys, values and whole nodes that the catalog allows at the cursor. `completion` fits them into the text."""

from collections.abc import Iterator

from dsh_lsp.analysis.tools import BY_CALL, TOOLS
from dsh_lsp.catalog.additions import ADDED_NODES, Members
from dsh_lsp.catalog.card import KIND_DOC, MAX_LEVELS, NODES
from dsh_lsp.catalog.charts import CHART_DOCS, CHARTS
from dsh_lsp.catalog.fields import FieldSpec, ListOf, MapOf, Record, record_of
from dsh_lsp.catalog.node import Node
from dsh_lsp.catalog.shapes import AnyNode, Boolean, OneOf
from dsh_lsp.catalog.values import Subset
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.ide import docs, loop_completion, snippets
from dsh_lsp.ide.cursor import Cursor
from dsh_lsp.ide.expression_completion import option_values
from dsh_lsp.ide.offers import Offer, holes
from dsh_lsp.syntax.json_writer import json_text, string_text, text_of

_STATE_SAMPLES: dict[type, str] = {float: "«0»", bool: "«true»"}


def offered_keys(cursor: Cursor) -> Iterator[Offer]:
    shape, raw, card = cursor.container_shape, cursor.container.value, cursor.payload.card
    present = {entry.key.value for entry in cursor.container.entries if entry.key and entry.key is not cursor.token}
    has_colon = cursor.token is not None and cursor.document.text[cursor.token.end :].lstrip().startswith(":")

    def key(name: str, value: str, detail: str, doc: str) -> Offer:
        return Offer(name, "field", holes("" if has_colon else f": {value}", string_text(name)), detail, doc)

    for name, sample, doc in loop_completion.keys(cursor, present) if cursor.has_formulas else ():
        yield key(name, sample, "", doc)
    for field in _opening_fields(cursor, present):
        yield key(field.name, snippets.field_sample(field), "", docs.field_doc(field))
    if not cursor.container_path and present == {"name"}:
        yield key("arguments", "{«»}", "required", "The tool's arguments.")
    elif isinstance(shape, Record):
        if issubclass(shape.model, Node) and "kind" not in present:
            yield key("kind", '"«»"', "required", KIND_DOC)
            if not present and not has_colon:
                yield from _nodes(cursor, cursor.node, "{}" if cursor.container.closed else "{}}}")
                return
        hidden = set(shape.model.needs_id) if "id" not in raw else set()
        if present & {"spec", "source"}:
            hidden |= {"spec", "source"}
        if shape.model.needs_id and _has_other_row_control(cursor, cursor.node, cursor.node):
            hidden.add("id")
        for name, field in shape.fields.items():
            if name not in present and name not in hidden:
                sample = snippets.sample_to_match(cursor.node, name) or snippets.field_sample(field)
                yield key(name, sample, "required" if field.required else "", docs.field_doc(field))
    elif isinstance(shape, Members) and isinstance(card, FormulaCard) and cursor.container_path[-1] == "expect":
        yield from (
            key(name, "«»", "formula", docs.let_doc(let)) for name, let in card.lets.items() if name not in present
        )
    elif isinstance(shape, MapOf | Members) and card and cursor.container_path[-1] in ("state", "set"):
        for name, node in card.controls.items():
            if name not in present and not node.is_list:
                value = _STATE_SAMPLES.get(node.takes.value_type, '"«»"')
                yield key(name, value, docs.control_summary(node), docs.control_doc(node, card))
    elif isinstance(shape, MapOf) and (owner := cursor.node):
        for name in owner.item_fields:
            if name not in present and not (cursor.token and name == cursor.token.value):
                yield key(name, "«»", "item field", docs.item_field_doc(owner, name))


def _opening_fields(cursor: Cursor, present: set[str]) -> list[FieldSpec]:
    """Returns the other tools' fields, for a payload whose keys do not yet show which tool it is for."""
    if cursor.container_path or not present <= {"$schema", "title"} or cursor.payload.request.tool:
        return []
    own = cursor.container_shape.fields if isinstance(cursor.container_shape, Record) else {}
    records = [
        record.fields for tool in TOOLS if present - {"$schema"} <= (record := record_of(tool.arguments)).fields.keys()
    ]
    telling = {key for tool in TOOLS for key in tool.keys}
    return [field for fields in records for name, field in fields.items() if name in telling and name not in own]


def offered_values(cursor: Cursor) -> Iterator[Offer]:
    shape, container, node, card = cursor.shape, cursor.container_shape, cursor.node, cursor.payload.card
    if cursor.path == ("name",) and cursor.container.value.keys() <= {"name", "arguments"}:
        yield from (_value(name, record_of(tool.arguments).doc) for name, tool in BY_CALL.items())
    elif node and cursor.is_in_node_itself and cursor.step == "kind":
        for kind, record in _legal_kinds(cursor, node.parent, node).items():
            yield _value(kind, docs.record_doc(kind, record))
        if cursor.token and cursor.token.value and "chart" not in node.raw:  # Someone may take `bar` for a kind.
            for chart in (chart for chart in CHARTS if chart.startswith(str(cursor.token.value))):
                yield Offer(f"{chart} chart", "value", (f'"chart", "chart": "{chart}"',), doc=CHART_DOCS[chart])
    elif node and cursor.is_in_node_itself and cursor.step in ("initial", "itemLabel"):
        yield from (_value(key, docs.item_field_doc(node, key)) for key in node.shared_fields)
        yield from _control_values(node, cursor)
    elif isinstance(container, MapOf | Members):
        if card and cursor.container_path[-1] in ("state", "set"):
            yield from _control_values(card.controls.get(str(cursor.step)), cursor)
        elif card and node:
            control = next((each for each in card.descendants_of(node) if each.id == cursor.step), None)
            yield from _control_values(control, cursor)
    elif isinstance(shape, AnyNode):
        yield from _nodes(cursor, None, "{{ {} }}")
    elif isinstance(shape, OneOf | Boolean):
        doc = (
            container.fields[cursor.step].doc
            if isinstance(container, Record) and cursor.step in container.fields
            else ""
        )
        values: list[str | bool] = [*shape.values] if isinstance(shape, OneOf) else [True, False]
        yield from (_value(value, CHART_DOCS.get(str(value), doc)) for value in values)
    elif isinstance(shape, Record | ListOf) and not cursor.token:
        name = next(step for step in reversed(cursor.path) if isinstance(step, str))
        number = str(len(cursor.container.entries) + 1) if isinstance(container, ListOf) else ""
        label = "{…}" if isinstance(shape, Record) else "[…]"
        sample = snippets.sample_to_match(node, name, is_item=bool(number)) or snippets.sample(shape, name, number)
        yield Offer(label, "snippet", holes(sample), doc=shape.describe())


def _value(value: str | float | bool, doc: str) -> Offer:
    return Offer(text_of(value), "value", (json_text(value),), doc=doc)


def _control_values(node: CardNode | None, cursor: Cursor) -> Iterator[Offer]:
    if node and node.is_control and (card := cursor.payload.card):
        takes = node.takes
        values: list[str | float | bool] = [True, False] if takes.value_type is bool else [*option_values(node)]
        if isinstance(takes, Subset) and cursor.token and (ticked := str(cursor.token.value).split(",")[:-1]):
            values = [",".join([*ticked, choice]) for choice in takes.choices if choice not in ticked]
        yield from (_value(value, docs.control_doc(node, card)) for value in values)


def _has_other_row_control(cursor: Cursor, parent: CardNode | None, own: CardNode | None) -> bool:
    """Whether the enclosing list already has a control. In a plain card, a template takes only one."""
    card, in_list = cursor.payload.card, parent.nearest_list if parent else None
    if card is None or in_list is None or card.has_formulas:
        return False
    return any(node.is_control and node is not own for node in card.descendants_of(in_list))


def _legal_kinds(cursor: Cursor, parent: CardNode | None, own: CardNode | None) -> dict[str, Record]:
    is_at_last_level = parent is not None and parent.level + 1 >= MAX_LEVELS
    is_in_list = parent is not None and parent.nearest_list is not None
    has_its_control = _has_other_row_control(cursor, parent, own)
    models = {**NODES, **ADDED_NODES} if cursor.has_formulas else NODES
    return {
        kind: cursor.record_for(model)
        for kind, model in models.items()
        if not (is_at_last_level and model.is_container)
        and not (is_in_list and model.repeats_template)
        and not (has_its_control and model.is_always_control)
    }


def _nodes(cursor: Cursor, own: CardNode | None, form: str) -> Iterator[Offer]:
    """Offers a whole node of each legal kind. `own` is the empty object that is to become the node, if there is one."""
    card = cursor.payload.card
    taken = {node.id for node in card.nodes if node.id} if card else set()
    for kind, own_record in _legal_kinds(cursor, own.parent if own else cursor.node, own).items():
        for chart in CHARTS if kind == "chart" else [""]:
            label = f"{chart} chart" if chart else kind
            record = cursor.record_for(CHARTS[chart]) if chart else own_record
            text = form.format(snippets.node_members(kind, chart, taken))
            yield Offer(
                label, "snippet", holes(text), CHART_DOCS.get(chart, record.doc), docs.record_doc(label, record)
            )
