"""The fix on offer for a finding, given the mistakes in the JSON around it.

Findings and `fix_all` both ask here, so that no fix is promised and then not made.
"""

from bisect import bisect_left
from typing import NamedTuple

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.edits.changes import text_edits
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Span
from dsh_lsp.syntax.json_rules import INVALID_JSON, Isolated


class OfferedFix(NamedTuple):
    title: str
    safe: bool
    edits: list[TextEdit]  # Their offsets are in the file.


class FixOffers:
    def __init__(self, payload: Payload, text: str) -> None:
        self._payload = payload
        self._text = text
        mistakes = [finding for finding in payload.findings if finding.rule is INVALID_JSON]
        # These errors may have made the parser misread the rest, so no other fix is safer than theirs.
        structural = [payload.fix_for(finding) for finding in mistakes if not isinstance(finding.fact, Isolated)]
        self._can_be_read = None not in structural
        self._is_read_surely = all(fix and fix.safe for fix in structural)
        # Comments, stray backslashes and numbers with two readings hold back only the fixes that touch them.
        isolated = [finding for finding in mistakes if isinstance(finding.fact, Isolated)]
        self._doubtful = sorted(payload.document.span_of(finding.place) for finding in isolated)
        self._unfixable = sorted(payload.document.span_of(finding.place) for finding in isolated if not finding.fix)

    def for_finding(self, finding: Finding, *, unsafe: bool = True) -> OfferedFix | None:
        fix = self._payload.fix_for(finding) if self._can_be_read else None
        if fix is None or not (unsafe or fix.safe):
            return None
        edits = text_edits(self._payload.document, fix.changes)
        if self._disturbs(edits, self._unfixable):
            return None
        is_safe = fix.safe and self._is_read_surely and not self._disturbs(edits, self._doubtful)
        return OfferedFix(fix.title, is_safe, edits) if unsafe or is_safe else None

    def _disturbs(self, edits: list[TextEdit], spans: list[Span]) -> bool:
        """Whether the edits disturb one of the spans.

        They may move a comment, or end where one starts, but may not even touch any other span.
        """
        for edit in edits if spans else ():
            for start, end in spans[bisect_left(spans, (edit.start,)) : bisect_left(spans, (edit.end + 1,))]:
                is_comment = self._text[start] in "/#"
                if not is_comment or (start < edit.end and self._text[start:end] not in edit.text):
                    return True
        return False
