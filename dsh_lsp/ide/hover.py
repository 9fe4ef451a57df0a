"""Hover: a kind's or field's documentation, a name's control, an expression's type and value."""

from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.catalog.charts import CHART_DOCS
from dsh_lsp.catalog.fields import Record
from dsh_lsp.catalog.shapes import RichString, Text
from dsh_lsp.ide import docs
from dsh_lsp.ide.cursor import Cursor, cursor_at
from dsh_lsp.ide.navigation import Target, target_at
from dsh_lsp.ide.starting_state import StartingState
from dsh_lsp.lints.probe import written
from dsh_lsp.lints.types import describe_type
from dsh_lsp.model.places import Span
from dsh_lsp.model.wording import count
from dsh_lsp.runtime.evaluate import trace


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover(analysis: Analysis, offset: int) -> Hover | None:
    cursor = cursor_at(analysis, offset)
    if cursor is None or cursor.token is None:
        return None
    if (target := target_at(analysis, offset)) and (doc := _symbol_doc(target)):
        return Hover(target.span, doc)
    if cursor.in_expression:
        return _expression(cursor)
    record, step = cursor.container_shape, str(cursor.step)
    span = cursor.document.excerpt.span(cursor.token.start, cursor.token.end)
    if not isinstance(record, Record):
        return None
    if step == "kind" and record.kind:
        return Hover(span, docs.record_doc(record.kind, record))
    if step == "chart" and cursor.part == "value" and (doc := CHART_DOCS.get(str(cursor.token.value))):
        return Hover(span, f"**{cursor.token.value}**\n\n{doc}")
    field = record.fields.get(step)
    is_prose = cursor.part == "value" and field and type(field.shape) in (Text, RichString)
    return Hover(span, docs.field_doc(field)) if field and not is_prose else None


def _symbol_doc(target: Target) -> str | None:
    kind, name, owner = target.symbol
    if owner is None:
        return docs.control_doc(target.card.controls[name]) if name in target.card.controls else None
    if kind == "item":
        fields = ", ".join(map(docs.literally, owner.item_fields[:20])) or "none"
        return (
            f"{docs.literally(name)}: one of the list's {count(len(owner.each('items')), 'item')}\n\nFields: {fields}"
        )
    parts = [docs.item_field_doc(owner, name)] if name in owner.item_fields else []
    if (control := target.card.row_control_of(owner)) and control.id == name:
        parts.append(docs.control_doc(control))
    return "\n\n---\n\n".join(parts) or None


def _expression(cursor: Cursor) -> Hover | None:
    """On an operator, the operation; anywhere else, the whole expression."""
    assert cursor.in_expression and cursor.payload.card
    site, embed, content, at = cursor.in_expression
    expression, state = embed.expression, StartingState(cursor.payload.card, site.in_list)
    if not (types := state.types_of(expression)):
        return None
    around = (term for term in expression.terms if term.operands and term.start <= at - embed.offset < term.end)
    term = next(around, expression.root)
    value = trace(expression, state.scope)[term.index]
    when = "In the first row, at the start" if site.in_list else "At the start"
    markdown = f"{docs.literally(expression.source(term))}: {describe_type(types[term.index])}"
    span = content.span(embed.offset + term.start, embed.offset + term.end)
    return Hover(span, f"{markdown}\n\n{when}: {docs.literally(written(value))}")
