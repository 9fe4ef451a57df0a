"""Which payload of which text a page shows. A view costs nothing to make: `update.py` does the work, when asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.analysis.titles import title_of
from dsh_lsp.model.places import Place, Span, path_of

_LONGEST_PATH = 100


class Bookmark(NamedTuple):
    """A payload as it was last seen, with enough to find it again in a later version of the text."""

    number: int = 1
    out_of: int = 0
    text: str = ""
    title: str = ""


@dataclass(frozen=True)
class View:
    analysis: Analysis | None
    name: str
    key: str  # The page keeps the reader's values under it.
    bookmark: Bookmark
    notice: str | None = None  # Why there is no analysis.

    @property
    def payloads(self) -> Sequence[Payload]:
        return self.analysis.payloads if self.analysis else []

    @property
    def payload(self) -> int:
        """The number of the payload that is shown, from 1."""
        return max(min(self.bookmark.number, len(self.payloads)), 1)

    def showing(self, number: int) -> "View":
        """Returns the view of another payload. A number out of range gives the nearest one."""
        if not self.payloads:
            return replace(self, bookmark=Bookmark(number))
        number = max(min(number, len(self.payloads)), 1)
        payload = self.payloads[number - 1]
        return replace(self, bookmark=Bookmark(number, len(self.payloads), _text_of(payload), title_of(payload)))

    def alone(self) -> "View":
        """The payload that is shown, as if the text had no other."""
        if not (self.analysis and self.payloads):
            return self
        return replace(self, analysis=self.analysis.only([self.payloads[self.payload - 1]])).showing(1)

    def following(self, analysis: Analysis) -> "View":
        """The same payload in a later version of the text."""
        return View(analysis, self.name, self.key, self.bookmark).at(self.bookmark)

    def at(self, bookmark: Bookmark) -> "View":
        """Returns the view of a bookmarked payload.

        If that is missing, as below a fence that is still open, a neighbour is shown and the bookmark is kept.
        """
        if bookmark.out_of in (0, len(self.payloads)):
            return self.showing(bookmark.number)
        numbered = list(enumerate(self.payloads, 1))
        unchanged = [number for number, payload in numbered if _text_of(payload) == bookmark.text]
        found = unchanged or [number for number, payload in numbered if title_of(payload) == bookmark.title]
        if not found:
            return replace(self, bookmark=bookmark)
        return self.showing(min(found, key=lambda number: abs(number - bookmark.number)))


def build_view(analysis: Analysis, name: str, key: str, payload: int = 1) -> View:
    return View(analysis, name, key, Bookmark()).showing(payload)


def notice_view(notice: str, name: str, key: str) -> View:
    """Returns a view that shows only why there is nothing to draw."""
    return View(None, name, key, Bookmark(), notice)


def span_of_pointer(analysis: Analysis, pointer: str, payload: int = 1) -> Span | None:
    """Where in the text a clicked node or finding is written."""
    if not 1 <= payload <= len(analysis.payloads):
        return None
    clicked, path = analysis.payloads[payload - 1], path_of(pointer)[:_LONGEST_PATH]
    # The reverse of `Payload.pointer`.
    path = path[len(clicked.prefix) :] if clicked.call_id is None else clicked.request.path + path
    return clicked.document.span_of(Place(path))


def _text_of(payload: Payload) -> str:
    return payload.request.document.text
