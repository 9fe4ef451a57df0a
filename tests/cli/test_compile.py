"""`dsh-lsp compile`."""

import json
import os

import pytest

import dsh_lsp
from tests.cli.samples import CLEAN, MISSPELT, THREE_REPLIES, WARNED
from tests.cli.shell import posix_only

PROGRAM = dsh_lsp.compile(CLEAN).program


def test_one_file_gives_its_program_on_stdout_and_its_findings_on_stderr(dsh):
    dsh.write({"a.dsh.json": WARNED})
    result = dsh("compile", "a.dsh.json")
    assert (result.status, result.json) == (0, dsh_lsp.compile(WARNED).program)
    assert result.err.startswith("warning[wrong-delimiter]")
    assert dsh.files() == ["a.dsh.json"]


def test_an_error_gives_no_program(dsh):
    result = dsh("compile", "-", "--format", "json", stdin=MISSPELT)
    assert result[:2] == (1, "")
    assert [found["code"] for found in json.loads(result.err)] == ["unknown-kind"]


def test_json_lines_give_a_line_for_each_program(dsh):
    dsh.write({"a.jsonl": f"{CLEAN}" + "\n" * 300 + f"{MISSPELT}\n{THREE_REPLIES}\n"})
    result = dsh("compile", "a.jsonl")
    assert result.status == 1
    assert "--> a.jsonl:301:" in result.err
    assert list(map(json.loads, result.out.splitlines())) == [PROGRAM, dsh_lsp.compile(THREE_REPLIES).program]


def test_a_bad_file_keeps_its_last_program_and_does_not_stop_the_rest(dsh):
    dsh.write({"a.dsh.json": MISSPELT, "a.program.json": "old", "b/c.dsh.json": CLEAN, "d.dsh.jsonl": CLEAN})
    result = dsh("compile", "--write")
    assert result[:2] == (1, "")
    assert result.err.endswith("1 program written, 0 up to date.\n")
    assert (dsh.read("a.program.json"), json.loads(dsh.read("b/c.program.json"))) == ("old", PROGRAM)
    assert len(dsh.files()) == 5


def test_out_dir_mirrors_the_tree(dsh):
    dsh.write({"cards/a.dsh.json": CLEAN, "cards/deep/b.dsh.json": CLEAN})
    assert dsh("compile", "cards", "--out-dir", "flag").status == 0
    dsh.write({"dsh-lsp.toml": "out-dir = 'setting'"})
    assert dsh("compile", "--write", "b.dsh.json", cwd="cards/deep").status == 0
    programs = [name for name in dsh.files() if name.endswith(".program.json")]
    assert programs == ["flag/a.program.json", "flag/deep/b.program.json", "setting/cards/deep/b.program.json"]


def test_check_fails_on_a_missing_or_stale_program_but_not_on_its_layout(dsh):
    stale = json.dumps(PROGRAM | {"title": "Old"})
    dsh.write({f"{name}.dsh.json": CLEAN for name in "abc"})
    dsh.write({"b.program.json": stale, "c.program.json": json.dumps(PROGRAM, indent=8).replace("\n", "\r\n")})
    os.utime(dsh.folder / "c.program.json", (0, 0))
    report = "a.program.json is missing\nb.program.json is stale\n2 programs stale, 1 up to date.\n"
    assert dsh("compile", "--check") == (1, "", report)
    assert dsh.read("b.program.json") == stale
    assert dsh("compile", "--write") == (0, "", "2 programs written, 1 up to date.\n")
    assert dsh("compile", "--check").status == 0
    assert (dsh.folder / "c.program.json").stat().st_mtime == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a.dsh.json a.json", "2 files found: add --write, --out-dir DIR or --check"),
        ("--write a.dsh.json a.json", "a.dsh.json and a.json would both compile to a.program.json"),
        ("--write -", "<stdin> has no program file"),
        ("notes.md", "notes.md holds no payload"),
        ("a.json --out-dir notes.md", "cannot write notes.md"),
    ],
)
def test_what_cannot_be_done_is_said(dsh, words, message):
    dsh.write({"a.dsh.json": CLEAN, "a.json": CLEAN, "notes.md": "# Notes"})
    result = dsh("compile", *words.split())
    assert result[:2] == (2, "")
    assert message in result.err


@posix_only
def test_a_program_replaces_only_a_plain_file_inside_the_tree(dsh):
    dsh.write({"precious": "mine", "tree/a.dsh.json": CLEAN, "tree/b.dsh.json": CLEAN})
    dsh.write({"tree/own/c.dsh.json": CLEAN, "tree/own/dsh-lsp.toml": "out-dir = '../..'"})
    (dsh.folder / "tree/a.program.json").symlink_to("../precious")
    os.mkfifo(dsh.folder / "tree/b.program.json")
    before = dsh.files()
    result = dsh("compile", "--write", "tree")
    assert (result.status, result.err.count("it leads outside"), result.err.count("not a regular file")) == (2, 2, 1)
    assert (dsh.files(), dsh.read("precious")) == (before, "mine")


@pytest.mark.parametrize("other", ["dup.json", "dup", "dup.dshx.json"])
def test_two_sources_never_share_a_program_even_in_separate_runs(dsh, other):
    dsh.write({"dup.dsh.json": CLEAN, other: THREE_REPLIES})
    result = dsh("compile", "--write", other)
    assert (result.status, len(dsh.files())) == (2, 2)
    assert f"dup.dsh.json and {other} would both compile to dup.program.json" in result.err


@posix_only
def test_a_program_never_replaces_a_source(dsh):
    cards = {"a.dsh.json": CLEAN, "b.dsh.json": CLEAN, "c.dsh.json": CLEAN, "c.program.json": CLEAN, "other.json": "{}"}
    dsh.write(cards)
    (dsh.folder / "a.program.json").symlink_to("a.dsh.json")
    (dsh.folder / "b.program.json").symlink_to("other.json")
    result = dsh("compile", "--write", ".", "c.program.json")
    assert (result.status, result.err.count("that would overwrite")) == (2, 3)
    assert {name: dsh.read(name) for name in cards} == cards


def test_one_fenced_payload_can_be_picked(dsh):
    fences = [MISSPELT, CLEAN, '{"kind": "divider"}']
    dsh.write({"a.md": "".join(f"```json\n{fence}\n```\n" for fence in fences)})
    result = dsh("compile", "a.md", "--payload", "2")
    assert (result.status, result.json, result.err) == (0, PROGRAM, "")
    assert dsh("compile", "a.md", "--payload", "3") == (2, "", "error: payload 3 of a.md is a node, not a whole card\n")


def test_a_reply_with_several_payloads_gives_a_line_for_each_and_no_file(dsh):
    call = {"type": "tool_use", "name": "render_ui", "input": {"spec": json.loads(CLEAN)}}
    dsh.write({"reply.json": json.dumps({"role": "assistant", "content": [call, call]})})
    assert list(map(json.loads, dsh("compile", "reply.json").out.splitlines())) == [PROGRAM, PROGRAM]
    assert "it holds 2 payloads" in dsh("compile", "--write", "reply.json").err
    assert dsh.files() == ["reply.json"]
