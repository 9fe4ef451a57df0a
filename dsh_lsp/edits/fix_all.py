"""Applying every fix, again and again until nothing changes."""

from bisect import bisect_left, insort
from collections.abc import Callable
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.edits.changes import apply_edits, text_edits
from dsh_lsp.model.fixes import Fix, TextEdit
from dsh_lsp.syntax.json_tokens import INVALID_JSON

_MAX_PASSES = 30
_MAX_FIXES_PER_PASS = 2000


class Fixed(NamedTuple):
    analysis: Analysis
    count: int  # type: ignore[assignment]


def fix_all(analysis: Analysis, analyse: Callable[[str], Analysis], *, unsafe: bool = False) -> Fixed:
    total = 0
    for _ in range(_MAX_PASSES if analysis.form != "log" else 0):
        chosen = [edits for payload in analysis.payloads for edits in _compatible(payload, unsafe)]
        text = apply_edits(analysis.text, (edit for edits in chosen for edit in edits))
        if text == analysis.text:
            break
        after = analyse(text)
        # Mending warnings must not cost a card its program, as it could by growing past a limit.
        if sum(p.compiles for p in after.payloads) < sum(p.compiles for p in analysis.payloads):
            break
        analysis, total = after, total + len(chosen)
    return Fixed(analysis, total)


def _candidates(payload: Payload, unsafe: bool) -> list[Fix]:
    """The JSON comes first: until it is sound, the tree may not be what the author meant. Then errors."""
    in_json = [finding for finding in payload.findings if finding.rule is INVALID_JSON]
    fixes = [(f.rule.severity, f.fix) for f in in_json or payload.findings if f.fix and (unsafe or f.fix.safe)]
    if len(fixes) < len(in_json):  # What cannot be mended may have made the parser misread the rest.
        return []
    fixes.sort(key=lambda pair: (pair[0] != "error", not pair[1].safe))
    return [fix for _, fix in fixes[:_MAX_FIXES_PER_PASS]]


def _compatible(payload: Payload, unsafe: bool) -> list[list[TextEdit]]:
    """The edits of as many fixes as do not get in each other's way. The others are found again in the next pass."""
    chosen: list[list[TextEdit]] = []
    claimed: list[TextEdit] = []
    for fix in _candidates(payload, unsafe):
        edits = text_edits(payload.document, fix.changes)
        if not any(_collides(edit, claimed) for edit in edits):
            chosen.append(edits)
            for edit in edits:
                insort(claimed, edit)
    return chosen


def _collides(edit: TextEdit, claimed: list[TextEdit]) -> bool:
    index = bisect_left(claimed, edit)
    for other in claimed[max(index - 1, 0) : index + 1]:
        overlap = min(edit.end, other.end) - max(edit.start, other.start)
        if overlap > 0 or (overlap == 0 and (edit.start == edit.end or other.start == other.end)):
            return True
    return False
