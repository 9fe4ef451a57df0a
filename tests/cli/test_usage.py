"""Exit codes, standard input, flags that do not go together, and what start-up loads."""

import sys

import pytest

from dsh_lsp import __version__
from tests.cli.samples import CLEAN, HINTED, MISSPELT, THREE_REPLIES, WARNED


@pytest.mark.parametrize(
    ("source", "flags", "status"),
    [(MISSPELT, [], 1), (WARNED, [], 0), (WARNED, ["--strict"], 1), (HINTED, ["--strict"], 0)],
    ids=["error", "warning", "strict warning", "strict hint"],
)
def test_exit_status(dsh, source, flags, status):
    result = dsh("check", "-", *flags, stdin=source)
    assert result.status == status
    assert "--> <stdin>:1:" in result.out


def test_a_clean_card_prints_only_the_summary(dsh):
    assert dsh("check", "-", stdin=CLEAN) == (0, "", "Checked 1 file: no findings.\n")


def test_an_unreadable_path_decides_the_status_but_does_not_stop_the_rest(dsh):
    dsh.write({"b.dsh.json": MISSPELT})
    result = dsh("check", "gone.dsh.json", "x" * 5000, "b.dsh.json")
    assert (result.status, result.out.count("error[unknown-kind]")) == (2, 1)
    missing, too_long, summary = result.err.splitlines()
    assert missing == "error: cannot read gone.dsh.json: No such file or directory"
    assert too_long.startswith("error: cannot read xxx")
    assert summary.startswith("Checked 1 file: 1 error.")


def test_flags_may_stand_between_paths(dsh):
    dsh.write({"a.json": WARNED, "b.json": MISSPELT})
    assert dsh.findings("a.json", "--strict", "b.json") == ["a.json wrong-delimiter", "b.json unknown-kind"]


def test_tool_overrides_the_keys(dsh):
    assert "/questions missing-field" in dsh.findings(
        "-", "--tool", "ask_user_question", stdin=THREE_REPLIES, fields=("pointer", "code")
    )


def test_the_name_of_standard_input_gives_its_form_and_settings(dsh):
    dsh.write({"docs/dsh-lsp.toml": "max-replies = 2"})
    found = dsh.findings("-", "--stdin-filename", "docs/a.md", stdin=f"Ask:\n\n```json\n{THREE_REPLIES}\n```\n")
    assert found == ["docs/a.md wrong-length"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "report every mistake"),
        ("check --frmat json", "`dsh-lsp check` does not take '--frmat'"),
        ("run a.json b.json", "`dsh-lsp run` does not take 'b.json'"),
        ("check --jobs 0", "must be a whole number, from 1"),
        ("check --unsafe-fixes", "goes with --fix or --diff"),
        ("check --diff --format json", "--diff prints only a diff"),
        ("check --statistics --format sarif", "--statistics prints text"),
        ("check --watch -", "cannot follow standard input"),
        ("check", "no files found in ."),
    ],
)
def test_bad_usage(dsh, words, message):
    result = dsh(*words.split())
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_an_empty_path_is_not_the_current_folder(dsh):
    assert dsh("check", "--fix", "") == (2, "", "error: a path is empty\n")


def imported(dsh, *words):
    result = dsh(*words, command=(sys.executable, "-X", "importtime", "-m", "dsh_lsp"))
    assert result.status == 0
    return result.out, {line.rpartition("|")[2].strip().partition(".")[0] for line in result.err.splitlines()}


def test_checking_one_card_loads_nothing_that_it_does_not_need(dsh):
    dsh.write({"a.dsh.json": CLEAN})
    _, packages = imported(dsh, "check", "a.dsh.json")
    assert "dsh_lsp" in packages
    unneeded = {"pygls", "lsprotocol", "yaml", "zstandard", "watchfiles", "markdown_it", "pathspec", "multiprocessing"}
    assert packages & unneeded == set()


def test_the_version_does_not_load_the_compiler(dsh):
    out, packages = imported(dsh, "--version")
    assert out.strip() == f"dsh-lsp {__version__}"
    assert packages & {"pydantic", "lark"} == set()


@pytest.mark.parametrize("command", ["check", "run"])
@pytest.mark.parametrize("date", ["2026-02-30", "2026/1/5", "20260105", "2026-W02-1", "today"])
def test_today_takes_only_an_iso_date(dsh, command, date):
    result = dsh(command, "-", "--today", date)
    assert (result.status, "must be a real date, written as YYYY-MM-DD" in result.err) == (2, True)
