"""Faults that few values show are found, and the model-written cards raise no false alarm."""

import pytest

import dsh_lsp
from tests.cards import card, text
from tests.lints import formula_calculators
from tests.lints.calculators import compare
from tests.recorded import ACCEPTED, DRAFTS, EXAMPLES, FAULTS, PROMPTED, UNSEEN_DRAFTS

SEEN = {
    "boolean": [("raw-value", "会员价：false")],
    "charts": [("misleading-chart", words) for words in ("reads 0", "the same colour", "one column")],
    "checklist-equals": [("checklist-equals", 'with c = "shop,red" the card shows "-$0"')],
    "clock": [("unpadded-time", '"5:0"')],
    "divisor": [("division-by-zero", "with b = 37")],
    "fee": [("unrounded-number", "$116.85000000000001")],
    "kelvin": [("unrounded-number", "99999998 K")],
    "latex": [("accidental-escape", "`\\frac`")],
    "option-value": [("raw-value", "你将申请 annual")],
    "stray-brace": [("stray-brace", "`}`")],
    "three-decimals": [("unrounded-money", "$33.552")],
}
# These rules judge by the words around a value, or by a chart's proportions.
BY_APPEARANCE = {
    *("accidental-escape", "checklist-equals", "impossible-comparison", "misleading-chart"),
    *("raw-value", "stray-brace", "unpadded-time", "unrounded-money"),
}


@pytest.mark.parametrize("path", sorted((FAULTS / "misses").iterdir()), ids=lambda path: path.name)
def test_each_recorded_miss_says_what_the_reader_sees(path):
    expected = SEEN[path.name.removesuffix(".dsh.json")]
    for found, (code, words) in zip(dsh_lsp.check(path.read_text(encoding="utf-8")), expected, strict=True):
        assert found.code == code
        assert words in f"{found.message} {found.help}"


def test_rules_that_judge_by_appearance_find_only_real_faults_in_the_model_written_cards():
    found = [
        (path.name, each.code)
        for path in ACCEPTED + DRAFTS + PROMPTED + UNSEEN_DRAFTS + EXAMPLES
        for each in dsh_lsp.check(path.read_text(encoding="utf-8"))
        if each.code in BY_APPEARANCE
    ]
    assert found == [("02-geshui.dsh.json", "unrounded-money")]  # ¥3793.125


def test_what_brute_force_shows_is_found_and_nothing_else():
    faults, missed, false_alarms = compare(count=400, seed=0, most_positions=30_000)
    assert min(faults["division-by-zero"], faults["unrounded-number"]) > 80
    assert len(missed) <= faults.total() / 100
    assert false_alarms == []


@pytest.mark.parametrize(
    ("divisor", "is_reachable"),
    [
        ("a * 3 - 1234563", True),
        ("a * 3 - 1234564", False),
        ("a * a - 603729 * 603729", True),
        ("(a - 777777) * (a - 777777)", True),
        ("a * 1000001 + b - 123456 * 1000001 - 7", True),
        ("a * 2 - b * 2 - 1", False),
        ("a * b - 999983 * 7", True),
        ("864192 / (a + 1) - 7", True),
        ("1 - (b == 5000 ? a / 654321 : 0)", True),
    ],
)
def test_a_zero_among_a_million_positions_is_solved_for(divisor, is_reachable):
    sliders = [f'{{"kind": "slider", "id": "{name}", "label": "L", "min": 0, "max": 1000000}}' for name in "ab"]
    found = dsh_lsp.check(card(*sliders, text(f"{{= 5 % ({divisor}) }}")))
    assert ("division-by-zero" in [each.code for each in found]) == is_reachable


def test_a_figure_that_brute_force_leaves_with_no_value_is_found_and_no_other():
    tally, missed, false_alarms = formula_calculators.compare(count=400, seed=0, most_positions=600)
    assert min(tally[True], tally[False]) > 40
    assert len(missed) <= tally[True] / 50
    assert false_alarms == []
