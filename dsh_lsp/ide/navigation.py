"""Definition, references and rename, for control ids, item names and item fields."""

from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.checking import would_compile
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.shapes import is_identifier
from dsh_lsp.compiler.checked import Card
from dsh_lsp.compiler.declarations import MAX_ID_LENGTH
from dsh_lsp.compiler.symbols import Occurrence, Symbol, occurrences, renaming, taken_names
from dsh_lsp.edits.changes import apply_edits, text_edits
from dsh_lsp.ide.cursor import cursor_at
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Place, Span
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.javascript import OBJECT_PROTOTYPE


class Mention(NamedTuple):
    span: Span
    declares: bool


class Target(NamedTuple):
    """The name under the cursor."""

    payload: Payload
    card: Card
    symbol: Symbol
    span: Span
    found: list[Occurrence]

    def mentions(self) -> list[Mention]:
        return sorted(Mention(_name_span(self.payload, each.place), each.declares) for each in self.found)

    def definition(self) -> Span | None:
        declared = next((mention.span for mention in self.mentions() if mention.declares), None)
        if declared is None and self.symbol.kind == "item" and self.symbol.list:
            return self.payload.document.span_of(Place(self.symbol.list.path_of("items"), "key"))
        return declared


def target_at(analysis: Analysis, offset: int) -> Target | None:
    cursor = cursor_at(analysis, offset)
    if cursor is None or cursor.token is None or (card := cursor.payload.card) is None:
        return None
    found, path = occurrences(card), cursor.path
    for symbol, place, _ in found:
        if place.path == path and (span := _name_span(cursor.payload, place)).holds(offset):
            return Target(cursor.payload, card, symbol, span, [each for each in found if each.symbol == symbol])
    return None


def _name_span(payload: Payload, place: Place) -> Span:
    """Without the quotes of a key or a whole string."""
    if place.part == "string":
        return payload.document.span_of(place)
    found = payload.document.find(place.path)
    content = found.document.content_of(found.key if place.part == "key" and found.key else found.node)
    return content.span(0, len(content.text))


def rename(target: Target, name: str) -> list[TextEdit]:
    symbol, card = target.symbol, target.card
    if name == symbol.name:
        return []
    if target.definition() is None:
        raise DshError(f"{code(symbol.name)} is not declared, so it cannot be renamed")
    if not is_identifier(name):
        raise DshError(f"{code(name)} is not a name: use ASCII letters, digits and `_`, and do not start with a digit")
    is_id = any(node.id == symbol.name and node.in_list is symbol.list for node in card.nodes) and symbol.kind != "item"
    if is_id and len(name) > MAX_ID_LENGTH:
        raise DshError(f"an id has {MAX_ID_LENGTH} characters at most")
    if name == "__proto__" or (is_id and name in ("true", "false", *OBJECT_PROTOTYPE)):
        raise DshError(f"{code(name)} has a meaning of its own for the host")
    if name in taken_names(card, symbol):
        raise DshError(f"{code(name)} is already in use in this card")
    edits = text_edits(target.payload.document, renaming(symbol, name, target.found))
    if target.payload.compiles and len(name) > len(symbol.name) and not _still_compiles(target.payload, edits):
        raise DshError(f"{code(name)} is too long: an expression or a text would pass the host's limit")
    return edits


def _still_compiles(payload: Payload, edits: list[TextEdit]) -> bool:
    excerpt = payload.document.excerpt
    own = [TextEdit(excerpt.from_file(start), excerpt.from_file(end), text) for start, end, text in edits]
    return would_compile(payload, apply_edits(payload.document.text, own))
