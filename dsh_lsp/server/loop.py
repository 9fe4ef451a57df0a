"""The server's one thread. It handles messages in turn, and pushes diagnostics and previews once none is queued."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types

from dsh_lsp.model.errors import DshError
from dsh_lsp.server import lifecycle
from dsh_lsp.server.client import is_alive
from dsh_lsp.server.inbox import Item, Message, Signal
from dsh_lsp.server.state import Server

# The user is waiting for these, so they go before pushed diagnostics and previews.
_URGENT = (types.TEXT_DOCUMENT_DIAGNOSTIC, types.TEXT_DOCUMENT_COMPLETION)
_WAIT_FOR_PULL = 0.05  # A client that pulls diagnostics asks within this many seconds of an edit.
_WHILE_IDLE = 1.0  # Seconds between looks at the disk.


def run(server: Server) -> None:
    """Serves until the input closes or the client's process ends."""
    patience = 0.0
    while (item := _next_item(server, patience)) is not Signal.END:
        with _surviving_faults(server):
            _handle(server, item)
        is_edit = isinstance(item, dict) and item.get("method") == types.TEXT_DOCUMENT_DID_CHANGE
        patience = _WAIT_FOR_PULL if is_edit and server.client.pulls_diagnostics else 0.0
    _catch_up(server)
    _finish_background_work(server)


def _next_item(server: Server, patience: float) -> Item:
    """Waits for the next item. If none comes within `patience` seconds, it does the idle work meanwhile."""
    if (item := server.inbox.take(patience)) is not None:
        return item
    _catch_up(server)
    for document in server.documents.values():
        document.free_outdated_analysis()
    while server.background.has_work:
        if (item := server.inbox.take(server.background.seconds_to_wait)) is not None:
            return item
        _do_background_step(server)
    while (item := server.inbox.take(_WHILE_IDLE)) is None:
        if server.client_process and not is_alive(server.client_process):
            return Signal.END
        if server.protocol.is_serving:
            with _surviving_faults(server):
                lifecycle.look_at_disk(server)
        _catch_up(server)
    return item


def _handle(server: Server, item: Item) -> None:
    if item is Signal.NOT_JSON:
        server.protocol.refuse(None, types.ErrorCodes.ParseError, "this message is not JSON")
    elif isinstance(item, Signal):
        server.protocol.refuse(None, types.ErrorCodes.InvalidRequest, "this is not a message of JSON-RPC")
    elif callable(item):
        item()
    elif "id" in item and "method" in item:
        _answer(server, item)
    else:
        server.protocol.receive(item)


def _answer(server: Server, request: Message) -> None:
    if not server.inbox.start(request):
        server.protocol.refuse(request["id"], types.LSPErrorCodes.RequestCancelled, "the request was cancelled")
        return
    if request["method"] not in _URGENT:
        _catch_up(server)
    if request["method"] == types.SHUTDOWN:
        _finish_background_work(server)
    server.protocol.receive(request)


def _do_background_step(server: Server) -> None:
    with _surviving_faults(server):
        server.background.step()
    _catch_up(server)


def _finish_background_work(server: Server) -> None:
    """Finishes the background tasks. An editor may quit right after a save, whose programs must still be written."""
    server.behind.clear()
    while server.background.has_work:
        _do_background_step(server)


def _catch_up(server: Server) -> None:
    with _surviving_faults(server):
        lifecycle.catch_up(server)


@contextmanager
def _surviving_faults(server: Server) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except DshError as error:
        server.tell(str(error))
    except Exception as error:
        server.report_server_error(error, None)
