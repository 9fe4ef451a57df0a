"""Random cards with formulas, tried at every position with exact arithmetic that shares no code with dsh-lsp.

`python -m tests.lints.formula_calculators` prints the figures of `docs/warnings.md`.
"""

import math
import operator
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import dsh_lsp
from tests.lints.formula_cards import options, slider, source, text

NO_VALUE_CODES = {"division-by-zero", "no-result", "index-out-of-range", "missing-item-field"}
ROWS = [{"k": 1, "v": 4, "extra": 2}, {"k": 2, "v": 0}, {"k": 5, "v": 7, "extra": 0}]
XS = [3, 0, 8, 5]
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": lambda a, b: Fraction(a) / b}
TESTS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}


class NoValue(Exception):
    pass


def attempt(work, *arguments):
    try:
        return work(*arguments)
    except (NoValue, ZeroDivisionError, KeyError):
        return None


def item(values, index):
    if index != int(index) or not 0 <= index < len(values):
        raise NoValue
    return values[int(index)]


def whole_root(x):
    if x < 0:
        raise NoValue
    return math.isqrt(math.floor(x))


class Maker:
    """Each method gives a formula, and a Python function from the names in scope to its value."""

    def __init__(self, random):
        self.random = random
        self.let = {"rows": ROWS, "xs": XS}

    def number(self, depth, names):
        if depth == 0 or self.random.random() < 0.15:
            if self.random.random() < 0.3:
                value = self.random.choice([1, 2, 3, 5, 10, 12])
                return str(value), lambda scope: value
            name = self.random.choice(names)
            return name, lambda scope: scope[name]
        forms = [self.sum] * 5 + [self.choice] * 2 + [self.call, self.lookup, self.fallback, self.total, self.named]
        return self.random.choice(forms)(depth - 1, names)

    def sum(self, depth, names):
        (a, left), (b, right), op = self.number(depth, names), self.number(depth, names), self.random.choice("++--**/")
        return f"({a} {op} {b})", lambda scope: ARITHMETIC[op](left(scope), right(scope))

    def test(self, depth, names):
        (a, left), op, limit = self.number(depth, names), self.random.choice(list(TESTS)), self.random.choice([0, 0, 3])
        return f"{a} {op} {limit}", lambda scope: TESTS[op](left(scope), limit)

    def choice(self, depth, names):
        (t, test), (a, then), (b, other) = self.test(0, names), self.number(depth, names), self.number(depth, names)
        return f"({t} ? {a} : {b})", lambda scope: then(scope) if test(scope) else other(scope)

    def call(self, depth, names):
        a, inner = self.number(depth, names)
        calls = {
            "floor(sqrt({}))": whole_root,
            "abs({})": abs,
            "max({}, 1)": lambda x: max(x, 1),
            "ceil({})": math.ceil,
        }
        form = self.random.choice(list(calls))
        return form.format(a), lambda scope: calls[form](inner(scope))

    def lookup(self, depth, names):
        a, inner = self.number(depth, names)
        form = self.random.choice(["xs[{}]", "xs[mod({}, 4)]", "rows[mod({}, 3)].extra", "find"])
        if form == "find":
            found = lambda scope: (key := inner(scope), item([r["v"] for r in ROWS if r["k"] >= key], 0))[1]  # noqa: E731
            return f"first(r.v for r in rows if r.k >= {a})", found
        lookups = {
            "xs[{}]": lambda x: item(XS, x),
            "xs[mod({}, 4)]": lambda x: item(XS, x % 4),
            "rows[mod({}, 3)].extra": lambda x: item(ROWS, x % 3)["extra"],
        }
        return form.format(a), lambda scope: lookups[form](inner(scope))

    def fallback(self, depth, names):
        a, inner = self.number(depth, names)
        return f"({a} ?? 1)", lambda scope: 1 if (value := attempt(inner, scope)) is None else value

    def total(self, depth, names):
        a, inner = self.number(depth, [*names, "i"])
        return f"sum({a} for i in seq(1, size))", lambda s: sum(inner(s | {"i": i}) for i in range(1, s["size"] + 1))

    def named(self, depth, names):
        controls = ["a", "b", "size"]
        (body, inner), (a, argument) = self.number(depth, [*controls, "x"]), self.number(0, names)
        if self.random.random() < 0.5:
            self.let[f"{(name := f'f{len(self.let)}')}(x)"] = body
            return f"{name}({a})", lambda scope: inner(scope | {"x": argument(scope)})
        body, inner = self.number(depth, controls)
        self.let[name := f"v{len(self.let)}"] = body
        return name, inner


def calculator(random, most_positions):
    """A card, and whether some position of its controls leaves its figure with no value."""
    maker, side = Maker(random), int(math.sqrt(most_positions / 3))
    a, b = (range(low := random.choice([0, 1, 1, 2, -3]), low + random.randrange(3, side)) for _ in range(2))
    formula, value = maker.number(3, ["a", "b", "size"])
    when, shows = maker.test(0, ["a", "b"]) if random.random() < 0.3 else (None, lambda scope: True)
    controls = [slider(name, r[0], r[-1], initial=random.choice(r)) for name, r in (("a", a), ("b", b))]
    card = source(*controls, options("size", 1, 2, 4), text(f"{{= round({formula}, 2) }}", when), let=maker.let)
    scopes = (dict(zip(("a", "b", "size"), values, strict=True)) for values in product(a, b, (1, 2, 4)))
    return card, any(shows(scope) and attempt(value, scope) is None for scope in scopes)


def compare(count, seed, most_positions):
    """How many cards have a fault, and those whose fault is missed, and those with a false alarm."""
    random, tally, missed, false_alarms = Random(seed), Counter(), [], []
    for _ in range(count):
        card, is_faulty = calculator(random, most_positions)
        found = dsh_lsp.check(card, formulas=True)
        if any(each.severity == "error" for each in found):  # Such as a field of a row that is known to lack it.
            continue
        is_warned = any(each.code in NO_VALUE_CODES for each in found)
        tally[is_faulty] += 1
        missed += [card] if is_faulty and not is_warned else []
        false_alarms += [card] if is_warned and not is_faulty else []
    return tally, missed, false_alarms


if __name__ == "__main__":
    tally, missed, false_alarms = compare(count=4000, seed=1, most_positions=10_000)
    print(f"{tally.total()} cards, {tally[True]} faulty, {len(missed)} missed, {len(false_alarms)} false alarms")
