"""Building one JSON text from pieces that lie apart, so that a finding in it still points into the file."""

import json
import re

from dsh_lsp.syntax.excerpt import Excerpt

_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f]')


def part_of(whole: Excerpt, start: int, end: int) -> Excerpt:
    return Excerpt(whole.text[start:end], whole, (0,), (start,))


class Assembly:
    """Takes pieces of `source` in order, and punctuation between them that the source does not have.

    An edit of the result could span several pieces and destroy what lies between them, so it must never be fixed.
    """

    def __init__(self, source: Excerpt, start: int) -> None:
        self._source = source
        self._texts: list[str] = []
        self._inner: list[int] = []
        self._outer: list[int] = []
        self._length = 0
        self._position = start  # Where the latest piece ends in the source.

    def copy(self, start: int, end: int) -> None:
        self._append(self._source.text[start:end], start)
        self._position = end

    def insert(self, punctuation: str) -> None:
        """Adds text that the source lacks. All of it maps to the end of the latest piece."""
        for character in punctuation:
            self._append(character, self._position)

    def copy_as_string(self, start: int, end: int, *, is_closed: bool = True) -> None:
        self._position = start
        self.insert('"')
        for match in _NEEDS_ESCAPE.finditer(self._source.text, start, end):
            self.copy(self._position, match.start())
            self.insert(json.dumps(match[0])[1:-1])
            self._position = match.end()
        self.copy(self._position, end)
        if is_closed:
            self.insert('"')

    def excerpt(self) -> Excerpt:
        inner, outer = [*self._inner, self._length], [*self._outer, self._position]
        return Excerpt("".join(self._texts), self._source, inner, outer)

    def _append(self, text: str, at: int) -> None:
        if text:
            self._texts.append(text)
            self._inner.append(self._length)
            self._outer.append(at)
            self._length += len(text)
