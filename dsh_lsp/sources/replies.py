"""The payloads in a record that an API or an agent saved, found by one search and not by a table of vendors.

A payload is a call to one of our tools at any depth, a fenced card in a text, or a card that stands as an answer.
What the model was given, and what it only thought, is passed over.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from dsh_lsp.model.places import JsonPath
from dsh_lsp.sources.blocks import Location, Marks, Signs
from dsh_lsp.sources.calls import Call, call_by_any_keys, call_in
from dsh_lsp.sources.markdown import fences, locate_in_fence
from dsh_lsp.sources.reply_text import after_thought, unfenced_json
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt

# A record with one of these keys is a reply. No payload has them, even by a slip.
_REPLY_KEYS = {
    "role",
    "choices",
    "messages",
    "conversations",
    "tool_calls",
    "candidates",
    "custom_id",
    "hook_event_name",
}
# A faulty card could have these too, so they count only where nothing else is known.
_ANSWER_KEYS = {
    *("output", "response", "result", "completion", "content", "message", "answer", "reply", "generated_text", "error"),
    *("model", "usage", "timestamp", "uuid", "leafUuid", "sessionId", "session_id", "messageId"),
}

# What is not the model's answer: by who says it, by the type of the part, or by its key.
_ROLE_KEYS = ("role", "from", "type")
_OTHER_ROLES = ("system", "developer", "user", "human", "tool", "observation")
_OTHER_TYPES = re.compile(r"reasoning|thinking|input_text|.*(?:tool[-_]result|call_output)")
_OTHER_KEYS = {
    *("prompt", "system", "system_prompt", "instruction", "instructions", "tools", "tool_response"),
    *("reasoning", "reasoning_content", "thinking"),
}
# Some libraries save a thing twice: each of these keys is a copy if the other is there too.
_COPIES = {"output_text": "output", "additional_kwargs": "tool_calls", "parsed": "content"}
_STOP_KEYS = ("finish_reason", "finishReason", "stop_reason", "stopReason")
_OUT_OF_TOKENS = ("length", "max_tokens", "MAX_TOKENS")
_NOT_A_NUMBER = re.compile("NaN|Infinity")
_DEEPEST = 32


def locate_in_record(document: Document, marks: Marks, signs: Signs) -> list[Location]:
    """The record itself if it is a payload, or if it is nothing that we know; else the payloads in it, if any."""
    root = document.root.value
    whole = Location(document, call_in(root))
    is_payload = signs.means_our_tool(whole.call) if whole.call else signs.is_evident(root)
    if is_payload or marks.is_laid_out or document.text[document.root.end :].strip():
        return [whole]
    if _has_key(root, {"controls", "spec"}) and not _has_key(root, _REPLY_KEYS):
        return [whole]
    is_plausible, has_answer = signs.is_plausible(root), _has_key(root, _ANSWER_KEYS)
    is_reply = _has_key(root, _REPLY_KEYS) or (has_answer and not is_plausible)
    search = _Search(
        document, signs, takes_bare_cards=is_reply, takes_fences=is_reply or has_answer or not is_plausible
    )
    if found := list(search.below(root, ())):
        return found
    holds_no_card = not whole.call and (is_reply or (search.met_other_call and not is_plausible))
    return [] if holds_no_card and _is_whole(document) else [whole]


def _is_whole(document: Document) -> bool:
    """Python saves `NaN` and `Infinity`, as in log probabilities. They make no faulty card of a reply without one."""
    return document.is_valid or Document(Excerpt(_NOT_A_NUMBER.sub("0", document.text))).is_valid


def _has_key(value: object, keys: set[str]) -> bool:
    records = value if isinstance(value, list) else [value]
    return any(isinstance(record, dict) and "kind" not in record and _telling_keys(record) & keys for record in records)


def _telling_keys(record: dict[str, Any]) -> set[str]:
    """An API's `choices` are objects. Texts are those of a question that was written wrongly."""
    choices = record.get("choices")
    are_texts = isinstance(choices, list) and any(isinstance(choice, str) for choice in choices)
    return record.keys() - {"choices"} if are_texts else set(record)


def is_list_of_replies(value: object) -> bool:
    """As opposed to the messages of one conversation."""
    if not (isinstance(value, list) and _has_key(value, _REPLY_KEYS | _ANSWER_KEYS)):
        return False
    return all(isinstance(item, dict) and not _is_from_another(item) for item in value)


def _is_from_another(part: dict[str, Any]) -> bool:
    if any(part.get(key) in _OTHER_ROLES for key in _ROLE_KEYS) or part.get("role") == "function":
        return True
    kind = part.get("type")
    return part.get("thought") is True or (isinstance(kind, str) and _OTHER_TYPES.fullmatch(kind) is not None)


@dataclass
class _Search:
    record: Document
    signs: Signs
    takes_bare_cards: bool  # Outside a reply, a card without a call is one that was wrapped by mistake.
    takes_fences: bool  # A faulty card may quote a fence.
    met_other_call: bool = False

    def below(self, value: object, path: JsonPath) -> Iterator[Location]:
        if len(path) > _DEEPEST:
            return
        if isinstance(value, dict):
            yield from self._in_object(value, path)
        elif isinstance(value, list):
            for index, item in enumerate(value):
                yield from self.below(item, (*path, index))
        elif isinstance(value, str) and "{" in value:
            yield from self._in_text(after_thought(self.record.find(path).content), path)

    def _in_object(self, value: dict[str, Any], path: JsonPath) -> Iterator[Location]:
        if _is_from_another(value):
            return
        call = call_by_any_keys(value)
        if call and self.signs.means_our_tool(call):
            document = self._part(path)
            if isinstance(part := document.root.value, dict) and (call := call_by_any_keys(part)):
                yield Location(document, call, path)
        elif self.takes_bare_cards and self.signs.is_evident(value):
            yield Location(self._part(path), None, path)
        else:
            self.met_other_call |= call is not None
            keys = (key for key in value if _may_hold_answer(key, value, call))
            found = [location for key in keys for location in self.below(value[key], (*path, key))]
            if found and found[-1].call and any(value.get(key) in _OUT_OF_TOKENS for key in _STOP_KEYS):
                found[-1] = found[-1]._replace(ran_out_of_tokens=True)
            yield from found

    def _in_text(self, text: Excerpt, path: JsonPath) -> Iterator[Location]:
        found = list(self._in_fences(text)) if self.takes_fences else []
        if self.takes_bare_cards and not found:
            found = [location for part in unfenced_json(text) for location in self._in_json(Document(part))]
        yield from (location._replace(prefix=path + location.prefix) for location in found)

    def _in_fences(self, text: Excerpt) -> Iterator[Location]:
        for fence in fences(text):
            for location in locate_in_fence(Document(fence.excerpt), fence.marks, self.signs):
                if not self.signs.is_node(location.document.root.value):
                    yield location._replace(formulas=fence.marks.formulas)

    def _in_json(self, document: Document) -> Iterator[Location]:
        """A payload, or a whole reply that was saved as text."""
        value = document.root.value
        call = call_in(value)
        if self.signs.means_our_tool(call) if call else self.signs.is_evident(value):
            yield Location(document, call)
        elif document.is_valid:
            yield from replace(self, record=document).below(value, ())

    def _part(self, path: JsonPath) -> Document:
        """The value at `path` as a text of its own, so that it is not blamed for its neighbours' JSON."""
        if not path:
            return self.record
        node, excerpt = self.record.find(path).node, self.record.excerpt
        start, end = node.start, node.end
        if excerpt.parent and not self.record.is_valid:  # It was read as mended, but the slip may be in this part.
            (start, end), excerpt = excerpt.span(start, end), excerpt.parent
        return Document(Excerpt(excerpt.text[start:end], excerpt, (0,), (start,)))


def _may_hold_answer(key: str, holder: dict[str, Any], other_call: Call | None) -> bool:
    is_given = key in _OTHER_KEYS or (key == "input" and isinstance(holder[key], str))
    is_for_other_tool = other_call is not None and other_call.arguments_path == (key,)
    is_copy = key in _COPIES and holder.get(_COPIES[key]) is not None
    return not (is_given or is_for_other_tool or is_copy)
