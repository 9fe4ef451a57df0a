"""A cache of results for each passage of a document. A result is valid for as long as its passage stays the same."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from dsh_lsp.ide.passages import Passage
from dsh_lsp.syntax.lines import Lines

Result = TypeVar("Result")

PIECE = 800  # Characters. A passage that was edited is put together from pieces of this size, most of them known.


class Memory(Generic[Result]):
    """A result counts its lines from the passage's first, so it holds wherever an edit above moves the passage."""

    def __init__(self) -> None:
        self._results: dict[tuple[str, Hashable], Result] = {}
        self._size = 0

    def recall(
        self, lines: Lines, passage: Passage, also: Hashable, work: Callable[[int], Result]
    ) -> tuple[int, Result]:
        """Returns the passage's first line, and `work(line)`. `also` is any other input that the result depends on."""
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
