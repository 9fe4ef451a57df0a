"""Which documents get findings, where, and by which route."""

import json

import pytest

from tests.cards import SLIDER, card, in_source, text

MISSPELT = card(SLIDER, text("合计😀 \\u4e2d\\n {= n + nn }"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_and_edits_in_each_encoding(start, encoding):
    editor = start({"general": {"positionEncodings": [encoding]}})
    assert editor.offers["positionEncoding"] == encoding
    for source in (MISSPELT, in_source(MISSPELT), "\ufeff" + MISSPELT.replace(", ", ",\r\n")):
        editor.open(source)
        assert [editor.marked(found) for found in editor.pushed()] == ["nn"]
        editor.replace("nn", "n")
        assert editor.pushed() == []


def test_a_client_that_pulls_is_not_pushed_to(editor, pulling):
    assert "diagnosticProvider" not in editor.offers
    pulling.open(MISSPELT)
    assert [found["code"] for found in (pulling.ask("diagnostic"))["items"]] == ["unknown-name"]
    assert pulling.pushed() is None


def test_line_separators_in_a_string_do_not_corrupt_the_text(editor):
    editor.open(card(text("a\u2028b\u0085c"), "\n" + text("{= oops }")))
    editor.replace("oops", "1 + 1")
    assert editor.pushed() == []


def test_findings_keep_the_clients_spelling_of_a_uri_and_close_with_their_tab(editor):
    editor.open(MISSPELT, uri="file:///c%3A/a%20b/%E5%8D%A1.dsh.json")
    assert editor.codes() == ["unknown-name"]
    editor.close()
    assert editor.pushed() == []


def test_an_untitled_buffer_with_no_workspace(start):
    editor = start(rootUri=None, initializationOptions={"compile-on-save": True})
    editor.open(MISSPELT, uri="untitled:Untitled-1")
    assert editor.codes() == ["unknown-name"]
    editor.replace("nn", "n")
    editor.save()
    assert editor.command("dsh-lsp.compile", editor.uri)["program"]["v"] == 7
    assert editor.told == editor.heard["window/logMessage"] == []


@pytest.mark.parametrize("uri", ["file:///a%00b.dsh.json", "file://[x/a.dsh.json"])
def test_a_uri_that_can_name_no_file(pulling, uri):
    assert pulling.request("textDocument/diagnostic", textDocument={"uri": uri})["items"] == []
    pulling.open("{", uri=uri)
    assert pulling.ask("diagnostic")["items"]


def test_other_json_hears_nothing(editor):
    for source in ('{"name": "app",}', json.dumps({"title": "Form", "controls": [{"type": "x"}], "options": []})):
        editor.open(source, "package.json")
        assert editor.pushed() is None
        assert not editor.ask("completion", position=editor.position(1))["items"]
        assert editor.ask("formatting", options={"tabSize": 2, "insertSpaces": True}) is None


def test_an_open_quote_in_other_json_gets_no_keys_of_a_card(editor):
    editor.open('{"\n}', "package.json")
    assert not editor.ask("completion", position=editor.position(2))["items"]


def test_markdown_and_json_lines(editor):
    editor.open(f"# 技能\n\n> ```json\n> {MISSPELT}\n> ```\n", "SKILL.md", language="markdown")
    assert [editor.marked(found) for found in editor.pushed()] == ["nn"]
    editor.open(f"{card(text('fine'))}\n{MISSPELT}\n", "output.dsh.jsonl")
    assert [editor.marked(found) for found in editor.pushed()] == ["nn"]


@pytest.mark.parametrize("language", ["skill", "prompt", "instructions", "chatagent", "mdx"])
def test_the_languages_that_are_markdown(editor, language):
    editor.open(f"# Skill\n\n```json\n{MISSPELT}\n```\n", uri="untitled:Untitled-1", language=language)
    assert editor.codes() == ["unknown-name"]


def test_a_burst_of_edits_is_not_answered_one_by_one(editor):
    editor.open(card(SLIDER, text("{= n * 100 }")))
    editor.settle()
    edits = [editor.change(str(number), str(number + 1)) for number in range(100, 129)]
    editor.connection.send(*edits, editor.change("{= n", "{= m"))
    assert "unknown-name" in editor.codes()
    versions = [params["version"] for params in editor.heard["textDocument/publishDiagnostics"]]
    assert versions[-1] == 30
    assert len(versions) < 10


def test_a_warning_about_a_missing_file_goes_when_the_file_comes(editor):
    picture = editor.folder / "a.png"
    options = [{"kind": "image", "title": "A", "src": str(picture)}, {"kind": "text", "title": "B"}]
    editor.open(json.dumps({"title": "Pick", "options": options}))
    assert "doubtful-media" in editor.codes()
    picture.write_bytes(b"png")
    published = editor.heard["textDocument/publishDiagnostics"]
    editor.connection.wait_until(lambda: "doubtful-media" not in str(published[-1]))
