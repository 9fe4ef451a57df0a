"""The pieces that messages are made of, so that all of them are worded alike."""

import re
from collections.abc import Iterable, Sequence

# Control characters, line separators, bidirectional overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
_NAMED_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
_LONGEST_QUOTE = 60
_NEGATIONS = ("un", "in", "im", "ir", "dis", "no", "non", "not", "anti", "不", "非", "无", "未")


def printable(text: str) -> str:
    """Returns the text on one line, with terminal control characters written as escapes."""
    return _UNPRINTABLE.sub(lambda match: _NAMED_ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04x}", text)


def shorten(text: str, longest: int = _LONGEST_QUOTE) -> str:
    return printable(text if len(text) <= longest else text[: longest - 1] + "…")


def code(text: str) -> str:
    return f"`{shorten(text)}`"


def quoted(text: str) -> str:
    return f'"{shorten(text)}"'


def series(words: Sequence[str], conjunction: str = "or") -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def codes(names: Iterable[str], conjunction: str = "or", most: int = 12) -> str:
    words = list(names)
    rest = [f"{len(words) - most} more"] if len(words) > most else []
    return series([code(word) for word in words[:most]] + rest, conjunction)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def nearest(word: str, candidates: Iterable[str], likeness: float = 0.74) -> str | None:
    """Guesses which candidate `word` is a misspelling of. A word's opposite is never suggested."""
    from difflib import get_close_matches  # A clean card should not pay for the import.

    word = folded(word)[:_LONGEST_QUOTE]
    by_spelling = {folded(candidate): candidate for candidate in candidates}
    match = next(iter(get_close_matches(word, by_spelling, n=1, cutoff=likeness)), None)
    if match is None or any(word == no + match or match == no + word for no in _NEGATIONS):
        return None
    return by_spelling[match]


def folded(word: str) -> str:
    """Normalises case and separators, so that `visibleWhen`, `visible_when` and `Visible-When` are equal."""
    return re.sub(r"[-_\s]", "", word).lower()
