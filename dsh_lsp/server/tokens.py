"""A document's semantic tokens, as the protocol has them. A large card has 60,000 numbers, so they are in arrays."""

from array import array
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.ide.passages import Passage, overlap
from dsh_lsp.ide.semantic_tokens import semantic_tokens
from dsh_lsp.model.places import Span
from dsh_lsp.server.passage_cache import PIECE, PassageCache
from dsh_lsp.server.plain_json import Json
from dsh_lsp.syntax.lines import Lines

_TOKEN_SIZE = 5  # The protocol's numbers: lines and columns since the last token, length, type and modifiers.


class _Run(NamedTuple):
    """The tokens of a passage, with lines that count from its first."""

    first: tuple[int, int]  # The line and column of the first token.
    last: tuple[int, int]  # The line and column of the last token.
    data: "array[int]"  # It omits the first token's line and column, which depend on the token before it.


class Tokens:
    def __init__(self) -> None:
        self._of_passages: PassageCache[_Run] = PassageCache()
        self._of_pieces: PassageCache[_Run] = PassageCache()
        self._sent = array("i")
        self._result_id = 0

    def whole(self, passages: Iterable[Passage], lines: Lines, legend: Sequence[str], since: str | None) -> Json:
        """Returns all the tokens, or only the changes if `since` names the last result."""
        old, has_old = self._sent, since == str(self._result_id)
        self._sent = _as_sent(
            self._of_passages.recall(lines, each, None, partial(self._of_passage, lines, legend, each))
            for each in passages
        )
        self._result_id += 1
        body = {"edits": _edits(old, self._sent)} if has_old else {"data": self._sent.tolist()}
        return {"resultId": str(self._result_id), **body}

    def within(self, passages: Iterable[Passage], lines: Lines, legend: Sequence[str], within: Span) -> Json:
        """Returns the tokens on the lines that `within` touches."""
        first_line, last_line = lines.number_at(within.start), lines.number_at(within.end)
        within = Span(lines.starts[first_line], lines.starts[last_line] + len(lines.line(last_line)))
        strings = (string for each in passages if overlap(each.span, within) for string in each.pieces(0))
        runs = (self._of_piece(lines, legend, string) for string in strings if overlap(string.span, within))
        return {"data": _as_sent(runs).tolist()}

    def _of_passage(self, lines: Lines, legend: Sequence[str], passage: Passage, top: int) -> _Run:
        return _joined((self._of_piece(lines, legend, each) for each in passage.pieces(PIECE)), top)

    def _of_piece(self, lines: Lines, legend: Sequence[str], piece: Passage) -> tuple[int, _Run]:
        return self._of_pieces.recall(lines, piece, None, partial(_encoded, lines, legend, piece))


def _encoded(lines: Lines, legend: Sequence[str], passage: Passage, top: int) -> _Run:
    positions: list[tuple[int, int]] = []
    data: list[int] = []
    for (start, end), kind in semantic_tokens(passage):
        (line, column), (end_line, end_column) = lines.position(start), lines.position(end)
        if line == end_line and end_column > column and kind in legend:
            data += _step(positions[-1], (line - top, column)) if positions else ()
            data += end_column - column, legend.index(kind), 0
            positions.append((line - top, column))
    return _Run(positions[0], positions[-1], array("i", data)) if data else _joined([], top)


def _joined(runs: Iterable[tuple[int, _Run]], top: int) -> _Run:
    """Joins runs, each given with the line that it counts from, into one that counts from `top`."""
    first = last = 0, 0
    data = array("i")
    for line, run in runs:
        if run.data:
            start = line - top + run.first[0], run.first[1]
            if data:
                data.extend(_step(last, start))
            else:
                first = start
            data += run.data
            last = line - top + run.last[0], run.last[1]
    return _Run(first, last, data)


def _as_sent(runs: Iterable[tuple[int, _Run]]) -> "array[int]":
    first, _, data = _joined(runs, 0)
    return array("i", first) + data if data else data


def _step(previous: tuple[int, int], position: tuple[int, int]) -> tuple[int, int]:
    return (0, position[1] - previous[1]) if position[0] == previous[0] else (position[0] - previous[0], position[1])


def _edits(old: "array[int]", new: "array[int]") -> list[Json]:
    """Returns one edit of whole tokens, which replaces what lies between the arrays' common start and common end."""
    if old == new:
        return []
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    return [{"start": head, "deleteCount": len(old) - head - tail, "data": new[head : len(new) - tail].tolist()}]


def _common_length(one: "array[int]", other: "array[int]") -> int:
    """Returns the length of the common start.

    Comparing slices is much faster than comparing numbers, so long steps come first.
    """
    length, most = 0, min(len(one), len(other))
    for step in (100 * _TOKEN_SIZE, _TOKEN_SIZE):
        while length + step <= most and one[length : length + step] == other[length : length + step]:
            length += step
    return length
