"""`workspace/diagnostic`."""

import pytest

from tests.cards import SLIDER, card, text

GOOD, BROKEN = card(SLIDER, text("{= n }")), card(SLIDER, text("合计 {= n + nn }"))


class Problems:
    """What an editor shows, if it keeps asking."""

    def __init__(self, editor):
        self.editor, self.ids, self.codes = editor, {}, {}

    def pull(self):
        previous = [{"uri": uri, "value": value} for uri, value in self.ids.items() if value]
        self.reports = self.editor.request("workspace/diagnostic", previousResultIds=previous)["items"]
        for report in self.reports:
            self.ids[report["uri"]] = report.get("resultId")
            if report["kind"] == "full":
                self.codes[report["uri"].rpartition("/")[2]] = [found["code"] for found in report["items"]]
        return {name: codes for name, codes in self.codes.items() if codes}


def write(editor, name, content):
    (path := editor.folder / name).parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode())


def only_report(editor):
    [report] = [each for each in editor.request("workspace/diagnostic", previousResultIds=[])["items"] if each["items"]]
    return report


def test_closed_files_are_followed_on_disk(pulling):
    for name in ("a.dsh.json", "deep/b.dsh.jsonl", "node_modules/c.dsh.json", "other.json"):
        write(pulling, name, BROKEN)
    problems = Problems(pulling)
    assert problems.pull() == {"a.dsh.json": ["unknown-name"], "b.dsh.jsonl": ["unknown-name"]}
    assert problems.reports[0]["items"][0]["range"]["start"] == {"line": 0, "character": BROKEN.index("nn")}
    problems.pull()
    assert [(report["kind"], report["version"]) for report in problems.reports] == [("unchanged", None)] * 2

    write(pulling, "a.dsh.json", GOOD)
    (pulling.folder / "deep/b.dsh.jsonl").rename(pulling.folder / "moved.dsh.jsonl")
    pulling.notify("workspace/didChangeWatchedFiles", changes=[{"uri": problems.reports[0]["uri"], "type": 2}])
    assert problems.pull() == {"moved.dsh.jsonl": ["unknown-name"]}
    assert pulling.heard["workspace/diagnostic/refresh"]


def test_closed_markdown_counts_if_it_holds_a_card(pulling):
    for name in ("skill/SKILL.md", "old/a.mdx"):
        write(pulling, name, f"```dsh\n{BROKEN}\n```\n")
    write(pulling, "README.md", '```json\n{"a": }\n```\n')
    write(pulling, "dsh-lsp.toml", 'exclude = ["old/"]')
    problems = Problems(pulling)
    assert problems.pull() == {"SKILL.md": ["unknown-name"]}
    assert len(problems.reports) == 1
    write(pulling, "skill/SKILL.md", "No card any more.")
    assert problems.pull() == {}


def test_settings_apply_and_a_bad_one_hides_nothing(pulling):
    write(pulling, "a/dsh-lsp.toml", "not toml")
    write(pulling, "a/a.dsh.json", BROKEN)
    write(pulling, "b.json", BROKEN)
    problems = Problems(pulling)
    assert list(problems.pull()) == ["a.dsh.json"]
    pulling.notify("workspace/didChangeConfiguration", settings={"dsh-lsp": {"include": ["b.json"]}})
    assert list(problems.pull()) == ["a.dsh.json", "b.json"]
    write(pulling, "dsh-lsp.toml", 'exclude = ["a/"]')
    assert list(problems.pull()) == ["b.json"]


def test_an_open_buffer_stands_for_its_file_until_it_is_closed(pulling):
    write(pulling, "card.dsh.json", BROKEN)
    problems = Problems(pulling)
    pulling.open(GOOD)
    assert problems.pull() == {}
    pulling.close()
    assert problems.pull() == {"card.dsh.json": ["unknown-name"]}
    assert len(pulling.ask("diagnostic")["items"]) == 1

    pulling.open(f"```json\n{BROKEN}\n```\n", "unsaved.md")
    assert "unsaved.md" in problems.pull()
    pulling.close()
    assert "unsaved.md" not in problems.pull()


def test_typing_is_answered_while_the_workspace_is_checked(pulling):
    for number in range(100):
        write(pulling, f"{number}.dsh.json", BROKEN)
    pulling.open(GOOD)
    asked = {"id": "workspace", "method": "workspace/diagnostic", "params": {"previousResultIds": []}}
    pull = {"id": "typing", "method": "textDocument/diagnostic", "params": {"textDocument": {"uri": pulling.uri}}}
    pulling.connection.send(asked, pulling.change("{= n", "{= n * 2"), pull)
    assert pulling.connection.reply_to("typing")["items"] == []
    assert "workspace" not in pulling.connection.replies
    assert len(pulling.connection.reply_to("workspace")["items"]) == 101


@pytest.mark.parametrize("codec", ["gbk", "utf-16"])
def test_a_card_in_another_encoding_is_reported_whether_open_or_closed(pulling, codec):
    (path := pulling.folder / "card.dsh.json").write_bytes(BROKEN.encode(codec))
    (pulling.folder / "README.md").write_bytes("没有卡片".encode(codec))
    report = only_report(pulling)
    assert "UTF-8" in report["items"][0]["message"]
    assert pulling.request("textDocument/diagnostic", textDocument={"uri": path.as_uri()})["items"] == report["items"]
    pulling.open(GOOD)
    assert pulling.ask("diagnostic")["items"] == report["items"]
    write(pulling, path.name, GOOD)
    pulling.save()
    assert pulling.ask("diagnostic")["items"] == []


def test_a_bom_takes_no_column(pulling):
    write(pulling, "card.dsh.json", "\ufeff" + BROKEN)
    report = only_report(pulling)
    assert report["items"][0]["range"]["start"] == {"line": 0, "character": BROKEN.index("nn")}


def test_nothing_is_imported_from_the_working_folder(start, tmp_path, monkeypatch):
    for name in ("select", "json", "types", "hashlib", "dsh_lsp", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text("open('imported', 'w').close()")
    (tmp_path / "card.dsh.json").write_text(BROKEN, encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        editor = start({"textDocument": {"diagnostic": {}}})
    assert Problems(editor).pull() == {"card.dsh.json": ["unknown-name"]}
    assert not (tmp_path / "imported").exists()
