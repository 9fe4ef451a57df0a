"""A text that lies inside another, with the offset map between them."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Span


@dataclass(frozen=True, slots=True, eq=False)
class Excerpt:
    """A decoded JSON string, a Markdown fence, or a whole file (which has no parent).

    Offset `inner[i]` of this text is offset `outer[i]` of its parent, and both advance together up to the next pair.
    `escape` spells new text as the parent needs it. Excerpts nest, and every method goes all the way to the file.
    """

    text: str
    parent: "Excerpt | None" = None
    inner: Sequence[int] = (0,)
    outer: Sequence[int] = (0,)
    escape: Callable[[str], str] = str

    @staticmethod
    def of_file(text: str) -> "Excerpt":
        line_end = line_end_of(text)
        return Excerpt(text, escape=lambda new: new.replace("\n", line_end))

    def within(self, outer: "Excerpt") -> "Excerpt":
        """This excerpt, given that the text that it took for the file is `outer`, a part of a larger one."""
        if self.parent is None:
            return outer
        return Excerpt(self.text, self.parent.within(outer), self.inner, self.outer, self.escape)

    def to_file(self, offset: int) -> int:
        if self.parent is None:
            return offset
        piece = bisect_right(self.inner, offset) - 1
        return self.parent.to_file(self.outer[piece] + offset - self.inner[piece])

    def from_file(self, offset: int) -> int:
        """The offset in this text that is nearest to one of the file."""
        if self.parent is None:
            return offset
        offset = self.parent.from_file(offset)
        piece = max(bisect_right(self.outer, offset) - 1, 0)
        limit = self.inner[piece + 1] - 1 if piece + 1 < len(self.inner) else len(self.text)
        return max(min(self.inner[piece] + offset - self.outer[piece], limit), 0)

    def span(self, start: int, end: int) -> Span:
        return Span(start, end) if self.parent is None else Span(self.to_file(start), self.to_file(end))

    def spelled(self, text: str) -> str:
        """New text, as it has to be written in the file."""
        text = self.escape(text)
        return self.parent.spelled(text) if self.parent else text

    def edit(self, start: int, end: int, text: str) -> TextEdit:
        return TextEdit(self.to_file(start), self.to_file(end), self.spelled(text))


def line_end_of(text: str) -> str:
    """The line end that the text uses first."""
    first = text.find("\n")
    if first < 0:
        return "\r" if "\r" in text else "\n"
    return "\r\n" if text[first - 1 : first] == "\r" else "\n"
