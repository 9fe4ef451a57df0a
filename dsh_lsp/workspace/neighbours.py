"""The files that a card may `use`: the folder that they lie in, and reading them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.compiler.request import Neighbours, Unreadable
from dsh_lsp.workspace.files import MAX_BYTES, real_path
from dsh_lsp.workspace.project import Project, absolute

_TOP_MARKS = ("SKILL.md", "dsh-lsp.toml", ".git")


@dataclass(frozen=True)
class FolderReader:
    """Reads files below a folder.

    Two readers of one folder are equal, so an analysis made with one can be reused with the other.
    """

    top: Path
    unsaved: Mapping[Path, str] = field(default_factory=dict, compare=False)  # An editor's texts, by `real_path`.

    def __call__(self, path: str) -> str | Unreadable:
        file = real_path(self.top / path)
        if not file.is_relative_to(real_path(self.top)):
            return Unreadable("a link leads outside this file's project, skill or card folder")
        if (text := self.unsaved.get(file)) is not None:
            return text
        if not os.path.isfile(file):  # noqa: PTH113 (it never raises)
            return Unreadable("it is not a file" if os.path.lexists(file) else "there is no such file")
        try:
            if file.stat().st_size > MAX_BYTES:
                return Unreadable(f"it is larger than {MAX_BYTES >> 20} MiB")
            return file.read_bytes().decode("utf-8")
        except OSError as error:
            return Unreadable(error.strerror or "it cannot be read")
        except UnicodeDecodeError:
            return Unreadable("it is not saved as UTF-8")


def top_folder(file: Path, project: Project, *working_folders: Path) -> Path:
    """The folder that this file's `use` cannot leave: the nearest skill, card folder or project around it.

    If there is none, it is the first of the `working_folders` that holds the file, or else the file's own folder.
    """
    file = absolute(file)
    for folder in file.parents:
        if folder == project.root or _is_card_folder(folder) or any(os.path.lexists(folder / n) for n in _TOP_MARKS):
            return folder
    return next((folder for folder in map(absolute, working_folders) if folder in file.parents), file.parent)


def _is_card_folder(folder: Path) -> bool:
    if folder.name != "cards":
        return False
    home = os.environ.get("DSH_HOME", "").strip()
    return folder.parent.name == ".dsh" or (bool(home) and folder.parent == absolute(Path(home)))


def neighbours_of(
    file: Path, project: Project, *working_folders: Path, unsaved: Mapping[Path, str] | None = None
) -> Neighbours:
    top = top_folder(file, project, *working_folders)
    return Neighbours(absolute(file).relative_to(top).as_posix(), FolderReader(top, {} if unsaved is None else unsaved))


def used_files(analysis: Analysis) -> dict[Path, bool]:
    """The files that its cards use, directly or not, each with whether it could be read."""
    return {used_file(analysis, path): isinstance(text, str) for path, text in analysis.used_texts.items()}


def used_file(analysis: Analysis, path: str) -> Path:
    """Returns the file for a key of `used_texts`. The analysis must have been made with `neighbours_of`."""
    neighbours = analysis.options and analysis.options.neighbours
    assert neighbours and isinstance(neighbours.read, FolderReader)
    return neighbours.read.top / path
