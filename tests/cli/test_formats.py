"""The output formats of `check`."""

import re
from pathlib import Path

import pytest
from wcwidth import wcswidth

from tests.cards import card, text
from tests.cli.samples import CLEAN, HINTED, MISSPELT, UNFIXABLE, WARNED
from tests.cli.shell import posix_only

SNAPSHOTS = Path(__file__).parent / "snapshots"
STEERING = card('{"kind": "divider", "\\u001b[2J\\n::error::x\\r100%\u202e\x9b": 1}')


def test_full_format_matches_its_snapshot(dsh):
    """To renew it, in the snapshots folder: dsh-lsp check order.dsh.json > order.txt"""
    result = dsh("check", "order.dsh.json", cwd=SNAPSHOTS)
    assert result.out.splitlines() == (SNAPSHOTS / "order.txt").read_text(encoding="utf-8").splitlines()
    assert result.err.startswith("Checked 1 file: 3 errors, 1 warning and 1 hint. Fixable: ")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_markers_line_up_under_chinese_text_and_under_its_escapes(dsh, encoding):
    result = dsh(
        "check",
        "-",
        stdin=card(text("一共🧾é {= nobody } 元")).replace("é", "e\u0301"),
        env={"PYTHONIOENCODING": encoding},
    )
    source, markers = result.out.splitlines()[3:5]
    assert ("一共" if encoding == "utf-8" else "\\u4e00\\u5171") in source
    assert markers.index("^") == wcswidth(source[: source.index("nobody")])
    assert markers.count("^") == len("nobody")


def test_concise_format_is_a_line_for_each_finding(dsh):
    dsh.write({"a.dsh.json": MISSPELT, "b.dsh.json": WARNED})
    first, second = dsh("check", "--format", "concise").out.splitlines()
    assert first.startswith(f"a.dsh.json:1:{MISSPELT.index('txt')}: error[unknown-kind]: ")
    assert re.match(r"b\.dsh\.json:1:\d+: warning\[wrong-delimiter\]: ", second)


def test_json_format_has_the_documented_fields(dsh):
    dsh.write({"a.dsh.json": MISSPELT, "b.dsh.json": card(text("🧾 {= nobody }"))})
    result = dsh("check", "--format", "json")
    misspelt, unknown = result.json
    region = {"line": 1, "column": MISSPELT.index("txt"), "endLine": 1, "endColumn": MISSPELT.index("txt") + 5}
    assert misspelt.pop("message")
    assert misspelt == region | {
        "file": "a.dsh.json",
        "pointer": "/controls/0/kind",
        "code": "unknown-kind",
        "severity": "error",
        "help": "write `text`",
        "fix": {"title": "write `text`", "safe": True, "edits": [region | {"text": '"text"'}]},
    }
    assert dsh.read("b.dsh.json")[unknown["column"] - 1 : unknown["endColumn"] - 1] == "nobody"
    assert "fix" not in unknown
    assert result.err == ""


def test_machine_formats_are_whole_without_findings(dsh):
    assert dsh("check", "-", "--format", "json", stdin=CLEAN) == (0, "[]\n", "")
    assert dsh("check", "-", "--format", "sarif", stdin=CLEAN).json["runs"][0]["results"] == []


def test_github_format_names_files_from_the_top_of_the_checkout(dsh):
    dsh.write({"cards/a,1%.dsh.json": MISSPELT, "cards/b.dsh.json": HINTED})
    result = dsh("check", "--format", "github", cwd="cards", env={"GITHUB_WORKSPACE": str(dsh.folder)})
    error, notice = result.out.splitlines()
    column = MISSPELT.index("txt")
    place = f"file=cards/a%2C1%25.dsh.json,line=1,endLine=1,col={column},endColumn={column + 5}"
    assert error.startswith(f"::error {place},title=dsh-lsp (unknown-kind)::cards/a,1%25.dsh.json:1:{column}: ")
    assert error.endswith("%0Ahelp: write `text`")
    assert notice.startswith("::notice file=cards/b.dsh.json,")


def test_sarif_has_rule_help_and_fixes_that_apply(dsh):
    dsh.write({"my cards/订单.dsh.json": MISSPELT, "z.dsh.json": HINTED})
    log = dsh("check", "--format", "sarif").json
    (run,) = log["runs"]
    assert (log["version"], run["columnKind"]) == ("2.1.0", "unicodeCodePoints")
    misspelt, hinted = run["results"]
    rule = run["tool"]["driver"]["rules"][misspelt["ruleIndex"]]
    assert (rule["id"], misspelt["ruleId"], misspelt["level"]) == ("unknown-kind", "unknown-kind", "error")
    assert rule["shortDescription"]["text"] in rule["help"]["text"]
    assert "```json" in rule["help"]["markdown"]
    uri = misspelt["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert uri == "my%20cards/%E8%AE%A2%E5%8D%95.dsh.json"
    (edit,) = misspelt["fixes"][0]["artifactChanges"][0]["replacements"]
    start, end = edit["deletedRegion"]["startColumn"] - 1, edit["deletedRegion"]["endColumn"] - 1
    assert MISSPELT[:start] + edit["insertedContent"]["text"] + MISSPELT[end:] == CLEAN
    assert hinted["level"] == "note"
    assert "`{{ }}`" in hinted["message"]["text"].format()  # SARIF doubles braces as Python does.


def test_sarif_strings_have_no_placeholders_or_links_and_the_run_is_said_to_have_succeeded(dsh):
    (run,) = dsh("check", "-", "--format", "sarif", stdin=card('{"kind": "divider", "{0} [a](1)": 1}')).json["runs"]
    assert r"`{{0}} \[a\](1)`" in run["results"][0]["message"]["text"]
    strings = [
        text
        for rule in run["tool"]["driver"]["rules"]
        for part in ("shortDescription", "fullDescription", "help")
        for text in rule[part].values()
    ]
    assert any("{{=" in string for string in strings)
    assert [string for string in strings if re.search("[{}]", re.sub(r"\{\{|\}\}", "", string))] == []
    assert run["invocations"] == [{"executionSuccessful": True, "toolExecutionNotifications": []}]


def test_agent_format_is_one_text_at_the_end(dsh):
    result = dsh("check", "-", "--format", "agent", stdin=MISSPELT)
    assert (result.status, result.out.count("/controls/0/kind")) == (1, 1)


@pytest.mark.parametrize("format", ["full", "concise", "github", "agent"])
def test_users_text_cannot_steer_the_terminal_or_the_workflow(dsh, format):
    out = dsh("check", "-", "--stdin-filename", "a\n::warning::\x1b.json", "--format", format, stdin=STEERING).out
    assert "::error::x" in out
    assert not re.search("[\x1b\r\x9b\u202e]", out.replace("\r\n", "\n"))
    commands = [line for line in out.splitlines() if line.lstrip().startswith("::")]
    assert [line.count("file=a%0A%3A%3Awarning") for line in commands] == ([1] if format == "github" else [])


def test_colour_can_be_forced_in_a_pipe(dsh):
    assert "\x1b[1;31merror[unknown-name]" in dsh("check", "-", "--color", "always", stdin=UNFIXABLE).out


@posix_only
@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(dsh, env, coloured):
    dsh.write({"a.dsh.json": UNFIXABLE})
    running = dsh.start("check", terminal=True, env=env)
    assert running.finish() == 1
    assert "error[unknown-name]" in running.output
    assert ("\x1b[" in running.output) == coloured


@posix_only
def test_a_long_run_shows_progress_on_a_terminal_and_wipes_it(dsh):
    running = dsh.start("check", "-", "--stdin-filename", "a.jsonl", "--jobs", "1", terminal=True)
    running.until(lambda out: "payloads checked" in out, meanwhile=lambda: running.feed(f"{CLEAN}\n" * 50))
    assert running.finish() == 0
    assert re.search(r"checked, 0 errors\r +\rChecked [\d,]+ payloads in 1 file: no findings\.\r\n$", running.output)
