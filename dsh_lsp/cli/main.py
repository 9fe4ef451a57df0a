"""The command line's entry point. A command's module is imported only when it runs."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from dsh_lsp.cli.arguments import build_parser
from dsh_lsp.cli.terminal import BAD_USAGE, complain, prepare_streams
from dsh_lsp.model.errors import DshError


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_streams()
    options = build_parser().parse_args(arguments)
    # What is imported lives as long as the process, so looking for garbage in it is wasted time.
    gc.disable()
    command = import_module(f"dsh_lsp.cli.{options.command}")
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    gc.enable()
    try:
        status: int = command.run(options)
        sys.stdout.flush()
    except DshError as error:
        complain(error)
        return BAD_USAGE
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            with suppress(OSError):
                complain(f"cannot write the output: {error.strerror}")
        # Python flushes once more on its way out, and would print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BAD_USAGE
    return status
