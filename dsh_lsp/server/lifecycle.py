"""Keeping up with the client: documents, settings and saves."""

from collections.abc import Sequence

from lsprotocol import types

from dsh_lsp.model.errors import DshError
from dsh_lsp.server import diagnostics
from dsh_lsp.server.commands import write_program
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.state import Server
from dsh_lsp.workspace.project import SETTINGS_NAMES
from dsh_lsp.workspace.settings_file import from_editor


def initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.initial_settings = from_editor(params.initialization_options)
    ls.configure({})


def initialized(ls: Server, params: types.InitializedParams) -> None:
    registrations = []
    if ls.supports("workspace.did_change_watched_files.dynamic_registration"):
        watchers = [{"globPattern": f"**/{name}"} for name in (*SETTINGS_NAMES, "cordis*.yml")]
        registrations.append(
            types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, {"watchers": watchers})
        )
    if ls.supports("workspace.did_change_configuration.dynamic_registration"):
        registrations.append(
            types.Registration("settings", types.WORKSPACE_DID_CHANGE_CONFIGURATION, {"section": "dsh-lsp"})
        )
    if registrations:
        ls.client_register_capability(types.RegistrationParams(registrations))
    _ask_for_settings(ls)


def _ask_for_settings(server: Server) -> None:
    def receive(sections: Sequence[object]) -> None:
        if sections and sections[0] is not None:
            _configure(server, from_editor(sections[0]))

    if server.supports("workspace.configuration"):
        server.workspace_configuration(types.ConfigurationParams([types.ConfigurationItem(section="dsh-lsp")]), receive)


def _configure(server: Server, settings: dict[str, object]) -> None:
    if server.configure(settings):
        diagnostics.refresh(server)


def configuration_changed(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    if params.settings or not ls.supports("workspace.configuration"):
        _configure(ls, from_editor(params.settings, may_be_for_others=True))
    else:
        _ask_for_settings(ls)


def files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    ls.settings_changed()
    diagnostics.refresh(ls)


def opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.documents[params.text_document.uri] = OpenDocument(params.text_document, ls.encoding)
    _updated(ls, params.text_document.uri)


def changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if document := ls.documents.get(params.text_document.uri):
        document.change(params)
        _updated(ls, document.uri)


def _updated(server: Server, uri: str) -> None:
    if server.settings_changed():
        diagnostics.refresh(server)
    else:
        diagnostics.push(server, uri)
    if server.previews:
        server.previews.update(server.document(uri))


def saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    if ls.settings_changed():
        diagnostics.refresh(ls)
    document = ls.document(params.text_document.uri)
    payloads = document.analysis.payloads
    # A failed compile leaves the last good program.
    if (
        document.project.compile_on_save
        and document.path
        and document.form == "json"
        and payloads
        and payloads[0].program
    ):
        try:
            if document.project.root is None and ls.folders():
                raise DshError(f"{document.name} is outside the workspace, so its program was not written")
            write_program(document, payloads[0].program)
        except DshError as error:
            ls.tell(str(error), types.MessageType.Error)


def closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.documents.pop(params.text_document.uri, None)
    diagnostics.push(ls, params.text_document.uri)
    if ls.previews:
        ls.previews.forget(params.text_document.uri)
