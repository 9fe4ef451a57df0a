"""The outline of a text, and what can be folded in it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.card import MAX_NODES
from dsh_lsp.compiler.checked import Card, CardNode, Fields, Site
from dsh_lsp.model.places import Place, Span
from dsh_lsp.model.wording import shorten

_NAMING_FIELDS = ("id", "title", "label", "text", "question", "hook", "alt")
_MOST_ENTRIES = 4 * MAX_NODES
_MOST_FOLDS = 5000


class Heading(NamedTuple):
    name: str
    detail: str
    is_control: bool
    span: Span
    head: Span
    children: "list[Heading]"


def outline(analysis: Analysis) -> list[Heading]:
    headings = []
    for payload in analysis.payloads:
        if card := payload.card:
            nodes = _node_headings(payload, card, card.roots)
            headings += [_heading(payload, card.spec, "card", nodes)] if card.spec else nodes
        elif payload.tool and (fields := payload.checked):
            rows = [row for row in fields.each(payload.tool.rows)[:_MOST_ENTRIES] if isinstance(row, Fields)]
            below = [_heading(payload, row, row.noun.partition(" ")[2], []) for row in rows]
            headings.append(_heading(payload, fields, payload.tool.name, below))
    return headings


def _node_headings(payload: Payload, card: Card, nodes: Sequence[CardNode]) -> list[Heading]:
    return [
        _heading(payload, node, node.kind or "node", _node_headings(payload, card, card.children_of(node)))
        for node in nodes[:_MOST_ENTRIES]
    ]


def _heading(payload: Payload, fields: Fields, detail: str, children: list[Heading]) -> Heading:
    texts = (value.rich.text if isinstance(value, Site) else value for value in map(fields.get, _NAMING_FIELDS))
    name = shorten(next((text for text in texts if isinstance(text, str) and text.strip()), detail).strip(), 40)
    span = payload.document.span_of(Place(fields.path))
    head = payload.document.span_of(Place(fields.path, "head"))
    return Heading(name, detail, isinstance(fields, CardNode) and fields.is_control, span, head, children)


def folds(analysis: Analysis) -> Iterator[Span]:
    """Every object and array that has more than one line."""
    for document in (payload.document for payload in analysis.payloads):
        stack, budget = [(document.root, 0)], _MOST_FOLDS
        while stack and (budget := budget - 1):
            node, depth = stack.pop()
            if (
                isinstance(node.value, dict | list)
                and depth < 32
                and document.text.find("\n", node.start, node.end) > 0
            ):
                yield document.excerpt.span(node.start, node.end)
                stack += [
                    (entry.node, depth + 1)
                    for entry in reversed(node.entries)
                    if isinstance(entry.node.value, dict | list)
                ]
