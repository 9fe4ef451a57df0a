"""Answers that are long and come after every keystroke are plain JSON: lsprotocol's classes cost more than the work."""

from typing import Any

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.model.findings import Finding
from dsh_lsp.syntax.lines import Lines

Json = dict[str, Any]

_SEVERITIES = {"error": 1, "warning": 2, "hint": 4}


def range_json(lines: Lines, span: tuple[int, int]) -> Json:
    (line, column), (end_line, end_column) = lines.position(span[0]), lines.position(span[1])
    return {"start": {"line": line, "character": column}, "end": {"line": end_line, "character": end_column}}


def diagnostic_json(lines: Lines, span: tuple[int, int], payload: Payload, finding: Finding) -> Json:
    help = payload.adviser.help_for(finding)
    return {
        "range": range_json(lines, span),
        "message": f"{finding.message}\nhelp: {help}" if help else finding.message,
        "severity": _SEVERITIES[finding.severity],
        "code": finding.rule.code,
        "source": "dsh-lsp",
    }


def file_error_json(message: str) -> Json:
    """A diagnostic for a file as a whole."""
    return {
        "range": range_json(Lines(""), (0, 0)),
        "message": message,
        "severity": _SEVERITIES["error"],
        "source": "dsh-lsp",
    }


def diagnostics_json(analysis: Analysis, lines: Lines) -> list[Json]:
    return [diagnostic_json(lines, *located) for located in analysis.located()]
