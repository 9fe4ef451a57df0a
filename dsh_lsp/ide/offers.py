"""What completion offers."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Span
from dsh_lsp.syntax.excerpt import Excerpt

_SNIPPET_ESCAPES = str.maketrans({"\\": "\\\\", "$": "\\$"})


class Offer(NamedTuple):
    """One completion. Its `parts` alternate between fixed text and placeholders for the author to type over."""

    label: str
    kind: Literal["field", "value", "variable", "function", "snippet"]
    parts: tuple[str, ...]
    detail: str = ""
    doc: str = ""  # Markdown.
    filter_text: str = ""  # What the replaced text is matched against, if not the label.

    def between(self, before: str, after: str) -> "Offer":
        parts = [before + self.parts[0], *self.parts[1:]]
        parts[-1] += after
        return self._replace(parts=tuple(parts)) if before or after else self

    def spelled(self, excerpt: Excerpt, quote: str = "") -> "Offer":
        """Returns the offer with the escapes that it needs at this place in the file."""
        filter_text = quote and quote + self.label + quote
        return self._replace(parts=tuple(map(excerpt.spelled, self.parts)), filter_text=filter_text)

    @property
    def text(self) -> str:
        return "".join(self.parts)

    @property
    def snippet(self) -> str:
        """The offer in the protocol's snippet syntax, with the card's own `$` escaped."""
        pieces = [part.translate(_SNIPPET_ESCAPES) for part in self.parts]
        pieces[1::2] = ["${%d:%s}" % (n, hole.replace("}", "\\}")) for n, hole in enumerate(pieces[1::2], 1)]  # noqa: UP031
        return "".join(pieces)


BOOLEANS = [Offer(word, "value", (word,), doc="A boolean.") for word in ("true", "false")]


class Completions(NamedTuple):
    span: Span  # What an offer replaces.
    offers: list[Offer]
    extra_edits: tuple[TextEdit, ...] = ()  # These are made elsewhere, whichever offer is taken.


@lru_cache(maxsize=256)
def holes(template: str, prefix: str = "") -> tuple[str, ...]:
    """Splits one of our templates into fixed text and placeholders.

    `prefix` may be users' text, so it is never split.
    """
    first, *rest = re.split("[«»]", template)
    return (prefix + first, *rest)
