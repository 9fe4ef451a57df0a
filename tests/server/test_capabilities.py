"""A client gets only what it has said that it can take."""

import pytest
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

from tests.cards import PLAN, SLIDER, card, text
from tests.programs import DSH_LSP
from tests.server.editor import Refused

CARD = card(SLIDER, PLAN, '{"kind": "box", "children": [' + text("{= '**`' + n }", "plan === 'pro'") + "]}")


def test_a_client_of_the_first_protocol(start):
    editor = start({"workspace": {"applyEdit": True}})
    editor.open(CARD)
    assert editor.offers["codeActionProvider"] is editor.offers["renameProvider"] is True

    symbols = editor.ask("documentSymbol")
    assert [(each["name"], each.get("containerName")) for each in symbols[:3]] == [
        ("T", None),
        ("n", "T"),
        ("plan", "T"),
    ]
    assert all(each["kind"] <= 18 and each["location"]["uri"] == editor.uri for each in symbols)
    items = editor.ask("completion", position=editor.after("=== '"))["items"]
    assert [(item["kind"], type(item["documentation"])) for item in items] == [(12, str), (12, str)]
    hover = editor.ask("hover", position=editor.after("`' "))["contents"]
    assert hover == {"kind": "plaintext", "value": "'**`' + n: text\n\nAt the start: \"**`3\""}

    [command] = editor.actions("===", "quickfix")
    editor.command(command["command"], *command["arguments"])
    assert editor.applied(editor.heard["workspace/applyEdit"][0]) == CARD.replace("===", "==")
    editor.replace('"T"', '"Title"')
    with pytest.raises(Refused, match="has changed"):
        editor.command(command["command"], *command["arguments"])


def test_a_client_of_a_later_protocol_with_tastes_of_its_own(start):
    capabilities = {
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True, "symbolKind": {"valueSet": [13, 19, 27]}},
        "completion": {
            "completionItem": {"documentationFormat": ["html", "markdown", "plaintext"]},
            "completionItemKind": {"valueSet": [1, 20, 99]},
        },
        "hover": {"contentFormat": ["plaintext", "markdown"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["refactor", "future"]}}},
        "publishDiagnostics": {"tagSupport": {"valueSet": [1, 2, 3]}},
        "semanticTokens": {"requests": {}, "tokenTypes": ["variable"], "tokenModifiers": [], "formats": ["future"]},
    }
    editor = start({"textDocument": capabilities, "general": {"positionEncodings": ["utf-7"]}}, trace="loud")
    editor.open(CARD)
    [root] = editor.ask("documentSymbol")
    assert [root["kind"], *(child["kind"] for child in root["children"])] == [19, 13, 13, 19]
    items = editor.ask("completion", position=editor.after("=== "))["items"]
    assert {(item["kind"], item["documentation"]["kind"]) for item in items} == {(20, "markdown"), (1, "markdown")}
    assert editor.ask("hover", position=editor.after('"sli'))["contents"]["kind"] == "plaintext"
    assert editor.offers["semanticTokensProvider"]["legend"]["tokenTypes"] == ["variable"]
    assert editor.ask("semanticTokens/full")["data"][2::5] == [len("n"), len("plan")]
    assert editor.actions("===")[0].keys() == {"title", "edit", "diagnostics"}


@pytest.mark.filterwarnings("error::pytest_lsp.LspSpecificationWarning")
async def test_another_implementation_of_the_protocol_reads_every_answer():
    client = await ClientServerConfig([DSH_LSP, "server"]).start()
    await client.initialize_session(types.InitializeParams(client_capabilities("visual-studio-code")))
    item = types.TextDocumentItem("untitled:a", "dsh", 1, CARD.replace(", ", ",\n"))
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    document, whole = types.TextDocumentIdentifier(item.uri), types.Range(types.Position(0, 0), types.Position(99, 0))
    answers = [
        (await client.text_document_completion_async(types.CompletionParams(document, types.Position(2, 1)))).items,
        await client.text_document_document_symbol_async(types.DocumentSymbolParams(document)),
        await client.text_document_folding_range_async(types.FoldingRangeParams(document)),
        await client.text_document_inlay_hint_async(types.InlayHintParams(document, whole)),
        await client.text_document_code_lens_async(types.CodeLensParams(document)),
        (await client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(document))).data,
        await client.text_document_code_action_async(
            types.CodeActionParams(document, whole, types.CodeActionContext([]))
        ),
        client.diagnostics[item.uri],
    ]
    await client.shutdown_session()
    await client.stop()
    assert all(answers)
