"""Which files in a folder are ours."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.files import explained
from dsh_lsp.workspace.json_lines import is_log
from dsh_lsp.workspace.patterns import is_pattern, pattern_set
from dsh_lsp.workspace.project import Project, Projects, absolute

_OUR_ENDINGS = (".dsh.json", ".dsh.jsonl", ".dshx.json", ".dshx.jsonl")
_NEVER_SEARCHED = (".git", ".hg", ".venv", "node_modules", "__pycache__")
_LOG_NAME = re.compile(r"session(?:\.v(\d+))?\.jsonl(?:\.zstd)?")


class _GitIgnore(NamedTuple):
    folder: Path
    patterns: tuple[str, ...]


def is_ours(path: Path, project: Project) -> bool:
    name = path.name.lower()
    if name.startswith("._") or name.endswith(".program.json"):  # The first is what macOS leaves beside a file.
        return False
    return name.endswith(_OUR_ENDINGS) or project.matches(project.include, path)


def search(folder: Path, projects: Projects) -> Iterator[Path | DshError]:
    """In a stable order. Links to folders are not followed. Naming an ignored or excluded folder is asking for it."""
    project, ignores = projects.for_folder(folder), _gitignores_above(folder)
    overruled = project.root if project.excludes(folder, is_folder=True) else None
    pending = [(folder, True, [] if _is_ignored(folder, ignores, is_folder=True) else ignores)]
    while pending:
        path, is_folder, ignores = pending.pop()
        if not is_folder:
            yield path
            continue
        project, ignores = projects.for_folder(path), ignores + _gitignore_in(path)
        try:
            candidates = _candidates(path, project)
        except DshError as error:
            yield error
            continue
        for child, is_folder in reversed(candidates):
            is_excluded = project.root != overruled and project.excludes(child, is_folder=is_folder)
            if not is_excluded and not _is_ignored(child, ignores, is_folder=is_folder):
                pending.append((child, is_folder, ignores))


def _candidates(folder: Path, project: Project) -> list[tuple[Path, bool]]:
    """The folders to search and the files that are ours, each with whether it is a folder."""
    with explained("read", folder), os.scandir(folder) as scan:
        entries = sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in scan)
    log = _current_log(folder, [name for name, _ in entries])

    def is_wanted(name: str) -> bool:
        is_named_so = name == log if log and _LOG_NAME.fullmatch(name) else is_ours(folder / name, project)
        return is_named_so and os.path.isfile(folder / name)  # noqa: PTH113 (it never raises)

    return [
        (folder / name, is_folder)
        for name, is_folder in entries
        if (name not in _NEVER_SEARCHED if is_folder else is_wanted(name))
    ]


def _current_log(folder: Path, names: list[str]) -> str | None:
    """A session's folder may hold its log in several formats. The highest is current."""
    logs = [(int(match[1] or 0), name) for name in names if (match := _LOG_NAME.fullmatch(name))]
    if not logs:
        return None
    name = max(logs)[1]
    with suppress(DshError, OSError):  # Reading it for real will report that.
        if not ((folder / name).is_file() and is_log(folder / name)):
            return None
    return name


def _gitignores_above(folder: Path) -> list[_GitIgnore]:
    """From the top of the repository down."""
    chain = [absolute(folder), *absolute(folder).parents]
    top = next((index for index, above in enumerate(chain) if os.path.lexists(above / ".git")), 0)
    return [ignore for above in reversed(chain[1 : top + 1]) for ignore in _gitignore_in(above)]


def _gitignore_in(folder: Path) -> list[_GitIgnore]:
    try:
        lines = (folder / ".gitignore").read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()
    except OSError:
        return []
    return [_GitIgnore(absolute(folder), tuple(filter(is_pattern, lines)))]  # Git passes over a bad line too.


def _is_ignored(path: Path, ignores: list[_GitIgnore], *, is_folder: bool) -> bool:
    for folder, patterns in reversed(ignores):
        relative = absolute(path).relative_to(folder).as_posix() + "/" * is_folder
        if (ignored := pattern_set(patterns).check_file(relative).include) is not None:
            return ignored
    return False
