"""The rules that the compiler of formulas reports."""

from dsh_lsp.model.findings import SEATS, Rule, example, text_example

_TOTAL = '{"kind": "text", "text": "{= total }"}'
_LIST = '{"kind": "list", "items": [{"name": "Tea", "note": "hot"}, {"name": "Juice"}],\n    "template": '
_LINK = '{"kind": "link", "text": "Book", "href": "https://example.com/?seats={= %s }"}'


def _with_let(formulas: str) -> str:
    return example(SEATS, _TOTAL).replace('"controls"', f'"let": {formulas}, "controls"')


INVALID_LET = Rule(
    "invalid-let",
    "error",
    """An entry of `let` is not a named formula.

    A key is a name, or a name with parameters such as `tax(x)`. A value is a bare formula in a string, or constant
    data. They can come in any order. None can have the name of a control, and only a function can use itself.""",
    wrong=_with_let('{"total": "seats * 9 + total / 10"}'),
    right=_with_let('{"net": "seats * 9", "total": "net + net / 2"}'),
    formulas=True,
)
INVALID_LOOP = Rule(
    "invalid-loop",
    "error",
    """A `for` item is not a loop.

    It has `for` (a name) and `each`, with either `in` (an array, or a formula that gives a list) or `from`, `to` and an
    optional `step`.""",
    wrong=example('{"for": "n", "to": 3, "each": {"kind": "text", "text": "Week {= n }"}}'),
    right=example('{"for": "n", "from": 1, "to": 3, "each": {"kind": "text", "text": "Week {= n }"}}'),
    formulas=True,
)
INVALID_CALL = Rule(
    "invalid-call",
    "error",
    "A formula calls a function that does not exist, or gives one the wrong arguments.",
    wrong=text_example("{= Math.round(seats / 3) } tables"),
    right=text_example("{= round(seats / 3) } tables"),
    formulas=True,
)
NOT_CONSTANT = Rule(
    "not-constant",
    "error",
    """A formula follows a control where only a constant can stand, or has no value there.

    Ids, option values, a control's `min`, `max`, `step` and `initial`, and the rows that a reader can change are fixed
    before the card runs. So is every URL, so that no card can send what a reader types to another site.""",
    wrong=example(SEATS, _LINK % "seats"),
    right=example(_LINK % "2 ** 3"),
    formulas=True,
)
INVALID_USE = Rule(
    "invalid-use",
    "error",
    """An entry of `use` does not lead to a sound shared file, or brings a name that is already taken.

    The path is relative, and stays inside the project, skill or card folder. The file is a `*.dshx.json` that holds
    only `let`, `use` and `tests`, and its own mistakes are reported in it. Files cannot use each other in a cycle.""",
    wrong=_with_let('{"total": "seats * fee"}, "use": ["C:/fees.dshx.json"]'),
    right=_with_let('{"total": "seats * fee", "fee": 9}'),
    formulas=True,
)
FAILED_TEST = Rule(
    "failed-test",
    "error",
    """With the values that a test sets, a formula does not give what the test expects.

    A number is right if it rounds to the digits that are written, so `15230.50` is stricter than `15230.5`. Text must
    match exactly, and `null` expects no value.""",
    wrong=_with_let('{"total": "seats * 9"}, "tests": [{"set": {"seats": 2}, "expect": {"total": 20}}]'),
    right=_with_let('{"total": "seats * 9"}, "tests": [{"set": {"seats": 2}, "expect": {"total": 18}}]'),
    formulas=True,
)
FORMULA_LIMIT = Rule(
    "formula-limit",
    "error",
    """A formula is too much work, at the card's start or at the ends of its controls.

    It takes too many steps, calls itself without end, or makes too long a list or text. `expand` also gives this for a
    formula that it cannot say in the host's expressions.""",
    wrong=_with_let('{"total": "fee(seats)", "fee(n)": "9 + fee(n - 1)"}'),
    right=_with_let('{"total": "fee(seats)", "fee(n)": "n == 0 ? 0 : 9 + fee(n - 1)"}'),
    formulas=True,
)
MISSING_ITEM_FIELD = Rule(
    "missing-item-field",
    "warning",
    """A template shows an item's field that some rows lack, or one that only looks live.

    In a plain card, a field named like the row's control is where the control starts, and does not follow the reader.
    In a card with formulas, this is about any record. A test of a missing field has no value either, so use `??`.""",
    wrong=example(_LIST + '{"kind": "text", "text": "{= item.name + \': \' + item.note }"}}'),
    right=example(_LIST + '{"kind": "text", "text": "{= item.note ? item.note : item.name }"}}'),
)
