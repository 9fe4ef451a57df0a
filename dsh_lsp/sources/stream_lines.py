"""A stream that is saved with a chunk on each line, bare or as server-sent events."""

import json
import re
from typing import Any, Literal

from dsh_lsp.model.places import Span
from dsh_lsp.sources.assembly import Assembly
from dsh_lsp.sources.streams import SIGN_OF_CHUNK, adds_nothing, continues, is_chunk
from dsh_lsp.syntax.excerpt import Excerpt

_DATA = "data:"
_FRAMING = re.compile(r"\s*$|event: ?[\w.-]+\s*$|: [\w -]*\s*$|data: ?\[DONE\]")
STARTS_AS_EVENTS = re.compile(r"\s*(?:(?:event)?:.*\n+)?data: ?\{")


class StreamLines:
    """Takes the lines of a text in order, and classifies each."""

    def __init__(self) -> None:
        self.chunk: dict[str, Any] | None = None  # The latest chunk, or None after a line that is outside any stream.

    def read(self, line: str) -> Literal["first", "next", "framing", "other"]:
        if _FRAMING.match(line):
            return "framing"
        previous, self.chunk = self.chunk, None
        if previous is None and not SIGN_OF_CHUNK.search(line):
            return "other"
        try:
            value = json.loads(line.removeprefix("\ufeff").removeprefix(_DATA))
        except (ValueError, RecursionError):
            return "other"
        is_next = continues(previous, value)
        if not (is_next or is_chunk(value)):
            return "other"
        self.chunk = value
        return "next" if is_next else "first"

    def goes_on_with(self, line: str) -> bool:
        """Reads the line, and says whether it may lie inside a stream that began before it."""
        return self.read(line) in ("next", "framing") and self.chunk is not None


def streams_and_lines(file: Excerpt) -> list[Excerpt | Span]:
    """Returns each stream as a JSON array of its chunks, and the span of every other line that is not blank."""
    reader, start = StreamLines(), 0
    found: list[list[Span] | Span] = []
    chunks: list[Span] = []
    for line in file.text.split("\n"):
        kind, end = reader.read(line), start + len(line.rstrip("\r"))
        chunk = Span(start + len(_DATA) if line.startswith(_DATA) else start, end)
        if kind == "other":
            found.append(Span(start, end))
        elif kind == "first":
            found.append(chunks := [chunk])
        elif kind == "next" and reader.chunk and not adds_nothing(reader.chunk):
            chunks.append(chunk)
        start += len(line) + 1
    return [item if isinstance(item, Span) else _as_array(file, item) for item in found]


def _as_array(file: Excerpt, chunks: list[Span]) -> Excerpt:
    assembly = Assembly(file, chunks[0].start)
    for index, chunk in enumerate(chunks):
        assembly.insert("," if index else "[")
        assembly.copy(*chunk)
    assembly.insert("]")
    return assembly.excerpt()
