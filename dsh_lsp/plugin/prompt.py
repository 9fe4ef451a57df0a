"""Instructions for a model. Fields and limits come from the catalog, and the tests compile every example.

DSH reads two opening braces in a row as a template, and then fails every turn, so no text here may hold them.
"""

import json
from collections.abc import Iterable
from typing import Any

from dsh_lsp.catalog.additions import ADDED_NODES, MAX_ROWS, WITH_FORMULAS, DateText, Lets, OptionValue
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
from dsh_lsp.semantics.functions import FAMILIES as FUNCTION_FAMILIES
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
    "title": "Loan",
    "let": {
        "r": "rate / 1200",
        "pay": "-pmt(r, term * 12, loan)",
        "left(m)": "m == 0 ? loan : left(m - 1) * (1 + r) - pay",
    },
    "controls": [
        {"kind": "number", "id": "loan", "label": "Loan", "unit": "$", "min": 1000, "initial": 300000},
        {"kind": "slider", "id": "rate", "label": "Rate", "unit": "%", "min": 0, "max": 12, "step": 0.05, "initial": 4},
        {"kind": "slider", "id": "term", "label": "Years", "min": 1, "max": 40, "initial": 30},
        {
            "kind": "list",
            "id": "fees",
            "editable": True,
            "items": [{"cost": 300}],
            "template": {"kind": "number", "id": "cost", "label": "Fee {= itemIndex + 1 }"},
        },
        {"kind": "text", "text": "**{= money(pay, '$') }** a month, and {= sum(f.cost ?? 0 for f in fees) } in fees"},
        {
            "kind": "table",
            "columns": ["Year", "Left"],
            "rows": [{"for": "y", "from": 1, "to": "term", "each": ["{= y }", "{= money(left(y * 12), '$') }"]}],
        },
    ],
}

_MARKUP = "Rich text also takes **bold**, *italic*, `code` and [links](https://example.com), and no other Markdown."

_EXPRESSIONS = f"""\
## Expressions

Rich text embeds a live value as `{{= seats * 12 }}`. An expression has control ids, numbers, 'text', true, false, \
`( )`, `+ - * / %`, `< <= > >= == !=`, `&& || !` and `c ? a : b`. Types never convert: the value of an option is \
always text, and `+` with text joins. The template of a `list` reads its item as `item.price`. {_MARKUP} \
Plain text is shown as it is.

## Common slips

- Never put bold or other markup around an expression: `**{{= total }}**` and `**Total: {{= total }}**` show their \
asterisks. Write `**Total:** {{= total }}`, or put the figure in a `stat`.
- `visibleWhen` is a bare expression, `"seats > 5"`, without `{{= }}`.
- Use only the listed fields. There is no `unit`, `color` or `icon`: write the unit into the label.
- Table cells, categories and option values are strings, even where they look like numbers.
- There are no functions and no variables. `state` holds only the starting values of controls.
- Guard a divisor that can be 0: `{{= n == 0 ? '–' : total / n }}`.
- A number is shown with all its digits, as in 0.30000000000000004. To round `x` to two decimals, write \
`(x * 100 + 5000000000000000 - 5000000000000000) / 100`.
- The value of a `select`, `radio` or `choice` is text. Compare it, as in `plan == 'pro' ? 20 : 10`."""

_FORMULAS = f"""\
## Formulas

Never work out a live figure yourself: write a formula. It has control ids, numbers, 'text', true, false, `PI`, \
`+ - * / % **`, `< <= > >= == !=`, `&& || !`, `c ? a : b`, `a ?? b`, `[a, b]`, `{{name: a}}`, `xs[0]`, `r.name` and \
`[e for x in xs if c]`, whose brackets can go in a call: `sum(x.price for x in xs)`. There are no methods, arrow \
functions, `Math`, `.length` or `null`. Types never convert, but `+` with text joins.

- `{{= formula }}` is live in any text or number field, and can give a whole array: \
`"values": "{{= [f(y) for y in ys] }}"`. `visibleWhen`, `let` and a loop's `in`, `from` and `to` take it bare. {_MARKUP}
- **Constant only:** ids, option values, a control's `min`, `max`, `step` and `initial`, URLs, the `items` of a list \
with controls, and the values of a loop that makes controls or options.
- `let` names formulas (strings; quote text as `"'abc'"`) and constant data (arrays and objects, whose strings are \
text). A key such as `tax(x)` is a function, and may call itself.
- In any array, `{{"for": "y", "in": "xs", "each": ITEM}}` or `{{"for": "y", "from": 1, "to": "n", "step": 1, "each": \
ITEM}}` repeats ITEM, up to {MAX_ROWS} times at any value of the controls.
- **No value** comes from a cleared box, `"initial": null`, a zero divisor, or a missing index or field. It spreads \
through operators, functions, sums and the test of `? :` or `if`, shows as –, and hides a node. \
`x ?? 0` replaces it, and \
`x == ''` tests for it.
- **List rows:** a control in the `template` is a field of its row. It starts from the item's field of that name, else \
from `initial`, and is read live as `item.qty`; `itemIndex` counts from 0. The list's `id` gives all rows as records. \
An added row has only its controls' fields. With `columns`, a `row` template is drawn as a table.
- Show computed numbers through `round`, `fixed`, `grouped`, `money` or `percent`. All but `round` give text, so apply \
them last. Give charts numbers; \
their `valueFormat` `percent` takes 0 to 100.
- An option's value may be a number. Show it with `label(id)`. Read a checklist with `has`, `count` and `picked`. \
A date is text such as `2027-03-12`."""

_FUNCTION_NOTES = {
    "Money": "with a spreadsheet's signs, and the rate for one period",
    "Text": "`percent(0.25)` is 25%, and `money` puts its symbol first",
    "Dates": "Monday is 1, and a pattern has YYYY MM M DD D",
}


def instructions(*, formulas: bool) -> str:
    """All that a model needs to write a card."""
    catalog = _Catalog(formulas)
    parts = [
        "# Interactive cards",
        'Call `render_ui` with `{"spec": SPEC}` to show a card that the reader can play with. Call `ask_with_ui` with '
        '`{"spec": SPEC, "ask": ASK}` to add a submit button, which sends you the values of the controls.',
        _fenced(FORMULA_EXAMPLE, "dshx") if formulas else _fenced(EXAMPLE, "json"),
        "## Fields",
        "`?` marks an optional field, and `[x] 1-8` an array of 1 to 8. Any other field is an error. "
        f"A card has at most {MAX_NODES} nodes, on at most {MAX_LEVELS} levels.",
        f"- SPEC: {catalog.fields(Spec)}\n- ASK: {catalog.fields(Ask)}\n- Every node: kind, {catalog.fields(Node)}\n"
        f"- Every control: {catalog.fields(Control, Node)}",
        *(f"{family}, by `kind`:\n\n" + "\n".join(catalog.kinds(family)) for family in FAMILIES),
    ]
    return "\n\n".join([*parts, _FORMULAS, _functions()] if formulas else [*parts, _EXPRESSIONS])


def _functions() -> str:
    lines = []
    for family, functions in FUNCTION_FAMILIES.items():
        note = f" ({_FUNCTION_NOTES[family]})" if family in _FUNCTION_NOTES else ""
        lines.append(f"- {family}{note}: " + " ".join(function.signature for function in functions if function.doc))
    return "Functions:\n\n" + "\n".join(lines)


def _fenced(spec: dict[str, Any], tag: str) -> str:
    """A line for each node."""
    head = json.dumps({key: value for key, value in spec.items() if key != "controls"}).removesuffix("}")
    nodes = ",\n".join(f"  {json.dumps(node)}" for node in spec["controls"])
    return f'```{tag}\n{head}, "controls": [\n{nodes}\n]}}\n```'


class _Catalog:
    """With formulas there is more to say, so the kinds go without their descriptions, which their names suggest."""

    def __init__(self, formulas: bool) -> None:
        self._formulas = formulas

    def _record(self, model: type[Model]) -> Record:
        return record_of(WITH_FORMULAS.get(model, model) if self._formulas else model)

    def kinds(self, family: str) -> Iterable[str]:
        added = ADDED_NODES.values() if self._formulas and family == "Controls" else ()
        for model in (*FAMILIES[family], *added):
            record, fields = self._record(model), self.fields(model, Control if issubclass(model, Control) else Node)
            yield " ".join(filter(None, [f"- {record.kind}:", "" if self._formulas else record.doc, fields]))
            for chart in dict.fromkeys(CHARTS.values()) if model is Chart else ():
                types = "|".join(name for name in CHARTS if CHARTS[name] is chart)
                yield f"  - {types} also: {self.fields(chart, Chart)}"

    def fields(self, model: type[Model], base: type[Model] | None = None) -> str:
        """Those of `base` are listed once, elsewhere. A model has no use for the fields that name other files."""
        listed = record_of(base).fields if base else {}
        return ", ".join(
            f"{name}{'' if field.required else '?'}: {self._brief(field.shape)}"
            + (f" = {number_text(field.default)}" if isinstance(field.default, float) else "")
            for name, field in self._record(model).fields.items()
            if (name not in listed or listed[name].required != field.required) and name not in ("use", "tests")
        )

    def _brief(self, shape: Shape) -> str:
        """Shorter than a shape's own description, since a prompt is paid for in every turn."""
        match shape:
            case ListOf(item=item, count=count):
                return f"[{self._brief(item)}]" + (f" {count.fewest}-{count.most}" if count.most else "")
            case Record(model=model):
                return f"{{ {self.fields(model)} }}"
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
    DateText: "date",
    Identifier: "ASCII name",
    Lets: "object",
    OptionValue: "plain or number",
    Plotted: "number or rich",
    RichString: "rich",
    Url: "https URL",
}
