"""Finding the cards that may use a shared file."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dsh_lsp.model.errors import DshError
from dsh_lsp.sources.forms import MARKDOWN, form_of, has_formulas
from dsh_lsp.workspace.discovery import search
from dsh_lsp.workspace.files import read_text
from dsh_lsp.workspace.project import Projects, absolute


def possible_users(folders: Iterable[Path], projects: Projects) -> Iterator[Path]:
    """The files in these folders that may have a `use`. Only its analysis tells what a file really uses."""
    tops = set(map(absolute, folders))
    for top in sorted(top for top in tops if tops.isdisjoint(top.parents)):
        for path in search(top, projects):
            if isinstance(path, Path) and (has_formulas(path.name) or form_of(path.name) is MARKDOWN):
                with suppress(DshError):  # A file that cannot be read has its own finding.
                    if may_use_files(read_text(path)):
                        yield path


def may_use_files(text: str) -> bool:
    return "use" in text and ".dshx.json" in text.lower()
