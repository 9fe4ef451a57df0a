"""Whole cards: what they export to, and what is refused, at the author's own text."""

import json
import subprocess
import sys
from random import Random

import pytest

import dsh_lsp
from tests.export.cards import assert_shows_the_same, box, expanded, loop, options, refusals, slider, spec, text
from tests.recorded import ACCEPTED, FAULTS, PROMPTED, RICH, ROOT, WITH_FORMULAS, cases

N = slider("n", 0, 10, initial=3)
EVERY_N = [{"n": n} for n in range(11)]
PLAN = options("plan", "12", "4.5", "other")


def controls_in(value):
    if isinstance(value, dict) and "id" in value and "kind" in value:
        yield value
    for member in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from controls_in(member)


def some_states(plain, count):
    """Boxes are also cleared, and typed past their ends."""
    random = Random(0)

    def value(control):
        low, high, step = control.get("min", 0), control.get("max", 100), control.get("step", 1)
        values = [option["value"] for option in control.get("options", ())]
        match control["kind"]:
            case "slider" | "stepper":
                return round(low + step * random.randint(0, int((high - low) / step)), 9)
            case "number":
                return random.choice(
                    ["", 0, -low - 1.5, high * 3 + 1, *(round(random.uniform(low, high), 2) for _ in range(8))]
                )
            case "checklist":
                return [each for each in values if random.random() < 0.5]
            case "switch" | "checkbox":
                return random.random() < 0.5
        return random.choice(values) if values else None

    controls = [control for control in controls_in(json.loads(plain)) if value(control) is not None]
    return [{control["id"]: value(control) for control in controls} for _ in range(count)]


def exports_rightly(source, states=6):
    """False if it is refused."""
    try:
        plain = dsh_lsp.expand(source)
    except dsh_lsp.CompileError as error:
        errors = [each for each in error.diagnostics if each.severity == "error"]
        assert {each.code for each in errors} == {"formula-limit"}
        assert not any("split" in (each.help or "") for each in errors)
        return False
    assert_shows_the_same(source, *some_states(plain, states), plain=plain)
    return True


def read(path):
    return path.read_text(encoding="utf-8")


def test_cards_that_an_approximation_gets_wrong_are_right_or_refused():
    exported = {path.name.split(".")[0] for path in (FAULTS / "formulas").iterdir() if exports_rightly(read(path))}
    assert exported >= {"big-box", "halves", "modulo", "whole-power", "negative-mod", "number-of-option"}


@pytest.mark.parametrize(
    ("name", "values", "shown"),
    [
        ("whole-power", {}, "640 cells; $640.00"),
        ("modulo", {"n": 16}, "square\n00:40"),
        ("modulo", {"n": 576}, "square\n04:00"),
        ("halves", {}, "$4.27 0.6"),
        ("big-box", {"debt": 36e12}, "$36,000,000,000,000.00"),
    ],
)
def test_the_figures_of_those_cards(name, values, shown):
    plain = dsh_lsp.expand(read(FAULTS / "formulas" / f"{name}.dshx.json"))
    assert dsh_lsp.run(plain, values=values).text.endswith("\n" + shown)


def test_the_model_written_cards():
    assert sum(exports_rightly(read(path)) for path in WITH_FORMULAS) >= 4


def test_cards_with_every_addition_are_right_or_refused():
    assert [exports_rightly(read(path), states=2) for path in RICH[::4]]


def test_the_mortgage_example():
    assert exports_rightly(read(ROOT / "examples/mortgage.dshx.json"))


def test_the_order_of_the_manual():
    let = {
        "seatCost": "round(seats * number(plan), 2)",
        "extraCost": "(has(extras, 'sso') ? 40 : 0) + (has(extras, 'audit') ? 25 : 0)",
    }
    rows = [
        ["{= label(plan) } seats", "{= money(seatCost, '$') }"],
        ["{= count(extras) } extras", "{= money(extraCost, '$') }"],
        ["**Total**", "{= money(seatCost + extraCost, '$') }"],
    ]
    controls = slider("seats", 1, 200, kind="stepper"), options("plan", "7.99", "14.5", kind="radio")
    table = {"kind": "table", "columns": ["Item", "A month"], "rows": rows}
    assert exports_rightly(spec(*controls, options("extras", "sso", "audit", kind="checklist"), table, let=let), 20)


@pytest.mark.parametrize(
    ("content", "given", "shown"),
    [
        ("{= money(bill / people, '$') }", {"bill": 2402.23, "people": 2}, "$1,201.12"),
        ("{= grouped(price * 12, 2) } 元", {"price": 99.9}, "1,198.80 元"),
        ("{= whole ? fixed(part / whole * 100, 1) + '%' : '–' }", {"part": 1, "whole": 8}, "12.5%"),
        ("{= now > was ? '+' : '' }{= round(now - was, 1) }", {"now": 7.3, "was": 7.1}, "+0.2"),
        ("{= pad(floor(minutes / 60) % 24, 2) }:{= pad(minutes % 60, 2) }", {"minutes": 545}, "09:05"),
        ("{= ceil(area / 1.44) } boxes", {"area": 14.4}, "10 boxes"),
        ("{= fixed(min(kwh, 200) * 0.5 + max(kwh - 200, 0) * 0.8, 2) }", {"kwh": 250}, "140.00"),
        ("{= grouped(max(0, x * 0.03, x * 0.1 - 2520, x * 0.2 - 16920)) }", {"x": 200000}, "23,080"),
    ],
)
def test_a_recipe_on_boxes_without_ends(content, given, shown):
    card = spec(*(box(name, initial=value) for name, value in given.items()), text(content))
    assert dsh_lsp.run(dsh_lsp.expand(card)).text.splitlines()[-1] == shown
    assert exports_rightly(card)


@pytest.mark.parametrize(
    "formula",
    [
        "-2 ** 2 + 2 ** -1 + log(1000, 10)",
        "number(plan) * 2 + ' ' + label(plan)",
        "sqrt(n - 4)",
        "n / 7",
        "sin(n) < -0.5",
        "fixed(n / 4, 1) == '0.8'",
        "fixed(n / 3, n)",
        "significant(1234.5 * n, 3) + duration(n * 999) + clock(n * 200)",
        "money(-pmt(0.005, n * 12, 300000), '$')",
        "[bank.name for bank in banks if bank.fee > n * 50]",
        "banks[n % 3].name ?? 'none'",
        "balance(n) + comb(10, n)",
        "formatDate(addDays('2027-02-25', n), 'M月D日')",
        "fixed(sum(bank.fee * x for bank in banks) + mean([x, n]), 2)",
        "fixed(balance(3) * x, 1) + join([n, x], '/')",
        "value('x') ?? 'empty'",
    ],
)
def test_the_additions_where_they_are_constant_or_have_few_values(formula):
    let = {
        "banks": [{"name": "North", "fee": 300}, {"name": "South", "fee": 450}],
        "balance(m)": "m == 0 ? 100 : balance(m - 1) * 1.5 - 7",
    }
    states = [
        state | {"x": x, "plan": plan}
        for state, x, plan in zip(EVERY_N, ["", 1.5, -3] * 4, ["4.5", "other"] * 6, strict=False)
    ]
    assert_shows_the_same(spec(N, PLAN, box("x"), text(f"{{= {formula} }}"), let=let), *states)


def test_loops_and_constant_fields():
    chart = {
        "kind": "chart",
        "chart": "bar",
        "categories": [loop("y", "Year {= y }", from_=1, to="{= years }")],
        "series": [{"values": "{= [n * y for y in [1, 2, 0 / 0]] }"}],
    }
    goods = [{"id": "tea", "most": 3}, {"id": "jam", "most": 5}]
    steppers = loop("p", {"kind": "stepper", "id": "{= p.id }", "label": "x", "max": "{= p.most * 2 }"}, in_=goods)
    triangle = loop("i", loop("j", text("{= i }{= j }"), from_=1, to="i"), from_=2, to=0, step=-1)
    nodes = expanded(spec(N, chart, steppers, triangle, text("{= tea + jam }"), let={"years": 3}))["controls"]
    assert nodes[1]["categories"] == ["Year 1", "Year 2", "Year 3"]
    assert nodes[1]["series"][0]["values"] == ["{= n * 1 }", "{= n * 2 }", ""]
    assert [(node["id"], node["max"]) for node in nodes[2:4]] == [("tea", 6), ("jam", 10)]
    assert [node["text"] for node in nodes[4:]] == ["21", "22", "11", "{= tea + jam }"]


def test_a_field_with_few_values_gives_a_node_for_each():
    callout = {"kind": "callout", "text": "**{= x > 5 ? 'High' : 'Low' }**", "tone": "{= n > 7 ? 'error' : 'info' }"}
    table = {"kind": "table", "columns": ["Y"], "rows": [loop("y", ["{= y * x }"], from_=0, to="n")]}
    card = spec(
        N, slider("x", 0, 9), callout | {"visibleWhen": "n != 1"}, table, {"kind": "progress", "value": "{= n * 10 }"}
    )
    assert_shows_the_same(card, *(state | {"x": x} for state in EVERY_N for x in (2, 6)))
    assert [node["text"] for node in expanded(card)["controls"][2:6]] == ["**Low**", "**Low**", "**High**", "**High**"]


def test_a_number_as_an_options_value():
    card = {
        "spec": spec(options("k", 10, 2, 0.5, initial=2), text("{= k * 3 } {= k > 1 } {= label(k) }")),
        "ask": {"prompt": "?"},
    }
    assert_shows_the_same(card, {"k": "10"}, {"k": "0.5"})


def test_markup_around_a_constant_stays_and_a_result_never_turns_into_markup():
    results = loop("s", text("{= s }"), in_=["**a**", "{= '{=' }", "{"])
    card = spec(N, results, text("**{= 2 + 3 }%** and {= n }, {= '{' }{= n }"), text("{= '*' }a{= '*' }"))
    assert_shows_the_same(card)
    assert expanded(card)["controls"][4]["text"].startswith("**5%** and {= n }")


def test_a_list_keeps_its_items_and_its_control():
    shown = text("{= itemIndex + 1 }. {= money(item.p * n, '$') } {= item.name ?? '?' }")
    template = {"kind": "row", "children": [shown, {"kind": "checkbox", "id": "done", "label": "Done"}]}
    rows = {"kind": "list", "items": [{"p": 1.5, "name": "Tea", "done": True}, {"p": 2.25}, {}], "template": template}
    assert_shows_the_same({"spec": spec(N, rows), "ask": {"prompt": "?"}}, *EVERY_N, {"done[1]": True})


def test_a_description_that_outgrows_the_host_becomes_a_node():
    short, long = (spec(N, box("x"), description=f"{{= {formula} }}") for formula in ("abs(n - 5)", "money(x, '$')"))
    assert "description" in expanded(short)
    assert "description" not in expanded(long)
    assert_shows_the_same(long, {"x": 1234.5})


def test_a_source_stays_a_source():
    card = {
        "source": json.dumps(spec(N, loop("k", text("{= round(n / k) }"), in_=[2]))),
        "ask": {"prompt": "{= 2 ** 3 }?"},
    }
    assert expanded(card).keys() == {"source", "ask"}
    assert_shows_the_same(card, *EVERY_N)


def test_used_names_are_written_out(tmp_path):
    (tmp_path / "fees.dshx.json").write_text(json.dumps({"let": {"fee(x)": "x * 2"}}))
    card = spec(N, text("{= fee(n) }"), use=["fees.dshx.json"], tests=[{"expect": {"fee(1)": 2}}])
    assert json.loads(dsh_lsp.expand(card, path=tmp_path / "card.dshx.json")) == spec(N, text("{= n * 2 }"))


def test_a_card_that_needs_no_formulas_shows_the_same_or_is_refused():
    sources = [read(path) for path in ACCEPTED + PROMPTED]
    sources += [case["text"] for case in cases("cards")[::9] if not case.get("config")]
    exported = 0
    for source in sources:
        try:
            plain = dsh_lsp.expand(source)
        except dsh_lsp.DshError:
            continue
        assert dsh_lsp.compile(plain).ok
        assert_shows_the_same(source, plain=plain)
        exported += 1
    assert exported > 40


def chart(**more):
    return {"kind": "chart", "chart": "bar", "categories": ["a"], "series": [{"values": [1]}], **more}


def rows(template, **more):
    return {"kind": "list", "items": [{"qty": 1}], "template": template, **more}


@pytest.mark.parametrize(
    ("node", "marked", "message"),
    [
        (text("a {= n } {= fixed(sqrt(x), 1) }"), "{= fixed(sqrt(x), 1) }", "`sqrt` for whatever is typed into `x`"),
        (text("a", visibleWhen="log(x) > 1"), '"log(x) > 1"', "`log` for whatever"),
        (text("{= floor(sqrt(wide * n)) }"), "{= floor(sqrt(wide * n)) }", "`sqrt` here, and over `n` and `wide`"),
        (text("{= fixed(wide ** 4 / 7, 2) }"), "{= fixed(wide ** 4 / 7, 2) }", "more than 14 digits"),
        (text("{= n / x }"), "{= n / x }", "12 digits"),
        (text("{= year(today()) }"), "{= year(today()) }", "today's date"),
        (text("**{= x }**"), '"**{= x }**"', "markup cannot span"),
        (text("[{= x }](https://example.com)"), '"[{= x }](https://example.com)"', "markup cannot span"),
        ({"kind": "progress", "value": "{= x }"}, '"{= x }"', "only a constant here, and this follows `x`"),
        (loop("i", text("a"), from_=1, to="n"), "{", "add or remove items as `n` changes"),
        ({"kind": "date", "id": "d", "label": "D"}, '"date"', "no date picker"),
        (slider("m", 0, 1, unit="%"), '"unit"', "no `unit`"),
        (slider("m", 0, 1, 0.5, kind="stepper"), "0.5", "whole number"),
        (box("m") | {"initial": None}, "null", "no value"),
        (chart(stacked=True), '"stacked"', "no `stacked`"),
        (chart(lines=[{"value": 1}]), '"lines"', "no `lines`"),
        (rows(text("a"), editable=True), '"editable"', "no `editable`"),
        (rows(box("qty") | {"label": "{= item.qty }"}), "{= item.qty }", "a row's own control"),
        ({"kind": "table", "columns": ["a"], "rows": [["b"]], "highlight": 0}, '"highlight"', "no `highlight`"),
        ({"kind": "table", "columns": ["a"], "rows": [loop("i", ["b"], from_=1, to=101)]}, "[", "101"),
    ],
)
def test_a_refusal_names_the_part(node, marked, message):
    [(found, said)] = refusals(spec(N, box("x"), slider("wide", 0, 100_000), node))
    assert found.startswith(marked)
    assert message in said


def test_all_refusals_come_at_once():
    card = spec(box("x"), loop("k", text("{= sqrt(x) } {= exp(x + k) }"), in_=[1, 2]), title="{= x }")
    ask = {"prompt": "?", "results": [{"label": "a", "value": "b"}]}
    marked = [found for found, _ in refusals({"spec": card, "ask": ask})]
    assert marked == ["{= x }", "{= sqrt(x) }", "{= exp(x + k) }", '"results"']


def chained(first, link, count):
    return {"a0": first} | {f"a{k + 1}": link.replace("#", f"a{k}") for k in range(count)}


@pytest.mark.parametrize(
    "card",
    [
        spec(box("x"), text("{= a80 }"), let=chained("x", "# + #", 80)),
        spec(box("x"), text("{= a60 ? 1 : 2 }"), let=chained("x > 0", "# ? !# : # && x > 1", 60)),
        spec(box("x"), text("{= a40 }"), let=chained("fixed(x, 1)", "x > 1 ? # + 'a' : 'b' + #", 40)),
        spec(box("x"), text("{= f(900) }"), let={"f(m)": "m == 0 ? x : f(m - 1) + 1"}),
        spec(slider("m", 1, 9000), text("{= sum(seq(1, m * 10)) }")),
        spec(box("x"), loop("a", loop("b", text("{= money(x * a + b, '$') }"), from_=1, to=24), from_=1, to=24)),
    ],
    ids=["doubling", "doubling tests", "doubling text", "deep calls", "much work in each state", "many figures"],
)
def test_a_card_that_would_take_too_long_is_refused(card):
    assert refusals(card)


def test_a_long_chain_of_names_is_fine():
    assert_shows_the_same(spec(N, text("{= a450 }"), let=chained("n", "# + 1", 450)), *EVERY_N[:2])


def test_nothing_but_expand_imports_the_export():
    card = spec(N, text("{= round(n / 3, 1) }"))
    script = f"""if True:
        import sys, dsh_lsp, dsh_lsp.server.commands, dsh_lsp.fixes.adviser, dsh_lsp.ide.actions, dsh_lsp.cli.check
        for call in (dsh_lsp.check, dsh_lsp.compile, dsh_lsp.run, dsh_lsp.fix):
            call({card!r}, formulas=True)
        assert not [name for name in sys.modules if name.startswith("dsh_lsp.export")]
        dsh_lsp.expand({card!r})
        assert "dsh_lsp.export.card" in sys.modules
    """
    subprocess.run([sys.executable, "-c", script], check=True)
