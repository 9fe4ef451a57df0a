"""A burst of edits to a file with many payloads, beside its first analysis."""

from random import Random
from statistics import median
from time import perf_counter

from benchmarks import cards
from benchmarks.client import PUSHED_TO, Buffer, Client
from benchmarks.editing import retype_a_factor, uri_of
from benchmarks.report import Row

BURSTS, EDITS = 5, 30


def lines(server):
    text = "".join(cards.on_one_line(cards.small(seed)) + "\n" for seed in range(1000))
    yield bursts(server, "1,000 JSON Lines", uri_of(".dsh.jsonl"), text)


def fences(server):
    text = "".join(f"## Card {seed}\n\n```json\n{cards.laid_out(cards.small(seed))}```\n\n" for seed in range(300))
    yield bursts(server, "300 fences", uri_of(".md"), text)


def bursts(server, name, uri, text):
    """The client is pushed to, so nothing tells the server that more edits are on their way."""
    with Client(server, capabilities=PUSHED_TO) as client:
        began = perf_counter()
        buffer, random, times = Buffer(client, uri, text), Random(0), []
        buffer.wait_for_pushed_diagnostics()
        first = perf_counter() - began
        for _ in range(BURSTS):
            changes = [retype_a_factor(buffer, random) for _ in range(EDITS)]
            began = perf_counter()
            for change in changes:
                client.notify("textDocument/didChange", change)
            buffer.wait_for_pushed_diagnostics()
            times.append(perf_counter() - began)
    return Row(f"{EDITS} queued edits to {name}", "the first analysis", 1000 * median(times), 1000 * first, "ms", 2.0)
