"""What a form gives: the JSON texts of a file, and the places in them that hold a payload."""

from collections.abc import Callable
from typing import NamedTuple

from dsh_lsp.model.places import JsonPath, Span
from dsh_lsp.sources.calls import Call
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt


class Marks(NamedTuple):
    """What the text around a block says about it."""

    is_tagged: bool = False  # The fence's language is `dsh` or `dshx`.
    formulas: bool = False
    is_template: bool = False
    ignored: tuple[str, ...] | None = None  # The words after `ignore` in a comment, if there is such a comment.
    is_laid_out: bool = False  # In JSON Lines, it runs over several lines.
    is_stream: bool = False  # In JSON Lines, it is the chunks of one reply, gathered into an array.
    may_have_formulas: bool = False  # In a log, the call went to our plugin, which takes cards with or without them.
    drawn_program: str | None = None  # In a log, the JSON text of the program that was stored with the call's result.


class Block(NamedTuple):
    """A whole file, a fence, a line or a stream. Its payloads depend on its text and its marks, and on nothing else."""

    excerpt: Excerpt
    marks: Marks = Marks()

    @property
    def span(self) -> Span:
        return self.excerpt.span(0, len(self.excerpt.text))


class Location(NamedTuple):
    document: Document  # The payload's own text, which may be a part of its block.
    call: Call | None = None
    prefix: JsonPath = ()  # The path from the block's root to `document`.
    logged_id: str | None = None  # The id of a call in a session log.
    may_be_node: bool = False  # A single node counts as a payload here, as it does in a manual.
    formulas: bool = False
    # Its reply hit the token limit. The API may have closed its JSON, so it can look whole.
    ran_out_of_tokens: bool = False
    is_assembled: bool = False  # Its text was put together from chunks or markup, so it cannot be fixed in place.
    is_lone_chunk: bool = False  # It is one chunk of a stream, whose other chunks are not beside it.


class Signs(NamedTuple):
    """How to tell our payloads from other JSON. The table of tools provides it, so no form knows a tool."""

    names_our_tool: Callable[[Call], bool]
    means_our_tool: Callable[[Call], bool]  # The call names our tool, or nearly does and has arguments to match.
    is_evident: Callable[[object], bool]  # The value is a payload, even among JSON that might be anything.
    is_plausible: Callable[[object], bool]  # The value has one of a payload's keys.
    is_node: Callable[[object], bool]
