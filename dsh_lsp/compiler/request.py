"""One tool's arguments, with what checking them needs."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.settings import Settings
from dsh_lsp.syntax.document import Document

# The core does no I/O, so a front end lends it this: what is wrong with the media file at a path, if anything.
MediaProbe = Callable[[str], str | None]


class Request(NamedTuple):
    document: Document
    path: JsonPath
    value: Any
    settings: Settings
    tool: str | None = None  # Only if a call or the user names it.
    is_call: bool = False
    is_fragment: bool = False  # A lone node.
    probe_media: MediaProbe | None = None
    formulas: bool = False  # The card may use formulas, as in a `*.dshx.json`.
