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
from tests.recorded import RICH, WITH_FORMULAS

WARM_UP, EDITS = 20, 30  # For each card.
# Whole numbers after an operator. A function's count of decimals follows a comma, and so is left alone.
OPERAND = re.compile(r"(?<= [-+*/] )[1-9]\d*(?![\d.])")
TITLE = re.compile(r'"title": "(?P<added>\d*)')
FIGURE = re.compile(r"\{= (?:round|fixed|money|grouped|pad)\((?P<added>(?:\d+ \+ )?)")


def edit_a_figure(buffer, random, original):
    """Adds a number to what one shown formula rounds or formats."""
    match = random.choice(list(FIGURE.finditer(buffer.text)))
    return buffer.change(*match.span("added"), f"{random.randrange(1, 100)} + ")


def edit_a_named_formula(buffer, random, original):
    """A number in `let` grows by up to a tenth, or by up to 20 if it is small. The formula keeps its kind and size."""
    operands = OPERAND.findall(original, 0, original.index('"controls"'))
    index = random.randrange(len(operands))
    number = int(operands[index])
    match = list(OPERAND.finditer(buffer.text))[index]
    others = [each for each in range(number, number + max(number // 10, 20)) if each != int(match[0])]
    return buffer.change(*match.span(), str(random.choice(others)))


def edit_any_formula(buffer, random, original):
    """A named one if the card has a number in any, since all that uses it is checked again. Else the title."""
    if OPERAND.search(original, 0, original.index('"controls"')):
        return edit_a_named_formula(buffer, random, original)
    return buffer.change(*TITLE.search(buffer.text).span("added"), str(random.randrange(1000)))


def figure(servers):
    times = on_a_typical_card(servers, edit_a_figure)
    yield Row("Edit to diagnostics, a typical formula card: one shown formula", PEER, *times, "ms", 2.0)


def named(servers):
    times = on_a_typical_card(servers, edit_a_named_formula)
    yield Row(
        "Edit to diagnostics, a typical formula card: a named formula, which figures use", PEER, *times, "ms", 2.0
    )


def rich(servers):
    """The cards that use the whole language: lists, records, dates, loops and recursion."""
    medians = sorted(median_times(servers, RICH, edit_any_formula), key=lambda times: times[0] / times[1])
    yield Row("Edit to diagnostics, the median card with lists and loops", PEER, *medians[len(medians) // 2], "ms", 5.0)
    yield Row("Edit to diagnostics, the slowest of those", PEER, *medians[-1], "ms", 40.0)


def on_a_typical_card(servers, edit):
    return map(median, zip(*median_times(servers, WITH_FORMULAS, edit), strict=True))


def median_times(servers, paths, edit):
    """For each card, the median time of each server."""
    medians = []
    with ExitStack() as stack:
        clients = [stack.enter_context(server()) for server in servers]
        for path in paths:
            text = cards.laid_out(json.loads(path.read_bytes()))
            buffers = [Buffer(client, uri_of(path.name), text) for client in clients]
            rounds = [
                [seconds_and_diagnostics(each, edit(each, Random(turn), text))[0] for each in buffers]
                for turn in range(WARM_UP + EDITS)
            ]
            medians.append([1000 * median(times) for times in zip(*rounds[WARM_UP:], strict=True)])
    return medians


def edit_the_monthly_rate(buffer, random):
    """Every payment on the card depends on it."""
    match = re.search(r"(?<=rate / )[\d.]+", buffer.text)
    took, found = seconds_and_diagnostics(buffer, buffer.change(*match.span(), str(random.randrange(1200, 2400))))
    assert not found, found
    return took


def mortgage(servers):
    times = side_by_side(servers, cards.laid_out(cards.MORTGAGE), edit_the_monthly_rate, uri_of(".dshx.json"))
    yield Row("Edit to diagnostics, a mortgage's formula", PEER, *times, "ms", 2.0)
