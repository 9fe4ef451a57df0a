"""Doing something again whenever files change."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import watchfiles

from dsh_lsp.cli.terminal import FINE, complain, tell
from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.project import SETTINGS_NAMES, absolute

_ENDINGS = (".json", ".jsonl", ".ndjson", ".zstd", ".md", ".markdown", ".mdx", ".yml", ".yaml", ".toml", ".gitignore")
_POLL_MS = 400


def changes(paths: Iterable[Path]) -> Iterator[None]:
    """Yields as soon as the watch is set, and then after every change to these files or folders, or their settings."""
    paths = [absolute(path) for path in paths]
    folders = [path for path in paths if path.is_dir()]
    # Editors save by replacing a file, which ends a watch on the file itself. So single files are polled.
    polled = [path for path in paths if path not in folders]
    polled += {parent / name for path in paths for parent in path.parents for name in SETTINGS_NAMES}

    def stamps() -> list[object]:
        return [path.exists() and (path.stat().st_mtime_ns, path.stat().st_size) for path in polled]

    def matters(change: object, name: str) -> bool:
        return name.lower().endswith(_ENDINGS) and not name.endswith(".program.json")

    seen = None
    parents = {path.parent for path in paths if path not in folders and path.parent.is_dir()}
    if not folders and not parents:
        raise DshError(f"cannot watch {paths[0]}: its folder does not exist")
    batches = watchfiles.watch(
        *(folders or parents),
        watch_filter=matters,
        recursive=bool(folders),
        rust_timeout=_POLL_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for batch in batches:
        if (now := stamps()) != seen or (batch and folders):
            seen = now
            yield


def watch_and_check(options: Namespace, check_once: Callable[[Namespace], int]) -> int:
    if "-" in options.paths:
        raise DshError("--watch cannot follow standard input")
    extra = [Path(path) for path in (options.config, options.host_config) if path]
    for _ in changes([*map(Path, options.paths or ["."]), *extra]):
        if sys.stdout.isatty():
            print("\x1b[2J\x1b[H", end="", flush=True)
        try:
            check_once(options)
        except DshError as error:
            complain(error)
        sys.stdout.flush()
        tell("Watching for changes. Press Ctrl+C to stop.")
    return FINE
