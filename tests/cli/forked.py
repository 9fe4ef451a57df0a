"""Running the command in a fork of a process that has started it once. Start-up would be most of the tests' time."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

import dsh_lsp
from dsh_lsp.cli.main import main

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()

# The fork server imports this module, so its forks have the compiler, the grammar and the fixes ready.
dsh_lsp.check({"title": "T", "controls": [{"kind": "text", "text": "{= 1 / 3 }"}]})


def run_forked(words, stdin, folder, env, timeout):
    """The exit status, and the bytes of standard output and error."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "dsh_lsp.cli.check", "dsh_lsp.workspace.host_config", "pytest"])
    with tempfile.TemporaryDirectory() as temporary:
        streams = [Path(temporary, name) for name in ("stdin", "stdout", "stderr")]
        streams[0].write_bytes(stdin)
        process = context.Process(
            target=_be_the_command, args=([os.fspath(word) for word in words], streams, folder, env)
        )
        process.start()
        process.join(timeout)
        if (status := process.exitcode) is None:
            process.kill()
            raise TimeoutError(words)
        return status, streams[1].read_bytes(), streams[2].read_bytes()


def _be_the_command(words, streams, folder, env):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for number, (path, mode) in enumerate(zip(streams, "rww", strict=True)):
        with path.open(mode) as file:
            os.dup2(file.fileno(), number)
        setattr(sys, path.name, open(number, mode, encoding="utf-8", closefd=False))  # noqa: SIM115
    sys.exit(main(words))
