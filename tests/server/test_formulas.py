"""Cards with formulas, through the protocol. `tests/ide` has the details."""

import json

import pytest

import dsh_lsp
from tests.cards import SLIDER, card, text

CARD = card(SLIDER, text("合计 {= fixed(half * 3, 2) }"), extra='"let": {"half": "n / 2"}, ')


@pytest.mark.parametrize(
    ("form", "place"),
    [
        ("%s", {"name": "card.dshx.json"}),
        ("%s", {"uri": "untitled:one", "language": "dshx"}),
        ("\n%s\n", {"name": "cards.dshx.jsonl"}),
        ("1. A\r\n\r\n   ```dshx\r\n   %s\r\n   ```\r\n", {"name": "SKILL.md", "language": "skill"}),
    ],
    ids=["file", "untitled", "lines", "fence"],
)
def test_every_feature_wherever_the_card_is(editor, form, place):
    editor.open(form % CARD, **place)
    at = editor.after("fixed(ha")
    assert editor.pushed() == []
    assert {"half", "money"} <= {item["label"] for item in editor.ask("completion", position=at)["items"]}
    signature = editor.ask("signatureHelp", position=editor.after("* 3, "))
    assert (signature["signatures"][0]["label"], signature["activeParameter"]) == ("fixed(x, digits)", 1)
    assert "At the start: 1.5" in editor.ask("hover", position=at)["contents"]["value"]
    assert editor.ask("definition", position=at)["range"]["start"] == editor.after('"let": {"')
    assert len(editor.ask("references", position=at, context={"includeDeclaration": True})) == 2
    assert editor.applied({"edit": editor.ask("rename", position=at, newName="part")}) == editor.text.replace(
        "half", "part"
    )
    assert [hint["label"] for hint in editor.ask("inlayHint", range=editor.range_of(CARD))] == ["= 1.5", '= "4.50"']
    [extraction] = editor.actions("half * 3", "refactor.extract")
    assert "{= fixed(formula1, 2) }" in editor.applied(extraction)
    assert editor.command("dsh-lsp.expand", editor.uri) == {"text": dsh_lsp.expand(CARD), "diagnostics": []}


def test_a_refusal_to_expand_is_in_the_commands_result_and_not_among_the_documents_findings(editor):
    editor.open(CARD.replace("n / 2", "year(today())"), "card.dshx.json")
    result = editor.command("dsh-lsp.expand", editor.uri)
    assert (result["text"], "formula-limit" in [found["code"] for found in result["diagnostics"]]) == (None, True)
    assert "formula-limit" not in [found["code"] for found in editor.pushed()]


def test_a_plain_fence_beside_one_with_formulas_gains_nothing(editor):
    editor.open(f"```dshx\n{CARD}\n```\n```dsh\n{CARD}\n```\n", "both.md")
    assert {found["range"]["start"]["line"] for found in editor.pushed()} == {4}
    assert editor.command("dsh-lsp.expand", editor.uri, {"payload": 2})["text"] is None


def test_saving_writes_our_own_program(editor):
    (editor.folder / "dsh-lsp.toml").write_text("compile-on-save = true\n")
    editor.open(CARD, "card.dshx.json")
    editor.save()
    editor.replace("n / 2", "half")
    editor.save()
    program = json.loads((editor.folder / "card.program.json").read_bytes())
    assert program == dsh_lsp.compile(CARD, formulas=True).program
    assert editor.told == ["dsh-lsp: card.program.json is stale: card.dshx.json has errors"]
