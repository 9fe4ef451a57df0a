"""Diagnostics, pushed or pulled as the client prefers."""

from lsprotocol import types

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import Span
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.state import Server

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Hint,
}


def to_diagnostic(document: OpenDocument, span: Span, finding: Finding) -> types.Diagnostic:
    message = f"{finding.message}\nhelp: {finding.help}" if finding.help else finding.message
    severity = _SEVERITIES[finding.severity]
    return types.Diagnostic(document.range(span), message, severity=severity, code=finding.rule.code, source="dsh-lsp")


def diagnostics_for(document: OpenDocument, analysis: Analysis | None = None) -> list[types.Diagnostic]:
    return [to_diagnostic(document, span, finding) for span, _, finding in (analysis or document.analysis).located()]


def pull(ls: Server, params: types.DocumentDiagnosticParams) -> types.RelatedFullDocumentDiagnosticReport:
    return types.RelatedFullDocumentDiagnosticReport(diagnostics_for(ls.document(params.text_document.uri)))


def push(server: Server, uri: str) -> None:
    """A document that was never ours hears nothing. One that is closed, or ours no more, has its findings cleared."""
    if server.supports("text_document.diagnostic"):
        return
    document = server.document(uri)
    if document.analysis.payloads:
        server.published.add(uri)
    elif uri in server.published:
        server.published.remove(uri)
    elif not (uri in server.documents and document.form != "json"):
        return
    version = document.version if uri in server.documents else None
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics_for(document), version))


def refresh(server: Server) -> None:
    """After a change of settings."""
    for uri in server.documents:
        push(server, uri)
    if server.supports("text_document.diagnostic") and server.supports("workspace.diagnostics.refresh_support"):
        server.workspace_diagnostic_refresh(None)
