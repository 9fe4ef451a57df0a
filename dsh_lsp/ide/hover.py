"""Hover: a kind's or field's documentation, a name's control or formula, an expression's type and value."""

from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.catalog.additions import LOOP_KEYS
from dsh_lsp.catalog.charts import CHART_DOCS
from dsh_lsp.catalog.fields import Record
from dsh_lsp.catalog.shapes import RichString, Text
from dsh_lsp.compiler.checked import Card
from dsh_lsp.compiler.symbols import Symbol
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.meanings import symbol_of
from dsh_lsp.formulas.records import Group
from dsh_lsp.formulas.symbols import FormulaSymbols
from dsh_lsp.ide import docs
from dsh_lsp.ide.cursor import Cursor, InExpression, LoopOf, cursor_at
from dsh_lsp.ide.navigation import target_under
from dsh_lsp.ide.starting_state import FormulaState, Outcome, starting_state
from dsh_lsp.model.places import Span
from dsh_lsp.model.wording import count
from dsh_lsp.semantics.functions import public_functions
from dsh_lsp.semantics.types import describe_kinds
from dsh_lsp.syntax.expression_tree import Term


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover(analysis: Analysis, offset: int) -> Hover | None:
    cursor = cursor_at(analysis, offset)
    if cursor is None or cursor.token is None:
        return None
    if target := target_under(cursor):
        symbol, symbols = target.symbol, target.symbols
        doc = (
            _formula_doc(symbols, symbol, cursor)
            if isinstance(symbols, FormulaSymbols)
            else _plain_doc(target.card, symbol)
        )
        if doc:
            return Hover(target.span, doc)
    if cursor.in_expression:
        return _expression(cursor)
    doc = _json_doc(cursor, cursor.token.value)
    return Hover(cursor.document.excerpt.span(cursor.token.start, cursor.token.end), doc) if doc else None


def _json_doc(cursor: Cursor, token: object) -> str | None:
    record, step = cursor.container_shape, str(cursor.step)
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


def _plain_doc(card: Card, symbol: Symbol) -> str | None:
    kind, name, owner, _ = symbol
    if owner is None:
        return docs.control_doc(card.controls[name], card) if name in card.controls else None
    if kind == "item":
        fields = ", ".join(map(docs.literally, owner.item_fields[:20])) or "none"
        items = count(len(owner.each("items")), "item")
        return f"{docs.literally(name)}: one of the list's {items}\n\nFields: {fields}"
    parts = [docs.item_field_doc(owner, name)] if name in owner.item_fields else []
    if (control := card.row_control_of(owner)) and control.id == name:
        parts.append(docs.control_doc(control, card))
    return "\n\n---\n\n".join(parts) or None


def _formula_doc(symbols: FormulaSymbols, symbol: Symbol, cursor: Cursor) -> str | None:
    card, name = symbols.card, symbol.name
    if symbol.kind == "control":
        return docs.control_doc(card.controls[name], card) if name in card.controls else None
    if symbol.kind == "parameter":
        let = next(let for let in card.functions.values() if let.path == symbol.scope)
        kinds = card.types.of_name(name, let.site).kinds
        given = f", given {describe_kinds(kinds, 'no value')}" if 0 < len(kinds) <= 2 else ""
        return f"{docs.literally(name)}: a parameter of {docs.literally(docs.signature_of(let))}{given}"
    outcome = _outcome_of_name(card, symbol, cursor)
    if isinstance(symbol.scope, Group):
        return _field_doc(symbols, symbol, symbol.scope, outcome)
    if symbol.kind in ("value", "function"):
        lines = [docs.let_doc(let := (card.lets if symbol.kind == "value" else card.functions)[name])]
        if isinstance(let.data, list):
            lines.append(count(len(let.data), "item"))
    else:
        what = "a row of the list" if symbol.kind == "item" else "a loop's variable"
        lines = [f"{docs.literally(name)}: {what}" + (f", {outcome.type}" if outcome else "")]
    return "\n\n".join([*lines, _values_line(outcome)] if outcome else lines)


def _outcome_of_name(card: FormulaCard, symbol: Symbol, cursor: Cursor) -> Outcome | None:
    """Returns the type and value of a name, or of the call if it is a function's name."""
    state = FormulaState(card)
    if symbol.kind == "value":
        site = card.lets[symbol.name].site
        return state.outcome_of(site, symbol.name) if site else None
    if where := cursor.in_expression:
        term = _term_named_at(where)
        return state.outcome(where.site, where.embed, term) if term else None
    within = (site for site in card.sites if symbol in map(symbol_of, site.bindings))
    return next((state.outcome_of(site, symbol.name) for site in within), None)


def _term_named_at(where: InExpression) -> Term | None:
    at = where.offset - where.embed.offset
    named = (term for term in where.embed.expression.terms if term.op in ("ref", "field", "call", "for", "entry"))
    return next((term for term in named if term.token and term.token.start <= at <= term.token.end), None)


def _field_doc(symbols: FormulaSymbols, symbol: Symbol, records: Group, outcome: Outcome | None) -> str | None:
    card, declarations = symbols.card, symbols.records.declared_in(records).get(symbol.name, [])
    if outcome:
        parts = [f"{docs.literally(symbol.name)}: a field, {outcome.type}\n\n{_values_line(outcome)}"]
    else:
        parts = [docs.data_field_doc(symbol.name, [each.data for each in declarations])] if declarations else []
    controls = (card.node_at(each.place.path) for each in declarations if each.place.part == "value")
    parts += [docs.control_doc(control, card) for control in controls if control][:1]
    return "\n\n---\n\n".join(parts) or None


def _expression(cursor: Cursor) -> Hover | None:
    """Describes the operation under the cursor if it is on an operator or a function, and else the whole expression."""
    assert cursor.in_expression and cursor.payload.card
    (site, embed, content, at), card = cursor.in_expression, cursor.payload.card
    expression, at = embed.expression, at - embed.offset
    token = next((each for each in expression.tokens if each.type == "FUNCTION" and each.start <= at < each.end), None)
    function = public_functions().get(token.text) if token else None
    lines = [docs.literally(function.signature), docs.function_doc(function)] if function else []
    span = (token.start, token.end) if token else (0, 0)
    if expression.terms:
        parts = (term for term in expression.terms if term.op not in ("for", "if", "entry"))
        term = next((term for term in parts if term.operands and term.start <= at < term.end), expression.root)
        term = name if (name := _term_named_at(cursor.in_expression)) and name.op == "ref" else term
        if outcome := starting_state(card).outcome(site, embed, term):
            is_first_row = site.in_list is not None and not card.has_formulas
            lines.append(f"{docs.literally(expression.source(term))}: {outcome.type}")
            lines.append(_values_line(outcome, "In the first row, at the start" if is_first_row else "At the start"))
            span = term.start, term.end
    return Hover(content.span(embed.offset + span[0], embed.offset + span[1]), "\n\n".join(lines)) if lines else None


def _values_line(outcome: Outcome, when: str = "At the start") -> str:
    return f"{'At the start, in turn' if outcome.is_repeated else when}: {docs.listed(outcome.values)}"
