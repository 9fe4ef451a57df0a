"""Which files in a folder are ours."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.accepted import ACCEPTED_NAME
from dsh_lsp.workspace.files import explained
from dsh_lsp.workspace.git_ignores import GitIgnores
from dsh_lsp.workspace.json_lines import is_log
from dsh_lsp.workspace.manifest import MANIFEST_NAME
from dsh_lsp.workspace.programs import PROGRAM_ENDING, SPEC_ENDING
from dsh_lsp.workspace.project import Project, Projects

_OUR_ENDINGS = (".dsh.json", ".dsh.jsonl", ".dshx.json", ".dshx.jsonl")
_NEVER_SEARCHED = (".git", ".hg", ".venv", "node_modules", "__pycache__")
# This folder of DSH's home has a folder for each project, with one inside for each conversation.
_SESSIONS = "sessions"
_LOG_NAME = re.compile(r"session(?:\.v(\d+))?\.jsonl(?:\.zstd)?")


def is_named_as_ours(name: str) -> bool:
    return name.lower().endswith(_OUR_ENDINGS)


def is_ours(path: Path, project: Project) -> bool:
    if path.name.startswith("._"):  # macOS keeps a file's metadata under this name.
        return False
    return is_named_as_ours(path.name) or (project.matches(project.include, path) and not _is_our_output(path))


def _is_our_output(path: Path) -> bool:
    stem = path.name.removesuffix(SPEC_ENDING)
    is_expanded = stem != path.name and os.path.lexists(path.with_name(f"{stem}.dshx.json"))
    return is_expanded or path.name in (ACCEPTED_NAME, MANIFEST_NAME) or path.name.lower().endswith(PROGRAM_ENDING)


def search(folder: Path, projects: Projects) -> Iterator[Path | DshError]:
    """Yields our files in a stable order.

    Links to folders are not followed, and a folder that the user names is searched even if it is ignored or excluded.
    """
    project = projects.for_folder(folder)
    overruled = project.root if project.excludes(folder, is_folder=True) else None
    pending = [(folder, True, GitIgnores.above(folder))]
    while pending:
        path, is_folder, ignores = pending.pop()
        if not is_folder:
            yield path
            continue
        project, ignores = projects.for_folder(path), ignores.entering(path)
        try:
            candidates = _candidates(path, project)
        except DshError as error:
            yield error
            continue
        for child, is_folder in reversed(candidates):
            is_excluded = project.root != overruled and project.matches(project.exclude, child, is_folder=is_folder)
            if path == folder and child.name == _SESSIONS and not is_excluded and conversations(child):
                # A DSH home that is kept in git ignores its conversations, but a user who names it wants them.
                pending.append((child, is_folder, GitIgnores()))
            elif not is_excluded and not ignores.has(child, is_folder=is_folder):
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


def conversations(folder: Path) -> list[Path]:
    """Returns the logs in a folder, the latest first.

    It may be DSH's home, one conversation's folder, or any between them.
    """
    top = folder / _SESSIONS if os.path.isdir(folder / _SESSIONS) else folder  # noqa: PTH112 (it never raises)
    names: dict[Path, list[str]] = {}
    for pattern in ("session*", "*/session*", "*/*/session*"):
        for path in top.glob(pattern):
            names.setdefault(path.parent, []).append(path.name)
    changed_at: dict[Path, int] = {}
    for parent, siblings in names.items():
        if log := _current_log(parent, siblings):
            with suppress(OSError):  # It has just been deleted.
                changed_at[parent / log] = (parent / log).stat().st_mtime_ns
    return sorted(changed_at, key=lambda path: (changed_at[path], path), reverse=True)


def _current_log(folder: Path, names: list[str]) -> str | None:
    """Returns the name of a session's log.

    If it is there in several formats, the highest version is the current one.
    """
    logs = [(int(match[1] or 0), name) for name in names if (match := _LOG_NAME.fullmatch(name))]
    if not logs:
        return None
    name = max(logs)[1]
    with suppress(DshError, OSError):  # The error is reported when the log is checked.
        if not ((folder / name).is_file() and is_log(folder / name)):
            return None
    return name
