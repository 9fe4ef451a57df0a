"""Generated one-line calculators, and what trying every position of their sliders shows.

The brute force shares no code with the product: it is Python's own arithmetic on doubles.
Run `python -m tests.lints.calculators` for the figures in the manual.
"""

import json
import math
from collections import Counter
from decimal import Decimal
from itertools import product
from random import Random

import dsh_lsp

SLIDERS = [
    *[(0, 10, "1"), (1, 12, "1"), (0, 100, "1"), (1, 100, "1"), (0, 100, "5"), (-40, 60, "1"), (0, 30, "0.5")],
    *[(0, 1, "0.05"), (1, 12, "0.25"), (0, 12, "0.1"), (1000, 90000, "500"), (1, 365, "1"), (0, 20000, "1")],
]
FACTORS = ["2", "3", "12", "99", "0.5", "0.25", "1.5", "0.1", "0.2", "0.08", "1.1", "1.13", "0.0123", "9.9", "273.15"]
DIVISORS = ["2", "4", "5", "8", "10", "12", "20", "100", "128", "1000"]
# `p` and `q` stand for two values that the sliders have at some position, so that many divisors can be 0.
FORMS = [
    *["a * {f}", "a + {f}", "a - {f}", "a * {f} + {g}", "a * {n} / {d}", "a / {d} * {n}", "a * {f} / {d}"],
    *["a * b", "a * b / {d}", "a * {f} + b", "(a + b) * {f}", "a * (1 + b / 100)", "a - a * b / 100", "a / b"],
    *["a > {p} ? a * {f} : a", "a == {p} ? b * {f} : b", "b ? a % b : 0", "a > {p} ? {n} % (a - {p}) : 0"],
    *["{n} % (a * 2 - {twice})", "{n} % (a - {p})", "{n} % (a * 3 - {n})", "{n} % (a * a - {square})"],
    *["{n} % (a - b)", "{n} % (a * b - {times})", "{n} % (a * 7 + b * 3 - {mixed})", "{n} % (a + b + 1)"],
    *["{n} % ((a - {p}) * (b + 0.5))", "{n} % (a * 2 - b * 2 - 1)", "{n} % (a + b * c - {triple})", "a * b * c / {d}"],
]


def calculators(count, seed, most_positions):
    """Each as its expression, and its sliders with their positions."""
    random = Random(seed)
    while count:
        form = random.choice(FORMS)
        ranges = {name: random.choice(SLIDERS) for name in "abc"}
        used = [name for name in "abc" if name in form.replace("(", " ").replace(")", " ").split()]
        if math.prod((ranges[name][1] - ranges[name][0]) / float(ranges[name][2]) for name in used) > most_positions:
            continue
        p, q, r = (_position(ranges[name], random.randrange(_steps(ranges[name]) + 1)) for name in "abc")
        numbers = {"p": p, "twice": 2 * p, "square": p * p, "times": p * q, "mixed": 7 * p + 3 * q, "triple": p + q * r}
        f, g = random.choices(FACTORS, k=2)
        expression = form.format(f=f, g=g, d=random.choice(DIVISORS), n=random.randrange(2, 400), **numbers)
        sliders = {name: (ranges[name], random.randrange(_steps(ranges[name]) + 1)) for name in used}
        count -= 1
        yield expression, sliders


def _steps(slider):
    low, high, step = slider
    return int((high - low) / Decimal(step))


def _position(slider, steps):
    return slider[0] + steps * Decimal(slider[2])


def card_of(expression, sliders):
    controls = [
        {"kind": "slider", "id": name, "label": name, "min": low, "max": high, "step": float(step)}
        | {"initial": float(_position((low, high, step), start))}
        for name, ((low, high, step), start) in sliders.items()
    ]
    return json.dumps({"title": "T", "controls": [*controls, {"kind": "text", "text": f"{{= {expression} }}"}]})


def faults_by_brute_force(expression, sliders):
    test, _, branches = expression.rpartition(" ? ")
    then, _, otherwise = branches.partition(" : ")
    python = f"({then}) if {test} else {otherwise}" if test else expression
    # The host's `%` keeps the sign of its left operand. In these forms it is the last operator of its branch.
    if " % " in then:
        python = python.replace(then, "fmod({}, {})".format(*then.split(" % ")), 1)
    calculate = eval(f"lambda {', '.join(sliders)}: {python}", {"fmod": math.fmod})
    positions = [[float(_position(slider, k)) for k in range(_steps(slider) + 1)] for slider, _ in sliders.values()]
    values, faults = set(), set()
    for position in product(*positions):
        try:
            values.add(calculate(*position))
        except (ZeroDivisionError, ValueError):
            faults.add("division-by-zero")
    holds = eval(f"lambda {', '.join(sliders)}: {test or True}")
    if test and not any(holds(*position) for position in product(*positions)):
        faults.add("impossible-comparison")
    if any("e-" in text or len(text.partition(".")[2]) > 6 for text in map(repr, values)):
        faults.add("unrounded-number")
    return faults


def compare(count, seed, most_positions):
    """How many faults of each kind there are, those that are missed, and the false alarms."""
    faults, missed, false_alarms = Counter(), [], []
    for calculator in calculators(count, seed, most_positions):
        real = faults_by_brute_force(*calculator)
        reported = {found.code for found in dsh_lsp.check(card_of(*calculator))}
        faults.update(real)
        missed += [(code, calculator) for code in real - reported]
        false_alarms += [(code, calculator) for code in reported - real]
    return faults, missed, false_alarms


if __name__ == "__main__":
    faults, missed, false_alarms = compare(count=4000, seed=2, most_positions=300_000)
    print(*missed, *false_alarms, sep="\n")
    print(f"{faults.total()} faults {dict(faults)}, {len(missed)} missed, {len(false_alarms)} false alarms")
