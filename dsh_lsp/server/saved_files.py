"""What is true of a document's file on disk, whatever its buffer holds: can it be read, and is its program stale?"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypedDict

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.model.errors import DshError
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.settings import WorkspaceSettings
from dsh_lsp.workspace.files import stamp
from dsh_lsp.workspace.programs import holds_program, is_current, program_path
from dsh_lsp.workspace.project import Project


class ProgramStatus(TypedDict):
    """The params of `dsh-lsp/programStatus`."""

    uri: str  # The card's URI.
    path: str  # The program's path.
    stale: bool
    message: str


class SavedFile(NamedTuple):
    project: Project
    stamps: dict[Path, object]  # The stamps of the file, its program, and every input of that program.
    read_error: str | None = None
    stale_program: ProgramStatus | None = None

    def is_current(self, project: Project) -> bool:
        return project is self.project and all(stamp(path) == seen for path, seen in self.stamps.items())


def read_saved_file(
    uri: str,
    path: Path,
    encoding: str,
    settings: WorkspaceSettings,
    buffers: Mapping[Path, str],
    buffer: OpenDocument | None = None,
) -> tuple[SavedFile, OpenDocument | None]:
    """Returns the file's state, and the file as a document if it can be read.

    That document is `buffer`, if the two have the same text.
    """
    project, stamps = settings.for_file(path), dict[Path, object]({path: stamp(path)})
    try:
        document = OpenDocument.of_file(uri, path, encoding, settings, buffers, buffer.language if buffer else "dsh")
    except DshError as error:
        return SavedFile(project, stamps, read_error=str(error) if stamps[path] else None), None
    if buffer and buffer.text == document.text:
        document = buffer
    status = None
    on_disk = document.with_saved_neighbours() if project.compile_on_save else document
    if payload := payload_compiled_on_save(on_disk):
        stamps |= {used: stamp(used) for used in on_disk.used}
        with suppress(DshError):  # Why a card can have no program file is reported when it is saved.
            program_file, _ = destination(document, settings)
            stamps[program_file] = stamp(program_file)
            status = _status_if_stale(document, payload, program_file)
    return SavedFile(project, stamps, stale_program=status), document


def _status_if_stale(document: OpenDocument, payload: Payload, path: Path) -> ProgramStatus | None:
    if (payload.program and is_current(path, payload.program)) or not holds_program(path):
        return None
    changed = "or a file that it uses has changed" if document.used else "has changed"
    reason = f"{changed}; save it to compile" if payload.program else "has errors"
    message = f"{path.name} is stale: {document.name} {reason}"
    return ProgramStatus(uri=document.uri, path=str(path), stale=True, message=message)


def payload_compiled_on_save(document: OpenDocument) -> Payload | None:
    payload = own_payload(document) if document.project.compile_on_save else None
    return None if payload and payload.request.is_shared_file else payload


def own_payload(document: OpenDocument) -> Payload | None:
    """The payload that is the whole of a file. A saved reply holds its payloads inside, and has no program file."""
    if not (document.path and document.form.is_one_json):
        return None
    return next((payload for payload in document.analysis.payloads if not payload.prefix), None)


def destination(document: OpenDocument, settings: WorkspaceSettings) -> tuple[Path, Path]:
    """The program's path, and the folder that it may not leave."""
    source, out_dir = document.path, document.project.out_dir
    if source is None or not document.form.is_one_json:
        raise DshError("only a saved JSON file has a program file")
    root = settings.output_root(source) or source.parent
    return program_path(source, root, root / out_dir if out_dir else None), root
