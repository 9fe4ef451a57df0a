"""Completion of keys, values and whole nodes, right about quotes, colons and commas."""

import re
from collections.abc import Iterator

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.tools import BY_CALL, TOOLS
from dsh_lsp.catalog.additions import ADDED_NODES, Members
from dsh_lsp.catalog.card import KIND_DOC, MAX_LEVELS, NODES
from dsh_lsp.catalog.charts import CHART_DOCS, CHARTS
from dsh_lsp.catalog.controls import Control
from dsh_lsp.catalog.fields import FieldSpec, ListOf, MapOf, Record, record_of
from dsh_lsp.catalog.layout import Container
from dsh_lsp.catalog.node import Node
from dsh_lsp.catalog.shapes import AnyNode, Boolean, OneOf
from dsh_lsp.catalog.values import Subset
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.ide import docs, loop_completion, snippets
from dsh_lsp.ide.cursor import Cursor, cursor_at
from dsh_lsp.ide.expression_completion import complete_in_expression, option_values
from dsh_lsp.ide.offers import Completions, Offer, holes
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Span
from dsh_lsp.sources.blocks import Block
from dsh_lsp.syntax.json_tree import CLOSING_QUOTES, JsonNode
from dsh_lsp.syntax.json_writer import json_text, string_text, text_of

_STATE_SAMPLES: dict[type, str] = {float: "«0»", bool: "«true»"}
_QUOTE_OR_ESCAPE = re.compile(r'"|\\.')
_UNBEGUN = re.compile(r"[\w\s]{0,200}")  # This matches an empty payload, or the name of a starter snippet.


def complete(analysis: Analysis, offset: int) -> Completions:
    block = analysis.block_at(offset)
    if block and (analysis.form.is_one_json or block.marks.is_tagged) and _is_unbegun(block, offset):
        return _starters(analysis, block, offset)
    if quote := _missing_quote(analysis.text, offset):
        return _as_if_closed(analysis, offset, quote)
    return _complete_in_payload(analysis, offset)


def _complete_in_payload(analysis: Analysis, offset: int) -> Completions:
    cursor = cursor_at(analysis, offset)
    if cursor is None:
        return Completions(Span(offset, offset), [])
    if cursor.in_expression:
        found = complete_in_expression(cursor)
    elif cursor.part == "key":
        found = _placed(cursor, list(_keys(cursor)))
    else:
        loops = loop_completion.loop(cursor) if cursor.has_formulas else ()
        found = _placed(cursor, [*_values(cursor), *loops])
    if _covers_neighbour(found, analysis.text, cursor):
        return found._replace(span=Span(found.span.start, offset))
    return found


def _covers_neighbour(found: Completions, text: str, cursor: Cursor) -> bool:
    """Whether the span runs on over something that the author is typing in front of, as `seats` in `rou|seats`."""
    typed, rest = text[found.span.start : cursor.file_offset], text[cursor.file_offset : found.span.end]
    if cursor.in_expression and rest.endswith("'"):
        _, embed, content, at = cursor.in_expression
        return content.text.count("'", at, embed.end) % 2 == 0  # Then that quote opens another string.
    if not rest or typed.lstrip("\\")[:1] in CLOSING_QUOTES:
        return False
    is_begun = bool(typed) or text[found.span.start - 1] == "."
    return not (is_begun and any(offer.label.startswith(typed + rest) for offer in found.offers))


def _missing_quote(text: str, offset: int) -> str | None:
    """Returns the quote that the string at the cursor lacks, if the quotes in the rest of the line are paired."""
    before, after = text[:offset].rpartition("\n")[2], text[offset:].partition("\n")[0]
    marks_before, marks_after = _QUOTE_OR_ESCAPE.findall(before), _QUOTE_OR_ESCAPE.findall(after)
    for quote in ('"', '\\"'):  # The second is for a card inside `source`.
        if marks_before.count(quote) % 2 == 1 and marks_after.count(quote) % 2 == 0:
            return quote
    return None


def _as_if_closed(analysis: Analysis, offset: int, quote: str) -> Completions:
    """Completes as if the string at the cursor were closed.

    Editors do not close a quote that is typed before other text, so the parser would end the string at the next
    string's quote.
    """
    closed = analysis.of(analysis.text[:offset] + quote + analysis.text[offset:])
    (start, end), offers, edits = _complete_in_payload(closed, offset)

    def back(at: int) -> int:
        return max(at - len(quote), offset) if at > offset else at

    if back(end) > offset:  # The parser still joined the string to the following text, which must not be replaced.
        return Completions(Span(offset, offset), [])
    return Completions(Span(start, offset), offers, tuple(TextEdit(back(a), back(b), new) for a, b, new in edits))


def _is_unbegun(block: Block, offset: int) -> bool:
    """Whether no payload has been begun in the block.

    A fence that is not closed yet also takes in the prose below it.
    """
    text, at = block.excerpt.text, block.excerpt.from_file(offset)
    rest_of_line, _, below = text[at:].partition("\n")
    is_alone = not below.strip() or (block.marks.is_tagged and not below.lstrip().startswith(("{", '"')))
    return is_alone and _UNBEGUN.fullmatch(text[:at] + rest_of_line) is not None


def _starters(analysis: Analysis, block: Block, offset: int) -> Completions:
    excerpt = block.excerpt
    has_formulas = block.marks.formulas or bool(analysis.options and analysis.options.formulas)
    before = excerpt.text[: excerpt.from_file(offset)]
    typed = before.rpartition("\n")[2].lstrip()
    starters = snippets.FORMULA_STARTERS | snippets.STARTERS if has_formulas else snippets.STARTERS
    # A file ends with a line break. A fence has one already, unless the cursor is on its closing line.
    ending = "\n" if not block.marks.is_tagged or analysis.text.startswith(("```", "~~~"), offset) else ""
    offers = [Offer(name, "snippet", holes(body.rstrip() + ending), doc=doc) for name, (doc, body) in starters.items()]
    return Completions(Span(offset - len(typed), offset), [offer.spelled(excerpt) for offer in offers])


def _placed(cursor: Cursor, offers: list[Offer]) -> Completions:
    """Replaces the whole token, quotes and all, and supplies the commas that are missing on either side."""
    text, excerpt, entry, token = cursor.document.text, cursor.document.excerpt, cursor.entry, cursor.token
    start, end = (token.start, token.end) if token else (cursor.offset, cursor.offset)
    has_value = bool(entry and cursor.part == "value" and not token and entry.node.start < entry.node.end)
    if has_value or "\n" in text[start:end] or (not entry and _before_entry(cursor)):
        return Completions(Span(cursor.file_offset, cursor.file_offset), [])
    following = text[end : end + 200].lstrip()[:1]
    before = " " if text[start - 1 : start] == ":" else ""
    after = "" if following in ("", ",", ":", "}", "]") else "," if text[end].isspace() else ", "
    commas = _commas_around_container(cursor)
    if (gap := _gap_without_comma(text, cursor.container, entry.start if entry else start)) == start:
        before = ", "
    elif gap is not None:
        commas.append(gap)
    quote = excerpt.spelled('"') if token and text[start] in CLOSING_QUOTES else ""
    placed = [offer.between(before, after).spelled(excerpt, quote) for offer in offers]
    return Completions(excerpt.span(start, end), placed, tuple(excerpt.edit(at, at, ",") for at in commas))


def _gap_without_comma(text: str, container: JsonNode, start: int) -> int | None:
    """The end of the entry before the one at `start`, if no comma stands between them."""
    ends = (entry.node.end for entry in reversed(container.entries) if entry.start < start)
    end = next(ends, None)
    return end if end is not None and "," not in text[end:start] else None


def _commas_around_container(cursor: Cursor) -> list[int]:
    """Returns where commas are missing around the container, as after typing `{}` beside another node."""
    text, own, parent = cursor.document.text, cursor.container, cursor.parent
    if parent is None or not isinstance(parent.value, list):
        return []
    later = [entry.start for entry in parent.entries if entry.start >= own.end and own.closed]
    gaps = (_gap_without_comma(text, parent, start) for start in (own.start, *later[:1]))
    return [gap for gap in gaps if gap is not None]


def _before_entry(cursor: Cursor) -> bool:
    """Whether the cursor is between a key and its value, where nothing can be inserted."""
    return any(key and key.end <= cursor.offset <= node.start for key, node in cursor.container.entries)


def _keys(cursor: Cursor) -> Iterator[Offer]:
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


def _values(cursor: Cursor) -> Iterator[Offer]:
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
    barred: list[type] = []
    if parent and parent.level + 1 >= MAX_LEVELS:
        barred.append(Container)
    if parent and parent.nearest_list:
        barred.append(parent.nearest_list.model)  # Lists do not nest.
    if _has_other_row_control(cursor, parent, own):
        barred.append(Control)
    models = {**NODES, **ADDED_NODES} if cursor.has_formulas else NODES
    return {kind: cursor.record_for(model) for kind, model in models.items() if not issubclass(model, tuple(barred))}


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
