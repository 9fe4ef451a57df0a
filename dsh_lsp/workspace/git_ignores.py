"""What git ignores, by the `.gitignore` files and the `info/exclude` of a repository."""

import os
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.workspace.patterns import Patterns, pattern_set
from dsh_lsp.workspace.project import absolute


class GitIgnores(NamedTuple):
    """The patterns that apply in one folder, weakest first.

    Each set comes with the folder that its paths start from.
    """

    sets: tuple[tuple[Path, Patterns], ...] = ()

    @staticmethod
    def above(folder: Path) -> "GitIgnores":
        """The patterns that a folder inherits. An ignored folder inherits none, since the user asked for it by name."""
        chain = [absolute(folder), *absolute(folder).parents]
        top = next((index for index, above in enumerate(chain) if os.path.lexists(above / ".git")), 0)
        ignores = GitIgnores()
        for below in reversed(chain[:top]):
            ignores = ignores.entering(below.parent)
            if ignores.has(below, is_folder=True) or (below == chain[0] and ignores._has(below, "/")):
                ignores = GitIgnores()
        return ignores

    def entering(self, folder: Path) -> "GitIgnores":
        """Returns the patterns that apply inside a subfolder.

        A repository inside another inherits none from the outer one.
        """
        folder = absolute(folder)
        inherited, files = self.sets, [folder / ".gitignore"]
        if os.path.lexists(folder / ".git"):
            inherited, files = (), [_git_folder(folder) / "info" / "exclude", *files]
        own = [(folder, pattern_set(lines)) for file in files if (lines := _lines(file))]
        return GitIgnores((*inherited, *own))

    def has(self, path: Path, *, is_folder: bool) -> bool:
        return self._has(path, "", is_folder=is_folder)

    def _has(self, path: Path, ending: str, *, is_folder: bool = False) -> bool:
        """Pass the ending `/` to ask whether a pattern such as `folder/**` ignores everything in a folder."""
        for folder, patterns in reversed(self.sets):
            relative = _bytewise(os.fsencode(absolute(path).relative_to(folder).as_posix()))
            if (verdict := patterns.verdict(relative + ending, is_folder=is_folder)) is not None:
                return verdict
        return False


def _git_folder(top: Path) -> Path:
    """Returns the folder that holds git's `info`.

    In a submodule or a linked work tree, `.git` is a file that points to it.
    """
    own = top / ".git"
    if pointer := _read(own):
        own = top / os.fsdecode(pointer.removeprefix(b"gitdir:").strip())
    return own / os.fsdecode(_read(own / "commondir").strip())


def _lines(file: Path) -> tuple[str, ...]:
    text = _bytewise(_read(file).removeprefix(b"\xef\xbb\xbf"))
    return tuple(line.removesuffix("\r") for line in text.split("\n") if line)


def _bytewise(data: bytes) -> str:
    """Gives one character for each byte, because in git a `?` matches a byte."""
    return data.decode("latin-1")


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes() if file.is_file() else b""
    except (OSError, ValueError):
        return b""
