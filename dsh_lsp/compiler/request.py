"""One tool's arguments, with what checking them needs."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.settings import Settings
from dsh_lsp.syntax.document import Document

# The core does no I/O, so a front end passes this in. It says what is wrong with the media file at a path, if anything.
MediaProbe = Callable[[str], str | None]

SHARED_KEYS = ("let", "use", "tests")
_CARD_KEYS = ("title", "controls", "state", "spec", "source", "ask", "kind", "arguments")


class Unreadable(NamedTuple):
    reason: str  # Such as "there is no such file".


class Neighbours(NamedTuple):
    """The files that a card can `use`. A front end passes this in, since the core does no I/O.

    Paths have forward slashes, and start at the folder that `use` cannot leave. `read` is never given one with `..`,
    but it has to refuse a link that leads out of that folder.
    """

    path: str  # The path of the file that is being checked.
    read: Callable[[str], str | Unreadable]


def holds_only_names(value: object) -> bool:
    """Whether this is the JSON of a shared file, which holds names for cards to use."""
    if not isinstance(value, dict):
        return False
    return any(key in value for key in SHARED_KEYS) and not any(key in value for key in _CARD_KEYS)


class Request(NamedTuple):
    document: Document
    path: JsonPath
    value: Any
    settings: Settings
    tool: str | None = None  # It is set only if a call or the user names the tool.
    is_call: bool = False
    is_fragment: bool = False  # The value is a single node, and not a whole card.
    probe_media: MediaProbe | None = None
    formulas: bool = False  # The card may use formulas, as in a `*.dshx.json`.
    neighbours: Neighbours | None = None
    is_shared_file: bool = False  # It is checked like a card, but has no nodes and no program.
