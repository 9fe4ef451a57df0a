"""Cards that `use` a table, as the table is typed into and saved, and the tests that an editor adds."""

import json
import time

import pytest

from dsh_lsp.server.documents import path_of_uri
from tests.server.editor import PATIENCE, Editor, Refused
from tests.server.test_closed_files import Problems, write

TAX = '{"let": {"bands": [{"rate": 0.1}], "tax(x)": "x * bands[0].rate"}}'
PAY = """{
  "title": "Pay",
  "use": ["../tax.dshx.json"],
  "let": { "net": "pay - tax(pay)" },
  "controls": [
    { "kind": "slider", "id": "pay", "label": "Pay", "min": 0, "max": 9000, "initial": 1000 },
    { "kind": "text", "text": "{= round(net) } at {= percent(bands[0].rate) }" }
  ],
  "tests": [{ "set": { "pay": 100 }, "expect": { "tax(pay)": 10 } }]
}
"""
APPLYING = {"workspace": {"applyEdit": True}}


def with_files(editor, **more):
    for name, content in {"tax.dshx.json": TAX, "cards/pay.dshx.json": PAY, **more}.items():
        write(editor, name, content)
    return editor


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def codes_pushed_for(editor, uri):
    editor.settle()
    pushed = [each for each in editor.heard["textDocument/publishDiagnostics"] if each["uri"] == uri]
    return [found["code"] for found in pushed[-1]["diagnostics"]]


def test_an_open_card_follows_the_unsaved_table_and_then_the_disk(editor):
    with_files(editor).open(PAY, "cards/pay.dshx.json")
    card = editor.uri
    assert editor.codes() == []
    editor.open(TAX, "tax.dshx.json")
    editor.replace("0.1", "0.2")
    eventually(lambda: codes_pushed_for(editor, card) == ["failed-test"])
    editor.replace("x * ", "y * ")
    eventually(lambda: codes_pushed_for(editor, card) == ["invalid-use"])
    assert editor.codes() == ["unknown-name"]
    editor.close()
    eventually(lambda: codes_pushed_for(editor, card) == [])
    write(editor, "tax.dshx.json", TAX.replace("0.1", "0.25"))
    editor.connection.wait_until(lambda: editor.heard["textDocument/publishDiagnostics"][-1]["diagnostics"])
    assert codes_pushed_for(editor, card) == ["failed-test"]


def test_a_closed_card_follows_the_unsaved_table(pulling):
    problems = Problems(with_files(pulling))
    pulling.open(TAX, "tax.dshx.json")
    assert problems.pull() == {}
    pulling.heard.clear()
    pulling.replace("0.1", "0.2")
    pulling.connection.wait_until(lambda: pulling.heard["workspace/diagnostic/refresh"])
    assert problems.pull() == {"pay.dshx.json": ["failed-test"]}
    pulling.close()
    assert problems.pull() == {}


def test_hints_and_the_preview_follow_the_table(pulling):
    with_files(pulling).open(PAY, "cards/pay.dshx.json")
    card = {"textDocument": {"uri": pulling.uri}, "range": pulling.range_of(PAY)}
    pulling.command("dsh-lsp.view", pulling.uri)
    assert "900" in json.dumps(pulling.request("textDocument/inlayHint", **card))
    pulling.open(TAX, "tax.dshx.json")
    assert (pulling.command("dsh-lsp.payloadAt", pulling.uri), pulling.ask("codeLens")) == (0, [])
    pulling.replace("0.1", "0.2")
    assert "800" in json.dumps(pulling.request("textDocument/inlayHint", **card))
    views = pulling.heard["dsh-lsp/previewChanged"]
    pulling.connection.wait_until(lambda: views and "is 20, not 10" in views[-1]["view"])
    pulling.command("dsh-lsp.closePreview", card["textDocument"]["uri"])


def test_saving_a_table_compiles_its_users_even_if_the_editor_quits(start):
    untested = PAY.replace('"tax(pay)": 10', '"pay": 100')
    files = {"dsh-lsp.toml": "compile-on-save = true", "cards/other.dshx.json": untested}
    editor = with_files(start(), **files)
    editor.open(TAX, "tax.dshx.json")
    editor.save()
    eventually(lambda: len(list(editor.folder.rglob("*.program.json"))) == 2)
    editor.replace("0.1", "0.25")
    write(editor, "tax.dshx.json", editor.text)
    editor.notify("textDocument/didSave", textDocument={"uri": editor.uri})
    editor.request("shutdown")
    editor.connection.request = lambda method: None  # It has been shut down already.
    programs = {path.name: "0.25" in path.read_text() for path in editor.folder.rglob("*.program.json")}
    assert programs == {"pay.program.json": False, "other.program.json": True}
    assert editor.told == [
        "dsh-lsp: of the cards that use tax.dshx.json, 1 card could not be compiled: pay.dshx.json has errors"
    ]


def test_a_saved_card_is_compiled_with_the_saved_table(editor):
    with_files(editor, **{"dsh-lsp.toml": "compile-on-save = true"}).open(TAX, "tax.dshx.json")
    editor.replace("0.1", "0.1001")
    editor.open(PAY, "cards/pay.dshx.json")
    editor.save()
    assert '"rate":0.1}' in (editor.folder / "cards/pay.program.json").read_text()


def test_a_code_action_adds_a_test_from_the_starting_values(editor):
    with_files(editor).open(PAY, "cards/pay.dshx.json")
    [action] = [each for each in editor.actions('"title"') if "test" in each["title"]]
    assert json.loads(editor.applied(action))["tests"][1] == {"set": {"pay": 1000}, "expect": {"net": 900}}
    for marked, is_offered in (('"title"', False), ('"tests"', True)):
        unasked = editor.ask("codeAction", range=editor.range_of(marked), context={"diagnostics": [], "triggerKind": 2})
        assert bool(unasked) == is_offered


def test_a_command_adds_a_test_from_any_values(start):
    editor = with_files(start(APPLYING))
    editor.open(PAY, "cards/pay.dshx.json")
    editor.command("dsh-lsp.addTest", editor.uri, {"values": {"pay": 25}})
    [asked] = editor.heard["workspace/applyEdit"]
    assert json.loads(editor.applied(asked))["tests"][1] == {"set": {"pay": 25}, "expect": {"net": 22.5}}
    with pytest.raises(Refused, match="`pay`"):
        editor.command("dsh-lsp.addTest", editor.uri, {"values": {"pay": "much"}})


def places(found):
    """Each location as its file's name and the text there."""
    for location in found:
        path = path_of_uri(location["uri"])
        start, end = location["range"]["start"], location["range"]["end"]
        yield path.name, path.read_text().splitlines()[start["line"]][start["character"] : end["character"]]


def renamed(editor, at, name, **unsaved):
    """The new text of each file that changes, by its name."""
    changes, texts = editor.ask("rename", position=editor.after(at), newName=name)["changes"], {}
    for uri, edits in changes.items():
        path, other = path_of_uri(uri), Editor(editor.connection, editor.folder)
        other.text = unsaved.get(path.name.partition(".")[0]) or path.read_bytes().decode().removeprefix("\ufeff")
        texts[path.name] = other.edited(edits)
    return texts


@pytest.mark.parametrize(("at", "marked"), [("- ta", "tax"), ("(ban", "bands"), ("].ra", "rate"), ('"../t', "")])
def test_a_definition_is_found_in_the_table(editor, at, marked):
    with_files(editor).open(PAY, "cards/pay.dshx.json")
    assert list(places([editor.ask("definition", position=editor.after(at))])) == [("tax.dshx.json", marked)]


def test_references_cross_files_and_fences_but_not_to_another_table(editor):
    elsewhere = {"other/tax.dshx.json": TAX, "other/own.dshx.json": PAY.replace("../", "")}
    with_files(editor, **elsewhere, **{"cards/SKETCH.md": f"```dshx\n{PAY}```\n"}).open(TAX, "tax.dshx.json")
    found = editor.ask("references", position=editor.after('"ta'), context={"includeDeclaration": True})
    assert sorted(places(found)) == [
        *[("SKETCH.md", "tax")] * 2,
        *[("pay.dshx.json", "tax")] * 2,
        ("tax.dshx.json", "tax"),
    ]


@pytest.mark.parametrize(("old", "new"), [("tax(", "levy("), ("bands", "档"), ("rate", "share")])
@pytest.mark.parametrize(("text", "name"), [(TAX, "tax.dshx.json"), (PAY, "cards/pay.dshx.json")], ids=["tax", "pay"])
def test_a_rename_reaches_every_file(editor, text, name, old, new):
    middle = '{"use": ["tax.dshx.json"], "let": {"twice(x)": "tax(x) + x * first(bands).rate"}}'
    far = PAY.replace("../tax", "../middle").replace("\n", "\r\n")
    files = {"middle.dshx.json": middle, "cards/far.dshx.json": "\ufeff" + far}
    with_files(editor, **files).open(text, name)
    before = {"tax.dshx.json": TAX, "pay.dshx.json": PAY, "middle.dshx.json": middle, "far.dshx.json": far}
    at = text[: text.index(old) + 1]
    assert renamed(editor, at, new.rstrip("(")) == {file: own.replace(old, new) for file, own in before.items()}


def test_a_rename_takes_unsaved_text(editor):
    with_files(editor).open(unsaved := PAY.replace("round(net)", "tax(1)"), "cards/pay.dshx.json")
    editor.open(TAX, "tax.dshx.json")
    assert renamed(editor, '"ta', "levy", pay=unsaved)["pay.dshx.json"] == unsaved.replace("tax(", "levy(")


@pytest.mark.parametrize(
    ("at", "name", "card", "reason"),
    [
        ('"ban', "pay", PAY, "in pay.dshx.json: `pay` is already in use"),
        ('"ta', "round", PAY, "already in use"),
        ('"ra', "share", PAY.replace(".rate", "['ra' + 'te']"), "works out which field"),
        ('"ta', "levy", PAY.replace('json"]', 'json", "gone.dshx.json"]'), "error in its `use`"),
        ('"ta', "levy", PAY.replace("round(net)", "tax(net"), "cannot be read"),
    ],
)
def test_a_rename_that_could_change_a_card_is_refused(editor, at, name, card, reason):
    with_files(editor, **{"cards/pay.dshx.json": card}).open(TAX, "tax.dshx.json")
    with pytest.raises(Refused, match=reason):
        renamed(editor, at, name)
