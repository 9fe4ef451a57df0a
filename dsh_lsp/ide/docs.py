"""The catalog's documentation as Markdown, for hover and completion."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import islice

from dsh_lsp.catalog.fields import FieldSpec, Record
from dsh_lsp.catalog.values import Range, Subset
from dsh_lsp.compiler.checked import Card, CardNode, Site
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.lets import Let
from dsh_lsp.lints.probe import written
from dsh_lsp.model.wording import count, quoted, series, shorten
from dsh_lsp.runtime.starting import starting_value
from dsh_lsp.semantics import values as formula_values
from dsh_lsp.semantics.function import Function
from dsh_lsp.semantics.host import show
from dsh_lsp.semantics.types import Kinds, describe_kinds
from dsh_lsp.syntax.json_writer import json_text

MOST_LISTED = 8
_MOST_ITEMS = (6, 4, 2)  # How many members of a list or a record are shown, at each depth.
_MARKS = re.compile(r"(`+)(?: (?P<padded>.*?) |(?P<code>.+?))\1(?!`)|\*\*", re.DOTALL)


def literally(text: str) -> str:
    """Writes users' text as a Markdown code span, which it cannot break out of."""
    text = shorten(text, 200)
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"`{text}`"


def plain_text(markdown: str) -> str:
    """Our own Markdown without its marks. What stands in a code span stays as it is."""
    return _MARKS.sub(lambda mark: mark["padded"] or mark["code"] or "", markdown)


def takes(field: FieldSpec) -> str:
    default = f"; {literally(json_text(field.default))} by default" if field.default is not None else ""
    return field.shape.describe() + default


@cache
def field_doc(field: FieldSpec) -> str:
    return f"**{field.name}** ({'required' if field.required else 'optional'}): {takes(field)}\n\n{field.doc}"


@cache
def record_doc(title: str, record: Record) -> str:
    rows = [f"- `{name}{'' if field.required else '?'}`: {takes(field)}" for name, field in record.fields.items()]
    return f"**{title}**\n\n{record.doc}\n\n" + "\n".join(rows)


def control_summary(node: CardNode) -> str:
    return f"{node.kind or 'control'}: {describe_kinds(Kinds([node.takes.value_type]))}"


def control_doc(node: CardNode, card: Card) -> str:
    lines = [f"{literally(node.id or '')}: {control_summary(node).replace(':', ',')}"]
    if isinstance(label := node.get("label"), Site):
        lines.append(f"Label: {literally(label.rich.text)}")
    values = node.takes
    if values.choices:
        joined = "any of these, joined by commas" if isinstance(values, Subset) else "one of"
        lines.append(f"Takes {joined}: {series([literally(choice) for choice in values.choices[:32]])}")
    elif isinstance(values, Range):
        ends = [f"{word} {show(end)}" for word, end in (("from", values.low), ("to", values.high)) if end is not None]
        if ends:
            lines.append(f"Runs {' '.join(ends)}" + (f", in steps of {show(values.step)}" if values.step else ""))
    if isinstance(card, FormulaCard):
        if not node.in_list and node.id in card.start:
            lines.append(f"Starts at {literally(formula_value(card.start[node.id]))}")
    elif (start := starting_value(node)) is not None:
        lines.append(f"Starts at {literally(written(start))}")
    return "\n\n".join(lines)


def item_field_doc(owner: CardNode, key: str) -> str:
    values = [item.get(key) for item in owner.each("items")]
    if owner.is_extended:
        return data_field_doc(key, [value for value in values if not isinstance(value, Site)])
    shown = listed([written(value) for value in values[: MOST_LISTED + 1]])
    name = literally(f"{owner.item_name}.{key}")
    return f"{name}: item field, {describe_kinds(Kinds(map(type, values)))}\n\nBy row: {shown}"


def data_field_doc(key: str, values: list[object]) -> str:
    """Describes a field of a record. `values` are those that the card's JSON gives it."""
    if not (values := [value for value in values if value is not None]):
        return f"{literally(key)}: a field"
    shown = listed([formula_value(value) for value in values[: MOST_LISTED + 1]])
    return f"{literally(key)}: a field, {describe_values(values)}\n\nIn the data: {shown}"


def listed(values: list[str]) -> str:
    return ", ".join(map(literally, values[:MOST_LISTED])) + (", …" if len(values) > MOST_LISTED else "")


def formula_value(value: object, depth: int = 0) -> str:
    """Writes a value as a formula would. Only the first members of a list or a record are shown."""
    if isinstance(value, str):
        return quoted(value)
    if not isinstance(value, list | dict):
        return formula_values.show(value) if isinstance(value, float | bool) else "no value"
    most = _MOST_ITEMS[depth] if depth < len(_MOST_ITEMS) else 0
    if isinstance(value, list):
        members = [formula_value(item, depth + 1) for item in value[:most]]
    else:
        members = [f"{shorten(key, 40)}: {formula_value(value[key], depth + 1)}" for key in islice(value, most)]
    text = ", ".join(members + ["…"] * (len(value) > most))
    return f"[{text}]" if isinstance(value, list) else f"{{{text}}}"


def describe_values(values: Sequence[object]) -> str:
    if len(values) == 1 and isinstance(values[0], list):
        return f"a list of {count(len(values[0]), 'item')}"
    return describe_kinds(Kinds(map(type, values)), "no value")


def signature_of(let: Let) -> str:
    return let.name if let.parameters is None else f"{let.name}({', '.join(let.parameters)})"


def let_doc(let: Let) -> str:
    body = let.site.rich.text if let.site else "?" if let.data is None else formula_value(let.data)
    return literally(f"{signature_of(let)} = {body}") + (f"\n\nFrom {literally(let.file)}" if let.file else "")


def function_doc(function: Function) -> str:
    call, shown = function.example
    return function.doc + (f"\n\n{literally(call)} shows {literally(shown)}." if call else "")
