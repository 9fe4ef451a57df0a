r"""The backslashes of a string. Where one of them is no escape, as in `C:\Users\new`, the others may be none either."""

import re
from typing import NamedTuple

from dsh_lsp.syntax.json_tree import scan_value
from dsh_lsp.syntax.json_writer import string_text

_ESCAPE = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\.?", re.DOTALL)
_MEANINGS = {f"\\{letter}": meaning for letter, meaning in zip("\"'\\/bfnrt", "\"'\\/\b\f\n\r\t", strict=True)}
_QUOTES = ('\\"', "\\'")
_WINDOWS_PATH = re.compile(r"(?<![A-Za-z])[A-Za-z]:\\|(?<![^\s'\"(])\\\\\w[\w.-]*\\")
# No path or LaTeX has these, so whoever wrote one knows about escapes.
_ESCAPED_ON_PURPOSE = re.compile(r'\\(?:"|u[0-9a-fA-F]{4}|n(?![a-z]))')


class Escape(NamedTuple):
    start: int
    end: int
    meaning: str


def escapes_in(body: str) -> list[Escape]:
    """The escapes in the text between a string's quotes. Any other backslash stands for itself."""
    if "\\" not in body:
        return []
    found = list(_ESCAPE.finditer(body))
    kept = [match for match in found if _is_known(match[0])]
    if len(kept) < len(found) and (_WINDOWS_PATH.search(body) or not _ESCAPED_ON_PURPOSE.search(body)):
        kept = [match for match in kept if match[0] in _QUOTES]
    return [Escape(*match.span(), _MEANINGS.get(match[0]) or scan_value(f'"{match[0]}"', 0)[0]) for match in kept]


def _is_known(escape: str) -> bool:
    return len(escape) > 2 or escape in _MEANINGS


def first_stray_escape(body: str) -> re.Match[str] | None:
    """A backslash that JSON refuses. `\\'` is plain in its meaning, so any other comes first."""
    strays = [match for match in _ESCAPE.finditer(body) if not _is_known(match[0]) or match[0] == "\\'"]
    return min(strays, key=lambda match: match[0] == "\\'", default=None)


def has_only_known_escapes(body: str, quote: str) -> bool:
    """Whether each backslash starts one of JSON's escapes, or escapes the quote that is around the string."""
    return all(quote == "'" if match[0] == "\\'" else _is_known(match[0]) for match in _ESCAPE.finditer(body))


def decoded(body: str) -> str:
    pieces, at = [], 0
    for start, end, meaning in escapes_in(body):
        pieces += [body[at:start], meaning]
        at = end
    return "".join(pieces) + body[at:]


def respelled(body: str) -> str:
    """The string as JSON has it. The author's own escapes stay as they are."""

    def escaped(text: str) -> str:
        return string_text(text.replace("\r\n", "\n"))[1:-1]

    pieces, at = [], 0
    for start, end, _ in escapes_in(body):
        pieces += [escaped(body[at:start]), body[start:end].replace("\\'", "'")]
        at = end
    return '"' + "".join(pieces) + escaped(body[at:]) + '"'
