"""The server's side of the process that checks closed files, so that a large workspace never holds up typing."""

import json
import subprocess
import sys
import threading
from typing import Any, TypedDict

from dsh_lsp.server.plain_json import Json
from dsh_lsp.server.saved_files import ProgramStatus

# `-P` keeps Python from importing anything from the working folder, which is the user's project.
_WORKER = (sys.executable, "-P", "-m", "dsh_lsp.server.closed_files_worker")


class WorkerRequest(TypedDict):
    folders: list[str]
    overrides: dict[str, Any]  # The editor's settings.
    encoding: str
    open_uris: list[str]
    buffers: dict[str, str]  # The texts of the open files that cards may use, by their real paths.
    result_ids: dict[str, str]  # The ids of the reports that the client has, by URI.
    file_events: int  # How many changes on disk the client has reported.


class WorkerAnswer(TypedDict):
    reports: list[Json]  # For `workspace/diagnostic`.
    stale_programs: list[ProgramStatus]


_NO_ANSWER = WorkerAnswer(reports=[], stale_programs=[])


class ClosedFiles:
    def __init__(self) -> None:
        self.file_events = 0
        self._worker: subprocess.Popen[bytes] | None = None
        self._is_closed = False
        self._turn = threading.Lock()

    def ask(self, request: WorkerRequest) -> WorkerAnswer:
        """Sends a request to the worker and waits for its answer, so it must not be called on the server's thread."""
        with self._turn:
            if self._is_closed:
                return _NO_ANSWER
            if self._worker is None or self._worker.poll() is not None:
                self._worker = subprocess.Popen(_WORKER, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert self._worker.stdin and self._worker.stdout
            self._worker.stdin.write(json.dumps(request).encode() + b"\n")
            self._worker.stdin.flush()
            line = b"" if self._is_closed else self._worker.stdout.readline()
            return json.loads(line) if line else _NO_ANSWER  # If the worker died, the next request starts another.

    def close(self) -> None:
        self._is_closed = True
        if self._worker:
            self._worker.kill()
            self._worker.wait()
