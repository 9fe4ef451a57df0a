"""Finding the payloads of a text, in whichever form it holds them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from dsh_lsp.analysis.markdown import json_fences
from dsh_lsp.analysis.payload import Payload, call_in, check_payload, is_evidently_ours, name_and_arguments
from dsh_lsp.analysis.tools import BY_CALL, call_meant_by
from dsh_lsp.compiler.request import MediaProbe
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import Span
from dsh_lsp.model.settings import Settings
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_parser import MAX_CHARACTERS, parse_json

Form = Literal["json", "markdown", "lines", "log"]

_CALL_EVENTS = ("tool/call", "tool/code-dispatch-start", "tool/ptc-dispatch-start")
_OUR_TOOL = re.compile("|".join(f'"{name}"' for name in BY_CALL))


@dataclass(frozen=True)
class Analysis:
    text: str
    form: Form
    payloads: list[Payload]

    def located(self) -> Iterator[tuple[Span, Payload, Finding]]:
        """The findings to show, in the order of the text. The count of those left out comes last."""
        for payload in self.payloads:
            spans = [(payload.document.span_of(finding.place), payload, finding) for finding in payload.shown]
            yield from sorted(spans, key=lambda row: (row[2].rule.code == "more-findings", row[0].start))

    def payload_at(self, offset: int) -> Payload | None:
        if self.form == "json":
            return self.payloads[0] if self.payloads else None
        excerpts = ((payload, payload.document.excerpt) for payload in self.payloads)
        return next((payload for payload, e in excerpts if e.span(0, len(e.text)).holds(offset)), None)


def analyse(
    text: str, settings: Settings, form: Form = "json", tool: str | None = None, probe_media: MediaProbe | None = None
) -> Analysis:
    file = Excerpt.of_file(text)
    if text.startswith("\ufeff"):
        file = Excerpt(text[1:], file, (0,), (1,))
    if form != "markdown" and is_log_header(file.text.partition("\n")[0]):
        form = "log"
    payloads = []
    if form == "json" or (form == "markdown" and len(text) > MAX_CHARACTERS):
        payloads.append(check_payload(Document(file), settings, tool, probe_media))
    elif form == "markdown":
        for document in map(Document, json_fences(file)):
            if is_evidently_ours(document.root.value):
                payloads.append(check_payload(document, settings, None, probe_media, allow_fragment=True))
    elif form == "lines":
        for document in map(Document, _lines(file)):
            if tool or not _calls_another_tool(document.root.value):
                payloads.append(check_payload(document, settings, tool, probe_media))
    else:
        lines = (line for line in _lines(file) if _OUR_TOOL.search(line.text))
        payloads += filter(None, (_logged_call(Document(line), settings) for line in lines))
    return Analysis(text, form, payloads)


def is_log_header(line: str) -> bool:
    header = parse_json(line).root.value if '"session"' in line else None
    return isinstance(header, dict) and header.get("type") == "session"


def _lines(file: Excerpt) -> Iterator[Excerpt]:
    start = 0
    for line in file.text.split("\n"):
        if line.strip():
            yield Excerpt(line.rstrip("\r"), file, (0,), (start,))
        start += len(line) + 1


def _calls_another_tool(value: object) -> bool:
    """Model output has calls to all sorts of tools. A near miss for one of ours is a mistake, though."""
    if (call := call_in(value)) is None:
        return False
    return call_meant_by(*name_and_arguments(value, call)) is None


def _logged_call(line: Document, settings: Settings) -> Payload | None:
    """A log's last line may be cut off, and other events echo a call; neither counts."""
    event = line.root.value
    if not (line.is_valid and isinstance(event, dict) and event.get("type") in _CALL_EVENTS):
        return None
    data = event.get("data")
    if call_in(data) != () or name_and_arguments(data, ())[0] not in BY_CALL or not isinstance(data, dict):
        return None
    payload = check_payload(line, settings, call=("data",))
    payload.call_id = str(data.get("subCallId") or data.get("callId") or "without an id")
    return payload
