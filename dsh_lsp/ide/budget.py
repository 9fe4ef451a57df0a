"""How much of the host's limits a card has used."""

from typing import NamedTuple

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.card import MAX_LEVELS, MAX_NODES, MAX_SPEC_BYTES
from dsh_lsp.compiler.structure import spec_size
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.model.places import Place, Span


class Budget(NamedTuple):
    span: Span
    text: str


def budget_of(payload: Payload) -> Budget | None:
    """At the payload's start. The other tools have no budget, and give their name."""
    start, card = payload.document.span_of(Place((), "head")), payload.card
    if card and card.spec:
        depth = max((node.level for node in card.nodes), default=0)
        spec = card.spec.raw
        if isinstance(card, FormulaCard):  # The limit is on what the host gets.
            expanded = card.expanded if card.spec.path == card.request.path else card.expanded.get("spec")
            spec = expanded if isinstance(expanded, dict) else spec
        size = spec_size({key: value for key, value in spec.items() if key != "$schema"})
        nodes = f"{len(card.nodes)}/{MAX_NODES} nodes"
        return Budget(start, f"{nodes} · depth {depth}/{MAX_LEVELS} · {size:,}/{MAX_SPEC_BYTES:,} bytes")
    return Budget(start, payload.tool.name) if payload.tool and not card else None
