"""How much of the host's limits a card has used."""

from collections.abc import Iterator

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.catalog.card import MAX_LEVELS, MAX_NODES, MAX_SPEC_BYTES
from dsh_lsp.compiler.structure import spec_size
from dsh_lsp.model.places import Place, Span


def budgets(analysis: Analysis) -> Iterator[tuple[Span, str]]:
    """One for each payload, at its start. The other tools have no budget, and give their name."""
    for payload in analysis.payloads:
        start, card = payload.document.span_of(Place((), "head")), payload.card
        if card and card.spec:
            depth = max((node.level for node in card.nodes), default=0)
            size = spec_size({key: value for key, value in card.spec.raw.items() if key != "$schema"})
            yield (
                start,
                f"{len(card.nodes)}/{MAX_NODES} nodes · depth {depth}/{MAX_LEVELS} · {size:,}/{MAX_SPEC_BYTES:,} bytes",
            )
        elif payload.tool and not card:
            yield start, payload.tool.name
