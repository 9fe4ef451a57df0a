"""Silencing one warning from the editor."""

import json
import subprocess

import pytest

from tests.cards import SLIDER, card, text
from tests.programs import DSH_LSP
from tests.server.editor import Refused

CARD = card(SLIDER, text("甲 {= n / 3 }"), text("乙 {= n / 7 }"))
ACCEPTED = "dsh-lsp-accepted.json"


def silencings(editor, marked):
    return [action["command"] for action in editor.actions(marked, "quickfix") if "edit" not in action]


def run(editor, command):
    editor.command(command["command"], *command["arguments"])


@pytest.mark.parametrize(
    ("name", "form"),
    [("deep/card.dsh.json", "%s"), ("card.dshx.json", "%s"), ("SKILL.md", "- A:\n  ```json\n  %s\n  ```")],
)
def test_one_spot_is_silenced_for_the_command_line_too_and_survives_a_new_node(editor, name, form):
    (path := editor.folder / name).parent.mkdir(exist_ok=True)
    path.write_text(form % CARD, encoding="utf-8")
    editor.open(form % CARD, name)
    [command] = silencings(editor, "n / 7")
    run(editor, command)
    editor.replace(SLIDER, f"{text('New')}, {SLIDER}")
    assert [editor.marked(found) for found in editor.pushed()] == ["n / 3"]
    assert list(json.loads((editor.folder / ACCEPTED).read_bytes())) == [name]
    checked = subprocess.run([DSH_LSP, "check", "--format", "json", path], capture_output=True, check=True)
    assert len(json.loads(checked.stdout)) == 1
    with pytest.raises(Refused, match="no longer"):
        run(editor, command)


def test_a_client_that_pulls_and_takes_only_commands(pulling):
    pulling.open(CARD)
    for marked in ("n / 7", "n / 3"):
        pulling.heard.clear()
        run(pulling, pulling.actions(marked, "quickfix")[-1])
        assert pulling.heard["workspace/diagnostic/refresh"]
    assert pulling.ask("diagnostic")["items"] == []


def test_it_is_not_offered_for_an_error_or_in_a_buffer_with_no_file(editor):
    editor.open(CARD.replace("n / 3", "nn / 3"))
    assert silencings(editor, "nn") == []
    editor.open(CARD, uri="untitled:one", language="dsh")
    assert silencings(editor, "n / 3") == []


def test_a_broken_list_is_not_replaced(editor):
    (path := editor.folder / ACCEPTED).write_text("<<<<<<< ours")
    editor.open(CARD)
    with pytest.raises(Refused, match="not valid JSON"):
        run(editor, *silencings(editor, "n / 3"))
    assert path.read_text() == "<<<<<<< ours"


@pytest.mark.parametrize(
    ("old", "new", "now"),
    [
        ("a/card.dsh.json", "a/renamed.dsh.json", "a/renamed.dsh.json"),
        ("a", "b", "b/card.dsh.json"),
        ("a/card.dsh.json", "own/card.dsh.json", "own/card.dsh.json"),
    ],
    ids=["file", "folder", "under another list"],
)
def test_a_silenced_warning_follows_a_rename(editor, old, new, now):
    for folder in ("a", "own"):
        (editor.folder / folder).mkdir()
    (editor.folder / "own" / ACCEPTED).write_text("{}")
    (editor.folder / "a/card.dsh.json").write_text(CARD, encoding="utf-8")
    editor.open(CARD, "a/card.dsh.json")
    run(editor, *silencings(editor, "n / 7"))
    editor.close()
    before, after = editor.folder / old, editor.folder / new
    before.rename(after)
    editor.notify("workspace/didRenameFiles", files=[{"oldUri": before.as_uri(), "newUri": after.as_uri()}])
    editor.open(CARD, now)
    assert [editor.marked(found) for found in editor.pushed()] == ["n / 3"]
    assert "a/card.dsh.json" not in json.loads((editor.folder / ACCEPTED).read_bytes())
