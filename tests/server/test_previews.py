"""Previews follow their document through edits, settings, the disk and renames."""

import json
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.cards import card, text

CHANGED = "dsh-lsp/previewChanged"


def titled(title):
    return card(text("Hello")).replace('"T"', f'"{title}"')


def next_view(editor):
    editor.connection.wait_until(lambda: editor.heard[CHANGED])
    return editor.heard[CHANGED].pop(0)


def shown_title(update):
    [drawable] = json.loads(update)["view"]["drawables"].values()
    return drawable["program"]["title"]


def fetch(url):
    with build_opener(ProxyHandler({})).open(url) as page:
        return page.read().decode()


@pytest.fixture(autouse=True)
def close_panels(request):
    client = request.getfixturevalue("pulling" if "pulling" in request.fixturenames else "editor")
    yield
    client.command("dsh-lsp.closePreview", client.uri)


def test_a_preview_follows_the_unsaved_buffer(editor):
    editor.open(titled("Saved"))
    url = editor.command("dsh-lsp.preview", editor.uri)["url"]
    editor.replace("Saved", "Unsaved title")
    editor.settle()
    assert [shown["uri"] for shown in editor.heard["window/showDocument"]] == [url]
    assert "Unsaved title" in fetch(url)


def test_diagnostics_go_first_and_a_closed_panel_costs_nothing(pulling):
    pulling.open(titled("First"))
    assert "First" in pulling.command("dsh-lsp.preview", pulling.uri, {"embedded": True})["html"]
    pull = {"id": "pull", "method": "textDocument/diagnostic", "params": {"textDocument": {"uri": pulling.uri}}}
    pulling.connection.send(pulling.change("First", "Second"), pulling.change("Second", "Third"), pull)
    pulling.connection.reply_to("pull")
    assert pulling.heard[CHANGED] == []
    assert "Third" in next_view(pulling)["view"]
    pulling.replace("Third", "Fourth")  # With no pull at all.
    assert "Fourth" in next_view(pulling)["view"]
    pulling.command("dsh-lsp.closePreview", pulling.uri)
    pulling.replace("Fourth", "Fifth")
    pulling.settle()
    assert pulling.heard[CHANGED] == []


def test_a_panel_stays_on_its_card_when_another_comes_above_it(editor):
    editor.open("".join(f"```json\n{titled(title)}\n```\n" for title in ("One", "Two")), "SKILL.md")
    view = editor.command("dsh-lsp.view", editor.uri, {"position": editor.after("Two")})["view"]
    assert shown_title(view) == "Two"
    editor.replace("```json", f"```json\n{titled('Zero')}\n```\n```json")
    assert shown_title(next_view(editor)["view"]) == "Two"


def test_a_panel_follows_the_settings(editor):
    editor.open(card('{"kind": "image", "src": "http://example.com/a.png", "alt": "A"}'))
    assert json.loads(editor.command("dsh-lsp.view", editor.uri)["view"])["view"]["findings"]
    (editor.folder / "dsh-lsp.toml").write_text("allow-http-images = true\n")
    editor.notify("workspace/didChangeWatchedFiles", changes=[])
    assert not json.loads(next_view(editor)["view"])["view"]["findings"]


def test_previews_follow_a_closed_file_and_its_rename(editor):
    (path := editor.folder / "card.dsh.json").write_text(titled("Saved"))
    editor.open(titled("Dirty"))
    url = editor.command("dsh-lsp.preview", editor.uri)["url"]
    editor.command("dsh-lsp.view", editor.uri)
    editor.close()
    assert "Saved" in next_view(editor)["view"]

    renamed = path.rename(path.with_name("new.dsh.json"))
    editor.notify("workspace/didRenameFiles", files=[{"oldUri": editor.uri, "newUri": renamed.as_uri()}])
    editor.uri = renamed.as_uri()
    while next_view(editor)["uri"] != editor.uri:  # The server may have seen the old file go first.
        pass
    renamed.write_text(titled("Changed on disk"))  # Nobody tells the server.
    while "Changed on disk" not in next_view(editor)["view"]:
        pass
    assert "Changed on disk" in fetch(url)
    renamed.unlink()
    editor.notify("workspace/didChangeWatchedFiles", changes=[{"uri": editor.uri, "type": 3}])
    assert "cannot read" in next_view(editor)["view"]
