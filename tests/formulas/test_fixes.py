"""JavaScript's calls, fixed: to a formula where the card takes them, and else to the host's operators."""

import json

import pytest

import dsh_lsp
from tests.formulas.cards import options, slider, spec, text
from tests.recorded import FAULTS

CONTROLS = (
    slider("n", -2000, 2000, 0.005, initial=1234.565),
    options("years", "30", "20"),
    options("c", "a", "b", "d", kind="checklist"),
)


@pytest.mark.parametrize(
    ("habit", "formula", "result"),
    [
        ("Math.round(n * 2)", "round(n * 2)", "2469"),
        ("n.toFixed(2)", "fixed(n, 2)", "1234.57"),
        ("(n / 1234.565).toFixed(2)", "fixed(n / 1234.565, 2)", "1.00"),
        ("Math.round(n).toLocaleString()", "grouped(round(n))", "1,235"),
        ("Math.max(Math.floor(n), 0) + Math.abs(-1)", "max(floor(n), 0) + abs(-1)", "1235"),
        ("Math.pow(2 + 1, 2) * 2", "((2 + 1) ** 2) * 2", "18"),
        ("ROUND(n, 1)", "round(n, 1)", "1234.6"),
        ("Number(years) * 12", "number(years) * 12", "360"),
        ("c.includes('b') ? c.length : 0", "has(c, 'b') ? count(c) : 0", "2"),
        ("Math.round(n) ^ 2", "round(n) ** 2", "1525225"),
    ],
)
@pytest.mark.parametrize("formulas", [False, True])
def test_a_habit(habit, formula, result, formulas):
    source = json.dumps(spec(*CONTROLS, text(f"<{{= {habit} }}>")))
    fixed = dsh_lsp.fix(source, unsafe=True, formulas=formulas)
    assert dsh_lsp.run(fixed, values={"c": "a,b"}, formulas=formulas).text.endswith(f"<{result}>")
    if formulas:
        assert f"{{= {formula} }}" in fixed
    else:
        assert dsh_lsp.fix(source) == source


def test_a_plain_card_is_told_of_formulas_and_gains_nothing():
    [error] = dsh_lsp.check(spec(CONTROLS[0], text("{= round(n) }")))
    assert (error.severity, error.help) == ("error", "a `*.dshx.json` card takes `round(x)` as it is")
    assert len(error.fix.edits[0].text) < 70


def test_safe_fixes_in_let_and_in_a_loop_keep_them():
    each = {"kind": "badge", "content": "{= Math.round(Total / k) }", "tone": "warning"}
    card = spec(
        slider("seats", 1, 9), {"for": "k", "in": [1, 2], "each": each}, let={"total": "seat.toFixed(0) == '1' ? 4 : 2"}
    )
    fixed = json.loads(dsh_lsp.fix(card, formulas=True))
    assert fixed["let"] == {"total": "fixed(seats, 0) == '1' ? 4 : 2"}
    assert fixed["controls"][1] == {
        "for": "k",
        "in": [1, 2],
        "each": {"kind": "badge", "text": "{= round(total / k) }", "tone": "warn"},
    }


def test_no_fix_writes_one_rounds_values_over_a_loop():
    rows = [{"for": "k", "in": [1, 2], "each": {"name": "{= k }", "size": 3}}]
    source = json.dumps(
        spec({"kind": "progress", "value": "{= 2 ** 7 }"}, {"kind": "table", "columns": ["Name", "Size"], "rows": rows})
    )
    fixed = dsh_lsp.fix(source, unsafe=True, formulas=True)
    assert all(kept in fixed for kept in ('"for": "k"', "{= k }", "{= 2 ** 7 }"))


@pytest.mark.parametrize("name", ["wrapped-twice", "encoded-twice"])
def test_extra_wrapping_comes_off_as_in_a_plain_card(name):
    source = (FAULTS / f"fixes/{name}.dsh.json").read_text(encoding="utf-8")
    assert dsh_lsp.fix(source, formulas=True) == dsh_lsp.fix(source) != source
