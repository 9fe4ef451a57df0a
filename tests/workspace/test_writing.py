"""Writing a file that others use too."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from dsh_lsp import DshError
from dsh_lsp.cli.main import main
from dsh_lsp.workspace.writing import write_text
from tests.cli.samples import MISSPELT
from tests.cli.shell import posix_only


@pytest.fixture
def card(tmp_path):
    (tmp_path / "a.dsh.json").write_bytes(MISSPELT.encode())
    return tmp_path / "a.dsh.json"


def names_beside(path):
    return sorted(other.name for other in path.parent.iterdir())


@pytest.mark.parametrize("command", ["check --fix", "format"])
def test_a_file_that_changes_meanwhile_is_left_alone(card, command, monkeypatch, capsys):
    """The other writer comes as late as it can: when the new text is already on the disk."""
    monkeypatch.setattr(os, "fsync", lambda _: card.write_bytes(MISSPELT.encode() + b"\n"))
    monkeypatch.setattr("gc.freeze", lambda: None)
    assert main([*command.split(), str(card)]) == 2
    assert "it has changed since it was read" in capsys.readouterr().err
    assert (card.read_bytes(), names_beside(card)) == (MISSPELT.encode() + b"\n", [card.name])


def test_a_file_that_was_deleted_meanwhile_stays_so(card):
    card.unlink()
    with pytest.raises(DshError, match="has changed"):
        write_text(card, "new", within=card.parent, was=MISSPELT)
    assert names_beside(card) == []


def test_a_file_with_a_hard_link_is_refused(card):
    card.with_name("twin").hardlink_to(card)
    with pytest.raises(DshError, match="another hard link"):
        write_text(card, "new", within=card.parent)
    assert card.samefile(card.with_name("twin"))


@pytest.mark.parametrize("refusals", [3, 100])
def test_a_file_that_is_held_open_is_tried_again_for_a_while(card, refusals, monkeypatch):
    pauses, replace = [], Path.replace

    def replace_as_windows_does(draft, target):
        if len(pauses) < refusals:
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    monkeypatch.setattr("time.sleep", pauses.append)
    if refusals == 3:
        write_text(card, "new", within=card.parent, was=MISSPELT)
        assert card.read_bytes() == b"new"
    else:
        with pytest.raises(DshError, match="Access is denied"):
            write_text(card, "new", within=card.parent, was=MISSPELT)
        assert (card.read_bytes(), 1 < sum(pauses) < 5) == (MISSPELT.encode(), True)
    assert names_beside(card) == [card.name]


ENDED_WHILE_WRITING = """
import os, sys
from pathlib import Path
from dsh_lsp.workspace.writing import write_text
os.fsync = lambda _: os.kill(os.getpid(), int(sys.argv[2]))
write_text(Path(sys.argv[1]), "new", within=Path(sys.argv[1]).parent)
"""


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT"])
def test_a_signal_ends_the_process_and_leaves_no_draft(card, name):
    number = signal.Signals[name]
    done = subprocess.run([sys.executable, "-c", ENDED_WHILE_WRITING, card, str(number.value)], capture_output=True)
    assert (done.returncode, names_beside(card)) == (-number, [card.name])
    assert card.read_bytes() in (b"new", MISSPELT.encode())
