"""The cards that `use` a shared file: finding them, checking them again as it changes, and compiling them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import count
from dsh_lsp.server import diagnostics
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.programs import write_program_on_save
from dsh_lsp.server.saved_files import own_payload, payload_compiled_on_save
from dsh_lsp.server.settings import ProjectsWithMarkdown
from dsh_lsp.server.state import Server
from dsh_lsp.workspace.neighbours import top_folder
from dsh_lsp.workspace.users import possible_users


def buffer_changed(server: Server, document: OpenDocument) -> None:
    """Makes the cards that use a buffer read its current text. Call it when a buffer is opened, edited or closed."""
    if (file := document.usable_as) is None:
        return
    if document.uri in server.documents:
        server.buffers[file] = document.text
    else:
        server.buffers.pop(file, None)
    users = [user for user in server.documents.values() if file in user.used and user is not document]
    for user in users:
        user.forget_analysis()
    if users or (document.is_shared_file and document.version != document.opening_version):
        check_again(server, [user.uri for user in users])


def check_again(server: Server, uris: list[str]) -> None:
    server.behind |= dict.fromkeys(uris)
    server.background.start(check_again, _checking_again(server))


def _checking_again(server: Server) -> Iterator[None]:
    """Checks the outdated open cards again, and then asks a client that pulls diagnostics to refresh.

    That refresh also checks the closed cards.
    """
    while server.behind:
        del server.behind[uri := next(iter(server.behind))]
        if uri in server.documents and server.documents[uri].analysis.payloads:
            server.changed.add(uri)
        yield
    diagnostics.ask_to_pull(server)
    diagnostics.ask_to_redraw_hints(server)


def files_that_may_use(server: Server, shared: Path) -> Iterator[Path]:
    """Yields the files on disk that may use a shared file, in the workspace and in its own project or skill."""
    top = top_folder(shared, server.settings.for_file(shared), *server.settings.folders_around(shared))
    return possible_users([*server.settings.folders, top], ProjectsWithMarkdown(server.settings))


def compile_users_on_save(server: Server, shared: OpenDocument) -> None:
    """Recompiles the cards that use a saved shared file. While it has errors, their last good programs stay."""
    payload = own_payload(shared)
    if shared.path and shared.is_shared_file and payload and payload.compiles and shared.project.compile_on_save:
        server.background.start(shared.path, _compiling_users(server, shared, shared.path))


def _compiling_users(server: Server, shared: OpenDocument, path: Path) -> Iterator[None]:
    """Compiles each card from its saved text, and not from its buffer."""
    failures = []
    for user_path in files_that_may_use(server, path):
        yield
        user = None
        with suppress(DshError):
            user = OpenDocument.of_file(user_path.as_uri(), user_path, server.encoding, server.settings)
            user.is_linted = False
        if not (user and (payload := payload_compiled_on_save(user)) and shared.usable_as in user.used):
            continue
        try:
            if payload.program is None:
                raise DshError(f"{user.name} has errors")
            write_program_on_save(server, user, payload.program)
        except DshError as error:
            failures.append(error)
    if failures:
        message = f"of the cards that use {shared.name}, {count(len(failures), 'card')} could not be compiled"
        server.tell(f"{message}: {failures[0]}", types.MessageType.Warning)
