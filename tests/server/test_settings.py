"""Settings take effect without a restart."""

from tests.cards import SLIDER, card, text

PICTURE = card('{"kind": "image", "src": "http://example.com/a.png", "alt": "A"}')
LEGACY = card(SLIDER, text("{{ n }}"))


async def test_from_the_editor(editor):
    editor.open(PICTURE)
    assert len(await editor.pushed()) == 1
    editor.notify("workspace/didChangeConfiguration", settings={"dsh-lsp": {"allowHttpImages": True}})
    assert await editor.pushed() == []


async def test_from_an_editor_that_is_asked_for_them(start):
    editor = await start({"workspace": {"configuration": True}})
    editor.open(LEGACY)
    assert await editor.codes() == ["legacy-delimiter"]
    editor.client.set_configuration({"rules": {"legacy-delimiter": "off"}}, section="dsh-lsp")
    editor.notify("workspace/didChangeConfiguration", settings=None)
    assert await editor.codes() == []


async def test_from_the_file_even_if_nobody_watches_it(editor):
    editor.open(LEGACY)
    assert await editor.codes() == ["legacy-delimiter"]
    (editor.folder / "dsh-lsp.toml").write_text('[rules]\nlegacy-delimiter = "off"\n')
    editor.replace('"T"', '"Title"')
    assert await editor.codes() == []


async def test_a_pulling_client_is_told_to_pull_again(start):
    editor = await start({"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": True}}})
    editor.open(PICTURE)
    editor.notify("workspace/didChangeConfiguration", settings={"dsh-lsp": {"allow-http-images": True}})
    assert (await editor.ask("diagnostic"))["items"] == []
    assert editor.client.diagnostic_refresh_count == 1


async def test_bad_settings_are_said_once_and_checking_goes_on(editor):
    (editor.folder / "dsh-lsp.toml").write_text("compile-on-sav = true\n")
    editor.open(LEGACY)
    editor.replace('"T"', '"Title"')
    assert await editor.codes() == ["legacy-delimiter"]
    [told] = editor.client.messages
    assert "`compile-on-save`" in told.message


async def test_the_last_good_settings_outlast_a_typo(editor):
    (settings := editor.folder / "dsh-lsp.toml").write_text("allow-http-images = true\n")
    editor.open(PICTURE)
    assert await editor.codes() == []
    settings.write_text('allow-http-images = true\nlangauge = "en"\n')
    editor.replace('"T"', '"Title"')
    assert await editor.codes() == []
