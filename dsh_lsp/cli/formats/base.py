"""What the output formats have in common."""

import os
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from dsh_lsp.cli.terminal import Painter
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import printable
from dsh_lsp.workspace.project import absolute


class OutputFormat:
    is_for_people = True

    def __init__(self, stream: TextIO, colour: str = "auto") -> None:
        self.stream = stream
        self.paint = Painter(stream, colour)
        self.is_empty = True

    def write(self, diagnostics: list[Diagnostic]) -> None:
        if diagnostics:
            self.emit([self.render(diagnostic) for diagnostic in diagnostics])
            self.is_empty = False

    def render(self, diagnostic: Diagnostic) -> str:
        raise NotImplementedError

    def emit(self, texts: list[str]) -> None:
        self.stream.write("\n".join(texts) + "\n")

    def finish(self, failures: Sequence[DshError] = ()) -> None:
        """Ends the output of a run, in which `failures` kept some files from being read or written."""

    def abort(self, failure: DshError) -> None:
        """Writes the output for a run that could not start."""


def call_note(diagnostic: Diagnostic) -> str:
    """What tells one call of a conversation from the others, such as ` ("Loan", 2026-01-05 14:03) (call c1)`."""
    if not diagnostic.call_id:
        return ""
    title = diagnostic.title and f'"{diagnostic.title}"'
    time = diagnostic.time and f"{datetime.fromisoformat(diagnostic.time):%Y-%m-%d %H:%M}"
    notes = (", ".join(filter(None, [title, time])), f"call {diagnostic.call_id}")
    return printable("".join(f" ({note})" for note in notes if note))


def message_with_help(diagnostic: Diagnostic) -> str:
    return diagnostic.message + call_note(diagnostic) + (f"\nhelp: {diagnostic.help}" if diagnostic.help else "")


@lru_cache(maxsize=16)
def path_in_checkout(name: str) -> Path:
    """Returns the path from the repository's top, by which a code host finds a file wherever the command ran."""
    path = absolute(Path(name))
    tops = (Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd()), Path.cwd())
    return next((path.relative_to(top) for top in tops if path.is_relative_to(top)), path)
