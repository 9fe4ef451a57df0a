"""What a model puts around its JSON: reasoning, a few words, or a code fence."""

import re
from collections.abc import Iterator

from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.fixes import TextEdit, TextFix, replacement
from dsh_lsp.syntax.json_rules import INVALID_JSON

_WORDS_OR_TAG = r"\s*+(?=[^\W\d]|<\w|\*\*)"
# Some models' templates hold the opening tag, so that a reply has only the closing one.
_REASONING = re.compile(
    rf"{_WORDS_OR_TAG}(?>.*?</(?:think|thinking|thought|reasoning)>)\s*+(?=[^{{]*+\{{)", re.DOTALL | re.IGNORECASE
)
_LINES_OF_PROSE = re.compile(rf'{_WORDS_OR_TAG}(?:(?!"\s*:|:\s*\[).)*?\n(?=\{{|```|~~~)', re.DOTALL)
_FEW_WORDS = re.compile(rf'{_WORDS_OR_TAG}[^{{\["]*+(?=\{{)')
_OPENING_FENCE = re.compile(r"\s*+(`{3,}|~{3,})(?P<language>[^\r\n{]*)\r?\n?")
_CLOSING_FENCE = re.compile(r"\s*+(?:`{3,}|~{3,})(?=[ \t\r]*+(?:\n|\Z))")
_MEMBER = re.compile(r'"\s*:')


class Surroundings:
    def __init__(self, text: str) -> None:
        self.text = text
        self._reasoning = _REASONING.match(text)
        at = self._reasoning.end() if self._reasoning else 0
        prose = _LINES_OF_PROSE.match(text, at) or _FEW_WORDS.match(text, at)
        self._prose_end = prose.end() if prose else at
        self._fence = _OPENING_FENCE.match(text, self._prose_end)
        self.json_start = self._fence.end() if self._fence else self._prose_end

    def is_closing_fence(self, at: int) -> bool:
        return self.text[at] in "`~" and bool(_CLOSING_FENCE.match(self.text, at))

    def mistakes(self, json_end: int) -> Iterator[TextFinding]:
        if self._prose_end:
            what = "the model's reasoning" if self._reasoning else "text"
            fix = replacement("remove all that is before the JSON", 0, self._prose_end, "", safe=False)
            yield _finding(0, len(self.text[: self._prose_end].rstrip()), f"there is {what} before the JSON", fix)
        if self._fence:
            edits = [TextEdit(self._prose_end, self._fence.end(), "")]
            if closing := _CLOSING_FENCE.match(self.text, json_end):
                edits.append(TextEdit(len(self.text[:json_end].rstrip()), closing.end(), ""))
                json_end = closing.end()
            has_only_a_language = len(self._fence["language"].split()) <= 1
            fix = TextFix("remove the fence", has_only_a_language, tuple(edits))
            yield _finding(*self._fence.span(1), "a Markdown code fence is not part of JSON", fix)
        yield from self._text_after(json_end)

    def _text_after(self, json_end: int) -> Iterator[TextFinding]:
        rest = self.text[json_end:].strip()
        end = len(self.text.rstrip())
        start = end - len(rest)
        if _MEMBER.search(rest):  # Removing it would drop data.
            help = "look for a bracket that closes too early; JSON Lines needs a `.jsonl` name and LF or CRLF line ends"
            yield TextFinding(
                INVALID_JSON, start, start + 1, "there is more JSON after the end of the first value", help
            )
        elif rest:
            fix = replacement("remove all that is after the JSON", start, end, "", safe=rest in (",", ";"))
            yield _finding(start, end, "there is text after the end of the JSON", fix)


def _finding(start: int, end: int, message: str, fix: TextFix) -> TextFinding:
    return TextFinding(INVALID_JSON, start, end, message, fix.title, fix)
