"""The server's commands. Each takes a document's URI first; `docs/protocol.md` describes them."""

import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from lsprotocol import types

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.model.errors import DshError
from dsh_lsp.preview.page import embedded_page, embedded_update
from dsh_lsp.preview.view import span_of_pointer
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.plain_json import Json, diagnostics_json
from dsh_lsp.server.programs import write_program
from dsh_lsp.server.state import Server
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.workspace.programs import plain_card_text

_OPENING_FENCE = re.compile("```|~~~")


class _Call(NamedTuple):
    document: OpenDocument
    options: Json

    def payload_number(self, analysis: Analysis) -> int:
        """Returns the number of the chosen payload, from 1. A position between payloads means the one above it."""
        number, position = self.options.get("payload"), self.options.get("position")
        if number is not None:
            if type(number) is not int or number < 1:
                raise DshError("`payload` must be a whole number, from 1")
            return number
        if position is None:
            return 1
        line, column = (position.get(key) if isinstance(position, dict) else None for key in ("line", "character"))
        if type(line) is not int or type(column) is not int or min(line, column) < 0:
            raise DshError("`position` must have a `line` and a `character`, which count from 0")
        lines = self.document.lines
        offset = lines.offset(line, column)
        above = bisect_right(analysis.payloads, offset, key=lambda payload: payload.span.start)
        # The cursor may be to the left of a payload, or on the line that opens its fence.
        if above < len(analysis.payloads) and analysis.payload_at(offset) is None:
            next_line, _ = lines.position(analysis.payloads[above].span.start)
            if next_line == line or (next_line == line + 1 and _OPENING_FENCE.search(lines.line(line))):
                return above + 1
        return max(above, 1)


def _uri_in(arguments: Sequence[Any]) -> str:
    uri = arguments[0] if arguments else None
    uri = uri.get("uri") if isinstance(uri, dict) else uri
    if not isinstance(uri, str):
        raise DshError("this command takes a document's URI")
    return uri


def _call(server: Server, arguments: Sequence[Any]) -> _Call:
    options = next((each for each in arguments[1:] if isinstance(each, dict)), {})
    return _Call(server.buffer_or_file(_uri_in(arguments)), options)


def _payload_and_report(call: _Call, *, is_expanded: bool = False) -> tuple[Payload | None, Json]:
    """The chosen payload, and what `compile` and `expand` both say about it."""
    document, options = call
    # A file that is named to a command is read whatever its name, as on the command line.
    analysis = document.analysis if document.analysis.payloads else document.analyse(document.text)
    number = call.payload_number(analysis)
    if is_expanded:
        numbered = enumerate(analysis.payloads, 1)
        analysis = analysis.only([payload.expanded() if at == number else payload for at, payload in numbered])
    chosen = analysis.payloads[number - 1 : number]
    is_picked = options.get("payload") or options.get("position")
    report: Json = {"diagnostics": diagnostics_json(analysis.only(chosen) if is_picked else analysis, document.lines)}
    if is_picked:
        report |= {"payload": number if chosen else None, "payloads": len(analysis.payloads)}
    return next(iter(chosen), None), report


def compile_document(ls: Server, *arguments: Any) -> Json:
    call = document, options = _call(ls, arguments)
    payload, report = _payload_and_report(call)
    program = payload.program if payload else None
    # This round trip writes whole numbers without `.0`, and leaves no infinity.
    result = {"program": json.loads(json_text(program)), **report}
    if options.get("write"):
        if payload and payload.compiles and payload.request.is_shared_file:
            ls.tell(f"{document.name} holds shared names, so it has no program of its own", types.MessageType.Info)
        elif program is None:
            reason = "has errors" if payload else "holds no card"
            ls.tell(f"{document.name} {reason}, so no program was written", types.MessageType.Error)
        else:
            result["path"] = str(path := write_program(ls, document, program))
            ls.tell(f"compiled to {path.name}", types.MessageType.Info)
    return result


def expand(ls: Server, *arguments: Any) -> Json:
    payload, report = _payload_and_report(_call(ls, arguments), is_expanded=True)
    text = plain_card_text(payload.plain) if payload and payload.has_program else None
    return {"text": text, **report}


def preview(ls: Server, *arguments: Any) -> Json:
    call = document, options = _call(ls, arguments)
    number = call.payload_number(document.analysis)
    if options.get("embedded"):
        return {"html": embedded_page(ls.previews.embed(document, number))}
    url = ls.previews.serve(document, number)
    if ls.client.supports("window.show_document.support"):
        ls.window_show_document(types.ShowDocumentParams(url, external=True))
    else:
        ls.tell(f"the preview is at {url}", types.MessageType.Info)
    return {"url": url}


def view(ls: Server, *arguments: Any) -> Json:
    call = document, _ = _call(ls, arguments)
    return {"view": embedded_update(ls.previews.embed(document, call.payload_number(document.analysis)))}


def payload_at(ls: Server, *arguments: Any) -> int | None:
    """Returns the number of the payload at a position, or 0 for a shared file.

    At 0 a preview stays on its card, whose figures follow the edits to that file.
    """
    call = document, _ = _call(ls, arguments)
    if not document.analysis.payloads:
        return None
    return 0 if document.is_shared_file and document.form.is_one_json else call.payload_number(document.analysis)


def add_test(ls: Server, *arguments: Any) -> None:
    call = document, options = _call(ls, arguments)
    if not isinstance(values := options.get("values", {}), dict):
        raise DshError("`values` must be an object, by control id")
    # Through our own parser, every number becomes a double, as a card holds it.
    ls.add_test(document.uri, parse_json(json.dumps(values)).root.value, call.payload_number(document.analysis))


def close_preview(ls: Server, *arguments: Any) -> None:
    ls.previews.close_panel(_uri_in(arguments))


def locate(ls: Server, *arguments: Any) -> types.Range | None:
    call = document, _ = _call(ls, arguments)
    pointer = next((each for each in arguments[1:] if isinstance(each, str)), "")
    span = span_of_pointer(document.analysis, pointer, call.payload_number(document.analysis))
    return document.range(span) if span else None
