"""JSON Lines: a record on each line."""

from collections.abc import Iterator

from dsh_lsp.sources.blocks import Block, Location, Marks, Signs
from dsh_lsp.sources.replies import locate_in_record
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt


def records(file: Excerpt) -> Iterator[Block]:
    """JSON that is laid out over several lines stays in one block: each line alone would be misread."""
    lines = file.text.split("\n")
    first = start = 0
    for number, following in enumerate([*lines[1:], ""]):
        if goes_on(lines[number], following):
            continue
        text = "\n".join(lines[first : number + 1])
        if text.strip():
            yield Block(Excerpt(text.rstrip("\r"), file, (0,), (start,)), Marks(is_laid_out=number > first))
        first, start = number + 1, start + len(text) + 1


def goes_on(line: str, following: str) -> bool:
    """Whether two lines are evidently parts of one laid-out value, and not a record that was cut off and the next."""
    if following.startswith("{"):
        are_items = line.rstrip().endswith("},") and following.rstrip().endswith(("{", "},"))
        return are_items or line.strip() == "["
    if following.lstrip().startswith(("}", "]")):
        return True
    return following.startswith((" ", "\t", '"')) and line.rstrip().endswith(("{", "[", ",", ":"))


def locate_in_line(document: Document, marks: Marks, signs: Signs) -> list[Location]:
    """Model output has calls to all sorts of tools, and those of others are no mistake here."""
    locations = locate_in_record(document, marks, signs)
    return [found for found in locations if not found.call or signs.means_our_tool(found.call)]
