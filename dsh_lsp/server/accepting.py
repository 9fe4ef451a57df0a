"""Silencing one warning at one spot. It goes into `dsh-lsp-accepted.json`, so the card stays as the host gets it.

The code action is a command, not an edit: few editors can create a file, and none would save it.
"""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from dsh_lsp.analysis.silencing import acceptance_of
from dsh_lsp.ide.actions import Located, findings_within
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.places import Span
from dsh_lsp.server import lifecycle
from dsh_lsp.server.accepted_files import add_acceptances
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.plain_json import Json
from dsh_lsp.server.state import Server

ACCEPT_WARNING = "dsh-lsp.acceptWarning"


def acceptances(document: OpenDocument, within: Span) -> Iterator[tuple[str, Json, Located]]:
    """Yields a title and a command for each warning in the span.

    An untitled buffer gets none, since it has no name to be listed under.
    """
    analysis = document.analysis
    for located in findings_within(analysis, within) if document.path else ():
        _, payload, finding = located
        if entry := acceptance_of(finding, payload, analysis.form):
            command = {"command": ACCEPT_WARNING, "arguments": [document.uri, asdict(entry)]}
            yield f"Silence `{entry.rule}` here", command, located


def accept_warning(ls: Server, *arguments: Any) -> None:
    match arguments:
        case (str(uri), dict(entry)):
            lifecycle.look_at_disk(ls)
            _accept(ls, ls.buffer_or_file(uri), entry)
            lifecycle.look_at_disk(ls)
            # This goes before the reply, since Emacs 28 does not read a message that arrives together with one.
            lifecycle.catch_up(ls)
        case _:
            raise DshError("this command takes the arguments that came with its code action")


def _accept(server: Server, document: OpenDocument, wanted: Json) -> None:
    analysis = document.analysis
    entries = (acceptance_of(finding, payload, analysis.form) for _, payload, finding in analysis.located())
    entry = next((entry for entry in entries if entry and asdict(entry) == wanted), None)
    if entry is None or document.path is None:
        raise DshError("that warning is no longer there")
    add_acceptances(document.path, (entry,), document.project.root)
