"""The export shows what exact arithmetic and the card do, over whole sliders and whatever is typed, or it refuses."""

import re
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import dsh_lsp
from tests.export import oracle
from tests.export.cards import Formula, box, options, slider

SLIDERS = {"n": (-3, 12, "1"), "p": (0, 3, "0.1")}
WIDE_SLIDERS = {"n": (-200, 300, "1"), "p": (0, 100, "0.05")}  # Too many states for the export to try them all.
TYPED = [
    None,
    "0",
    "1",
    "-1",
    "0.1",
    "0.3",
    "3.3",
    "-2.5",
    "0.005",
    "-0.005",
    "7",
    "12",
    "14.4",
    "999.995",
    "-1000",
    "1234567.5",
]


def steps(low, high, step):
    return [low + index * Fraction(step) for index in range(int((high - low) / Fraction(step)) + 1)]


def sliders(ranges):
    return [slider(name, low, high, float(step)) for name, (low, high, step) in ranges.items()]


def is_past_the_limits(text):
    """Where a typed number makes a figure too long, or a bare number too small, the export shows a dash."""
    number = re.sub(r"[^\d.]", "", text)
    return len(number.lstrip("0")) > 15 or (bool(number) and not 1e-6 <= float(number) < 1e10 and float(number) != 0)


def assert_right(term, controls, states):
    """False if the formula is refused."""
    try:
        formula = Formula(f"{{= {term.text} }}", *controls)
    except dsh_lsp.CompileError as error:
        assert {each.code for each in error.diagnostics if each.severity == "error"} == {"formula-limit"}
        return False
    agreeing = 0
    for state in states:
        found, in_card, exact = formula.exported(**state), formula.in_card(**state), oracle.shown(term.value(state))
        agreeing += found == exact
        assert found == in_card or ("–" in found and is_past_the_limits(in_card)), (term.text, state, exact)
    # The card itself leaves decimal arithmetic only in a twelfth digit, where large terms cancel.
    assert agreeing >= 0.7 * len(states), term.text
    return True


@pytest.mark.parametrize("seed", range(4))
def test_every_state_of_two_sliders(seed):
    states = [dict(zip(SLIDERS, each, strict=True)) for each in product(*(steps(*r) for r in SLIDERS.values()))]
    generator = oracle.Generator(Random(seed), list(SLIDERS), oracle.EXACT_FUNCTIONS + oracle.SMOOTH_FUNCTIONS * 2)
    assert sum(assert_right(generator.text(2), sliders(SLIDERS), states) for _ in range(20)) >= 16


@pytest.mark.parametrize("seed", range(4))
def test_each_of_two_wide_sliders_swept(seed):
    random, (ns, ps) = Random(seed), (steps(*each) for each in WIDE_SLIDERS.values())
    states = [{"n": n, "p": random.choice(ps)} for n in ns] + [{"n": random.choice(ns), "p": p} for p in ps[::4]]
    generator = oracle.Generator(random, list(WIDE_SLIDERS), oracle.EXACT_FUNCTIONS)
    assert sum(assert_right(generator.text(2), sliders(WIDE_SLIDERS), states) for _ in range(10)) >= 7


@pytest.mark.parametrize("seed", range(4))
def test_boxes_that_are_cleared_or_typed_past_their_ends(seed):
    states = [{"a": a and Fraction(a), "b": b and Fraction(b)} for a in TYPED for b in TYPED]
    generator = oracle.Generator(Random(seed), ["a", "b"], oracle.EXACT_FUNCTIONS)
    assert sum(assert_right(generator.text(2), [box("a", 1, 10), box("b")], states) for _ in range(30)) >= 18


@pytest.mark.parametrize(("form", "work"), [*oracle.FIGURES, ("fixed({}, 8)", lambda x: oracle.figure(x, 8))])
@pytest.mark.parametrize("padding", [0, 12], ids=["short", "long"])
def test_halves_of_every_size(form, work, padding):
    random, x = Random(1), oracle.name("x")
    term = oracle.apply(form, work, x._replace(text="(x" + " * 1" * padding + ")"))
    formula = Formula(f"{{= {term.text} }}", box("x", 0, 1))
    for size, places, _ in product(range(11), range(4), range(4)):
        for whole in (random.randrange(10**size), 10**size - 1, 10**size):
            value = random.choice([1, -1]) * (whole + Fraction(random.choice([0, 1, 1]), 2)) / 10**places
            exact = oracle.shown(term.value({"x": value}))
            assert (found := formula.exported(x=value)) == exact or ("–" in found and is_past_the_limits(exact)), value


@pytest.mark.parametrize(
    ("form", "work"),
    [
        ("floor({})", lambda x: Fraction(x.__floor__())),
        ("{} % 1 == 0", lambda x: x % 1 == 0),
        ("{} >= 3 ? 'a' : 'b'", lambda x: "a" if x >= 3 else "b"),
        ("fixed({}, 2)", lambda x: oracle.figure(x, 2)),
    ],
)
@pytest.mark.parametrize(("inner", "inner_work"), oracle.SMOOTH_FUNCTIONS)
def test_a_root_a_logarithm_and_a_power_over_a_whole_slider(form, work, inner, inner_work):
    term = oracle.apply(form, work, oracle.apply(inner, inner_work, oracle.name("n")))
    formula = Formula(f"{{= {term.text} }}", slider("n", 0, 1200))
    for n in map(Fraction, range(1201)):
        assert formula.exported(n=n) == oracle.shown(term.value({"n": n})), n


def test_a_mortgage_is_right_to_the_cent():
    let = {"r": "rate / 1200", "payment(n)": "r == 0 ? amount / n : amount * r / (1 - (1 + r) ** -n)"}
    controls = slider("amount", 100_000, 900_000, 100_000), slider("rate", 0, 12, 0.05), slider("years", 1, 40)
    content = "{= money(payment(years * 12), '$') } {= money(payment(years * 12) * years * 12 - amount, '$') }"
    formula, random = Formula(content, *controls, let=let), Random(0)
    states = [(rate, random.randint(1, 40)) for rate in steps(0, 12, "0.05")] + [
        (Fraction(12), y) for y in range(1, 41)
    ]
    for rate, years in states:
        amount, r, n = random.randint(1, 9) * 100_000, rate / 1200, years * 12
        payment = amount * r / (1 - (1 + r) ** -n) if r else Fraction(amount, n)
        exact = " ".join(oracle.figure(each, 2, ",", "$") for each in (payment, payment * n - amount))
        assert formula.exported(amount=amount, rate=rate, years=years) == exact


@pytest.mark.parametrize(
    ("content", "state", "shown"),
    [
        ("a * 1.1 - b - c > 0 ? 'gain' : 'none'", {"a": 3, "b": 3.3, "c": 0}, "none"),
        ("a + b == c", {"a": 0.1, "b": 0.2, "c": 0.3}, "true"),
        ("a + b - c == c - b - a", {"a": 0.1, "b": 0.2, "c": 0.3}, "true"),
        ("fixed(0 / (a + b - c), 1)", {"a": 0.1, "b": 0.2, "c": 0.3}, "–"),
        ("a + b - c", {"a": 0.1, "b": 0.2, "c": 0.3}, "0"),
        ("a - b", {"a": 5092.65, "b": 5092.6, "c": 0}, "0.05"),
        ("a - b == c", {"a": 10000.1, "b": 10000, "c": 0.1}, "true"),
        ("fixed(a - b, 2) + fixed(b - a, 2)", {"a": 987654321.005, "b": 987654321, "c": 0}, "0.01-0.01"),
        ("floor(a - b)", {"a": 134217731.1, "b": 134217726.1, "c": 0}, "5"),
        ("ceil(c / (a - b))", {"a": 1000.05, "b": 1000, "c": 3000}, "60000"),
        ("money(a - b, '$')", {"a": 9e11, "b": 1, "c": 0}, "$899,999,999,999.00"),
        ("fixed((a % 6) ** 2, 1)", {"a": 99999999.5, "b": 0, "c": 0}, "12.3"),
        ("a * 1.5 < b", {"a": 4e10, "b": 60000000000.01, "c": 0}, "true"),
        ("a * 1.5 < 60000000000.01", {"a": 4e10, "b": 0, "c": 0}, "true"),
        ("a % 5", {"a": 1000000.1, "b": 0, "c": 0}, "0.1"),
        ("fixed(a % b, 1)", {"a": 0.1, "b": 1e9, "c": 0}, "0.1"),
        ("a % b", {"a": 0.3, "b": 0.1, "c": 0}, "0"),
        ("a > b ? 'buy' : 'rent'", {"a": None, "b": 1, "c": 0}, "–"),
        ("!(a > b) || c > 0", {"a": None, "b": 1, "c": 1}, "true"),
        ("a == '' ? 'fill it in' : 'fine'", {"a": None, "b": 1, "c": 1}, "fill it in"),
        ("a == '' ? 'fill it in' : 'fine'", {"a": 0, "b": 1, "c": 1}, "fine"),
        ("max(a, b, c)", {"a": 5, "b": None, "c": 1}, "–"),
        ("money(a, '$')", {"a": 36e12, "b": 0, "c": 0}, "$36,000,000,000,000.00"),
    ],
)
def test_the_tolerances_and_no_value(content, state, shown):
    formula = Formula(f"{{= {content} }}", box("a"), box("b"), box("c"))
    assert (formula.exported(**state), formula.in_card(**state)) == (shown, shown)


@pytest.mark.parametrize("form", ["{}", "floor({})", "ceil({})", "{} == k", "{} % 2", "pad({}, 2)"])
def test_a_difference_that_only_the_card_makes_whole(form):
    formula = Formula("{= " + form.format("(p + k - p)") + " }", slider("p", 4090.1, 4096, 0.1), slider("k", 0, 9))
    for p, k in product(steps(Fraction("4090.1"), 4096, "0.1"), range(10)):
        assert formula.exported(p=p, k=k) == formula.in_card(p=p, k=k)


def test_tax_brackets_at_and_around_each_bend():
    brackets = [("0", 0), ("0.03", 0), ("0.1", 2520), ("0.2", 16920), ("0.25", 31920), ("0.3", 52920), ("0.45", 181920)]
    lines = ", ".join(f"x * {rate} - {less}" for rate, less in brackets)
    formula = Formula(f"{{= money(max({lines}), '¥') }}", box("x", 0, 2_000_000))
    for x in (
        bend + Fraction(off) for bend in (0, 36000, 144000, 300000, 420000, 860000) for off in ("-0.5", 0, "0.5", 999)
    ):
        assert formula.exported(x=x) == oracle.figure(max(x * Fraction(r) - less for r, less in brackets), 2, ",", "¥")


@pytest.mark.parametrize("size", [3, 6])
def test_a_checklist_in_every_state(size):
    names = list("fbdace"[:size])
    formula = Formula("{= count(x) } {= has(x, 'd') ? 'y' : 'n' }", options("x", *names, kind="checklist"))
    for ticks in product([False, True], repeat=size):
        ticked = [name for name, tick in zip(names, ticks, strict=True) if tick]
        assert formula.exported(x=",".join(ticked)) == f"{len(ticked)} {'y' if 'd' in ticked else 'n'}"
