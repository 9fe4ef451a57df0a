"""The JSON tree. A valid container is read by the standard parser, and its children get offsets only on demand."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.places import JsonPath

Scanner = Callable[[str, int], tuple[Any, int]]


class Broken:
    """Stands for a value that is missing or unreadable. The parser has reported it, so nothing else does."""


BROKEN = Broken()
# For each quote that a string may start with, those that may end it.
CLOSING_QUOTES = {'"': '"', "'": "'", "“": '”“"', "”": "”“", "‘": "’‘"}
# The text of a large card is read down to its nodes at once, or it would be scanned again for each level.
_LARGE_CARD = range(16_000, 400_000)
_LEVELS_TO_NODES = 2  # `spec` and `controls`.
_MAX_FAILED_TRIES = 40  # Each costs a pass over the text.
_HEADROOM = 64  # In stack frames.
_SEPARATORS = re.compile(r"[ \t\n\r,:]*")


def _refuse_constant(name: str) -> None:
    raise ValueError(name)


def strict_scanner(make_object: Callable[[list[tuple[str, Any]]], Any] | None = None) -> Scanner:
    """Reads one strict JSON value at an offset, every number as a double, or raises ValueError."""
    return json.JSONDecoder(parse_int=float, parse_constant=_refuse_constant, object_pairs_hook=make_object).raw_decode


scan_value = strict_scanner()


class Entry(NamedTuple):
    """A member of an object, or an item of an array (which has no key)."""

    key: "JsonNode | None"
    node: "JsonNode"

    @property
    def start(self) -> int:
        return (self.key or self.node).start


class JsonNode:
    __slots__ = ("_entries", "_steps", "_text", "closed", "end", "start", "value")

    def __init__(self, text: str, start: int, end: int, value: Any, entries: list[Entry] | None = None) -> None:
        self._text = text
        self.start = start
        self.end = end
        self.value = value
        self.closed = True  # False if the closing quote or bracket is missing.
        self._entries = entries
        self._steps: dict[str, Entry] | None = None

    @property
    def entries(self) -> list[Entry]:
        if self._entries is None:
            levels = _LEVELS_TO_NODES if self.end - self.start in _LARGE_CARD else 0
            is_container = isinstance(self.value, dict | list)
            self._entries = _read_entries(self._text, self.start, levels)[0] if is_container else []
        return self._entries

    def entry(self, step: str | int) -> Entry | None:
        """The child with this key or index. Of duplicate keys the last counts."""
        if self._steps is None:
            self._steps = {each.key.value if each.key else str(i): each for i, each in enumerate(self.entries)}
        return self._steps.get(str(step))


class Parsed(NamedTuple):
    root: JsonNode
    problems: list[tuple[JsonPath, TextFinding]]  # Each with the path of the container that it is in.
    has_duplicate_keys: bool
    cut_off: frozenset[JsonPath]  # The containers that lack some entries: the text ended, or a template has `...`.
    may_be_misread: bool = False  # All its problems may stem from one misplaced quote or bracket.


class StrictReader:
    """Reads the values of one text that are valid as a whole, with the standard parser."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.duplicate_keys: list[bool] = []  # Gains an item for each object that has any.
        self._scan = strict_scanner(partial(_make_object, self.duplicate_keys))
        self._failed_starts: set[int] = set()

    def node_at(self, start: int) -> JsonNode | None:
        """None if the value has a mistake, or if too many others had."""
        if start in self._failed_starts or len(self._failed_starts) >= _MAX_FAILED_TRIES:
            return None
        try:
            value, end = self._scan_with_headroom(start, _HEADROOM)
        except (ValueError, RecursionError):
            self._failed_starts.add(start)
            return None
        return JsonNode(self.text, start, end, value)

    def _scan_with_headroom(self, start: int, frames: int) -> tuple[Any, int]:
        """Leaves room on Python's stack, since a node's children are read again later from deeper calls."""
        return self._scan_with_headroom(start, frames - 1) if frames else self._scan(self.text, start)


def _make_object(duplicates: list[bool], pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        duplicates.append(True)
    return members


def _read_entries(text: str, start: int, levels: int) -> tuple[list[Entry], int]:
    """The entries of a valid container, and its end. `levels` of an object's members get their own entries too."""
    entries, at = [], _skip(text, start + 1)
    while text[at] not in "}]":
        key = _read_node(text, at, 0) if text[start] == "{" else None
        node = _read_node(text, _skip(text, key.end), levels) if key else _read_node(text, at, 0)
        entries.append(Entry(key, node))
        at = _skip(text, node.end)
    return entries, at + 1


def _read_node(text: str, start: int, levels: int) -> JsonNode:
    if not (levels and text[start] in "{["):
        value, end = scan_value(text, start)
        return JsonNode(text, start, end, value)
    entries, end = _read_entries(text, start, levels - 1)
    value = {k.value: node.value for k, node in entries if k} if text[start] == "{" else [e.node.value for e in entries]
    return JsonNode(text, start, end, value, entries)


def _skip(text: str, offset: int) -> int:
    match = _SEPARATORS.match(text, offset)
    return match.end() if match else offset
