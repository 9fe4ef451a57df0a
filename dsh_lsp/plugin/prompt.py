"""Instructions for a model. Fields and limits come from the catalog, and the tests compile every example.

DSH reads two opening braces in a row as a template, and then fails every turn, so no text here may hold them.
"""

import json
from collections.abc import Iterable
from typing import Any

from dsh_lsp.catalog.card import FAMILIES, MAX_LEVELS, MAX_NODES, Ask, Spec
from dsh_lsp.catalog.charts import CHARTS, Chart
from dsh_lsp.catalog.controls import Control
from dsh_lsp.catalog.fields import ListOf, MapOf, Model, Record, record_of
from dsh_lsp.catalog.node import Node
from dsh_lsp.catalog.shapes import (
    AnyNode,
    Boolean,
    Condition,
    Identifier,
    Numeric,
    OneOf,
    Plotted,
    RichString,
    Shape,
    Text,
    Url,
)
from dsh_lsp.export.functions import FUNCTIONS
from dsh_lsp.syntax.javascript import number_text

EXAMPLE: dict[str, Any] = {
    "title": "Team plan",
    "controls": [
        {"kind": "slider", "id": "seats", "label": "Seats", "min": 1, "max": 50, "initial": 5},
        {"kind": "switch", "id": "yearly", "label": "Pay yearly"},
        {"kind": "stat", "label": "Each month", "value": "${= seats * (yearly ? 10 : 12) }"},
        {"kind": "callout", "text": "**Large team:** ask for a quote.", "visibleWhen": "seats > 20"},
    ],
}

FORMULA_EXAMPLE: dict[str, Any] = {
    "title": "Mortgage",
    "let": {"r": "rate / 1200", "payment(n)": "r == 0 ? loan / n : loan * r / (1 - (1 + r) ** -n)"},
    "controls": [
        {"kind": "slider", "id": "loan", "label": "Loan", "min": 10000, "max": 900000, "step": 10000},
        {"kind": "slider", "id": "rate", "label": "Rate (%)", "min": 0, "max": 12, "step": 0.05, "initial": 4},
        {"kind": "slider", "id": "years", "label": "Years", "min": 1, "max": 40, "initial": 30},
        {"kind": "stat", "label": "Each month", "value": "{= money(payment(years * 12), '$') }"},
        {
            "kind": "table",
            "columns": ["Term", "Each month"],
            "rows": [{"for": "y", "in": [15, 30], "each": ["{= y } years", "{= money(payment(y * 12), '$') }"]}],
        },
    ],
}

_FORMULAS = """\
- `let` in the spec names numbers and formulas, never arrays or objects. A formula is a bare expression in a string. \
A key such as `tax(x)` takes parameters.
- In any array, `{"for": "y", "in": [1, 2], "each": ITEM}` or `{"for": "y", "from": 0, "to": 30, "step": 5, "each": \
ITEM}` stands for one ITEM for each value. `in` is written out, and may hold flat objects, read as `y.name`. Plain \
text in ITEM may read the value too, as in `"Year {= y }"`.
- Show every computed number through `round`, `fixed`, `grouped` or `money`, or all of its digits appear. The last \
three give text, so apply them last. There is no `Math`, `pow`, `^` or `PI`.
- The value of a `select`, `radio` or `choice` is text: calculate with `number(id)`, and show `label(id)`.
- Prefer sliders, and give every number box a `min` and a `max`. Powers, roots and logarithms need narrow ranges, \
and a short operand with few controls.
- Formulas are compiled into a small space: keep ids short, and show the parts of a long sum separately.
- Guard a divisor that can be 0: `{= n == 0 ? '–' : round(total / n, 2) }`."""

_EXPRESSIONS = """\
## Expressions

Rich text embeds a live value as `{= seats * 12 }`. An expression has control ids, numbers, 'text', true, false, \
`( )`, `+ - * / %`, `< <= > >= == !=`, `&& || !` and `c ? a : b`. Types never convert: the value of an option is \
always text, and `+` with text joins. The template of a `list` reads its item as `item.price`. Rich text also takes \
**bold**, *italic*, `code` and [links](https://example.com), and no other Markdown or HTML. \
Plain text is shown as it is."""

_SLIPS = """\
- Never put bold or other markup around an expression: `**{= total }**` and `**Total: {= total }**` show their \
asterisks. Write `**Total:** {= total }`, or put the figure in a `stat`.
- `visibleWhen` is a bare expression, `"seats > 5"`, without `{= }`.
- Use only the listed fields. There is no `unit`, `color` or `icon`: write the unit into the label.
- Table cells, categories and option values are strings, even where they look like numbers."""

_SLIPS_WITHOUT_FORMULAS = """\
- There are no functions and no variables. `state` holds only the starting values of controls.
- Guard a divisor that can be 0: `{= n == 0 ? '–' : total / n }`.
- A number is shown with all its digits, as in 0.30000000000000004. To round `x` to two decimals, write \
`(x * 100 + 5000000000000000 - 5000000000000000) / 100`.
- The value of a `select`, `radio` or `choice` is text. Compare it, as in `plan == 'pro' ? 20 : 10`."""


def instructions(*, formulas: bool) -> str:
    """All that a model needs to write a card."""
    parts = [
        "# Interactive cards",
        'Call `render_ui` with `{"spec": SPEC}` to show a card that the reader can play with. Call `ask_with_ui` with '
        '`{"spec": SPEC, "ask": ASK}` to add a submit button, which sends you the values of the controls.',
        _fenced(EXAMPLE, "json"),
        "## Fields",
        "`?` marks an optional field, and `[x] 1-8` an array of 1 to 8. Any other field is an error, and so is `null`. "
        f"A card has at most {MAX_NODES} nodes, on at most {MAX_LEVELS} levels.",
        f"- SPEC: {_fields(Spec)}\n- ASK: {_fields(Ask)}\n- Every node: kind, {_fields(Node)}\n"
        f"- Every control: {_fields(Control, Node)}",
        *(f"{family}, by `kind`:\n\n" + "\n".join(_kinds(models)) for family, models in FAMILIES.items()),
        _EXPRESSIONS,
    ]
    if formulas:
        functions = "\n".join(f"- `{function.signature}`: {function.doc}" for function in FUNCTIONS.values())
        parts += ["## Formulas", "Expressions also take `a ** b`, `1e6` and these functions:", functions]
        parts += [_fenced(FORMULA_EXAMPLE, "dshx"), _FORMULAS]
    return "\n\n".join([*parts, "## Common slips", _slips(formulas)])


def section(*, formulas: bool) -> str:
    """What the plugin adds to the card plugin's own instructions."""
    parts = []
    if formulas:
        functions = ", ".join(f"`{function.signature}`" for function in FUNCTIONS.values())
        parts += [
            "## Formulas in render_ui and ask_with_ui",
            "Whatever is said above, cards here take formulas, which are compiled before the card is drawn. "
            f"Expressions may use `a ** b`, `1e6`, {functions}. "
            "Use them, and never work out a live figure yourself. An example of a `spec`:",
            _fenced(FORMULA_EXAMPLE, "dshx"),
            _FORMULAS,
        ]
    return "\n\n".join([*parts, "## Common slips in cards", _slips(formulas)])


def _slips(formulas: bool) -> str:
    return _SLIPS if formulas else f"{_SLIPS}\n{_SLIPS_WITHOUT_FORMULAS}"


def _fenced(spec: dict[str, Any], tag: str) -> str:
    """A line for each node."""
    head = json.dumps({key: value for key, value in spec.items() if key != "controls"}).removesuffix("}")
    nodes = ",\n".join(f"  {json.dumps(node)}" for node in spec["controls"])
    return f'```{tag}\n{head}, "controls": [\n{nodes}\n]}}\n```'


def _kinds(models: Iterable[type[Node]]) -> Iterable[str]:
    for model in models:
        fields = _fields(model, Control if issubclass(model, Control) else Node)
        yield f"- {record_of(model).kind}: {record_of(model).doc} {fields}".rstrip()
        if model is Chart:
            for chart in dict.fromkeys(CHARTS.values()):
                types = "|".join(name for name in CHARTS if CHARTS[name] is chart)
                yield f"  - {types} also: {_fields(chart, Chart)}"


def _fields(model: type[Model], base: type[Model] | None = None) -> str:
    """Those of `base` are listed once, elsewhere."""
    listed = record_of(base).fields if base else {}
    return ", ".join(
        f"{name}{'' if field.required else '?'}: {_brief(field.shape)}"
        for name, field in record_of(model).fields.items()
        if name not in listed or listed[name].required != field.required
    )


def _brief(shape: Shape) -> str:
    """Shorter than a shape's own description, since a prompt is paid for in every turn."""
    match shape:
        case ListOf(item=item, count=count):
            return f"[{_brief(item)}]" + (f" {count.fewest}-{count.most}" if count.most else "")
        case Record(model=model):
            return f"{{ {_fields(model)} }}"
        case MapOf():
            return "flat object"
        case OneOf():
            return "|".join(shape.values)
        case Numeric(low=low, high=high):
            noun = "integer" if shape.whole else "number"
            if low is not None and high is not None:
                return f"{noun} {number_text(low)}-{number_text(high)}"
            return f"{noun} > 0" if shape.positive else noun
        case Text(longest=longest):
            noun = _NOUNS.get(type(shape), "plain")
            return f"{noun} ≤ {longest}" if longest and not isinstance(shape, Url) else noun
    return _NOUNS.get(type(shape)) or shape.describe()


_NOUNS: dict[type[Shape], str] = {
    AnyNode: "node",
    Boolean: "boolean",
    Condition: "bare expression",
    Identifier: "ASCII name",
    Plotted: "number or rich",
    RichString: "rich",
    Url: "https URL",
}
