"""Offsets to lines and columns and back, in any of the protocol's position encodings."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    """Lines and columns count from 0. A column counts units of `encoding`."""

    def __init__(self, text: str, encoding: str = "utf-32") -> None:
        self.text = text
        self._encoding = encoding
        self._codec, self._unit = _CODECS[encoding]
        self._last = (0, 0)  # The latest offset asked for, and its column: one long line is not measured twice.

    @cached_property
    def starts(self) -> list[int]:
        # Not `splitlines`: U+2028 and U+0085 are legal in a JSON string, and editors do not break lines there.
        text = self.text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in self.text else self.text
        lines = text.split("\n")
        return list(accumulate([len(line) + 1 for line in lines[:-1]], initial=0))

    def edited(self, start: int, end: int, new: str) -> "Lines":
        """The lines of the text with a part replaced. Only those that the edit touches are looked for again."""
        lines = Lines(self.text[:start] + new + self.text[end:], self._encoding)
        # A line more on each side, since an edit can join or part the two halves of a CRLF.
        first, after = max(bisect_right(self.starts, start) - 2, 0), bisect_right(self.starts, end) + 1
        growth, later = len(new) - (end - start), self.starts[after:]
        begin, stop = self.starts[first], later[0] + growth if later else len(lines.text)
        touched = [begin + each for each in Lines(lines.text[begin:stop]).starts]
        lines.starts = self.starts[:first] + touched + [each + growth for each in later[1:]]
        return lines

    def line(self, number: int) -> str:
        end = self.starts[number + 1] if number + 1 < len(self.starts) else len(self.text)
        return self.text[self.starts[number] : end].rstrip("\r\n")

    def number_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def position(self, offset: int) -> tuple[int, int]:
        starts = self.starts
        number = bisect_right(starts, offset) - 1
        start, column = self._last
        if not starts[number] <= start <= offset:
            start, column = starts[number], 0
        passed = self.text[start:offset]
        column += len(passed) if passed.isascii() else len(passed.encode(self._codec, "surrogatepass")) // self._unit
        self._last = offset, column
        return number, column

    def offset(self, number: int, column: int) -> int:
        """A position past the end of its line or of the text means that end."""
        if number >= len(self.starts):
            return len(self.text)
        before = self.line(number)[:column].encode(self._codec, "replace")[: column * self._unit]
        return self.starts[number] + len(before.decode(self._codec, "ignore"))
