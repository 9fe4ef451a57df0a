"""Whether a saved record is a payload, a model's reply, or neither."""

import re
from typing import Any

from dsh_lsp.sources.blocks import Location, Marks, Signs
from dsh_lsp.sources.calls import call_in
from dsh_lsp.sources.reply_search import ReplySearch
from dsh_lsp.sources.streams import is_chunk, is_stream
from dsh_lsp.sources.vocabulary import is_from_another, reports_failure
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt

# A record with one of these keys is a reply. No payload has them, even by mistake.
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
# A faulty card could have these keys too, so they mark a reply only if there is no other evidence.
_ANSWER_KEYS = {
    *("output", "response", "result", "completion", "content", "message", "answer", "reply", "generated_text", "error"),
    *("outputs", "responses", "completions", "generations", "prediction", "promptFeedback", "status_code"),
    *("model", "usage", "timestamp", "uuid", "leafUuid", "sessionId", "session_id", "messageId"),
}
_NOT_A_NUMBER = re.compile("NaN|Infinity")


def locate_in_record(document: Document, marks: Marks, signs: Signs) -> list[Location]:
    """Locates the payloads in a reply.

    A record that is a payload, or that is not recognised at all, is itself the one location.
    """
    root = document.root.value
    whole = Location(document, call_in(root))
    is_payload = signs.means_our_tool(whole.call) if whole.call else signs.is_evident(root)
    if is_payload or marks.is_laid_out or document.text[document.root.end :].strip():
        return [whole]
    if _has_key(root, {"controls", "spec"}) and not _has_key(root, _REPLY_KEYS):
        return [whole]
    is_plausible, has_answer = signs.is_plausible(root), _has_key(root, _ANSWER_KEYS)
    is_reply = _is_evident_reply(root)
    if not (is_reply or is_plausible):
        is_reply = has_answer or _wraps_reply(root) or reports_failure(root)
    search = ReplySearch(
        document, signs, takes_bare_cards=is_reply, takes_fences=is_reply or has_answer or not is_plausible
    )
    if found := search.below(root, ()):
        return found
    holds_no_card = not whole.call and (is_reply or (search.met_other_call and not is_plausible))
    return [] if holds_no_card and _is_whole(document) else [whole]


def locate_in_reply_text(document: Document, marks: Marks, signs: Signs) -> list[Location]:
    text = document.excerpt.parent or document.excerpt  # If the JSON was repaired for reading, this is the original.
    return ReplySearch(document, signs, takes_bare_cards=True, takes_fences=True).in_text(text, ())


def _is_evident_reply(value: object) -> bool:
    return _has_key(value, _REPLY_KEYS) or is_chunk(value) or is_stream(value)


def _wraps_reply(record: object) -> bool:
    members = record.values() if isinstance(record, dict) else record if isinstance(record, list) else ()
    return any(map(_is_evident_reply, members))


def _is_whole(document: Document) -> bool:
    """Whether the JSON is valid, apart from the `NaN` and `Infinity` that Python saves, as in log probabilities."""
    return document.is_valid or Document(Excerpt(_NOT_A_NUMBER.sub("0", document.text))).is_valid


def _has_key(value: object, keys: set[str]) -> bool:
    records = value if isinstance(value, list) else [value]
    return any(
        isinstance(record, dict) and "kind" not in record and _identifying_keys(record) & keys for record in records
    )


def _identifying_keys(record: dict[str, Any]) -> set[str]:
    """Returns the keys that show what the record is.

    An API's `choices` are objects, so `choices` with texts belong to a faulty question and are left out.
    """
    choices = record.get("choices")
    are_texts = isinstance(choices, list) and any(isinstance(choice, str) for choice in choices)
    return record.keys() - {"choices"} if are_texts else set(record)


def is_list_of_replies(value: object) -> bool:
    """Whether the value is a list of replies, and not the messages of one conversation or the chunks of one reply."""
    if not isinstance(value, list) or is_stream(value):
        return False
    if not (_has_key(value, _REPLY_KEYS | _ANSWER_KEYS) or any(map(is_stream, value))):
        return False
    return all(is_stream(item) or (isinstance(item, dict) and not is_from_another(item)) for item in value)
