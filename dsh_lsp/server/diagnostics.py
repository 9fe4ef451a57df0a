"""Diagnostics, pushed or pulled as the client prefers."""

from collections.abc import Generator
from contextlib import suppress
from functools import partial
from typing import Any

from lsprotocol import types

from dsh_lsp.model.errors import DshError
from dsh_lsp.server.closed_files import Question
from dsh_lsp.server.documents import OpenDocument, path_of_uri
from dsh_lsp.server.plain_json import Json, diagnostics_json
from dsh_lsp.server.state import Server


def diagnostics_for(document: OpenDocument) -> list[Json]:
    return diagnostics_json(document.analysis, document.lines)


def push(server: Server, uri: str) -> None:
    """A document that was never ours hears nothing. One that is closed, or ours no more, has its findings cleared."""
    document = server.document(uri)
    if document.analysis.payloads:
        server.reported.add(uri)
    elif uri in server.reported:
        server.reported.remove(uri)
    elif not (uri in server.documents and not document.form.is_one_json):
        return
    version = {"version": document.version} if uri in server.documents else {}
    params = {"uri": uri, "diagnostics": diagnostics_for(document), **version}
    server.protocol.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)


def pull(ls: Server, params: types.DocumentDiagnosticParams) -> Json:
    """Of a closed document, the findings of its file."""
    uri = params.text_document.uri
    document = ls.document(uri)
    if uri not in ls.documents and (path := path_of_uri(uri)):
        with suppress(DshError):
            document = OpenDocument.of_file(uri, path, ls.encoding, ls.settings.for_file(path), language="")
    if items := diagnostics_for(document):
        ls.reported.add(uri)
    return {"kind": "full", "items": items}


def pull_workspace(ls: Server, params: types.WorkspaceDiagnosticParams) -> Generator[Any, Any, Json]:
    """The open documents are reported from here, and the closed files by another process."""
    known = {each.uri: each.value for each in params.previous_result_ids}
    open_reports = [
        {
            "kind": "full",
            "uri": uri,
            "version": document.version,
            "resultId": "open",
            "items": diagnostics_for(document),
        }
        for uri, document in ls.documents.items()
        if document.path and (uri in known or uri in ls.reported or document.analysis.payloads)
    ]
    # A document that has been closed since its last pull has to be reported afresh, or cleared.
    closed = ls.reported - ls.documents.keys()
    ls.reported -= closed
    question = Question(
        folders=[str(folder) for folder in ls.settings.folders],
        overrides=dict(ls.settings.overrides),
        encoding=ls.encoding,
        open_uris=list(ls.documents),
        result_ids=known | dict.fromkeys(closed, "closed"),
        file_events=ls.closed_files.file_events,
    )
    # pygls runs what is yielded on another thread, and answers other requests meanwhile.
    closed_reports = yield ls.thread()(partial(ls.closed_files.ask)), (question,), None
    return {"items": open_reports + closed_reports}
