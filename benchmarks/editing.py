"""The server beside VS Code's JSON server, which gets our exported schema."""

import json
import re
from contextlib import ExitStack
from functools import partial
from random import Random
from statistics import median
from time import perf_counter

from benchmarks.client import Buffer, Client
from benchmarks.report import Row

PEER = "VS Code's JSON server"
WARM_UP, EDITS, STARTS = 200, 300, 5
HINTED_LINES = 120  # VS Code asks for hints in the lines on the screen, and 30 more on each side.
FACTOR = re.compile(r"(?<= \* )\d+")


def uri_of(ending=".dsh.json"):
    return f"file:///benchmark/card{ending}"


def start(command, schema):
    schemas = [{"fileMatch": ["*.json"], "url": schema.as_uri(), "schema": json.loads(schema.read_bytes())}]
    return Client(command, {"json": {"validate": {"enable": True}, "schemas": schemas}})


def retype_a_factor(buffer, random):
    """Makes one expression, anywhere in the text, into one that the server has not seen."""
    match = FACTOR.search(buffer.text, random.randrange(len(buffer.text))) or FACTOR.search(buffer.text)
    return buffer.change(*match.span(), str(random.randrange(2, 10**6)))


def seconds_and_diagnostics(buffer, change):
    began = perf_counter()
    buffer.client.notify("textDocument/didChange", change)
    found = buffer.diagnostics()
    return perf_counter() - began, found


def edit_to_diagnostics(buffer, random, is_broken=False):
    took, found = seconds_and_diagnostics(buffer, retype_a_factor(buffer, random))
    assert bool(found) == is_broken, found
    return took


def edit_to_completion(buffer, random):
    """Asks for the kinds of node, just after an edit."""
    change = retype_a_factor(buffer, random)
    position = buffer.position(buffer.text.rindex('"table"') + 1)
    began = perf_counter()
    buffer.client.notify("textDocument/didChange", change)
    offered = buffer.completions(position)
    took = perf_counter() - began
    assert offered
    return took


def asked_after_an_edit(buffer, cursor):
    """What VS Code asks for, of all that this server offers."""
    top = max(cursor["line"] - HINTED_LINES // 2, 0)
    hinted = {"start": {"line": top, "character": 0}, "end": {"line": top + HINTED_LINES, "character": 0}}
    at_cursor = {"range": {"start": cursor, "end": cursor}, "context": {"diagnostics": [], "triggerKind": 2}}
    requests = {
        "diagnostic": ("diagnostic", {}),
        "semanticTokens": ("semanticTokens/full/delta", {"previousResultId": buffer.token_result}),
        "inlayHint": ("inlayHint", {"range": hinted}),
        "codeLens": ("codeLens", {}),
        "documentSymbol": ("documentSymbol", {}),
        "foldingRange": ("foldingRange", {}),
        "codeAction": ("codeAction", at_cursor),
        "color": ("documentColor", {}),
        "documentLink": ("documentLink", {}),
    }
    return {
        f"textDocument/{method}": {"textDocument": buffer.document, **params}
        for feature, (method, params) in requests.items()
        if buffer.client.offers.get(f"{feature}Provider") not in (None, False)
    }


def seconds_and_answers(buffer, change, notifications=()):
    """Times an edit to a clean text, until all the answers and these notifications have been read."""
    requests = asked_after_an_edit(buffer, change["contentChanges"][0]["range"]["start"])
    began = perf_counter()
    buffer.client.notify("textDocument/didChange", change)
    results = buffer.client.request_all(requests, notifications)
    took = perf_counter() - began
    assert not results["textDocument/diagnostic"]["items"], results["textDocument/diagnostic"]
    buffer.token_result = results.get("textDocument/semanticTokens/full/delta", {}).get("resultId")
    return took, results


def whole_keystroke(buffer, random):
    """Until the last answer, and the preview's new view, have been read."""
    has_preview = "dsh-lsp.preview" in buffer.client.offers.get("executeCommandProvider", {}).get("commands", ())
    if has_preview and buffer.version == 1:
        arguments = [buffer.document["uri"], {"embedded": True}]
        buffer.client.request("workspace/executeCommand", {"command": "dsh-lsp.preview", "arguments": arguments})
    awaited = ["dsh-lsp/previewChanged"] if has_preview else []
    took, results = seconds_and_answers(buffer, retype_a_factor(buffer, random), awaited)
    assert results["textDocument/documentSymbol"]
    return took


def side_by_side(servers, text, step, uri):
    """Median milliseconds. The servers take turns at the same edits, so that both meet the same noise.

    Each of `servers` is a function that starts one."""
    with ExitStack() as stack:
        buffers = [Buffer(stack.enter_context(server()), uri, text) for server in servers]
        rounds = [[step(buffer, Random(turn)) for buffer in buffers] for turn in range(WARM_UP + EDITS)]
    return [1000 * median(times) for times in zip(*rounds[WARM_UP:], strict=True)]


def first_diagnostics(server, text):
    began = perf_counter()
    with server() as client:
        Buffer(client, uri_of(), text).diagnostics()
        return 1000 * (perf_counter() - began)


def keystroke(servers, size, text):
    times = side_by_side(servers, text, whole_keystroke, uri_of())
    yield Row(f"A whole keystroke, preview open, {size}", PEER, *times, "ms", 1.0)


def clean(servers, size, text):
    times = side_by_side(servers, text, edit_to_diagnostics, uri_of())
    yield Row(f"Edit to diagnostics, clean, {size}", PEER, *times, "ms", 1.5)


def broken(servers, size, text):
    text = text.replace('"tone": "warn"', '"tone": "warning"')
    times = side_by_side(servers, text, partial(edit_to_diagnostics, is_broken=True), uri_of())
    yield Row(f"Edit to diagnostics, with an error, {size}", PEER, *times, "ms", 1.5)


def completion(servers, size, text):
    times = side_by_side(servers, text, edit_to_completion, uri_of())
    yield Row(f"Edit to completion, {size}", PEER, *times, "ms", 1.5)


def start_up(servers, size, text):
    starts = [[first_diagnostics(server, text) for server in servers] for _ in range(STARTS)]
    yield Row(f"Start-up to first diagnostics, {size}", PEER, *map(median, zip(*starts, strict=True)), "ms")
