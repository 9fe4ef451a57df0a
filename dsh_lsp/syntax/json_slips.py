"""One quote or bracket too many, too few or out of place. Read token by token, all that follows would be misread."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.fixes import TextEdit, TextFix
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_rules import INVALID_JSON
from dsh_lsp.syntax.json_tree import scan_value

# Each guess costs a pass of the standard parser.
_LONGEST_TEXT = 400_000
_GUESSES_OF_A_KIND = 8
_REACH = 2000


class _Guess(NamedTuple):
    """`text` is put in the place of `start` to `end`, and the finding is in the offsets of the result."""

    start: int
    end: int
    text: str
    finding: TextFinding

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]


_Guesser = Callable[[str, int], _Guess]


def _finding(start: int, end: int, message: str, title: str, *edits: TextEdit, safe: bool) -> TextFinding:
    return TextFinding(INVALID_JSON, start, end, message, title, TextFix(title, safe, edits))


def _one_too_many(text: str, at: int) -> _Guess:
    """A blank stands in for the stray character, so that the finding has something to mark."""
    # Another bracket might have made the text valid too, with another meaning. A quote after a digit may be inches.
    follows_digit = text[max(at - 2, 0) : at].rstrip('"')[-1:].isdigit()
    is_safe = text[at] == '"' and not follows_digit
    message = f"this {code(text[at])} is one too many"
    return _Guess(at, at + 1, " ", _finding(at, at + 1, message, "remove it", TextEdit(at, at + 1, ""), safe=is_safe))


def _missing(char: str) -> _Guesser:
    def guess(text: str, at: int) -> _Guess:
        closes = char == '"' and text[at:].lstrip()[:1] in ",:}]"
        start, end = (at - 1, at + 1) if closes else (at, at + 2)
        message, title = f"a {code(char)} is missing {'after' if closes else 'before'} this", f"add the {code(char)}"
        return _Guess(at, at, char, _finding(start, end, message, title, TextEdit(at, at + 1, char), safe=char == '"'))

    return guess


def _unescaped_quote(text: str, at: int) -> _Guess:
    message, title = "a quote inside this string ends it early", 'write it as `\\"`'
    return _Guess(at, at, "\\", _finding(at, at + 2, message, title, TextEdit(at, at + 1, "\\"), safe=False))


def _swapped_closers(text: str, at: int) -> _Guess:
    other = len(text) - len(text[at + 1 :].lstrip())
    first, second = text[at], text[other]
    message = f"this {code(first)} and the {code(second)} after it are in the wrong order"
    edits = TextEdit(at, at + 1, second), TextEdit(other, other + 1, first)
    finding = _finding(at, other + 1, message, "swap them", *edits, safe=True)
    return _Guess(at, other + 1, second + text[at + 1 : other] + first, finding)


def _wrong_closer(right: str) -> _Guesser:
    def guess(text: str, at: int) -> _Guess:
        message, title = f"this {code(text[at])} stands where a {code(right)} is due", f"write {code(right)}"
        return _Guess(at, at + 1, right, _finding(at, at + 1, message, title, TextEdit(at, at + 1, right), safe=False))

    return guess


def _wrong_pair(opener: str, closer: str) -> _Guesser:
    """The bracket and its partner should be these two. Blanks stand for a pair that should not be there at all."""

    def guess(text: str, at: int) -> _Guess:
        partner = _partner_of(text, at)
        if opener.isspace():
            message, title = f"this {code(text[at])} stands where the object needs a key", "remove it and its partner"
        else:
            message = f"this {code(text[at])} stands where a {code(opener)} is due"
            title = f"write {code(opener)} and {code(closer)}"
        edits = TextEdit(at, at + 1, opener.strip()), TextEdit(partner, partner + 1, closer.strip())
        finding = _finding(at, at + 1, message, title, *edits, safe=False)
        return _Guess(at, partner + 1, opener + text[at + 1 : partner] + closer, finding)

    return guess


def _partner_of(text: str, opener: int) -> int:
    """Where the bracket is closed, or the end of the text."""
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, opener):
        depth += (token[0] in "[{(") - (token[0] in "]})")
        if depth == 0:
            return token.start()
    return len(text)


_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}()]')
_ENTRY_START = r"(?:^|[,:{\[])\s*+"
# Each match ends where the slip would be.
_QUOTE_SLIPS: tuple[tuple[str, _Guesser], ...] = (
    (r'(?=""[^\s,:}\]])|(?<=")(?="[\s,:}\]])', _one_too_many),
    (rf'{_ENTRY_START}(?!")|[^\s"](?=\s*[,:}}\]])', _missing('"')),
    (r'(?=")', _unescaped_quote),
    (r'(?=")', _one_too_many),
)
_BRACKET_SLIPS: tuple[tuple[str, _Guesser], ...] = (
    (r"(?=\}\s*+\]|\]\s*+\})", _swapped_closers),
    (rf'{_ENTRY_START}(?=")', _missing("{")),
    (r"(?=[}\])])", _one_too_many),
    (r":\s*+", _missing("[")),
    (r"(?=[})])", _wrong_closer("]")),
    (r"(?=[\])])", _wrong_closer("}")),
    (r'(?=\[\s*+"[^"]*+"\s*+:)', _wrong_pair("{", "}")),
    (r"(?=[{(])", _wrong_pair("[", "]")),
    (r",\s*+(?=\{)", _wrong_pair(" ", " ")),
)


def mend_slip(excerpt: Excerpt) -> tuple[Excerpt, TextFinding] | None:
    """The text as it was meant, if one small change makes it valid, and the mistake in that text's offsets."""
    text = excerpt.text
    if len(text) > _LONGEST_TEXT or (stop := _first_fault(text)) is None:
        return None
    readings = (guess for guess in _guesses(text, stop) if _first_fault(guess.applied_to(text)) is None)
    if (guess := next(readings, None)) is None:
        return None
    mended, finding = guess.applied_to(text), guess.finding
    # A doubled quote could always be one that was to be escaped, so that reading alone raises no doubt.
    rivals = (_value(other.applied_to(text)) for other in readings if other.text != "\\")
    if finding.fix and finding.fix.safe and any(rival != _value(mended) for rival in rivals):
        finding = finding._replace(fix=finding.fix._replace(safe=False))
    return Excerpt(mended, excerpt, (0, guess.start + len(guess.text)), (0, guess.end)), finding


def _start_of(text: str) -> int:
    return len(text) - len(text.lstrip(" \t\r\n"))


def _value(text: str) -> object:
    return scan_value(text, _start_of(text))[0]


def _first_fault(text: str) -> int | None:
    try:
        end = scan_value(text, _start_of(text))[1]
    except json.JSONDecodeError as error:
        return error.pos
    except (ValueError, RecursionError):
        return 0
    return end if text[end:].strip(" \t\r\n") else None


def _guesses(text: str, stop: int) -> Iterator[_Guess]:
    """The slip is at the point where the standard parser stops, or shortly before it."""
    line = text[text.rfind("\n", 0, stop) + 1 :].partition("\n")[0]
    has_odd_quote = re.sub(r"\\.", "", line).count('"') % 2
    for pattern, guess in _QUOTE_SLIPS if has_odd_quote else _BRACKET_SLIPS:
        places = [match.end() for match in re.compile(pattern).finditer(text, max(stop - _REACH, 0), stop + _REACH)]
        for at in islice((at for at in reversed(places) if at <= stop), _GUESSES_OF_A_KIND):
            yield guess(text, at)
