"""Counting what a run found, for its closing line and for `--statistics`."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from dsh_lsp.analysis.analysis import SavedReply
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.wording import count, series, shorten
from dsh_lsp.syntax.json_rules import INVALID_JSON

_MOST_KINDS = 2000  # A model can invent any number of fields, and memory must not grow with them.


class Kind(NamedTuple):
    code: str
    severity: str
    field: str = ""


@dataclass
class Ranking:
    findings: Counter[Kind] = field(default_factory=Counter)
    payloads: Counter[Kind] = field(default_factory=Counter)

    def count_payload(self, kinds: list[Kind]) -> None:
        self.findings.update(kinds)
        self.payloads.update(set(kinds))

    def __iadd__(self, other: "Ranking") -> "Ranking":
        self.findings.update(other.findings)
        self.payloads.update(other.payloads)
        if len(self.findings) > 2 * _MOST_KINDS:
            for rare in self.ranked()[_MOST_KINDS:]:
                del self.findings[rare], self.payloads[rare]
        return self

    def ranked(self) -> list[Kind]:
        return sorted(self.findings, key=lambda kind: (-self.findings[kind], kind))


@dataclass
class Tally:
    files: int = 0
    records: int = 0
    # These three count records. One that failed at the API is not also counted as being without a card.
    with_good_card: int = 0
    without_card: int = 0
    failed: int = 0
    payloads: int = 0
    compiling: int = 0
    clean: int = 0
    cut_off: int = 0
    compiling_after_fixes: int = 0  # Counted only for statistics, as `fields` is.
    accepted: int = 0
    fixed: int = 0
    safe_fixes: int = 0
    unsafe_fixes: int = 0
    rules: Ranking = field(default_factory=Ranking)
    fields: Ranking = field(default_factory=Ranking)

    def count_record(self, record: SavedReply) -> None:
        self.records += 1
        has_failed = record.has_failed
        self.with_good_card += record.ends_with_good_card
        self.without_card += not (record.payloads or has_failed)
        self.failed += has_failed
        for payload in record.payloads:
            self.payloads += 1
            self.compiling += payload.compiles
            self.clean += all(finding.severity == "hint" for finding in payload.findings)
            self.cut_off += payload.is_cut_off
            self.accepted += len(payload.accepted)
            if payload.findings:
                self.rules.count_payload([Kind(finding.rule.code, finding.severity) for finding in payload.findings])

    def count_fields(self, record: SavedReply) -> None:
        for payload in record.payloads:
            self.fields.count_payload([Kind(f.rule.code, f.severity, _field(f, payload)) for f in payload.findings])

    def add(self, other: "Tally") -> None:
        for name, value in vars(other).items():
            vars(self)[name] += value

    def total(self, severity: str) -> int:
        return sum(number for kind, number in self.rules.findings.items() if kind.severity == severity)

    def summary(self) -> str:
        found = [count(number, level) for level in ("error", "warning", "hint") if (number := self.total(level))]
        scope = count(self.files, "file")
        if self.payloads != self.files or self.without_card or self.failed:
            scope = f"{count(self.payloads, 'payload')} in {scope}"
        sentences = [f"Made {count(self.fixed, 'fix', 'fixes')}."] if self.fixed else []
        sentences.append(f"Checked {scope}: {series(found, 'and') if found else 'no findings'}.")
        if self.without_card:
            noun = "file" if self.records == self.files else "record"
            sentences.append(f"{count(self.without_card, f'{noun} holds', f'{noun}s hold')} no card.")
        if self.failed:
            sentences.append(f"{count(self.failed, 'request')} failed at the API.")
        if self.accepted:
            sentences.append(f"{count(self.accepted, 'accepted warning')} not shown.")
        if self.safe_fixes and self.unsafe_fixes:
            sentences.append(
                f"Fixable: {self.safe_fixes:,} with --fix, {self.unsafe_fixes:,} more with --fix --unsafe-fixes."
            )
        elif self.safe_fixes:
            sentences.append(f"Fixable: {self.safe_fixes:,} with --fix.")
        elif self.unsafe_fixes:
            sentences.append(f"Fixable: {self.unsafe_fixes:,} with --fix --unsafe-fixes.")
        return " ".join(sentences)


def _field(finding: Finding, payload: Payload) -> str:
    """Names a finding's field, such as `slider.unit`. A node of unknown kind goes by the kind that was written."""
    if finding.rule is INVALID_JSON:  # Where a text breaks off says nothing about the prompt.
        return ""
    node, keys = payload.field_at(finding.path)
    kind = (node.kind or node.raw.get("kind")) if node else ""
    return shorten(".".join(filter(None, [kind if isinstance(kind, str) else "", keys])))
