"""A finding at its position in a file: what the Python API returns and every output format prints."""

from dataclasses import dataclass, field
from typing import Any

from dsh_lsp.model.findings import Severity
from dsh_lsp.model.wording import printable


@dataclass(frozen=True)
class Region:
    """Lines and columns count from 1, columns in code points. The end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int

    def to_json(self) -> dict[str, Any]:
        return {"line": self.line, "column": self.column, "endLine": self.end_line, "endColumn": self.end_column}


@dataclass(frozen=True)
class Replacement(Region):
    text: str

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"text": self.text}


@dataclass(frozen=True)
class DiagnosticFix:
    title: str
    safe: bool
    edits: tuple[Replacement, ...]


@dataclass(frozen=True)
class Diagnostic(Region):
    file: str
    pointer: str
    code: str
    severity: Severity
    message: str
    help: str | None = None
    fix: DiagnosticFix | None = None
    call_id: str | None = None  # Only a finding in a session log has this.
    # The text of its line before, at and after the finding.
    context: tuple[str, str, str] = field(default=("", "", ""), repr=False)
    title: str | None = None  # In a session log, this is the title of the call's card.
    time: str | None = None  # In a session log, when the call was made, in ISO 8601.

    def __str__(self) -> str:
        return f"{printable(self.file)}:{self.line}:{self.column}: {self.describe(self.pointer)}"

    def describe(self, place: str) -> str:
        """Returns the finding as one line of text, with `place` as its location."""
        at = f" at {place}" if place else ""
        help = f" (help: {self.help})" if self.help else ""
        return printable(f"{self.severity}[{self.code}]{at}: {self.message}{help}")

    def to_json(self) -> dict[str, Any]:
        data = {"file": self.file} | super().to_json()
        data |= {"pointer": self.pointer, "code": self.code, "severity": self.severity, "message": self.message}
        if self.help:
            data["help"] = self.help
        if fix := self.fix:
            data["fix"] = {"title": fix.title, "safe": fix.safe, "edits": [edit.to_json() for edit in fix.edits]}
        of_call = {"callId": self.call_id, "title": self.title, "time": self.time}
        return data | {key: value for key, value in of_call.items() if value}
