"""The outline of a text, and what can be folded in it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.catalog.card import MAX_NODES
from dsh_lsp.compiler.checked import Card, CardNode, Fields, Site
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.ide.docs import signature_of
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import shorten
from dsh_lsp.syntax.document import Document

_NAMING_FIELDS = ("id", "title", "label", "text", "question", "hook", "alt")
_MOST_ENTRIES = 4 * MAX_NODES
_MOST_FOLDS = 5000


class OutlineEntry(NamedTuple):
    name: str
    detail: str
    is_variable: bool  # The entry is a control or a formula.
    span: Span
    head: Span
    children: "list[OutlineEntry]"


def outline(analysis: Analysis) -> list[OutlineEntry]:
    headings = []
    for payload in analysis.payloads:
        document = payload.document
        if card := payload.card:
            below = _node_entries(document, card, card.roots)
            if isinstance(card, FormulaCard):
                below = sorted([*_let_headings(document, card), *below], key=lambda heading: heading.span)
            headings += [_heading(document, card.spec, "card", below)] if card.spec else below
        elif payload.tool and (fields := payload.checked):
            rows = [row for row in fields.each(payload.tool.rows)[:_MOST_ENTRIES] if isinstance(row, Fields)]
            below = [_heading(document, row, row.noun.partition(" ")[2], []) for row in rows]
            headings.append(_heading(document, fields, payload.tool.name, below))
    return headings


def _let_headings(document: Document, card: FormulaCard) -> Iterator[OutlineEntry]:
    for let in (let for let in card.all_lets if not let.file):
        key, value = document.span_of(Place(let.path, "key")), document.span_of(Place(let.path))
        yield OutlineEntry(
            signature_of(let),
            "formula" if let.site else "data",
            True,
            Span(key.start, max(value.end, key.end)),
            key,
            [],
        )


def _node_entries(document: Document, card: Card, nodes: Sequence[CardNode]) -> list[OutlineEntry]:
    """Returns an entry for each node. The copies that a loop makes share one."""
    first_copies: dict[JsonPath, CardNode] = {}
    for node in nodes[:_MOST_ENTRIES]:
        first_copies.setdefault(node.path, node)
    return [
        _heading(document, node, node.kind or "node", _node_entries(document, card, card.children_of(node)))
        for node in first_copies.values()
    ]


def _heading(document: Document, fields: Fields, detail: str, children: list[OutlineEntry]) -> OutlineEntry:
    values = filter(None, map(fields.values.get, _NAMING_FIELDS))
    texts = (value.rich.text if isinstance(value, Site) else value for value in values)
    name = shorten(next((text for text in texts if isinstance(text, str) and text.strip()), detail).strip(), 40)
    span, head = document.span_of(Place(fields.path)), document.span_of(Place(fields.path, "head"))
    return OutlineEntry(name, detail, isinstance(fields, CardNode) and fields.is_control, span, head, children)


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
