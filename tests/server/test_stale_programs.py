"""`dsh-lsp/programStatus` says what is true of the files on disk, however they came to be so."""

import json
from pathlib import Path

import pytest

import dsh_lsp
from tests.cards import SLIDER, card, text

GOOD = card(SLIDER, text("合计 {= n * 2 }"))
BROKEN, CHANGED = GOOD.replace("{= n", "{= m"), GOOD.replace("* 2", "* 3")


@pytest.fixture
def source(pulling):
    (pulling.folder / "dsh-lsp.toml").write_text("compile-on-save = true\n")
    (pulling.folder / "card.program.json").write_text(json.dumps(dsh_lsp.compile(GOOD).program))
    return pulling.folder / "card.dsh.json"


def notes(editor):
    """What a status bar shows, once the server has heard of the changes on disk."""
    editor.notify("workspace/didChangeWatchedFiles", changes=[{"uri": editor.folder.as_uri(), "type": 2}])
    editor.request("workspace/diagnostic", previousResultIds=[])
    editor.settle()
    latest = {status["path"]: status for status in editor.heard["dsh-lsp/programStatus"]}
    return [each["message"] for path, each in latest.items() if each["stale"] and editor.folder in Path(path).parents]


def test_a_save_brings_and_clears_the_note(pulling, source):
    pulling.open(GOOD)
    for old, new, stale in (("* 2", "* 3", False), ("{= n", "{= m", True), ("{= m", "{= n", False)):
        pulling.replace(old, new)
        source.write_text(pulling.text, encoding="utf-8")
        pulling.save()
        assert notes(pulling) == ["card.program.json is stale: card.dsh.json has errors"] * stale
    assert pulling.told == []


@pytest.mark.parametrize("is_open", [True, False])
def test_the_note_follows_the_disk_without_a_save(pulling, source, is_open):
    source.write_text(BROKEN, encoding="utf-8")
    if is_open:
        pulling.open(GOOD)  # Unsaved text changes nothing.
    assert notes(pulling) == ["card.program.json is stale: card.dsh.json has errors"]
    source.write_text(GOOD, encoding="utf-8")
    assert notes(pulling) == []
    source.write_text(CHANGED, encoding="utf-8")
    assert notes(pulling) == ["card.program.json is stale: card.dsh.json has changed; save it to compile"]
    (pulling.folder / "card.program.json").unlink()
    assert notes(pulling) == []


def test_the_note_outlasts_the_tab_but_not_the_card(pulling, source):
    source.write_text(BROKEN, encoding="utf-8")
    pulling.open(BROKEN)
    pulling.close()
    assert len(notes(pulling)) == 1
    source.unlink()
    assert notes(pulling) == []
