"""What the keys of a saved reply mean: which parts are the model's answer, and how the request ended.

APIs and their SDKs spell one word as `finish_reason` or `finishReason`, so keys are compared in their `plain` form.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from dsh_lsp.sources.calls import call_by_any_keys

DEEPEST = 32  # No search goes further into a record.

_OTHER_ROLES = ("system", "developer", "user", "human", "tool", "ipython", "observation")
_OTHER_TYPES = re.compile(
    r"(?:reasoning|thinking|thought).*|input_text|stream_event|\w+-prompt|.*(?:tool[-_]re(?:sult|turn)|call_output)"
)
_NEVER_THE_ANSWER = {
    *("prompt", "system", "systemprompt", "systeminstruction", "instruction", "instructions"),
    *("tools", "toolconfig", "responseformat", "logprobs", "error", "finishmessage"),
    *("toolresponse", "toolresult", "toolresults", "tooluseresult", "functionresponse"),
    *("reasoning", "reasoningcontent", "reasoningdetails", "reasoningtext", "toolplan"),
    *("thinking", "thinkingblocks", "thought", "thoughts"),
}
_ANSWERS = ("response", "output", "completion", "choices", "candidates", "result", "reply", "answer", "prediction")
# Beside an answer, these hold what was asked, or what an evaluation hoped for.
_BESIDE_THE_ANSWER = {"request", "question", "query", "expected", "expectedoutput", "reference", "groundtruth", "ideal"}
# Some libraries save the same data in two shapes. Each key here is a copy if one of the keys listed with it is filled.
_COPIES = {
    "output_text": ("output",),
    "additional_kwargs": ("tool_calls", "invalid_tool_calls"),
    "tool_call_chunks": ("tool_calls", "invalid_tool_calls"),
    "parsed": ("content", "text", "candidates", "raw"),
    "parsed_output": ("content", "text"),
    "output_parsed": ("output",),
}

_STOP_KEYS = {"finishreason", "stopreason", "donereason"}
_DETAILS_OF_STOP = {"responsemetadata", "generationinfo", "incompletedetails"}
_OUT_OF_TOKENS = {"length", "maxtokens", "maxoutputtokens", "modellength", "modelcontextwindowexceeded"}
_FAILED_STOPS = {
    *("error", "timeout", "networkerror", "insufficientsystemresource"),
    *("malformedfunctioncall", "malformedtooluse", "malformedmodeloutput", "malformedresponse"),
    *("unexpectedtoolcall", "toomanytoolcalls", "missingthoughtsignature", "schemaenforcementfailed"),
    # The API's filter withheld the answer.
    *("contentfilter", "contentfiltered", "guardrailintervened", "sensitive"),
    *("safety", "recitation", "blocklist", "prohibitedcontent", "spii"),
}
_FAILED_STATES = ("error", "errored", "failed", "expired", "canceled", "cancelled")
_FIRST_HTTP_ERROR = 400


@lru_cache(maxsize=1024)
def _plain(word: str) -> str:
    return word.lower().replace("_", "").replace("-", "")


def plain(word: str) -> str:
    """Returns the word in lower case and without separators. It is cut short, since no word that we know is long."""
    return _plain(word[:40])


def is_from_another(part: object) -> bool:
    """Whether a message or a part of one is from the system, the user or a tool, or is the model's reasoning."""
    if not isinstance(part, dict):
        return False
    role, kind = part.get("role") or part.get("from"), part.get("type") or part.get("part_kind")
    if isinstance(role, str) and role.lower() in (*_OTHER_ROLES, "function"):
        return True
    if isinstance(kind, str) and (kind in _OTHER_ROLES or _OTHER_TYPES.fullmatch(kind)):
        return True
    return part.get("thought") is True or part.get("channel") == "analysis"


def answer_keys(holder: dict[str, Any]) -> Iterator[str]:
    """Yields the keys that may hold part of the model's answer.

    A call's arguments belong to its tool, and are left out.
    """
    call = call_by_any_keys(holder)
    has_answer = any(key in holder for key in _ANSWERS)
    for key, value in holder.items():
        if plain(key) in _NEVER_THE_ANSWER or (key == "input" and isinstance(value, str)):
            continue
        if has_answer and key not in _ANSWERS and (plain(key) in _BESIDE_THE_ANSWER or _is_prompt(value)):
            continue
        if any(holder.get(original) for original in _COPIES.get(key, ())):
            continue
        if not (call and call.arguments_path == (key,)):
            yield key


def _is_prompt(value: object) -> bool:
    """Whether the value is a conversation that awaits its answer.

    The model's turns in it are examples or earlier replies.
    """
    messages = value.get("messages") or value.get("contents") if isinstance(value, dict) else value
    last = messages[-1] if isinstance(messages, list) and messages else None
    if not isinstance(last, dict) or not isinstance(last.get("content", ""), str | list):
        return False
    return last.get("role") == "user" and not any(map(is_from_another, last.get("content", "")))


def stop_reasons(holder: dict[str, Any]) -> set[str]:
    """Why the model stopped, as far as this one object says."""
    reasons = set()
    for key, value in holder.items():
        if plain(key) in _STOP_KEYS and isinstance(value, str):
            reasons.add(plain(value.rpartition(".")[2]))  # Python writes an enum as `FinishReason.STOP`.
        elif plain(key) in _DETAILS_OF_STOP and isinstance(value, dict):
            given = (reason for name, reason in value.items() if name == "reason" or plain(name) in _STOP_KEYS)
            reasons.update(plain(reason) for reason in given if isinstance(reason, str))
    return reasons - {"", "null"}


def ran_out_of_tokens(holder: dict[str, Any]) -> bool:
    return bool(stop_reasons(holder) & _OUT_OF_TOKENS) or holder.get("status") == "incomplete"


def answer_objects(value: object, depth: int = 0) -> Iterator[dict[str, Any]]:
    """Yields every object of a record, except those in the model's input, its reasoning and a tool's arguments."""
    if depth > DEEPEST:
        return
    if isinstance(value, list):
        for item in value:
            yield from answer_objects(item, depth + 1)
    elif isinstance(value, dict) and not is_from_another(value):
        yield value
        for key in answer_keys(value):
            yield from answer_objects(value[key], depth + 1)


def reports_failure(record: object) -> bool:
    """Whether the API says that the request failed, or that it could not pass on the model's tool call."""
    return any(map(_is_failure, answer_objects(record)))


def _is_failure(holder: dict[str, Any]) -> bool:
    if stop_reasons(holder) & _FAILED_STOPS:
        return True
    if any(holder.get(key) in _FAILED_STATES for key in ("type", "object", "status")):
        return True
    if holder.get("code") and holder.get("message") and isinstance(holder["message"], str):
        return holder["code"] not in (200, "200", "0", "Success")
    for key, value in holder.items():
        word = plain(key)
        if value and (word in ("error", "blockreason") or word.endswith("exception")):
            return True
        is_status = word in ("status", "statuscode", "httpstatuscode") and isinstance(value, int | float)
        if is_status and value >= _FIRST_HTTP_ERROR:
            return True
    return False
