"""The two interpreters give the same values, views, messages and counts of steps."""

import json
import random
from contextlib import suppress

import pytest

from dsh_lsp.semantics.code import Code
from dsh_lsp.semantics.machine import Machine
from dsh_lsp.semantics.templates import Array, Typed, to_json
from dsh_lsp.semantics.views import Viewer
from tests.client.interpreters import checked_card, differences, in_node, in_python, located_program
from tests.client.random_programs import CALLABLE, RandomProgram
from tests.recorded import DATA, ROOT
from tests.semantics import generate
from tests.semantics.cases import CASES, SETTINGS, card_for

CARDS = sorted(
    [*DATA.glob("cards/*/*.dshx.json"), *DATA.glob("faults/formulas/*.json"), *ROOT.glob("examples/*.dshx.json")]
)


def compare(runs):
    """Runs each named card at its states on both, and gives the browser's results."""
    results = in_node([(located_program(card), states) for _, card, states in runs])
    found = [
        f"{name} at {changes}: {difference}"
        for (name, card, states), outcomes in zip(runs, results, strict=True)
        for changes, outcome in zip(states, outcomes, strict=True)
        for difference in differences(in_python(card, changes), outcome)
    ]
    assert found == []
    return results


def test_the_shared_cases():
    runs = [(case["formula"], checked_card(card_for(case["formula"], case.get("let"))), [{}]) for case in CASES]
    shown = ["".join(result["view"]["nodes"][0]["text"])[1:-1] for [result] in compare(runs)]
    assert shown == [case["shows"] for case in CASES]


def a_value(control, chance):
    """One that a reader can reach, the ends and an empty box included."""
    match control["kind"]:
        case "slider" | "stepper" | "rating":
            low, step = control.get("min", 0), control.get("step", 1)
            steps = int((control.get("max", 5) - low) / step)
            return float(round(low + step * chance.choice([0, steps, chance.randint(0, steps)]), 9))
        case "number":
            usual = control.get("value") or 1.0
            return chance.choice([usual] * 4 + [round(usual * chance.uniform(0, 3), 2)] * 4 + [0.0, -1.0, None])
        case "date":
            return chance.choice(["2028-02-29", "2027-12-31", "2027-03-01", None])
        case "switch" | "checkbox":
            return chance.random() < 0.5
        case "checklist":
            values = (option["value"] for option in control["options"] if chance.random() < 0.5)
            return ",".join(value if isinstance(value, str) else f"{value:g}" for value in values)
        case "select" | "radio" | "choice":
            return chance.choice(control["options"])["value"]
        case "chart":
            return chance.choice(["", *control["categories"]])
    return chance.choice(["", " 小王 ", "**a**"])


def controls_in(view):
    if isinstance(view, dict) and "kind" in view and "id" in view:
        yield view
    elif isinstance(view, dict | list):
        for part in view.values() if isinstance(view, dict) else view:
            yield from controls_in(part)


def a_state(view, chance):
    state = {}
    for node in controls_in(view):
        if node["kind"] != "list":
            state[node["id"]] = a_value(node, chance)
            continue
        rows = [item | a_state(row, chance) for item, row in zip(node["items"], node["rows"], strict=True)]
        state[node["id"]] = rows[chance.randint(0, len(rows)) :] + [node["newRow"]] if "newRow" in node else rows
    return state


def test_model_written_cards_at_several_states():
    chance, runs = random.Random(1), []
    for path in CARDS:
        payload = json.loads(path.read_text("utf-8"))
        # As a card that asks, so that its message is compared too.
        if card := checked_card({"ask": {"prompt": "?"}} | (payload if "spec" in payload else {"spec": payload})):
            view = in_python(card, {})["view"]
            runs.append((path.name, card, [{}, *(a_state(view, chance) for _ in range(4))]))
    assert len(runs) >= 44
    compare(runs)


def test_random_programs():
    programs = [RandomProgram(seed) for seed in range(250)]
    stored = [program.stored() for program in programs]
    for seed, (program, [result]) in enumerate(zip(programs, in_node([(each, [{}]) for each in stored]), strict=True)):
        assert differences(program.in_python(), {key: result[key] for key in ("view", "steps")}) == [], seed
    figures = json.dumps([each["nodes"] for each in stored])
    assert [function.name for function in CALLABLE if f'"{function.name}"' not in figures] == []


def test_random_formulas_of_money_against_exact_arithmetic():
    chance, runs, formulas = random.Random(2), [], []
    for _ in range(15):
        formulas.append([generate.formula(chance) for _ in range(20)])
        lines = [{"kind": "text", "text": f"{{= money({text}, '$') }}"} for text, _ in formulas[-1]]
        card = checked_card({"title": "T", "let": generate.LET, "controls": [*lines, *generate.CONTROLS]})
        runs.append((card, [generate.state(chance) for _ in range(8)]))
    doubles = [(located_program(card), json.loads(json.dumps(states, default=float))) for card, states in runs]
    shown, exact = [], []
    for of_card, (_, states), results in zip(formulas, runs, in_node(doubles), strict=True):
        for state, result in zip(states, results, strict=True):
            for (text, value_at), node in zip(of_card, result["view"]["nodes"], strict=False):
                with suppress(generate.Inexact):
                    exact.append((text, generate.as_money(value_at(state))))
                    shown.append((text, node["text"][1]))
    assert len(shown) > 2000
    assert shown == exact


@pytest.mark.parametrize("name", ["exp", "ln", "sin", "cos", "erfc", "sqrt"])
def test_a_primitive_of_real_numbers_agrees_to_its_last_digits(name):
    points = [sign * 1.07**power for sign in (1, -1) for power in range(-150, 48)]
    template = {"nodes": Array([Typed("value", Code([name, x]), ()) for x in points], ())}
    expected = Viewer(Machine(None, {}, SETTINGS.today)).view(template, {})["nodes"]
    [[result]] = in_node([({"v": "dshx-1", **to_json(template)}, [{}])])
    assert result["view"]["nodes"] == [x if x is None else pytest.approx(x, rel=1e-14, abs=0) for x in expected]


RUNAWAYS = {
    "the deepest recursion": ("f(n)", {"f(k)": "k == 0 ? 0 : f(k - 1) + 1"}, 3_990),
    "too deep a recursion": ("f(n)", {"f(k)": "k == 0 ? 0 : f(k - 1) + 1"}, 4_001),
    "a name that has failed": ("[g, g]", {"f(k)": "k == 0 ? 0 : f(k - 1) + 1", "g": "f(n)"}, -1),
    "nested loops": ("sum(count([1 for j in seq(1, n)]) for i in seq(1, n))", {}, 5000),
    "a long list": ("count([i for i in seq(1, n) for j in [1, 2]])", {}, 50_001),
    "doubling text": ("f(n)", {"f(k)": "k == 0 ? 'ab' : f(k - 1) + f(k - 1)"}, 40),
    "doubling lists": ("f(n) == f(n)", {"f(k)": "k == 0 ? [1] : [f(k - 1), f(k - 1)]"}, 40),
}


def test_both_stop_at_the_same_step():
    runs = []
    for name, (formula, let, value) in RUNAWAYS.items():
        box, again = {"kind": "number", "id": "n", "label": "N"}, {"kind": "text", "text": f"{{= {formula} }}"}
        runs.append((name, checked_card(card_for(formula, let, box, again)), [{"n": float(value)}]))
    shown = [result["view"]["nodes"][1]["text"][1] for [result] in compare(runs)]
    assert shown == ["3990", *["–"] * 6]


def test_both_cut_a_view_at_the_same_item():
    line = {"kind": "text", "text": "long " * 300 + "{= i }"}
    rows = {"kind": "list", "items": "{= [{k: k} for k in seq(1, n)] }", "template": line}
    box = {"kind": "box", "children": [{"for": "j", "from": 1, "to": "n", "each": line}]}
    runs = []
    for node in (rows, box):
        repeated = {"kind": "section", "children": [{"for": "i", "from": 1, "to": "n", "each": node}]}
        controls = [{"kind": "number", "id": "n", "label": "N"}, repeated]
        runs.append((node["kind"], checked_card({"title": "T", "controls": controls}), [{"n": 601.0}]))
    assert [result["view"]["nodes"][1]["isCut"] for [result] in compare(runs)] == [True, True]
