"""DSH session logs: a header, then an event on each line."""

from collections.abc import Iterator
from typing import Any

from dsh_lsp.sources.blocks import Block, Location, Marks, Signs
from dsh_lsp.sources.calls import call_in
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_parser import parse_json

# Other events echo a call, and do not count.
_CALL_EVENTS = ("tool/call", "tool/code-dispatch-start", "tool/ptc-dispatch-start")
_END_OF_SEED = "session/end-seed"


def is_log_header(line: str) -> bool:
    header = _event(line) if '"session"' in line else {}
    return header.get("type") == "session" and not header.keys() & {"controls", "spec"}


def _event(line: str) -> dict[str, Any]:
    value = parse_json(line.removeprefix("\ufeff")).root.value
    return value if isinstance(value, dict) else {}


class CallLines:
    """Picks a log's calls from its lines, given in order. It leaves out those that a fork starts with.

    They are a copy of its parent's. Formats 0 and 1 give its length in the header, and later ones end it with an event.
    """

    def __init__(self, first_line: str) -> None:
        header = _event(first_line) if is_log_header(first_line) else {}
        length = header.get("seedLength")
        self._seed_length = length if isinstance(length, float) else 0
        self._awaits_end_of_seed = header.get("isSeeded") is True and not self._seed_length
        self._position = -2  # Of the latest event, from 0. The header comes before that.

    def is_own_call(self, line: str) -> bool:
        self._position += 1
        if self._awaits_end_of_seed:
            self._awaits_end_of_seed = not (_END_OF_SEED in line and _ends_seed(_event(line)))
            return False
        if not any(name in line for name in _CALL_EVENTS):
            return False
        if not self._seed_length:
            return True
        seq = _event(line).get("seq")  # A line can pack several events, so its position is only a stand-in.
        return (seq if isinstance(seq, float) else self._position) >= self._seed_length


def _ends_seed(event: dict[str, Any]) -> bool:
    data = event.get("data")
    return event.get("type") == _END_OF_SEED and isinstance(data, dict) and data.get("inherited") is True


def call_events(file: Excerpt) -> Iterator[Block]:
    lines = file.text.split("\n")
    calls, start = CallLines(lines[0]), 0
    for line in lines:
        if calls.is_own_call(line):
            yield Block(Excerpt(line.rstrip("\r"), file, (0,), (start,)))
        start += len(line) + 1


def locate_in_event(document: Document, marks: Marks, signs: Signs) -> list[Location]:
    """A log's last line may be cut off, and then does not count."""
    event = document.root.value
    if not (document.is_valid and isinstance(event, dict) and event.get("type") in _CALL_EVENTS):
        return []
    data = event.get("data")
    call = call_in(data, ("data",))
    if not (isinstance(data, dict) and call and signs.names_our_tool(call)):
        return []
    return [Location(document, call, logged_id=str(data.get("subCallId") or data.get("callId") or "without an id"))]
