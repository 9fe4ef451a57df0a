"""Formulas agree with exact arithmetic on what the reader typed."""

import math
from contextlib import suppress
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random

import pytest

from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.api.arguments import text_of
from dsh_lsp.semantics.functions import public_functions
from tests.semantics import generate
from tests.semantics.cases import SETTINGS, card_for, shown

BOX = generate.CONTROLS[0]


def reader(formula, let=None, *controls):
    """A function from the controls' values to the formula's text, for a sweep that compiles the card once."""
    [payload] = analyse(text_of(card_for(formula, let, *controls)), SETTINGS, formulas=True).payloads
    assert payload.compiles, [finding.message for finding in payload.findings]
    card = payload.card
    [bound] = card.bound(card.nodes[-1].get("text"))
    return lambda **values: card.machine(values).evaluate(bound.code, as_text=True)


@pytest.mark.parametrize("seed", range(4))
def test_random_formulas(seed):
    random, judged = Random(seed), 0
    for _ in range(100):
        text, exact = generate.formula(random)
        show = reader(f"money({text}, '$')", generate.LET, *generate.CONTROLS)
        for values in (generate.state(random) for _ in range(20)):
            with suppress(generate.Inexact):
                expected = generate.as_money(exact(values))
                assert show(**{k: v if v is None else float(v) for k, v in values.items()}) == expected, (text, values)
                judged += 1
    assert judged > 1700


@pytest.mark.parametrize(
    ("formula", "exact"),
    [
        ("(a - 5050) * 0.1", lambda a: (a - 5050) / 10),
        ("a * 0.105 - 530", lambda a: a * Decimal("0.105") - 530),
        ("a / 8", lambda a: a / 8),
        ("a % 0.35 / 2", lambda a: a % Decimal("0.35") / 2),
    ],
)
def test_halves_over_a_whole_slider(formula, exact):
    show = reader(f"fixed({formula}, 2)", None, BOX)
    for a in (5000 + Decimal(step) / 20 for step in range(4001)):
        assert Decimal(show(a=float(a))) == exact(a).quantize(Decimal("0.01"), ROUND_HALF_UP), a


def test_a_difference_shows_no_noise():
    show = reader("a - 5092.6", None, BOX)
    for a in (5080 + Decimal(step) / 100 for step in range(2500)):
        assert Decimal(show(a=float(a))) == a - Decimal("5092.6")


def test_whole_results_of_roots_and_logarithms():
    show = reader("[sqrt(a) % 1 == 0, floor(log(a, 10)) + 1, ceil(log(a, 2)), floor(a ** (1 / 3))]", None, BOX)
    for n in [*range(1, 3001), *(base**power + off for base in (2, 10) for power in range(4, 9) for off in (-1, 0, 1))]:
        cube_root = max(root for root in range(1, 500) if root**3 <= n)
        expected = [str(math.isqrt(n) ** 2 == n).lower(), len(str(n)), (n - 1).bit_length(), cube_root]
        assert show(a=float(n)) == ", ".join(map(str, expected))


def test_dates_across_month_ends_and_leap_years():
    picker = {"kind": "date", "id": "d", "label": "d"}
    show = reader("[addDays(d, 45), addMonths(d, -11), daysBetween('2000-01-01', d), weekday(d)]", None, picker)
    for day in (date(year, 1, 1) + timedelta(days) for year in (2000, 2027, 2028, 2100) for days in range(-40, 366)):
        year, month = (day.year, 1) if day.month == 12 else (day.year - 1, day.month + 1)
        month_end = date(year + month // 12, month % 12 + 1, 1) - timedelta(1)
        earlier = month_end.replace(day=min(day.day, month_end.day))
        assert (
            show(d=str(day)) == f"{day + timedelta(45)}, {earlier}, {(day - date(2000, 1, 1)).days}, {day.isoweekday()}"
        )


SOUND = {"number": "1", "digits": "1", "text": "'a'", "date": "'2027-03-12'", "key": "0", "ordered": "1", "any": "1"}


@pytest.mark.parametrize("function", [f for f in public_functions().values() if not f.table], ids=lambda f: f.name)
def test_no_value_spreads_through_every_argument(function):
    sound = [SOUND.get(parameter.type, "[1, 2]") for parameter in function.parameters]
    for index in range(len(sound)):
        call = f"{function.name}({', '.join([*sound[:index], 'nothing', *sound[index + 1 :]])})"
        assert shown(f"{call} ?? 'none'", {"nothing": "[][0]"}) == "none", call
