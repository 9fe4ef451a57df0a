"""Fixes for a value of the wrong type or shape, where it is plain what was meant."""

import re
from typing import Any

from dsh_lsp.catalog.card import KINDS, CardArguments
from dsh_lsp.catalog.controls import Option
from dsh_lsp.catalog.display import Pair
from dsh_lsp.catalog.fields import FieldSpec, ListOf, MapOf, Record
from dsh_lsp.catalog.question_tools import BoardOption
from dsh_lsp.catalog.shapes import AnyNode, Boolean, Condition, Identifier, Numeric, Plotted, Scalar, Text, Url
from dsh_lsp.catalog.values import Subset
from dsh_lsp.compiler.facts import Slot
from dsh_lsp.compiler.values import is_loop
from dsh_lsp.fixes.constants import as_expression
from dsh_lsp.fixes.scene import Scene
from dsh_lsp.fixes.tables import row_as_cells
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.model.fixes import (
    WRAPPED,
    AddQuotes,
    Fix,
    Remove,
    RenameKey,
    SetValue,
    Unwrap,
    Verbatim,
    Wrap,
    safe_fix,
    unsafe_fix,
)
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression import parse_formula
from dsh_lsp.syntax.javascript import trim
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.syntax.verbatim import verbatim

_LABEL_KEYS = ("label", "title", "header", "name", "text", "value")
_LIST_KEYS = ("data", "categories", "labels", "values", "cells")
_EMPTY_TYPE_TAGS = ("plain_text", "mrkdwn", "text", "category")  # A `type` with one of these values adds no meaning.
_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_JSON_START = re.compile(r"""\s*(?:\[\s*[\[\]{"'\d-]|\{\s*["'}])""")
_NAME = re.compile(r"[a-z_][\w.-]*", re.ASCII)
_PIXEL_FIELDS = ("gap", "padding", "height")


def convert(slot: Slot, path: JsonPath, value: Any, scene: Scene) -> Fix | None:
    shape = slot.shape
    if value is None:
        if slot.is_optional_field or isinstance(shape, Scalar):
            return safe_fix("leave it out", Remove(path))
        is_cell = slot.owner.record.model.has_text_cells and slot.field.name == "rows" and isinstance(shape, Text)
        return write(path, "") if is_cell or isinstance(shape, Plotted) else None
    if slot.owner.record.model is CardArguments and slot.field.name in ("spec", "source"):
        return _under_other_key(slot, path, value)
    if isinstance(value, str) and {dict, list} & set(shape.types) and _JSON_START.match(value):
        return _decoded(path, value, scene)
    if isinstance(shape, Condition):
        return _to_condition(path, value, scene)
    if isinstance(shape, Text | Scalar) and not isinstance(shape, Url | Identifier):
        return _to_text(slot, path, value, scene)
    if isinstance(shape, Numeric | Boolean):
        is_percentage = slot.field.name in slot.owner.record.model.percentages
        fix = to_scalar(slot.field._replace(shape=shape), path, value, scene, is_percentage)
        return fix or _to_formula(path, value, scene)
    if isinstance(shape, ListOf) and (fix := _to_formula(path, value, scene)):
        return fix
    if isinstance(shape, AnyNode):
        return _to_node(path, value)
    if isinstance(shape, Record):
        return _to_record(shape, path, value, scene)
    if isinstance(shape, ListOf):
        return _to_list(slot, shape, path, value, scene)
    if isinstance(shape, MapOf) and slot.field.name == "items" and isinstance(value, str | float):
        return safe_fix("make it an object with a `text` field", Wrap(path, {"text": WRAPPED}))
    return None


def write(path: JsonPath, value: object, *, is_safe: bool = True) -> Fix:
    text = value.text if isinstance(value, Verbatim) else json_text(value, spaced=True)
    return Fix(f"write {code(text)}", is_safe, (SetValue(path, value),))


def _to_formula(path: JsonPath, value: object, scene: Scene) -> Fix | None:
    """Wraps a bare formula in `{= }`, in a field that takes a formula only that way."""
    card = scene.card
    if not (isinstance(card, FormulaCard) and isinstance(value, str)):
        return None
    expression = parse_formula(value)
    if expression.problems or not any(map(card.declares, expression.names)):
        return None
    return write(path, f"{{= {value.strip()} }}", is_safe=False)


def _under_other_key(slot: Slot, path: JsonPath, value: object) -> Fix | None:
    other = "source" if slot.field.name == "spec" else "spec"
    is_card = isinstance(value, dict) or (isinstance(value, str) and value.lstrip().startswith(("{", '"{')))
    if not is_card or other in slot.owner.raw:
        return None
    return safe_fix(f"rename it to {code(other)}", RenameKey(path, other))


def _decoded(path: JsonPath, text: str, scene: Scene) -> Fix | None:
    found = scene.request.document.find(path)
    if found.node.value != text or not found.document.embedded_in(found.node).is_valid:
        return None
    return safe_fix("write the JSON itself, not a string that holds it", SetValue(path, verbatim(text.strip())))


def to_scalar(field: FieldSpec, path: JsonPath, value: Any, scene: Scene, is_percentage: bool = False) -> Fix | None:
    if not isinstance(value, str | float | bool):
        return None
    if isinstance(field.shape, Text):
        return safe_fix("put it in quotes", AddQuotes(path))
    word = trim(scene.text_of(path, value)).lower()
    if isinstance(field.shape, Boolean):
        return write(path, _TRUTH[word]) if word in _TRUTH else None
    # A unit is dropped only where it is the field's own: elsewhere, 1% may be 1 or 0.01.
    number = word.removesuffix("%" if is_percentage else "px" if field.name in _PIXEL_FIELDS else "").rstrip()
    is_number = _JSON_NUMBER.fullmatch(number) and (field.name in _PIXEL_FIELDS or field.shape.accepts(float(number)))
    return write(path, Verbatim(number)) if is_number else None


def _to_condition(path: JsonPath, value: object, scene: Scene) -> Fix | None:
    match value:
        case bool():
            return unsafe_fix("put it in quotes", AddQuotes(path))
        case {"field": str(name), "equals": str() | float() | bool() as wanted, **others} if not others:
            return write(path, f"{name} == {as_expression((*path, 'equals'), wanted, scene)}", is_safe=False)
    return None


def _to_text(slot: Slot, path: JsonPath, value: object, scene: Scene) -> Fix | None:
    if isinstance(value, dict):
        key = next((key for key in _LABEL_KEYS if key in value), None)
        return _keep_only(key, path, value) if key else None
    if not isinstance(value, list):
        return to_scalar(slot.field._replace(shape=Text()), path, value, scene)
    if value and all(isinstance(node, dict) and len(node) == 2 and type(node.get("text")) is str for node in value):
        lines = "\n".join(node["text"] for node in value)
        return unsafe_fix("keep only the text of its nodes", SetValue(path, lines))
    if not all(isinstance(item, str | float) for item in value):
        return None
    texts, name = [scene.text_of((*path, index), item) for index, item in enumerate(value)], slot.field.name
    if name not in ("initial", "state"):
        return write(path, ("\n" if name in ("code", "text") else ", ").join(texts), is_safe=False)
    control = scene.card.node_at(path) if name == "initial" else scene.card.controls.get(str(path[-1]))
    is_subset = control is not None and isinstance(control.takes, Subset)
    return write(path, ",".join(texts)) if len(texts) == 1 or (is_subset and "," not in "".join(texts)) else None


def _keep_only(key: str, path: JsonPath, value: dict[str, Any]) -> Fix:
    drops_nothing = all(name == key or (name == "type" and value[name] in _EMPTY_TYPE_TAGS) for name in value)
    return Fix(f"keep only its {code(key)}", drops_nothing, (Unwrap(path, key),))


def _text_node(path: JsonPath, text: str, container: object) -> Fix:
    """Turns a string into a `text` node.

    That is safe only for prose: `"divider"` may be a kind, `"seats"` an id, and `"item.name"` a value.
    """
    is_prose = KINDS.meant_by(text) is None and not _NAME.fullmatch(text)
    return Fix("make it a `text` node", is_prose, (Wrap(path, container),))


def _to_node(path: JsonPath, value: object) -> Fix | None:
    if value == "divider":
        return write(path, {"kind": "divider"}, is_safe=False)
    if isinstance(value, str) and value:
        return _text_node(path, value, {"kind": "text", "text": WRAPPED})
    if not (isinstance(value, list) and value and all(isinstance(item, dict) for item in value)):
        return None
    if len(value) == 1:
        return safe_fix("remove the brackets", Unwrap(path, 0))
    return unsafe_fix("put the nodes in a `box`", Wrap(path, {"kind": "box", "children": WRAPPED}))


def _to_record(record: Record, path: JsonPath, value: Any, scene: Scene) -> Fix | None:
    names, is_option = record.required, issubclass(record.model, Option)
    if is_option and isinstance(value, str | float):
        text = scene.text_of(path, value)
        return write(path, {"value": text, "label": text})
    if record.model is BoardOption:
        return write(path, {"kind": "text", "title": value}) if isinstance(value, str) else None
    if len(names) == 1 and type(value) in record.fields[names[0]].shape.types:
        return safe_fix(f"make it an object with {code(names[0])}", Wrap(path, {names[0]: WRAPPED}))
    if isinstance(value, list) and len(value) == len(names) == 2 and not any(isinstance(v, dict) for v in value):
        members = {name: scene.as_written((*path, index), value[index]) for index, name in enumerate(names)}
        # Libraries differ on whether an option's value or its label comes first.
        title = f"make it an object with {code(names[0])} and {code(names[1])}"
        return Fix(title, not is_option, (SetValue(path, members),))
    return None


def _to_list(slot: Slot, shape: ListOf, path: JsonPath, value: object, scene: Scene) -> Fix | None:
    item = shape.item
    if isinstance(item, AnyNode) and isinstance(value, str) and value:
        return _text_node(path, value, [{"kind": "text", "text": WRAPPED}])
    if isinstance(item, Text) and isinstance(value, str) and value and slot.field.name == "replies":
        return unsafe_fix("put it in an array", Wrap(path, [WRAPPED]))
    if not isinstance(value, dict) or not value:
        return None
    if is_loop(value):
        return safe_fix("put the loop in an array", Wrap(path, [WRAPPED]))
    if isinstance(item, Text) and (key := next((k for k in _LIST_KEYS if isinstance(value.get(k), list)), None)):
        return _keep_only(key, path, value)
    if slot.owner.record.model.has_text_cells and slot.field.name == "rows":
        return row_as_cells(slot.owner, path, value, scene) if isinstance(item, Text) else None
    if isinstance(item, Record) and issubclass(item.model, Option | Pair) and not value.keys() & item.fields.keys():
        return _members_as_items(item, path, value, scene)
    return safe_fix("put it in an array", Wrap(path, [WRAPPED])) if dict in item.types else None


def _members_as_items(item: Record, path: JsonPath, members: dict[str, Any], scene: Scene) -> Fix:
    """Turns an object such as `{"Size": "L", "Colour": "red"}` into an array of pairs or options."""
    first, second = item.required  # An option's value and label, or a pair's label and value.
    entries = [{first: key, second: scene.as_written((*path, key), member)} for key, member in members.items()]
    may_be_one_item = all(map(item.meant_by, members))
    may_be_reversed = issubclass(item.model, Option)  # Libraries differ on whether the key is the value or the label.
    is_safe = not (may_be_one_item or may_be_reversed or scene.request.document.has_duplicate_keys)
    title = f"make it an array of objects with {code(first)} and {code(second)}"
    return Fix(title, is_safe, (SetValue(path, entries),))
