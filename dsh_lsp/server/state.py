"""The server object: the open documents, and the settings that apply to each."""

import logging
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError
from pygls.lsp.server import LanguageServer

from dsh_lsp import __version__
from dsh_lsp.edits.new_tests import new_test_edits
from dsh_lsp.model.errors import DshError
from dsh_lsp.preview.view import span_of_pointer
from dsh_lsp.server.background import Background
from dsh_lsp.server.client import Client, is_alive
from dsh_lsp.server.closed_files import ClosedFiles
from dsh_lsp.server.documents import OpenDocument, path_of_uri
from dsh_lsp.server.inbox import Inbox
from dsh_lsp.server.previews import Previews
from dsh_lsp.server.protocol import Protocol, make_converter
from dsh_lsp.server.saved_files import ProgramStatus, SavedFile
from dsh_lsp.server.settings import WorkspaceSettings

log = logging.getLogger("dsh-lsp")


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("dsh-lsp", __version__, protocol_cls=Protocol, converter_factory=make_converter)
        self.inbox = Inbox()
        self.client = Client()
        self.client_process: int | None = None
        self.settings = WorkspaceSettings(self.tell)
        self.initial_settings: dict[str, Any] = {}
        self.documents: dict[str, OpenDocument] = {}
        self.changed: set[str] = set()  # The URIs whose pushed diagnostics and previews are out of date.
        self.behind: dict[str, None] = {}  # In order, the URIs to check again in the background.
        self.buffers: dict[Path, str] = {}  # The texts of the open files that a card could use, by their real paths.
        self.background = Background()
        self.reported: set[str] = set()  # The URIs whose findings the client may be showing.
        self.saved_files: dict[str, SavedFile] = {}  # The state on disk of each open document, by URI.
        # The statuses that the client was sent, by the card's path.
        self.stale_programs: dict[Path, ProgramStatus] = {}
        self.told_of_errors: set[str] = set()  # The cards for which the user was told that a save wrote no program.
        self.previews = Previews(self.buffer_or_file, self.protocol.notify, self._clicked, self._asked_for_test)
        self.closed_files = ClosedFiles()

    def end_with(self, process_id: int | None) -> None:
        """Makes the server end when that process does. One that cannot be seen, as from a container, is ignored."""
        if self.client_process is None and process_id and is_alive(process_id):
            self.client_process = process_id

    def tell(self, message: str, level: types.MessageType = types.MessageType.Warning) -> None:
        self.window_show_message(types.ShowMessageParams(level, f"dsh-lsp: {message}"))

    def report_server_error(self, error: Exception, source: object) -> None:
        """Logs an internal fault. pygls also calls this for a refused request, which is not one."""
        if isinstance(error, JsonRpcException) and not isinstance(error, JsonRpcInternalError):
            return
        log.exception("internal fault")
        if source is JsonRpcInternalError and self.protocol.msg_id is not None:  # The reply could not be serialised.
            self.protocol.refuse(self.protocol.msg_id, types.ErrorCodes.InternalError, f"internal fault: {error}")
        message = f"dsh-lsp: internal fault: {error}"
        self.window_log_message(types.LogMessageParams(types.MessageType.Error, message))

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.server_capabilities.position_encoding or "utf-16").value

    def document(self, uri: str) -> OpenDocument:
        """The open document, or an empty stand-in, so that a request about a closed one gets an empty answer."""
        return self.documents.get(uri) or OpenDocument(types.TextDocumentItem(uri, "markdown", 0, ""), "utf-16")

    def buffer(self, uri: str) -> OpenDocument | None:
        """The open document, even if its URI is spelled otherwise."""
        if uri in self.documents or (path := path_of_uri(uri)) is None:
            return self.documents.get(uri)
        return next((document for document in self.documents.values() if document.path == path), None)

    def buffer_or_file(self, uri: str) -> OpenDocument:
        if document := self.buffer(uri):
            return document
        if (path := path_of_uri(uri)) is None:
            raise DshError(f"{uri} is not open")
        return OpenDocument.of_file(uri, path, self.encoding, self.settings, self.buffers)

    def add_test(self, uri: str, values: Mapping[str, object], payload: int) -> None:
        """Has the editor add the test, so that it can be undone."""
        document = self.buffer_or_file(uri)
        if not 1 <= payload <= len(document.analysis.payloads):
            raise DshError(f"{document.name} has no such card")
        if not self.client.supports("workspace.apply_edit"):
            raise DshError("this editor does not let the server edit a document")
        edits = new_test_edits(document.analysis.payloads[payload - 1], values)
        self.workspace_apply_edit(types.ApplyWorkspaceEditParams(document.workspace_edit(edits), "Add a test"))

    def _asked_for_test(self, uri: str, values: Mapping[str, object], payload: int) -> str:
        self.inbox.post(partial(self.add_test, uri, values, payload))
        return "The values were sent to the editor, which adds the test."

    def _clicked(self, uri: str, pointer: str, payload: int) -> None:
        """Passes a click in a browser's preview from the HTTP server's thread to the language server's."""
        self.inbox.post(partial(self._reveal, uri, pointer, payload))

    def _reveal(self, uri: str, pointer: str, payload: int) -> None:
        if self.client.supports("window.show_document.support"):
            document = self.buffer_or_file(uri)
            span = span_of_pointer(document.analysis, pointer, payload)
            selection = document.range(span) if span else None
            self.window_show_document(types.ShowDocumentParams(document.uri, selection=selection))
