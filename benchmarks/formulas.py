"""Edits to formulas, beside VS Code's JSON server. Each changes a number, so its formula is compiled again."""

import json
import re
from contextlib import ExitStack
from random import Random
from statistics import median

from benchmarks import cards
from benchmarks.client import Buffer
from benchmarks.editing import PEER, seconds_and_diagnostics, side_by_side, uri_of
from benchmarks.report import Row
from tests.recorded import WITH_FORMULAS

WARM_UP, EDITS = 20, 30  # For each card.
# Whole numbers after an operator. A function's count of decimals follows a comma, and so is left alone.
OPERAND = re.compile(r"(?<= [-+*/] )[1-9]\d*(?![\d.])")


def retype_an_operand(buffer, random, original):
    """One of them grows by up to a tenth, or by up to 20 if it is small. The formula keeps its kind and its size."""
    operands = OPERAND.findall(original)
    index = random.randrange(len(operands))
    number = int(operands[index])
    match = list(OPERAND.finditer(buffer.text))[index]
    others = [each for each in range(number, number + max(number // 10, 20)) if each != int(match[0])]
    return buffer.change(*match.span(), str(random.choice(others)))


def typical(servers):
    """Of the model-written cards, each with its median time, the median."""
    medians = []
    with ExitStack() as stack:
        clients = [stack.enter_context(server()) for server in servers]
        for path in WITH_FORMULAS:
            text = cards.laid_out(json.loads(path.read_bytes()))
            buffers = [Buffer(client, uri_of(path.name), text) for client in clients]
            rounds = [
                [seconds_and_diagnostics(each, retype_an_operand(each, Random(turn), text))[0] for each in buffers]
                for turn in range(WARM_UP + EDITS)
            ]
            medians.append([1000 * median(times) for times in zip(*rounds[WARM_UP:], strict=True)])
    yield Row("Edit to diagnostics, a typical formula card", PEER, *map(median, zip(*medians, strict=True)), "ms", 2.0)


def edit_the_monthly_rate(buffer, random):
    """Every payment on the card depends on it."""
    match = re.search(r"(?<=rate / )[\d.]+", buffer.text)
    took, found = seconds_and_diagnostics(buffer, buffer.change(*match.span(), str(random.randrange(1200, 2400))))
    assert not found, found
    return took


def mortgage(servers):
    times = side_by_side(servers, cards.laid_out(cards.MORTGAGE), edit_the_monthly_rate, uri_of(".dshx.json"))
    yield Row("Edit to diagnostics, a mortgage's formula", PEER, *times, "ms", 10.0)
