"""A document's inlay hints, as the protocol has them."""

from collections.abc import Hashable, Iterable
from functools import partial

from dsh_lsp.ide.inlay_hints import hints_depend_on, inlay_hints
from dsh_lsp.ide.passages import Passage, overlap
from dsh_lsp.model.places import Span
from dsh_lsp.server.passage_cache import PIECE, PassageCache
from dsh_lsp.server.plain_json import Json
from dsh_lsp.syntax.lines import Lines

_Placed = list[tuple[int, int, str]]  # Line, column and label.


class Hints:
    def __init__(self) -> None:
        self._of_passages: PassageCache[_Placed] = PassageCache()
        self._of_pieces: PassageCache[_Placed] = PassageCache()

    def within(self, passages: Iterable[Passage], lines: Lines, within: Span) -> list[Json]:
        start, end = lines.position(within.start), lines.position(within.end)
        found, payload, state = [], None, None
        for passage in (each for each in passages if overlap(each.span, within)):
            if passage.payload is not payload:
                payload, state = passage.payload, hints_depend_on(passage.payload)
            top, hints = self._of_passages.recall(lines, passage, state, partial(self._joined, lines, passage, state))
            found += [
                {"position": {"line": top + line, "character": column}, "label": label, "paddingLeft": True}
                for line, column, label in hints
                if start <= (top + line, column) <= end
            ]
        return found

    def _joined(self, lines: Lines, passage: Passage, state: Hashable, top: int) -> _Placed:
        pieces = (
            self._of_pieces.recall(lines, each, state, partial(_placed, lines, each)) for each in passage.pieces(PIECE)
        )
        return [(first - top + line, column, label) for first, hints in pieces for line, column, label in hints]


def _placed(lines: Lines, passage: Passage, top: int) -> _Placed:
    placed = ((lines.position(offset), label) for offset, label in inlay_hints(passage))
    return sorted((line - top, column, label) for (line, column), label in placed)
