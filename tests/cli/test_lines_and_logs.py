"""JSON Lines, session logs and `--statistics`."""

import json

import zstandard

from dsh_lsp.workspace.files import MAX_BYTES
from tests.cards import card, text
from tests.cli.samples import CLEAN, LOG, LOG_HEADER, MISSPELT, UNFIXABLE, WARNED, call_event

BY_CALL = ("file", "line", "callId", "pointer")


def frames(log):
    return b"".join(zstandard.compress(line.encode()) for line in log.splitlines(keepends=True))


def test_a_bad_line_does_not_stop_the_rest(dsh):
    other_tool = '{"name": "read_file", "arguments": {}}'
    with_separator = card(text("a\u2028b"))
    start = f"\ufeff{with_separator}\r\n\nnot json\n{other_tool}\n".encode()
    dsh.write({"a.dsh.jsonl": start + b'"\xff"\n' + b" " * MAX_BYTES + b"1\n" + MISSPELT.encode()})
    result = dsh("check", "--format", "json")
    assert {found["line"]: found["code"] for found in result.json} == {3: "invalid-json", 7: "unknown-kind"}
    assert result.status == 2
    assert result.err.splitlines() == [
        "error: a.dsh.jsonl:5 is not UTF-8; save it as UTF-8",
        "error: a.dsh.jsonl:6 is too large: the limit for a line is 16 MiB",
    ]


def test_lines_that_end_in_a_lone_carriage_return_get_the_cause(dsh):
    dsh.write({"a.dsh.jsonl": f"{CLEAN}\r{CLEAN}\r".encode()})
    result = dsh("check")
    assert result.status == 1
    assert "LF or CRLF line ends" in result.out


def test_a_log_reads_the_same_plain_in_one_frame_and_in_many(dsh):
    echo = json.dumps({"type": "assistant/message", "data": {"name": "render_ui", "arguments": "{"}}) + "\n"
    log = LOG + echo + call_event("other", "bash", "{") + '{"type": "turn/end"}\n' * 300
    log += call_event("late", "followup", '{"replies": []}')
    dsh.write({"a/session.jsonl": log, "b/session.jsonl.zstd": zstandard.compress(log.encode())})
    dsh.write({"c/session.v4.jsonl.zstd": frames(log)})
    calls = ["3 bad /spec/controls/0/kind", "306 late /replies"]
    assert dsh.findings(fields=BY_CALL) == [f"{name} {call}" for name in dsh.files() for call in calls]


def test_a_call_is_named_for_people_too(dsh):
    result = dsh("check", "-", "--stdin-filename", "s.jsonl.zstd", "--format", "concise", stdin=frames(LOG))
    assert result.out.rstrip().endswith("(call bad)")
    assert result.err == "Checked 2 payloads in 1 file: 1 error.\n"


def test_a_log_that_is_cut_off_is_read_up_to_the_cut(dsh):
    last = call_event("cut", "render_ui", MISSPELT).encode()
    dsh.write({"in-a-character/session.jsonl": LOG.encode() + last[: last.index("好".encode()) + 1]})
    dsh.write({"in-a-frame/session.jsonl.zstd": frames(LOG) + zstandard.compress(last)[:-9]})
    dsh.write({"in-a-line/session.jsonl": LOG.encode() + last[:-4]})
    result = dsh("check", "--format", "json")
    assert (result.status, result.err, [found["callId"] for found in result.json]) == (1, "", ["bad"] * 3)


def test_damage_is_named_and_what_comes_before_it_is_checked(dsh):
    dsh.write({"a.jsonl.zstd": frames(LOG) + b"damage" * 9, "b.jsonl.zstd": LOG})
    dsh.write({"c.jsonl.zstd": zstandard.compress(LOG.encode())[:-9]})
    result = dsh("check", "--format", "json", *dsh.files())
    assert (result.status, [found["callId"] for found in result.json]) == (2, ["bad"])
    assert result.err.splitlines() == [
        "error: cannot read a.jsonl.zstd: it is damaged, or not zstd",
        "error: cannot read b.jsonl.zstd: it is damaged, or not zstd",
        "error: cannot read c.jsonl.zstd: it is empty, or cut off before its first line",
    ]


def test_only_the_current_log_of_a_session_is_found(dsh):
    dsh.write({"s/session.jsonl": LOG, "s/session.v2.jsonl": LOG, "s/session.v10.jsonl.zstd": frames(LOG)})
    dsh.write({"unrelated/session.jsonl": MISSPELT, "mine/session.jsonl": MISSPELT, "quiet/session.jsonl": LOG_HEADER})
    dsh.write({"dsh-lsp.toml": 'include = ["mine/*.jsonl"]'})
    assert dsh.findings(fields=["file"]) == ["mine/session.jsonl", "s/session.v10.jsonl.zstd"]


def test_compressed_lines_are_checked_but_not_fixed(dsh):
    dsh.write({"a.jsonl.zst": frames(MISSPELT)})
    assert dsh.findings("a.jsonl.zst") == ["a.jsonl.zst unknown-kind"]
    assert dsh("check", "--fix", "a.jsonl.zst") == (
        2,
        "",
        "error: a.jsonl.zst is compressed; unpack it first\n",
    )


def test_statistics_rank_the_rules_and_give_the_share_that_compiles(dsh):
    dsh.write({"a.dsh.jsonl": "\n".join([CLEAN, WARNED, UNFIXABLE, card(text("{= a }"), text("{= b }"))])})
    result = dsh("check", "--statistics")
    assert result.status == 1
    assert result.out.splitlines() == [
        "findings  payloads  severity  rule",
        "       3         2  error     unknown-name",
        "       1         1  warning   wrong-delimiter",
        "",
        "findings  payloads  rule             field",
        "       3         2  unknown-name     text.text",
        "       1         1  wrong-delimiter  text.text",
        "",
        "2 of 4 records end with a good card (50.0%)",
        "0 of 4 records hold no card (0.0%)",
        "0 of 4 payloads were cut off (0.0%)",
        "1 of 4 payloads are clean (25.0%)",
        "2 of 4 payloads would compile after safe fixes (50.0%)",
        "2 of 4 payloads compile (50.0%)",
    ]
    statistics = dsh("check", "--statistics", "--format", "json").json
    assert statistics.pop("rules")[0] == {"code": "unknown-name", "severity": "error", "count": 3, "payloads": 2}
    assert statistics.items() >= {"payloads": 4, "compiling": 2, "share": 0.5}.items()


def test_statistics_of_nothing_have_no_share(dsh):
    dsh.write({"a.dsh.jsonl": ""})
    assert dsh("check", "--statistics")[:2] == (0, "0 of 0 payloads compile\n")
