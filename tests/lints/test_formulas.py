"""In a card with formulas, a warning and its fix are about the text that the author wrote."""

import json

import pytest

import dsh_lsp
from tests.cards import check, unmarked
from tests.formulas.cards import options, slider, spec, text
from tests.formulas.test_expansion import loop, without_other_slips
from tests.recorded import WITH_FORMULAS

CONTROLS = slider("n", 0, 10, initial=3), options("years", "20", "30"), options("extras", "a", "b", kind="checklist")


def card(content, let=None, **more):
    return json.dumps(spec(*CONTROLS, text(content, **more), let=let), ensure_ascii=False)


@pytest.mark.parametrize(
    ("content", "let", "code", "fixed"),
    [
        ("{= «each» }", {"each": "n / 7"}, "unrounded-number", "{= round(each, 2) }"),
        ("${= «max(n / 7, 1)» }", None, "unrounded-number", "${= fixed(max(n / 7, 1), 2) }"),
        ("{= «round(n / 7, 1) * 3» }", None, "unrounded-number", "{= round(round(n / 7, 1) * 3, 2) }"),
        ("{= kg(n) }", {"kg(x)": "«x / 0.7» + ' kg'"}, "unrounded-number", "round(x / 0.7, 2) + ' kg'"),
        ("{= round(a) }{= a > 1 ? 1 : 2 }", {"a": "«12 / n»"}, "division-by-zero", "{= n == 0 ? '–' : round(a) }"),
        ("{= money(«12 / n», '$') }", None, "division-by-zero", "{= n == 0 ? '–' : money(12 / n, '$') }"),
        ("{= round(per(n)) }", {"per(x)": "«12 / x»"}, "division-by-zero", None),
        ("{= round(«sqrt(n - 2)») }", None, "no-result", None),
        ("{= round(size + 1) }", {"size": "«log(n)»"}, "no-result", None),
        ("{= months } {= months + 1 }", {"months": "«years * 12»"}, "type-mismatch", '"number(years) * 12"'),
        ("{= months(years) }", {"months(y)": "«y * 12»"}, "type-mismatch", "{= months(number(years)) }"),
        ("{= «round(years)» + label(years) }", None, "type-mismatch", "round(number(years)) + label(years)"),
        ("{= «2026 + years» }", None, "string-addition", "2026 + number(years)"),
        ("{= long ? 1 : 2 }", {"long": "«years == '<30>'»"}, "impossible-comparison", "years == '30'"),
        ("{= «extras == 'a'» ? 1 : 2 }", None, "checklist-equals", "has(extras, 'a') ? 1 : 2"),
        ("{= floor(n / 6) }:{= «rest» }", {"rest": "n * 13 % 60"}, "unpadded-time", "{= pad(rest, 2) }"),
    ],
)
def test_a_warning_and_its_fix(content, let, code, fixed):
    check(marked := card(content, let), code, fixed=fixed, unsafe=True, formulas=True)
    if fixed is None:
        assert dsh_lsp.fix(unmarked(marked), unsafe=True, formulas=True) == unmarked(marked)


@pytest.mark.parametrize(
    ("content", "let", "when"),
    [
        ("{= round(n / 7, 2) } {= floor(n / 3) } {= fixed(n / 3, 8) } {= min(n, 2.5) }", None, "true"),
        ("{= n ? round(a) : 0 }", {"a": "12 / n"}, "true"),
        ("{= round(a) }", {"a": "12 / n"}, "has_some"),
        ("{= round(12 / max(n, 1)) } {= round(12 / number(years)) }", None, "true"),
        ("{= round(sqrt(n)) } {= n > 0 ? round(log(n)) : 0 } {= (n - 5) ** 2 }", None, "true"),
        ("{= tax(n) }", {"tax(x)": "x > 5000 ? 2 : 1"}, "true"),
    ],
)
def test_no_false_alarm(content, let, when):
    check(card(content, {"has_some": "n > 0"} | (let or {}), visibleWhen=when), formulas=True)


def test_a_condition_that_a_formula_makes_false():
    check(card("x", {"most": "n * 2"}, visibleWhen="«round(most) > 20»"), "never-visible", formulas=True)


def test_the_copies_that_a_loop_makes_give_one_warning():
    source = json.dumps(spec(CONTROLS[0], loop("k", text("{= «n / k» }"), in_=[3, 7, 9])), ensure_ascii=False)
    check(source, "unrounded-number", fixed="{= round(n / k, 2) }", unsafe=True, formulas=True)


def test_a_control_that_only_a_formula_reads_is_used():
    source = card("{= a }", {"a": "n + number(years) + count(extras)"})
    assert dsh_lsp.check(source, formulas=True) == []


@pytest.mark.parametrize("path", WITH_FORMULAS, ids=lambda path: path.name)
def test_an_expansion_has_no_warning_that_its_source_lacks(path):
    source = without_other_slips(path)
    found = dsh_lsp.check(source, formulas=True)
    if not any(each.severity == "error" for each in found):
        assert {each.code for each in dsh_lsp.check(dsh_lsp.expand(source))} <= {each.code for each in found}
