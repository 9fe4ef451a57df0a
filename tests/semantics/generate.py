"""Random formulas of every shape, each with its value in exact arithmetic. Nothing here comes from the product."""

import math
from fractions import Fraction

CONTROLS = [{"kind": "number", "id": name, "label": name} for name in "abc"]
LET = {"twice(x)": "x * 2", "table": [{"v": 1.5}, {"v": 0.25}, {"w": 3}], "upTo(n)": "n < 1 ? 0 : n + upTo(n - 1)"}


class Inexact(Exception):
    """The value is so near a boundary, without being on it, that the stated tolerances decide."""


def amount(random):
    return Fraction(random.choice([0, 1, 5, 10, 25, 50, 100, 300, random.randrange(-2000, 20000)]), 100)


def state(random):
    """None stands for a cleared box."""
    return {name: None if random.random() < 0.1 else amount(random) for name in "abc"}


def strict(work):
    """No value spreads, and so does a result that does not exist."""

    def apply(*values):
        try:
            return None if any(value is None for value in values) else work(*values)
        except (ZeroDivisionError, IndexError, ValueError):
            return None

    return apply


def away_from(x, boundary, margin=Fraction(1, 10**5)):
    if 0 < abs(x - boundary) < margin:
        raise Inexact
    return x


def floor(x):
    return Fraction(math.floor(away_from(x, round(x))))


def trunc(x):
    return floor(x) if x >= 0 else -floor(-x)


def rounded(x, digits):
    units = floor(abs(x) * 10**digits + Fraction(1, 2))
    return (units if x >= 0 else -units) / 10**digits


def median(xs):
    ordered = sorted(xs)
    return (ordered[(len(xs) - 1) // 2] + ordered[len(xs) // 2]) / 2


def both(a, b):
    return False if a is False or b is False else None if a is None or b is None else True


def negated(a):
    return None if a is None else not a


def whole_list(work):
    return strict(lambda xs: None if None in xs else work(xs))


def filtered(xs, test):
    return None if xs is None or None in (tests := list(map(test, xs))) else [x for x, t in zip(xs, tests) if t]  # noqa: B905


def item(xs, index):
    return xs[int(index)] if away_from(index, round(index)).denominator == 1 and index >= 0 else None


# By the type of the result: the text, the types of its operands, and its exact value.
SHAPES = {
    "number": [
        ("({} + {})", "nn", strict(lambda a, b: a + b)),
        ("({} - {})", "nn", strict(lambda a, b: a - b)),
        ("({} * {})", "nn", strict(lambda a, b: a * b)),
        ("({} / {})", "nn", strict(lambda a, b: a / b)),
        ("({} % {})", "nn", strict(lambda a, b: a - b * trunc(a / b))),
        ("mod({}, {})", "nn", strict(lambda a, b: a - b * floor(a / b))),
        ("({} ** 2)", "n", strict(lambda a: a * a)),
        ("(-{})", "n", strict(lambda a: -a)),
        ("({} ? {} : {})", "bnn", lambda test, a, b: None if test is None else a if test else b),
        ("({} ?? {})", "nn", lambda a, b: b if a is None else a),
        ("floor({})", "n", strict(floor)),
        ("ceil({})", "n", strict(lambda a: -floor(-a))),
        ("trunc({})", "n", strict(trunc)),
        ("round({}, 1)", "n", strict(lambda a: rounded(a, 1))),
        ("abs({})", "n", strict(abs)),
        ("min({}, {})", "nn", strict(min)),
        ("max({}, {}, {})", "nnn", strict(max)),
        ("clamp({}, 1, 5)", "n", strict(lambda a: Fraction(min(max(a, 1), 5)))),
        ("floor(sqrt({}))", "n", strict(lambda a: Fraction(math.isqrt(int(floor(a)))))),
        ("twice({})", "n", strict(lambda a: 2 * a)),
        (
            "upTo(floor(clamp({}, 0, 9)))",
            "n",
            strict(lambda a: Fraction(sum(range(int(floor(min(max(a, 0), 9))) + 1)))),
        ),
        ("table[{}].v", "n", strict(lambda index: item([Fraction(3, 2), Fraction(1, 4), None], index))),
        ("{{k: {}}}['k']", "n", lambda a: a),
        ("sum({})", "l", whole_list(lambda xs: sum(xs, Fraction(0)))),
        ("mean({})", "l", whole_list(lambda xs: sum(xs, Fraction(0)) / len(xs))),
        ("median({})", "l", whole_list(median)),
        ("max({})", "l", whole_list(max)),
        ("count({})", "l", strict(lambda xs: Fraction(len(xs)))),
        ("last({})", "l", strict(lambda xs: xs[-1])),
        ("{}[{}]", "ln", strict(item)),
    ],
    "boolean": [
        ("({} < {})", "nn", strict(lambda a, b: away_from(a, b) < b)),
        ("({} <= {})", "nn", strict(lambda a, b: away_from(a, b) <= b)),
        ("({} > {})", "nn", strict(lambda a, b: away_from(a, b) > b)),
        ("({} >= {})", "nn", strict(lambda a, b: away_from(a, b) >= b)),
        ("({} == {})", "nn", strict(lambda a, b: away_from(a, b) == b)),
        ("({} != {})", "nn", strict(lambda a, b: away_from(a, b) != b)),
        ("({} && {})", "bb", both),
        ("({} || {})", "bb", lambda a, b: negated(both(negated(a), negated(b)))),
        ("(!{})", "b", negated),
    ],
    "list": [
        ("[{}, {}, {}]", "nnn", lambda *items: list(items)),
        ("concat({}, {})", "ll", strict(lambda a, b: a + b)),
        ("reverse({})", "l", strict(lambda xs: xs[::-1])),
        ("sort({})", "l", whole_list(sorted)),
        ("[x * 3 for x in {}]", "l", strict(lambda xs: [x if x is None else 3 * x for x in xs])),
        ("[x for x in {} if x > 1]", "l", lambda xs: filtered(xs, strict(lambda x: away_from(x, 1) > 1))),
    ],
}
KINDS = {"n": "number", "b": "boolean", "l": "list"}


def formula(random, kind="number", depth=3):
    """Its text, and a function from a state to its exact value."""
    if kind == "number" and (depth <= 0 or random.random() < 0.15):
        if random.random() < 0.6:
            name = random.choice("abc")
            return name, lambda values: values[name]
        number = amount(random)
        return f"({float(number)})", lambda values: number
    shapes = [shape for shape in SHAPES[kind] if depth > 0 or set(shape[1]) == {"n"}]
    text, kinds, work = random.choice(shapes)
    texts, works = zip(*(formula(random, KINDS[each], depth - 1) for each in kinds), strict=True)

    def value(values):
        result = work(*(each(values) for each in works))
        if isinstance(result, Fraction) and (abs(result) > 10**6 or 0 < abs(result) < Fraction(1, 10**4)):
            raise Inexact  # A double then has too few digits to spare.
        return result

    return text.format(*texts), value


def as_money(x):
    if x is None:
        return "–"
    cents = int(rounded(x, 2) * 100)
    return f"{'-' if cents < 0 else ''}${abs(cents) // 100:,}.{abs(cents) % 100:02}"
