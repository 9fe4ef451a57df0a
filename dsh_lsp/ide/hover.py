"""Hover: a kind's or field's documentation, a name's control or formula, an expression's type and value."""

from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.catalog.charts import CHART_DOCS
from dsh_lsp.catalog.fields import Record
from dsh_lsp.catalog.shapes import RichString, Text
from dsh_lsp.compiler.checked import Card
from dsh_lsp.compiler.symbols import Symbol
from dsh_lsp.export.card import Formula, FormulaCard
from dsh_lsp.export.functions import FUNCTIONS
from dsh_lsp.export.host_text import expanded_size
from dsh_lsp.export.lets import LET_DOC
from dsh_lsp.export.unrolling import LOOP_KEYS
from dsh_lsp.ide import docs
from dsh_lsp.ide.cursor import LET, Cursor, LoopOf, cursor_at
from dsh_lsp.ide.formula_names import FormulaName, signature_of
from dsh_lsp.ide.navigation import target_at
from dsh_lsp.ide.starting_state import FormulaState, Outcome, starting_state
from dsh_lsp.ide.written import WrittenString, is_condition
from dsh_lsp.lints.probe import written
from dsh_lsp.lints.types import describe_type
from dsh_lsp.model.places import Span
from dsh_lsp.model.wording import count
from dsh_lsp.syntax.expression import MAX_LENGTH


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover(analysis: Analysis, offset: int) -> Hover | None:
    cursor = cursor_at(analysis, offset)
    if cursor is None or cursor.token is None:
        return None
    if target := target_at(analysis, offset):
        symbol, card = target.symbol, target.card
        if doc := _formula_doc(card, symbol) if isinstance(symbol, FormulaName) else _symbol_doc(card, symbol):
            return Hover(target.span, doc)
    if cursor.in_expression:
        return _expression(cursor)
    doc = _json_doc(cursor, cursor.token.value)
    return Hover(cursor.document.excerpt.span(cursor.token.start, cursor.token.end), doc) if doc else None


def _json_doc(cursor: Cursor, token: object) -> str | None:
    record, step = cursor.container_shape, str(cursor.step)
    if cursor.shape is LET:
        return f"**let**\n\n{LET_DOC}"
    if isinstance(record, LoopOf) and step in LOOP_KEYS:
        return f"**{step}**\n\n{LOOP_KEYS[step]}"
    if not isinstance(record, Record):
        return None
    if step == "kind" and record.kind:
        return docs.record_doc(record.kind, record)
    if step == "chart" and cursor.part == "value" and (doc := CHART_DOCS.get(str(token))):
        return f"**{token}**\n\n{doc}"
    field = record.fields.get(step)
    is_prose = cursor.part == "value" and field and type(field.shape) in (Text, RichString)
    return docs.field_doc(field) if field and not is_prose else None


def _symbol_doc(card: Card, symbol: Symbol) -> str | None:
    kind, name, owner = symbol
    if owner is None:
        return docs.control_doc(card.controls[name]) if name in card.controls else None
    if kind == "item":
        fields = ", ".join(map(docs.literally, owner.item_fields[:20])) or "none"
        items = count(len(owner.each("items")), "item")
        return f"{docs.literally(name)}: one of the list's {items}\n\nFields: {fields}"
    parts = [docs.item_field_doc(owner, name)] if name in owner.item_fields else []
    if (control := card.row_control_of(owner)) and control.id == name:
        parts.append(docs.control_doc(control))
    return "\n\n---\n\n".join(parts) or None


def _formula_doc(card: Card, symbol: FormulaName) -> str:
    assert isinstance(card, FormulaCard)
    let = next((let for let in card.lets.by_key.values() if let.path == symbol.path), None)
    if let is None:
        rounds = (each.loops.values for each in card.formulas if each.loops.declared.get(symbol.name) == symbol.path)
        values = dict.fromkeys(written(each[symbol.name].value) for each in rounds if symbol.name in each)
        return f"{docs.literally(symbol.name)}: a loop's variable" + (
            f"\n\nBy round: {docs.listed(list(values))}" if values else ""
        )
    if symbol.kind == "parameter":
        return f"{docs.literally(symbol.name)}: a parameter of {docs.literally(signature_of(let))}"
    lines = [docs.let_doc(let)]
    for formula in (each for each in card.formulas if each.let is let):
        embed = formula.rich.embeds[0]
        if embed.expression.terms and (outcome := FormulaState(card).outcome(formula, embed, embed.expression.root)):
            lines += _outcome_lines(outcome, formula, is_bare=False)
    return "\n\n".join(lines)


def _expression(cursor: Cursor) -> Hover | None:
    """On an operator or a function's name, the operation; anywhere else, the whole expression."""
    assert cursor.in_expression and cursor.payload.card
    string, embed, content, at = cursor.in_expression
    expression, at = embed.expression, at - embed.offset
    token = next((each for each in expression.tokens if each.type == "FUNCTION" and each.start <= at < each.end), None)
    function = FUNCTIONS.get(token.text) if token else None
    lines = [f"{docs.literally(function.signature)}\n\n{function.doc}"] if function else []
    span = (token.start, token.end) if token else (0, 0)
    if expression.terms:
        around = (term for term in expression.terms if term.operands and term.start <= at < term.end)
        term = next(around, expression.root)
        if outcome := starting_state(cursor.payload.card).outcome(string, embed, term):
            lines.append(f"{docs.literally(expression.source(term))}: {describe_type(outcome.type)}")
            lines += _outcome_lines(outcome, string, is_bare=is_condition(string) and term is expression.root)
            span = term.start, term.end
    return Hover(content.span(embed.offset + span[0], embed.offset + span[1]), "\n\n".join(lines)) if lines else None


def _outcome_lines(outcome: Outcome, string: WrittenString, *, is_bare: bool) -> list[str]:
    """A bare expression has to be one piece, and any other may become several side by side."""
    when = "In the first row, at the start" if string.in_list else "At the start"
    if isinstance(string, Formula) and string.loops.declared:
        when = "In the first round, at the start"
    lines = [f"{when}: {docs.literally(written(outcome.value))}"]
    if outcome.graph is None:
        return lines
    if (size := expanded_size(outcome.graph, is_condition=is_bare)) is None:
        return [*lines, "Expanded by itself, it is too long or not exact enough for the host"]
    characters, expressions = size
    limit = f"each may have {MAX_LENGTH:,}" if expressions > 1 else f"it may have {MAX_LENGTH:,}"
    return [*lines, f"Expanded: {count(characters, 'character')} in {count(expressions, 'expression')}; {limit}"]
