"""Program files: writing them, and saying when one no longer matches its card."""

from pathlib import Path

from lsprotocol import types

from dsh_lsp.compiler.program import Program
from dsh_lsp.model.errors import DshError
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.state import Server
from dsh_lsp.workspace.programs import is_current, program_path, program_text
from dsh_lsp.workspace.writing import write_output


def write_program(server: Server, document: OpenDocument, program: Program) -> Path:
    path, root = _destination(document)
    if not is_current(path, program):
        write_output(path, program_text(program), within=root, source=document.path)
    _tell_status(server, document, path, is_stale=False)
    return path


def compile_on_save(server: Server, document: OpenDocument) -> None:
    """A card with errors leaves the last good program in place."""
    if not (document.project.compile_on_save and document.path and document.form.is_one_json):
        return
    # A saved reply holds its payloads somewhere inside, and has no program file.
    for payload in (payload for payload in document.analysis.payloads if not payload.prefix):
        try:
            if document.project.root is None and server.settings.folders:
                raise DshError(f"{document.name} is outside the workspace, so its program was not written")
            if payload.program:
                write_program(server, document, payload.program)
            else:
                _tell_status(server, document, _destination(document)[0], is_stale=True)
        except DshError as error:
            server.tell(str(error), types.MessageType.Error)


def _destination(document: OpenDocument) -> tuple[Path, Path]:
    """The program's path, and the folder that it may not leave."""
    project, source = document.project, document.path
    if source is None or not document.form.is_one_json:
        raise DshError("only a saved JSON file has a program file")
    root = project.root or source.parent
    return program_path(source, root, root / project.out_dir if project.out_dir else None), root


def _tell_status(server: Server, document: OpenDocument, path: Path, *, is_stale: bool) -> None:
    """A client with no place to show it hears once that the program is stale, not at every save."""
    if not is_stale:
        message = f"{path.name} is up to date"
    elif path.exists():
        message = f"{path.name} is stale: {document.name} has errors"
    else:
        message = f"{path.name} was not written: {document.name} has errors"
    if server.client.supports("experimental.dshProgramStatus"):
        status = {"uri": document.uri, "path": str(path), "stale": is_stale, "message": message}
        server.protocol.notify("dsh-lsp/programStatus", status)
    elif is_stale and document.uri not in server.stale_programs:
        server.stale_programs.add(document.uri)
        server.tell(message, types.MessageType.Info)
    elif not is_stale:
        server.stale_programs.discard(document.uri)
