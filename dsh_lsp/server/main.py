"""The table of what the server answers, and its start."""

import gc
import logging
import sys
from contextlib import suppress

from lsprotocol import types
from pygls.io_ import StdoutWriter

from dsh_lsp.server import accepting, code_actions, commands, diagnostics, lifecycle, loop, navigation, reading, writing
from dsh_lsp.server.protocol import Handler, for_pygls
from dsh_lsp.server.state import Server

FEATURES: dict[str, Handler] = {
    types.INITIALIZE: lifecycle.initialize,
    types.INITIALIZED: lifecycle.initialized,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: lifecycle.configuration_changed,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lifecycle.files_changed,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lifecycle.folders_changed,
    types.WORKSPACE_DID_RENAME_FILES: lifecycle.files_renamed,
    types.TEXT_DOCUMENT_DID_OPEN: lifecycle.opened,
    types.TEXT_DOCUMENT_DID_CHANGE: lifecycle.changed,
    types.TEXT_DOCUMENT_DID_SAVE: lifecycle.saved,
    types.TEXT_DOCUMENT_DID_CLOSE: lifecycle.closed,
    types.TEXT_DOCUMENT_DIAGNOSTIC: diagnostics.pull,
    types.WORKSPACE_DIAGNOSTIC: diagnostics.pull_workspace,
    types.TEXT_DOCUMENT_HOVER: reading.show_hover,
    types.TEXT_DOCUMENT_SIGNATURE_HELP: reading.signature_help,
    types.TEXT_DOCUMENT_DEFINITION: navigation.definition,
    types.TEXT_DOCUMENT_REFERENCES: navigation.references,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: navigation.highlights,
    types.TEXT_DOCUMENT_INLAY_HINT: reading.hints,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: reading.tokens,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA: reading.tokens,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE: reading.tokens_in_range,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: reading.symbols,
    types.TEXT_DOCUMENT_FOLDING_RANGE: reading.folding,
    types.TEXT_DOCUMENT_CODE_LENS: reading.lenses,
    types.TEXT_DOCUMENT_COMPLETION: writing.completion,
    types.TEXT_DOCUMENT_PREPARE_RENAME: navigation.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: navigation.rename,
    types.TEXT_DOCUMENT_FORMATTING: writing.formatting,
    types.TEXT_DOCUMENT_CODE_ACTION: code_actions.code_actions,
}
OPTIONS: dict[str, object] = {
    types.TEXT_DOCUMENT_DIAGNOSTIC: types.DiagnosticOptions(False, True, identifier="dsh-lsp"),
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=['"', "'", ".", "="]),
    types.TEXT_DOCUMENT_SIGNATURE_HELP: types.SignatureHelpOptions(trigger_characters=["(", ","]),
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(code_actions.KINDS),
    types.WORKSPACE_DID_RENAME_FILES: types.FileOperationRegistrationOptions(
        [types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")]
    ),
}
COMMANDS: dict[str, Handler] = {
    "dsh-lsp.compile": commands.compile_document,
    "dsh-lsp.expand": commands.expand,
    "dsh-lsp.preview": commands.preview,
    "dsh-lsp.view": commands.view,
    "dsh-lsp.closePreview": commands.close_preview,
    "dsh-lsp.payloadAt": commands.payload_at,
    "dsh-lsp.addTest": commands.add_test,
    "dsh-lsp.locate": commands.locate,
    code_actions.APPLY_EDITS: code_actions.apply_edits,
    accepting.ACCEPT_WARNING: accepting.accept_warning,
}
# This exceeds the objects in a large card's analysis, which has no cycles to collect.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_RECURSION_LIMIT = 5000  # `json` serialises by recursion, and a legal program is over 1,024 levels deep.


def build_server() -> Server:
    server = Server()
    for method, handler in FEATURES.items():
        server.feature(method, OPTIONS.get(method))(for_pygls(handler))
    for name, handler in COMMANDS.items():
        server.command(name)(for_pygls(handler))
    return server


def serve(client_process: int | None = None) -> int:
    logging.basicConfig(format="%(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # It logs refused requests as errors. We log the real ones.
    sys.setrecursionlimit(_RECURSION_LIMIT)
    server, output = build_server(), sys.stdout
    sys.stdout = sys.stderr  # A stray `print` would break the stream.
    server.protocol.set_writer(StdoutWriter(output.buffer))
    server.end_with(client_process)
    gc.freeze()  # The collector need not look through the libraries again in the middle of a keystroke.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # This opens a second reader, since Python aborts at exit if a thread is still reading `sys.stdin`.
    server.inbox.listen(open(sys.stdin.fileno(), "rb", closefd=False))  # noqa: SIM115
    try:
        with suppress(BrokenPipeError):
            loop.run(server)
    finally:
        server.closed_files.close()
    return 0  # The client has gone. `exit` ends the process itself, with the status that the protocol asks for.
