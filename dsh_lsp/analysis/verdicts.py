"""What came of each record: the lines of `check --format records`, and the result of `dsh_lsp.records`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from dsh_lsp.analysis.analysis import Analysis, SavedReply

_ID_KEYS = ("custom_id", "id")


@dataclass(frozen=True)
class RecordResult:
    line: int
    payloads: int
    compiling: int
    cut_off: int
    errors: int
    warnings: int
    hints: int
    rules: dict[str, int]
    """The number of findings, by code."""
    id: str | None = None
    """The record's `custom_id` or `id`, or that of a call in a log."""
    failed: bool = False
    """The API reports that the request or the tool call failed, and no payload compiles."""

    @property
    def verdict(self) -> Literal["failed", "no-card", "errors", "warnings", "clean"]:
        if self.failed:
            return "failed"
        if not self.payloads:
            return "no-card"
        return "errors" if self.errors else "warnings" if self.warnings else "clean"

    def to_json(self) -> dict[str, Any]:
        data = {"line": self.line, "id": self.id, "verdict": self.verdict}
        data |= {"payloads": self.payloads, "compiling": self.compiling, "cutOff": self.cut_off}
        return data | {"errors": self.errors, "warnings": self.warnings, "hints": self.hints, "rules": self.rules}


def record_results(analysis: Analysis, first_line: int = 1) -> Iterator[RecordResult]:
    line, counted = first_line, 0
    for record in analysis.records():
        line, counted = line + analysis.text.count("\n", counted, record.span.start), record.span.start
        findings = [finding for payload in record.payloads for finding in payload.findings]
        levels = Counter(finding.severity for finding in findings)
        yield RecordResult(
            line=line,
            payloads=len(record.payloads),
            compiling=sum(payload.compiles for payload in record.payloads),
            cut_off=sum(payload.is_cut_off for payload in record.payloads),
            errors=levels["error"],
            warnings=levels["warning"],
            hints=levels["hint"],
            rules=dict(Counter(finding.rule.code for finding in findings)),
            id=_id_of(record),
            failed=record.has_failed,
        )


def _id_of(record: SavedReply) -> str | None:
    ids = [*(payload.call_id for payload in record.payloads), *(record.value_at((key,)) for key in _ID_KEYS)]
    return next((id for id in ids if isinstance(id, str)), None)
