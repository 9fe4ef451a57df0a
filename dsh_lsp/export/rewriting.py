"""Putting a formula in the place of one expression of a card, for a fix or a refactoring."""

from dataclasses import replace

from dsh_lsp.catalog.card import MAX_NODES, Spec
from dsh_lsp.catalog.display import Paragraph
from dsh_lsp.catalog.fields import ListOf, record_of
from dsh_lsp.catalog.shapes import Condition
from dsh_lsp.compiler.checked import Card, Site
from dsh_lsp.export.binding import Binder
from dsh_lsp.export.host_text import expression_text, has_markers, pieces_text
from dsh_lsp.export.lets import MAX_FORMULA_LENGTH, Lets
from dsh_lsp.export.lowering.planner import lower
from dsh_lsp.model.fixes import Change, InsertBeside, Remove, Splice
from dsh_lsp.model.places import Place, Span
from dsh_lsp.syntax.expression import MAX_LENGTH
from dsh_lsp.syntax.javascript import length
from dsh_lsp.syntax.rich_text import Embed, parse_condition

_LONGEST = 12_000  # Nobody can keep up a plain card with more than this in one place.


def changes_for(formula: str, card: Card, site: Site, embed: Embed) -> tuple[Change, ...]:
    """As `replaced_by`, but a description that has no room becomes a first `text` node, as in an expansion."""
    if splice := replaced_by(formula, card, site, embed):
        return (splice,)
    if site.owner_index is not None or not card.roots or not has_room_for_a_node(card):
        return ()
    if not (
        splice := replaced_by(formula, card, replace(site, shape=record_of(Paragraph).fields["text"].shape), embed)
    ):
        return ()
    node = {"kind": "text", "text": site.rich.text[: embed.start] + splice.text + site.rich.text[embed.end :]}
    return Remove(site.path), InsertBeside(card.roots[0].path, node, is_before=True)


def has_room_for_a_node(card: Card) -> bool:
    roots = record_of(Spec).fields["controls"].shape
    assert isinstance(roots, ListOf)
    return len(card.nodes) < MAX_NODES and len(card.roots) != roots.count.most


def replaced_by(formula: str, card: Card, site: Site, embed: Embed) -> Splice | None:
    """The formula as it is in a card with formulas, and else in the host's language. None if that does not fit."""
    if card.has_formulas:
        return Splice(
            Place(site.path, "string", Span(embed.offset, embed.offset + len(embed.expression.text))), formula
        )
    parsed = parse_condition(formula, (), MAX_FORMULA_LENGTH, True)
    graph = None if parsed.problems else Binder(Lets({}, ()), card, {}).in_site(site, parsed.embeds[0])
    if graph is None or not graph.is_known:
        return None
    is_condition = isinstance(site.shape, Condition)
    pieces = lower(graph, is_condition).pieces
    if not pieces or (pieces[0].op == "lit" and pieces[0].value is None):
        return None
    text = expression_text(pieces[0]) if is_condition else pieces_text(pieces, is_among_markers=has_markers(site.rich))
    room = getattr(site.shape, "longest", None) or len(site.rich.text) + _LONGEST
    if max(piece.size for piece in pieces) > getattr(site.shape, "longest_expression", MAX_LENGTH):
        return None
    if length(site.rich.text[: embed.start] + text + site.rich.text[embed.end :]) > room:
        return None
    return Splice(Place(site.path, "string", Span(embed.start, embed.end)), text)
