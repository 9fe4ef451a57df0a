"""Settings take effect without a restart."""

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


def test_the_last_good_settings_outlast_a_typo(editor):
    (settings := editor.folder / "dsh-lsp.toml").write_text("allow-http-images = true\n")
    editor.open(PICTURE)
    assert editor.codes() == []
    settings.write_text('allow-http-images = true\nlangauge = "en"\n')
    editor.replace('"T"', '"Title"')
    assert editor.codes() == []
