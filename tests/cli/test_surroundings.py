"""Other encodings, odd names, and a system that says no."""

import os
import subprocess
from pathlib import Path

import pytest

from dsh_lsp.cli.inputs import InputFile
from dsh_lsp.cli.main import main
from dsh_lsp.workspace.files import MAX_BYTES
from tests.cards import card, text
from tests.cli.samples import CLEAN, MISSPELT
from tests.cli.shell import linux_only, posix_only
from tests.programs import DSH_LSP, require


def in_shell(script):
    """The command, where `"$@"` stands in this script."""
    return ("sh", "-c", script, "sh", DSH_LSP)


@pytest.fixture
def unprivileged():
    """The command, bound by file modes even if the tests run as root."""
    if os.getuid():
        return (DSH_LSP,)
    powers = "-dac_override,-dac_read_search"
    return (require("setpriv"), f"--bounding-set={powers}", f"--inh-caps={powers}", DSH_LSP)


def test_another_encoding_is_named(dsh):
    dsh.write({f"{name}.dsh.{form}": CLEAN.encode(name) for name in ("gbk", "utf-16") for form in ("json", "jsonl")})
    result = dsh("check")
    assert result[:2] == (2, "")
    assert [line.count("is not UTF-8") for line in result.err.splitlines()] == [1] * 4


def test_a_bom_and_line_ends_do_not_move_a_finding(dsh):
    broken = MISSPELT.replace(", ", ",\n", 1)
    dsh.write({"a.dsh.json": broken, "b.dsh.json": "\ufeff" + broken.replace("\n", "\r\n")})
    dsh.write({"c.dsh.json": MISSPELT, "d.dsh.json": "\ufeff" + MISSPELT})
    plain, windows, one_line, with_bom = dsh.findings(fields=("line", "column", "code"))
    assert (plain, one_line) == (windows, with_bom)


def test_a_huge_or_empty_file_gets_a_short_answer(dsh):
    dsh.write({"empty.dsh.json": "", "huge.dsh.json": b" " * (MAX_BYTES + 1)})
    result = dsh("check", "--format", "json")
    assert [(found["file"], found["code"]) for found in result.json] == [("empty.dsh.json", "invalid-json")]
    assert (result.status, result.err) == (2, "error: huge.dsh.json is too large: the limit is 16 MiB\n")


def test_odd_folder_names(dsh):
    folder = "我的 cards [1] 100% #&'é"
    dsh.write({f"{folder}/-a.dsh.json": MISSPELT, f"{folder}/dsh-lsp.toml": "out-dir = 'out'\nexclude = ['out']"})
    assert dsh("check", "--fix", "--", "-a.dsh.json", cwd=folder).status == 0
    assert dsh("compile", "--write", folder).status == 0
    assert f"{folder}/out/-a.program.json" in dsh.files()


@linux_only
@pytest.mark.parametrize(("format", "shown"), [("full", "\\udcff.dsh"), ("json", "\\udcff.dsh"), ("sarif", "%FF.dsh")])
def test_a_file_name_that_is_not_utf8(dsh, format, shown):
    dsh.write({os.fsdecode(b"\xff.dsh.json"): MISSPELT})
    assert shown in dsh("check", "--format", format).out


@pytest.mark.parametrize("words", ["compile -", "run - --format json", "check - --format json"])
def test_json_survives_a_legacy_code_page_and_a_lone_surrogate(dsh, words):
    source = card(text("é你🧾\\ud800")) if "check" not in words else card('{"kind": "é你🧾\\ud800"}')
    legacy = dsh(*words.split(), stdin=source, env={"PYTHONIOENCODING": "cp1252"})
    assert "\\u00e9\\u4f60" in legacy.out
    assert legacy.json == dsh(*words.split(), stdin=source).json


@posix_only
def test_read_only_and_unreadable_places(dsh, unprivileged):
    names = ["closed/a.dsh.json", "frozen.dsh.json", "open.dsh.json", "shelf/a.dsh.json"]
    dsh.write(dict.fromkeys(names, MISSPELT))
    modes = {"closed": 0, "frozen.dsh.json": 0o444, "shelf": 0o555}
    for name, mode in modes.items():
        (dsh.folder / name).chmod(mode)
    result = dsh("check", "--fix", command=unprivileged)
    for name in modes:
        (dsh.folder / name).chmod(0o755)
    assert result.status == 2
    assert result.err.splitlines()[:-1] == [
        "error: cannot read closed: Permission denied",
        "error: cannot write frozen.dsh.json: it is read-only",
        "error: cannot write shelf/a.dsh.json: Permission denied",
    ]
    assert list(map(dsh.read, dsh.files())) == [MISSPELT, MISSPELT, CLEAN, MISSPELT]


@posix_only
@pytest.mark.parametrize("words", ["check --fix a.dsh.json", "format a.dsh.json", "compile --write b.dsh.json"])
def test_a_write_that_fails_half_way_loses_nothing(dsh, words):
    """A limit on the size of files stands in for a full disk."""
    long = "long " * 300
    files = {
        "a.dsh.json": MISSPELT.replace("你好", long),
        "b.dsh.json": CLEAN.replace("你好", long),
        "b.program.json": '{"v": 7, "kind": "deliver", "title": "Old", "nodes": []}',
    }
    dsh.write(files)
    result = dsh(*words.split(), command=in_shell('ulimit -f 1; "$@"'), env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert result.status == 2
    assert ".json: File too large" in result.err
    assert {name: dsh.read(name) for name in dsh.files()} == files


@linux_only
@pytest.mark.parametrize("words", ["check -", "--help"])
def test_output_to_a_full_disk(dsh, words):
    with Path("/dev/full").open("wb") as full:
        result = dsh(*words.split(), stdin=MISSPELT, stdout=full)
        assert result == (2, "", "error: cannot write the output: No space left on device\n")
        assert dsh(*words.split(), stdin=MISSPELT, stdout=full, stderr=subprocess.STDOUT).status == 2


@pytest.mark.parametrize("words", ["check --jobs 2", "schema"])
def test_a_closed_pipe_ends_the_run_quietly(dsh, words):
    dsh.write({"a.dsh.jsonl": f"{CLEAN}\n" * 300 + f"{MISSPELT}\n" * 1200})
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        assert dsh(*words.split(), stdout=closed) == (2, "", "")


@posix_only
def test_closed_standard_streams_leave_the_exit_status(dsh):
    assert dsh("check", "-", command=in_shell('"$@" <&- >&- 2>&-')).status == 1


@posix_only
def test_a_current_folder_that_is_gone(dsh):
    result = dsh("check", command=in_shell('mkdir gone; cd gone; rmdir ../gone; "$@"'))
    assert result == (2, "", "error: cannot use the current folder: No such file or directory\n")


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [("gbk", "￥9,858.00 EUR5 -3 m^2 元"), ("cp1252", "¥9,858.00 €5 -3 m² \\u5143")],
)
def test_a_figure_stays_readable_in_a_legacy_code_page(dsh, encoding, shown):
    with (dsh.folder / "out").open("wb") as out:
        dsh("run", "-", stdin=card(text("¥9,858.00 €5 −3 m² 元")), env={"PYTHONIOENCODING": encoding}, stdout=out)
    assert shown in (dsh.folder / "out").read_text(encoding)


@pytest.mark.parametrize("words", ["check", "check --fix --format json", "check --accept-warnings", "compile --write"])
def test_a_crash_on_one_file_does_not_hide_the_findings_of_the_others(dsh, words, monkeypatch, capsys):
    analyse = InputFile.analyse
    monkeypatch.setattr(
        InputFile, "analyse", lambda source, *rest: analyse(source, *rest) if source.name[0] != "b" else 1 / 0
    )
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.chdir(dsh.folder)
    dsh.write({f"{name}.dsh.json": card(text(f"{{= {name * 9} }}")) for name in "abc"})
    assert main(words.split()) == 2
    output = "".join(capsys.readouterr())
    assert output.count("failed on b.dsh.json through a bug of its own; please report it (ZeroDivisionError") == 1
    assert ("aaaaaaaaa" in output, "ccccccccc" in output) == (True, True)


@pytest.mark.parametrize("words", ["run a.dsh.json", "preview a.dsh.json --html -", "expand a.dsh.json"])
def test_a_crash_in_any_command_is_one_line(dsh, words, monkeypatch, capsys):
    monkeypatch.setattr(InputFile, "analyse", lambda *arguments, **keywords: 1 / 0)
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.chdir(dsh.folder)
    dsh.write({"a.dsh.json": card(text("x"))})
    assert main(words.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "failed on a.dsh.json through a bug of its own" in line
