"""Fixes for a value of the wrong type or shape, where it is plain what was meant."""

from typing import Any, NamedTuple

from dsh_lsp.catalog.fields import FieldSpec, ListOf, MapOf, Record
from dsh_lsp.catalog.shapes import AnyNode, Boolean, Condition, Identifier, Numeric, Plotted, Scalar, Shape, Text, Url
from dsh_lsp.compiler.checked import Fields
from dsh_lsp.model.fixes import Fix, Remove, RenameKey, SetValue, Unwrap, Wrap, safe_fix, unsafe_fix
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code, folded
from dsh_lsp.syntax.javascript import number_text, parse_number
from dsh_lsp.syntax.json_writer import json_text, text_of
from dsh_lsp.syntax.rewrites import literal

_LABEL_KEYS = ("label", "title", "header", "name", "text", "value")
_LIST_KEYS = ("data", "categories", "labels", "values", "cells")
_COLUMN_KEYS = ("key", "dataIndex", "field", "id", "accessor", "name")


class Slot(NamedTuple):
    """Where a value stands: in field `spec` of `owner`, or further down in that field's lists."""

    shape: Shape
    path: JsonPath
    owner: Fields
    spec: FieldSpec

    @property
    def is_optional_field(self) -> bool:
        return self.shape is self.spec.shape and not self.spec.required


def convert(slot: Slot, value: Any) -> Fix | None:
    shape, path = slot.shape, slot.path
    if value is None:
        if slot.is_optional_field or isinstance(shape, Scalar):
            return safe_fix("leave it out", Remove(path))
        return _write(path, "") if isinstance(shape, Plotted) or slot.spec.name == "rows" else None
    if slot.spec.name in ("spec", "source") and isinstance(value, str | dict):
        other = "source" if slot.spec.name == "spec" else "spec"
        return None if other in slot.owner.raw else safe_fix(f"rename it to {code(other)}", RenameKey(path, other))
    if isinstance(shape, Condition):
        return _to_condition(path, value)
    if isinstance(shape, Text | Scalar) and not isinstance(shape, Url | Identifier):
        return _to_text(slot, value)
    if isinstance(shape, Numeric | Boolean):
        return to_scalar(path, value, shape)
    if isinstance(shape, AnyNode):
        return _to_node(path, value)
    if isinstance(shape, Record):
        return _to_record(shape, path, value)
    if isinstance(shape, ListOf):
        return _to_list(slot, shape, value)
    if isinstance(shape, MapOf) and slot.spec.name == "items" and isinstance(value, str | float):
        return safe_fix("make it an object with a `text` field", Wrap(path, '{"text": ', "}"))
    return None


def _write(path: JsonPath, value: object, *, safe: bool = True) -> Fix:
    return Fix(f"write {code(json_text(value, spaced=True))}", safe, (SetValue(path, value),))


def to_scalar(path: JsonPath, value: object, shape: Shape) -> Fix | None:
    if isinstance(shape, Boolean):
        word = text_of(value).lower() if isinstance(value, str | float) else ""
        truth = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
        return _write(path, truth[word]) if word in truth else None
    if isinstance(shape, Text):
        return safe_fix("put it in quotes", Wrap(path, '"', '"')) if isinstance(value, float | bool) else None
    number = parse_number(value.removesuffix("px").removesuffix("%")) if isinstance(value, str) else None
    return _write(path, number) if number is not None and shape.accepts(number) else None


def _to_condition(path: JsonPath, value: object) -> Fix | None:
    match value:
        case bool():
            return unsafe_fix("put it in quotes", Wrap(path, '"', '"'))
        case {"field": str(name), "equals": str() | float() | bool() as wanted, **others} if not others:
            return _write(path, f"{name} == {literal(wanted)}")
    return None


def _to_text(slot: Slot, value: object) -> Fix | None:
    if isinstance(value, list) and value and all(isinstance(node, dict) and len(node) == 2 for node in value):
        lines = [node.get("text") for node in value]
        return _write(slot.path, "\n".join(lines), safe=False) if all(isinstance(t, str) for t in lines) else None
    if isinstance(value, list) and all(isinstance(item, str | float) for item in value):
        is_checklist = slot.spec.name in ("initial", "state")
        joint = "," if is_checklist else "\n" if slot.spec.name in ("code", "text") else ", "
        return _write(slot.path, joint.join(map(text_of, value)), safe=is_checklist or slot.spec.name == "code")
    if isinstance(value, dict) and (key := next((key for key in _LABEL_KEYS if key in value), None)):
        # A table's rows may be read by their columns' keys, so both have to change at once.
        safe = slot.spec.name != "columns" and value.keys() <= {key, "type"}
        return Fix(f"keep only its {code(key)}", safe, (Unwrap(slot.path, key),))
    return to_scalar(slot.path, value, slot.shape)


def _to_node(path: JsonPath, value: object) -> Fix | None:
    if isinstance(value, str) and value:
        return safe_fix("make it a `text` node", Wrap(path, '{"kind": "text", "text": ', "}"))
    if not (isinstance(value, list) and value and all(isinstance(item, dict) for item in value)):
        return None
    if len(value) == 1:
        return safe_fix("remove the brackets", Unwrap(path, 0))
    return unsafe_fix("put the nodes in a `box`", Wrap(path, '{"kind": "box", "children": ', "}"))


def _to_record(record: Record, path: JsonPath, value: object) -> Fix | None:
    names = record.required
    if isinstance(value, str | float) and set(names) == {"value", "label"} and record.model.noun == "an option":
        text = value if isinstance(value, str) else number_text(value)
        return _write(path, {"value": text, "label": text})
    if isinstance(value, str) and names == ("kind",):
        return _write(path, {"kind": "text", "title": value})
    if len(names) == 1 and type(value) in record.fields[names[0]].shape.types:
        return safe_fix(f"make it an object with {code(names[0])}", Wrap(path, f'{{"{names[0]}": ', "}"))
    if isinstance(value, list) and len(value) == len(names) == 2 and not any(isinstance(v, dict) for v in value):
        return _write(path, dict(zip(names, value, strict=True)))
    return None


def _to_list(slot: Slot, shape: ListOf, value: object) -> Fix | None:
    item = shape.item
    if isinstance(item, AnyNode) and isinstance(value, str) and value:
        return safe_fix("make it a `text` node", Wrap(slot.path, '[{"kind": "text", "text": ', "}]"))
    if not isinstance(value, dict):
        return None
    if isinstance(item, Text) and (key := next((k for k in _LIST_KEYS if isinstance(value.get(k), list)), None)):
        return Fix(f"keep only its {code(key)}", value.keys() <= {key, "type"}, (Unwrap(slot.path, key),))
    if slot.spec.name == "rows" and isinstance(item, Text):
        return _table_row(slot, value)
    if isinstance(item, Record) and set(item.required) == {"value", "label"} and not value.keys() & item.required:
        first, second = ("value", "label") if item.model.noun == "an option" else ("label", "value")
        return _write(slot.path, [{first: key, second: text} for key, text in value.items()])
    return safe_fix("put it in an array", Wrap(slot.path, "[", "]")) if dict in item.types else None


def _table_row(slot: Slot, row: dict[str, Any]) -> Fix | None:
    columns = slot.owner.written("columns")
    if not isinstance(columns, list):
        return None
    keys = [next((c[key] for key in _COLUMN_KEYS if key in c), None) if isinstance(c, dict) else c for c in columns]
    named = {folded(key): cell for key, cell in row.items()}
    by_key = all(isinstance(key, str) and folded(key) in named for key in keys)
    cells = [text_of(cell) for cell in ([named[folded(str(key))] for key in keys] if by_key else row.values())]
    return Fix("make it an array of cells", by_key and len(row) == len(keys), (SetValue(slot.path, cells),))
