"""Putting a formula in the place of one expression of a plain card, for a fix or a refactoring.

Its calls get their exact rewrites. Its operators stay as they are, and so keep the meaning that the host gives them.
"""

from dataclasses import replace

from dsh_lsp.catalog.card import MAX_NODES, Spec
from dsh_lsp.catalog.display import Paragraph
from dsh_lsp.catalog.fields import ListOf, record_of
from dsh_lsp.catalog.shapes import Condition
from dsh_lsp.compiler.checked import Card, CardNode, Site
from dsh_lsp.export.graph import Graph, Node
from dsh_lsp.export.host_expression import Host
from dsh_lsp.export.inlining import Inliner
from dsh_lsp.export.lowering.text import TextLowering
from dsh_lsp.export.lowering.values import Lowering
from dsh_lsp.export.refusal import Budget, CannotLower, OutOfWork
from dsh_lsp.export.variables import variable_of_control, variable_of_field
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.model.fixes import Change, InsertBeside, Remove, Splice
from dsh_lsp.model.places import Place, Span
from dsh_lsp.runtime.starting import starting_value
from dsh_lsp.semantics.binder import bind
from dsh_lsp.semantics.code import NOTHING
from dsh_lsp.semantics.names import Local
from dsh_lsp.semantics.steps import LimitPassed, deep_recursion
from dsh_lsp.semantics.types import SCALAR
from dsh_lsp.syntax.expression import MAX_LENGTH, parse_formula
from dsh_lsp.syntax.javascript import length
from dsh_lsp.syntax.rich_text import Embed

_LONGEST = 12_000  # Nobody can keep up a plain card with more than this in one place.
_MAX_WORK = 1_000_000
_FEW_STATES = 2_000


def changes_for(formula: str, card: Card, site: Site, embed: Embed) -> tuple[Change, ...]:
    """As `replaced_by`, but a description that has no room becomes a first `text` node, as in an expansion."""
    if splice := replaced_by(formula, card, site, embed):
        return (splice,)
    if site.owner_index is not None or not card.roots or not _has_room_for_a_node(card):
        return ()
    if not (
        splice := replaced_by(formula, card, replace(site, shape=record_of(Paragraph).fields["text"].shape), embed)
    ):
        return ()
    node = {"kind": "text", "text": site.rich.text[: embed.start] + splice.text + site.rich.text[embed.end :]}
    return Remove(site.path), InsertBeside(card.roots[0].path, node, is_before=True)


def _has_room_for_a_node(card: Card) -> bool:
    roots = record_of(Spec).fields["controls"].shape
    assert isinstance(roots, ListOf)
    return len(card.nodes) < MAX_NODES and len(card.roots) != roots.count.most


def replaced_by(formula: str, card: Card, site: Site, embed: Embed) -> Splice | None:
    """None if the formula cannot be written with the host's operators, or does not fit."""
    try:
        with deep_recursion():
            pieces = _lowered(formula, card, site)
    except (CannotLower, LimitPassed, OutOfWork):
        return None
    if not pieces or max(piece.size for piece in pieces) > getattr(site.shape, "longest_expression", MAX_LENGTH):
        return None
    text = pieces[0].source if isinstance(site.shape, Condition) else "".join(f"{{= {p.source} }}" for p in pieces)
    room = getattr(site.shape, "longest", None) or len(site.rich.text) + _LONGEST
    if length(site.rich.text[: embed.start] + text + site.rich.text[embed.end :]) > room:
        return None
    return Splice(Place(site.path, "string", Span(embed.start, embed.end)), text)


def _lowered(formula: str, card: Card, site: Site) -> list[Host]:
    no_definitions = FormulaCard(today="")
    graph = Graph(no_definitions.machine(), Budget(_MAX_WORK), _FEW_STATES, is_plain=True)
    controls = {  # Only those that the formula can name, since a card may have many.
        name: graph.reference(variable_of_control(control, start))
        for name, control in card.controls.items()
        if name in formula and control.takes.is_known and (start := starting_value(control)) is not None
    }
    locals_ = {site.in_list.item_name: _item_of(site.in_list, graph)} if site.in_list else {}
    expression = parse_formula(formula)
    if (code := bind(expression, {name: Local(name) for name in locals_}, {}).code) is NOTHING:
        return []
    node, lowering = Inliner(graph, no_definitions, controls).graph_of(code, locals_), Lowering(graph)
    if not node.type.kinds <= SCALAR or (node.op == "lit" and node.value is None):
        return []
    return [lowering.value(node)] if isinstance(site.shape, Condition) else TextLowering(lowering).pieces(node)


def _item_of(a_list: CardNode, graph: Graph) -> Node:
    items, keys = a_list.each("items"), a_list.item_fields
    fields = (variable_of_field(f"{a_list.item_name}.{key}", [item.get(key) for item in items]) for key in keys)
    return graph.make("record", *map(graph.reference, fields), value=keys)
