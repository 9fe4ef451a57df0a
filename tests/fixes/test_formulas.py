"""Fixes in a card with formulas, and of the calls in a plain card, which become the host's operators."""

import json
from random import Random

import pytest

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.changes import apply_edits, text_edits
from tests.export.cards import options, slider, text
from tests.recorded import FAULTS, RICH


def spec(*nodes, **more):
    return {"title": "T", **more, "controls": list(nodes)}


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


DATA = {"xs": [{"price": 2, "qty": 3}, {"price": 5, "qty": 1}], "ns": [3, 1, 2]}


def fixed_and_shown(card):
    fixed = dsh_lsp.fix(json.dumps(card), unsafe=True, formulas=True)
    return json.loads(fixed), dsh_lsp.run(fixed, formulas=True).text


@pytest.mark.parametrize(
    ("habit", "result", "is_safe"),
    [
        ("xs.map(x => x.price)", "2, 5", False),
        ("xs.filter((x) => x.price > 2).length", "1", False),
        ("xs.reduce((s, x) => s + x.price * x.qty, 0).toFixed(2)", "11.00", False),
        ("xs.find(x => x.qty == 1).price", "5", False),
        ("sum(xs[i].qty for i in range(len(xs)))", "4", False),
        ("sum(range(1, k + 1))", "6", False),
        ("Math.max(...ns)", "3", False),
        ("ns.join('+')", "3+1+2", False),
        ("1 + (1 if k > 2 else 0)", "2", False),
        ("`${k}${k + 1} each`", "34 each", False),
        ("state.k", "3", False),
        ("ns.length + k.value", "6", False),
        ("note.length > 0 ? 'some' : 'none'", "none", False),
        ("round(Math.PI * k, 2)", "9.42", True),
        ("xs[0].price.toFixed(1)", "2.0", True),
        ("True", "true", True),
    ],
)
def test_a_habit_with_lists(habit, result, is_safe):
    card = spec(
        slider("k", 3, 9), {"kind": "input", "id": "note", "label": "Note"}, text(f"<{{= {habit} }}>"), let=DATA
    )
    assert fixed_and_shown(card)[1].endswith(f"<{result}>")
    assert (dsh_lsp.fix(json.dumps(card), formulas=True) != json.dumps(card)) == is_safe


@pytest.mark.parametrize(
    ("habit", "help"),
    [
        ("ns.reduce((a, b) => a * b, 1)", "sum(x.price for x in xs)"),
        ("ns.reduce((a, b) => a + b > 2 ? 1 : 0, 0)", "sum(x.price for x in xs)"),
        ("sorted(xs, key=lambda x: x.price)", "sort(xs, 'price')"),
        ("ns[0] == None", "x ?? 0"),
        ("null", "x ?? 0"),
        ("Math.floor(2.5)", "floor(x)"),  # The card has a `floor` of its own.
    ],
)
def test_a_habit_that_only_gets_help(habit, help):
    card = spec(text(f"{{= {habit} }}"), let=DATA | {"floor(x)": "x * 3"})
    [error] = [found for found in dsh_lsp.check(card, formulas=True) if found.severity == "error"]
    assert help in error.help
    assert error.fix is None


def loop(each, **source):
    return {"for": "p", **(source or {"in": "xs"}), "each": each}


@pytest.mark.parametrize(
    ("card", "ending"),
    [
        (spec({"kind": "list", "items": DATA["xs"], "template": text("{= price }")}), "2\n5"),
        (spec(loop(text("{= qty * item.price }")), let=DATA), "6\n5"),
        (spec(text("Hello {{ user }}")), "Hello {{ user }}"),
        (spec(loop(text("{= p }"), **{"from": 1, "to": 4, "if": "p % 2 == 0"})), "2\n4"),
        (spec(loop(text("{= p.qty }"), **{"in": "xs", "if": "{= p.price > 2 }"}), let=DATA), "T\n\n1"),
        (spec(text("{= fee + cur + rates.a }"), state={"fee": 2.5, "cur": "it's", "rates": {"a": 1}}), "2.5it's1"),
        (spec(slider("k", 1, 9), text("{= k * fee }"), state={"k": 2, "fee": 4}), "8"),
        (spec(text("{= fee * two }"), state={"fee": 4}, let={"two": 2}), "8"),
        (spec({"kind": "list", "items": "xs", "template": text("{= item.qty }")}, state={"xs": DATA["xs"]}), "3\n1"),
        (spec(text("{= a + b }"), computed={"a": "b * 2"}, let={"b": 2}), "6"),
        (spec(text("{= unit }"), constants={"unit": "kg"}), "kg"),
        (spec(text("{= data[0] }"), data=[7]), "7"),
        (
            spec(
                {
                    "kind": "table",
                    "columns": ["Qty", "Price"],
                    "rows": [loop({"price": "{= p.price }", "qty": "{= p.qty }"})],
                },
                let=DATA,
            ),
            "1   | 5",
        ),
        (
            spec({"kind": "select", "id": "y", "label": "Y", "options": [10, 20], "initial": "20"}, text("{= y + 1 }")),
            "21",
        ),
    ],
)
def test_what_a_fixed_card_shows(card, ending):
    assert fixed_and_shown(card)[1].endswith(ending)


def test_a_live_progress_bar_stays_one():
    card = spec(slider("k", 2, 8), {"kind": "progress", "value": "{= k + 2 }", "max": 8})
    assert fixed_and_shown(card)[0]["controls"][1] == {"kind": "progress", "value": "{= (k + 2) / 8 * 100 }"}


@pytest.mark.parametrize(
    "node",
    [
        {"kind": "steps", "current": 0, "items": [loop({"label": "{= p }"}, **{"in": [1, 2]})]},
        {**slider("k", 1, 5), "initial": "{= '2' }"},
        loop({"kind": "switch", "id": "same", "label": "{= p }"}, **{"in": [1, 2]}),
        loop({**options("c{= p }", "item{= p }"), "initial": "Item1"}, **{"in": [1, 2]}),
        {"kind": "stat", "label": "A", "value": "1", "extra": "{= 1 + 1 }"},
    ],
)
def test_no_fix_fits_every_round_or_keeps_the_formula(node):
    fixed = json.loads(dsh_lsp.fix(json.dumps(spec(node)), unsafe=True, formulas=True))
    assert fixed["controls"] == [{key: value for key, value in node.items() if key != "current"}]


STRAY_KEYS = ["title", "suffix", "max", "current", "data", "hidden", "selected", "range", "if", "items", "multiple"]
STRAY_VALUES = [None, 1, True, "2", "{= 1 + 1 }", [], [1, 2], {"a": [1]}, loop(text("{= p }"), **{"in": [1]})]


def spoiled(card, random):
    """The card with one value replaced, wrapped or removed, or one key added or misspelt."""
    places, waiting = [], [card]
    while waiting:
        holder = waiting.pop()
        steps = list(holder) if isinstance(holder, dict) else range(min(len(holder), 2))
        places += [(holder, step) for step in steps]
        waiting += [holder[step] for step in steps if isinstance(holder[step], dict | list)]
    holder, step = random.choice(places)
    old = holder[step]
    match random.randrange(6), holder:
        case 0, dict():
            holder[random.choice(STRAY_KEYS)] = random.choice(STRAY_VALUES)
        case 1, dict():
            holder[random.choice([step + "s", *STRAY_KEYS])] = holder.pop(step)
        case 2, _:
            del holder[step]
        case 3, _:
            holder[step] = random.choice([[old], {"text": old}, loop(old, **{"in": [1, 2]}), json.dumps(old)])
        case _:
            holder[step] = random.choice(STRAY_VALUES)
    return json.dumps(card, ensure_ascii=False)


def check_fixes_of(source):
    for payload in analyse(source, dsh_lsp.Settings(), formulas=True).payloads:
        for finding in payload.findings:
            payload.adviser.help_for(finding)
            if finding.severity == "error" and (fix := payload.fix_for(finding)):
                result = apply_edits(source, text_edits(payload.document, fix.changes))
                json.loads(result)
                assert result != source
                assert result.count('"each') >= source.count('"each') - source.count('\\"each'), fix.title
                if not fix.title.startswith(("move", "filter", "remove the delimiters")):
                    assert result.count("{=") >= source.count("{="), fix.title


def test_no_fix_of_a_spoiled_card_fails_or_loses_a_loop_or_a_formula():
    random = Random(0)
    for path in RICH * 4:
        check_fixes_of(spoiled(json.loads(path.read_text(encoding="utf-8")), random))
