import subprocess

import pytest

from tests.hostile import HOSTILE, file_name
from tests.programs import DSH_LSP


@pytest.mark.parametrize("name", HOSTILE)
def test_the_answer_is_short_and_clear(name, tmp_path):
    make, said = HOSTILE[name]
    (path := tmp_path / file_name(name)).write_text(make(), encoding="utf-8")
    command = [DSH_LSP, "check", "--format", "concise", path]
    output = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8").stdout
    assert said in output
    assert "Traceback" not in output
    assert output.count("\n") <= 205
