"""The table of what the server answers, and its loop."""

import logging
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lsprotocol import types
from pygls import io_
from pygls.exceptions import JsonRpcException

from dsh_lsp.model.errors import DshError
from dsh_lsp.server import commands, diagnostics, lifecycle, reading, writing
from dsh_lsp.server.state import Server

Handler = Callable[..., Any]

FEATURES: dict[str, Handler] = {
    types.INITIALIZE: lifecycle.initialize,
    types.INITIALIZED: lifecycle.initialized,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: lifecycle.configuration_changed,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lifecycle.files_changed,
    types.TEXT_DOCUMENT_DID_OPEN: lifecycle.opened,
    types.TEXT_DOCUMENT_DID_CHANGE: lifecycle.changed,
    types.TEXT_DOCUMENT_DID_SAVE: lifecycle.saved,
    types.TEXT_DOCUMENT_DID_CLOSE: lifecycle.closed,
    types.TEXT_DOCUMENT_DIAGNOSTIC: diagnostics.pull,
    types.TEXT_DOCUMENT_HOVER: reading.show_hover,
    types.TEXT_DOCUMENT_DEFINITION: reading.definition,
    types.TEXT_DOCUMENT_REFERENCES: reading.references,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: reading.highlights,
    types.TEXT_DOCUMENT_INLAY_HINT: reading.hints,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: reading.tokens,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: reading.symbols,
    types.TEXT_DOCUMENT_FOLDING_RANGE: reading.folding,
    types.TEXT_DOCUMENT_CODE_LENS: reading.lenses,
    types.TEXT_DOCUMENT_COMPLETION: writing.completion,
    types.TEXT_DOCUMENT_PREPARE_RENAME: writing.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: writing.rename,
    types.TEXT_DOCUMENT_FORMATTING: writing.formatting,
    types.TEXT_DOCUMENT_CODE_ACTION: writing.code_actions,
}
OPTIONS: dict[str, object] = {
    types.TEXT_DOCUMENT_DIAGNOSTIC: types.DiagnosticOptions(False, False, identifier="dsh-lsp"),
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: reading.LEGEND,
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=['"', "'", ".", "="]),
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(
        ["quickfix", "refactor.rewrite", "source.fixAll", writing.FIX_ALL]
    ),
}
COMMANDS: dict[str, Handler] = {
    "dsh-lsp.compile": commands.compile_document,
    "dsh-lsp.preview": commands.preview,
    "dsh-lsp.locate": commands.locate,
}
_RECURSION_LIMIT = 5000  # pygls serialises by recursion, and a legal program is over 1,024 levels deep.


def _bound(server: Server, handler: Handler) -> Handler:
    """A refusal, such as a clash in a rename, reaches the user as its own words."""

    def handle(*arguments: Any) -> Any:
        try:
            return handler(server, *arguments)
        except DshError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None

    return handle


def build_server() -> Server:
    server = Server()
    for method, handler in FEATURES.items():
        server.feature(method, OPTIONS.get(method))(_bound(server, handler))
    for name, handler in COMMANDS.items():
        server.command(name)(_bound(server, handler))
    return server


def serve() -> int:
    """Requests are answered in turn on one thread: each takes milliseconds, and handing over would cost as much."""
    logging.basicConfig(format="%(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # It logs refusals as faults; the real ones come to us.
    sys.setrecursionlimit(_RECURSION_LIMIT)
    server, output = build_server(), sys.stdout
    sys.stdout = sys.stderr  # A stray `print` would break the stream.
    server.protocol.set_writer(io_.StdoutWriter(output.buffer))
    with suppress(BrokenPipeError):
        io_.run(threading.Event(), sys.stdin.buffer, server.protocol, error_handler=server.report_server_error)
    return 0  # The client has gone. `exit` ends the process itself, with the status that the protocol asks for.
