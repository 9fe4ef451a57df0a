"""The process that checks a workspace's closed cards and Markdown files. It answers each line of JSON with one."""

import hashlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.server.closed_files import WorkerAnswer, WorkerRequest
from dsh_lsp.server.documents import path_of_uri
from dsh_lsp.server.plain_json import Json, diagnostics_json, file_error_json
from dsh_lsp.server.saved_files import SavedFile, read_saved_file
from dsh_lsp.server.settings import ProjectsWithMarkdown, WorkspaceSettings
from dsh_lsp.workspace.discovery import is_ours, search
from dsh_lsp.workspace.files import stamp

_MOST_DIAGNOSTICS = 1000  # This is for one file. VS Code shows no more.
_SLOW_SEARCH = 0.25  # Seconds. Editors ask again every few seconds, so a slower search is not repeated at once.
_REST_AFTER_SLOW_SEARCH = 30  # The pause after a slow search is this many times as long as the search.


class _Checked(NamedTuple):
    saved: SavedFile
    result_id: str | None  # None if there is nothing to report, as for Markdown without a card.
    items: list[Json]
    is_current: Callable[[], bool] = lambda: True  # Whether the other files that its findings depend on are unchanged.


class Workspace:
    def __init__(self) -> None:
        # The server itself reports bad settings when a file is opened.
        self._settings = WorkspaceSettings(tell=lambda _: None)
        self._checked: dict[Path, _Checked] = {}
        self._paths: list[Path] = []
        self._search_again_at = 0.0
        self._file_events = 0
        self._buffers: dict[Path, str] = {}  # Always the same object, since the checked files' readers hold it.

    def answer(self, request: WorkerRequest) -> WorkerAnswer:
        self._catch_up(request)
        open_paths = {path_of_uri(uri) for uri in request["open_uris"]}
        closed = {path: self._checked_now(path, request["encoding"]) for path in self._paths if path not in open_paths}
        stale = [status for checked in closed.values() if (status := checked.saved.stale_program)]
        return WorkerAnswer(reports=list(self._reports(request, closed, open_paths)), stale_programs=stale)

    def _reports(
        self, request: WorkerRequest, closed: dict[Path, _Checked], open_paths: set[Path | None]
    ) -> Iterator[Json]:
        # The client's own spelling of each URI is kept.
        known = {path_of_uri(uri): uri for uri in request["result_ids"]}
        for path, checked in closed.items():
            if checked.result_id:
                uri = known.pop(path, None) or path.as_uri()
                is_known = request["result_ids"].get(uri) == checked.result_id
                body: Json = {"kind": "unchanged"} if is_known else {"kind": "full", "items": checked.items}
                yield {"uri": uri, "version": None, "resultId": checked.result_id, **body}
        for known_path, uri in known.items():
            if known_path not in open_paths:  # It was deleted or excluded, or was ours only while open.
                yield {"uri": uri, "version": None, "kind": "full", "items": []}

    def _catch_up(self, request: WorkerRequest) -> None:
        self._buffers.clear()
        self._buffers.update({Path(path): text for path, text in request["buffers"].items()})
        folders = [Path(folder) for folder in request["folders"]]
        settings = self._settings.replaced(folders, request["overrides"])
        if is_new := settings is not self._settings or settings.forget_if_changed():
            self._settings = settings
            self._checked.clear()
        if is_new or request["file_events"] != self._file_events or time.monotonic() > self._search_again_at:
            began, self._file_events = time.monotonic(), request["file_events"]
            self._paths = list(dict.fromkeys(path for folder in folders for path in self._search(folder)))
            self._checked = {path: self._checked[path] for path in self._paths if path in self._checked}
            took = time.monotonic() - began
            self._search_again_at = began + took * _REST_AFTER_SLOW_SEARCH if took > _SLOW_SEARCH else 0

    def _search(self, folder: Path) -> Iterator[Path]:
        """The files that `check` finds, and Markdown. Session logs are left out, since nobody can mend them."""
        projects = ProjectsWithMarkdown(self._settings)
        for found in search(folder, projects):
            if isinstance(found, Path) and is_ours(found, projects.for_folder(found.parent)):
                yield found

    def _checked_now(self, path: Path, encoding: str) -> _Checked:
        project, checked = self._settings.for_file(path), self._checked.get(path)
        if checked and checked.saved.is_current(project) and checked.is_current():
            return checked
        try:
            checked = self._check(path, encoding)
        except Exception as error:  # A fault in one file's check must not hide the findings of the others.
            items = [file_error_json(f"internal fault: {error}")]
            checked = _Checked(SavedFile(project, {path: stamp(path)}), _result_id(items), items)
        self._checked[path] = checked
        return checked

    def _check(self, path: Path, encoding: str) -> _Checked:
        saved, document = read_saved_file(path.as_uri(), path, encoding, self._settings, self._buffers)
        if document is None:
            # Unreadable Markdown may hold no card, so it is reported only if the settings include it.
            items = [file_error_json(saved.read_error)] if saved.read_error and is_ours(path, saved.project) else []
            return _Checked(saved, _result_id(items) if items else None, items)
        analysis = document.analysis
        items = diagnostics_json(analysis, document.lines)[:_MOST_DIAGNOSTICS]
        return _Checked(saved, _result_id(items) if analysis.payloads else None, items, analysis.freshness_check())


def _result_id(items: list[Json]) -> str:
    return hashlib.sha256(json.dumps(items).encode()).hexdigest()[:16]


def main() -> None:
    """Answers requests until its input closes, which happens when the server ends."""
    if sys.platform != "win32":
        os.nice(10)
    workspace = Workspace()
    with suppress(BrokenPipeError, KeyboardInterrupt):
        for line in sys.stdin.buffer:
            print(json.dumps(workspace.answer(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
