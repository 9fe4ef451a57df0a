"""A call that comes in chunks, or in a model's markup, gets the findings of the same call as plain JSON."""

import json
import random
from itertools import accumulate

import pytest

import dsh_lsp
from tests.cli.shell import Shell

SPEC = {"title": '订单😀 "A"\\', "controls": [{"kind": "txt", "text": "a\nb <c>"}]}
ARGUMENTS = json.dumps({"spec": SPEC}, ensure_ascii=False)
PROSE = f"Sure:\n```json\n{json.dumps(SPEC, ensure_ascii=False, indent=1)}\n```"
CALLS = [
    ("render_ui", {"spec": SPEC}),
    ("render_ui", {"source": json.dumps(SPEC, indent=1)}),
    ("ask_with_ui", {"spec": SPEC, "ask": {"promt": "Go?"}}),
    ("followup", {"hook": '[1] Is "this"\nit?', "replies": ["a", "A"]}),
    ("followup", {}),
    ("write", {"content": PROSE}),
]


def openai(pieces, is_call):
    def chunk(delta, finish_reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return {"id": "c", "object": "chat.completion.chunk", "model": "m", "choices": [choice]}

    yield chunk({"role": "assistant", "reasoning_content": PROSE})
    if is_call:
        yield chunk({"tool_calls": [{"index": 0, "id": "t", "function": {"name": "render_ui", "arguments": ""}}]})
    for piece in pieces:
        call = {"index": 0, "id": None, "function": {"name": None, "arguments": piece}}
        yield chunk({"tool_calls": [call]} if is_call else {"content": piece})
    yield chunk({}, "stop")
    yield chunk({}) | {"choices": [], "usage": {"total_tokens": 9}}


def anthropic(pieces, is_call):
    yield {"type": "message_start", "message": {"id": "m", "role": "assistant", "content": []}}
    yield {"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": PROSE}}
    block = (
        {"type": "tool_use", "id": "t", "name": "render_ui", "input": {}} if is_call else {"type": "text", "text": ""}
    )
    yield {"type": "content_block_start", "index": 1, "content_block": block}
    yield {"type": "ping"}
    for piece in pieces:
        yield {"type": "content_block_delta", "index": 1, "delta": {"partial_json" if is_call else "text": piece}}
    yield {"type": "message_delta", "delta": {"stop_reason": "end_turn"}}
    yield {"type": "message_stop"}


def responses(pieces, is_call):
    text = "".join(pieces)
    call = {"type": "function_call", "id": "f", "name": "render_ui", "arguments": text}
    item = call if is_call else {"type": "message", "content": [{"type": "output_text", "text": text}]}
    yield {"type": "response.created", "response": {"id": "r", "output": [], "error": None}}
    yield {"type": "response.output_item.added", "output_index": 1, "item": item | {"arguments": "", "content": []}}
    for piece in pieces:
        kind = "function_call_arguments" if is_call else "output_text"
        yield {"type": f"response.{kind}.delta", "output_index": 1, "delta": piece}
    yield {"type": "response.output_item.done", "output_index": 1, "item": item}
    yield {"type": "response.completed", "response": {"id": "r", "output": [item] if len(pieces) % 2 else []}}


def bedrock(pieces, is_call):
    yield {"messageStart": {"role": "assistant"}}
    if is_call:
        yield {"contentBlockStart": {"start": {"toolUse": {"name": "render_ui"}}, "contentBlockIndex": 1}}
    for piece in pieces:
        delta = {"toolUse": {"input": piece}} if is_call else {"text": piece}
        yield {"contentBlockDelta": {"delta": delta, "contentBlockIndex": 1}}
    yield {"messageStop": {"stopReason": "end_turn"}}
    yield {"metadata": {"usage": {}}}


def cohere(pieces, is_call):
    yield {"type": "message-start", "id": "m", "delta": {"message": {"role": "assistant"}}}
    if is_call:
        call = {"id": "t", "function": {"name": "render_ui", "arguments": ""}}
        yield {"type": "tool-call-start", "index": 0, "delta": {"message": {"tool_calls": call}}}
    for piece in pieces:
        message = {"tool_calls": {"function": {"arguments": piece}}} if is_call else {"content": {"text": piece}}
        yield {"type": "tool-call-delta" if is_call else "content-delta", "index": 0, "delta": {"message": message}}
    yield {"type": "message-end", "delta": {"finish_reason": "COMPLETE"}}


def gemini(pieces, is_call):
    call = {"functionCall": {"name": "render_ui", "args": {"spec": SPEC}}}
    parts = [{"text": PROSE, "thought": True}, *([call] if is_call else ({"text": piece} for piece in pieces))]
    for part in parts:
        ending = {"finishReason": "STOP"} if part is parts[-1] else {}
        yield {"candidates": [{"content": {"role": "model", "parts": [part]}, **ending}], "responseId": "r"}


def ollama(pieces, is_call):
    call = {"tool_calls": [{"function": {"name": "render_ui", "arguments": {"spec": SPEC}}}]}
    for message in [call] if is_call else ({"content": piece} for piece in pieces):
        yield {"model": "m", "message": {"role": "assistant", **message}, "done": False}
    yield {"model": "m", "message": {"role": "assistant", "content": ""}, "done": True, "done_reason": "stop"}


def dashscope(pieces, is_call):
    for index, piece in enumerate(pieces, 1):
        call = {"index": 0, "id": "t", "function": {"name": "render_ui", "arguments": piece}}
        message = {"tool_calls": [call]} if is_call else {"content": piece}
        choice = {"message": message, "finish_reason": "stop" if index == len(pieces) else "null"}
        yield {"request_id": "r", "output": {"choices": [choice]}}


def dashscope_cumulative(pieces, is_call):
    return dashscope(list(accumulate(pieces)), is_call)


def langchain(pieces, is_call):
    chunk = {"type": "AIMessageChunk", "id": "run", "content": "", "tool_call_chunks": []}
    for index, piece in enumerate(pieces):
        call = {"name": None if index else "render_ui", "args": piece, "index": 0}
        yield chunk | ({"tool_call_chunks": [call]} if is_call else {"content": [{"type": "text", "text": piece}]})
    yield chunk | {"chunk_position": "last"}


def as_lines(chunks):
    return "".join(json.dumps(chunk) + "\n" for chunk in chunks)


def as_events(chunks):
    return "".join(f"event: chunk\r\ndata: {json.dumps(chunk)}\r\n\r\n" for chunk in chunks) + "data: [DONE]\r\n"


WAYS_TO_SAVE = [
    as_lines,
    as_events,
    lambda chunks: as_lines([chunks]),
    lambda chunks: as_lines([{"case": 1, "chunks": chunks}]),
    lambda chunks: as_lines([{"response": as_events(chunks)}]),
]


def cut_up(text, rng):
    cuts = sorted(rng.sample(range(1, len(text)), rng.randrange(1, 40)))
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


@pytest.mark.parametrize(
    "vendor",
    [openai, anthropic, responses, bedrock, cohere, gemini, ollama, langchain, dashscope, dashscope_cumulative],
)
@pytest.mark.parametrize("is_call", [True, False])
def test_chunks_are_joined_wherever_they_were_cut(vendor, is_call):
    rng = random.Random(1)
    for save in WAYS_TO_SAVE * 2:
        saved = save(list(vendor(cut_up(ARGUMENTS if is_call else PROSE, rng), is_call))) * 2
        assert [record.rules for record in dsh_lsp.records(saved, form="lines")] == [{"unknown-kind": 1}] * 2
        found = dsh_lsp.check(saved, form="lines")[0]
        assert saved.split("\n")[found.line - 1][found.column - 1 :].lstrip("\\").startswith('"')
        # A fix is made only where the call is in one piece.
        assert dsh_lsp.fix(saved, form="lines", unsafe=True).replace("txt", "text") == saved.replace("txt", "text")


def test_a_stream_in_a_json_file_is_one_record_and_a_list_of_them_is_many():
    chunks = list(openai([ARGUMENTS[:9], ARGUMENTS[9:]], is_call=True))
    assert [record.payloads for record in dsh_lsp.records(chunks)] == [1]
    assert [record.payloads for record in dsh_lsp.records([chunks, chunks])] == [1, 1]


def test_parallel_calls_are_joined_apart():
    def chunk(index, **function):
        return {"choices": [{"delta": {"tool_calls": [{"index": index, "function": function}]}}]}

    starts = [chunk(0, name="render_ui", arguments=ARGUMENTS[:20]), chunk(1, name="followup", arguments='{"replies"')]
    ends = [chunk(0, name="render_ui", arguments=ARGUMENTS[20:]), chunk(1, arguments=': ["Yes"]}')]
    (record,) = dsh_lsp.records(starts + ends)
    assert (record.payloads, record.rules) == (2, {"unknown-kind": 1})


def test_a_stream_that_breaks_off_has_failed_and_the_next_line_is_its_own_record():
    chunks = list(openai([ARGUMENTS[:30]], is_call=True))[:3]
    saved = as_lines([*chunks, {"error": {"code": 502}}, {"error": {"code": 429}}, {"response": PROSE}])
    records = [(record.line, record.verdict, record.cut_off) for record in dsh_lsp.records(saved, form="lines")]
    assert records == [(1, "failed", 1), (5, "failed", 0), (6, "errors", 0)]


def test_chunks_that_cannot_be_joined_get_one_message():
    saved = as_lines({"case": 1, "chunk": chunk} for chunk in openai(list(ARGUMENTS), is_call=True))
    assert [found.code for found in dsh_lsp.check(saved, form="lines")] == ["stream-chunk"]


@pytest.mark.parametrize("save", [as_lines, as_events])
def test_a_long_file_is_never_cut_inside_a_stream(tmp_path, save):
    dsh = Shell(tmp_path / "project")
    dsh.write({"a.jsonl": save(list(openai(list(ARGUMENTS), is_call=True))) * 7})
    statistics = dsh("check", "a.jsonl", "--statistics", "--by", "/model", "--format", "json").json
    (group,) = statistics["groups"]
    assert [group[key] for key in ("value", "records", "compiling", "compilingAfterFixes")] == ["m", 7, 0, 7]


def written(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def dsml(name, arguments, mark="｜DSML｜"):
    parameters = "".join(
        f'<{mark}parameter name="{key}" string="{json.dumps(isinstance(value, str))}">'
        f"{written(value)}</{mark}parameter>\n"
        for key, value in arguments.items()
    )
    return f'<{mark}tool_calls>\n<{mark}invoke name="{name}">\n{parameters}</{mark}invoke>\n</{mark}tool_calls>'


def qwen(name, arguments):
    parameters = "".join(f"<parameter={key}>\n{written(value)}\n</parameter>\n" for key, value in arguments.items())
    return f"<tool_call>\n<function={name}>\n{parameters}</function>\n</tool_call>"


def glm(name, arguments):
    pairs = (f"<arg_key>{key}</arg_key>\n<arg_value>{written(value)}</arg_value>\n" for key, value in arguments.items())
    return f"<tool_call>{name}\n{''.join(pairs)}</tool_call>"


def around_json(template):
    return lambda name, arguments: template % (name, written(arguments))


DIALECTS = [
    dsml,
    lambda name, arguments: dsml(name, arguments, "||DSML||"),
    lambda name, arguments: dsml(name, arguments, ""),
    qwen,
    glm,
    around_json("<function=%s>%s</function>"),
    around_json("<｜tool▁call▁begin｜>function<｜tool▁sep｜>%s\n```json\n%s\n```<｜tool▁call▁end｜>"),
    around_json("<｜tool▁call▁begin｜>%s<｜tool▁sep｜>%s<｜tool▁call▁end｜>"),
    around_json("<|tool_call_begin|>functions.%s:0<|tool_call_argument_begin|>%s<|tool_call_end|>"),
    around_json("[TOOL_CALLS]%s[ARGS]%s"),
    around_json("<|channel|>commentary to=functions.%s <|constrain|>json<|message|>%s<|call|>"),
]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_call_in_markup_is_read_as_that_call(dialect):
    saved = json.dumps({"response": "One moment.\n" + "".join(dialect(*call) for call in CALLS)})
    plain = {"tool_calls": [{"name": name, "arguments": arguments} for name, arguments in CALLS]}
    found = dsh_lsp.check(saved)
    assert [(f.code, f.message) for f in found] == [(f.code, f.message) for f in dsh_lsp.check(plain)]
    assert saved[found[0].column - 1 : found[0].end_column - 1] == '\\"txt\\"'
    assert dsh_lsp.records(dsh_lsp.fix(saved, unsafe=True))[0].payloads == 5


@pytest.mark.parametrize("dialect", DIALECTS)
def test_markup_may_end_anywhere(dialect):
    whole = dialect("render_ui", {"spec": SPEC})
    for end in range(0, len(whole), 3):
        (record,) = dsh_lsp.records(whole[:end], form="reply")
        if whole.index('"title"') < end < whole.rindex("]}"):
            assert (record.payloads, record.cut_off) == (1, 1)
