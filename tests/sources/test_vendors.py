"""The verdict on replies in the shapes that APIs, their SDKs and agent libraries save."""

import json

import pytest

import dsh_lsp
from tests.recorded import FAULTS

GOOD = {"title": "野餐😀", "controls": [{"kind": "text", "text": "Ready"}]}
BAD = {"title": "Draft", "controls": [{"kind": "text", "text": "{= nobody }"}]}
GOOD_TEXT, BAD_TEXT = json.dumps(GOOD), json.dumps(BAD)
DRAFT = f"A draft:\n```json\n{BAD_TEXT}\n```"
FINAL = f"Here:\n```json\n{GOOD_TEXT}\n```"
CALL = {"name": "render_ui", "arguments": {"spec": GOOD}}
TEXT_CALL = {"name": "render_ui", "arguments": json.dumps({"spec": GOOD})}
ARGS_CALL = {"name": "render_ui", "args": {"spec": GOOD}}
EMPTY_CALL = {"name": "render_ui", "arguments": {}}
EXAMPLES = [
    {"role": "user", "content": "One"},
    {"role": "assistant", "content": DRAFT},
    {"role": "user", "content": "Go"},
]


def chat(content=None, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, "refusal": None, **message}
    return {"id": "c", "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def judged(record):
    (result,) = dsh_lsp.records(json.dumps(record), form="lines")
    assert dsh_lsp.records(record) == [result]
    return result.verdict, result.payloads, result.cut_off


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("stream-openai", [("clean", 1, 0)]),
        ("stream-anthropic", [("clean", 1, 0)]),
        ("langchain-anthropic", [("errors", 1, 0)]),
        ("openai-responses-parse", [("clean", 1, 0)]),
        ("bedrock", [("clean", 1, 0)]),
        ("gemini-system", [("errors", 1, 0)]),
        ("responses-incomplete", [("errors", 1, 1)]),
        ("api-error", [("failed", 0, 0)] * 2),
        ("gemini-malformed", [("failed", 0, 0), ("clean", 1, 0)]),
        ("dsml-ask", [("errors", 1, 0)]),
        ("dsml-other-tool", [("no-card", 0, 0)]),
        ("dsml-question", [("clean", 1, 0)]),
        ("qwen-xml", [("clean", 1, 0)]),
        ("mixed", [("clean", 1, 0), ("failed", 0, 0), ("clean", 1, 0)]),
    ],
)
def test_the_recorded_faults(name, expected):
    results = dsh_lsp.records((FAULTS / f"replies/{name}.jsonl").read_text(encoding="utf-8"), form="lines")
    assert [(result.verdict, result.payloads, result.cut_off) for result in results] == expected


@pytest.mark.parametrize(
    "record",
    [
        # Reasoning, and what the model was given.
        chat(FINAL, reasoning=DRAFT, reasoning_details=[{"type": "reasoning.text", "text": DRAFT}]),
        chat(None, tool_plan=DRAFT, tool_calls=[{"function": TEXT_CALL}]),
        chat(f"[THINK]{DRAFT}[/THINK]{FINAL}"),
        chat(f"<|channel|>analysis<|message|>{DRAFT}<|end|><|start|>assistant<|channel|>final<|message|>{GOOD_TEXT}"),
        chat([{"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]}, {"type": "text", "text": FINAL}]),
        {"model": "m", "message": {"role": "assistant", "thinking": DRAFT, "tool_calls": [{"function": CALL}]}},
        {"output": [{"type": "reasoning", "summary": [{"text": DRAFT}]}, {"type": "function_call", **TEXT_CALL}]},
        {"messages": EXAMPLES, "response": chat(FINAL)},
        {"custom_id": "a", "params": {"messages": EXAMPLES}, "result": {"type": "succeeded", "message": chat(FINAL)}},
        {
            "config": {"system_instruction": DRAFT},
            "candidates": [{"content": {"parts": [{"function_call": ARGS_CALL}]}}],
        },
        {"question": DRAFT, "expected": BAD, "output": FINAL},
        {"messages": [{"role": "user", "content": [{"toolResult": {"content": [{"json": BAD}]}}]}, chat(FINAL)]},
        {
            "messages": [{"role": "assistant", "tool_calls": [CALL]}, {"role": "tool", "content": "ok"}],
            "output": "Done",
        },
        chat(f"<think>a</think>Wait.<think>{DRAFT}</think>{FINAL}"),
        {"response": [{"part_kind": "user-prompt", "content": DRAFT}, {"tool_name": "render_ui", **ARGS_CALL}]},
        # One call, saved twice.
        {"type": "ai", "content": "", "additional_kwargs": {"function_call": TEXT_CALL}, "tool_calls": [ARGS_CALL]},
        {"raw": chat(GOOD_TEXT), "parsed": GOOD | {"state": None}, "parsing_error": None},
        {"candidates": [{"content": {"parts": [{"text": GOOD_TEXT}]}}], "parsed": GOOD, "text": GOOD_TEXT},
        {
            "usage": {},
            "toolCalls": [ARGS_CALL],
            "steps": [{"content": [{"toolName": "render_ui", "input": {"spec": GOOD}}]}],
        },
        chat(f"<tool_call>{json.dumps(CALL)}</tool_call>", tool_calls=[{"function": TEXT_CALL}]),
        # A card in the prose.
        *(
            chat(f"{before}{GOOD_TEXT}{after}")
            for before in ("", "Sure! ", "好的，", "`")
            for after in ("", " Enjoy, all.")
        ),
        chat(f'Set {{x}} to {{"a": 1}} or {{"b": 2}}. {GOOD_TEXT}'),
        chat(f"Here: ```json {GOOD_TEXT}```"),
        chat(f"<|python_tag|>{json.dumps({'name': 'render_ui', 'parameters': {'spec': GOOD}})}"),
        chat("function f() { a: 1 }\n" * 20 + GOOD_TEXT),
        *(chat(FINAL.replace("Ready", tag)) for tag in ("Ends with </think>", "Starts with <function=f>")),
        # A failure that was got over, and fields that only look like one.
        {"attempts": [{"error": {"code": 429}}, chat(FINAL)], "model": "m"},
        {"status_code": 200, "code": "", "message": "", "output": {"text": FINAL, "finish_reason": "stop"}},
    ],
)
def test_one_good_card(record):
    assert judged(record) == ("clean", 1, 0)


def test_a_call_between_tags_counts_beside_a_fenced_card():
    assert judged(chat(f"{FINAL}\n<tool_call>{json.dumps(CALL)}</tool_call>")) == ("clean", 2, 0)


def test_equal_calls_in_a_row_are_two_calls():
    assert judged(chat(tool_calls=[{"function": TEXT_CALL}] * 2)) == ("clean", 2, 0)


@pytest.mark.parametrize(
    "record",
    [
        {"model": "m", "message": {"tool_calls": [{"function": EMPTY_CALL}]}, "done": True, "done_reason": "length"},
        {"type": "ai", "content": "", "tool_calls": [EMPTY_CALL], "response_metadata": {"stop_reason": "max_tokens"}},
        {"output": [EMPTY_CALL], "status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}},
        {"output": {"message": {"content": [{"toolUse": EMPTY_CALL}]}}, "stopReason": "model_context_window_exceeded"},
        chat(FINAL[:40], "length"),
        chat(FINAL[:-12], "length"),
        chat(f"卡片。{GOOD_TEXT[:35]}", "length"),
        chat(f"<tool_call>\n{json.dumps(CALL)[:-30]}", "length"),
    ],
)
def test_cut_off(record):
    assert judged(record) == ("errors", 1, 1)


@pytest.mark.parametrize(
    "record",
    [
        {"error": "model not found"},
        {"custom_id": "a", "response": None, "error": {"code": "batch_expired"}},
        {"custom_id": "a", "result": {"type": "expired"}},
        {"object": "error", "message": "The context is too long", "code": 400},
        {"object": "response", "status": "failed", "output": []},
        {"request_id": "r", "code": "Throttling", "message": "Too many requests"},
        {"Error": {"Code": "ThrottlingException"}, "ResponseMetadata": {"HTTPStatusCode": 429}},
        {"choices": None, "base_resp": {"status_code": 1002, "status_msg": "rate limit"}},
        {"error": {"code": "tool_use_failed", "failed_generation": json.dumps(CALL)}},
        {"promptFeedback": {"blockReason": "SAFETY"}},
        {"output": {"message": {"content": []}}, "stopReason": "malformed_tool_use"},
        *(chat("", reason) for reason in ("error", "insufficient_system_resource", "content_filter")),
    ],
)
def test_failed(record):
    assert judged(record) == ("failed", 0, 0)


@pytest.mark.parametrize(
    "record",
    [
        chat("I cannot help with that error.") | {"error": None, "status_code": 200},
        chat('{"a": 1}' + " " * 200_000 + "x"),
        chat(None, "length", reasoning_content=FINAL),
        chat('A book: {"title": "Emma", "year": 1815}'),
        chat(tool_calls=[{"function": {"name": "report", "arguments": {"error": "x", "status": "failed"}}}]),
        {"messages": [{"role": "tool", "content": {"error": "No file"}}, {"role": "assistant", "content": "Sorry."}]},
        {"functions": [{"name": "render_ui", "parameters": {"type": "object"}}], "response": "No."},
    ],
)
def test_no_card(record):
    assert judged(record) == ("no-card", 0, 0)


def test_a_card_without_its_title_is_a_faulty_card():
    assert judged(chat(f"```json\n{json.dumps({'controls': GOOD['controls']})}\n```")) == ("errors", 1, 0)


def test_a_card_with_a_key_of_a_failure_is_a_faulty_card():
    assert judged(GOOD | {"error": "Required"}) == ("errors", 1, 0)
