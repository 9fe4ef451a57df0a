"""Quick fixes and refactorings."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.card import MAX_SOURCE_BYTES
from dsh_lsp.catalog.shapes import Condition
from dsh_lsp.compiler.checked import Card, Site
from dsh_lsp.compiler.structure import utf8_size
from dsh_lsp.edits.changes import text_edits
from dsh_lsp.edits.layout import laid_out_node
from dsh_lsp.edits.offers import FixOffers
from dsh_lsp.ide.cursor import cursor_at
from dsh_lsp.ide.extraction import extraction
from dsh_lsp.ide.passages import overlap
from dsh_lsp.ide.starting_state import starting_state
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Change, RenameKey, SetValue, Splice, TextEdit
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import count
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.syntax.rich_text import Embed

Located = tuple[Span, Payload, Finding]


class OfferedEdit(NamedTuple):
    title: str
    edits: list[TextEdit]
    mends: Located | None = None
    is_safe: bool = False


def findings_within(analysis: Analysis, within: Span) -> Iterator[Located]:
    return (located for located in analysis.located() if overlap(located[0], within))


def quick_fixes(analysis: Analysis, within: Span) -> Iterator[OfferedEdit]:
    offers = cache(lambda payload: FixOffers(payload, analysis.text))
    for span, payload, finding in findings_within(analysis, within):
        if offer := offers(payload).for_finding(finding):
            title = offer.title[0].upper() + offer.title[1:]
            yield OfferedEdit(title, offer.edits, (span, payload, finding), offer.safe)


def roundings(analysis: Analysis, offset: int) -> Iterator[OfferedEdit]:
    cursor = cursor_at(analysis, offset)
    if not (cursor and cursor.in_expression and (card := cursor.payload.card)) or cursor.payload.is_template:
        return
    site, embed, content, _ = cursor.in_expression
    expression = embed.expression
    if isinstance(site.shape, Condition) or cursor.part == "key" or expression.problems or not expression.terms:
        return
    outcome = starting_state(card).outcome(site, embed, expression.root)
    if outcome is None or not outcome.is_number or expression.root.value == "round":
        return
    for decimals in range(4):
        title, formula = f"Round to {count(decimals, 'decimal')}", f"round({expression.text}, {decimals})"
        if card.has_formulas:
            yield OfferedEdit(title, [content.edit(embed.offset, embed.offset + len(expression.text), formula)])
        elif change := _with_operators(formula, card, site, embed):
            yield OfferedEdit(title, text_edits(cursor.payload.document, [change]))


def _with_operators(formula: str, card: Card, site: Site, embed: Embed) -> Splice | None:
    from dsh_lsp.export.rewriting import replaced_by  # Only a plain card's rewrite pays for the import.

    return replaced_by(formula, card, site, embed)


def extractions(analysis: Analysis, within: Span) -> Iterator[OfferedEdit]:
    cursor = cursor_at(analysis, within.start)
    if cursor and cursor.has_formulas and (edits := extraction(cursor, within.end)):
        yield OfferedEdit("Extract to `let`", edits)


def conversions(analysis: Analysis, within: Span, *, only_at_key: bool) -> Iterator[OfferedEdit]:
    """Offers to convert between `spec` and `source`, in a payload that has one of these keys."""
    payload = analysis.payload_at(within.start)
    if not (payload and payload.card and payload.card.spec and payload.document.is_valid) or payload.is_template:
        return
    path = payload.card.spec.path
    if path == payload.request.path:
        return  # A bare card has neither key.
    if only_at_key and not payload.document.span_of(Place(path, "key")).holds(within.start):
        return
    is_source = path[-1] == "source"
    if is_source != isinstance(payload.document.find(path).node.value, str):
        return  # It is under the wrong key, which has a quick fix.
    if changes := _to_spec(payload, path) if is_source else _to_source(payload, path):
        title = "Convert `source` to `spec`" if is_source else "Convert `spec` to `source`"
        yield OfferedEdit(title, text_edits(payload.document, changes))


def _to_source(payload: Payload, path: JsonPath) -> list[Change]:
    source = json_text(payload.document.find_structure(path).node.value)
    if utf8_size(source) > MAX_SOURCE_BYTES or "source" in payload.request.value or payload.document.has_duplicate_keys:
        return []
    return [RenameKey(path, "source"), SetValue(path, source)]


def _to_spec(payload: Payload, path: JsonPath) -> list[Change]:
    inner, found = payload.document.document_at(path), payload.document.find(path)
    if not inner.is_valid:
        return []
    if "\n" not in found.document.text.strip():  # A record of JSON Lines has to stay on one line.
        return [RenameKey(path, "spec"), SetValue(path, inner.root.value)]
    try:
        spec = laid_out_node(inner.text, inner.root, depth=len(path))
    except DshError:
        return []
    return [RenameKey(path, "spec"), Splice(Place(path), spec)]
