"""Applying every fix, again and again until nothing changes."""

from bisect import bisect_left, insort
from collections.abc import Callable
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.edits.changes import apply_edits, text_edits
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix, Splice, TextEdit
from dsh_lsp.model.places import JsonPath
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
    fixable = [f for f in in_json or payload.findings if f.fix and (unsafe or f.fix.safe)][:_MAX_FIXES_PER_PASS]
    if len(fixable) < len(in_json):  # What cannot be mended may have made the parser misread the rest.
        return []
    errors: dict[JsonPath, list[Finding]] = {}
    for finding in payload.findings:
        if finding.rule.severity == "error" and finding.place.part == "string":
            errors.setdefault(finding.place.path, []).append(finding)
    fixable.sort(key=lambda finding: (finding.rule.severity != "error", not (finding.fix and finding.fix.safe)))
    return [f.fix for f in fixable if f.fix and not _covers_another(f, f.fix, errors.get(f.place.path, []))]


def _covers_another(finding: Finding, fix: Fix, errors: list[Finding]) -> bool:
    """A rewrite repeats its operands, and would repeat the errors in them."""
    spans = [change.place.span for change in fix.changes if isinstance(change, Splice) and not fix.safe]
    others = [other.place.span for other in errors[:50] if other is not finding]
    return any(span.start <= other.start and other.end <= span.end for span in spans[:1] for other in others)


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
