"""A document's semantic tokens, inlay hints and lenses. What an edit left alone is not worked out again."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.ide.budget import Budget, budget_of
from dsh_lsp.ide.inlay_hints import hints_depend_on, inlay_hints
from dsh_lsp.ide.passages import Passage, passages
from dsh_lsp.ide.semantic_tokens import semantic_tokens
from dsh_lsp.model.caches import Cache
from dsh_lsp.model.places import Span
from dsh_lsp.server.plain_json import Json
from dsh_lsp.syntax.lines import Lines

Result = TypeVar("Result")

_PIECE = 800  # Characters. So much is worked out again for an edit.
_TOKEN_SIZE = 5  # The protocol's numbers: lines and columns since the last token, length, type and modifiers.


class _Tokens(NamedTuple):
    """Of a passage, with lines that count from its first."""

    first: tuple[int, int]  # The line and column of the first token,
    last: tuple[int, int]  # and of the last.
    data: list[int]  # Without the first token's line and column, which depend on the token before it.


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
        self._passage_tokens: _Memory[_Tokens] = _Memory()
        self._piece_tokens: _Memory[_Tokens] = _Memory()  # For within the passage that is being edited.
        self._sent: list[int] = []
        self._result_id = 0
        self._sizes = Cache()
        self._analysis: Analysis | None = None
        self._passages: list[Passage] = []  # Of that analysis.

    def budgets(self, analysis: Analysis) -> list[Budget | None]:
        with self._sizes.in_use():
            return [budget_of(payload) for payload in analysis.payloads]

    def hints(self, analysis: Analysis, lines: Lines, within: Span) -> list[Json]:
        start, end = lines.position(within.start), lines.position(within.end)
        found, payload, state = [], None, None
        for piece in self._pieces(analysis, _PIECE, within):
            if piece.payload is not payload:
                payload, state = piece.payload, hints_depend_on(piece.payload)
            top, hints = self._hints.recall(lines, piece, state, partial(_placed_hints, lines, piece))
            found += [
                {"position": {"line": top + line, "character": column}, "label": label, "paddingLeft": True}
                for line, column, label in hints
                if start <= (top + line, column) <= end
            ]
        return found

    def tokens(self, analysis: Analysis, lines: Lines, legend: Sequence[str], since: str | None) -> Json:
        """All of them; or, if `since` names the last result, what has changed."""
        old, has_old = self._sent, since == str(self._result_id)
        self._sent = _as_sent(
            self._passage_tokens.recall(lines, each, None, partial(self._of_passage, lines, legend, each))
            for each in self._passages_of(analysis)
        )
        self._result_id += 1
        body = {"edits": _edits(old, self._sent)} if has_old else {"data": self._sent}
        return {"resultId": str(self._result_id), **body}

    def tokens_within(self, analysis: Analysis, lines: Lines, legend: Sequence[str], within: Span) -> Json:
        """Those on the lines that `within` touches."""
        first_line, last_line = lines.position(within.start)[0], lines.position(within.end)[0]
        within = Span(lines.starts[first_line], lines.starts[last_line] + len(lines.line(last_line)))
        strings = self._pieces(analysis, 0, within)
        return {"data": _as_sent(self._of_piece(lines, legend, string) for string in strings)}

    def _passages_of(self, analysis: Analysis) -> list[Passage]:
        if analysis is not self._analysis:
            self._analysis, self._passages = analysis, list(passages(analysis))
        return self._passages

    def _pieces(self, analysis: Analysis, longest: int, within: Span) -> Iterator[Passage]:
        return (piece for passage in self._passages_of(analysis) for piece in passage.pieces(longest, within))

    def _of_passage(self, lines: Lines, legend: Sequence[str], passage: Passage, top: int) -> _Tokens:
        return _joined((self._of_piece(lines, legend, each) for each in passage.pieces(_PIECE, passage.span)), top)

    def _of_piece(self, lines: Lines, legend: Sequence[str], piece: Passage) -> tuple[int, _Tokens]:
        return self._piece_tokens.recall(lines, piece, None, partial(_encoded, lines, legend, piece))


def _placed_hints(lines: Lines, passage: Passage, top: int) -> list[tuple[int, int, str]]:
    placed = ((lines.position(offset), label) for offset, label in inlay_hints(passage))
    return sorted((line - top, column, label) for (line, column), label in placed)


def _encoded(lines: Lines, legend: Sequence[str], passage: Passage, top: int) -> _Tokens:
    singles = []
    for (start, end), kind in semantic_tokens(passage):
        (line, column), (end_line, end_column) = lines.position(start), lines.position(end)
        if line == end_line and end_column > column and kind in legend:
            singles.append((line, _Tokens((0, column), (0, column), [end_column - column, legend.index(kind), 0])))
    return _joined(singles, top)


def _joined(pieces: Iterable[tuple[int, _Tokens]], top: int) -> _Tokens:
    """Each piece comes with the line that it counts from, and the result counts from `top`."""
    first = last = 0, 0
    data: list[int] = []
    for line, piece in pieces:
        if piece.data:
            start = line - top + piece.first[0], piece.first[1]
            if data:
                data += _step(last, start)
            else:
                first = start
            data += piece.data
            last = line - top + piece.last[0], piece.last[1]
    return _Tokens(first, last, data)


def _as_sent(pieces: Iterable[tuple[int, _Tokens]]) -> list[int]:
    first, _, data = _joined(pieces, 0)
    return [*first, *data] if data else []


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
