"""Payloads in what APIs and agents save."""

import json

import pytest

import dsh_lsp
from tests.cli.shell import Shell
from tests.recorded import FAULTS

RECORDED = (FAULTS / "sources/replies.jsonl").read_text(encoding="utf-8")
SPEC = {"title": "订单😀", "controls": [{"kind": "txt", "text": "Ready"}]}
ARGUMENTS = {"spec": SPEC}
FENCED = f"Sure:\n```json\n{json.dumps(ARGUMENTS, indent=2)}\n```\nEnjoy."
TOOL_USE = {"type": "tool_use", "id": "t", "name": "render_ui", "input": ARGUMENTS}
FUNCTION_CALL = {"type": "function_call", "name": "render_ui", "arguments": json.dumps(ARGUMENTS)}


def marked(source, **options):
    lines = source.split("\n")
    return [lines[f.line - 1][f.column - 1 : f.end_column - 1].strip('\\"') for f in dsh_lsp.check(source, **options)]


def test_the_recorded_replies():
    assert marked(RECORDED, form="lines") == ["txet"] * 9
    assert [record.payloads for record in dsh_lsp.records(RECORDED, form="lines")] == [1] * 7 + [2, 0]


@pytest.mark.parametrize(
    ("record", "pointer"),
    [
        ({"object": "response", "output": [FUNCTION_CALL]}, "/output/0/arguments/spec"),
        ({"custom_id": "a", "result": {"message": {"content": [TOOL_USE]}}}, "/result/message/content/0/input/spec"),
        ({"output": [{"content": [{"text": FENCED}]}], "output_text": FENCED}, "/output/0/content/0/text/spec"),
        ({"title": "Case 1", "source": "a test set", "response": FENCED}, "/response/spec"),
        ({"name": "Case 1", "input": FENCED, "output": SPEC}, "/output"),
        ({"role": "assistant", "content": json.dumps(SPEC)}, "/content"),
        ({"tool_name": "mcp__dsh__render_ui", "tool_input": ARGUMENTS, "tool_response": SPEC}, "/tool_input/spec"),
        (
            {"parts": [{"functionCall": {"name": "dsh.render_ui", "args": ARGUMENTS}}]},
            "/parts/0/functionCall/args/spec",
        ),
        ({"params": {"name": "mcp_dsh_render_ui", "arguments": ARGUMENTS}}, "/params/arguments/spec"),
        (
            [{"role": "user", "content": FENCED}, {"role": "assistant", "content": [TOOL_USE]}],
            "/1/content/0/input/spec",
        ),
        ({"logprob": float("-inf"), "content": [TOOL_USE]}, "/content/0/input/spec"),
        ({"content": [TOOL_USE, {"type": "mcp_tool_result", "content": FENCED}]}, "/content/0/input/spec"),
        (
            {"conversations": [{"from": who, "value": FENCED} for who in ("human", "gpt")]},
            "/conversations/1/value/spec",
        ),
        ({"toolName": "dsh-render_ui", "toolArgs": json.dumps(ARGUMENTS)}, "/toolArgs/spec"),
        ({"role": "assistant", "content": json.dumps(SPEC), "parsed": SPEC}, "/content"),
        ({"name": "Case 1", "arguments": {}, "response": FENCED}, "/response/spec"),
        ({"response": json.dumps({"content": [TOOL_USE]})}, "/response/content/0/input/spec"),
        ({"response": f"<think>\n{FENCED}\n</think>\n{FENCED}"}, "/response/spec"),
        ({"response": f"Here:\n{json.dumps(SPEC, indent=1)}\nEnjoy."}, "/response"),
        ({"response": f"<tool_call>{json.dumps(FUNCTION_CALL)}</tool_call>"}, "/response/arguments/spec"),
        ({"response": f"```json\n{json.dumps(TOOL_USE)}\n```"}, "/response/input/spec"),
        ({"response": f"卡片如下：{json.dumps(SPEC)} 请查看"}, "/response"),
        ({"response": f"render_ui<｜tool▁sep｜>{json.dumps(ARGUMENTS)}<｜tool▁call▁end｜>"}, "/response/spec"),
        ({"response": f"[TOOL_CALLS][{json.dumps(FUNCTION_CALL)}]"}, "/response/arguments/spec"),
        (FENCED, "/spec"),
    ],
)
def test_a_payload_is_found_checked_and_fixed_where_it_is(record, pointer):
    assert [found.pointer for found in dsh_lsp.check(json.dumps(record))] == [f"{pointer}/controls/0/kind"]
    for source, form in ((json.dumps(record), "lines"), (json.dumps(record, indent=1, ensure_ascii=False), "json")):
        assert marked(source, form=form) == ["txt"]
        fixed = dsh_lsp.fix(source, form=form)
        assert (len(fixed), dsh_lsp.records(fixed, form=form)[0].verdict) == (len(source) + 1, "clean")


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [{"role": "system", "content": FENCED}, {"role": "assistant", "content": "No."}]},
        {"prompt": FENCED, "completion": "No.", "score": float("nan")},
        {"choices": [{"message": {"reasoning_content": FENCED, "content": None}}]},
        {"output": [], "tools": [{"name": "render_ui", "parameters": {"type": "object"}}]},
        {"content": [{"type": "tool_use", "name": "write", "input": {"text": FENCED}}]},
        {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}},
        {"custom_id": "a", "response": "No.", "error": None},
        {"response": f"<think>\n{FENCED}"},
        {"candidates": [{"content": {"parts": [{"thought": True, "text": FENCED}]}}]},
        {"content": [{"type": "tool_use", "name": "schedule_followup", "input": {"date": "May 1"}}]},
        {"type": "summary", "summary": "A chat", "leafUuid": "u"},
    ],
)
def test_what_the_model_was_given_or_only_thought_is_no_payload(record):
    assert dsh_lsp.check(record) == []
    assert [result.verdict for result in dsh_lsp.records(record)] == ["no-card"]
    compiled = dsh_lsp.compile(record)
    assert not compiled.ok
    assert {found.severity for found in compiled.diagnostics} == {"error"}


def test_a_file_that_is_named_as_a_card_must_hold_one(tmp_path):
    dsh = Shell(tmp_path / "project")
    dsh.write(dict.fromkeys(["a.dsh.json", "a.json"], '{"message": "Pick one"}'))
    assert dsh.findings("a.dsh.json", "a.json") == ["a.dsh.json unknown-payload"]


@pytest.mark.parametrize(
    "payload",
    [
        *({"card": SPEC}, [SPEC], {"question": "Which?", "choices": ["A", "B"]}),
        *({"title": "T", "content": [{"kind": "divider"}]}, {"title": "T", "description": FENCED}),
    ],
)
def test_a_faulty_card_is_not_taken_for_a_reply(payload):
    assert {found.code for found in dsh_lsp.check(payload)} & {"unknown-payload", "unknown-field", "missing-field"}


def test_replies_that_run_together_are_not_passed_over():
    assert dsh_lsp.check(RECORDED)[0].code == "invalid-json"


def test_each_reply_of_a_list_is_a_record():
    replies = [json.loads(line) for line in RECORDED.splitlines()]
    records = dsh_lsp.records(json.dumps(replies, indent=0).replace("\n", "").replace('},{"custom', '},\n{"custom'))
    assert [record.payloads for record in records] == [1] * 7 + [2, 0]
    assert [(record.line, record.id) for record in records[:2]] == [(1, "c1"), (2, "r1")]


def test_a_call_that_was_cut_off_leaves_its_neighbour_alone():
    cut = FUNCTION_CALL | {"arguments": json.dumps(ARGUMENTS)[:-9]}
    good = {"name": "followup", "arguments": {"replies": ["Yes"]}}
    (record,) = dsh_lsp.records({"output": [cut, good]})
    assert (record.payloads, record.cut_off, record.compiling) == (2, 1, 1)


def test_a_call_that_the_api_closed_for_lack_of_tokens_was_cut_off():
    calls = [TOOL_USE, TOOL_USE | {"input": {}}]
    for reason, cut_off in (("max_tokens", 1), ("tool_use", 0)):
        (record,) = dsh_lsp.records({"role": "assistant", "content": calls, "stop_reason": reason})
        assert (record.payloads, record.cut_off) == (2, cut_off)


@pytest.mark.parametrize("wrap", [dict, lambda spec: {"spec": spec}])
def test_the_render_ui_of_another_plugin_is_named_once(wrap):
    line = json.dumps({"name": "render_ui", "arguments": wrap({"title": "T", "items": [{"type": "text"}] * 3})})
    (found,) = dsh_lsp.check(f"{line}\n{line}", form="lines")
    assert (found.code, found.fix) == ("other-plugin", None)
    assert "another plugin" in found.message


@pytest.mark.parametrize(
    "reply_of",
    [
        lambda texts: {"role": "assistant", "content": [{"type": "text", "text": each} for each in texts]},
        lambda texts: {"candidates": [{"content": {"role": "model", "parts": [{"text": each} for each in texts]}}]},
    ],
)
def test_a_card_that_is_split_over_parts_of_text(reply_of):
    answer = '```json\n{"title": "T", "controls": [{"kind": "divider"}, {"kind": "divider"}]}\n```'
    [record] = dsh_lsp.records(reply_of([answer[:50], answer[50:]]))
    assert record.verdict == "clean"
