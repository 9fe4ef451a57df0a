"""Doing something again whenever files change."""

import os
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dsh_lsp.cli.inputs import expanded, is_folder
from dsh_lsp.cli.terminal import FINE, clear_screen, complain, tell
from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.discovery import search
from dsh_lsp.workspace.files import stamp
from dsh_lsp.workspace.project import Projects

_POLL_MS = 300


def changes(
    paths: Iterable[Path], settings_file: Path | None = None, is_current: Callable[[], bool] = lambda: True
) -> Iterator[None]:
    """Yields as soon as the watch is set, and then after every change to these files or folders, or their settings.

    `is_current` is polled, for whatever else the last run has read.
    """
    watched, home = _Watched([str(path) for path in paths], Projects(settings_file=settings_file)), Path.cwd()
    while True:
        with suppress(OSError):
            os.chdir(home)  # The current folder may have been deleted and made again.
        try:
            for has_events in _ticks(watched.folders, home):
                is_outdated = not is_current()
                if watched.has_changed(has_events or is_outdated) or is_outdated:
                    yield
        except FileNotFoundError:  # A folder has just gone. It may come back.
            time.sleep(_POLL_MS / 1000)


class _Watched:
    """Only the files that a search finds are watched. Otherwise a report saved in the folder would start a new run."""

    def __init__(self, names: list[str], projects: Projects) -> None:
        self.names = names
        self.projects = projects
        self.in_folders: dict[Path, object] = {}
        self.links: set[Path] = set()
        self.seen: dict[Path, object] | None = None

    def folders(self) -> list[str]:
        return [match for name in self.names for match in expanded(name) if is_folder(match)]

    def has_changed(self, has_events: bool) -> bool:
        has_new_settings = self.projects.forget_if_changed()
        if has_events or has_new_settings:
            self.in_folders = {path: stamp(path) for folder in self.folders() for path in self._found(Path(folder))}
            self.links.update(filter(os.path.islink, self.in_folders))
        named = [Path(match) for name in self.names for match in expanded(name) if not is_folder(match)]
        for path in named:
            with suppress(DshError):
                self.projects.for_folder(path.parent)  # This starts watching the folder's settings.
        # These are polled. Editors save by replacing a file, which would end a watch on the file itself,
        # and a link's folder is told nothing of its target.
        now = self.in_folders | {path: stamp(path) for path in [*named, *self.links]}
        before, self.seen = self.seen, now
        return now != before or has_new_settings

    def _found(self, folder: Path) -> Iterator[Path]:
        with suppress(DshError):  # The check that follows reports it.
            yield from (path for path in search(folder, self.projects) if isinstance(path, Path))


def _ticks(list_folders: Callable[[], list[str]], home: Path) -> Iterator[bool]:
    """Yields a few times a second whether the folders had any event. Ends when one of them is made or deleted."""

    def identities() -> dict[Path, int]:
        paths = [home, *(home / folder for folder in list_folders())]
        return {path: path.stat().st_ino for path in paths if is_folder(str(path))}

    folders, at_start = list_folders(), identities()
    tops = {os.path.realpath(folder) for folder in folders}
    for number, touched in enumerate(_events(sorted(tops))):
        # A folder that was made again may have got its old inode, so an event on the folder itself counts too.
        if touched & tops or identities() != at_start:
            return
        yield number == 0 or bool(touched)


def _events(folders: list[str]) -> Iterator[set[str]]:
    while not folders:
        yield set()
        time.sleep(_POLL_MS / 1000)
    from watchfiles import Change, watch

    try:
        for events in watch(
            *folders, watch_filter=None, rust_timeout=_POLL_MS, yield_on_timeout=True, ignore_permission_denied=True
        ):
            yield {path for change, path in events if change != Change.modified or path not in folders}
    except FileNotFoundError:
        raise
    except (OSError, RuntimeError) as error:
        raise DshError(f"cannot watch {', '.join(folders)}: {error}") from error


def watch_and_check(options: Namespace, check_once: Callable[[Namespace, dict[Path, object]], int]) -> int:
    if "-" in options.paths:
        raise DshError("--watch cannot follow standard input")
    names = [*(options.paths or ["."]), *filter(None, [options.host_config])]
    used: dict[Path, object] = {}
    for _ in changes(map(Path, names), options.config, lambda: all(stamp(path) == was for path, was in used.items())):
        clear_screen()
        used.clear()
        try:
            check_once(options, used)
        except DshError as error:
            complain(error)
        except FileNotFoundError:  # The folder is gone. A missing file would have raised a DshError.
            complain("the current folder is gone")
        tell("Watching for changes. Press Ctrl+C to stop.")
    return FINE
