"""The server's commands. Each takes a document's URI first."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path

from dsh_lsp.compiler.program import Program
from dsh_lsp.model.errors import DshError
from dsh_lsp.server.diagnostics import diagnostics_for
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.previews import Previews, range_of_pointer
from dsh_lsp.server.state import Server
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.workspace.files import read_text, write_text
from dsh_lsp.workspace.programs import is_current, program_path, program_text


def _document(server: Server, arguments: Sequence[Any]) -> OpenDocument:
    """The buffer if it is open, else the file."""
    uri = arguments[0] if arguments else None
    uri = uri.get("uri") if isinstance(uri, dict) else uri
    if not isinstance(uri, str):
        raise DshError("this command takes a document's URI")
    if uri in server.documents:
        return server.document(uri)
    if not uri.startswith("file:") or not (file := to_fs_path(uri)):
        raise DshError(f"{uri} is not open")
    if spelled_otherwise := next((each.uri for each in server.documents.values() if each.path == Path(file)), None):
        return server.document(spelled_otherwise)
    document = OpenDocument(types.TextDocumentItem(uri, "dsh", 0, read_text(Path(file))), server.encoding)
    document.use(server.project_of(document.path))
    return document


def _option(arguments: Sequence[Any], name: str) -> bool:
    return len(arguments) > 1 and isinstance(arguments[1], dict) and bool(arguments[1].get(name))


def write_program(document: OpenDocument, program: Program) -> Path:
    project, source = document.project, document.path
    if source is None or document.form != "json":
        raise DshError("only a saved JSON file has a program file")
    root = project.root or source.parent
    path = program_path(source, root, root / project.out_dir if project.out_dir else None)
    if not is_current(path, program):
        write_text(path, program_text(program), within=root)
    return path


def compile_document(ls: Server, *arguments: Any) -> dict[str, Any]:
    document = _document(ls, arguments)
    # A file that is named to this command is read whatever its name, as on the command line.
    analysis = document.analysis if document.analysis.payloads else document.analyse(document.text)
    program = analysis.payloads[0].program if analysis.payloads else None
    result = {"program": _sendable(program), "diagnostics": diagnostics_for(document, analysis)}
    if _option(arguments, "write"):
        if program is None:
            reason = "has errors" if analysis.payloads else "holds no card"
            ls.tell(f"{document.name} {reason}, so no program was written", types.MessageType.Error)
        else:
            result["path"] = str(path := write_program(document, program))
            ls.tell(f"compiled to {path.name}", types.MessageType.Info)
    return result


def _sendable(program: Program | None) -> object:
    """With whole numbers as such, and no infinity from a key that the host passes on unchecked."""
    return json.loads(json_text(program))


def preview(ls: Server, *arguments: Any) -> dict[str, str]:
    document = _document(ls, arguments)
    ls.previews = ls.previews or Previews(ls)
    if _option(arguments, "embedded"):
        return {"html": ls.previews.embed(document)}
    url = ls.previews.serve(document)
    if ls.supports("window.show_document.support"):
        ls.window_show_document(types.ShowDocumentParams(url, external=True))
    else:
        ls.tell(f"the preview is at {url}", types.MessageType.Info)
    return {"url": url}


def locate(ls: Server, *arguments: Any) -> types.Range | None:
    return range_of_pointer(_document(ls, arguments), str(arguments[-1]))
