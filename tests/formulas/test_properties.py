"""Expanded formulas, run by the host's rules, beside Python's `decimal` and `math`."""

import itertools
import math
import re
import statistics
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from random import Random

import pytest

import dsh_lsp
from tests.formulas.cards import box, options, reader, slider


def rounded(x, digits=0, way=ROUND_HALF_UP):
    return Decimal(x).quantize(Decimal(1).scaleb(-int(digits)), way) + 0


def whole(way):
    return lambda x: rounded(x) if abs(x - rounded(x)) < Decimal("1e-9") else rounded(x, 0, way)


def figure(x, digits, separator="", symbol=""):
    number = rounded(x, digits)
    return f"{'-' if number < 0 else ''}{symbol}{abs(number):{separator}.{max(int(digits), 0)}f}"


EXACT = {
    "round": rounded,
    "floor": whole(ROUND_FLOOR),
    "ceil": whole(ROUND_CEILING),
    "trunc": whole(ROUND_DOWN),
    "clamp": lambda x, low, high: min(max(x, low), high),
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "log": lambda x, base=None: x / x * x.ln() / (base.ln() if base else 1),  # `decimal` has a logarithm of 0.
    "fixed": figure,
    "grouped": lambda x, digits=0: figure(x, digits, ","),
    "money": lambda x, symbol, digits=2: figure(x, digits, ",", symbol),
    "pad": lambda x, width: f"{int(rounded(x)):0{int(width)}}",
    "Decimal": Decimal,
}


def exactly(formula, values):
    """None where there is no result."""
    source = re.sub(r"(?<![\w.])\d+\.?\d*", lambda number: f"Decimal('{number[0]}')", formula)
    try:
        result = eval(source, EXACT | {name: Decimal(str(value)) for name, value in values.items()})
    except ArithmeticError:
        return None
    return result if isinstance(result, str) or result.is_finite() else None


def pick(random, control):
    low, high, step = (Decimal(str(control[key])) for key in ("min", "max", "step"))
    steps = int((high - low) / step)
    return float(low + step * random.choice([0, steps, *(random.randint(0, steps) for _ in range(6))]))


def telling_numbers(random, count=150):
    """Ties, the edges of groups, and numbers of every size, with both signs."""
    for _ in range(count):
        size = 10 ** random.randrange(10)
        number = Decimal(
            random.choice([0, size, size - 1, size + 7, random.randrange(size), random.randrange(99) * size])
        )
        number += Decimal(random.choice(["0", "0.5", "0.05", "0.005", "0.995", "0.9949", "0.1", "0.0004", "0.675"]))
        yield float(number * random.choice([1, -1]))


FORMATS = [
    *("round({})", "round({}, 2)", "round({}, -2)", "floor({})", "ceil({})", "trunc({})", "abs({})"),
    *(
        "fixed({}, 0)",
        "fixed({}, 1)",
        "fixed({}, 3)",
        "fixed({}, -1)",
        "grouped({})",
        "grouped({}, 2)",
        "grouped({}, -3)",
    ),
    *("money({}, '$')", "money({}, '¥', 0)", "pad({}, 1)", "pad({}, 2)", "pad({}, 5)", "grouped(abs({}), 1)"),
]


def same(shown, true):
    return shown == true if isinstance(true, str) else shown == "" if true is None else Decimal(shown) == true


@pytest.mark.parametrize("form", FORMATS)
def test_whatever_is_typed_into_a_box(form):
    show = reader(form.format("x"), box("x", 0, 100))
    for x in telling_numbers(Random(form)):
        assert same(show(x=x), exactly(form.format("x"), {"x": x})), x
    assert show(x="") == ""


@pytest.mark.parametrize("form", [form for form in FORMATS if form.startswith(("round", "fixed", "grouped", "money"))])
@pytest.mark.parametrize("length", [30, 300, 700])
@pytest.mark.parametrize("low", [0, -1e11])
def test_a_long_formula_gives_the_same_figure(form, length, low):
    """Long ones have other layouts, with fewer copies to a piece."""
    show = reader(form.format("x" + "*1" * (length // 2)), slider("x", low, 1e12 / 9, 0.0001))
    for x in (x for x in telling_numbers(Random(f"{form} {length} {low}"), 40) if x >= low):
        assert same(show(x=x), exactly(form.format("x"), {"x": x})), x


@pytest.mark.parametrize("form", ["floor(x)", "ceil(x)", "trunc(x)"])
@pytest.mark.parametrize(("low", "high"), [(-1e6, 1e6), (0, 1e12), (-1e12, 0)])
def test_whole_numbers_within_any_range(form, low, high):
    show = reader(form, slider("x", low, high, 0.0001))
    for x in (
        x for x in [*telling_numbers(Random(form)), 2.9999999999, -2.9999999999, 3.0000000001] if low <= x <= high
    ):
        assert same(show(x=x), exactly(form, {"x": x})), x


@pytest.mark.parametrize("form", ["fixed(x, 8)", "grouped(x, 7)"])
def test_many_decimals_never_print_an_exponent(form):
    show = reader(form, box("x"))
    for x in (0, 2e-7, -5e-8, 1e-9, 1234.00000012, -0.5, 99.99999999):
        assert show(x=x) == exactly(form, {"x": x})


def random_formula(random, depth, shapes):
    if depth == 0 or random.random() < 0.15:
        return random.choice(["a", "b", "c", "a", "b", "c", "2", "0.5", "12", "0", "1.25"])
    return random.choice(shapes).format(*(random_formula(random, depth - 1, shapes) for _ in range(3)))


ARITHMETIC = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "(-{})"]
PIECEWISE = [
    *("abs({})", "min({}, {})", "max({}, {})", "max({}, {}, {})", "clamp({}, 0, 12)", "({} ** 2)"),
    *("floor({})", "ceil({})", "trunc({})", "round({}, 1)", "max({0} * 2, {0} - 3, 1, 4 - {0})"),
]
SMOOTH = ["sqrt({})", "log({})", "log({}, 2)", "exp({} / 50)", "({} ** 0.3)", "(1.05 ** {})", "((1 + b / 100) ** {})"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("shapes", "least_fitting"), [(PIECEWISE, 36), (SMOOTH, 24)], ids=["exact", "smooth"])
def test_random_formulas(seed, shapes, least_fitting):
    random, fitting = Random(seed), 0
    for _ in range(40):
        controls = [
            random.choice([slider("a", -20, 20, 0.25), slider("a", 1, 6), slider("a", -5, 40, 0.5, "number")]),
            random.choice([slider("b", 0, 15, 0.05), slider("b", 1, 400)]),
            random.choice([slider("c", -3, 3), slider("c", 0, 90, 0.1)]),
        ]
        inner, digits = (
            random_formula(random, 3 if shapes is PIECEWISE else 2, ARITHMETIC + shapes),
            random.randrange(3),
        )
        formula = random.choice(["fixed({}, {})", "money({}, '$', {})", "round({}, {})"]).format(inner, digits)
        try:
            show = reader(formula, *controls)
        except dsh_lsp.CompileError as error:
            assert {each.code for each in error.diagnostics if each.severity == "error"} == {"formula-limit"}
            continue
        fitting += 1
        for _ in range(25):
            values = {control["id"]: pick(random, control) for control in controls}
            # Doubles, and approximations more so, may see a half on either side.
            slack = Decimal("0.01" if shapes is SMOOTH else "1e-7").scaleb(-digits)
            near = [
                exactly(formula.replace(inner, f"{inner} + off", 1), values | {"off": off}) for off in (slack, -slack)
            ]
            shown = show(**values)
            is_past_a_double = len(re.sub(r"\D", "", shown)) > 14
            assert is_past_a_double or any(same(shown, true) for true in near), (formula, controls, values)
    assert fitting >= least_fitting


@pytest.mark.parametrize(
    "payment",
    [
        "r == 0 ? loan / n : loan * r / (1 - (1 + r) ** -n)",
        "r ? loan * r * (1 + r) ** n / ((1 + r) ** n - 1) : loan / n",
    ],
)
@pytest.mark.parametrize("shown", ["pay", "pay * n - loan"])
def test_a_mortgage_is_right_to_the_cent(payment, shown):
    controls = slider("loan", 10_000, 5_000_000, 10_000, "number"), slider("rate", 0, 12, 0.05), slider("years", 1, 40)
    show = reader(f"money({shown}, '$')", *controls, let={"r": "rate / 1200", "n": "years * 12", "pay": payment})
    random = Random(1)
    for _ in range(150):
        values = {control["id"]: pick(random, control) for control in controls}
        loan, r, n = Decimal(values["loan"]), Decimal(str(values["rate"])) / 1200, int(values["years"]) * 12
        pay = loan * r / (1 - (1 + r) ** -n) if r else loan / n
        assert show(**values) == figure(pay if shown == "pay" else pay * n - loan, 2, ",", "$"), values
    assert show(loan=5_000_001, rate=5) == show(loan=9999, rate=5) == ""


def test_an_approximation_meets_the_whole_numbers_that_it_should():
    x, y = slider("x", 1, 10_000), slider("y", 1, 1000)
    root, bits = reader("floor(sqrt(x))", x), reader("ceil(log(x, 2))", x)
    is_reached, is_square = reader("sqrt(x) >= 7", x), reader("sqrt(x) == 7", x)
    for n in [*range(1, 70), *(k * k + d for k in range(9, 100) for d in (-1, 0, 1)), 4096, 4097, 8192]:
        assert (root(x=n), bits(x=n)) == (str(math.isqrt(n)), str((n - 1).bit_length()))
        assert (is_reached(x=n), is_square(x=n)) == (str(n >= 49).lower(), str(n == 49).lower())
    bare = reader("sqrt(x * y)", x, y)
    assert all(float(bare(x=n, y=7)) == pytest.approx(math.sqrt(7 * n), rel=5e-8) for n in range(1, 10_000, 97))


def test_a_standard_deviation_is_approximated_in_bands():
    let = {"mean": "(a + b + c + d + e) / 5", "sq(x)": "(x - mean) ** 2"}
    controls = [slider(name, 0, 10, 0.1) for name in "abcde"]
    show, random = reader("fixed(sqrt((sq(a) + sq(b) + sq(c) + sq(d) + sq(e)) / 4), 2)", *controls, let=let), Random(0)
    for spread in [0, 0, 0, 1, 1, 2, 5, 20, 100] * 12:
        least = random.randint(0, 100 - spread)
        scores = {name: (least + random.randint(0, spread)) / 10 for name in "abcde"}
        assert float(show(**scores)) == pytest.approx(statistics.stdev(scores.values()), abs=0.00501), scores


def test_a_yearly_growth_rate_over_wide_ranges():
    controls = box("start", 1000, 10_000_000), box("end", 1000, 10_000_000), slider("years", 1, 30)
    show, random = reader("fixed(((end / start) ** (1 / years) - 1) * 100, 2)", *controls), Random(0)
    for _ in range(100):
        start, end, years = round(10 ** random.uniform(3, 7)), round(10 ** random.uniform(3, 7)), random.randint(1, 30)
        true = ((end / start) ** (1 / years) - 1) * 100
        assert float(show(start=start, end=end, years=years)) == pytest.approx(true, abs=0.0051)


@pytest.mark.parametrize("test", ["abs(d / sqrt(v)) >= 2", "d / sqrt(v) > -0.5", "0.1 >= sqrt(v)", "3 * sqrt(v) == 6"])
def test_a_root_is_compared_exactly_whatever_is_typed(test):
    show = reader(f"{test} ? 1 : 0", box("d"), box("v"))
    for d, v in itertools.product([-4, -1, 0, 4, 1e6], [-1, 0, 0.01, 0.011, 4, 1e12]):
        assert show(d=d, v=v) == str(exactly(f"Decimal(int({test}))", {"d": d, "v": v}) or 0), (d, v)


def test_an_exponential_has_a_value_at_every_position():
    show = reader("fixed(exp(x / 1000), 3)", slider("x", 0, 4000))
    assert all(float(show(x=x)) == pytest.approx(math.exp(x / 1000), abs=0.000501) for x in range(0, 4001, 10))


@pytest.mark.parametrize("size", [1, 3, 6])
def test_a_checklist_in_every_state(size):
    values = ["tea", "te", "茶", "😀", "ｚ", "a b"][:size]
    checklist = options("c", *values, kind="checklist")
    readers = {value: reader(f"has(c, '{value}') ? 1 : 0", checklist) for value in values}
    count = reader("count(c)", checklist)
    for state in range(2**size):
        ticked = [value for index, value in enumerate(values) if state >> index & 1]
        assert count(c=",".join(ticked)) == str(len(ticked))
        assert [value for value in values if readers[value](c=",".join(ticked)) == "1"] == ticked
