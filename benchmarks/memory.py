"""The server's memory over many edits."""

from random import Random

import psutil

from benchmarks import cards
from benchmarks.client import Buffer, Client
from benchmarks.editing import edit_to_diagnostics, uri_of, whole_keystroke
from benchmarks.report import Row


def megabytes(client):
    return psutil.Process(client.process.pid).memory_info().rss / 2**20


def after_edits(command, text, step, counts):
    """The size after each count of further edits."""
    with Client(command) as client:
        buffer, random, sizes = Buffer(client, uri_of(), text), Random(0), []
        for edits in counts:
            for _ in range(edits):
                step(buffer, random)
            sizes.append(megabytes(client))
    return sizes


def many_edits(ours):
    before, after = after_edits(ours, cards.laid_out(cards.large(1)), edit_to_diagnostics, (500, 4500))
    yield Row("Server memory after 5,000 edits, 120 KB", "itself after 500", after, before, "MB", 1.2)


def long_string(ours):
    before, after = after_edits(ours, cards.laid_out(cards.with_a_long_string(1)), whole_keystroke, (1, 360))
    yield Row("Memory added by 360 edits of a 26 KB string", "the most allowed", max(after - before, 0), 15, "MB", 1.0)
