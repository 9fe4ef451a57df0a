"""Doing something again whenever files change."""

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


def changes(paths: Iterable[Path], settings_file: Path | None = None) -> Iterator[None]:
    """Yields as soon as the watch is set, and then after every change to these files or folders, or their settings."""
    names, projects = [str(path) for path in paths], Projects(settings_file=settings_file)
    folders = list(filter(is_folder, names))
    seen, in_folders = None, {}
    for is_stirred in _ticks(folders):
        has_new_settings = projects.forget_if_changed()
        # Only the files that a search finds count, or a report written to the folder would set off the next one.
        if is_stirred or has_new_settings or seen is None:
            in_folders = {path: stamp(path) for folder in folders for path in _found(Path(folder), projects)}
        # Editors save by replacing a file, which would end a watch on the file itself. So named files are polled.
        named = [Path(match) for name in names if name not in folders for match in expanded(name)]
        for path in named:
            with suppress(DshError):
                projects.for_folder(path.parent)  # From now on it notices changes to these settings.
        now = in_folders | {path: stamp(path) for path in named}
        if now != seen or has_new_settings:
            seen = now
            yield


def _found(folder: Path, projects: Projects) -> Iterator[Path]:
    with suppress(DshError):  # The check that follows reports it.
        yield from (path for path in search(folder, projects) if isinstance(path, Path))


def _ticks(folders: list[str]) -> Iterator[bool]:
    """A few times a second: whether anything has happened in the folders."""
    while not folders:
        yield False
        time.sleep(_POLL_MS / 1000)
    from watchfiles import watch

    try:
        events = watch(
            *folders, watch_filter=None, rust_timeout=_POLL_MS, yield_on_timeout=True, ignore_permission_denied=True
        )
        yield from map(bool, events)
    except (OSError, RuntimeError) as error:
        raise DshError(f"cannot watch {', '.join(folders)}: {error}") from error


def watch_and_check(options: Namespace, check_once: Callable[[Namespace], int]) -> int:
    if "-" in options.paths:
        raise DshError("--watch cannot follow standard input")
    names = [*(options.paths or ["."]), *filter(None, [options.host_config])]
    for _ in changes(map(Path, names), options.config):
        clear_screen()
        try:
            check_once(options)
        except DshError as error:
            complain(error)
        tell("Watching for changes. Press Ctrl+C to stop.")
    return FINE
