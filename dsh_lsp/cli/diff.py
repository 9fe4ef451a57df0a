"""Fixes as a unified diff, which `git apply -p0` and `patch -p0` take."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from difflib import Match, SequenceMatcher
from pathlib import Path

from dsh_lsp.cli.terminal import print_lines, write_source

_CONTEXT = 3


class DiffPrinter:
    def __init__(self) -> None:
        self._printed: set[str] = set()

    def print(self, name: str, before: str, after: str) -> None:
        label = _label(name)
        if before == after or label in self._printed:  # A link and its target are one file, to be patched once.
            return
        self._printed.add(label)
        old, new = (io.StringIO(text, newline="\n").readlines() for text in (before, after))
        lines = (
            line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in _hunks(old, new)
        )
        diff = f"--- {label}\n+++ {label}\n" + "".join(lines)
        if sys.stdout.isatty():
            print_lines(diff.replace("\r\n", "\n").removesuffix("\n"))
        else:
            write_source(diff)


def _label(name: str) -> str:
    """Returns the relative path to the real file, since git takes no absolute path, no `./` and no link."""
    path = os.path.realpath(name)
    with suppress(ValueError):  # There is no relative path to another drive.
        path = os.path.relpath(path)
    path = Path(path).as_posix()
    if not path.isprintable() or '"' in path or "\\" in path:
        quoted = re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\%03o" % ord(byte[0]), os.fsencode(path))
        return f'"{quoted.decode()}"'
    return f"{path}\t" if " " in path else path  # Without the tab, `patch` ends the name at the blank.


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    for hunk in _NearestLines(old, new).get_grouped_opcodes(_CONTEXT):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        yield f"@@ -{_range(old_start, old_end)} +{_range(new_start, new_end)} @@\n"
        for action, old_from, old_to, new_from, new_to in hunk:
            if action == "equal":
                yield from (f" {line}" for line in old[old_from:old_to])
            else:
                yield from (f"-{line}" for line in old[old_from:old_to])
                yield from (f"+{line}" for line in new[new_from:new_to])


def _range(start: int, end: int) -> str:
    """Writes a hunk's range. Lines count from 1, and an empty range is named by the line before it."""
    return f"{start + 1},{end - start}" if end > start else f"{start},0"


class _NearestLines(SequenceMatcher[str]):
    """Matches lines in linear time. Fixes are local, and difflib's search for the longest match takes minutes."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__()
        self.old, self.new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks, old_at, new_at = [], 0, 0
        while match := self._next_match(old_at, new_at):
            blocks.append(match)
            old_at, new_at = match.a + match.size, match.b + match.size
        return [*blocks, Match(len(self.old), len(self.new), 0)]

    def _next_match(self, old_at: int, new_at: int) -> Match | None:
        """Reads ahead in both texts, until it meets a line in one that it has already seen in the other."""
        seen_in_old: dict[str, int] = {}
        seen_in_new: dict[str, int] = {}
        while old_at < len(self.old) or new_at < len(self.new):
            if old_at < len(self.old):
                seen_in_old.setdefault(self.old[old_at], old_at)
            if new_at < len(self.new):
                seen_in_new.setdefault(self.new[new_at], new_at)
            for line in self.old[old_at : old_at + 1] + self.new[new_at : new_at + 1]:
                if line in seen_in_old and line in seen_in_new:
                    return self._match_from(seen_in_old[line], seen_in_new[line])
            old_at, new_at = old_at + 1, new_at + 1
        return None

    def _match_from(self, old_at: int, new_at: int) -> Match:
        size, most = 0, min(len(self.old) - old_at, len(self.new) - new_at)
        while size < most and self.old[old_at + size] == self.new[new_at + size]:
            size += 1
        return Match(old_at, new_at, size)
