"""New JSON, written in the way of the text that it goes into."""

import re
from typing import NamedTuple

from dsh_lsp.model.fixes import Verbatim
from dsh_lsp.syntax.json_writer import json_text, string_text

_WIDTH = 100
_SAMPLE = 4000  # This many characters are enough to tell a text's style.
_INDENT = re.compile(r"[\r\n]([ \t]+)\S")
_COLON = re.compile(r'":(?P<gap>\s?)')
_ONE_LINE_CONTAINER = re.compile(r'[\[{] ?["\d\[{-]')


class Style(NamedTuple):
    indent: str  # Empty if the text has no indented line.
    gap: str  # The blanks after a colon or a comma.
    padding: str  # The blanks inside the braces of an object on one line.
    is_expanded: bool  # Every entry has its own line.

    @staticmethod
    def of(text: str, near: int) -> "Style":
        """Detects a text's style. If it mixes spacings, the first key after the offset `near` decides."""
        sample = text[:_SAMPLE]
        colon = _COLON.search(text, near, near + _SAMPLE) or _COLON.search(sample)
        indent = min(_INDENT.findall(sample), key=len, default="")
        return Style(
            indent,
            gap="" if colon and not colon["gap"] else " ",
            padding=" " if sample.count('{ "') > sample.count('{"') else "",
            is_expanded=bool(indent) and not _ONE_LINE_CONTAINER.search(sample),
        )

    def key(self, name: str) -> str:
        return f"{string_text(name)}:{self.gap}"

    def on_one_line(self, value: object) -> str:
        if isinstance(value, dict):
            members = f",{self.gap}".join(self.key(key) + self.on_one_line(each) for key, each in value.items())
            return f"{{{self.padding}{members}{self.padding}}}" if value else "{}"
        if isinstance(value, list):
            return f"[{f',{self.gap}'.join(map(self.on_one_line, value))}]"
        return value.text if isinstance(value, Verbatim) else json_text(value)

    def laid_out(self, value: object, margin: str, *, as_block: bool = False) -> str:
        """Formats a value for a line that starts with `margin`.

        A container is broken into lines if the text's own would be.
        """
        line = self.on_one_line(value)
        is_long = len(margin + line) > _WIDTH and (isinstance(value, dict) or line.startswith(("[{", "[[")))
        needs_lines = as_block or self.is_expanded or is_long or "\n" in line
        if not (self.indent and needs_lines and value and isinstance(value, dict | list)):
            return line.replace("\n", "\n" + margin)
        inside = margin + self.indent
        if isinstance(value, dict):
            opener, closer, entries = "{", "}", [self.key(k) + self.laid_out(v, inside) for k, v in value.items()]
        else:
            opener, closer, entries = "[", "]", [self.laid_out(item, inside) for item in value]
        return opener + ",".join(f"\n{inside}{entry}" for entry in entries) + f"\n{margin}{closer}"
