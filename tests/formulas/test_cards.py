"""What a card with formulas shows and sends, and the errors that only such a card can have."""

import json
import re

import pytest
from jsonschema import Draft7Validator

import dsh_lsp
from dsh_lsp.analysis.tools import TOOLS
from dsh_lsp.catalog.schema import json_schema
from dsh_lsp.formulas.schema import FORMULAS
from tests.recorded import FAULTS, RICH, ROOT, WITH_FORMULAS

N = {"kind": "slider", "id": "n", "label": "N", "min": 1, "max": 9, "initial": 3}
BOX = {"kind": "number", "id": "x", "label": "X", "min": 0, "max": 10, "initial": 4}
MODEL_WRITTEN = [*RICH, *WITH_FORMULAS]


def text(content, **more):
    return {"kind": "text", "text": content, **more}


def spec(*nodes, let=None, **more):
    return {"title": "T", **({"let": let} if let else {}), "controls": list(nodes), **more}


def loop(each, name="i", **keys):
    return {"for": name, **({"in": keys["over"]} if "over" in keys else {"from": 1, **keys}), "each": each}


def options(*values, kind="select", **more):
    listed = [{"value": value, "label": f"<{value}>"} for value in values]
    return {"kind": kind, "id": "pick", "label": "Pick", "options": listed, **more}


def run(card, **values):
    return dsh_lsp.run(card, values=values, formulas=True, today="2027-03-12")


def last_line(card, **values):
    return run(card, **values).text.splitlines()[-1]


def errors(card):
    """Each as its code and the text that it marks."""
    source = json.dumps(card, ensure_ascii=False)
    found = dsh_lsp.check(source, formulas=True)
    return [(each.code, source[each.column - 1 : each.end_column - 1]) for each in found if each.severity == "error"]


@pytest.mark.parametrize("path", MODEL_WRITTEN, ids=lambda path: path.name)
def test_a_model_written_card_compiles_small_and_runs(path):
    source = path.read_text(encoding="utf-8")
    result = dsh_lsp.compile(source, formulas=True)
    assert result.program["v"] == "dshx-1"
    assert len(result.json) < 10_000
    assert "{=" not in run(source).text


def test_the_schema_takes_those_cards_only_with_formulas():
    with_formulas, plain = Draft7Validator(json_schema(TOOLS, None, FORMULAS)), Draft7Validator(json_schema(TOOLS))
    Draft7Validator.check_schema(with_formulas.schema)
    cards = {path.name: json.loads(path.read_bytes()) for path in MODEL_WRITTEN}
    assert [name for name, card in cards.items() if not with_formulas.is_valid(card)] == []
    assert [name for name, card in cards.items() if plain.is_valid(card)] == ["45-scaffold-form.dshx.json"]
    assert not with_formulas.is_valid(spec(N | {"colour": "red"}))


@pytest.mark.parametrize(
    ("name", "values", "shown"),
    [
        ("whole-power", {}, "640 cells; $640.00"),
        ("floor-log", {"n": 99999}, "5 digits"),
        ("floor-log", {"n": 131073}, "18 bits"),
        ("modulo", {"n": 16}, "\nsquare"),
        ("modulo", {"n": 576}, "04:00"),
        ("halves", {}, "$4.27 0.6"),
        ("big-box", {"debt": 36000000000000}, "$36,000,000,000,000.00"),
        ("hidden-warning", {"amount": 1000001}, "You cannot afford this\nOver our limit"),
        ("pay-blank", {"g": 200001}, "¥69,007.92"),
        ("distance-blank", {"x": 3.3, "y": 7}, "[0.100]"),
        ("ph-blank", {"h": 0.00001}, "[5.00]"),
        ("crash", {}, "$20.00"),
        ("pay-does-not-fit", {}, "¥"),
        ("savings-refused", {}, "$33,685.57"),
    ],
)
def test_figures_that_an_approximation_gets_wrong(name, values, shown):
    assert shown in run((FAULTS / "formulas" / f"{name}.dshx.json").read_text(encoding="utf-8"), **values).text


def test_a_program_keeps_its_names_and_only_what_it_uses():
    program = dsh_lsp.compile((ROOT / "examples/mortgage.dshx.json").read_text("utf-8"), formulas=True).program
    assert (set(program["let"]), set(program["functions"])) == ({"r", "monthly"}, {"payment"})
    assert set(program["library"]) == {"money"}


def test_any_field_can_follow_a_control():
    steps = {"kind": "steps", "items": "{= [{label: i, state: i < n ? 'done' : 'no'} for i in seq(1, 3)] }"}
    nodes = [
        {"kind": "badge", "text": "b", "tone": "{= n > 3 ? 'warn' : 'info' }"},
        {"kind": "progress", "value": "{= n * 20 }"},
        {
            "kind": "table",
            "columns": ["Up to {= n }"],
            "rows": "{= [[i] for i in seq(1, 2)] }",
            "highlight": "{= n - 5 }",
        },
        {"kind": "codeblock", "code": "x = {= n } {{ y }}"},
    ]
    shown = run(spec(N, *nodes, steps, title="Of {= n }"), n=6).text
    assert shown.splitlines()[0] == "Of 6"
    assert shown.splitlines()[3:] == [
        *("(warn) b", "Progress: 100%", "Up to 6", "1", "2  <", "  x = 6 {{ y }}"),
        *("[x] 1", "[x] 2", "[x] 3"),
    ]


def test_markup_spans_a_formula_but_never_comes_from_one():
    assert last_line(spec(N, text("**{= n } {= '*a*' }** [{= n }](https://example.com)"))) == "3 *a* 3"
    assert last_line(spec(N, text("[a](https://example.com/{= n })"))) == "[a](https://example.com/3)"
    assert last_line(spec(loop(text("[a](https://example.com/{= i })"), to=2))) == "a"


def test_an_asterisk_between_two_formulas_is_no_markup():
    card = spec(N, text("{= n }*{= 2 }*{= n }"))
    assert (last_line(card), dsh_lsp.check(card, formulas=True)) == ("3*2*3", [])


def test_options_can_mix_numbers_and_text():
    card = spec(options(5, "none"), text("{= pick == 'none' ? 0 : pick * 2 } {= pick != 'none' ? 10 / pick : '-' }"))
    card["controls"].insert(0, text("{= fee(3) } {= fee('none') }"))
    card["let"] = {"fee(x)": "x == 'none' ? 0 : x * 2"}
    assert [last_line(card, pick=value) for value in (5, "none")] == ["10 2", "0 -"]
    assert dsh_lsp.check(card, formulas=True) == []


def test_code_that_only_quotes_a_formula_stays_as_it_is():
    for code in ("{= nobody }", "{= 1 +"):
        assert last_line(spec({"kind": "codeblock", "code": code})) == f"  {code}"


def test_a_cleared_box_picks_no_branch():
    nodes = [
        text("low", visibleWhen="!(x > 5)"),
        {"kind": "badge", "text": "{= x > 5 ? 'buy' : 'rent' }", "tone": "{= x > 5 ? 'warn' : 'info' }"},
    ]
    assert run(spec(BOX, *nodes), x="").text.splitlines()[2:] == ["X [x = ]", "(neutral) –"]
    assert [last_line(spec(BOX, text("{= x == '' ? 'empty' : x }")), x=x) for x in ("", 2)] == ["empty", "2"]


def test_a_loop_follows_a_control_and_counts_once():
    card = spec(N | {"max": 200}, loop(text("{= i }"), to="n"))
    assert run(card, n=200).text.splitlines()[3:] == [str(i) for i in range(1, 201)]


def test_a_loop_makes_controls_that_value_reads():
    sliders = loop(N | {"id": "q{= i }", "initial": "{= i }"}, to=3)
    assert last_line(spec(sliders, text("{= sum(value('q' + i) for i in seq(1, 3)) }")), q2=9) == "13"


def test_a_number_as_an_options_value_stays_one():
    assert last_line(spec(options(0, 2.5), text("{= pick * 2 } {= label(pick) }")), pick="2.5") == "5 <2.5>"
    ticks = options(1, 2, 3, kind="checklist", initial="3,1")
    assert last_line(spec(ticks, text("{= sum(picked(pick)) } {= has(pick, 2) } {= count(pick) }"))) == "4 false 2"


@pytest.mark.parametrize(("more", "formula"), [({"initial": "2"}, "number(pick) + 1"), ({}, "pick == '1' ? 3 : 0")])
def test_computed_option_values_are_text_in_a_card_that_takes_them_for_text(more, formula):
    select = options(**more) | {"options": [loop({"value": "{= i }", "label": "{= i }"}, to=2)]}
    assert last_line(spec(select, text(f"{{= {formula} }}"))) == "3"


def test_options_from_one_formula():
    select = options() | {"options": "{= [{value: b.fee, label: b.name} for b in banks] }"}
    card = spec(select, text("{= label(pick) } {= pick + 1 }"), let={"banks": [{"name": "*N*", "fee": 3}]})
    assert last_line(card) == "*N* 4"


def test_a_label_is_found_through_names_parameters_and_value():
    let = {"same": "pick", "inner(c)": "label(c)", "outer(c)": "inner(c) + '!'"}
    card = spec(options("a", "b"), text("{= label(same) } {= outer(pick) } {= label(value('pi' + 'ck')) }"), let=let)
    assert last_line(card, pick="b") == "<b> <b>! <b>"


def test_an_options_label_can_use_what_is_picked():
    ticks = options(1, 2, kind="checklist", initial="2")
    ticks["options"][0]["label"] = "{= total }"
    assert run(spec(ticks, let={"total": "sum(picked(pick))"})).named == {"total": 2}


BILLS = {
    "kind": "list",
    "id": "bills",
    "editable": True,
    "items": [{"what": "Tea", "x": 3}, {"what": "Cake"}],
    "template": {
        "kind": "row",
        "children": [{"kind": "input", "id": "what", "label": "What"}, BOX | {"label": "No. {= itemIndex + 1 }"}],
    },
}
ASK = {"prompt": "?", "results": [{"label": "Total", "value": "{= money(total, '$') }"}]}
SPLIT = {"spec": spec(BILLS, let={"total": "sum(b.x for b in bills)"}), "ask": ASK}


def test_rows_are_live_and_are_sent_before_the_results():
    result = dsh_lsp.run(SPLIT, values={"x[0]": 1.5}, formulas=True)
    assert result.message.splitlines()[1:] == [
        *("- Tea / What: Tea", "- Tea / No. 1: 1.5", "- Cake / What: Cake", "- Cake / No. 2: 4"),
        "- Total: $5.50",
    ]
    assert result.named == {"total": 5.5}
    assert result.values["bills"] == [{"what": "Tea", "x": 1.5}, {"what": "Cake", "x": 4}]


@pytest.mark.parametrize("rows", [[{"x": 1}, {}, {"x": 2}], '[{"x": 1}, {}, {"x": 2}]'])
def test_an_editable_list_takes_other_rows(rows):
    assert run(SPLIT, bills=rows).named == {"total": 7}


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [("3", "JSON array"), ('[{"x": 1}', "JSON array"), ([{"y": 1}], "no field `y`"), ([{"x": "a"}], "takes a number")],
)
def test_rows_that_a_reader_could_not_enter(rows, complaint):
    with pytest.raises(dsh_lsp.DshError, match=complaint):
        run(SPLIT, bills=rows)


def test_a_rows_number_is_kept_outside_a_steppers_default_range():
    rows = BILLS | {"items": [{"x": 500}], "template": {"kind": "stepper", "id": "x", "label": "X"}}
    assert last_line(spec(rows, text("{= bills[0].x }"))) == "500"


def test_a_tiny_number_is_not_rounded_to_nothing():
    card = json.dumps(spec(N, text("{= n * 1.602e-19 / 7 }")))
    assert last_line(dsh_lsp.fix(card, unsafe=True, formulas=True)) == "0.0000000000000000000687"


def test_a_row_without_a_name_is_sent_by_its_index():
    assert "- [0] / No. 1: 4" in run(SPLIT, bills=[{}]).message


def test_a_box_outside_its_ends_is_calculated_with_and_blocks():
    result = dsh_lsp.run(SPLIT, values={"x[1]": 11}, formulas=True)
    assert (result.named, result.blocked, result.message) == ({"total": 14}, ["x[1]"], None)


def test_a_required_control_with_no_value_blocks():
    card = {"spec": spec(options(0, 1, initial=None, required=True)), "ask": {"prompt": "?"}}
    assert run(card).blocked == ["pick"]
    assert run(card, pick=0).message.endswith("- Pick: 0")


def test_a_date_starts_today_on_whatever_day_the_program_runs():
    picker = {"kind": "date", "id": "d", "label": "D", "min": "{= today() }"}
    card = {"spec": spec(picker, text("{= daysBetween(today(), d) }")), "ask": {"prompt": "?"}}
    assert run(card).message.endswith("- D: 2027-03-12")
    assert run(card, d="2027-03-11").blocked == ["d"]
    programs = [
        dsh_lsp.compile(card, dsh_lsp.Settings(today=day), formulas=True) for day in ("2027-01-01", "2030-01-01")
    ]
    assert programs[0].json == programs[1].json
    with pytest.raises(dsh_lsp.DshError, match="takes a date"):
        run(card, d="2027-02-30")


@pytest.mark.parametrize(
    ("card", "marked"),
    [
        (spec(N, {"kind": "link", "text": "a", "href": "https://a.example/{= n }"}), '"https://a.example/{= n }"'),
        (spec(N, {"kind": "image", "src": "{= src }"}, let={"src": "'https://a.example/' + value('n')"}), '"{= src }"'),
        (spec(N, loop({"kind": "image", "src": "https://a.example/{= i }"}, to="n")), '"https://a.example/{= i }"'),
        (spec(N, BOX | {"max": "{= n }"}), '"{= n }"'),
        (spec(N, loop(BOX | {"id": "x{= i }"}, to="n"), text("{= x1 }")), '"n"'),
        (spec(N, options() | {"options": [loop({"value": "{= i }", "label": "a"}, to="n")]}), '"n"'),
        (spec(N, BILLS | {"items": [{"x": "{= n }"}]}), '"items"'),
        (spec(BOX | {"max": "{= 1 / 0 }"}), '"{= 1 / 0 }"'),
    ],
)
def test_what_must_be_constant(card, marked):
    assert errors(card) == [("not-constant", marked)]


def test_a_computed_address_is_checked_like_a_written_one():
    card = spec(loop({"kind": "image", "src": "{= i }"}, over=["https://example.com/a.png", "https://localhost/a.png"]))
    assert [marked for _, marked in errors(card)] == ['"{= i }"']


def test_no_formula_gives_a_node():
    assert [code for code, _ in errors(spec({"kind": "box", "children": "{= [{kind: 'divider'}] }"}))] == ["wrong-type"]


@pytest.mark.parametrize(
    ("card", "found"),
    [
        (spec(loop(text("{= j }"), to=30)), ("unknown-name", "j")),
        (spec(loop(N | {"id": "q{= i }", "label": "{= j }"}, to=30)), ("unknown-name", "j")),
        (spec(loop(N | {"id": "q{= i }", "initial": "{= i }"}, to=30)), ("invalid-starting-value", '"{= i }"')),
        (spec(loop(N, to=30)), ("duplicate-id", '"n"')),
        (spec(loop(N | {"id": "q{= i }"}, to="end"), text("{= q1 }"), let={"end": "typo"}), ("unknown-name", "typo")),
        (spec(loop(N | {"id": "q{= i }"}, to="1 / 0")), ("not-constant", '"1 / 0"')),
        (spec(BOX | {"max": "{= typo }"}), ("unknown-name", "typo")),
        (spec(text("{= [y for x in [1]] }")), ("unknown-name", "y")),
        (spec(text("{= [x for x in x] }")), ("unknown-name", "x")),
        (spec(text("{= a }"), let={"a": "f(1)", "f(x)": "x + a"}), ("invalid-let", '"a"')),
        (spec(N, let={"n": 1}), ("invalid-let", '"n"')),
        (spec(N, text("{= label(n) }")), ("invalid-call", "n")),
        (spec(text("{= round() }")), ("invalid-call", "round")),
        (spec(text("{= figure(1, 2, true, '') }")), ("invalid-call", "figure")),
        (spec(loop(text("a"), to=0)), ("invalid-loop", "0")),
        (spec({"kind": "table", "columns": ["a"], "rows": [loop(["a", "b"], to=9)]}), ("wrong-length", '["a", "b"]')),
        (
            spec({"kind": "chart", "chart": "bar", "categories": ["a"], "series": [{"values": "{= [1, 2] }"}]}),
            ("wrong-length", '"{= [1, 2] }"'),
        ),
    ],
)
def test_a_mistake_is_one_finding(card, found):
    assert errors(card) == [found]


DOUBLING = {"t0": "'ab'"} | {f"t{i + 1}": f"t{i} + t{i}" for i in range(60)}
SHARED = {"t(n)": "n == 0 ? [] : [t(n - 1), t(n - 1)]", "u(n)": "n == 0 ? [] : [u(n - 1), u(n - 1)]"}


@pytest.mark.parametrize(
    ("formula", "let", "message"),
    [
        ("f(1)", {"f(x)": "f(x + 1) + 1"}, "calls itself"),
        ("f(n)", {"f(x)": "x == 9 ? f(x) : 0"}, "with n = 9, this formula calls itself"),
        ("count(1 for a in xs for b in xs for c in xs if false)", {"xs": "seq(1, 1000)"}, "steps"),
        ("count(seq(1, 10 ** n))", None, "with n = 9, this formula makes a list"),
        ("n > 8 ? big : 0", {"big": "count(seq(1, 1e9))"}, "with n = 9"),
        ("t60", DOUBLING, "makes a text"),
        ("t(90) == u(90)", SHARED, "steps"),
    ],
)
def test_a_runaway_is_one_finding(formula, let, message):
    card = spec(N, text("{= result }"), text("a {= result + 1 }"), let={"result": formula, **(let or {})})
    [found] = [each for each in dsh_lsp.check(card, formulas=True) if each.severity == "error"]
    assert (found.code, found.pointer) == ("formula-limit", "/controls/1/text")
    assert message in found.message


@pytest.mark.parametrize(
    "node", [loop(text("a"), to="n * 100"), loop(loop(loop(text("a", visibleWhen="false"), to=999), to=999), to=999)]
)
def test_loops_that_give_too_much(node):
    assert errors(spec(N, node)) == [("formula-limit", '"controls"')]


def test_a_long_text_that_loops_repeat():
    assert (
        errors(spec(loop(loop({"kind": "box", "children": [text("a" * 50_000)]}, to=20), to=20)))[0][0]
        == "formula-limit"
    )


def test_a_reader_is_told_of_what_is_left_out():
    assert "left out" in last_line(spec(BOX, loop(text("a"), to="x")), x=601)


def test_past_a_limit_at_run_time_only_that_figure_has_no_value():
    card = spec(BOX, text("{= count(seq(1, x)) ?? 0 } {= x }"), let={"shared": "t(90)"} | SHARED)
    assert last_line(card, x=1e6) == "– 1000000"
    assert run(card).named == {"shared": None}


def test_a_constant_that_is_too_large_to_write_out():
    assert errors(spec(BILLS | {"items": "{= [{z: t(90)}] }"}, let=SHARED)) == [("formula-limit", '"items"')]
    assert errors(spec(loop(N, over="[t(90)]"), let=SHARED)) == [("formula-limit", '"[t(90)]"')]


def test_a_formula_as_long_as_allowed_runs():
    assert last_line(spec(N, text("{= " + "-" * 3990 + "n }"))) == "3"
    assert last_line(spec(N, text("{= " + "+".join(["n"] * 1999) + " }"))) == "5997"
    chain = {"a0": "n"} | {f"a{i + 1}": f"a{i} + 1" for i in range(499)}
    assert last_line(spec(N, text("{= a499 }"), let=chain)) == "502"


def test_the_take_home_pay_example_adds_up():
    source = (ROOT / "examples/take-home-pay.dshx.json").read_text(encoding="utf-8")
    # By hand: 20,000 less 17.5% and 6,500 is 10,000 a month, and 120,000 is taxed 10% less 2,520.
    assert run(source).named["yearTax"] == 9480
    assert re.search(r" 4 月 +\| ¥580.00 +\| ¥15,920.00", run(source).text)


def test_one_option_can_be_a_formula():
    select = {"kind": "select", "id": "pick", "label": "Pick", "options": [loop("{= i }", over="rows"), "{= extra }"]}
    data = {"rows": [{"value": "a", "label": "A"}], "extra": {"value": "b", "label": "B"}}
    assert last_line(spec(select, text("{= label(pick) }"), let=data), pick="b") == "B"
    assert errors(spec(select, let=data | {"extra": 3})) == [("wrong-type", '"{= extra }"')]
    assert errors(spec(N, select, let=data | {"extra": "{value: n, label: 'N'}"})) == [("not-constant", '"{= extra }"')]
