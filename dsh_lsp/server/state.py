"""The server object: the open documents, and the settings that apply to each."""

import logging
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from dsh_lsp import __version__
from dsh_lsp.model.errors import DshError
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.workspace.project import Project, Projects

if TYPE_CHECKING:
    from dsh_lsp.server.previews import Previews

log = logging.getLogger("dsh-lsp")
_DEFAULTS = Project()


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        if not _capability(params.capabilities, "text_document.diagnostic"):
            result.capabilities.diagnostic_provider = None  # A client that got both would show each finding twice.
        return result

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """Leaves pygls's own copy of the document alone: see `OpenDocument`."""
        self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE](params)


def _capability(capabilities: types.ClientCapabilities, path: str) -> Any:
    found: object = capabilities
    for name in path.split("."):
        found = getattr(found, name, None)
    return found


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("dsh-lsp", __version__, protocol_cls=_Protocol)
        self.documents: dict[str, OpenDocument] = {}
        self.initial_settings: dict[str, Any] = {}
        self.published: set[str] = set()
        self.previews: Previews | None = None
        self._projects = Projects()
        self._last_good: dict[Path | None, Project] = {}
        self._told: set[str] = set()

    def supports(self, path: str) -> bool:
        return bool(_capability(self.client_capabilities, path))

    def markup_kind(self, path: str) -> types.MarkupKind:
        """Our Markdown reads well enough as plain text, for a client whose list of formats lacks it."""
        formats = _capability(self.client_capabilities, path) or ()
        return types.MarkupKind.Markdown if types.MarkupKind.Markdown in formats else types.MarkupKind.PlainText

    def tell(self, message: str, level: types.MessageType = types.MessageType.Warning) -> None:
        self.window_show_message(types.ShowMessageParams(level, f"dsh-lsp: {message}"))

    def report_server_error(self, error: Exception, source: object) -> None:
        if getattr(error, "code", None) == types.LSPErrorCodes.RequestFailed:
            return
        log.exception("internal fault")
        message = f"dsh-lsp: internal fault: {error}"
        self.window_log_message(types.LogMessageParams(types.MessageType.Error, message))

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.server_capabilities.position_encoding or "utf-16").value

    def configure(self, editor_settings: dict[str, Any]) -> bool:
        """Whether that changed anything."""
        if changed := (overrides := self.initial_settings | editor_settings) != self._projects.overrides:
            self._projects = Projects(overrides, "the editor's settings")
            self._told.clear()
        return changed

    def settings_changed(self) -> bool:
        """Looked at on every edit, since not every client watches files for us."""
        if changed := self._projects.forget_if_changed():
            self._told.clear()
        return changed

    def document(self, uri: str) -> OpenDocument:
        """One that is not open counts as empty, and as not ours."""
        if (document := self.documents.get(uri)) is None:
            return OpenDocument(types.TextDocumentItem(uri, "markdown", 0, ""), "utf-16")
        document.use(self.project_of(document.path))
        return document

    def folders(self) -> list[Path]:
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri]
        return [Path(path) for uri in uris if uri and uri.startswith("file:") and (path := to_fs_path(uri))]

    def project_of(self, path: Path | None) -> Project:
        """Bad settings are reported once, and the last good ones stand in for them."""
        folders = self.folders()
        folder = path.parent if path else next(iter(folders), None)
        try:
            root = max((f for f in folders if folder and folder.is_relative_to(f)), default=None)
            project = self._last_good[folder] = self._projects.for_folder(folder, root)
            notes = project.notes
        except DshError as error:
            project, notes = self._last_good.get(folder, _DEFAULTS), (str(error),)
        for note in set(notes) - self._told:
            self._told.add(note)
            self.tell(note)
        return project
