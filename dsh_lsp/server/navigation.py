"""Definition, references and rename, within a document or across the files that `use` ties together."""

from pathlib import Path

from lsprotocol import types

from dsh_lsp.ide import navigation
from dsh_lsp.ide.across_files import File, SharedName, used_file_at
from dsh_lsp.model.places import Span
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.state import Server
from dsh_lsp.server.users import files_that_may_use
from dsh_lsp.workspace.files import real_path
from dsh_lsp.workspace.neighbours import used_file, used_files


def _target_of(server: Server, uri: str, position: types.Position) -> tuple[OpenDocument, navigation.Target | None]:
    document = server.document(uri)
    return document, navigation.target_at(document.analysis, document.offset(position))


def definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    document, target = _target_of(ls, params.text_document.uri, params.position)
    if target is None:
        used = used_file_at(_as_file(document), document.offset(params.position))
        return _location(_document_at(ls, used), Span(0, 0)) if isinstance(used, Path) else None
    if span := target.definition():
        return _location(document, span)
    spot = shared.declaration() if (shared := SharedName.of(_as_file(document), target)) else None
    if not (spot and isinstance(spot.file, Path)):
        return None
    home = _document_at(ls, spot.file)
    return _location(home, navigation.name_span(home.analysis.payloads[0].document, spot.place))


def references(ls: Server, params: types.ReferenceParams) -> list[types.Location]:
    document, target = _target_of(ls, params.text_document.uri, params.position)
    found = [(document, mention) for mention in target.mentions()] if target else []
    if target and (shared := SharedName.of(_as_file(document), target)):
        related = _related_files(ls, document)
        found = [(related[file], mention) for file, mention in shared.mentions(related)]
    wants_all = params.context.include_declaration
    return [_location(where, mention.span) for where, mention in found if wants_all or not mention.declares]


def highlights(ls: Server, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
    document, target = _target_of(ls, params.text_document.uri, params.position)
    kinds = types.DocumentHighlightKind.Read, types.DocumentHighlightKind.Write
    return [
        types.DocumentHighlight(document.range(m.span), kinds[m.declares])
        for m in (target.mentions() if target else [])
    ]


def prepare_rename(ls: Server, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    document, target = _target_of(ls, params.text_document.uri, params.position)
    return types.PrepareRenamePlaceholder(document.range(target.span), target.symbol.name) if target else None


def rename(ls: Server, params: types.RenameParams) -> types.WorkspaceEdit | None:
    document, target = _target_of(ls, params.text_document.uri, params.position)
    if target is None:
        return None
    if (shared := SharedName.of(_as_file(document), target)) is None:
        return document.workspace_edit(navigation.rename(target, params.new_name))
    related = _related_files(ls, document)
    edits = shared.rename(list(related), params.new_name)
    return types.WorkspaceEdit({related[file].uri: related[file].text_edits(own) for file, own in edits.items()})


def _location(document: OpenDocument, span: Span) -> types.Location:
    return types.Location(document.uri, document.range(span))


def _as_file(document: OpenDocument) -> File:
    analysis, identity = document.analysis, real_path(document.path) if document.path else document.uri
    return File(document.name, analysis, identity, lambda path: real_path(used_file(analysis, path)))


def _document_at(server: Server, real: Path) -> OpenDocument:
    """Returns the file's buffer, under whichever of its names it was opened, or else the file on disk."""
    buffer = next((each for each in server.documents.values() if each.usable_as == real), None)
    return buffer or server.buffer_or_file(real.as_uri())


def _related_files(server: Server, start: OpenDocument) -> dict[File, OpenDocument]:
    """Every file that uses another, and every file that is used. An open one counts as it is in the editor."""
    documents = {real_path(each.path): each for each in (*server.documents.values(), start) if each.path}

    def document_of(path: Path) -> OpenDocument:
        if (real := real_path(path)) not in documents:
            documents[real] = OpenDocument.of_file(
                path.as_uri(), path, server.encoding, server.settings, server.buffers
            )
            documents[real].is_linted = False
        return documents[real]

    on_disk = [document_of(path) for path in files_that_may_use(server, start.path)] if start.path else []
    users = [each for each in (*server.documents.values(), *on_disk) if each.analysis.used_texts]
    used = [path for each in users for path, is_readable in used_files(each.analysis).items() if is_readable]
    related = dict.fromkeys([start, *(document_of(each.path) for each in users if each.path), *map(document_of, used)])
    return {_as_file(document): document for document in related}
