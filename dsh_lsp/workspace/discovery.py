"""Which files in a folder are ours."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.files import explained
from dsh_lsp.workspace.json_lines import Batch, read_batches
from dsh_lsp.workspace.project import Project, Projects, absolute, pattern_set

_OUR_ENDINGS = (".dsh.json", ".dsh.jsonl")
_NEVER_SEARCHED = (".git", ".hg", ".venv", "node_modules", "__pycache__")
_LOG_NAME = re.compile(r"session(?:\.v(\d+))?\.jsonl(?:\.zstd)?")

Ignores = list[tuple[Path, tuple[str, ...]]]  # Each `.gitignore` on the way down: its folder and its lines.


def is_ours(path: Path, project: Project) -> bool:
    name = path.name.lower()
    return name.endswith(_OUR_ENDINGS) or (
        not name.endswith(".program.json") and project.matches(project.include, path)
    )


def search(folder: Path, projects: Projects) -> Iterator[Path | DshError]:
    """In a stable order. Links to folders are not followed."""
    parents = list(absolute(folder).parents)
    top = next((index for index, parent in enumerate(parents) if (parent / ".git").exists()), -1)
    above = [] if (folder / ".git").exists() else parents[: top + 1]
    ignores = [ignore for parent in reversed(above) for ignore in _gitignore(parent)]
    # Naming a folder that git ignores is asking for it.
    yield from _search(folder, projects, [] if _is_ignored(folder, ignores, is_folder=True) else ignores)


def _search(folder: Path, projects: Projects, ignores: Ignores) -> Iterator[Path | DshError]:
    try:
        with explained("read", folder):
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except DshError as error:
        yield error
        return
    project, ignores = projects.for_folder(folder), ignores + _gitignore(folder)
    log = _current_log(folder, [entry.name for entry in entries])
    for entry in entries:
        path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
        if is_folder:
            wanted = entry.name not in _NEVER_SEARCHED
        else:
            wanted = (
                entry.name == log if _LOG_NAME.fullmatch(entry.name) else is_ours(path, project)
            ) and entry.is_file()
        if not wanted or _is_ignored(path, ignores, is_folder=is_folder):
            continue
        if not project.matches(project.exclude, path, is_folder=is_folder):
            yield from _search(path, projects, ignores) if is_folder else [path]


def _current_log(folder: Path, names: list[str]) -> str | None:
    """A session's folder may hold its log in several formats. The highest is current."""
    logs = [(int(match[1] or 0), name) for name in names if (match := _LOG_NAME.fullmatch(name))]
    if not logs:
        return None
    name = max(logs)[1]
    with suppress(DshError):  # Reading it for real will report that.
        first = next(read_batches(folder / name), None)
        if not (isinstance(first, Batch) and first.form == "log"):
            return None
    return name


def _gitignore(folder: Path) -> Ignores:
    try:
        lines = (folder / ".gitignore").read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()
    except OSError:
        return []
    # Git passes over a pattern that ends in a backslash or says nothing, where pathspec would raise.
    return [(absolute(folder), tuple(line for line in lines if not line.endswith("\\") and line.strip() != "!"))]


def _is_ignored(path: Path, ignores: Ignores, *, is_folder: bool) -> bool:
    for folder, lines in reversed(ignores):
        relative = absolute(path).relative_to(folder).as_posix() + "/" * is_folder
        if (ignored := pattern_set(lines).check_file(relative).include) is not None:
            return ignored
    return False
