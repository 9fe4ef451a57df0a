"""An exported page holds just what was picked, and the command says what that is."""

import json
from base64 import b64encode

import pytest

from tests.preview.test_command import preview_here
from tests.preview.views import update_in
from tests.recorded import FAULTS

SCAN = b"the pixels of a private scan"


@pytest.fixture
def scan(tmp_path):
    path = tmp_path / "scan.png"
    path.write_bytes(SCAN)
    return path


@pytest.fixture
def log(tmp_path, scan):
    """A board with a local picture, a private card and a harmless card."""
    recorded = (FAULTS / "files" / "share-session.v4.jsonl").read_text(encoding="utf-8")
    path = tmp_path / "session.v4.jsonl"
    path.write_text(recorded.replace("/home/example/scan.png", scan.as_posix()), encoding="utf-8")
    return path


def test_only_the_picked_payload_goes_in(log, capsys):
    assert preview_here(log, "--html", "-", "--payload", 3) == 0
    page, told = capsys.readouterr()
    update = update_in(page)
    assert "harmless" in update
    assert [words for words in ("48000", json.dumps("工资"), "scan", b64encode(SCAN).decode()) if words in update] == []
    assert told == "The page holds 1 payload of the file's 3, and no local files.\n"


def test_a_picked_board_brings_its_picture_and_says_so(log, scan, capsys):
    preview_here(log, "--html", "-", "--payload", 1)
    page, told = capsys.readouterr()
    assert b64encode(SCAN).decode() in page
    assert "48000" not in update_in(page)
    assert told == f"The page holds 1 payload of the file's 3, and 1 local file:\n  {scan.resolve()}\n"


def test_a_whole_log_is_counted(log, scan, tmp_path, capsys):
    preview_here(log, "--html", tmp_path / "all.html")
    assert capsys.readouterr().err.splitlines()[1:] == [
        "The page holds 3 payloads, and 1 local file:",
        f"  {scan.resolve()}",
        "To share only one payload, add --payload N.",
    ]
