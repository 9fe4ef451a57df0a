"""The payloads in a record that an API or an agent saved, found by one search and not by a table of vendors.

A payload is a call to one of our tools at any depth, a fenced card in a text, or a card that stands as an answer.
What the model was given, and what it only thought, is passed over.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dsh_lsp.model.places import JsonPath
from dsh_lsp.sources.blocks import Location, Marks, Signs
from dsh_lsp.sources.calls import call_by_any_keys, call_in
from dsh_lsp.sources.markdown import fences, locate_in_fence
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt

# A record with one of these keys is a reply. No payload has them, even by a slip.
_REPLY_KEYS = {"role", "choices", "messages", "tool_calls", "candidates", "custom_id", "hook_event_name"}
# A faulty card could have these too, so they count only where nothing else is known.
_ANSWER_KEYS = {"output", "response", "result", "completion", "content", "message", "answer", "reply", "error"}

_OTHER_ROLES = ("system", "developer", "user", "human", "tool", "function")
_OTHER_TYPES = ("user", "reasoning", "thinking", "tool_result", "function_call_output")
_OTHER_KEYS = {"prompt", "system", "instructions", "tools", "tool_response", "reasoning", "reasoning_content"}
_COPIES = {"output_text": "output", "additional_kwargs": "tool_calls"}  # Some libraries save a thing twice.
_NOT_A_NUMBER = re.compile("NaN|Infinity")
_DEEPEST = 32


def locate_in_record(document: Document, marks: Marks, signs: Signs) -> list[Location]:
    """The record itself if it is a payload, or if it is nothing that we know; else the payloads in it, if any."""
    root = document.root.value
    whole = Location(document, call_in(root))
    if whole.call or signs.is_evident(root) or marks.is_laid_out or document.text[document.root.end :].strip():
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
    holds_no_card = is_reply or (search.met_other_call and not is_plausible)
    return [] if holds_no_card and _is_whole(document) else [whole]


def _is_whole(document: Document) -> bool:
    """Python saves `NaN` and `Infinity`, as in log probabilities. They make no faulty card of a reply without one."""
    return document.is_valid or Document(Excerpt(_NOT_A_NUMBER.sub("0", document.text))).is_valid


def _has_key(value: object, keys: set[str]) -> bool:
    records = value if isinstance(value, list) else [value]
    return any(isinstance(record, dict) and "kind" not in record and record.keys() & keys for record in records)


def is_list_of_replies(value: object) -> bool:
    """As opposed to the messages of one conversation."""
    if not (isinstance(value, list) and _has_key(value, _REPLY_KEYS | _ANSWER_KEYS)):
        return False
    return all(isinstance(item, dict) and item.get("role") not in _OTHER_ROLES for item in value)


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
                if isinstance(item, dict | list | str):
                    yield from self.below(item, (*path, index))
        elif isinstance(value, str) and path and "{" in value:
            yield from self._in_text(value, path)

    def _in_object(self, value: dict[str, Any], path: JsonPath) -> Iterator[Location]:
        if value.get("role") in _OTHER_ROLES or value.get("type") in _OTHER_TYPES:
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
            for key, member in value.items():
                is_given = key in _OTHER_KEYS or (key == "input" and isinstance(member, str))
                if not is_given and _COPIES.get(key) not in value and not (call and call.arguments_path == (key,)):
                    yield from self.below(member, (*path, key))

    def _in_text(self, text: str, path: JsonPath) -> Iterator[Location]:
        if self.takes_bare_cards and text.lstrip().startswith("{"):
            document = self.record.document_at(path)
            call = call_in(document.root.value)
            if self.signs.means_our_tool(call) if call else self.signs.is_evident(document.root.value):
                yield Location(document, call, path)
        elif self.takes_fences and ("```" in text or "~~~" in text):
            for fence in fences(self.record.find(path).content):
                for location in locate_in_fence(Document(fence.excerpt), fence.marks, self.signs):
                    if not self.signs.is_node(location.document.root.value):
                        yield location._replace(prefix=path, formulas=fence.marks.formulas)

    def _part(self, path: JsonPath) -> Document:
        """The value at `path` as a text of its own, so that it is not blamed for its neighbours' JSON."""
        if not path:
            return self.record
        node, excerpt = self.record.find(path).node, self.record.excerpt
        start, end = excerpt.span(node.start, node.end)
        written = excerpt.parent or excerpt  # A record with a slip is read as mended, but the slip may be in this part.
        return Document(Excerpt(written.text[start:end], written, (0,), (start,)))
