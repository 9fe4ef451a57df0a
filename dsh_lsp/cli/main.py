"""The command line's entry point. A command's module is imported only when it runs."""

import errno
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from dsh_lsp.cli.arguments import parse_arguments
from dsh_lsp.cli.crashes import crash_as_failure
from dsh_lsp.cli.terminal import BAD_USAGE, INTERRUPTED, complain, prepare_streams
from dsh_lsp.model.errors import DshError

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def run_process() -> NoReturn:
    """Runs `main` in a process that does nothing else."""
    # We use no plugin of pydantic, and looking for them reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    status = main()
    gc.freeze()  # Otherwise Python searches everything for garbage on its way out.
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        try:
            return _run(arguments)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        _give_up_on_output(error)
        return BAD_USAGE


def _run(arguments: Sequence[str] | None) -> int:
    options = parse_arguments(arguments)
    # What is imported lives as long as the process, so looking for garbage in it is wasted time.
    gc.disable()
    command = import_module(f"dsh_lsp.cli.{options.command}")
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    gc.enable()
    try:
        with crash_as_failure(getattr(options, "file", None) or "this command"):
            status: int = command.run(options)
    except DshError as error:
        complain(error)
        return BAD_USAGE
    return status


def _give_up_on_output(error: OSError) -> None:
    """Handles an error of a standard stream or of the current folder.

    Errors of other files become a `DshError` instead.
    """
    nowhere = os.open(os.devnull, os.O_WRONLY)
    # Python flushes both streams once more on its way out, and would print a traceback.
    os.dup2(nowhere, sys.stdout.fileno())
    if error.errno not in _CLOSED_PIPE:
        action = "use the current folder" if isinstance(error, FileNotFoundError) else "write the output"
        with suppress(OSError):
            complain(f"cannot {action}: {error.strerror}")
    os.dup2(nowhere, sys.stderr.fileno())
