"""The compile command, and compile-on-save."""

import json

import dsh_lsp
from tests.cards import SLIDER, card, text
from tests.recorded import cases

GOOD = card(SLIDER, text("合计 {= n * 2 }"))


async def test_the_command_compiles_the_buffer(editor):
    editor.open(GOOD)
    assert await editor.command("dsh-lsp.compile", editor.uri) == {
        "program": dsh_lsp.compile(GOOD).program,
        "diagnostics": [],
    }
    editor.replace("n * 2", "m * 2")
    result = await editor.command("dsh-lsp.compile", editor.uri)
    assert (result["program"], [found["code"] for found in result["diagnostics"]][-1]) == (None, "unknown-name")
    assert list(editor.folder.iterdir()) == []


async def test_infinity_never_goes_out(editor):
    case = next(case for case in cases("siblings") if case["ok"] and case["tool"] == "ask_user_question")
    editor.open(case["text"].replace('"question"', '"extra": 1e999, "question"', 1))
    json.dumps(await editor.command("dsh-lsp.compile", editor.uri), allow_nan=False)


async def test_saving_writes_the_program_and_a_failure_keeps_the_last_good_one(editor):
    program = editor.folder / "card.program.json"
    editor.open(GOOD)
    await editor.save()
    assert not program.exists()
    (editor.folder / "dsh-lsp.toml").write_text("compile-on-save = true\n")
    await editor.save()
    editor.replace("n * 2", "m * 2")
    await editor.save()
    assert json.loads(program.read_bytes()) == dsh_lsp.compile(GOOD).program
    assert {path.name for path in editor.folder.iterdir()} == {"dsh-lsp.toml", program.name}


async def test_nothing_is_written_outside_the_project(editor):
    (project := editor.folder / "project").mkdir()
    (project / "dsh-lsp.toml").write_text('compile-on-save = true\nout-dir = "../elsewhere"\n')
    editor.open(GOOD, "project/card.dsh.json")
    await editor.save()
    assert list(editor.folder.rglob("*.program.json")) == []
    assert "outside" in editor.client.messages[-1].message


async def test_the_command_takes_a_file_of_any_name(editor):
    editor.open('{"replies": ["a"]}', "other.json")
    assert (await editor.command("dsh-lsp.compile", editor.uri))["program"]["replies"] == ["a"]
