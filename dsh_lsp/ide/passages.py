"""The parts of a text that hold expressions. Colours and hints are worked out for one at a time, and then kept."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.compiler.checked import Site
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.ide.starting_state import StartingState, starting_state
from dsh_lsp.model.places import IN_KEY, JsonPath, Place, Span

_LONG_PAYLOAD = 8000  # Characters.


class Passage(NamedTuple):
    """A value in a payload, with the strings in it that have expressions."""

    span: Span
    payload: Payload
    state: StartingState  # All the passages of a payload share this.
    strings: Sequence[Site]
    depth: int = 0  # The length of its path.

    def by_path(self) -> dict[JsonPath, list[Site]]:
        """Groups the strings by path. A path has several if a loop that makes controls repeats it."""
        return _grouped(self.strings, None)

    def parts(self, depth: int) -> "list[Passage]":
        """Returns the passages inside this one whose paths have the length `depth`, in the order of the text."""
        span_of, groups = self.payload.document.span_of, _grouped(self.strings, depth)
        found = (Passage(span_of(Place(path)), self.payload, self.state, own, depth) for path, own in groups.items())
        return sorted(found, key=lambda each: each.span)

    def pieces(self, longest: int) -> "Iterator[Passage]":
        """Splits the passage until each piece has at most `longest` characters, or is one string."""
        is_one_string = any(len(string.path) <= self.depth for string in self.strings[:1])
        if is_one_string or self.span.end - self.span.start <= longest:
            yield self
        else:
            for part in self.parts(self.depth + 1):
                yield from part.pieces(longest)


def passages(analysis: Analysis) -> Iterator[Passage]:
    """Yields each short payload as one passage, and each top-level node of a long payload as another."""
    for payload in analysis.payloads:
        span, card = payload.span, payload.card
        if card is None:
            continue
        sites = card.sites + card.test_sites if isinstance(card, FormulaCard) else card.sites
        whole = Passage(span, payload, starting_state(card), [site for site in sites if site.rich.embeds])
        if span.end - span.start < _LONG_PAYLOAD or not card.spec:
            yield whole
        else:
            yield from whole.parts(len(card.spec.path) + len(("controls", 0)))


def _grouped(strings: Sequence[Site], depth: int | None) -> dict[JsonPath, list[Site]]:
    groups: dict[JsonPath, list[Site]] = {}
    for string in strings:
        is_own_key = string.path[depth:] == (IN_KEY,)  # A key lies outside its member's value.
        groups.setdefault(string.path if is_own_key else string.path[:depth], []).append(string)
    return groups


def overlap(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end
