"""How much of the host's limits a card has used."""

from typing import Any, NamedTuple

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.card import MAX_LEVELS, MAX_NODES, MAX_SPEC_BYTES
from dsh_lsp.compiler.checked import Fields
from dsh_lsp.compiler.structure import spec_size
from dsh_lsp.model.caches import cached
from dsh_lsp.model.places import Place, Span
from dsh_lsp.syntax.json_parser import parse_json

_LONG_TEXT = 8000  # Characters.


class BudgetLabel(NamedTuple):
    span: Span
    text: str


def budget_of(payload: Payload) -> BudgetLabel | None:
    """Returns the label for the payload's start. The other tools have no limits, so their label is their name."""
    start, card = payload.document.span_of(Place((), "head")), payload.card
    if card and card.spec:
        depth = max((node.level for node in card.nodes), default=0)
        size = _size(payload, card.spec)
        nodes = f"{len({node.path for node in card.nodes})}/{MAX_NODES} nodes"  # What a loop repeats counts once.
        return BudgetLabel(start, f"{nodes} · depth {depth}/{MAX_LEVELS} · {size:,}/{MAX_SPEC_BYTES:,} bytes")
    return BudgetLabel(start, payload.tool.name) if payload.tool and not card else None


def _size(payload: Payload, spec: Fields) -> int:
    """Returns the spec's size.

    A long card is measured node by node, so that after an edit only one node is measured again.
    """
    value = spec.raw
    found = payload.document.find((*spec.path, "controls"))
    is_long = found.node.end - found.node.start > _LONG_TEXT
    if not (is_long and found.document.is_valid and isinstance(value.get("controls"), list) and value["controls"]):
        return spec_size(_without_schema(value))
    sizes = [_node_size(found.document.text[node.start : node.end]) for _, node in found.node.entries]
    commas = len(sizes) - 1
    return spec_size(_without_schema(value) | {"controls": []}) + sum(sizes) + commas


def _without_schema(spec: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in spec.items() if key != "$schema"}


@cached
def _node_size(text: str) -> int:
    return spec_size(parse_json(text).root.value)
