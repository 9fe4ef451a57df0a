"""Keeping up with the client: documents, folders, settings, saves and changes on disk."""

from collections.abc import Sequence

from lsprotocol import types

from dsh_lsp.model.errors import DshError
from dsh_lsp.server import diagnostics, users
from dsh_lsp.server.accepted_files import move_acceptances
from dsh_lsp.server.client import Client
from dsh_lsp.server.documents import OpenDocument, path_of_uri
from dsh_lsp.server.programs import compile_on_save, note_status
from dsh_lsp.server.saved_files import read_saved_file
from dsh_lsp.server.settings import WorkspaceSettings
from dsh_lsp.server.state import Server
from dsh_lsp.workspace.accepted import ACCEPTED_NAME
from dsh_lsp.workspace.project import SETTINGS_NAMES
from dsh_lsp.workspace.settings_file import from_editor

_WATCHED = (*SETTINGS_NAMES, ACCEPTED_NAME, "cordis*.yml", ".gitignore", "*.{dsh,dshx}.{json,jsonl}")


def initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.client = Client(params.capabilities)
    ls.end_with(params.process_id)
    ls.initial_settings = from_editor(params.initialization_options)
    uris = list(ls.workspace.folders) or [ls.workspace.root_uri or ""]
    ls.settings = ls.settings.replaced([path for uri in uris if (path := path_of_uri(uri))], ls.initial_settings)
    # pygls makes the server's capabilities from these, once this returns.
    options = ls.protocol.fm.feature_options
    options[types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL] = types.SemanticTokensLegend(ls.client.token_types, [])
    if not ls.client.supports("text_document.code_action.code_action_literal_support"):
        options[types.TEXT_DOCUMENT_CODE_ACTION] = True


def initialized(ls: Server, params: types.InitializedParams) -> None:
    registrations = []
    if ls.client.supports("workspace.did_change_watched_files.dynamic_registration"):
        watchers = [{"globPattern": f"**/{name}"} for name in _WATCHED]
        registrations.append(
            types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, {"watchers": watchers})
        )
    if ls.client.supports("workspace.did_change_configuration.dynamic_registration"):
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

    if server.client.supports("workspace.configuration"):
        server.workspace_configuration(types.ConfigurationParams([types.ConfigurationItem(section="dsh-lsp")]), receive)


def _configure(server: Server, settings: dict[str, object]) -> None:
    _use_settings(server, server.settings.replaced(server.settings.folders, server.initial_settings | settings))


def configuration_changed(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    if params.settings or not ls.client.supports("workspace.configuration"):
        _configure(ls, from_editor(params.settings, may_be_for_others=True))
    else:
        _ask_for_settings(ls)


def folders_changed(ls: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = {path_of_uri(folder.uri) for folder in params.event.removed}
    added = [path for folder in params.event.added if (path := path_of_uri(folder.uri))]
    folders = [folder for folder in ls.settings.folders if folder not in removed] + added
    _use_settings(ls, ls.settings.replaced(folders, ls.settings.overrides))


def _use_settings(server: Server, settings: WorkspaceSettings) -> None:
    if settings is not server.settings:
        server.settings = settings
        _settings_changed(server)


def _settings_changed(server: Server) -> None:
    for document in server.documents.values():
        document.use(server.settings, server.buffers)
    server.changed.update(server.documents, server.previews.uris)
    diagnostics.ask_to_pull(server)
    # `include` and `exclude` decide which documents have hints at all.
    diagnostics.ask_to_redraw_hints(server)
    if server.client.supports("workspace.code_lens.refresh_support"):
        server.workspace_code_lens_refresh(None)


def look_at_disk(server: Server) -> None:
    """Polls for changes on disk.

    Not every client watches files for us, and none watches those outside the workspace.
    """
    _look_at_settings(server)
    for document in server.documents.values():
        _look_at_saved_file(server, document)
    if outdated := [uri for uri, document in server.documents.items() if document.other_files_changed()]:
        server.changed.update(outdated)
        diagnostics.ask_to_pull(server)
    server.changed.update(server.previews.changed_on_disk(server.documents))


def _look_at_settings(server: Server) -> None:
    if server.settings.forget_if_changed():
        _settings_changed(server)


def _look_at_saved_file(server: Server, document: OpenDocument) -> None:
    known = server.saved_files.get(document.uri)
    if document.path is None or (known and known.is_current(document.project)):
        return
    saved, _ = read_saved_file(document.uri, document.path, server.encoding, server.settings, server.buffers, document)
    server.saved_files[document.uri] = saved
    note_status(server, document.path, saved.stale_program)
    if saved.read_error != (known.read_error if known else None):
        server.changed.add(document.uri)
        diagnostics.ask_to_pull(server)


def catch_up(server: Server) -> None:
    """Pushes diagnostics and previews for the changed documents. A burst of edits is answered once."""
    while server.changed:
        uri = server.changed.pop()
        if not server.client.pulls_diagnostics:
            diagnostics.push(server, uri)
        server.previews.update(uri)


def files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    look_at_disk(ls)
    if any(change.uri not in ls.documents for change in params.changes):
        ls.closed_files.file_events += 1
        diagnostics.ask_to_pull(ls)


def files_renamed(ls: Server, params: types.RenameFilesParams) -> None:
    ls.closed_files.file_events += 1
    for file in params.files:
        ls.changed.update(ls.previews.rename(file.old_uri, file.new_uri))
        if (old := path_of_uri(file.old_uri)) and (new := path_of_uri(file.new_uri)):
            try:
                move_acceptances(old, new, ls.settings.for_file(new).root)
            except DshError as error:
                ls.tell(f"the silenced warnings of {old.name} could not follow it: {error}")
    look_at_disk(ls)


def opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    look_at_disk(ls)
    document = ls.documents[params.text_document.uri] = OpenDocument(params.text_document, ls.encoding)
    document.use(ls.settings, ls.buffers)
    users.buffer_changed(ls, document)
    ls.changed.add(document.uri)
    _look_at_saved_file(ls, document)


def changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if document := ls.documents.get(params.text_document.uri):
        document.change(params)
        ls.background.hold_off()
        users.buffer_changed(ls, document)
        ls.changed.add(document.uri)
        _look_at_settings(ls)


def saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    _look_at_settings(ls)
    compile_on_save(ls, document := ls.document(params.text_document.uri))
    users.compile_users_on_save(ls, document)
    look_at_disk(ls)


def closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    if document := ls.documents.pop(params.text_document.uri, None):
        users.buffer_changed(ls, document)
    ls.saved_files.pop(params.text_document.uri, None)
    ls.changed.add(params.text_document.uri)
