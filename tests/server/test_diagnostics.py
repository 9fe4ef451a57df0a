"""Which documents get findings, where, and by which route."""

import json

import pytest

from tests.cards import SLIDER, card, in_source, text

MISSPELT = card(SLIDER, text("合计😀 \\u4e2d\\n {= n + nn }"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_positions_and_edits_in_each_encoding(start, encoding):
    editor = await start({"general": {"positionEncodings": [encoding]}})
    assert editor.offers.position_encoding == encoding
    for source in (MISSPELT, in_source(MISSPELT), "\ufeff" + MISSPELT.replace(", ", ",\r\n")):
        editor.open(source)
        assert [editor.marked(found) for found in await editor.pushed()] == ["nn"]
        editor.replace("nn", "n")
        assert await editor.pushed() == []


async def test_a_client_that_pulls_is_not_pushed_to(start, editor):
    assert editor.offers.diagnostic_provider is None
    pulling = await start({"textDocument": {"diagnostic": {}}})
    pulling.open(MISSPELT)
    assert [found["code"] for found in (await pulling.ask("diagnostic"))["items"]] == ["unknown-name"]
    assert await pulling.pushed() is None


async def test_line_separators_in_a_string_do_not_corrupt_the_text(editor):
    editor.open(card(text("a\u2028b\u0085c"), "\n" + text("{= oops }")))
    editor.replace("oops", "1 + 1")
    assert await editor.pushed() == []


async def test_findings_keep_the_clients_spelling_of_a_uri_and_close_with_their_tab(editor):
    editor.open(MISSPELT, uri="file:///c%3A/a%20b/%E5%8D%A1.dsh.json")
    assert await editor.codes() == ["unknown-name"]
    editor.notify("textDocument/didClose", textDocument={"uri": editor.uri})
    assert await editor.pushed() == []


async def test_an_untitled_buffer_with_no_workspace(start):
    editor = await start(rootUri=None, initializationOptions={"compile-on-save": True})
    editor.open(MISSPELT, uri="untitled:Untitled-1")
    assert await editor.codes() == ["unknown-name"]
    editor.replace("nn", "n")
    await editor.save()
    assert (await editor.command("dsh-lsp.compile", editor.uri))["program"]["v"] == 7
    assert not editor.client.messages and not editor.client.log_messages


async def test_other_json_hears_nothing(editor):
    for source in ('{"name": "app",}', json.dumps({"title": "Form", "controls": [{"type": "x"}], "options": []})):
        editor.open(source, "package.json")
        assert await editor.pushed() is None
        assert not (await editor.ask("completion", position=editor.position(1)))["items"]
        assert await editor.ask("formatting", options={"tabSize": 2, "insertSpaces": True}) is None


async def test_markdown_and_json_lines(editor):
    editor.open(f"# 技能\n\n> ```json\n> {MISSPELT}\n> ```\n", "SKILL.md", language="markdown")
    assert [editor.marked(found) for found in await editor.pushed()] == ["nn"]
    editor.open(f"{card(text('fine'))}\n{MISSPELT}\n", "output.dsh.jsonl")
    assert [editor.marked(found) for found in await editor.pushed()] == ["nn"]
