"""Applying every fix, again and again until nothing changes."""

from bisect import bisect_left, insort
from collections.abc import Callable
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.edits.changes import apply_edits, text_edits
from dsh_lsp.model.caches import Cache
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix, TextEdit
from dsh_lsp.model.places import Span
from dsh_lsp.syntax.json_rules import INVALID_JSON, Isolated

_MAX_PASSES = 30
_MAX_FIXES_PER_PASS = 2000


class Fixed(NamedTuple):
    analysis: Analysis
    count: int  # type: ignore[assignment]


def fix_all(analysis: Analysis, analyse: Callable[[str], Analysis], *, unsafe: bool = False) -> Fixed:
    total, cache = 0, Cache()
    for _ in range(_MAX_PASSES if analysis.form.is_rewritable else 0):
        chosen = [edits for payload in analysis.payloads for edits in _compatible(payload, analysis.text, unsafe)]
        text = apply_edits(analysis.text, (edit for edits in chosen for edit in edits))
        if text == analysis.text:
            break
        with cache.in_use():
            after = analyse(text)
        # Mending warnings must not cost a card its program, as it could by growing past a limit.
        if sum(p.compiles for p in after.payloads) < sum(p.compiles for p in analysis.payloads):
            break
        analysis, total = after, total + len(chosen)
    return Fixed(analysis, total)


def _allowed(payload: Payload, findings: list[Finding], unsafe: bool) -> list[tuple[Finding, Fix]]:
    fixes = ((finding, payload.fix_for(finding)) for finding in findings[:_MAX_FIXES_PER_PASS])
    return [(finding, fix) for finding, fix in fixes if fix and (unsafe or fix.safe)]


def _candidates(payload: Payload, unsafe: bool) -> list[Fix]:
    """The JSON comes first: until it is sound, the tree may not be what the author meant. Then errors."""
    in_json = [f for f in payload.findings if f.rule is INVALID_JSON and (unsafe or not isinstance(f.fact, Isolated))]
    if in_json:
        fixes = [fix for _, fix in _allowed(payload, in_json, unsafe)]
        # What cannot be mended may have made the parser misread the rest.
        return fixes if len(fixes) == min(len(in_json), _MAX_FIXES_PER_PASS) else []
    errors_first = sorted(payload.findings, key=lambda finding: finding.rule.severity != "error")
    # Sorted twice, since the fixes of only so many findings are worked out.
    fixable = _allowed(payload, errors_first, unsafe)
    fixable.sort(key=lambda pair: (pair[0].rule.severity != "error", not pair[1].safe))
    return [fix for _, fix in fixable]


def _compatible(payload: Payload, text: str, unsafe: bool) -> list[list[TextEdit]]:
    """The edits of as many fixes as do not get in each other's way. The others are found again in the next pass."""
    chosen: list[list[TextEdit]] = []
    claimed: list[TextEdit] = []
    staying = [] if unsafe else [f.place for f in payload.findings if isinstance(f.fact, Isolated)]
    spans = sorted(map(payload.document.span_of, staying))
    for fix in _candidates(payload, unsafe):
        edits = text_edits(payload.document, fix.changes)
        if not any(_collides(edit, claimed) or _disturbs(edit, spans, text) for edit in edits):
            chosen.append(edits)
            for edit in edits:
                insort(claimed, edit)
    return chosen


def _disturbs(edit: TextEdit, spans: list[Span], text: str) -> bool:
    """The spans hold what only an unsafe fix may change: comments, and numbers with two readings.

    A safe fix may move a comment, or end where one starts. It may not even touch such a number.
    """
    for start, end in spans[bisect_left(spans, (edit.start,)) : bisect_left(spans, (edit.end + 1,))]:
        is_comment = text[start] in "/#"
        if not is_comment or (start < edit.end and text[start:end] not in edit.text):
            return True
    return False


def _collides(edit: TextEdit, claimed: list[TextEdit]) -> bool:
    index = bisect_left(claimed, edit)
    for other in claimed[max(index - 1, 0) : index + 1]:
        overlap = min(edit.end, other.end) - max(edit.start, other.start)
        if overlap > 0 or (overlap == 0 and (edit.start == edit.end or other.start == other.end)):
            return True
    return False
