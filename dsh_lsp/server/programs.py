"""Program files: writing them, and telling the client which no longer match their cards."""

from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types

from dsh_lsp.compiler.program import Program
from dsh_lsp.model.errors import DshError
from dsh_lsp.server.documents import OpenDocument, path_of_uri
from dsh_lsp.server.saved_files import ProgramStatus, destination, own_payload, payload_compiled_on_save
from dsh_lsp.server.state import Server
from dsh_lsp.workspace.outputs import store_program

_SHOWS_STATUS = "experimental.dshProgramStatus"


def write_program(server: Server, document: OpenDocument, program: Program) -> Path:
    path, root = destination(document, server.settings)
    _require_settings(server, document)
    store_program(path, program, within=root, source=document.path)
    server.told_of_errors.discard(document.uri)
    if document.path and server.client.supports(_SHOWS_STATUS):
        server.stale_programs.pop(document.path, None)
        message = f"{path.name} is up to date"
        _notify(server, ProgramStatus(uri=document.uri, path=str(path), stale=False, message=message))
    return path


def compile_on_save(server: Server, document: OpenDocument) -> None:
    """Writes the program of a saved card. A card with errors leaves the last good program in place."""
    if document.project.compile_on_save:
        document = document.with_saved_neighbours()
    try:
        if own_payload(document) and server.settings.overrides.get("compile-on-save") is not False:
            _require_settings(server, document)
        if (payload := payload_compiled_on_save(document)) is None:
            return
        if payload.program:
            write_program_on_save(server, document, payload.program)
        elif not server.client.supports(_SHOWS_STATUS):
            _tell_of_errors(server, document)
    except DshError as error:
        server.tell(str(error), types.MessageType.Error)


def write_program_on_save(server: Server, document: OpenDocument, program: Program) -> None:
    if document.path and server.settings.output_root(document.path) is None and server.settings.folders:
        raise DshError(f"{document.name} is outside the workspace, so its program was not written")
    write_program(server, document, program)


def _require_settings(server: Server, document: OpenDocument) -> None:
    """Raises if the settings cannot be read. With the defaults, a program could be wrong, or go to the wrong folder."""
    try:
        if document.path:
            server.settings.require_known(document.path)
    except DshError as error:
        raise DshError(f"no program is written for {document.name} until the settings are mended: {error}") from error


def _tell_of_errors(server: Server, document: OpenDocument) -> None:
    """Tells a client that cannot show a lasting status why no program was written. It does so only once."""
    if document.uri not in server.told_of_errors:
        path, _ = destination(document, server.settings)
        state = "is stale" if path.exists() else "was not written"
        server.told_of_errors.add(document.uri)
        server.tell(f"{path.name} {state}: {document.name} has errors", types.MessageType.Info)


def note_status(server: Server, card: Path, stale: ProgramStatus | None) -> None:
    """Tells the client of a change. `stale` is None if the card has no stale program."""
    told = server.stale_programs.get(card)
    if stale == told or not server.client.supports(_SHOWS_STATUS):
        return
    if told and (stale is None or stale["path"] != told["path"]):
        del server.stale_programs[card]
        _notify(server, told | {"stale": False, "message": f"{Path(told['path']).name} is no longer stale"})
    if stale:
        server.stale_programs[card] = stale
        _notify(server, stale)


def note_closed_cards(server: Server, stale: Iterable[ProgramStatus]) -> None:
    """Updates the status of the closed cards. `stale` lists all of them that have a stale program."""
    by_card = {card: status for status in stale if (card := path_of_uri(status["uri"]))}
    open_cards = {document.path for document in server.documents.values() if document.path}
    for card in (by_card.keys() | server.stale_programs.keys()) - open_cards:
        note_status(server, card, by_card.get(card))


def _notify(server: Server, status: ProgramStatus) -> None:
    server.protocol.notify("dsh-lsp/programStatus", status)
