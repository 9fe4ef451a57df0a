"""A value's own text, for a fix that moves it: numbers keep their digits, and containers their layout."""

import re

from dsh_lsp.model.fixes import Verbatim

_BLANKS = re.compile(r"[ \t]*")
_FARTHEST_LINE_START = 1000  # A longer line is not laid out, and searching all of it for each value would be slow.


def line_start(text: str, offset: int) -> int | None:
    earliest = max(offset - _FARTHEST_LINE_START, 0)
    start = max(text.rfind("\n", earliest, offset), text.rfind("\r", earliest, offset)) + 1
    return start if start or not earliest else None


def margin_at(text: str, offset: int) -> str:
    """The blanks at the start of the line that holds `offset`."""
    start = line_start(text, offset)
    blanks = None if start is None else _BLANKS.match(text, start, offset)
    return blanks[0] if blanks else ""


def verbatim(source: str, margin: str = "") -> Verbatim:
    """`margin` is that of the line on which `source` starts."""
    return Verbatim(re.sub(rf"(?:\r\n?|\n)(?:{margin})?", "\n", source))
