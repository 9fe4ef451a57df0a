"""The JSON Schema of cards with formulas, made from that of plain ones."""

from typing import Any

from dsh_lsp.export.lets import LET_DOC
from dsh_lsp.export.unrolling import LOOP_KEYS

JsonSchema = dict[str, Any]

_FORMULA = {"type": "string", "pattern": r"\{="}
_LET = {"description": LET_DOC, "type": "object", "additionalProperties": {"type": ["string", "number", "boolean"]}}
_ONE_SCHEMA = ("items", "additionalProperties", "then", "else")
_MANY_SCHEMAS = ("allOf", "anyOf", "oneOf")
_NAMED_SCHEMAS = ("properties", "definitions", "$defs")
_LIMITS_ON_TEXT = ("enum", "pattern", "maxLength")


def with_formulas(schema: Any) -> Any:
    """A spec may have `let`, an array may have loops, and a plain value may be a constant formula."""
    if not isinstance(schema, dict):
        return schema
    new = dict(schema)
    new |= {key: with_formulas(schema[key]) for key in _ONE_SCHEMA if key in schema}
    new |= {key: list(map(with_formulas, schema[key])) for key in _MANY_SCHEMAS if key in schema}
    for key in schema.keys() & _NAMED_SCHEMAS:
        new[key] = {name: part if name == "kind" else with_formulas(part) for name, part in schema[key].items()}
    if {"title", "controls"} <= new.get("properties", {}).keys():
        new["properties"]["let"] = _LET
    if "items" in new:
        new.pop("minItems", None)
        new["items"] = {
            "if": {"type": "object", "required": ["for", "each"]},
            "then": _loop(new["items"]),
            "else": new["items"],
        }
    elif new.get("type") in ("number", "integer", "boolean") or new.keys() & _LIMITS_ON_TEXT:
        return {key: new[key] for key in new.keys() & {"description"}} | {"anyOf": [new, _FORMULA]}
    return new


def _loop(item: JsonSchema) -> JsonSchema:
    number = {"anyOf": [{"type": "number"}, _FORMULA]}
    inner_loop = {"type": "object", "required": ["for", "each"]}
    values: dict[str, JsonSchema] = {
        "for": {"type": "string"},
        "in": {"type": "array"},
        "each": {"anyOf": [item, inner_loop]},
    }
    return {
        "properties": {key: {"description": doc} | values.get(key, number) for key, doc in LOOP_KEYS.items()},
        "additionalProperties": False,
        "oneOf": [{"required": ["in"]}, {"required": ["from", "to"]}],
    }
