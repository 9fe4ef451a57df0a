"""The errors that only a card with formulas can have."""

from dsh_lsp.model.findings import SEATS, Rule, example, text_example

_TOTAL = '{"kind": "text", "text": "{= total }"}'
_BOXES = '{"kind": "number", "id": "area", "label": "Area", "initial": 4%s}'


def _with_let(formulas: str) -> str:
    return example(SEATS, _TOTAL).replace('"controls"', f'"let": {formulas}, "controls"')


INVALID_LET = Rule(
    "invalid-let",
    "error",
    """An entry of `let` is not a named formula.

    A key is a name, or a name with parameters such as `tax(x)`. A value is a bare expression in a string, a number or
    a boolean. Formulas can come in any order, but none can use itself or have the name of a control.""",
    wrong=_with_let('{"total": "seats * 9 + total / 10"}'),
    right=_with_let('{"net": "seats * 9", "total": "net + net / 2"}'),
    formulas=True,
)
INVALID_LOOP = Rule(
    "invalid-loop",
    "error",
    """A `for` item is not a loop.

    It has `for` (a name) and `each`, with either `in` (constants, or flat objects) or `from`, `to` and an optional
    `step`.""",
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
    """A formula in a plain field depends on a control, or has no value.

    The host takes no expression in a title, a table's header, a category and the like. A formula there is worked out
    when the card is expanded, so it can use only constants and a loop's variables.""",
    wrong=example(SEATS, '{"kind": "table", "columns": ["For {= round(seats) }"], "rows": [["{= seats }"]]}'),
    right=example(SEATS, '{"kind": "table", "columns": ["For {= 2 ** 3 }"], "rows": [["{= seats }"]]}'),
    formulas=True,
)
FORMULA_LIMIT = Rule(
    "formula-limit",
    "error",
    """A formula cannot be said in the host's expressions: it would be too long, or not exact to the digits shown.

    The host takes 1,024 characters in an expression and cannot name a result, so each use of a formula repeats it. A
    power, root or logarithm is approximated over the controls' ranges, so a number box in it needs `min` and `max`.""",
    wrong=text_example("{= fixed(sqrt(area), 1) } m", _BOXES % ""),
    right=text_example("{= fixed(sqrt(area), 1) } m", _BOXES % ', "min": 1, "max": 400'),
    formulas=True,
)
