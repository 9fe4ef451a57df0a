import shutil

import pytest

from dsh_lsp.plugin.bundle.__main__ import build
from tests.browser import browser  # noqa: F401
from tests.cli.conftest import dsh  # noqa: F401 (the fixture for our own command)
from tests.plugin.harness import Dsh
from tests.programs import SCRIPTS, require


@pytest.fixture(scope="module")
def new_dsh(tmp_path_factory):
    """Makes a DSH with an empty home."""
    command = shutil.which("dsh", path=SCRIPTS) or require("dsh")
    return lambda: Dsh(command, tmp_path_factory.mktemp("dsh"))


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    """The tarball. The tests that need it are in one group, so that one worker builds it."""
    require("npm")
    return build(tmp_path_factory.mktemp("bundle"))
