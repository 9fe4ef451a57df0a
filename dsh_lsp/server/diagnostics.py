"""Diagnostics, pushed or pulled as the client prefers."""

from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types

from dsh_lsp.model.errors import DshError
from dsh_lsp.server.closed_files import WorkerRequest
from dsh_lsp.server.documents import OpenDocument, path_of_uri
from dsh_lsp.server.plain_json import Json, diagnostics_json, file_error_json
from dsh_lsp.server.programs import note_closed_cards
from dsh_lsp.server.state import Server
from dsh_lsp.workspace.discovery import is_ours
from dsh_lsp.workspace.files import stamp


def diagnostics_for(server: Server, document: OpenDocument) -> list[Json]:
    """Returns a document's diagnostics.

    If `check` and the host cannot read its file, as one in GBK, that is reported too.
    """
    found, saved = diagnostics_json(document.analysis, document.lines), server.saved_files.get(document.uri)
    return (
        [file_error_json(saved.read_error), *found]
        if saved and saved.read_error and document.analysis.payloads
        else found
    )


def push(server: Server, uri: str) -> None:
    """Publishes a document's diagnostics, or clears them if it closed or lost its card.

    Nothing is sent for JSON that never held a card.
    """
    document = server.document(uri)
    if document.analysis.payloads:
        server.reported.add(uri)
    elif uri in server.reported:
        server.reported.remove(uri)
    elif not (uri in server.documents and not document.form.is_one_json):
        return
    version = {"version": document.version} if uri in server.documents else {}
    params = {"uri": uri, "diagnostics": diagnostics_for(server, document), **version}
    server.protocol.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)


def ask_to_pull(server: Server) -> None:
    if server.client.pulls_diagnostics and server.client.supports("workspace.diagnostics.refresh_support"):
        server.workspace_diagnostic_refresh(None)


def ask_to_redraw_hints(server: Server) -> None:
    if server.client.supports("workspace.semantic_tokens.refresh_support"):
        server.workspace_semantic_tokens_refresh(None)
    if server.client.supports("workspace.inlay_hint.refresh_support"):
        server.workspace_inlay_hint_refresh(None)


def pull(ls: Server, params: types.DocumentDiagnosticParams) -> Json:
    """Answers a pull for one document. For a closed one, it gives the findings of the file on disk."""
    uri = params.text_document.uri
    path = None if uri in ls.documents else path_of_uri(uri)
    if items := _diagnostics_of_file(ls, uri, path) if path else diagnostics_for(ls, ls.document(uri)):
        ls.reported.add(uri)
    return {"kind": "full", "items": items}


def _diagnostics_of_file(server: Server, uri: str, path: Path) -> list[Json]:
    project = server.settings.for_file(path)
    try:
        return diagnostics_for(
            server, OpenDocument.of_file(uri, path, server.encoding, server.settings, server.buffers, language="")
        )
    except DshError as error:
        is_reported = stamp(path) and is_ours(path, project) and not project.excludes(path)
        return [file_error_json(str(error))] if is_reported else []


def pull_workspace(ls: Server, params: types.WorkspaceDiagnosticParams) -> Generator[Any, Any, Json]:
    """Answers a pull for the workspace. Open documents are checked here, and closed files by another process."""
    known = {each.uri: each.value for each in params.previous_result_ids}
    open_reports = [
        {
            "kind": "full",
            "uri": uri,
            "version": document.version,
            "resultId": "open",
            "items": diagnostics_for(ls, document),
        }
        for uri, document in ls.documents.items()
        if document.path and (uri in known or uri in ls.reported or document.analysis.payloads)
    ]
    # A document that has been closed since its last pull has to be reported afresh, or cleared.
    closed = ls.reported - ls.documents.keys()
    ls.reported -= closed
    request = WorkerRequest(
        folders=[str(folder) for folder in ls.settings.folders],
        overrides=dict(ls.settings.overrides),
        encoding=ls.encoding,
        open_uris=list(ls.documents),
        buffers={str(path): text for path, text in ls.buffers.items()},
        result_ids=known | dict.fromkeys(closed, "closed"),
        file_events=ls.closed_files.file_events,
    )
    # pygls runs what is yielded on another thread, and answers other requests meanwhile.
    answer = yield ls.thread()(partial(ls.closed_files.ask)), (request,), None
    ls.inbox.post(partial(note_closed_cards, ls, answer["stale_programs"]))
    return {"items": open_reports + answer["reports"]}
