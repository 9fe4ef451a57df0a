"""The server beside VS Code's JSON server, which gets our exported schema."""

import json
import re
from contextlib import ExitStack
from random import Random
from statistics import median
from time import perf_counter

import psutil

from benchmarks import cards
from benchmarks.client import Buffer, Client
from benchmarks.report import Row

WARM_UP, EDITS, STARTS = 200, 300, 7
URI = "file:///benchmark/card.dsh.json"
FACTOR = re.compile(r"(?<= \* )\d+")


def start(command, schema):
    schemas = [{"fileMatch": ["*.dsh.json"], "url": schema.as_uri(), "schema": json.loads(schema.read_bytes())}]
    return Client(command, {"json": {"validate": {"enable": True}, "schemas": schemas}})


def retype_a_factor(buffer, random):
    """Makes one expression, anywhere in the card, into one that the server has not seen."""
    start, end = random.choice([match.span() for match in FACTOR.finditer(buffer.text)])
    return buffer.change(start, end, str(random.randrange(2, 10**6)))


def edit_to_diagnostics(buffer, random, is_broken):
    change = retype_a_factor(buffer, random)
    began = perf_counter()
    buffer.client.notify("textDocument/didChange", change)
    found = buffer.diagnostics()
    took = perf_counter() - began
    assert bool(found) == is_broken, found
    return took


def edit_to_completion(buffer, random, _):
    """Asks for the kinds of node, just after an edit."""
    change = retype_a_factor(buffer, random)
    position = buffer.position(buffer.text.rindex('"table"') + 1)
    began = perf_counter()
    buffer.client.notify("textDocument/didChange", change)
    offered = buffer.completions(position)
    took = perf_counter() - began
    assert offered
    return took


def side_by_side(servers, schema, text, step, is_broken):
    """Median milliseconds. The servers take turns at the same edits, so that both meet the same noise."""
    with ExitStack() as stack:
        buffers = [Buffer(stack.enter_context(start(command, schema)), URI, text) for command in servers]
        rounds = [[step(buffer, Random(turn), is_broken) for buffer in buffers] for turn in range(WARM_UP + EDITS)]
    return [1000 * median(times) for times in zip(*rounds[WARM_UP:], strict=True)]


def first_diagnostics(command, schema, text):
    began = perf_counter()
    with start(command, schema) as client:
        Buffer(client, URI, text).diagnostics()
        return 1000 * (perf_counter() - began)


def latency(ours, peer, schema):
    for size, text in (("3 KB", cards.laid_out(cards.small(1))), ("120 KB", cards.laid_out(cards.large(1)))):
        broken = text.replace('"tone": "warn"', '"tone": "warning"')
        for work, source, step in (
            ("Edit to diagnostics, clean", text, edit_to_diagnostics),
            ("Edit to diagnostics, with an error", broken, edit_to_diagnostics),
            ("Edit to completion", text, edit_to_completion),
        ):
            times = side_by_side([ours, peer], schema, source, step, source is broken)
            yield Row(f"{work}, {size}", "VS Code's JSON server", *times, "ms", 1.5)
        starts = [[first_diagnostics(command, schema, text) for command in (ours, peer)] for _ in range(STARTS)]
        yield Row(
            f"Start-up to first diagnostics, {size}",
            "VS Code's JSON server",
            *map(median, zip(*starts, strict=True)),
            "ms",
        )


def memory(ours, schema):
    with start(ours, schema) as client:
        buffer, random, sizes = Buffer(client, URI, cards.laid_out(cards.large(1))), Random(0), []
        for edits in (500, 4500):
            for _ in range(edits):
                edit_to_diagnostics(buffer, random, False)
            sizes.append(psutil.Process(client.process.pid).memory_info().rss / 2**20)
    yield Row("Server memory after 5,000 edits, 120 KB", "itself after 500", sizes[1], sizes[0], "MB", 1.2)
