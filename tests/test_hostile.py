import pytest

from tests.cli.shell import Shell
from tests.hostile import HOSTILE, file_name


@pytest.mark.parametrize("name", HOSTILE)
def test_the_answer_is_short_and_clear(name, tmp_path):
    make, said = HOSTILE[name]
    dsh = Shell(tmp_path / "project")
    dsh.write({file_name(name): make()})
    result = dsh("check", "--format", "concise", file_name(name))
    output = result.out + result.err
    assert said in output
    assert "Traceback" not in output
    assert output.count("\n") <= 205
