"""The catalog's documentation as Markdown, for hover and completion."""

import re
from functools import cache

from dsh_lsp.catalog.fields import FieldSpec, Record
from dsh_lsp.catalog.values import Range, Subset
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.export.lets import Let
from dsh_lsp.ide.formula_names import signature_of
from dsh_lsp.lints.probe import written
from dsh_lsp.lints.types import describe_type, type_of
from dsh_lsp.model.wording import series, shorten
from dsh_lsp.runtime.evaluate import show
from dsh_lsp.runtime.starting import starting_value
from dsh_lsp.syntax.json_writer import json_text

_MOST_LISTED = 8
_MARKS = re.compile(r"(`+)(?: (?P<padded>.*?) |(?P<code>.+?))\1(?!`)|\*\*", re.DOTALL)


def literally(text: str) -> str:
    """Users' text as a code span, which it cannot break out of."""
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
    return f"{node.kind or 'control'}: {describe_type(frozenset([node.takes.value_type]))}"


def control_doc(node: CardNode) -> str:
    lines = [f"{literally(node.id or '')}: {control_summary(node).replace(':', ',')}"]
    if label := node.get("label"):
        lines.append(f"Label: {literally(label.rich.text)}")
    values = node.takes
    if values.choices:
        joined = "any of these, joined by commas" if isinstance(values, Subset) else "one of"
        lines.append(f"Takes {joined}: {series([literally(choice) for choice in values.choices[:32]])}")
    elif isinstance(values, Range):
        ends = [f"{word} {show(end)}" for word, end in (("from", values.low), ("to", values.high)) if end is not None]
        if ends:
            lines.append(f"Runs {' '.join(ends)}" + (f", in steps of {show(values.step)}" if values.step else ""))
    if (start := starting_value(node)) is not None:
        lines.append(f"Starts at {literally(written(start))}")
    return "\n\n".join(lines)


def item_field_doc(owner: CardNode, key: str) -> str:
    values = [item.get(key) for item in owner.each("items")]
    types = frozenset[type]().union(*map(type_of, values)) or type_of(None)
    shown = listed([written(value) for value in values[: _MOST_LISTED + 1]])
    return f"{literally(f'{owner.item_name}.{key}')}: item field, {describe_type(types)}\n\nBy row: {shown}"


def listed(values: list[str]) -> str:
    return ", ".join(map(literally, values[:_MOST_LISTED])) + (", …" if len(values) > _MOST_LISTED else "")


def let_doc(let: Let) -> str:
    body = let.rich.text if let.rich else "?" if let.constant is None else written(let.constant)
    return literally(f"{signature_of(let)} = {body}")
