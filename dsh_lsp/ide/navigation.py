"""Definition, references and rename, for every name that a card declares."""

from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.checking import would_compile
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.shapes import is_identifier
from dsh_lsp.compiler.checked import Card
from dsh_lsp.compiler.declarations import MAX_ID_LENGTH
from dsh_lsp.compiler.symbols import Symbol, Symbols
from dsh_lsp.edits.changes import apply_edits, text_edits
from dsh_lsp.formulas.lets import is_name
from dsh_lsp.formulas.symbols import symbols_of
from dsh_lsp.ide.cursor import Cursor, cursor_at
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import IN_KEY, Place, Span
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.expression import parse_expression
from dsh_lsp.syntax.javascript import OBJECT_PROTOTYPE


class Mention(NamedTuple):
    span: Span
    declares: bool


class Target(NamedTuple):
    """The name under the cursor."""

    payload: Payload
    symbols: Symbols
    symbol: Symbol
    span: Span

    @property
    def card(self) -> Card:
        return self.symbols.card

    def mentions(self) -> list[Mention]:
        document = self.payload.document
        return sorted(
            {Mention(name_span(document, each.place), each.declares) for each in self.symbols.of(self.symbol)}
        )

    def definition(self) -> Span | None:
        declared = next((mention.span for mention in self.mentions() if mention.declares), None)
        if declared is None and self.symbol.kind == "item" and self.symbol.list:
            return self.payload.document.span_of(Place(self.symbol.list.path_of("items"), "key"))
        return declared


def target_at(analysis: Analysis, offset: int) -> Target | None:
    cursor = cursor_at(analysis, offset)
    return target_under(cursor) if cursor else None


def target_under(cursor: Cursor) -> Target | None:
    if cursor.token is None or (card := cursor.payload.card) is None:
        return None
    symbols, path = symbols_of(card), cursor.path
    here = (each for each in symbols.occurrences if each.place.path in (path, (*path, IN_KEY)))
    targets = (
        Target(cursor.payload, symbols, symbol, name_span(cursor.payload.document, place)) for symbol, place, _ in here
    )
    # An id that a formula makes has that formula's names within it.
    found = [target for target in targets if target.span.holds(cursor.file_offset)]
    return min(found, key=lambda target: target.span.end - target.span.start, default=None)


def name_span(document: Document, place: Place) -> Span:
    """Returns the span of a name, without the quotes of a key or a whole string."""
    if place.part == "string":
        return document.span_of(place)
    found = document.find(place.path)
    content = found.document.content_of(found.key if place.part == "key" and found.key else found.node)
    return content.span(place.span.start, place.span.end or len(content.text))


def rename(target: Target, name: str) -> list[TextEdit]:
    """Raises `DshError` unless the card is sure to show what it showed."""
    symbol, symbols = target.symbol, target.symbols
    if name == symbol.name:
        return []
    if target.definition() is None:
        raise DshError(f"{code(symbol.name)} is not declared in this file, so it cannot be renamed")
    if objection := objection_to_rename(target, name):
        raise DshError(objection)
    edits = sorted(set(text_edits(target.payload.document, symbols.renaming(symbol, name))))
    if target.payload.compiles and not _still_compiles(target.payload, edits):
        raise DshError(f"with {code(name)} the card would not compile: it may be too long for an expression or a text")
    return edits


def objection_to_rename(target: Target, name: str) -> str | None:
    symbol, symbols = target.symbol, target.symbols
    if objection := _objection_to_spelling(target, name) or symbols.objection_to_renaming(symbol, name):
        return objection
    return f"{code(name)} is already in use in this card" if name in symbols.taken_names(symbol) else None


def _objection_to_spelling(target: Target, name: str) -> str | None:
    card, places = target.card, {each.place for each in target.symbols.of(target.symbol)}
    is_id = any(node.id and Place(node.path_of("id")) in places for node in card.nodes)
    if card.has_formulas and not (is_id or target.symbol.kind == "item"):
        if not is_name(name) or parse_expression(f"{name} - {name}", formulas=True).problems:
            return f"{code(name)} is not a name: use letters, digits and `_`, and do not start with a digit"
    elif not is_identifier(name):
        return f"{code(name)} is not a name: use ASCII letters, digits and `_`, and do not start with a digit"
    if is_id and len(name) > MAX_ID_LENGTH:
        return f"an id has {MAX_ID_LENGTH} characters at most"
    if name == "__proto__" or (is_id and name in ("true", "false", *OBJECT_PROTOTYPE)):
        return f"{code(name)} has a meaning of its own for the host"
    # The key `for` would make a loop of a list's item.
    if card.has_formulas and name in ("true", "false", "not", "for"):
        return f"{code(name)} has a meaning of its own in a card with formulas"
    return None


def _still_compiles(payload: Payload, edits: list[TextEdit]) -> bool:
    excerpt = payload.document.excerpt
    own = [TextEdit(excerpt.from_file(start), excerpt.from_file(end), text) for start, end, text in edits]
    return would_compile(payload, apply_edits(payload.document.text, own))
