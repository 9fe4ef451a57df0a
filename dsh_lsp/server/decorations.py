"""A document's semantic tokens and inlay hints. An edit pays only for the passage that it touched."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.ide.inlay_hints import hints_depend_on, inlay_hints
from dsh_lsp.ide.passages import Passage, passages
from dsh_lsp.ide.semantic_tokens import semantic_tokens
from dsh_lsp.model.places import Span
from dsh_lsp.server.plain_json import Json
from dsh_lsp.syntax.lines import Lines

Result = TypeVar("Result")

_TOKEN_SIZE = 5  # The protocol's numbers: lines and columns since the last token, length, type and modifiers.


class _Tokens(NamedTuple):
    """Of a passage, with lines that count from its first."""

    positions: list[tuple[int, int]]
    data: list[int]


class _Memory(Generic[Result]):
    """The latest result for each passage, for as long as the passage stays the same."""

    def __init__(self) -> None:
        self._results: dict[tuple[str, Hashable], Result] = {}
        self._size = 0

    def recall(
        self, lines: Lines, passage: Passage, also: Hashable, work: Callable[[int], Result]
    ) -> tuple[int, Result]:
        """The passage's first line, and what `work` makes when given that. `also` is all else that it depends on."""
        line, column = lines.position(passage.span.start)
        text = lines.text[passage.span.start : passage.span.end]
        key = text, (column, tuple([string.rich for string in passage.strings]), also)
        result = self._results.pop(key, None)
        if result is None:
            result, self._size = work(line), self._size + len(text)
        self._results[key] = result  # Last in the dict, where the most recently used are.
        while self._size > 2 * len(lines.text):
            oldest = next(iter(self._results))
            self._size -= len(oldest[0])
            del self._results[oldest]
        return line, result


class Decorations:
    def __init__(self) -> None:
        self._hints: _Memory[list[tuple[int, int, str]]] = _Memory()
        self._tokens: _Memory[_Tokens] = _Memory()
        self._sent: list[int] = []
        self._result_id = 0

    def hints(self, analysis: Analysis, lines: Lines, within: Span) -> list[Json]:
        start, end = lines.position(within.start), lines.position(within.end)
        found, payload, state = [], None, None
        for passage in passages(analysis, within):
            if passage.payload is not payload:
                payload, state = passage.payload, hints_depend_on(passage.payload)
            top, hints = self._hints.recall(lines, passage, state, partial(_placed_hints, lines, passage))
            found += [
                {"position": {"line": top + line, "character": column}, "label": label, "paddingLeft": True}
                for line, column, label in hints
                if start <= (top + line, column) <= end
            ]
        return found

    def tokens(self, analysis: Analysis, lines: Lines, legend: Sequence[str], since: str | None) -> Json:
        """All of them; or, if `since` names the last result, what has changed."""
        old, has_old = self._sent, since == str(self._result_id)
        self._sent = self.tokens_within(analysis, lines, legend, Span(0, len(lines.text)))["data"]
        self._result_id += 1
        body = {"edits": _edits(old, self._sent)} if has_old else {"data": self._sent}
        return {"resultId": str(self._result_id), **body}

    def tokens_within(self, analysis: Analysis, lines: Lines, legend: Sequence[str], within: Span) -> Json:
        """Those on the lines that `within` touches."""
        first_line, last_line = lines.position(within.start)[0], lines.position(within.end)[0]
        data: list[int] = []
        previous = 0, 0
        for passage in passages(analysis, within):
            top, (positions, numbers) = self._tokens.recall(
                lines, passage, None, partial(_encoded, lines, legend, passage)
            )
            start, end = bisect_left(positions, (first_line - top,)), bisect_left(positions, (last_line + 1 - top,))
            if start < end:
                data += _step(previous, (top + positions[start][0], positions[start][1]))
                data += numbers[start * _TOKEN_SIZE + 2 : end * _TOKEN_SIZE]
                previous = top + positions[end - 1][0], positions[end - 1][1]
        return {"data": data}


def _placed_hints(lines: Lines, passage: Passage, top: int) -> list[tuple[int, int, str]]:
    placed = ((lines.position(offset), label) for offset, label in inlay_hints(passage))
    return [(line - top, column, label) for (line, column), label in placed]


def _encoded(lines: Lines, legend: Sequence[str], passage: Passage, top: int) -> _Tokens:
    tokens, previous = _Tokens([], []), (0, 0)
    for (start, end), kind in semantic_tokens(passage):
        (line, column), (end_line, end_column) = lines.position(start), lines.position(end)
        if line == end_line and end_column > column and kind in legend:
            tokens.positions.append(position := (line - top, column))
            tokens.data.extend((*_step(previous, position), end_column - column, legend.index(kind), 0))
            previous = position
    return tokens


def _step(previous: tuple[int, int], position: tuple[int, int]) -> tuple[int, int]:
    return (0, position[1] - previous[1]) if position[0] == previous[0] else (position[0] - previous[0], position[1])


def _edits(old: list[int], new: list[int]) -> list[Json]:
    """One edit, of whole tokens, between the start and the end that the two have in common."""
    if old == new:
        return []
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    return [{"start": head, "deleteCount": len(old) - head - tail, "data": new[head : len(new) - tail]}]


def _common_length(one: list[int], other: list[int]) -> int:
    """Comparing slices is much faster than comparing number by number, so long steps come first."""
    length, most = 0, min(len(one), len(other))
    for step in (100 * _TOKEN_SIZE, _TOKEN_SIZE):
        while length + step <= most and one[length : length + step] == other[length : length + step]:
            length += step
    return length
