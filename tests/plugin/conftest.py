import shutil

import pytest

from tests.cli.conftest import dsh  # noqa: F401 (the fixture for our own command)
from tests.plugin.harness import Dsh
from tests.programs import SCRIPTS, require


@pytest.fixture(scope="module")
def new_dsh(tmp_path_factory):
    """Makes a DSH with an empty home."""
    command = shutil.which("dsh", path=SCRIPTS) or require("dsh")
    return lambda: Dsh(command, tmp_path_factory.mktemp("dsh"))
