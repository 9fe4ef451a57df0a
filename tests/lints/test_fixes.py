"""The fixes for warnings make the card show what was meant, so they change what it shows, and are unsafe."""

import re

import pytest

import dsh_lsp
from tests.cards import NAME, PLAN, SLIDER, SWITCH, YEARS, card, check, listing, text
from tests.lints.test_rules import EXTRAS, chart
from tests.recorded import FAULTS, PROMPTED

CONTROLS = (SLIDER, PLAN, YEARS, NAME, SWITCH, EXTRAS)
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def last_line(source, **values):
    return dsh_lsp.run(source, values=values).text.splitlines()[-1]


def recorded(name):
    return (FAULTS / f"{name}.dsh.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "values", "shown"),
    [
        ("{= 2026 + years }", {}, "2046"),
        ("{= years * 12 + years + (years == '20' ? 1 : 0) + ' in ' + years }", {}, "261 in 20"),
        ("{= years == 20 || years == 30 ? 'a' : 'b' }", {}, "a"),
        ("{= n == '3' ? 'a' : 'b' }", {}, "a"),
        ("{= n == '03' ? 'a' : 'b' }", {}, "a"),
        ("{= on == 1 ? 'a' : 'b' }", {"on": True}, "a"),
        ("{= name || 'none' }", {}, "none"),
        ("{= (n || 1) * 2 }", {}, "6"),
        ("{= 1 < n < 5 ? 'a' : 'b' }", {}, "a"),
        ("{= plan == 'Free' ? 'a' : 'b' }", {}, "a"),
        ("{= plan == 'Free tier' ? 'a' : 'b' }", {}, "a"),
        ("{= plan == 'pro' || 'free' ? 'a' : 'b' }", {}, "a"),
        ("{= extras == 'a' ? 'a' : 'b' }", {"extras": "a,b"}, "a"),
        ("{= n * 0.1 } {= -n / 7 }", {}, "0.3 -0.43"),
        ("{= 10 % (n - 3) + 1 } left", {}, "– left"),
        ("{= (on ? 10 % n : 4) * 2 }", {"n": 0}, "8"),
        ("{= 'at ' + 10 / n }", {}, "at 3.33"),
        ("{= n + ':' + n * 13 % 60 }", {"n": 5}, "5:05"),
        ("会员：{= on }", {}, "会员：否"),
        ("{= n }} in all", {}, "3 in all"),
        ("<= n * 2 >", {}, "6"),
        ("x <= n > y", {}, "x 3 y"),
        ("{= n | 1 }", {}, "3"),
        ("{= #n }", {}, "3"),
        ("{n} seats", {}, "3 seats"),
    ],
)
def test_the_card_shows_what_was_meant(content, values, shown):
    source = card(*CONTROLS, text(content))
    fixed = dsh_lsp.fix(source, unsafe=True)
    assert last_line(fixed, **values) == shown
    assert dsh_lsp.fix(source) == source
    check(fixed)


@pytest.mark.parametrize(
    ("name", "values", "shown"),
    [
        ("fixes/zero-divisor", {"monthly": 0}, "– months to go"),
        ("fixes/zero-divisor", {}, "10 months to go"),
        ("fixes/small-values", {}, "0.0000022 lb"),
        ("fixes/small-values", {"mg": 2}, "0.0000044 lb"),
        ("misses/clock", {"s": 5}, "5:05"),
        ("misses/clock", {"s": 30}, "5:30"),
        ("misses/fee", {"p": 9500}, "$116.85"),
        ("misses/kelvin", {"c": -20}, "253.15 K"),
        ("misses/three-decimals", {}, "$33.55"),
        ("misses/checklist-equals", {"c": "shop,red"}, "-$30"),
        ("misses/option-value", {}, "你将申请 年假"),
        ("misses/latex", {}, r"Area is \frac{1}{2} \times b \times h"),
    ],
)
def test_recorded_faults(name, values, shown):
    assert dsh_lsp.fix(recorded(name)) == recorded(name)
    assert last_line(dsh_lsp.fix(recorded(name), unsafe=True), **values) == shown


def test_prose_and_small_percentages_stay_as_they_are():
    for name in ("fixes/prose", "fixes/small-percent"):
        assert dsh_lsp.fix(recorded(name), unsafe=True) == recorded(name)
    assert [found.severity for found in dsh_lsp.check(recorded("fixes/small-percent"))] == ["hint"]


@pytest.mark.parametrize(
    ("node", "fixed"),
    [
        (chart("0.25, 0.75", extra='"valueFormat": "percent", '), "[25, 75]"),
        (chart('"$1,200.50", "{= n } * 2"'), '["1200.50", "{= n * 2 }"]'),
        (chart('"0,125", "12,34,567"'), '["0,125", "12,34,567"]'),
        (chart('1, "{= 10 / n }"'), "n == 0 ? '' : 10 / n"),
    ],
)
def test_charts(node, fixed):
    assert fixed in dsh_lsp.fix(card(SLIDER, node), unsafe=True)


def test_a_missing_field_gets_no_invented_figure_and_a_real_zero_stays():
    source = card(listing(text("{= item.a * 2 }/{= item.b }."), '{"a": 0, "b": "x"}, {"c": 1}'))
    assert re.findall(r"\S+/\w*\.", dsh_lsp.run(dsh_lsp.fix(source, unsafe=True)).text) == ["0/x.", "–/."]


def test_a_select_that_is_used_as_a_number_fifteen_times_is_one_finding_with_one_fix():
    source = card(YEARS, text("{= " + " + ".join(f"years * {n}" for n in range(15)) + " }"))
    (found,) = dsh_lsp.check(source)
    assert len(found.fix.edits) == 15
    assert last_line(dsh_lsp.fix(source, unsafe=True)) == "2100"


def test_a_comment_beside_a_repeated_key_is_kept():
    source = card('{"kind": "text", "text": "a", /* why */ "text": "a"}')
    assert "why" in dsh_lsp.fix(source)


@pytest.mark.parametrize("path", PROMPTED, ids=lambda path: path.name)
def test_rounding_the_prompted_cards_leaves_their_figures(path):
    # One card has an expression in a progress bar, which no fix can mend.
    source = re.sub(r'("kind":"progress"[^{}]*"value":)"\{=[^}]*\}"', r"\g<1>0", path.read_text(encoding="utf-8"))
    fixed = dsh_lsp.fix(source, unsafe=True)
    assert [found.message for found in dsh_lsp.check(fixed) if found.code.startswith("unrounded")] == []
    before, after = ([float(each) for each in NUMBER.findall(dsh_lsp.run(text).text)] for text in (source, fixed))
    assert after == pytest.approx(before, abs=0.00501)
