"""`--fix`, `--unsafe-fixes` and `--diff`."""

import os
import re
import stat
import subprocess

import pytest

from tests.cli.samples import CLEAN, LOG, MISSPELT, STRAY_FIELD, UNFIXABLE
from tests.cli.shell import posix_only
from tests.programs import require

LAID_OUT = '\ufeff{\r\n\t"title" : "“你好”",\r\n\t"controls": [\r\n\t\t{"kind":"txt",   "text":"\\u4e2d"}\r\n\t]\r\n}'
MARKDOWN = f'# Cards\r\n\r\n> ```json\r\n> {MISSPELT}\r\n> ```\r\n\r\n```json\r\n{{"other": "json",}}\r\n```\r\n'
LINES = f"{MISSPELT}\r\n\n{MISSPELT}\n" + f"{CLEAN}\n" * 299 + MISSPELT


def mended(text):
    return text.replace('"txt"', '"text"')


def test_fixes_change_nothing_else_in_any_form(dsh):
    files = {"a.dsh.json": LAID_OUT, "b.md": MARKDOWN, "c.dsh.jsonl": LINES}
    dsh.write(files)
    result = dsh("check", "--fix", *files)
    assert result == (0, "", "Made 5 fixes. Checked 304 payloads in 3 files: no findings.\n")
    assert {name: dsh.read(name) for name in dsh.files()} == {name: mended(text) for name, text in files.items()}


def test_unsafe_fixes_wait_to_be_asked_for_and_what_is_left_is_reported(dsh):
    dsh.write({"a.dsh.json": STRAY_FIELD, "b.dsh.jsonl": f"{MISSPELT}\n" * 300 + UNFIXABLE})
    os.utime(dsh.folder / "a.dsh.json", (0, 0))
    assert dsh.findings("--fix", fields=("line", "code")) == ["1 unknown-field", "301 unknown-name"]
    assert (dsh.folder / "a.dsh.json").stat().st_mtime == 0
    assert dsh("check", "--fix", "--unsafe-fixes", "a.dsh.json").status == 0
    assert dsh.read("a.dsh.json") == CLEAN


def test_a_diff_writes_nothing_and_git_can_apply_it(dsh):
    files = {"my cards/a.dsh.json": LAID_OUT, "b.dsh.jsonl": LINES, "c.dsh.json": CLEAN}
    dsh.write(files)
    result = dsh("check", "--diff")
    assert (result.status, result.err) == (1, "Would make 4 fixes, and leave 0 errors.\n")
    assert {name: dsh.read(name) for name in files} == files
    apply = [require("git"), "-c", "core.autocrlf=false", "apply", "-p0", "--whitespace=nowarn"]
    subprocess.run(apply, input=result.out.encode(), cwd=dsh.folder, check=True)
    assert {name: dsh.read(name) for name in files} == {name: mended(text) for name, text in files.items()}
    assert dsh("check", "--diff")[:2] == (0, "")


@pytest.mark.parametrize(("name", "source"), [("a.json", LAID_OUT), ("a.jsonl", LINES)], ids=["json", "lines"])
def test_fixed_standard_input_goes_to_standard_output(dsh, name, source):
    result = dsh("check", "--fix", "-", "--stdin-filename", name, stdin=source, env={"PYTHONIOENCODING": "cp1252"})
    assert result[:2] == (0, mended(source))
    assert dsh.files() == []


def test_findings_make_way_for_fixed_standard_input(dsh):
    result = dsh("check", "--fix", "-", stdin=UNFIXABLE)
    assert result[:2] == (1, UNFIXABLE)
    assert "error[unknown-name]" in result.err


def test_a_log_is_never_rewritten(dsh):
    dsh.write({"session.jsonl": LOG, "copy.dsh.jsonl": LOG})
    result = dsh("check", "--fix", "--unsafe-fixes")
    assert (result.status, result.out.count("error[unknown-kind]")) == (1, 2)
    assert "fixable" not in (result.out + result.err).lower()
    assert dsh.read("session.jsonl") == dsh.read("copy.dsh.jsonl") == LOG


def test_a_file_with_an_unreadable_line_is_left_whole(dsh):
    content = f"{MISSPELT}\n".encode() + CLEAN.encode("gbk")
    dsh.write({"a.dsh.jsonl": content})
    result = dsh("check", "--fix")
    assert (result.status, result.err) == (2, "error: a.dsh.jsonl is not UTF-8 (see line 2); save it as UTF-8\n")
    assert (dsh.folder / "a.dsh.jsonl").read_bytes() == content


def test_utf16_that_happens_to_be_valid_utf8_is_left_whole(dsh):
    content = UNFIXABLE.encode("utf-16-le")
    dsh.write({"a.dsh.json": content})
    result = dsh("check", "--fix")
    assert (result.status, (dsh.folder / "a.dsh.json").read_bytes()) == (1, content)
    assert "save it as UTF-8" in result.out


@posix_only
def test_a_link_is_followed_only_inside_the_tree(dsh):
    dsh.write({"outside.json": MISSPELT, "tree/inside.json": MISSPELT})
    (dsh.folder / "tree/in.dsh.json").symlink_to("inside.json")
    (dsh.folder / "tree/out.dsh.json").symlink_to("../outside.json")
    for path in ("tree", "tree/out.dsh.json"):
        result = dsh("check", "--fix", path)
        assert (result.status, result.out.count("error[unknown-kind]")) == (2, 1)
        assert "cannot write tree/out.dsh.json: it leads outside" in result.err
    assert (dsh.read("outside.json"), dsh.read("tree/inside.json")) == (MISSPELT, CLEAN)
    assert (dsh.folder / "tree/in.dsh.json").is_symlink()


@posix_only
def test_a_fixed_file_keeps_its_mode_and_owner(dsh):
    dsh.write({"a.dsh.json": MISSPELT})
    path, owner = dsh.folder / "a.dsh.json", os.getuid() or 4242  # Only root can give a file away.
    os.chown(path, owner, -1)
    path.chmod(0o640)
    assert dsh("check", "--fix").status == 0
    assert (stat.S_IMODE(path.stat().st_mode), path.stat().st_uid) == (0o640, owner)


def test_the_summary_promises_as_many_fixes_as_are_then_made(dsh):
    dsh.write({"a.dsh.json": '{"title": "T", "controls": [{"kind": "txet", "content": "{= 1 === 1 }",}]}'})
    promised = re.search(r"(\d+) [a-z ]*with --fix", dsh("check").err)[1]
    assert f"Made {promised} fixes" in dsh("check", "--fix").err
