"""In a card with formulas, a fault is found once, at its cause, and what is no fault is left alone."""

import json

import pytest

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.model.caches import Cache
from dsh_lsp.model.settings import Settings
from tests.cards import check, unmarked
from tests.lints.formula_cards import box, chart, loop, options, rows, slider, source, text
from tests.recorded import DATA, RICH, WITH_FORMULAS

FAULTS = sorted((DATA / "faults" / "formulas").glob("*.dshx.json"))
CONTROLS = (
    slider("n", 0, 10, initial=3),
    options("years", "20", "30"),
    options("size", 4, 6, 8),
    options("extras", "a", "b", kind="checklist"),
    options("pick", 1, 2, initial=None),
    box("amount", min=1, max=1000, initial=50),
    box("later", min=1, initial=None),
    {"kind": "switch", "id": "on", "label": "On"},
    {"kind": "date", "id": "start", "label": "Start"},
    {"kind": "input", "id": "name", "label": "Name"},
)
BANKS = {"banks": [{"name": "North", "fee": 300, "note": "new"}, {"name": "South", "fee": 450}], "xs": [5, 7, 9]}


def card(node, let=None):
    return source(*CONTROLS, text(node) if isinstance(node, str) else node, let=BANKS | (let or {}))


def callout(tone):
    return {"kind": "callout", "text": "x", "tone": tone}


def table(columns, *cells):
    return {"kind": "table", "columns": columns, "rows": list(cells)}


@pytest.mark.parametrize(
    ("node", "let", "code", "fixed"),
    [
        ("{= «each» }", {"each": "n / 7"}, "unrounded-number", "{= round(each, 2) }"),
        ("${= «max(n / 7, 1)» }", None, "unrounded-number", "${= fixed(max(n / 7, 1), 2) }"),
        ("${= «amount * 1.0825» }", None, "unrounded-money", "${= fixed(amount * 1.0825, 2) }"),
        ("{= kg(n) }", {"kg(x)": "«x / 0.7» + ' kg'"}, "unrounded-number", "round(x / 0.7, 2) + ' kg'"),
        ("{= join([«x / 7» for x in xs], '; ') }", None, "unrounded-number", "round(x / 7, 2) for"),
        (loop("k", text("{= «n / k» }"), [3, 7, 9]), None, "unrounded-number", "{= round(n / k, 2) }"),
        ("{= months } {= months + 1 }", {"months": "«years * 12»"}, "type-mismatch", '"number(years) * 12"'),
        ("{= months(years) }", {"months(y)": "«y * 12»"}, "type-mismatch", '"number(y) * 12"'),
        ("{= «round(years)» + label(years) }", None, "type-mismatch", "round(number(years)) + label(years)"),
        ("{= «xs[years]» ?? 0 }", None, "type-mismatch", "xs[number(years)]"),
        ("{= «size == '6'» ? 1 : 2 }", None, "type-mismatch", "size == 6"),
        ("{= «(later || 0) * 2» }", None, "type-mismatch", "(later ?? 0) * 2"),
        ("{= «2026 + years» }", None, "string-addition", "2026 + number(years)"),
        ("{= «start + 7» }", None, "string-addition", "addDays(start, 7)"),
        ("{= «name || 'you'» }", None, "boolean-as-text", "name ? name : 'you'"),
        (loop("b", text("{= «b.note || 'none'» }"), "banks"), None, "boolean-as-text", "b.note ?? 'none'"),
        ("{= long ? 1 : 2 }", {"long": "«years == '30 '»"}, "impossible-comparison", "years == '30'"),
        ("{= «extras == 'a'» ? 1 : 2 }", None, "checklist-equals", "has(extras, 'a') ? 1 : 2"),
        ("{= floor(n / 6) }:{= «rest» }", {"rest": "n * 13 % 60"}, "unpadded-time", "{= pad(rest, 2) }"),
        ("{= pad(hour, 2) }:00", {"hour": "«(n - 5) % 24»"}, "negative-remainder", "mod(n - 5, 24)"),
        ("{= min(amount, «2,500») }", None, "split-number", "min(amount, 2500)"),
        ("{= round(pmt(0.01, 12, «300,000»)) }", None, "split-number", "12, 300000)"),
        ("{= since }", {"since": "«2026-01-05»"}, "unquoted-date", "'2026-01-05'"),
        (callout("{= tone }"), {"tone": "n > 8 ? «'danger'» : 'info'"}, "ignored-value", "'error' : 'info'"),
        ("{= banks[0].«fees» }", None, "unknown-name", "banks[0].fee "),
        ("{= cost(banks[1]) }", {"cost(b)": "b.«Fees» * 2"}, "unknown-name", "b.fee * 2"),
        (loop("b", text("{= b.«nmae» }"), "sort(banks, 'fee')"), None, "unknown-name", "b.name"),
        ("{= banks[0].«fees» ?? 0 }", None, "missing-item-field", "banks[0].fee ?? 0"),
        ("{= xs.«length» }", None, "unknown-name", "{= count(xs) }"),
        ("{= n.«value» + 1 }", None, "unknown-name", "{= n + 1 }"),
        ("{= years.«label» }", None, "unknown-name", "{= label(years) }"),
        ("«{total}» in all", {"total": "n * 2"}, "wrong-delimiter", "{= total } in all"),
        ("2«*3*»4", None, "broken-markup", "2 * 3 * 4"),
    ],
)
def test_a_finding_and_its_fix(node, let, code, fixed):
    check(card(node, let), code, fixed=fixed, unsafe=True, formulas=True)


@pytest.mark.parametrize(
    ("node", "let", "code", "said"),
    [
        ("{= round(a) }{= a > 1 ? 1 : 2 }", {"a": "«12 / n»"}, "division-by-zero", "with n = 0 "),
        ("{= round(per(n)) }", {"per(x)": "«12 / x»"}, "division-by-zero", "with n = 0 "),
        ("{= round(«1 / (amount * 3 - 771)») }", None, "division-by-zero", "with amount = 257 "),
        ("{= on ? round(«amount / n») : 0 }", None, "division-by-zero", "with n = 0 and on = true "),
        ("{= 'a' + round(«1 % n») }", None, "division-by-zero", "n = 0"),
        ("{= round(left(n)) }", {"left(m)": "m < 0 ? 0 : «9 / m» + left(m - 1)"}, "division-by-zero", "n = 3"),
        (loop("k", text("{= round(«n / k») }"), "seq(0, 29)"), None, "division-by-zero", "`k` can be 0"),
        ("{= sort(all, 'v')[0].k }", {"all": "[{k: x, v: «x / n»} for x in xs]"}, "division-by-zero", "n = 0"),
        ("{= round(«sqrt(n - 2)») }", None, "no-result", "no result for -2"),
        ("{= round(big + 1) }", {"big": "«log(n)»"}, "no-result", "n = 0"),
        ("{= «first(x for x in xs if x > n)» }", None, "no-result", "an empty list"),
        ("{= «addDays('next week', n)» }", None, "no-result", "next week"),
        ("{= «xs[n]» }", None, "index-out-of-range", "no item 3"),
        ("{= «xs[-1]» }", None, "index-out-of-range", "last(xs)"),
        ("{= at(floor(n / 4) + 1) }", {"at(i)": "«xs[i]»"}, "index-out-of-range", "n = 10"),
        ("{= sum(«xs[i]» for i in seq(1, count(xs))) }", None, "index-out-of-range", "0 to 2"),
        ("{= «rates[size]» }", {"rates": {"4": 1, "6": 2}}, "missing-item-field", "size = 8"),
        (loop("b", text("{= «b.note» ? 'a' : 'b' }"), "banks"), None, "missing-item-field", "b.note ?? "),
        (loop("b", text("x", "!«b.note»"), "banks"), None, "missing-item-field", "no `note`"),
        (loop("b", text("x"), "[b for b in banks if «b.note»]"), None, "missing-item-field", "no `note`"),
        ("{= «(on ? 'none' : n) > 0» ? 1 : 2 }", None, "type-mismatch", "on = true"),
        ("{= «xs * 2» }", None, "type-mismatch", "`xs` is a list"),
        ("{= «sum(b.name for b in banks)» }", None, "type-mismatch", "a list of numbers"),
        ("{= «start - today()» }", None, "type-mismatch", "daysBetween"),
        ("{= «banks[0]» }", None, "type-mismatch", "a record"),
        ("{= «money(n, '$') + 5» }", None, "string-addition", "add first"),
        ("{= «size == 5» ? 1 : 2 }", None, "impossible-comparison", "never 5"),
        (loop("k", text("x"), "«n»"), None, "type-mismatch", "a list is wanted"),
        (chart(["a"], ["{= «money(n, '$')» }"]), None, "non-numeric-value", "$3.00"),
        (text("x", "«round(most) > 20»"), {"most": "n * 2"}, "never-visible", "never true"),
        (text("x", "«n * 2 == size + 1»"), None, "never-visible", "never true"),
        ("[Go](https://example.com/?n=«{= n }»)", None, "broken-markup", "constant"),
        ("{= plans[0].cost }", {"plans": [{"cost": "«{= n * 2 }»"}]}, "literal-expression", "constant data"),
        ({"kind": "codeblock", "code": "{= n } «{= nn }»"}, None, "literal-expression", "`nn`"),
        ("{= banks.«fee» }", None, "unknown-name", "[x.fee for x in banks]"),
        ("{= count(«n») }", None, "invalid-call", "a list"),
        ("{= has(«years», '20') }", None, "invalid-call", "checklist"),
        ("{= has(extras, «'c'») }", None, "invalid-call", 'no option "c"'),
        ("{= round(n, «1.5») }", None, "invalid-call", "whole number"),
        ("{= money(n, «2») }", None, "invalid-call", "must be text"),
        ("{= number(«extras») }", None, "invalid-call", "is a number"),
    ],
)
def test_a_finding_and_what_it_says(node, let, code, said):
    check(marked := card(node, let), code, formulas=True)
    [found] = [each for each in dsh_lsp.check(unmarked(marked), formulas=True) if each.code == code]
    assert said in f"{found.message} {found.help}"


@pytest.mark.parametrize(
    ("node", "let"),
    [
        ("{= round(n / 7, 2) } {= floor(n / 3) } {= round(n / 3, 8) } {= min(n, 2.5) } {= round(n / 7, 1) * 3 }", None),
        ("{= fine } {= tiny } {= 0.1 + 0.2 } {= n * 9.9 }", {"fine": "round(n / 3, 8)", "tiny": 0.000000125}),
        ("{= n ? round(a) : 0 } {= round(a) ?? 'none' }", {"a": "12 / n"}),
        (text("{= round(a) }", "has_some"), {"a": "12 / n", "has_some": "n > 0"}),
        (text("x", "12 / n > 2"), None),
        ("{= round(12 / max(n, 1)) } {= round(12 / number(years)) } {= n == 0 ? 0 / 0 : 1 }", None),
        ("{= round(sqrt(n)) } {= n > 0 ? round(log(n)) : 0 } {= (n - 5) ** 2 }", None),
        ("{= tax(n) } {= price(years) }", {"tax(x)": "x > 5000 ? 2 : 1", "price(y)": "y == '40' ? 1 : 2"}),
        (
            "{= round(n / later) } {= xs[pick] } {= later == '' ? 'empty' : later } {= rates[name] }",
            {"rates": {"a": 1}},
        ),
        (chart(["a", "b"], "{= [n > 5 ? gap : 1, n > 5 ? [][0] : 2] }"), {"gap": "0 / 0"}),
        (text("Choose first", "(pick ?? 0) == 0"), None),
        (text("Over our limit", "amount * 1 > 1000"), None),
        (loop("b", text("{= b.note ?? '' } {= b.note == '' ? 1 : 2 }"), "banks"), None),
        (loop("b", text("{= b.note }", "b.note"), "banks"), None),
        ("{= bonus(banks[0]) + bonus({bonus: 2}) }", {"bonus(r)": "r.bonus ?? 0"}),
        ("{= shown('a', true) } {= shown(2, false) }", {"shown(x, isText)": "isText ? x : x * 2"}),
        ("{= at(n).left }", {"at(m)": "m == 0 ? {left: 9} : {left: at(m - 1).left - 1}"}),
        ("{= pad(n, 2) + pad(n, 2) } {= ((n - 5) % 24 + 24) % 24 } {= h < 0 ? h + 24 : h }", {"h": "(n - 5) % 24"}),
        ("{= clamp(n, 1,100) } {= count(seq(1,100)) } {= max(n,2,500) } {= 2026 - 1 - 5 }", None),
        ("**{= n } seats** [Go](https://example.com/{= xs[0] }) {= n }–{= n + 1 }", None),
        (callout("{= n > 8 ? 'error' : on ? '' : banks[1].note }"), {"banks": [{"note": "warn"}, {"a": 1}]}),
        (chart("{= seq(0, n) }", "{= [k * 2 for k in seq(1, n + 1)] }", [loop("k", "{= k }", "seq(0, n)")]), None),
        (chart(["a", "b"], [0.0001, 0.0002]), None),
        (table(["a", loop("x", "{= x }", "xs")], loop("b", ["b", loop("x", "{= x * n }", "xs")], "banks")), None),
        ({"kind": "codeblock", "code": "Write {= seats } in a card"}, None),
        (loop("k", slider("s{= k }", 0, 1, visibleWhen="k > 0 && n > k"), [0, 1]), None),
    ],
)
def test_no_false_alarm(node, let):
    check(card(node, let), formulas=True)


def test_one_fault_does_not_hide_another_and_does_not_cascade():
    check(card("{= banks[0].«fees» + round(«9 / n») }"), "unknown-name", "division-by-zero", formulas=True)
    check(card("{= daysBetween(«2026-01-05», start) }"), "unquoted-date", formulas=True)
    check(card(text("x", "long"), {"long": "«years == '40'»"}), "impossible-comparison", formulas=True)


def test_a_fault_in_a_shared_formula_is_placed_at_the_call(tmp_path):
    (tmp_path / "dsh-lsp.toml").touch()
    (tmp_path / "per.dshx.json").write_text('{"let": {"per(x)": "12 / x"}}')
    own = json.dumps({"use": ["per.dshx.json"]} | json.loads(source(CONTROLS[0], text("{= round(per(n)) }"))))
    [found] = dsh_lsp.check(own, path=tmp_path / "card.dshx.json")
    assert own[found.column - 1 : found.end_column - 1] == "per(n)"
    assert found.message == "in `per`, `x` can be 0, which gives no value"


def test_rows_are_live_and_can_be_added_and_removed():
    items, qty = [{"name": "Tea", "qty": 2}, {"name": "Jam", "qty": 1}], slider("qty", 0, 9, initial=1)

    def with_rows(*children, after="", **more):
        return source(rows(items, qty, *children, id="cart", **more), text(after or "{= sum(r.qty for r in cart) }"))

    check(with_rows(text("{= item.qty } {= itemIndex }"), after="{= cart[1].qty }"), formulas=True)
    check(with_rows(after="{= round(mean(r.qty for r in cart)) }", editable=True), formulas=True)
    check(with_rows(text("{= round(«9 / item.qty») }")), "division-by-zero", formulas=True)
    check(with_rows(after="{= «cart[1]».qty }", editable=True), "index-out-of-range", formulas=True)
    check(with_rows(text("{= «item.name» }"), editable=True), "missing-item-field", formulas=True)
    check(with_rows(text("{= item.«qyt» }")), "unknown-name", fixed="item.qty", unsafe=True, formulas=True)


@pytest.mark.parametrize(
    ("node", "pointer"),
    [
        (chart(["a", "b", "c"], "{= seq(1, max(n, 3)) }"), "/series/0/values"),
        (table([loop("k", "{= k }", "seq(1, n)")], loop("b", ["a", "b", "c"], "banks")), "/rows/0/each"),
        (table(["a", "b", "c"], ["a", "b", "c"]) | {"rows": "{= [seq(1, max(n, 3)) for b in banks] }"}, "/rows"),
    ],
)
def test_lengths_that_the_reader_can_make_differ(node, pointer):
    [found] = [each for each in dsh_lsp.check(card(node), formulas=True) if each.severity != "hint"]
    assert (found.code, found.pointer) == ("uneven-lengths", f"/controls/{len(CONTROLS)}{pointer}")
    assert "with n = 10 " in found.message


def hints(*nodes, **more):
    return [found.code for found in dsh_lsp.check(source(*nodes, **more), formulas=True)]


def test_controls_that_a_loop_makes_are_told_apart_by_what_their_labels_show():
    ask = {"prompt": "?"}
    assert hints(loop("k", slider("q{= k }", 0, 5, label="Question {= k }"), [1, 2, 3]), ask=ask) == []
    assert hints(loop("k", slider("q{= k }", 0, 5, label="Score"), [1, 2, 3]), ask=ask) == ["confusing-message"]


def test_required_counts_where_a_control_can_be_empty():
    ask = {"prompt": "?"}
    assert hints(box("a", required=True), options("b", 1, 2, initial=None, required=True), ask=ask) == []
    assert hints(options("b", 1, 2, required=True), ask=ask) == ["ineffective-required"]


def test_a_control_that_only_a_formula_reads_is_used():
    assert hints(CONTROLS[0], text("{= a }"), let={"a": "n + 1"}) == []
    assert hints(CONTROLS[0], text("{= value('n') }")) == []
    assert hints(CONTROLS[0], text("{= 1 }")) == ["unused-control"]


def test_fractions_as_percentages_are_found_at_the_start():
    pie = chart(["a", "b"], "{= [n / 10, 1 - n / 10] }", valueFormat="percent")
    assert hints(CONTROLS[0], pie) == ["misleading-chart"]


# Each of these was read against its card (model-labelled).
REAL_FAULTS = {
    "04-nianzhongjiang": {"division-by-zero"},
    "05-monthly-invest": {"division-by-zero"},
    "06-npv-irr": {"no-result"},
    "13-ab-test": {"division-by-zero"},
    "38-offer-matrix": {"division-by-zero"},
    "date": {"unquoted-date"},
    "figure-plus": {"string-addition"},
    "negative-mod": {"negative-remainder"},
    "number-of-option": {"no-result"},
    "ph-blank": {"no-result"},
    "thousands-in-call": {"split-number"},
}


@pytest.mark.parametrize("path", [*RICH, *WITH_FORMULAS, *FAULTS], ids=lambda path: path.name)
def test_recorded_cards_get_only_real_warnings(path):
    found = dsh_lsp.check(path.read_text(encoding="utf-8"), formulas=True)
    assert {f.code for f in found if f.severity != "hint"} == REAL_FAULTS.get(path.name.split(".")[0], set())


@pytest.mark.parametrize(
    ("content", "let"),
    [
        ("{= v0 }", {f"v{i}": f"[v{i + 1}, v{i + 1}, 1 / 3]" for i in range(60)} | {"v60": "1 / n"}),
        ("{= v0.a.b }", {f"v{i}": f"{{a: v{i + 1}, b: v{i + 1}}}" for i in range(60)} | {"v60": "1 / n"}),
        ("{= f0(n) }", {f"f{i}(x)": f"x ? f{i + 1}(x) : f{i + 1}(1 / x)" for i in range(99)} | {"f99(x)": "x"}),
        ("{= " + "1 / (" * 600 + "n / 0" + ")" * 600 + " }", None),
    ],
    ids=["lists", "records", "calls", "depth"],
)
def test_what_doubles_at_each_step_is_checked_without_writing_it_out(content, let):
    assert "error" not in {found.severity for found in dsh_lsp.check(card(content, let), formulas=True)}


def test_remembered_findings_follow_an_edit():
    def version(low, body, *before):
        let = {"per(x)": body, "a": "per(n)"}
        return source(*before, slider("n", low, 10), loop("k", text("{= round(a + k) }"), "[1, 2]"), let=let)

    versions = [version(0, "9 / x"), version(1, "9 / x"), version(1, "9 / (x - 4)"), version(0, "9 / x", text("x"))]
    fresh = [dsh_lsp.check(each, formulas=True) for each in versions]
    assert [len(found) for found in fresh] == [1, 0, 1, 1]
    cache = Cache()
    for each, expected in zip(versions, fresh, strict=True):
        with cache.in_use():
            assert diagnostics_of(analyse(each, Settings(), formulas=True), "<input>") == expected
