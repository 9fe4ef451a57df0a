"""Findings as short text for a model to act on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import get_args

from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.findings import Severity
from dsh_lsp.model.wording import count, printable, series, shorten

DEFAULT_LIMIT = 4000
UNNAMED_INPUT = "<input>"  # This is the `file` of a text that comes from no file.
_LEAST_LIMIT = 200
_SEVERITIES: tuple[Severity, ...] = get_args(Severity)  # The gravest first.
_ROOM_FOR_LAST_LINE = 90
_MOST_PLACES = 6
_LONGEST_POINTER = 120
_QUOTED_AROUND = 20


def feedback(diagnostics: Iterable[Diagnostic], *, limit: int = DEFAULT_LIMIT) -> str:
    """A line for each distinct finding, errors first, in at most `limit` characters. Empty if there is none."""
    digest = Digest(limit)
    digest.add(diagnostics)
    return digest.text()


@dataclass
class _Entry:
    """A finding and its repeats."""

    first: Diagnostic
    places: list[str] = field(default_factory=list)
    total: int = 0

    def add(self, diagnostic: Diagnostic) -> None:
        self.total += 1
        if len(self.places) < _MOST_PLACES:
            self.places.append(_place(diagnostic))

    def line(self) -> str:
        places = list(dict.fromkeys(self.places))
        if self.total > len(self.places):
            places.append(f"{self.total - len(self.places):,} more")
        return f"- {self.first.describe(series(places, 'and'))}"


class Digest:
    """Takes findings in batches, and keeps no more of them than its text could show."""

    def __init__(self, limit: int = DEFAULT_LIMIT) -> None:
        if not isinstance(limit, int) or limit < _LEAST_LIMIT:
            raise DshError(f"the limit must be a whole number of characters, from {_LEAST_LIMIT}")
        self._limit = limit
        self._entries: dict[Severity, dict[tuple[str, str, str | None], _Entry]] = {level: {} for level in _SEVERITIES}
        self._totals: Counter[Severity] = Counter()

    def add(self, diagnostics: Iterable[Diagnostic]) -> None:
        if not isinstance(diagnostics, Iterable):
            raise DshError(f"feedback takes a list of diagnostics, not a `{type(diagnostics).__name__}`")
        for diagnostic in diagnostics:
            if not isinstance(diagnostic, Diagnostic):
                raise DshError(f"feedback takes the diagnostics of `check`, not a `{type(diagnostic).__name__}`")
            self._totals[diagnostic.severity] += 1
            entries = self._entries[diagnostic.severity]
            key = diagnostic.code, diagnostic.message, diagnostic.help
            if key not in entries and len(entries) < self._limit:  # No more entries than characters can be shown.
                entries[key] = _Entry(diagnostic)
            if key in entries:
                entries[key].add(diagnostic)

    def text(self) -> str:
        lines: list[str] = []
        left_out, room = self._totals.copy(), self._limit - _ROOM_FOR_LAST_LINE
        for entry in (entry for level in _SEVERITIES for entry in self._entries[level].values()):
            line = entry.line()
            if lines and len(line) > room:
                break
            lines.append(shorten(line, room))
            room -= len(line) + 1
            left_out[entry.first.severity] -= entry.total
        if rest := [count(left_out[level], f"more {level}") for level in _SEVERITIES if left_out[level]]:
            lines.append(f"Not shown: {series(rest, 'and')}.")
        return "\n".join(lines)


def _place(diagnostic: Diagnostic) -> str:
    """Returns the finding's JSON Pointer, with whatever else a reader needs to find the spot."""
    place = shorten(diagnostic.pointer, _LONGEST_POINTER) or "the top level"
    if diagnostic.code == "invalid-json":  # A pointer says little about text that does not parse.
        before, marked, after = diagnostic.context
        place += f" near `{printable(before[-_QUOTED_AROUND:] + (marked + after)[:_QUOTED_AROUND])}`"
    if diagnostic.file != UNNAMED_INPUT:
        return f"{place} ({printable(diagnostic.file)}:{diagnostic.line})"
    return f"{place} (line {diagnostic.line})" if diagnostic.line > 1 else place
