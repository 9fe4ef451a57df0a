"""Cards with formulas: what they expand to, and their mistakes at the author's own text."""

import json
import re

import jsonschema
import pytest
from dsh_lsp.export.schema import with_formulas

import dsh_lsp
from dsh_lsp.analysis.tools import TOOLS
from dsh_lsp.catalog.schema import json_schema
from tests.formulas.cards import box, errors, expanded, options, reader, slider, spec, text
from tests.recorded import ACCEPTED, PROMPTED, WITH_FORMULAS, cases

N = slider("n", 0, 10, initial=3)
PLAN = options("plan", "12", "4.5", "other")
EXTRAS = options("extras", "a", "b", kind="checklist")


def loop(name, each, **keys):
    return {"for": name, **{key.rstrip("_"): value for key, value in keys.items()}, "each": each}


def shown(card, **values):
    return dsh_lsp.run(card, values=values, formulas=True).text


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("round(1.005, 2)", "1.01"),
        ("round(-2.5)", "-3"),
        ("round(1250, -2)", "1300"),
        ("floor(0.3 / 0.1)", "3"),
        ("-2 ** 2 + 2 ** -1 + 2 ** 3 ** 2", "508.5"),
        ("1e6 + 2.5E-1", "1000000.25"),
        ("log(1000, 10) + log(exp(2))", "5"),
        ("fixed(12.5, 2) + ' ' + grouped(1234567.5) + ' ' + pad(5, 2)", "12.50 1,234,568 05"),
        ("money(-1234.5, '$') + money(-0.001, '$')", "-$1,234.50$0.00"),
        ("clamp(n, 4, 9) + min(n, 1, 2) + max(n, 0)", "8"),
        ("number(plan) * 2 + ' ' + label(plan)", "24 <12>"),
        ("max(floor(n / 2) * 2, floor(n / 2) - 3, 1, 4 - floor(n / 2))", "3"),
        ("sqrt(n - 4)", ""),
        ("max(1 / (n - 3), 0)", ""),
        ("money(1 / (n - 3), '$')", ""),
        ("n > 2 ? fixed(n / 7, 2) + ' each' : 'few'", "0.43 each"),
        ("fixed(n / 4, 1) == '0.8'", "true"),
    ],
)
def test_what_a_formula_shows(formula, result):
    assert reader(formula, N, PLAN)() == result


def test_formulas_come_in_any_order_and_may_share_a_functions_name():
    let = {"total": "tax(net) + net + fixed", "tax(n)": "n * rate", "rate": 0.5, "net": "n * 2", "fixed": 1, "税": True}
    assert reader("税 ? fixed(total, 1) : ''", N, let=let)(n=4) == "13.0"


def test_a_label_may_hold_expressions_and_loses_its_markup():
    radio = {
        "kind": "radio",
        "id": "r",
        "label": "R",
        "options": [{"value": "a", "label": "**Up to** {= round(n / 2) }"}],
    }
    assert reader("label(r)", N, radio)() == "Up to 2"


def test_loops_and_constant_fields():
    chart = {
        "kind": "chart",
        "chart": "bar",
        "categories": [loop("y", "Year {= y }", from_=1, to="{= years }")],
        "series": [{"values": [loop("y", "{= n * y }", from_=0.1, to=0.3, step=0.1)]}],
    }
    goods = [{"id": "tea", "most": 3}, {"id": "jam", "most": 5}]
    steppers = loop("p", {"kind": "stepper", "id": "{= p.id }", "label": "x", "max": "{= p.most * 2 }"}, in_=goods)
    triangle = loop("i", loop("j", text("{= i }{= j }"), from_=1, to="{= i }"), from_=2, to=0, step=-1)
    nodes = expanded(spec(N, chart, steppers, triangle, text("{= tea + jam }"), let={"years": 3}))["controls"]
    assert nodes[1]["categories"] == ["Year 1", "Year 2", "Year 3"]
    assert nodes[1]["series"][0]["values"] == ["{= n * 0.1 }", "{= n * 0.2 }", "{= n * 0.3 }"]
    assert [(node["id"], node["max"]) for node in nodes[2:4]] == [("tea", 6), ("jam", 10)]
    assert [node["text"] for node in nodes[4:]] == ["21", "22", "11", "{= tea + jam }"]


def test_a_constant_never_turns_into_markup():
    card = spec(loop("s", text("{= s }"), in_=["**a**", "{= '{=' }"]), loop("k", text("2*{= k }*4"), in_=[3]))
    assert shown(card).split("\n")[2:] == ["**a**", "{=", "2*3*4"]


def test_formulas_in_a_list_and_in_a_condition():
    rows = {"kind": "list", "items": [{"p": 1.5}, {"p": 2.25}, {}], "template": text("<{= money(item.p * n, '$') }>")}
    card = spec(N, rows, text("big", visibleWhen="sqrt(n) >= limit"), let={"limit": 2})
    assert shown(card).endswith("<$4.50>\n<$6.75>\n<>")
    assert shown(card, n=4).endswith("big")


def test_a_description_that_outgrows_the_host_becomes_a_node():
    short, long = (spec(box("x"), description=f"{{= {formula} }}") for formula in ("abs(x)", "money(x, '$')"))
    assert "description" in expanded(short)
    assert "description" not in expanded(long)
    assert shown(long, x=1234.5).startswith("T\n\n$1,234.50\n")


def test_a_source_stays_a_source():
    card = {
        "source": json.dumps(spec(N, loop("k", text("{= round(n / k) }"), in_=[2]))),
        "ask": {"prompt": "{= 2 ** 3 }?"},
    }
    assert expanded(card).keys() == {"source", "ask"}
    assert shown(card).endswith("2\n\n8?")
    assert errors({"source": json.dumps(spec(N, loop("k", text("{= nope(k) }"), in_=[1, 2])))}) == [
        ("invalid-call", "nope")
    ]


def test_a_plain_card_expands_to_itself_and_has_the_same_findings():
    texts = [path.read_text(encoding="utf-8") for path in ACCEPTED + PROMPTED]
    texts += [case["text"] for case in cases("cards")[::7] if case["ok"] and not case.get("config")]
    for source in texts:
        plain, result = dsh_lsp.compile(source), dsh_lsp.compile(source, formulas=True)
        if plain.ok and not any(each.code == "literal-expression" for each in plain.diagnostics):
            assert result.json == plain.json
            assert [(d.code, d.pointer) for d in result.diagnostics] == [(d.code, d.pointer) for d in plain.diagnostics]
            assert dsh_lsp.compile(dsh_lsp.expand(source)).json == plain.json


def test_what_the_host_refuses_never_expands_to_what_it_refuses():
    for case in [case for case in cases("cards") if not case["ok"] and not case.get("config")][::3]:
        if dsh_lsp.compile(case["text"], formulas=True).ok:
            assert dsh_lsp.compile(dsh_lsp.expand(case["text"])).ok, case["name"]


@pytest.mark.parametrize(
    ("formula", "code", "marked"),
    [
        ("rnd(n)", "invalid-call", "rnd"),
        ("round()", "invalid-call", "round"),
        ("min(n)", "invalid-call", "min"),
        ("round(1, n)", "invalid-call", "n"),
        ("money(n, 2)", "invalid-call", "2"),
        ("label(n)", "invalid-call", "n"),
        ("count(plan)", "invalid-call", "plan"),
        ("has(extras, 'c')", "invalid-call", "'c'"),
        ("half(1, 2)", "invalid-call", "half"),
        ("round(m, 2)", "unknown-name", "m"),
        ("round(n, 2", "invalid-expression", "("),
        ("1,000 * n", "invalid-expression", ","),
        ("fixed(sqrt(x), 1)", "formula-limit", "{= fixed(sqrt(x), 1) }"),
        ("fixed(n ** 20 / 7, 2) + x", "formula-limit", "{= fixed(n ** 20 / 7, 2) + x }"),
    ],
)
def test_one_error_at_the_formula(formula, code, marked):
    card = spec(N, PLAN, EXTRAS, box("x"), text(f"{{= {formula} }}"), let={"half(v)": "v / 2"})
    assert errors(card) == [(code, marked)]


@pytest.mark.parametrize(
    ("let", "code", "marked"),
    [
        ({"a": "b + 1", "b": "a + 1"}, "invalid-let", '"[ab]"'),
        ({"a": "f(1)", "f(x)": "f(x - 1)"}, "invalid-let", r'"f\(x\)"'),
        ({"a": 1, "n": 2}, "invalid-let", '"n"'),
        ({"a": 1, "f(x, x)": "x"}, "invalid-let", r'"f\(x, x\)"'),
        ({"a": [1]}, "invalid-let", r"\[1\]"),
        ({"a": "b", "b": "nope * 2"}, "unknown-name", "nope"),
        ({"a": "n +"}, "invalid-expression", r"\+"),
        ({"a": "{= n }"}, "invalid-expression", "{= n }"),
        ({"a": 1, "unused(x)": "rund(x)"}, "invalid-call", "rund"),
    ],
)
def test_a_mistake_in_let_is_reported_there_and_not_at_its_uses(let, code, marked):
    [found] = errors(spec(N, text("{= a }"), text("{= round(a) }"), let=let))
    assert found[0] == code
    assert re.fullmatch(marked, found[1])


@pytest.mark.parametrize(
    ("item", "code", "marked"),
    [
        (loop("i", text("{= i }"), to=3), "invalid-loop", '"for"'),
        (loop("i", text("{= i }"), from_=1, to=3, step=0), "invalid-loop", "0"),
        (loop("i", text("{= i }"), from_=1, to="{= n }"), "invalid-loop", '"{= n }"'),
        (loop("i", text("{= i }"), in_=[[1]]), "invalid-loop", "[1]"),
        (loop("i", text("{= i }"), from_=1, to=1e300), "invalid-loop", "1e+300"),
        (loop("i", text("{= i.price }"), in_=[{"cost": 1}, {"cost": 2}]), "unknown-name", "i.price"),
        (loop("i", text("{= i }", tone="warn"), in_=[1, 2, 3]), "unknown-field", '"tone"'),
        ({"kind": "table", "columns": ["{= round(n) }"], "rows": [["a"]]}, "not-constant", "{= round(n) }"),
    ],
)
def test_a_mistake_in_a_loop_is_reported_once(item, code, marked):
    assert errors(spec(N, loop("k", text("{= k }"), in_=[1, 2]), item)) == [(code, marked)]


def test_a_pointer_names_what_was_written():
    card = spec(
        loop("k", text("{= k }"), in_=[1, 2, 3]), loop("k", {"kind": "badge"}, in_=[1]), {"kind": "stat", "label": "x"}
    )
    assert [each.pointer for each in dsh_lsp.check(card, formulas=True)] == [
        "/controls/1/each/text",
        "/controls/2/value",
    ]


def test_a_formula_that_does_not_fit_names_its_large_part():
    let = {"wide": " + ".join(f"x * {k}.5 * y" for k in range(60))}
    [error] = dsh_lsp.check(spec(box("x"), box("y"), text("{= max(wide, x) * wide }"), let=let), formulas=True)[:1]
    assert error.code == "formula-limit"
    assert re.search(r"`wide` takes \d+ and is used 2 times; show the parts as separate figures", error.help)


@pytest.mark.parametrize(
    "card",
    [
        spec(box("x"), text("{= a80 }"), let={"a0": "x"} | {f"a{k + 1}": f"a{k} + a{k}" for k in range(80)}),
        spec(N, text("{= a80 }"), let={"a0": "'x'"} | {f"a{k + 1}": f"a{k} + a{k}" for k in range(80)}),
        spec(
            box("x"),
            text("{= f30(x) }"),
            let={"f0(v)": "v + 1"} | {f"f{k + 1}(v)": f"f{k}(f{k}(v))" for k in range(30)},
        ),
        spec(
            box("x"), text("{= f99(x) }"), let={"f0(v)": "v + 1"} | {f"f{k + 1}(v)": f"f{k}(v + 1)" for k in range(99)}
        ),
        spec(
            loop(
                "a",
                loop("b", loop("c", loop("d", text("x"), from_=1, to=999), from_=1, to=999), from_=1, to=999),
                from_=1,
                to=999,
            )
        ),
    ],
    ids=["doubling", "doubling text", "nested calls", "deep calls", "nested loops"],
)
def test_an_exponential_nest_is_refused_with_one_error(card):
    [(code, _)] = errors(card)
    assert code in ("formula-limit", "invalid-loop")


def test_a_long_chain_of_formulas_is_fine():
    let = {f"a{k + 1}": f"a{k} + 1" for k in reversed(range(450))} | {"a0": 0}
    assert reader("a450 + n", N, let=let)() == "453"


def without_other_slips(path):
    """A progress bar cannot be live, and a stepper takes only whole steps."""
    source = path.read_text(encoding="utf-8").replace('"progress"', '"stat"')
    return re.sub(r'"stepper"(?=[^{}]*"step": ?0\.5)', '"slider"', source)


def test_the_model_written_cards():
    results = {path.name: dsh_lsp.compile(without_other_slips(path), formulas=True) for path in WITH_FORMULAS}
    refused = {name: result for name, result in results.items() if not result.ok}
    assert len(results) - len(refused) >= 11
    for result in refused.values():
        assert {each.code for each in result.diagnostics if each.severity == "error"} == {"formula-limit"}


def test_the_schema_takes_cards_with_formulas():
    validator = jsonschema.Draft7Validator(with_formulas(json_schema(TOOLS)))
    rows = {"kind": "table", "columns": ["{= 1 }"], "rows": [loop("y", ["{= y }"], in_=[1, 2])]}
    assert validator.is_valid(
        spec(slider("n", 0, "{= most }"), rows, loop("k", text("x"), from_=1, to=2), let={"most": 9})
    )
    assert all(validator.is_valid(json.loads(without_other_slips(path))) for path in WITH_FORMULAS)
    assert not validator.is_valid(spec(loop("k", {"kind": "txet"}, in_=[1])))
    assert not validator.is_valid(spec(N, let={"a": []}))
