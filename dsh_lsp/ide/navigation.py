"""Definition, references and rename: for control ids, item names and item fields, and the names of formulas."""

from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.checking import would_compile
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.shapes import is_identifier
from dsh_lsp.compiler import symbols
from dsh_lsp.compiler.checked import Card
from dsh_lsp.compiler.declarations import MAX_ID_LENGTH
from dsh_lsp.compiler.symbols import Symbol
from dsh_lsp.edits.changes import apply_edits, text_edits
from dsh_lsp.export.card import FormulaCard
from dsh_lsp.export.lets import _is_name as is_name
from dsh_lsp.ide import formula_names
from dsh_lsp.ide.cursor import Cursor, cursor_at
from dsh_lsp.ide.formula_names import FormulaName, Use
from dsh_lsp.ide.written import document_by_card_paths, written_path
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Place, Span
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.javascript import OBJECT_PROTOTYPE


class Mention(NamedTuple):
    span: Span
    declares: bool


class Target(NamedTuple):
    """The name under the cursor."""

    payload: Payload
    card: Card
    symbol: Symbol | FormulaName
    span: Span

    def mentions(self) -> list[Mention]:
        if isinstance(self.symbol, FormulaName) and isinstance(self.card, FormulaCard):
            uses = (use for use in formula_names.uses(self.card) if use.name == self.symbol)
            return sorted(Mention(_use_span(self.payload.document, use), use.declares) for use in uses)
        document = document_by_card_paths(self.payload)
        found = (each for each in symbols.occurrences(self.card) if each.symbol == self.symbol)
        return sorted({Mention(_name_span(document, each.place), each.declares) for each in found})

    def definition(self) -> Span | None:
        declared = next((mention.span for mention in self.mentions() if mention.declares), None)
        if declared is None and isinstance(self.symbol, Symbol) and self.symbol.kind == "item" and self.symbol.list:
            return document_by_card_paths(self.payload).span_of(Place(self.symbol.list.path_of("items"), "key"))
        return declared


def target_at(analysis: Analysis, offset: int) -> Target | None:
    cursor = cursor_at(analysis, offset)
    if cursor is None or cursor.token is None or (card := cursor.payload.card) is None:
        return None
    return (_formula_target(cursor, card) if isinstance(card, FormulaCard) else None) or _card_target(cursor, card)


def _formula_target(cursor: Cursor, card: FormulaCard) -> Target | None:
    path = cursor.path
    for use in formula_names.uses(card):
        if use.path == path and (span := _use_span(cursor.payload.document, use)).holds(cursor.file_offset):
            return Target(cursor.payload, card, use.name, span)
    return None


def _card_target(cursor: Cursor, card: Card) -> Target | None:
    document, path = document_by_card_paths(cursor.payload), cursor.path
    for symbol, place, _ in symbols.occurrences(card):
        if written_path(card, place.path) == path and (span := _name_span(document, place)).holds(cursor.file_offset):
            return Target(cursor.payload, card, symbol, span)
    return None


def _use_span(document: Document, use: Use) -> Span:
    found = document.find(use.path)
    return found.document.content_of(found.key if use.is_in_key and found.key else found.node).span(*use.span)


def _name_span(document: Document, place: Place) -> Span:
    """Without the quotes of a key or a whole string."""
    if place.part == "string":
        return document.span_of(place)
    found = document.find(place.path)
    content = found.document.content_of(found.key if place.part == "key" and found.key else found.node)
    return content.span(0, len(content.text))


def rename(target: Target, name: str) -> list[TextEdit]:
    symbol, card = target.symbol, target.card
    if name == symbol.name:
        return []
    if target.definition() is None:
        raise DshError(f"{code(symbol.name)} is not declared, so it cannot be renamed")
    if isinstance(card, FormulaCard) and card.unrolling.has_gaps:
        raise DshError("mend the card's loops first: until then, not every use of a name can be found")
    if isinstance(symbol, FormulaName):
        edits = _rename_in_formulas(target, symbol, name)
    else:
        edits = _rename_in_card(target, symbol, name)
    if target.payload.compiles and not _still_compiles(target.payload, edits):
        raise DshError(f"{code(name)} is too long: an expression or a text would pass the host's limit")
    return edits


def _rename_in_formulas(target: Target, symbol: FormulaName, name: str) -> list[TextEdit]:
    assert isinstance(target.card, FormulaCard)
    if not (is_identifier(name) if symbol.kind == "loop variable" else is_name(name)) or name in ("true", "false"):
        raise DshError(f"{code(name)} cannot name a {symbol.kind}: use letters, digits and `_`, and no digit first")
    if name in formula_names.taken_names(target.card, symbol):
        raise DshError(f"{code(name)} is already in use in this card")
    return [TextEdit(*mention.span, name) for mention in target.mentions()]


def _rename_in_card(target: Target, symbol: Symbol, name: str) -> list[TextEdit]:
    card = target.card
    if not is_identifier(name):
        raise DshError(f"{code(name)} is not a name: use ASCII letters, digits and `_`, and do not start with a digit")
    is_id = any(node.id == symbol.name and node.in_list is symbol.list for node in card.nodes) and symbol.kind != "item"
    if is_id and len(name) > MAX_ID_LENGTH:
        raise DshError(f"an id has {MAX_ID_LENGTH} characters at most")
    if name == "__proto__" or (is_id and name in ("true", "false", *OBJECT_PROTOTYPE)):
        raise DshError(f"{code(name)} has a meaning of its own for the host")
    found = [each for each in symbols.occurrences(card) if each.symbol == symbol]
    taken = symbols.taken_names(card, symbol)
    if isinstance(card, FormulaCard):
        if any(each.place.path in card.unrolling.computed for each in found):
            raise DshError(f"{code(symbol.name)} is made by a formula, so it cannot be renamed")
        if symbol.kind != "field":
            taken |= formula_names.names_beside_controls(card)
    if name in taken:
        raise DshError(f"{code(name)} is already in use in this card")
    # The copies that a loop makes give the same edit.
    return sorted(set(text_edits(document_by_card_paths(target.payload), symbols.renaming(symbol, name, found))))


def _still_compiles(payload: Payload, edits: list[TextEdit]) -> bool:
    excerpt = payload.document.excerpt
    own = [TextEdit(excerpt.from_file(start), excerpt.from_file(end), text) for start, end, text in edits]
    return would_compile(payload, apply_edits(payload.document.text, own))
