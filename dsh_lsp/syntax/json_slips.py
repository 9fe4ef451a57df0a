"""One quote or bracket too many or too few. Read token by token, all that follows it would be misread."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.fixes import TextEdit, replacement
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_tokens import INVALID_JSON
from dsh_lsp.syntax.json_tree import scan_value

# Each guess costs a pass of the standard parser.
_LONGEST_TEXT = 400_000
_GUESSES_OF_A_KIND = 8
_REACH = 2000

_ENTRY_START = r"(?:^|[,:{\[])\s*+"
# Each match ends where the slip would be. An empty string stands for a character that is one too many.
_QUOTE_SLIPS = (
    (re.compile(r'(?=""[^\s,:}\]])|(?<=")(?="[\s,:}\]])'), ""),
    (re.compile(rf'{_ENTRY_START}(?!")|[^\s"](?=\s*[,:}}\]])'), '"'),
    (re.compile(r'(?=")'), "\\"),
)
_BRACKET_SLIPS = (
    (re.compile(rf'{_ENTRY_START}(?=")'), "{"),
    (re.compile(r"(?=[}\]])"), ""),
    (re.compile(r":\s*+"), "["),
)


def mend_slip(excerpt: Excerpt) -> tuple[Excerpt, TextFinding] | None:
    """The text as it was meant, if one character makes it valid, and the mistake in that text's offsets."""
    text = excerpt.text
    if len(text) > _LONGEST_TEXT or (stop := _first_fault(text)) is None:
        return None
    for start, end, new in _guesses(text, stop):
        # A blank stands in for a stray character, so that the finding has something to mark.
        if _first_fault(mended := text[:start] + (new or " ") + text[end:]) is None:
            inner, outer = ((0, start + 1), (0, start)) if new else ((0,), (0,))
            return Excerpt(mended, excerpt, inner, outer), _problem(mended, start, new, text[start:end])
    return None


def _first_fault(text: str) -> int | None:
    try:
        end = scan_value(text, len(text) - len(text.lstrip(" \t\r\n")))[1]
    except json.JSONDecodeError as error:
        return error.pos
    except (ValueError, RecursionError):
        return 0
    return end if text[end:].strip(" \t\r\n") else None


def _guesses(text: str, stop: int) -> Iterator[TextEdit]:
    """The slip is at the point where the standard parser stops, or shortly before it."""
    line = text[text.rfind("\n", 0, stop) + 1 :].partition("\n")[0]
    has_odd_quote = re.sub(r"\\.", "", line).count('"') % 2
    for pattern, new in _QUOTE_SLIPS if has_odd_quote else _BRACKET_SLIPS:
        places = [match.end() for match in pattern.finditer(text, max(stop - _REACH, 0), stop + 3)]
        for at in islice((at for at in reversed(places) if at <= stop), _GUESSES_OF_A_KIND):
            yield TextEdit(at, at + (not new), new)


def _problem(mended: str, at: int, new: str, old: str) -> TextFinding:
    start, end = at, at + 1
    if not new:
        message, title = f"this {code(old)} is one too many", "remove it"
    elif new == "\\":
        message, title, end = "a quote inside this string ends it early", 'write it as `\\"`', at + 2
    else:
        closes = new == '"' and mended[at + 1 :].lstrip()[:1] in ",:}]"
        start, end = (at - 1, end) if closes else (start, at + 2)
        message, title = f"a {code(new)} is missing {'after' if closes else 'before'} this", f"add the {code(new)}"
    # Another bracket might have made the text valid too, with another meaning.
    fix = replacement(title, at, at + 1, new, safe='"' in (new, old))
    return TextFinding(INVALID_JSON, start, end, message, title, fix)
