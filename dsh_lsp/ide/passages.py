"""The parts of a text that hold expressions. Colours and hints are worked out for one at a time, and then kept."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.compiler.checked import Card
from dsh_lsp.ide.written import WrittenString, strings_of
from dsh_lsp.model.places import JsonPath, Place, Span

_LONG_PAYLOAD = 8000  # Characters.


class Passage(NamedTuple):
    """A short payload, a top-level node of a long one, or one string of either."""

    span: Span
    payload: Payload
    card: Card
    strings: Sequence[WrittenString]

    def by_path(self) -> dict[JsonPath, list[WrittenString]]:
        """A path has several strings if a loop repeats it."""
        return _grouped(self.strings, None)

    def each_string(self) -> "list[Passage]":
        return _parts(self.payload, self.card, self.by_path())


def passages(analysis: Analysis, within: Span) -> Iterator[Passage]:
    """Those that overlap `within`, in the order of the text."""
    for payload in analysis.payloads:
        whole, card = payload.span, payload.card
        if not (card and overlap(whole, within)):
            continue
        if whole.end - whole.start < _LONG_PAYLOAD or not card.spec:
            yield Passage(whole, payload, card, strings_of(card))
            continue
        by_node = _grouped(strings_of(card), len(card.spec.path) + len(("controls", 0)))
        yield from (each for each in _parts(payload, card, by_node) if overlap(each.span, within))


def _parts(payload: Payload, card: Card, groups: dict[JsonPath, list[WrittenString]]) -> list[Passage]:
    """A passage for the value at each path, in the order of the text."""
    found = (Passage(payload.document.span_of(Place(path)), payload, card, own) for path, own in groups.items())
    return sorted(found, key=lambda each: each.span)


def _grouped(strings: Sequence[WrittenString], depth: int | None) -> dict[JsonPath, list[WrittenString]]:
    groups: dict[JsonPath, list[WrittenString]] = {}
    for string in strings:
        groups.setdefault(string.path[:depth], []).append(string)
    return groups


def overlap(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end
