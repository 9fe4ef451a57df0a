"""In the real DSH, a Python that is missing, stuck, killed or garbled is started again. The card plugin fills in."""

import shlex
import sys
import time
from types import SimpleNamespace

import pytest

from tests.cli.shell import posix_only
from tests.plugin.harness import PATIENCE
from tests.plugin.scripted_model import card

pytestmark = [posix_only, pytest.mark.xdist_group("plugin-failures")]

GOOD, SLIP = card({"kind": "text", "text": "Hello"}), card({"kind": "txt", "text": "Hello"})
HOSTS_OWN_ERROR = "Error: intelligent-ui: spec.controls[0].kind: unknown kind"


def until_repaired():
    deadline = time.monotonic() + PATIENCE
    while (result := (yield SLIP)).is_error:
        assert result.text == HOSTS_OWN_ERROR
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return result


def script(got, dsh, python):
    got.missing = yield [GOOD, SLIP]
    # This one prints as it starts, as some site customisations do.
    python.write_text(f'#!/bin/sh\necho 7\nprintf Welcome\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    got.found = yield from until_repaired()

    [child] = dsh.pythons()
    child.suspend()
    got.stuck = yield SLIP
    got.after_stuck = yield from until_repaired()
    got.stuck_one_is_gone = child not in dsh.pythons()

    [child] = dsh.pythons()
    child.kill()
    got.killed = yield GOOD
    got.after_killed = yield from until_repaired()

    [child] = dsh.pythons()
    python.write_text("""#!/bin/sh\nwhile read -r line; do echo '{"answer": {"version": 2}}'; done\n""")
    child.kill()
    yield GOOD
    got.garbled = yield [GOOD, SLIP]


@pytest.fixture(scope="module")
def got(new_dsh):
    got, dsh = SimpleNamespace(), new_dsh()
    python = dsh.project / "python"
    dsh.install(python=str(python), timeoutMs=1000)
    dsh.run(failures=script(got, dsh, python))
    return got


def test_without_python_the_host_gets_each_call_as_it_is(got):
    assert [result.text for result in got.missing] == ['Drew "T".', HOSTS_OWN_ERROR]


def test_the_prompt_promises_nothing_until_python_works(got):
    assert "{=" not in got.missing[0].system_prompt
    assert "Draw cards with render_ui" in got.missing[0].system_prompt
    assert "{=" in got.found.system_prompt


def test_a_stuck_child_is_passed_over_and_replaced(got):
    assert got.stuck.text == HOSTS_OWN_ERROR
    assert "Repaired" in got.after_stuck.text
    assert got.stuck_one_is_gone


def test_a_killed_child_is_replaced(got):
    assert got.killed.text == 'Drew "T".'
    assert "Repaired" in got.after_killed.text


def test_an_answer_of_another_version_is_passed_over(got):
    assert [result.text for result in got.garbled] == ['Drew "T".', HOSTS_OWN_ERROR]
