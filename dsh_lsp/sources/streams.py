"""Streamed replies: telling their chunks from whole replies, and joining the chunks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from dsh_lsp.model.places import JsonPath
from dsh_lsp.sources.assembly import Assembly
from dsh_lsp.sources.vocabulary import answer_objects, is_from_another, plain, reports_failure, stop_reasons
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt

Role = Literal["text", "name", "arguments", "whole"]

# Where a chunk holds a piece of the answer. `*` is each item of an array, and keys are in their plain form.
_PLACES: dict[str, Role] = {
    # OpenAI's chat completions, and the many APIs that follow them.
    "choices.*.delta.content": "text",
    "choices.*.delta.toolcalls.*.function.name": "name",
    "choices.*.delta.toolcalls.*.function.arguments": "arguments",
    "choices.*.delta.functioncall.name": "name",
    "choices.*.delta.functioncall.arguments": "arguments",
    # OpenAI's Responses. See also `_ROLE_OF_DELTA`.
    "item.name": "name",
    # Anthropic.
    "delta.text": "text",
    "contentblock.name": "name",
    "delta.partialjson": "arguments",
    # Bedrock.
    "contentblockdelta.delta.text": "text",
    "contentblockstart.start.tooluse.name": "name",
    "contentblockdelta.delta.tooluse.input": "arguments",
    # Cohere.
    "delta.message.content.text": "text",
    "delta.message.toolcalls.function.name": "name",
    "delta.message.toolcalls.function.arguments": "arguments",
    # DashScope.
    "output.text": "text",
    "output.choices.*.message.content": "text",
    "output.choices.*.message.toolcalls.*.function.name": "name",
    "output.choices.*.message.toolcalls.*.function.arguments": "arguments",
    # LangChain.
    "content": "text",
    "content.*.text": "text",
    "toolcallchunks.*.name": "name",
    "toolcallchunks.*.args": "arguments",
    # Gemini and Ollama, which send each call in one piece.
    "candidates.*.content.parts.*.text": "text",
    "candidates.*.content.parts.*.functioncall": "whole",
    "message.content": "text",
    "message.toolcalls": "whole",
    "response": "text",
}
_WAYS = {place[: dot.start()] for place in _PLACES for dot in re.finditer(r"\.", place)}
_ROLE_OF_DELTA: dict[str, Role] = {
    "response.output_text.delta": "text",
    "response.function_call_arguments.delta": "arguments",
}
_INDEX_KEYS = ("index", "output_index", "contentBlockIndex")

_EVENT = re.compile(
    r"(?:message|content|content_block|tool-call|tool-plan)[_-](?:start|delta|stop|end)|response\.[\w.]+|ping"
)
_BEDROCK_EVENTS = {"messageStart", "contentBlockStart", "contentBlockDelta", "contentBlockStop", "messageStop"}
_LANGCHAIN_CHUNK = "AIMessageChunk"
_FIRST_EVENTS = ("message_start", "message-start", "messageStart", "response.created")
_EVENTS_WITH_WHOLE_REPLY = ("response.completed", "response.incomplete", "response.failed")
_LAST_EVENTS = ("message_stop", "message-end", "messageStop", *_EVENTS_WITH_WHOLE_REPLY)
# JSON text cannot be a chunk unless it has one of these words, which makes for a quick test.
_WORDS_OF_CHUNKS = (
    *("delta", "done", "null", "candidates", "chat.completion.chunk", "prompt_filter_results"),
    *(_LANGCHAIN_CHUNK, *_BEDROCK_EVENTS),
)
SIGN_OF_CHUNK = re.compile(f'"(?:{"|".join(_WORDS_OF_CHUNKS)}|{_EVENT.pattern})"')


def _event_of(chunk: dict[str, Any]) -> str | None:
    kind = chunk.get("type")
    if isinstance(kind, str) and _EVENT.fullmatch(kind):
        return kind
    return next((key for key in chunk if key in _BEDROCK_EVENTS), None)


def _objects_at(chunk: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = chunk.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _finished_choices(chunk: dict[str, Any]) -> list[dict[str, Any]]:
    return [choice for key in ("choices", "candidates") for choice in _objects_at(chunk, key) if stop_reasons(choice)]


def _is_unfinished_output(output: object) -> bool:
    """Whether DashScope has more to send. It gives the string `null` as the reason until the last chunk."""
    holders = [output, *_objects_at(output, "choices")] if isinstance(output, dict) else []
    return any(holder.get("finish_reason") == "null" for holder in holders)


def is_chunk(value: object) -> bool:
    """Whether the value is a chunk of a stream.

    The last chunk from Gemini, Ollama or DashScope looks like a whole reply, so only `continues` recognises it.
    """
    if not isinstance(value, dict):
        return False
    if _event_of(value) or value.get("type") == _LANGCHAIN_CHUNK:
        return True
    if (value.get("done") is False and "model" in value) or _is_unfinished_output(value.get("output")):
        return True
    if choices := _objects_at(value, "choices"):
        return any(isinstance(choice.get("delta"), dict) and not choice.get("message") for choice in choices)
    if _objects_at(value, "candidates"):
        return not _finished_choices(value) and any(plain(key) in ("responseid", "usagemetadata") for key in value)
    # A chunk without choices gives the usage at the end, or Azure's verdict on the prompt at the start.
    return value.get("object") in ("chat.completion.chunk", "") and value.get("choices") == []


def continues(previous: object, following: object) -> bool:
    """Whether two values are neighbouring chunks of one reply."""
    if not (isinstance(previous, dict) and isinstance(following, dict) and is_chunk(previous)):
        return False
    event = _event_of(previous)
    if event in _LAST_EVENTS or previous.get("chunk_position") == "last":
        return event == "messageStop" and following.keys() == {"metadata"}
    if _event_of(following) in _FIRST_EVENTS or (previous.get("choices") == [] and previous.get("usage")):
        return False
    ids = [chunk.get("id") or chunk.get("responseId") or chunk.get("response_id") for chunk in (previous, following)]
    if all(ids) and ids[0] != ids[1] and not event:
        return False
    finished = [choice.get("index") for choice in _finished_choices(previous)]
    if is_chunk(following):
        starts_again = any(choice.get("index") in finished for choice in _objects_at(following, "choices"))
        return not starts_again or bool(following.get("usage") or _finished_choices(following))
    is_last_chunk = any(key in previous and key in following for key in ("done", "candidates", "output"))
    return is_last_chunk or (not finished and reports_failure(following))


def is_stream(value: object) -> bool:
    """Whether the value is an array of chunks."""
    return isinstance(value, list) and any(map(is_chunk, value[:1])) and all(isinstance(item, dict) for item in value)


class _Piece(NamedTuple):
    role: Role
    path: JsonPath
    indexes: tuple[str, ...]  # The indexes on the path to the piece, which tell parallel choices and calls apart.
    call_id: object
    value: Any


def _pieces(chunk: dict[str, Any], path: JsonPath) -> Iterator[_Piece]:
    event = _event_of(chunk) or ""
    if event in _ROLE_OF_DELTA and isinstance(chunk.get("delta"), str):
        yield _Piece(_ROLE_OF_DELTA[event], (*path, "delta"), _indexes(chunk), None, chunk["delta"])
    elif event != "response.output_item.done":  # That event only repeats the item.
        yield from _pieces_below(chunk, "", path, (), None)


def _indexes(holder: dict[str, Any]) -> tuple[str, ...]:
    return tuple(str(holder[key]) for key in _INDEX_KEYS if isinstance(holder.get(key), int | float) and holder[key])


def _pieces_below(
    value: object, place: str, path: JsonPath, indexes: tuple[str, ...], call_id: object
) -> Iterator[_Piece]:
    role = _PLACES.get(place)
    if role == "whole" or (role and isinstance(value, str)):
        if value:
            yield _Piece(role, path, indexes, call_id, value)
    elif place and place not in _WAYS:
        return
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _pieces_below(item, f"{place}.*", (*path, index), (*indexes, "*"), call_id)
    elif isinstance(value, dict) and not is_from_another(value):
        indexes += _indexes(value)
        if place:  # The id at the top level is the reply's, and not a call's.
            call_id = value.get("id") or call_id
        for key, item in value.items():
            yield from _pieces_below(item, f"{place}.{plain(key)}".lstrip("."), (*path, key), indexes, call_id)


def is_incomplete_alone(value: dict[str, Any]) -> bool:
    """Whether it is a chunk with a piece of an answer. A chunk from Gemini or LangChain may be the whole reply."""
    may_be_whole = "candidates" in value or value.get("type") == _LANGCHAIN_CHUNK
    return is_chunk(value) and not may_be_whole and any(_pieces(value, ()))


def adds_nothing(chunk: dict[str, Any]) -> bool:
    """Whether the chunk can be skipped, like the chunks of reasoning that can be most of a stream."""
    if any(_pieces(chunk, ())) or _event_of(chunk) in _LAST_EVENTS or not is_chunk(chunk):
        return False
    return not any(map(stop_reasons, answer_objects(chunk)))


class JoinedPart(NamedTuple):
    """A reply's text, or a call's arguments with the tool's name."""

    text: Excerpt
    tool: str | None


@dataclass
class _OpenPart:
    start: JsonPath
    name: _Piece | None = None
    may_be_cumulative: bool = False  # Unless asked not to, DashScope sends the whole text so far in each chunk.
    strings: list[JsonPath] = field(default_factory=list)


def join(record: Document, path: JsonPath, chunks: list[dict[str, Any]]) -> list[JoinedPart | JsonPath]:
    """The parts of the replies that these chunks make up. A part that came whole is given by its path."""
    parts: list[_OpenPart | JsonPath] = []
    open_parts: dict[tuple[bool, tuple[str, ...]], _OpenPart] = {}
    first_of_reply = 0
    for index, chunk in enumerate(chunks):
        if index and not continues(chunks[index - 1], chunk):
            open_parts, first_of_reply = {}, len(parts)
        if _event_of(chunk) in _EVENTS_WITH_WHOLE_REPLY and _has_output(chunk.get("response")):
            parts[first_of_reply:] = [(*path, index, "response")]
            continue
        for piece in _pieces(chunk, (*path, index)):
            if piece.role == "whole":
                parts.append(piece.path)
                continue
            key = piece.role == "text", piece.indexes
            if key not in open_parts or (piece.role == "name" and _starts_another_call(piece, open_parts[key])):
                open_parts[key] = _OpenPart(piece.path, may_be_cumulative="output" in chunk)
                parts.append(open_parts[key])
            if piece.role == "name":
                open_parts[key].name = open_parts[key].name or piece
            else:
                open_parts[key].strings.append(piece.path)
    return [_joined(record, part) if isinstance(part, _OpenPart) else part for part in parts]


def joined_text(record: Document, strings: list[JsonPath]) -> Excerpt:
    return _joined(record, _OpenPart(strings[0], strings=strings)).text


def _has_output(response: object) -> bool:
    return isinstance(response, dict) and bool(response.get("output"))


def _starts_another_call(name: _Piece, part: _OpenPart) -> bool:
    """Whether this name begins a new call.

    Some servers repeat a call's name in each chunk, and some give all calls the same index.
    """
    return part.name is not None and (name.value != part.name.value or name.call_id not in (None, part.name.call_id))


def _joined(record: Document, part: _OpenPart) -> JoinedPart:
    """Joins a part's strings before decoding them, since a chunk may end between the two escapes of an emoji."""
    nodes = [record.find(path).node for path in part.strings]
    if part.may_be_cumulative and all(later.value.startswith(node.value) for node, later in pairwise(nodes)):
        nodes = nodes[-1:]
    assembly = Assembly(record.excerpt, (nodes or [record.find(part.start).node])[0].start)
    assembly.insert('"')
    for node in nodes:
        assembly.copy(node.start + 1, node.end - 1 if node.closed else node.end)
    assembly.insert('"')
    string = Document(assembly.excerpt())
    text = string.content_of(string.root) if isinstance(string.root.value, str) else string.excerpt
    return JoinedPart(text, part.name.value if part.name else None)
