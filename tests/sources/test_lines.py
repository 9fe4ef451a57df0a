"""JSON Lines and session logs."""

import json

import pytest

import dsh_lsp
from tests.cards import card, check, text
from tests.recorded import FAULTS

BAD = card('{"kind": «"txt"», "text": "中文😀"}')
GOOD = card(text("Hi"))
LAID_OUT = json.dumps(json.loads(GOOD), indent=2)


def test_only_a_first_line_of_type_session_starts_a_log():
    line = '{"title": "T", "controls": [{"kind": "list", "items": [{"type": "session"}], "template": {"kind": "txt"}}]}'
    assert "unknown-kind" in [found.code for found in dsh_lsp.check(line, form="lines")]


def test_a_bad_line_does_not_stop_the_rest():
    lines = ['{"replies": [«"cut»', "", '{"name": "bash", "arguments": {}}', BAD, "«[»1]"]
    check("\n".join(lines), "invalid-json", "unknown-kind", "unknown-payload", form="lines")


def test_a_near_miss_for_a_tool_is_ours_only_with_our_arguments():
    check('{"name": "render_url", "arguments": {"url": "x"}}', form="lines")
    check('{"name": «"folowup"», "arguments": {"replies": ["a"]}}', "unknown-payload", fixed='"followup"', form="lines")


def test_a_card_with_a_type_of_session_is_a_card():
    source = (FAULTS / "sources/type-session.dsh.json").read_text(encoding="utf-8")
    for form in ("json", "lines"):
        assert [found.code for found in dsh_lsp.check(source, form=form)] == ["unknown-field", "unknown-kind"]
    with pytest.raises(dsh_lsp.CompileError):
        dsh_lsp.run('{"type": "session"}')


@pytest.mark.parametrize(
    "source",
    [
        (FAULTS / "fixes/laid-out.jsonl").read_text(encoding="utf-8"),
        LAID_OUT.replace("\n", "\r\n"),
        f"{LAID_OUT}\n{LAID_OUT}\n",
        f"{GOOD}\n{LAID_OUT}\n{GOOD}\n",
        GOOD.replace(' "controls"', '\n "controls"'),
        json.dumps([json.loads(GOOD)] * 2, indent="\t"),
        json.dumps(json.loads(card(text("a"), text("b"))), indent=0),
        f"[\n{GOOD},\n{GOOD},\n{GOOD}\n]\n",
        LAID_OUT.replace(",\n", ",\n\n"),
        json.dumps(json.loads(GOOD), indent=2).replace("{\n", "{\n  // a note\n"),
    ],
)
def test_laid_out_json_gives_one_message_and_no_edit(source):
    assert [found.code for found in dsh_lsp.check(source, form="lines")] == ["not-json-lines"]
    assert dsh_lsp.fix(source, form="lines", unsafe=True) == source


@pytest.mark.parametrize("end", [",", "[", "{", "},"])
def test_a_record_that_was_cut_off_does_not_swallow_the_next(end):
    whole = card(text("a"), text("b"))
    first, second = dsh_lsp.records(f"{whole[: whole.rindex(end) + len(end)]}\n{GOOD}", form="lines")
    assert (first.cut_off, second.line, second.verdict) == (1, 2, "clean")


def call(name, **more):
    data = {"callId": name, "name": "followup", "arguments": '{"replies": ["Yes"]}'}
    return {"type": "tool/call", "data": data} | more


END_OF_SEED = {"type": "session/end-seed", "data": {"inherited": True}}


@pytest.mark.parametrize(
    ("header", "events"),
    [
        ({"seedLength": 8}, [call("inherited", seq=7), call("own", seq=8)]),
        ({"seedLength": 1}, [call("inherited"), call("own")]),
        ({"isSeeded": True}, [{"type": "session/end-seed", "data": {}}, call("inherited"), END_OF_SEED, call("own")]),
        ({"isSeeded": False}, [call("own")]),
    ],
)
def test_a_fork_does_not_count_what_it_inherited(header, events):
    log = "\n".join(map(json.dumps, [{"type": "session"} | header, *events]))
    assert [record.id for record in dsh_lsp.records(log, form="lines")] == ["own"]
