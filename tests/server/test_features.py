"""Each editor feature, once through the protocol. `test_ide.py` has the details."""

from urllib.request import ProxyHandler, build_opener

import pytest
from pygls.exceptions import JsonRpcException

from tests.cards import PLAN, SLIDER, card, text

CARD = card("\n" + SLIDER, "\n" + PLAN, "\n" + text("😀 {= n * 2 }", "plan == 'pro'") + "\n")
OPTIONS = {"tabSize": 8, "insertSpaces": False}


@pytest.mark.parametrize("takes_snippets", [True, False])
async def test_completion(start, takes_snippets):
    editor = await start(
        {
            "textDocument": {
                "completion": {
                    "completionItem": {"snippetSupport": takes_snippets, "documentationFormat": ["markdown"]}
                }
            }
        }
    )
    editor.open(card('{"kind": "badge", "te"}'))
    items = (await editor.ask("completion", position=editor.after('"te')))["items"]
    item = next(item for item in items if item["label"] == "text")
    assert editor.edited([item["textEdit"]]) == card(
        '{"kind": "badge", "text": "%s"}' % ("${1:Text}" if takes_snippets else "Text")
    )
    assert "required" in item["documentation"]["value"]


async def test_reading(editor):
    editor.open(CARD)
    at, whole = editor.after("{= n"), editor.range_of(CARD)
    assert "from 0 to 10" in (await editor.ask("hover", position=at))["contents"]["value"]
    assert (await editor.ask("definition", position=at))["range"]["start"] == editor.after('"id": "')
    assert len(await editor.ask("references", position=at, context={"includeDeclaration": False})) == 1
    assert [editor.marked(found) for found in await editor.ask("documentHighlight", position=at)] == ["n", "n"]
    assert any("6" in hint["label"] for hint in await editor.ask("inlayHint", range=whole))
    assert (await editor.ask("semanticTokens/full"))["data"][:3] == [3, editor.after("😀 ")["character"], 2]
    assert len(await editor.ask("documentSymbol")) > 0
    assert (await editor.ask("foldingRange"))[0] == {"startLine": 0, "endLine": 3}


async def test_the_lens_compiles_on_click(editor):
    editor.open(CARD)
    [lens] = await editor.ask("codeLens")
    assert "3/120 nodes" in lens["command"]["title"]
    await editor.command(lens["command"]["command"], *lens["command"]["arguments"])
    assert (editor.folder / "card.program.json").exists()


async def test_rename_and_its_refusal(editor):
    editor.open(CARD)
    at = editor.after("{= n")
    edits = (await editor.ask("rename", position=at, newName="seats"))["changes"][editor.uri]
    assert editor.edited(edits) == CARD.replace('"n"', '"seats"').replace("{= n", "{= seats")
    with pytest.raises(JsonRpcException, match="`plan`"):
        await editor.ask("rename", position=at, newName="plan")
    assert editor.client.log_messages == []


async def test_fixes_and_formatting_keep_crlf(editor):
    source = CARD.replace("\n", "\r\n")
    editor.open(source.replace("==", "===").replace('"max"', '"maximum"'))
    [quick] = await editor.ask(
        "codeAction", range=editor.range_of("==="), context={"diagnostics": [], "only": ["quickfix"]}
    )
    assert editor.edited(quick["edit"]["changes"][editor.uri]) == source.replace('"max"', '"maximum"')
    [every] = await editor.ask(
        "codeAction", range=editor.range_of("{"), context={"diagnostics": [], "only": ["source.fixAll"]}
    )
    assert editor.edited(every["edit"]["changes"][editor.uri]) == source
    formatted = editor.edited(await editor.ask("formatting", options=OPTIONS))
    assert formatted.startswith('{\r\n  "title"')
    assert formatted.count("\n") == formatted.count("\r\n") and "\r\n\r\n" not in formatted


async def test_a_preview_follows_the_unsaved_buffer(start):
    editor = await start({"window": {"showDocument": {"support": True}}})
    editor.open(CARD)
    url = (await editor.command("dsh-lsp.preview", editor.uri))["url"]
    editor.replace('"T"', '"Unsaved title"')
    await editor.settle()
    assert [shown.uri for shown in editor.client.shown_documents] == [url]
    with build_opener(ProxyHandler({})).open(url) as page:
        assert b"Unsaved title" in page.read()
