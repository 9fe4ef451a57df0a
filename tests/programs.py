"""Finding the programs that tests drive: our installed command, editors and the browser."""

import os
import shutil
import sysconfig

import pytest

SCRIPTS = sysconfig.get_path("scripts")
DSH_LSP = shutil.which("dsh-lsp", path=SCRIPTS)


def require(*names):
    """The path of the first of these programs on PATH. Without one the test skips, but in CI it fails."""
    for name in names:
        if path := shutil.which(name):
            return path
    reason = f"{names[0]} is not installed"
    return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
