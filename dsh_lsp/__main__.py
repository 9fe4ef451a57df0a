"""`python -m dsh_lsp`, for where the scripts folder is not on PATH."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the working folder first on the path, where a project's `select.py` would stand in for Python's own.
    # The folder stays only if this package is in it. pathlib cannot be imported yet.
    if not sys.flags.safe_path and sys.path[0] != os.path.dirname(os.path.dirname(__file__)):  # noqa: PTH120
        del sys.path[0]

    from dsh_lsp.cli.main import run_process

    run_process()
