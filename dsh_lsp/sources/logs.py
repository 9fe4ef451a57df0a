"""DSH session logs: a header, then an event on each line."""

from collections.abc import Iterator
from typing import Any, Literal

from dsh_lsp.sources.assembly import part_of
from dsh_lsp.sources.blocks import Block, Location, Marks, Signs
from dsh_lsp.sources.calls import call_in
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.json_writer import json_text

# Other events echo a call, and do not count.
_CALL_EVENTS = ("tool/call", "tool/code-dispatch-start", "tool/ptc-dispatch-start")
_RESULT_EVENTS = ("tool/result", "tool/code-dispatch", "tool/ptc-dispatch")
_END_OF_SEED = "session/end-seed"
_END_OF_TURN = "turn/end"
_CARD_TOOLS = ("render_ui", "ask_with_ui")
_PLUGIN_NOTES = "dshLsp"  # Our plugin stores its notes under this key, which is not part of the program.
# In stored conversations, this heading of the system prompt can be the only trace of our plugin.
_PLUGIN_HEADING = "## Formulas in render_ui and ask_with_ui"


def is_log_header(line: str) -> bool:
    header = _event(line) if '"session"' in line else {}
    return header.get("type") == "session" and not header.keys() & {"controls", "spec"}


def _event(line: str) -> dict[str, Any]:
    value = parse_json(line.removeprefix("\ufeff")).root.value
    return value if isinstance(value, dict) else {}


def _event_among(types: tuple[str, ...], line: str) -> dict[str, Any]:
    """Returns the line's event if it is complete and has one of these types, and otherwise an empty dict."""
    if not any(f'"{name}"' in line for name in types):
        return {}
    parsed = parse_json(line)
    event = parsed.root.value
    return event if isinstance(event, dict) and event.get("type") in types and not parsed.problems else {}


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _call_id(event: dict[str, Any]) -> str:
    data = event.get("data")
    given = _at(data, "subCallId") or _at(data, "callId") or _at(data, "message", "source", "callId")
    return str(given or "without an id")


def _shows_our_plugin(line: str) -> bool:
    """Whether the line shows that our plugin is in use.

    Only our plugin declares a `render_ui` that takes `card` as well as `spec`.
    """
    if _PLUGIN_HEADING in line:
        return bool(_event_among(("system/message", "request/header"), line))
    tools = _at(_event_among(("request/header",), line), "data", "header", "tools")
    declared = (tool for tool in tools if _at(tool, "name") in _CARD_TOOLS) if isinstance(tools, list) else ()
    return any(all(_at(tool, "parameters", "properties", key) for key in ("spec", "card")) for tool in declared)


def _succeeded(result: dict[str, Any]) -> bool:
    """Whether the call succeeded. Each version of the log's format keeps `isError` in a different place."""
    data = result.get("data")
    content = _at(data, "message", "content")
    holders = [data, _at(data, "message"), *(content if isinstance(content, list) else ())]
    return not any(_at(holder, "isError") for holder in holders)


class LogLines:
    """Takes a log's lines in order, and picks those that matter.

    They are the calls, the results of calls that draw a card, and the line which shows that our plugin is in use.
    A fork starts with a copy of its parent's events, whose calls are left out. Formats 0 and 1 give the length of that
    copy in the header, and later ones end it with an event.
    """

    def __init__(self, first_line: str, *, has_our_plugin: bool = False) -> None:
        header = _event(first_line) if is_log_header(first_line) else {}
        length = header.get("seedLength")
        self._seed_length = length if isinstance(length, float) else 0
        self._awaits_end_of_seed = header.get("isSeeded") is True and not self._seed_length
        self._position = -2  # The index of the latest event, from 0. The header has index -1.
        self.has_our_plugin = has_our_plugin
        self.awaited: set[str] = set()  # The ids of the calls for a card that have no result yet.

    def read(self, line: str) -> Literal["call", "result", "plugin"] | None:
        """What the line is, or None for a line that does not matter."""
        if self._is_own_call(line):
            event = _event_among(_CALL_EVENTS, line) if any(tool in line for tool in _CARD_TOOLS) else {}
            if _at(event, "data", "name") in _CARD_TOOLS:
                self.awaited.add(_call_id(event))
            return "call"
        if self.awaited and (event := _event_among((*_RESULT_EVENTS, _END_OF_TURN), line)):
            if event["type"] == _END_OF_TURN:
                self.awaited.clear()
            elif _call_id(event) in self.awaited:
                self.awaited.remove(_call_id(event))
                return "result"
        if not self.has_our_plugin and _shows_our_plugin(line):
            self.has_our_plugin = True
            return "plugin"
        return None

    def _is_own_call(self, line: str) -> bool:
        self._position += 1
        if self._awaits_end_of_seed:
            self._awaits_end_of_seed = _at(_event_among((_END_OF_SEED,), line), "data", "inherited") is not True
            return False
        if not any(f'"{name}"' in line for name in _CALL_EVENTS):
            return False
        if not self._seed_length:
            return True
        seq = _event(line).get("seq")  # A line can pack several events, so `seq` is preferred to its position.
        return (seq if isinstance(seq, float) else self._position) >= self._seed_length


def call_events(file: Excerpt, *, has_our_plugin: bool = False) -> Iterator[Block]:
    """A block for each call, marked with what the rest of the log says about it."""
    lines = file.text.split("\n")
    log, start = LogLines(lines[0], has_our_plugin=has_our_plugin), 0
    blocks: list[Block] = []
    index_by_id: dict[str, int] = {}
    for line in lines:
        kind = log.read(line)
        if kind == "call":
            if log.awaited:
                index_by_id[_call_id(_event(line))] = len(blocks)
            excerpt = part_of(file, start, start + len(line.rstrip("\r")))
            blocks.append(Block(excerpt, Marks(may_have_formulas=log.has_our_plugin)))
        elif kind == "result" and _succeeded(result := _event(line)):
            index = index_by_id[_call_id(result)]
            blocks[index] = blocks[index]._replace(marks=_marks_of_drawn_card(result))
        start += len(line) + 1
    return iter(blocks)


def _marks_of_drawn_card(result: dict[str, Any]) -> Marks:
    """Returns the marks for a card that was drawn.

    If it has formulas, it went through our plugin, whatever else the log shows.
    """
    program = _at(result, "data", "meta")
    version = _at(program, "v")
    is_our_program = isinstance(version, str) and version.startswith("dshx-")
    text = json_text({key: value for key, value in program.items() if key != _PLUGIN_NOTES}) if version else None
    return Marks(formulas=is_our_program, may_have_formulas=True, drawn_program=text)


def locate_in_event(document: Document, marks: Marks, signs: Signs) -> list[Location]:
    """Locates the payload of a call event. A log's last line may be cut off, and is then skipped."""
    event = document.root.value
    if not (document.is_valid and isinstance(event, dict) and event.get("type") in _CALL_EVENTS):
        return []
    call = call_in(event.get("data"), ("data",))
    if not (call and signs.names_our_tool(call)):
        return []
    return [Location(document, call, logged_id=_call_id(event))]
