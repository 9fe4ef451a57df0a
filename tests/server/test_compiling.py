"""The compile command, and compile-on-save."""

import json

import pytest

import dsh_lsp
from tests.cards import SLIDER, card, text
from tests.recorded import cases
from tests.server.editor import Refused

GOOD = card(SLIDER, text("合计 {= n * 2 }"))


def test_the_command_compiles_the_buffer(editor):
    editor.open(GOOD)
    assert editor.command("dsh-lsp.compile", editor.uri) == {
        "program": dsh_lsp.compile(GOOD).program,
        "diagnostics": [],
    }
    editor.replace("n * 2", "m * 2")
    result = editor.command("dsh-lsp.compile", editor.uri)
    assert (result["program"], [found["code"] for found in result["diagnostics"]][-1]) == (None, "unknown-name")
    assert list(editor.folder.iterdir()) == []


def test_infinity_never_goes_out(editor):
    case = next(case for case in cases("siblings") if case["ok"] and case["tool"] == "ask_user_question")
    editor.open(case["text"].replace('"question"', '"extra": 1e999, "question"', 1))
    json.dumps(editor.command("dsh-lsp.compile", editor.uri), allow_nan=False)


def test_saving_writes_the_program_and_a_failure_keeps_the_last_good_one(editor):
    program = editor.folder / "card.program.json"
    editor.open(GOOD)
    editor.save()
    assert not program.exists()
    (editor.folder / "dsh-lsp.toml").write_text("compile-on-save = true\n")
    editor.save()
    editor.replace("n * 2", "m * 2")
    editor.save()
    assert json.loads(program.read_bytes()) == dsh_lsp.compile(GOOD).program
    assert {path.name for path in editor.folder.iterdir()} == {"dsh-lsp.toml", program.name}


def test_nothing_is_written_outside_the_project(editor):
    (project := editor.folder / "project").mkdir()
    (project / "dsh-lsp.toml").write_text('compile-on-save = true\nout-dir = "../elsewhere"\n')
    editor.open(GOOD, "project/card.dsh.json")
    editor.save()
    assert list(editor.folder.rglob("*.program.json")) == []
    assert "outside" in editor.told[-1]


def test_the_command_takes_a_file_of_any_name(editor):
    editor.open('{"replies": ["a"]}', "other.json")
    assert editor.command("dsh-lsp.compile", editor.uri)["program"]["replies"] == ["a"]


def test_a_save_with_errors_says_once_that_the_program_is_stale(editor):
    (editor.folder / "dsh-lsp.toml").write_text("compile-on-save = true\n")
    editor.open(GOOD)
    for old, new in (("* 2", "* 3"), ("{= n", "{= m"), ("* 3", "* 4"), ("{= m", "{= n"), ("{= n", "{= m")):
        editor.replace(old, new)
        editor.save()
    stale = {"type": 3, "message": "dsh-lsp: card.program.json is stale: card.dsh.json has errors"}
    assert editor.heard["window/showMessage"] == [stale, stale]


def test_saving_compiles_in_a_folder_that_was_added_later(editor, tmp_path_factory):
    later = tmp_path_factory.mktemp("later")
    folders = [{"uri": later.as_uri(), "name": "later"}]
    editor.notify("workspace/didChangeConfiguration", settings={"dsh-lsp": {"compileOnSave": True}})
    editor.open(GOOD, uri=(later / "card.dsh.json").as_uri())
    editor.save()
    assert "outside the workspace" in editor.told[-1]
    editor.notify("workspace/didChangeWorkspaceFolders", event={"added": folders, "removed": []})
    editor.save()
    editor.notify("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": folders})
    assert (later / "card.program.json").exists()


def test_a_position_or_a_number_picks_the_payload(editor):
    fences = [f"Card {title}:\n\n```json\n{GOOD.replace('T', title)}\n```\n\n" for title in ("One", "Two", "Three")]
    editor.open("# Skill\n\n" + "".join(fences), "SKILL.md", language="skill")

    def title(**options):
        return editor.command("dsh-lsp.compile", editor.uri, options)["program"]["title"]

    places = ("# Skill", '"Two', "Card Three", "Three:\n\n``", '"Three')
    assert [title(position=editor.after(place)) for place in places] == ["One", "Two", "Two", "Three", "Three"]
    assert (title(), title(payload=3)) == ("One", "Three")
    assert editor.command("dsh-lsp.payloadAt", editor.uri, {"position": editor.after('"Two')}) == 2
    located = editor.command("dsh-lsp.locate", editor.uri, "/title", {"position": editor.after('"Two')})
    assert editor.marked({"range": located}) == '"Two"'
    assert editor.command("dsh-lsp.compile", editor.uri, {"payload": 4})["program"] is None
    for bad in ({"position": 3}, {"position": {"line": -1, "character": 0}}, {"payload": "2"}):
        with pytest.raises(Refused, match="must"):
            title(**bad)


def test_saving_leaves_a_file_that_is_not_a_program(editor):
    (editor.folder / "dsh-lsp.toml").write_text("compile-on-save = true\n")
    (theirs := editor.folder / "card.program.json").write_text('{"talks": ["Opening"]}')
    editor.open(GOOD)
    editor.save()
    assert theirs.read_text() == '{"talks": ["Opening"]}'
    assert "did not write" in editor.told[-1]
