"""Driving the installed command as a user does: in a folder, through pipes or on a terminal."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import pytest

from tests.cli.forked import CAN_FORK, run_forked
from tests.programs import DSH_LSP

PATIENCE = 120  # Seconds. It only keeps a hang from lasting for ever.
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

_STEERING = ("NO_COLOR", "FORCE_COLOR", "GITHUB_WORKSPACE", "PYTHONUNBUFFERED")


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Shell:
    def __init__(self, folder):
        folder.mkdir()
        self.folder = folder
        self._started = []

    def __call__(self, *words, stdin="", env=None, cwd=".", command=None, **options):
        """With a `command`, an `env` or options for `subprocess.run`, it is a new process. Otherwise a fork will do."""
        stdin, folder = _bytes(stdin), self.folder / cwd
        if CAN_FORK and not (command or env or options):
            status, out, err = run_forked(words, stdin, folder, _environment(None), PATIENCE)
        else:
            options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": PATIENCE} | options
            line = [*(command or [DSH_LSP]), *words]
            done = subprocess.run(line, input=stdin, cwd=folder, env=_environment(env), **options)
            status, out, err = done.returncode, done.stdout or b"", done.stderr or b""
        result = Result(status, out.decode(), err.decode())
        assert "Traceback" not in result.err
        assert "Exception ignored" not in result.err
        return result

    def findings(self, *words, fields=("file", "code"), **options):
        """The findings of `check`, each as these fields joined by a blank."""
        found = self("check", "--format", "json", *words, **options).json
        return [" ".join(str(finding[field]).replace(os.sep, "/") for field in fields) for finding in found]

    def start(self, *words, terminal=False, env=None):
        self._started.append(Running([DSH_LSP, *words], self.folder, _environment(env), terminal))
        return self._started[-1]

    def write(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(_bytes(content))

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def files(self):
        return sorted(path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*") if path.is_file())

    def close(self):
        for running in self._started:
            running.close()


class Running:
    """A command in its own process group. Both of its output streams are gathered in `output`."""

    def __init__(self, command, folder, env, terminal):
        reader, writer = os.openpty() if terminal else os.pipe()
        streams = {"stdin": subprocess.PIPE, "stdout": writer, "stderr": writer}
        self.process = subprocess.Popen(command, cwd=folder, env=env, start_new_session=True, **streams)
        os.close(writer)
        self._data = bytearray()
        self._gatherer = threading.Thread(target=self._gather, args=[reader], daemon=True)
        self._gatherer.start()

    @property
    def output(self):
        return bytes(self._data).decode(errors="replace")

    def feed(self, text):
        self.process.stdin.write(text.encode())
        self.process.stdin.flush()

    def until(self, condition, meanwhile=lambda: None):
        deadline = time.monotonic() + PATIENCE
        while not condition(self.output):
            assert time.monotonic() < deadline, self.output[-2000:]
            assert self._gatherer.is_alive() or condition(self.output), self.output[-2000:]
            meanwhile()
            time.sleep(0.02)

    def finish(self):
        """The exit status, once the command and all of its workers have let go of the output."""
        with suppress(BrokenPipeError):
            self.process.stdin.close()
        status = self.process.wait(PATIENCE)
        self._gatherer.join(PATIENCE)
        assert not self._gatherer.is_alive(), "a worker outlived the command"
        return status

    def close(self):
        self.process.kill()
        self.finish()

    def _gather(self, reader):
        with suppress(OSError):  # A terminal ends with an error.
            while chunk := os.read(reader, 65536):
                self._data += chunk
        os.close(reader)


def _bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def _environment(extra):
    inherited = {name: value for name, value in os.environ.items() if name not in _STEERING}
    return inherited | {"TERM": "xterm", "PYTHONIOENCODING": "utf-8"} | (extra or {})
