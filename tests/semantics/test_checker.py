"""Whatever the checker proves of a formula must hold for its value at every position of the controls."""

import math
from itertools import product
from random import Random

import pytest

from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.model.settings import Settings
from dsh_lsp.semantics.checker import result_of_call
from dsh_lsp.semantics.function import Function
from dsh_lsp.semantics.functions import FUNCTIONS, public_functions
from dsh_lsp.semantics.types import type_of_values
from tests.lints.formula_cards import options, slider, source, text

CONTROLS = (slider("a", -2, 3), slider("p", 0, 1, step=0.25), options("s", "x", "2.5"))
STATES = [
    dict(zip("aps", values, strict=True))
    for values in product([-2.0, -1.0, 0.0, 1.0, 2.0, 3.0], [0.0, 0.25, 0.75, 1.0], ["x", "2.5"])
]
LET = {
    "rows": [{"k": 1, "v": 0.5}, {"k": -2}],
    "twice(x)": "x + x",
    "down(n)": "n < 1 || n > 9 ? 0 : n + down(n - 1)",
}
LEAVES = {
    "number": ["a", "a", "p", "p", "0", "1", "2", "0.1", "12"],
    "text": ["s", "'x'", "''"],
    "date": ["'2028-01-31'", "today()"],
    "list": ["[]", "[a, p]", "[3, 1, 2]", "rows"],
    "boolean": ["true", "a > 0", "p == 0", "s == 'x'"],
}
FORMS = {
    "number": [
        *(f"({{number}} {op} {{number}})" for op in ("+", "-", "*", "/", "%", "**", "??")),
        *("-{number}", "{list}[{number}]", "rows[{number}].v", "twice({number})", "down({number})"),
        *["({boolean} ? {number} : {number})"] * 4,
        *("(a ? {number} / a : a)", "(p > a ? 1 / (p - a) : a)", "(a <= p ? a : p)", "(a != 3 ? a : 0)"),
    ],
    "text": ["({text} + {any})", "({boolean} ? {text} : {text})"],
    "date": [],
    "list": [
        "[r for r in rows if r.k <= {number}]",
        "[r.k for r in rows if {number} < r.k]",
        "[{any}, {number}]",
        "[x * {number} for x in {list} if x > {number}]",
        "[{{k: {any}}} for x in {list}]",
    ],
    "boolean": [f"({{{kind}}} {op} {{{kind}}})" for kind in ("number", "any") for op in ("<", ">=", "==", "!=")]
    + ["!{any}", "({any} && {boolean})", "({boolean} || {any})"],
}
KINDS = {"digits": "number", "ordered": "any", "key": "text", "option": "text", "numbers": "list", "collection": "list"}


class Formulas:
    def __init__(self, random, depth):
        self.random, self.depth = random, depth

    def __getitem__(self, kind):
        random, kind = self.random, KINDS.get(kind, kind)
        kind = random.choice(list(LEAVES)) if kind not in LEAVES or random.random() < 0.03 else kind
        if not self.depth:
            return random.choice(LEAVES[kind])
        inner = Formulas(random, random.randrange(self.depth))
        if FORMS[kind] and random.random() < 0.5:
            return random.choice(FORMS[kind]).format_map(inner)
        functions = [f for f in public_functions().values() if KINDS.get(f.result, f.result) in (kind, "item")]
        function = random.choice([f for f in functions if not f.table])
        parameters = [*function.parameters, *function.parameters[: function.takes_more]]
        given = [each for each in parameters if not each.is_optional or random.random() < 0.5]
        return f"{function.name}({', '.join(inner[each.type] for each in given)})"


def fits(value, info):
    if type(value) not in info.kinds:
        return False
    if type(value) is float:
        return is_within(value, info.numbers)
    if type(value) is list:
        return is_within(len(value), info.length) and all(fits(item, info.items) for item in value)
    if type(value) is dict:
        return info.fields is None or all(fits(member, info.field_types[key]) for key, member in value.items())
    return value in info.truths if type(value) is bool else value is None or info.texts is None or value in info.texts


def is_within(number, numbers):
    noise = 1e-11 * abs(number)
    is_short = numbers.decimals > 9 or math.isclose(round(number, int(numbers.decimals)), number, abs_tol=1e-12)
    is_clear_of_zero = abs(number) + noise >= numbers.least if number else numbers.may_be_zero
    return numbers.low - noise <= number <= numbers.high + noise and is_short and is_clear_of_zero


@pytest.mark.parametrize("seed", range(4))
def test_every_value_fits_its_type(seed):
    random, proved = Random(seed), 0
    for _ in range(5):
        formulas = [Formulas(random, 3)[random.choice(["number", "number", "any"])] for _ in range(40)]
        text_of_card = source(*CONTROLS, *(text(f"{{= {each} }}") for each in formulas), let=LET)
        card = analyse(text_of_card, Settings(), formulas=True).payloads[0].card
        machines = [card.machine(state) for state in STATES]
        for site in (site for site in card.sites if site.path[-1] == "text"):
            info, code = card.types.of_terms(site)[-1], card.code_of(site)
            proved += not info.may_have_no_value
            for machine in machines:
                value = machine.evaluate(code)
                assert fits(value, info) or machine.limit_passed, (site.rich.text, machine.state, value, info)
    assert proved > 50


@pytest.mark.parametrize(
    ("test", "is_proved"),
    [("p <= r.k", True), ("p < r.k", False), ("a >= r.k", True), ("a <= r.k", False), ("r.k + p <= r.k", False)],
)
def test_a_search_in_a_table_finds_a_row_if_the_end_of_the_table_covers_every_value(test, is_proved):
    text_of_card = source(*CONTROLS, text(f"{{= first(r.k for r in rows if {test}) }}"), let=LET)
    card = analyse(text_of_card, Settings(), formulas=True).payloads[0].card
    assert card.types.of_terms(card.sites[-1])[-1].may_have_no_value is not is_proved


def test_a_function_proves_what_its_body_does_and_a_primitive_without_a_rule_proves_nothing(monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "wave", Function("wave(x: number): number", math.sin))
    monkeypatch.setitem(FUNCTIONS, "half", Function("half(x: number): number", "x / 2"))
    wave, half = (result_of_call(name, type_of_values([2.0, 6.0])) for name in ("wave", "half"))
    assert (wave.numbers[:2], wave.may_have_no_value) == ((-math.inf, math.inf), True)
    assert (half.numbers[:2], half.may_have_no_value) == ((1, 3), False)
