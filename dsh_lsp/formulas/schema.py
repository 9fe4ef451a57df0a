"""The JSON Schema of cards with formulas: the catalog's additions, with loops and formulas wherever they can stand."""

from typing import Any

from dsh_lsp.catalog.additions import ADDED_NODES, LOOP_KEYS, WITH_FORMULAS
from dsh_lsp.catalog.schema import Dialect
from dsh_lsp.catalog.shapes import JsonSchema
from dsh_lsp.compiler.request import SHARED_KEYS

_FORMULA = {"type": "string", "pattern": r"\{="}
_LOOP = {"type": "object", "required": ["for", "each"]}
_ONE_SCHEMA = ("items", "additionalProperties", "then", "else")
_MANY_SCHEMAS = ("allOf", "anyOf", "oneOf")
_NEVER_A_FORMULA = ("kind", "chart", "let", "use", "tests")
_HOLDS_NODES = ("controls", "children", "tabs")
_LIMITS_ON_TEXT = ("enum", "pattern", "maxLength")


def _loosened(schema: Any, *, holds_nodes: bool = False) -> Any:
    if not isinstance(schema, dict):
        return schema
    new = dict(schema)
    new |= {key: _loosened(schema[key]) for key in _ONE_SCHEMA if key in schema}
    new |= {key: list(map(_loosened, schema[key])) for key in _MANY_SCHEMAS if key in schema}
    new.pop("propertyNames", None)  # A record's fields can be in any script.
    if "properties" in schema:
        new["properties"] = {
            name: part if name in _NEVER_A_FORMULA else _loosened(part, holds_nodes=name in _HOLDS_NODES)
            for name, part in schema["properties"].items()
        }
    if "items" in new:
        new.pop("minItems", None)
        item = new["items"] if holds_nodes else {"anyOf": [new["items"], _FORMULA]}
        new["items"] = {"if": _LOOP, "then": _loop(item), "else": item}
        return new if holds_nodes else _or_formula(new)
    is_restricted = new.get("type") in ("number", "integer", "boolean") or new.keys() & _LIMITS_ON_TEXT
    return _or_formula(new) if is_restricted else new


def _or_formula(schema: JsonSchema) -> JsonSchema:
    return {key: schema.pop(key) for key in schema.keys() & {"description"}} | {"anyOf": [schema, _FORMULA]}


def _loop(item: JsonSchema) -> JsonSchema:
    number = {"type": ["number", "string"]}
    values: dict[str, JsonSchema] = {
        "for": {"type": "string"},
        "in": {"type": ["array", "string"]},
        "each": {"anyOf": [item, _LOOP]},
    }
    return {
        "properties": {key: {"description": doc} | values.get(key, number) for key, doc in LOOP_KEYS.items()},
        "additionalProperties": False,
        "oneOf": [{"required": ["in"]}, {"required": ["from", "to"]}],
    }


FORMULAS = Dialect(WITH_FORMULAS, ADDED_NODES, _loosened, SHARED_KEYS)
