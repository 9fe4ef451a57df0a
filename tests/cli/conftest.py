import pytest

from tests.cli.shell import Shell


@pytest.fixture
def dsh(tmp_path):
    """The installed command, in an empty folder."""
    shell = Shell(tmp_path / "project")
    yield shell
    shell.close()
