"""Each editor feature, once through the protocol. `tests/ide` has the details."""

import pytest

from tests.cards import PLAN, SLIDER, card, text
from tests.server.editor import Refused

CARD = card("\n" + SLIDER, "\n" + PLAN, "\n" + text("😀 {= n * 2 }", "plan == 'pro'") + "\n")
OPTIONS = {"tabSize": 8, "insertSpaces": False}


def test_completion(editor, pulling):
    for client, value in ((editor, "${1:Text}"), (pulling, "Text")):  # Only the first takes snippets.
        client.open(card('{"kind": "badge", "te"}'))
        items = client.ask("completion", position=client.after('"te'))["items"]
        item = next(item for item in items if item["label"] == "text")
        assert client.edited([item["textEdit"]]) == card('{"kind": "badge", "text": "' + value + '"}')
        assert "required" in str(item["documentation"])


def test_reading(editor):
    editor.open(CARD)
    at, whole = editor.after("{= n"), editor.range_of(CARD)
    assert "from 0 to 10" in editor.ask("hover", position=at)["contents"]["value"]
    assert editor.ask("definition", position=at)["range"]["start"] == editor.after('"id": "')
    assert len(editor.ask("references", position=at, context={"includeDeclaration": False})) == 1
    assert [editor.marked(found) for found in editor.ask("documentHighlight", position=at)] == ["n", "n"]
    assert any("6" in hint["label"] for hint in editor.ask("inlayHint", range=whole))
    assert editor.ask("semanticTokens/full")["data"][:3] == [3, editor.after("😀 ")["character"], 2]
    assert len(editor.ask("documentSymbol")) > 0
    assert editor.ask("foldingRange")[0] == {"startLine": 0, "endLine": 3}


def test_the_lens_compiles_on_click(editor):
    editor.open(CARD)
    [lens] = editor.ask("codeLens")
    assert "3/120 nodes" in lens["command"]["title"]
    editor.command(lens["command"]["command"], *lens["command"]["arguments"])
    assert (editor.folder / "card.program.json").exists()


def test_rename_and_its_refusal(editor):
    editor.open(CARD)
    at = editor.after("{= n")
    edits = editor.ask("rename", position=at, newName="seats")["changes"][editor.uri]
    assert editor.edited(edits) == CARD.replace('"n"', '"seats"').replace("{= n", "{= seats")
    with pytest.raises(Refused, match="`plan`"):
        editor.ask("rename", position=at, newName="plan")


def test_fixes_and_formatting_keep_crlf(editor):
    source = CARD.replace("\n", "\r\n")
    editor.open(source.replace("==", "===").replace('"max"', '"maximum"'))
    [quick] = editor.actions("===", "quickfix")
    assert editor.applied(quick) == source.replace('"max"', '"maximum"')
    [every] = editor.actions("{", "source.fixAll")
    assert editor.applied(every) == source
    formatted = editor.edited(editor.ask("formatting", options=OPTIONS))
    assert formatted.startswith('{\r\n  "title"')
    assert formatted.count("\n") == formatted.count("\r\n") and "\r\n\r\n" not in formatted
