"""JSON Lines: a record on each line."""

from collections.abc import Iterator

from dsh_lsp.model.places import Span
from dsh_lsp.sources.assembly import part_of
from dsh_lsp.sources.blocks import Block, Location, Marks, Signs
from dsh_lsp.sources.replies import locate_in_record
from dsh_lsp.sources.stream_lines import streams_and_lines
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt


def records(file: Excerpt) -> Iterator[Block]:
    """Yields a block for each record. A stream is one record, and so is JSON that spans several lines."""
    text, items = file.text, streams_and_lines(file)
    start = None
    for item, following in zip(items, [*items[1:], None], strict=False):
        if not isinstance(item, Span):
            yield Block(item, Marks(is_stream=True))
            continue
        start = item.start if start is None else start
        if not (isinstance(following, Span) and goes_on(text[slice(*item)], text[slice(*following)])):
            yield Block(part_of(file, start, item.end), Marks(is_laid_out=start < item.start))
            start = None


def goes_on(line: str, following: str) -> bool:
    """Whether two lines are evidently parts of one laid-out value, and not a record that was cut off and the next."""
    if following.startswith("{"):
        are_items = line.rstrip().endswith("},") and following.rstrip().endswith(("{", "},"))
        return are_items or line.strip() == "["
    if following.lstrip().startswith(("}", "]")):
        return True
    return following.startswith((" ", "\t", '"')) and line.rstrip().endswith(("{", "[", ",", ":"))


def locate_in_line(document: Document, marks: Marks, signs: Signs) -> list[Location]:
    """Locates a line's payloads. Model output has calls to other tools too, which are skipped."""
    locations = locate_in_record(document, marks, signs)
    return [found for found in locations if not found.call or signs.means_our_tool(found.call)]
