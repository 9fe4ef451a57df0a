"""Findings with their lines and columns, and their fixes as replacements of text."""

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.logged_calls import time_of
from dsh_lsp.analysis.titles import title_of
from dsh_lsp.edits.offers import FixOffers
from dsh_lsp.model.diagnostics import Diagnostic, DiagnosticFix, Replacement
from dsh_lsp.syntax.lines import Lines

_CONTEXT = 100  # Characters kept on each side of a finding: a whole card can be on one line.


def diagnostics_of(analysis: Analysis, file: str, first_line: int = 1) -> list[Diagnostic]:
    text = analysis.text
    lines = Lines(text)
    bom_length = 1 if text.startswith("\ufeff") else 0

    def position(offset: int) -> tuple[int, int]:
        line, column = lines.position(offset)
        return line + first_line, max(column + 1 - (bom_length if line == 0 else 0), 1)  # Editors do not show the BOM.

    def context(start: int, end: int) -> tuple[str, str, str]:
        before = text[max(start - _CONTEXT, bom_length) : start].rpartition("\n")[2].rpartition("\r")[2]
        rest = text[start : start + 2 * _CONTEXT].partition("\n")[0].partition("\r")[0]
        width = min(end - start, _CONTEXT)
        lead = "…" if len(before) == _CONTEXT else ""
        tail = "…" if len(rest) == 2 * _CONTEXT else ""
        return lead + before, rest[:width], rest[width:] + tail

    diagnostics = []
    offers = {payload: FixOffers(payload, text) for payload in analysis.payloads if payload.findings}
    for (start, end), payload, finding in analysis.located():
        region, text_fix = (*position(start), *position(end)), None
        if offer := offers[payload].for_finding(finding):
            replacements = tuple(Replacement(*position(e.start), *position(e.end), e.text) for e in offer.edits)
            text_fix = DiagnosticFix(offer.title, offer.safe, replacements)
        about = file, payload.pointer(finding.path), finding.rule.code, finding.severity
        words = finding.message, payload.adviser.help_for(finding)
        logged = (title_of(payload) or None, time_of(payload)) if payload.call_id else (None, None)
        diagnostics.append(Diagnostic(*region, *about, *words, text_fix, payload.call_id, context(start, end), *logged))
    return diagnostics
