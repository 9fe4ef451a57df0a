"""Long runs on several processes, and how they end."""

import os
import signal
import sys
from multiprocessing import parent_process

import pytest

from dsh_lsp import DshError
from dsh_lsp.cli.parallel import in_order
from tests.cli.samples import CLEAN, MISSPELT, WARNED
from tests.cli.shell import posix_only
from tests.programs import DSH_LSP

# How Windows and macOS start workers: nothing is inherited, so every job has to be pickled.
SPAWNING = (
    "import multiprocessing; from dsh_lsp.cli.main import run_process; "
    "multiprocessing.set_start_method('spawn'); run_process()"
)


def test_the_output_does_not_depend_on_the_processes(dsh):
    dsh.write({f"cards/{n:03}.dsh.json": (CLEAN, MISSPELT, WARNED)[n % 3] for n in range(150)})
    dsh.write({"cards/100.dsh.json": b"\xff", "lines.dsh.jsonl": (f"{CLEAN}\n" * 99 + f"{MISSPELT}\n") * 10})
    dsh.write({"dsh-lsp.toml": "[rules]\nwrong-delimiter = 'error'"})
    words = ("check", ".", "-", "--format", "concise", "--jobs")
    alone = dsh(*words, "1", stdin=WARNED)
    assert (alone.status, alone.out.count(": error[")) == (2, 110)
    assert dsh(*words, "2", stdin=WARNED, command=[DSH_LSP]) == alone
    assert dsh(*words, "2", stdin=WARNED, command=(sys.executable, "-c", SPAWNING)) == alone


def test_workers_fix_files(dsh):
    dsh.write({f"{n}.dsh.json": MISSPELT for n in range(150)})
    assert dsh("check", "--fix", "--jobs", "2", command=[DSH_LSP]) == (
        0,
        "",
        "Made 150 fixes. Checked 150 files: no findings.\n",
    )
    assert [dsh.read(name) for name in dsh.files()] == [CLEAN] * 150


@pytest.fixture
def busy(dsh):
    """A run whose workers have begun to answer, and whose input has not ended."""
    running = dsh.start("check", "-", "--stdin-filename", "a.jsonl", "--format", "concise", "--jobs", "2")
    running.until(lambda out: "a.jsonl:1000:" in out, meanwhile=lambda: running.feed(f"{MISSPELT}\n" * 100))
    return running


@posix_only
def test_ctrl_c_ends_the_run_quietly(busy):
    os.killpg(busy.process.pid, signal.SIGINT)  # A terminal sends it to the whole group.
    assert busy.finish() == 130
    assert "Traceback" not in busy.output


@posix_only
def test_workers_do_not_outlive_a_killed_run(busy):
    busy.process.kill()
    assert busy.finish() == -signal.SIGKILL


def die_in_a_worker(job):
    if parent_process():
        os._exit(1)


def test_a_lost_worker_is_reported():
    with pytest.raises(DshError, match="a worker process was ended"):
        list(in_order(die_in_a_worker, range(9), workers=2))


@pytest.fixture
def project_with_python_files(dsh):
    """Each file would leave a mark if it ran."""
    names = ("select", "signal", "pickle", "typing", "json", "argparse", "multiprocessing", "pydantic")
    dsh.write({f"{name}.py": f"open({str(dsh.folder / 'ran')!r}, 'w').close()" for name in names})
    dsh.write({f"{n}.dsh.json": MISSPELT for n in range(150)})


@pytest.mark.usefixtures("project_with_python_files")
@pytest.mark.parametrize("flags", [[], ["-E"]])
def test_spawned_workers_import_nothing_from_the_working_folder(dsh, tmp_path, flags):
    (script := tmp_path / "command.py").write_text(f"if __name__ == '__main__': {SPAWNING}")
    assert dsh("check", "--fix", "--jobs", "2", command=(sys.executable, *flags, script)).status == 0
    assert "ran" not in dsh.files()


@pytest.mark.usefixtures("project_with_python_files")
def test_running_the_module_imports_nothing_from_the_working_folder(dsh):
    assert dsh("check", "--fix", "--jobs", "2", command=(sys.executable, "-m", "dsh_lsp")).status == 0
    assert "ran" not in dsh.files()
