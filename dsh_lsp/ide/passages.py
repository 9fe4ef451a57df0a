"""The parts of a text that hold expressions. Colours and hints are worked out for one at a time, and then kept."""

from collections.abc import Iterator
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.compiler.checked import Card, Site
from dsh_lsp.model.places import JsonPath, Place, Span

_LONG_PAYLOAD = 8000  # Characters.


class Passage(NamedTuple):
    """A short payload, or a top-level node of a long one."""

    span: Span
    payload: Payload
    card: Card
    sites: list[Site]  # Only those with expressions.


def passages(analysis: Analysis, within: Span) -> Iterator[Passage]:
    """Those that overlap `within`, in the order of the text."""
    for payload in analysis.payloads:
        whole, card = payload.span, payload.card
        if not (card and _overlap(whole, within)):
            continue
        sites = [site for site in card.sites if site.rich.embeds]
        if whole.end - whole.start < _LONG_PAYLOAD or not card.spec:
            yield Passage(whole, payload, card, sites)
            continue
        by_node: dict[JsonPath, list[Site]] = {}
        depth = len(card.spec.path) + 2  # That of `controls/0`.
        for site in sites:
            by_node.setdefault(site.path[:depth], []).append(site)
        found = [Passage(payload.document.span_of(Place(path)), payload, card, own) for path, own in by_node.items()]
        yield from sorted((each for each in found if _overlap(each.span, within)), key=lambda each: each.span)


def _overlap(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end
