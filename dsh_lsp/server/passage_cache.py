"""A cache of results for each passage of a document. A result is valid for as long as its passage stays the same."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from dsh_lsp.ide.passages import Passage
from dsh_lsp.syntax.lines import Lines

Result = TypeVar("Result")

PIECE = 400  # An edited passage is split into pieces of this many characters, most of which are already cached.


class PassageCache(Generic[Result]):
    """Caches a result for each passage.

    Its lines count from the passage's first, so it stays valid when an edit above moves the passage.
    """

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
        self._results[key] = result  # The most recently used results are last in the dict.
        while self._size > 2 * len(lines.text):
            oldest = next(iter(self._results))
            self._size -= len(oldest[0])
            del self._results[oldest]
        return line, result
