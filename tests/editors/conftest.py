import os
import tempfile

import pytest

from tests.editors.terminal import Terminal
from tests.programs import SCRIPTS


@pytest.fixture
def project(tmp_path):
    """A folder whose name has to be escaped in a URI."""
    folder = tmp_path / "卡片 folder"
    folder.mkdir()
    return folder


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "home"
    folder.mkdir()
    return folder


@pytest.fixture
def environment(home):
    """A new user's: an empty home, and the server under test on PATH."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "TMUX"))}
    return inherited | {"HOME": str(home), "PATH": SCRIPTS + os.pathsep + os.environ["PATH"], "LC_ALL": "C.UTF-8"}


@pytest.fixture
def terminal(project, environment):
    with tempfile.TemporaryDirectory() as folder:  # A socket's path has to be short.
        terminal = Terminal(f"{folder}/tmux", project, environment)
        yield terminal
        terminal.close()
