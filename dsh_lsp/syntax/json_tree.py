"""The JSON tree. A valid container is read by the standard parser, and its children get offsets only on demand."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Scanner = Callable[[str, int], tuple[Any, int]]


class Broken:
    """Stands for a value that is missing or unreadable. The parser has reported it, so nothing else does."""


BROKEN = Broken()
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
            self._entries = list(self._read_entries()) if isinstance(self.value, dict | list) else []
        return self._entries

    def entry(self, step: str | int) -> Entry | None:
        """The child with this key or index. Of duplicate keys the last counts."""
        if self._steps is None:
            self._steps = {key.value if key else str(i): Entry(key, node) for i, (key, node) in enumerate(self.entries)}
        return self._steps.get(str(step))

    def _read_entries(self) -> Iterator[Entry]:
        end = self.start + 1
        while (start := self._skip(end)) < self.end - 1:
            key = None
            if isinstance(self.value, dict):
                key = self._read(start)
                start = self._skip(key.end)
            node = self._read(start)
            end = node.end
            yield Entry(key, node)

    def _skip(self, offset: int) -> int:
        match = _SEPARATORS.match(self._text, offset)
        return match.end() if match else offset

    def _read(self, start: int) -> "JsonNode":
        value, end = scan_value(self._text, start)
        return JsonNode(self._text, start, end, value)
