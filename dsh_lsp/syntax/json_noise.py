"""What people write between the tokens of JSON, where only four kinds of blank may stand."""

import re

from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.fixes import replacement
from dsh_lsp.syntax.json_rules import INVALID_JSON, Isolated

_BLANKS = re.compile(r"[ \t\n\r]*")
_NOISE = re.compile(r"(?://|#)[^\r\n]*|/\*.*?(?:\*/|\Z)|(?P<space>(?:[^\S \t\r\n]|[\ufeff\u200b])+)", re.DOTALL)
_REST_OF_LINE = re.compile(r"[ \t]*\r?\n")
_COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}\s*[,}\]]")  # With its quotes left out, it looks like a comment.


def skip_noise(text: str, at: int, most_problems: int, *, allows_comments: bool) -> tuple[int, list[TextFinding]]:
    """The offset of the next token, and the mistakes on the way to it."""
    problems: list[TextFinding] = []
    while len(problems) < most_problems:
        blanks = _BLANKS.match(text, at)
        at = blanks.end() if blanks else at
        noise = _NOISE.match(text, at)
        if not noise or _COLOUR.match(text, at):
            break
        if noise["space"]:
            problems.append(_odd_blanks(noise))
        elif not allows_comments:
            problems.append(_comment(text, *noise.span()))
        at = noise.end()
    return at, problems


def _odd_blanks(blanks: re.Match[str]) -> TextFinding:
    fix = replacement("use plain spaces", *blanks.span(), " " * len(blanks[0].strip("\ufeff\u200b")), safe=True)
    message = f"U+{ord(blanks[0][0]):04X} is not a blank in JSON"
    return TextFinding(INVALID_JSON, *blanks.span(), message, fix.title, fix)


def _comment(text: str, start: int, end: int) -> TextFinding:
    """Its fix also takes the blanks before it, and its line if it is alone there."""
    cut = start
    while cut and text[cut - 1] in " \t":
        cut -= 1
    rest = _REST_OF_LINE.match(text, end)
    starts_line = cut == 0 or text[cut - 1] == "\n"
    fix = replacement("remove the comment", cut, rest.end() if rest and starts_line else end, "", safe=False)
    return TextFinding(INVALID_JSON, start, end, "JSON has no comments", fix.title, fix, Isolated())
