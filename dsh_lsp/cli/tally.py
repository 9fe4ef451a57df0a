"""Counting what a run found: the closing line, and `--statistics`."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.model.wording import count, series


@dataclass
class Tally:
    files: int = 0
    payloads: int = 0
    compiling: int = 0
    fixed: int = 0
    findings: Counter[tuple[str, str]] = field(default_factory=Counter)  # By code and severity,
    affected: Counter[tuple[str, str]] = field(default_factory=Counter)  # as are the payloads that have them.
    fixable: Counter[bool] = field(default_factory=Counter)  # By whether the fix is safe.

    def record(self, analysis: Analysis) -> None:
        for payload in analysis.payloads:
            self.payloads += 1
            self.compiling += payload.compiles
            if kinds := [(finding.rule.code, finding.severity) for finding in payload.findings]:
                self.findings.update(kinds)
                self.affected.update(set(kinds))
                self.fixable.update(fix.safe for fix in map(payload.fix_for, payload.findings) if fix)

    def add(self, other: "Tally") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)

    def total(self, severity: str) -> int:
        return sum(number for (_, level), number in self.findings.items() if level == severity)

    def summary(self) -> str:
        found = [count(number, level) for level in ("error", "warning", "hint") if (number := self.total(level))]
        scope = count(self.files, "file")
        if self.payloads != self.files:
            scope = f"{count(self.payloads, 'payload')} in {scope}"
        sentences = [f"Made {count(self.fixed, 'fix', 'fixes')}."] * bool(self.fixed)
        sentences.append(f"Checked {scope}: {series(found, 'and') if found else 'no findings'}.")
        ways = [f"{self.fixable[True]:,} with --fix"] * bool(self.fixable[True])
        ways += [f"{self.fixable[False]:,} with --fix --unsafe-fixes"] * bool(self.fixable[False])
        return " ".join(sentences + [f"Fixable: {', '.join(ways)}."] * bool(ways))

    def statistics(self) -> dict[str, Any]:
        ranked = sorted(self.findings.items(), key=lambda row: (-row[1], row[0]))
        rules = [
            {"code": kind[0], "severity": kind[1], "count": number, "payloads": self.affected[kind]}
            for kind, number in ranked
        ]
        share = self.compiling / self.payloads if self.payloads else None
        return {"payloads": self.payloads, "compiling": self.compiling, "share": share, "rules": rules}

    def statistics_text(self) -> str:
        statistics = self.statistics()
        rows = [f"{r['count']:>8}  {r['payloads']:>8}  {r['severity']:<8}  {r['code']}" for r in statistics["rules"]]
        share = f" ({statistics['share']:.1%})" if self.payloads else ""
        closing = f"{self.compiling:,} of {count(self.payloads, 'payload compiles', 'payloads compile')}{share}"
        return "\n".join(["findings  payloads  severity  rule", *rows, "", closing] if rows else [closing])
