"""Sample values made from the catalog. Text between « and » is a place for the author to type over."""

from collections.abc import Collection
from functools import cache

from dsh_lsp.catalog.additions import ADDED_NODES, DateText
from dsh_lsp.catalog.card import NODES
from dsh_lsp.catalog.charts import CHARTS
from dsh_lsp.catalog.fields import FieldSpec, ListOf, MapOf, Record, record_of
from dsh_lsp.catalog.shapes import AnyNode, Boolean, Numeric, OneOf, Plotted, Shape, Url, is_identifier
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.syntax.javascript import number_text

_BY_NAME = {
    "template": '{ "kind": "text", "text": "«{= item.name }»" }',
    "visibleWhen": '"«true»"',
    "itemName": '"«item»"',
    "state": "{«»}",
    "use": '["«tables.dshx.json»"]',
    "set": "{«»}",
    "expect": '{ "«1 + 1»": «2» }',
    "let": '{ "«total»": "«1 + 1»" }',
}
_PLAIN_CARD = """{
  "title": "«Title»",
  "controls": [
    { "kind": "text", "text": "«Hello»" }
  ]
}
"""
_CALCULATOR = """{
  "title": "«Price»",
  "controls": [
    { "kind": "slider", "id": "seats", "label": "«Seats»", "min": 1, "max": 50 },
    { "kind": "stat", "label": "«Total»", "value": "${= seats * «12» }" }
  ]
}
"""
_MORTGAGE = """{
  "title": "«Mortgage»",
  "let": { "payment": "-pmt(rate / 1200, years * 12, loan)" },
  "controls": [
    { "kind": "slider", "id": "loan", "label": "«Loan»", "min": 10000, "max": 900000, "step": 10000 },
    { "kind": "slider", "id": "rate", "label": "«Rate (%)»", "min": 0, "max": 12, "step": 0.05, "initial": 4 },
    { "kind": "slider", "id": "years", "label": "«Years»", "min": 1, "max": 40, "initial": 25 },
    { "kind": "stat", "label": "«Each month»", "value": "{= money(payment, '«$»') }" }
  ]
}
"""
_FORM = """{
  "spec": {
    "title": "«Title»",
    "controls": [
      { "kind": "input", "id": "«name»", "label": "«Name»", "required": true }
    ]
  },
  "ask": { "prompt": "«Is this right?»" }
}
"""
_FOLLOWUP = '{\n  "hook": "«Which first?»",\n  "replies": ["«The tests»", "«The docs»"]\n}\n'
_BOARD = """{
  "title": "«Pick one»",
  "noneLabel": "«Neither»",
  "options": [
    { "kind": "text", "title": "«First»" },
    { "kind": "text", "title": "«Second»" }
  ]
}
"""
_QUESTIONS = """{
  "questions": [
    {
      "id": "«database»",
      "question": "«Which database?»",
      "options": [{ "label": "«SQLite»" }, { "label": "«Postgres»" }]
    }
  ]
}
"""
STARTERS = {
    "card": ("A card to look at.", _PLAIN_CARD),
    "calculator card": ("A control, and a figure that follows it.", _CALCULATOR),
    "ask card": ("A form with a submit button.", _FORM),
    "followup": ("A closing question with quick replies.", _FOLLOWUP),
    "ask_user_choice": ("A pick-one board.", _BOARD),
    "ask_user_question": ("Questions, with a note for each option.", _QUESTIONS),
}
FORMULA_STARTERS = {"formula card": ("A calculator with a named formula and an amount of money.", _MORTGAGE)}


def sample(shape: Shape, name: str, number: str = "") -> str:
    """Returns a valid value of this shape as a snippet. `number` tells the items of a list apart."""
    if name in _BY_NAME and not isinstance(shape, OneOf):
        return _BY_NAME[name]
    if isinstance(shape, AnyNode):
        return '{ "kind": "text", "text": "«Text»" }'
    if isinstance(shape, Record):
        return f"{{ {members(shape, number)} }}"
    if isinstance(shape, ListOf):
        size = 1 if isinstance(shape.item, AnyNode) or name in ("series", "questions", "tests") else 2
        return f"[{', '.join(sample(shape.item, name, str(index + 1)) for index in range(size))}]"
    if isinstance(shape, MapOf):
        return f'{{ "name": "«Item {number}»" }}'
    if isinstance(shape, Numeric | Plotted):
        low = getattr(shape, "low", None) or getattr(shape, "positive", False)
        return f"«{number or number_text(float(low or (100 if name == 'max' else 0)))}»"
    if isinstance(shape, Boolean):
        return "«true»"
    if isinstance(shape, OneOf):
        return f'"«{next(iter(shape.values))}»"'
    if isinstance(shape, DateText):
        return '"«2027-03-12»"'
    if isinstance(shape, Url):
        return f'"«https://example.com/{"picture.png" if shape.image else ""}»"'
    word = {"rows": "Cell", "columns": "Column", "categories": "Category", "replies": "Reply"}.get(name, name.title())
    return f'"«{name}{number}»"' if name in ("id", "value") else f'"«{f"{word} {number}".strip()}»"'


def field_sample(field: FieldSpec) -> str:
    """Returns a snippet for a field.

    Optional text starts empty, so that the author's first keystrokes bring up the values on offer.
    """
    return '"«»"' if str in field.shape.types and not field.required else sample(field.shape, field.name)


def sample_to_match(node: CardNode | None, name: str, *, is_item: bool = False) -> str | None:
    """Returns a snippet for a field that has to agree with its node's columns, categories or items."""
    if node is None:
        return None
    if name == "template" and node.item_fields and is_identifier(node.item_name + node.item_fields[0]):
        return f'{{ "kind": "text", "text": "«{{= {node.item_name}.{node.item_fields[0]} }}»" }}'
    headers = node.get(node.model.header_field)
    if name not in ("rows", "series", "values") or not isinstance(headers, list) or not 0 < len(headers) <= 32:
        return None
    cells = ", ".join(f'"«Cell {n}»"' if node.model.has_text_cells else f"«{n}»" for n in range(1, len(headers) + 1))
    if name == "values":
        return None if is_item else f"[{cells}]"
    label = '"label": "«Row»", ' if name == "rows" else ""
    item = f"[{cells}]" if node.model.has_text_cells else f'{{ {label}"values": [{cells}] }}'
    return item if is_item else f"[{item}]"


def members(record: Record, number: str = "", skip: str = "") -> str:
    names = [name for name in record.required if name != skip]
    return ", ".join(f'"{name}": {sample(record.fields[name].shape, name, number)}' for name in names)


@cache
def _node_members(kind: str, chart: str) -> str:
    head = f'"kind": "{kind}", "chart": "{chart}"' if chart else f'"kind": "{kind}"'
    return ", ".join(
        filter(
            None, [head, members(record_of(CHARTS[chart] if chart else {**NODES, **ADDED_NODES}[kind]), skip="chart")]
        )
    )


def node_members(kind: str, chart: str, taken: Collection[str]) -> str:
    """What goes between the braces of a whole node, with an id that is still free."""
    free = next(name for number in range(1, len(taken) + 2) if (name := f"{kind}{number}") not in taken)
    text = _node_members(kind, chart).replace("«id»", f"«{free}»")
    if kind == "list" and "item" in taken:
        text = text.replace("item.name", f"{free}.name") + f', "itemName": "{free}"'
    return text
