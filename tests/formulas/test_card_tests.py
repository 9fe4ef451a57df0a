"""`tests`: the examples that a card holds, and what is said when one misses."""

import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dsh_lsp

SALARY = {"kind": "slider", "id": "salary", "label": "Salary", "min": 0, "max": 90000, "step": 500}
LET = {"net": "salary * 0.75 + 230.5", "slow(n)": "sum(sum(seq(1, 1000)) for i in seq(1, n))"}


def card(*tests, nodes=(), let=LET):
    """Tests are given as text, since their digits matter."""
    spec = {"title": "T", "let": let, "controls": [SALARY, *nodes, {"kind": "text", "text": "{= net }"}]}
    return json.dumps(spec)[:-1] + f', "tests": [{", ".join(tests)}]}}'


def errors(source):
    found = [each for each in dsh_lsp.check(source, formulas=True, today="2027-03-12") if each.severity == "error"]
    return [(each.code, source[each.column - 1 : each.end_column - 1], each.message) for each in found]


def expecting(formula, written):
    return card(f'{{"set": {{"salary": 20000}}, "expect": {{"{formula}": {written}}}}}')


def test_a_miss_is_an_error_at_the_expected_value():
    source = expecting("net", "15500")
    assert errors(source) == [("failed-test", "15500", "with salary = 20000, `net` is 15,230.50, not 15,500")]
    assert dsh_lsp.check(source, formulas=True)[0].pointer == "/tests/0/expect/net"
    assert not dsh_lsp.compile(source, formulas=True).ok
    assert dsh_lsp.fix(source, formulas=True, unsafe=True) == source


@pytest.mark.parametrize(
    ("formula", "right", "wrong"),
    [
        ("net", "15231", "15230"),
        ("net + 0.04", "15230.5", "15230.50"),
        ("net", "1.5e4", "1.50e4"),
        ("-2.675", "-2.68", "-2.67"),
        ("-0.001", "0.00", "0.000"),
        ("0.1 + 0.2", "0.30000000000000004", "0.3000001"),
        ("0", "0e-99999999999999999999", "1"),
        ("money(net, '¥')", '"¥15,230.50"', '"¥15230.50"'),
        ("net > 0", "true", "1"),
        ("1 / 0", "null", "0"),
        ("1", "1", '"1"'),
        ("[1 / 3, {a: 2 / 3}]", '[0.33, {"a": 0.7}]', '[0.33, {"a": 0.70}]'),
        ("[1, 2]", "[1, 2]", "[1]"),
    ],
)
def test_a_value_is_right_as_far_as_it_is_written(formula, right, wrong):
    assert errors(expecting(formula, right)) == []
    assert [code for code, _, _ in errors(expecting(formula, wrong))] == ["failed-test"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 10**7), st.sampled_from([1, 3, 7, 8, 200, 1000]), st.integers(0, 4))
def test_rounding_agrees_with_exact_arithmetic(top, bottom, decimals):
    units = int(Fraction(top, bottom) * 10**decimals + Fraction(1, 2))
    assert errors(expecting(f"{top} / {bottom}", f"{units}e-{decimals}")) == []
    assert errors(expecting(f"{top} / {bottom}", f"{units + 1}e-{decimals}")) != []


@pytest.mark.parametrize(
    ("formula", "written", "marked", "said"),
    [
        ("1 / 300", "1", "1", "`1 / 300` is 0.00333, not 1"),
        ("12", "12.50", "12.50", "`12` is 12.00, not 12.50"),
        ("1 / 0", "2", "2", "`1 / 0` has no value, but should be 2"),
        ("'a'", "null", "null", "`'a'` is \"a\", but should have no value"),
        ("seq(1, 3)", "[1, 5, 3]", "5", "`seq(1, 3)[1]` is 2, not 5"),
    ],
)
def test_the_wording_of_a_miss(formula, written, marked, said):
    assert errors(expecting(formula, written)) == [("failed-test", marked, f"with salary = 20000, {said}")]


def test_a_test_can_fix_the_day():
    due = {"kind": "date", "id": "due", "label": "Due"}
    dated = '{"today": "2030-01-31", "expect": {"addMonths(due, 1)": "2030-02-28", "year(today())": 2030}}'
    assert errors(card(dated, '{"expect": {"due": "2027-03-12"}}', nodes=[due])) == []


def test_a_test_can_set_whatever_a_card_can_hold():
    box = {"kind": "number", "id": "x", "label": "X", "max": 5}
    rows = {"kind": "list", "id": "rows", "editable": True, "items": [{"x": 1}], "template": box}
    tests = (
        '{"set": {"salary": 123, "x": 9}, "expect": {"salary + x": 132}}',
        '{"set": {"x": null}, "expect": {"x + 1": null, "salary": 0}}',
        '{"set": {"rows": [{"x": 2}, {"x": 3}], "x[1]": 4}, "expect": {"sum(r.x for r in rows)": 6}}',
    )
    assert errors(card(*tests, nodes=[box, rows])) == []


@pytest.mark.parametrize(
    ("test", "code", "marked"),
    [
        ('{"set": {"salry": 1}, "expect": {"net": 1}}', "unknown-name", '"salry"'),
        ('{"set": {"net": 1}, "expect": {"net": 1}}', "unknown-name", '"net"'),
        ('{"set": {"salary": 95000}, "expect": {"net": 1}}', "invalid-value", "95000"),
        ('{"set": {"salary": {"a": 1}}, "expect": {"net": 1}}', "invalid-value", '{"a": 1}'),
        ('{"set": {"salary": 1e999}, "expect": {"net": 1}}', "out-of-range", "1e999"),
        ('{"expect": {"net": 1e999}}', "out-of-range", "1e999"),
        ('{"expect": {"1 + nett": 1}}', "unknown-name", "nett"),
        ('{"expect": {"\\u0031 + rond(1)": 1}}', "invalid-call", "rond"),
        ('{"today": "soon", "expect": {"net": 1}}', "invalid-value", '"soon"'),
        ('{"set": [], "expect": {"net": 1}}', "wrong-type", "[]"),
        ('{"salary": 500, "expect": {"net": 1}}', "unknown-field", '"salary"'),
        ('{"set": {}}', "missing-field", "{"),
        ("3", "wrong-type", "3"),
    ],
)
def test_a_mistake_in_a_test_is_one_finding_at_its_place(test, code, marked):
    assert [found[:2] for found in errors(card(test))] == [(code, marked)]


def test_a_checklist_is_set_by_its_values():
    options = [{"value": value, "label": "x"} for value in (1, 2.5, "a")]
    ticks = {"kind": "checklist", "id": "ticks", "label": "Ticks", "options": options}
    test = '{"set": {"ticks": [1, "a"]}, "expect": {"picked(ticks)": [1, "a"]}}'
    assert errors(card(test, nodes=[ticks])) == []
    [(_, _, message)] = errors(card(test.replace('[1, "a"]', "[" * 1500 + "]" * 1500), nodes=[ticks]))
    assert message == "`ticks` cannot take an array"


def test_a_fix_reaches_into_the_key():
    assert dsh_lsp.fix(expecting("Net - 0.5", "15230"), formulas=True, unsafe=True) == expecting("net - 0.5", "15230")


def test_a_broken_formula_fails_only_by_itself():
    source = card('{"expect": {"net": 1, "salary": 2}}', let={"net": "salary * rat"})
    assert [found[:2] for found in errors(source)] == [("unknown-name", "rat"), ("failed-test", "2")]


def test_the_work_of_tests_is_bounded():
    assert [code for code, _, _ in errors(expecting("slow(100000)", "1"))] == ["formula-limit"]
    [(code, _, message)] = errors(card(*['{"expect": {"slow(800) > 0": true}}'] * 200))
    assert (code, "tests before this one" in message) == ("formula-limit", True)


def test_tests_leave_no_trace_in_the_program():
    assert dsh_lsp.compile(expecting("slow(1)", "500500"), formulas=True).json == (
        dsh_lsp.compile(card(), formulas=True).json
    )
