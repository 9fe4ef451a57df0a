"""Findings with their lines and columns, and their fixes as replacements of text."""

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.edits.changes import text_edits
from dsh_lsp.model.diagnostics import Diagnostic, DiagnosticFix, Replacement
from dsh_lsp.syntax.lines import Lines

_CONTEXT = 100  # Characters kept on each side of a finding: a whole card can be on one line.


def diagnostics_of(analysis: Analysis, file: str, first_line: int = 1) -> list[Diagnostic]:
    text = analysis.text
    lines, mark = Lines(text), int(text.startswith("\ufeff"))

    def position(offset: int) -> tuple[int, int]:
        line, column = lines.position(offset)
        return line + first_line, max(column + 1 - (mark if line == 0 else 0), 1)  # Editors do not show the BOM.

    def context(start: int, end: int) -> tuple[str, str, str]:
        before = text[max(start - _CONTEXT, mark) : start].rpartition("\n")[2].rpartition("\r")[2]
        rest = text[start : start + 2 * _CONTEXT].partition("\n")[0].partition("\r")[0]
        width = min(end - start, _CONTEXT)
        is_cut = len(before) == _CONTEXT, len(rest) == 2 * _CONTEXT
        return "…" * is_cut[0] + before, rest[:width], rest[width:] + "…" * is_cut[1]

    diagnostics = []
    for (start, end), payload, finding in analysis.located():
        region, repair = (*position(start), *position(end)), None
        if fix := payload.fix_for(finding):
            edits = text_edits(payload.document, fix.changes)
            replacements = tuple(Replacement(*position(e.start), *position(e.end), e.text) for e in edits)
            repair = DiagnosticFix(fix.title, fix.safe, replacements)
        about = file, payload.pointer(finding.path), finding.rule.code, finding.severity
        words = finding.message, payload.adviser.help_for(finding)
        diagnostics.append(Diagnostic(*region, *about, *words, repair, payload.call_id, context(start, end)))
    return diagnostics
