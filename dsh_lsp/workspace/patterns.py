"""File patterns, read as git reads a `.gitignore`.

The libraries for this let a pattern for a folder match the files below it too, which gets `!` wrong.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r"\*+|\\.|\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^\]])*+\]|.", re.DOTALL)
_IN_BRACKETS = re.compile(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_CLASSES = {
    "alnum": "0-9A-Za-z", "alpha": "A-Za-z", "blank": " \t", "cntrl": "\0-\x1f\x7f",
    "digit": "0-9", "graph": "!-~", "lower": "a-z", "print": " -~",
    "punct": r"!-/:-@\[-`{-~", "space": " \t\n\r", "upper": "A-Z", "xdigit": "0-9A-Fa-f",
}  # fmt: skip
_NOTHING = "(?!)"


class _Pattern(NamedTuple):
    regex: re.Pattern[str]
    is_negated: bool
    is_for_folders: bool


class Patterns:
    """A list of patterns, which match relative paths with `/` between their names."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._last_first = [pattern for line in reversed(lines) if (pattern := _compiled(line))]

    def verdict(self, path: str, *, is_folder: bool = False) -> bool | None:
        """The last pattern that matches this exact path decides: True, or False if it has a `!`. None if none does."""
        for regex, is_negated, is_for_folders in self._last_first:
            if (is_folder or not is_for_folders) and regex.fullmatch(path):
                return not is_negated
        return None

    def match(self, path: str, *, is_folder: bool = False) -> bool:
        """A pattern that matches a folder also applies to the files in it, unless a closer match overrules it."""
        while path:
            if (verdict := self.verdict(path, is_folder=is_folder)) is not None:
                return verdict
            path, is_folder = path.rpartition("/")[0], True
        return False


@lru_cache(maxsize=256)
def pattern_set(lines: tuple[str, ...]) -> Patterns:
    return Patterns(lines)


def is_pattern(line: str) -> bool:
    return not line.strip() or line.startswith("#") or _compiled(line) is not None


def _compiled(line: str) -> _Pattern | None:
    """Compiles one line, or returns None for a comment, a blank line or an invalid pattern, which git skips."""
    tokens = _TOKEN.findall(line.removeprefix("!"))
    while tokens[-1:] == [" "]:
        tokens.pop()
    if line.startswith("#") or not tokens or tokens[-1] == "\\":
        return None
    if is_for_folders := tokens[-1] == "/":
        tokens.pop()
    if "/" not in "".join(tokens):  # A bare name matches at any depth.
        tokens = ["**", "/", *tokens]
    elif tokens[0] == "/":
        tokens.pop(0)
    *folders, name = _split(tokens, "/")
    try:
        regex = "".join("(?:[^/]+/)*" if _is_any_depth(folder) else _name_regex(folder) + "/" for folder in folders)
        regex += ".*" if _is_any_depth(name) else _name_regex(name)
        return _Pattern(re.compile(regex, re.DOTALL), line.startswith("!"), is_for_folders)
    except (re.error, KeyError):  # A range that runs backwards, or an unknown class.
        return None


def _split(tokens: list[str], separator: str) -> list[list[str]]:
    """Splits the tokens at each one that starts with the separator."""
    runs: list[list[str]] = [[]]
    for token in tokens:
        if token.startswith(separator):
            runs.append([])
        else:
            runs[-1].append(token)
    return runs


def _is_any_depth(name: list[str]) -> bool:
    return len(name) == 1 and name[0].startswith("**")


def _name_regex(name: list[str]) -> str:
    """Each star but the last is a lazy atomic group, so that many stars cannot cause exponential backtracking."""
    first, *after_stars = ("".join(map(_character_regex, run)) for run in _split(name, "*"))
    middle = "".join(f"(?>[^/]*?{run})" for run in after_stars[:-1])
    last = f"[^/]*{after_stars[-1]}" if after_stars else ""
    return f"(?=[^/]){first}{middle}{last}"


def _character_regex(token: str) -> str:
    if token == "?":
        return "[^/]"
    if token == "[":  # It is never closed.
        return _NOTHING
    if not token.startswith("["):
        return re.escape(token[-1])
    negation, listed = ("^", token[2:-1]) if token[1] in "!^" else ("", token[1:-1])
    ranges = (
        _CLASSES[name] if name else f"{re.escape(low)}-{re.escape(high or low)}"
        for name, low, high in _IN_BRACKETS.findall(listed)
    )
    return f"(?!/)[{negation}{''.join(ranges)}]"
