"""Settings take effect without a restart."""

import pytest

from tests.cards import SLIDER, card, text

PICTURE = card('{"kind": "image", "src": "http://example.com/a.png", "alt": "A"}')
LEGACY = card(SLIDER, text("{{ n }}"))


def test_from_the_editor(editor):
    editor.open(PICTURE)
    assert len(editor.pushed()) == 1
    editor.notify("workspace/didChangeConfiguration", settings={"dsh-lsp": {"allowHttpImages": True}})
    assert editor.pushed() == []


def test_from_an_editor_that_is_asked_for_them(start):
    editor = start({"workspace": {"configuration": True}})
    editor.open(LEGACY)
    assert editor.codes() == ["legacy-delimiter"]
    editor.connection.configuration = {"rules": {"legacy-delimiter": "off"}}
    editor.notify("workspace/didChangeConfiguration", settings=None)
    assert editor.codes() == []


def test_from_the_file_even_if_nobody_watches_it(editor):
    editor.open(LEGACY)
    assert editor.codes() == ["legacy-delimiter"]
    (editor.folder / "dsh-lsp.toml").write_text('[rules]\nlegacy-delimiter = "off"\n')
    editor.replace('"T"', '"Title"')
    assert editor.codes() == []


def test_a_pulling_client_is_told_to_pull_again(pulling):
    pulling.open(PICTURE)
    pulling.notify("workspace/didChangeConfiguration", settings={"dsh-lsp": {"allow-http-images": True}})
    assert pulling.ask("diagnostic")["items"] == []
    assert len(pulling.heard["workspace/diagnostic/refresh"]) == 1


def test_bad_settings_are_said_once_and_checking_goes_on(editor):
    (editor.folder / "dsh-lsp.toml").write_text("compile-on-sav = true\n")
    editor.open(LEGACY)
    editor.replace('"T"', '"Title"')
    assert editor.codes() == ["legacy-delimiter"]
    [told] = editor.told
    assert "`compile-on-save`" in told


@pytest.mark.parametrize("typo", ['langauge = "en"', 'language = "en'])
def test_the_good_settings_outlast_a_typo(editor, typo):
    (settings := editor.folder / "dsh-lsp.toml").write_text("allow-http-images = true\n")
    editor.open(PICTURE)
    assert editor.codes() == []
    settings.write_text(f"allow-http-images = true\n{typo}\n")
    editor.replace('"T"', '"Title"')
    assert editor.codes() == []


@pytest.mark.parametrize(
    ("name", "mistake", "named"),
    [
        ("dsh-lsp.toml", 'langauge = "en"', "langauge"),
        ("dsh-lsp.toml", "max-replies = 9", "max-replies"),
        ("dsh-lsp.toml", 'host-config = "missing.yml"', "missing.yml"),
        ("dsh-lsp.toml", 'rules.no-such-rule = "off"', "no-such-rule"),
        ("dsh-lsp-accepted.json", "{", "dsh-lsp-accepted.json"),
    ],
)
def test_one_mistake_that_was_there_from_the_start_turns_nothing_else_off(editor, name, mistake, named):
    (editor.folder / "dsh-lsp.toml").write_text('compile-on-save = true\nrules.legacy-delimiter = "off"\n')
    with (editor.folder / name).open("a") as stream:
        stream.write(mistake)
    editor.open(LEGACY)
    editor.save()
    assert (editor.folder / "card.program.json").exists()
    assert editor.codes() == []
    [told] = editor.told
    assert named in told


def test_a_mistake_in_the_editors_settings_turns_nothing_else_off(editor):
    settings = {"compileOnSave": True, "language": "fr"}
    editor.notify("workspace/didChangeConfiguration", settings={"dsh-lsp": settings})
    editor.open(LEGACY)
    editor.save()
    assert (editor.folder / "card.program.json").exists()
    assert "`language`" in editor.told[0]


def test_while_the_settings_cannot_be_read_each_save_says_that_it_compiled_nothing(editor):
    (editor.folder / "dsh-lsp.toml").write_text('compile-on-save = true\nout-dir = "build\n')
    editor.open(LEGACY)
    editor.save()
    editor.save()
    assert sum("no program is written for card.dsh.json" in told for told in editor.told) == 2
    assert not list(editor.folder.rglob("*.program.json"))


def test_the_workspace_folder_can_be_named_in_a_path(editor):
    (editor.folder / "inner").mkdir()
    (editor.folder / "inner/dsh-lsp.toml").write_text("compile-on-save = true\n")
    editor.notify("workspace/didChangeConfiguration", settings={"dsh-lsp": {"outDir": "${workspaceFolder}/build"}})
    editor.open(LEGACY, "inner/card.dsh.json")
    editor.save()
    assert list(editor.folder.rglob("*.program.json")) == [editor.folder / "build/inner/card.program.json"]

    editor.notify("workspace/didChangeConfiguration", settings={"dsh-lsp": {"outDir": "${fileDirname}/build"}})
    editor.save()
    assert "`${fileDirname}` has no value" in editor.told[-1]
    assert not list(editor.folder.rglob("$*"))
