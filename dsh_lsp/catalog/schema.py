"""The catalog as a JSON Schema. It covers shapes only: names, limits across nodes and URLs need the compiler.

pydantic writes each model's part. This module adds how a payload's keys, or a node's `kind`, pick the model.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from pydantic.json_schema import GenerateJsonSchema, models_json_schema
from pydantic_core import core_schema

from dsh_lsp.catalog.card import KIND_DOC, NODES, Ask, Spec
from dsh_lsp.catalog.charts import CHARTS, Chart
from dsh_lsp.catalog.fields import Model, record_of
from dsh_lsp.catalog.shapes import ANY_NODE, Identifier, JsonSchema

_REFERENCE = "#/definitions/{model}"


class ToolEntry(Protocol):
    """What the schema needs of an entry in the table of tools."""

    @property
    def calls(self) -> tuple[str, ...]: ...
    @property
    def arguments(self) -> type[Model]: ...
    @property
    def keys(self) -> tuple[str, ...]: ...


class Dialect(NamedTuple):
    """What a variant of the card format adds to the host's format."""

    extensions: Mapping[type[Model], type[Model]] = {}  # Maps each of the host's models to its replacement.
    added_nodes: Mapping[str, type[Model]] = {}
    loosened: Callable[[JsonSchema], JsonSchema] = dict  # Applied to the schema of each part of a card.
    shared_keys: tuple[str, ...] = ()  # A file with one of these keys may omit both title and nodes.


HOST = Dialect()


def json_schema(tools: Sequence[ToolEntry], call: str | None = None, dialect: Dialect = HOST) -> JsonSchema:
    """The schema of the arguments of one call, or of anything that a `*.dsh.json` file may hold."""
    models = [tool.arguments for tool in tools if call is None or call in tool.calls]
    definitions = _definitions(models)
    if "Spec" in definitions:
        definitions |= _card_definitions(dialect)
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"Arguments of {call}" if call else "DSH interaction payload",
        "type": "object",
        "allOf": [_reference(models[0].__name__) if call else _any_payload(tools, definitions["Spec"], dialect)],
        "definitions": definitions,
    }


def _card_definitions(dialect: Dialect) -> dict[str, JsonSchema]:
    """Returns the definitions of a card's parts.

    An extension keeps the name of the host's model, so references hold.
    """
    kinds = {**NODES, **dialect.added_nodes}
    models: list[type[Model]] = [Spec, Ask]
    models += [*(model for model in kinds.values() if model is not Chart), *dict.fromkeys(CHARTS.values())]
    extended = {model: dialect.extensions.get(model, model) for model in models}
    definitions = {name: dialect.loosened(schema) for name, schema in _definitions(list(extended.values())).items()}
    definitions |= {model.__name__: definitions.pop(extension.__name__) for model, extension in extended.items()}
    return definitions | {"Node": _any_node(kinds)}


def _definitions(models: Sequence[type[Model]]) -> dict[str, JsonSchema]:
    wanted: Any = [(model, "validation") for model in models]
    written = models_json_schema(wanted, ref_template=_REFERENCE, schema_generator=_Draft7)[1]["$defs"]
    definitions: dict[str, JsonSchema] = _with_plain_references(written)
    return definitions


class _Draft7(GenerateJsonSchema):
    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchema:
        written = super().model_schema(schema)
        model: type[Model] = schema["cls"]
        record = record_of(model)
        written["description"] = record.doc
        if record.kind:
            written["properties"]["kind"] = {"description": record.doc, "const": record.kind}
        if model.ignores_unknown:
            del written["additionalProperties"]
        for name in model.nullable:
            field = written["properties"][name]
            written["properties"][name] = {"description": field.pop("description"), "anyOf": [field, {"type": "null"}]}
        model.refine_json_schema(written)
        return written

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchema:
        return super().dict_schema(schema) | {"propertyNames": Identifier().json_schema()}

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchema:
        """Leaves out a default of None, which means that there is no default: `null` is never a valid value."""
        return self.generate_inner(schema["schema"]) if schema["default"] is None else super().default_schema(schema)

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def sort(self, value: JsonSchema, parent_key: str | None = None) -> JsonSchema:
        return value


def _with_plain_references(schema: Any) -> Any:
    """Wraps each `$ref` in an `allOf`, because Draft 7 ignores whatever stands beside one, such as a description."""
    if isinstance(schema, list):
        return [_with_plain_references(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    rest = {key: _with_plain_references(value) for key, value in schema.items() if key not in ("$ref", ANY_NODE)}
    if ANY_NODE in schema:
        return rest | {"allOf": [_reference("Node")]}
    return rest | {"allOf": [{"$ref": schema["$ref"]}]} if "$ref" in schema else rest


def _reference(name: str) -> JsonSchema:
    return {"$ref": _REFERENCE.format(model=name)}


def _when(field: str, values: Sequence[str], then: JsonSchema) -> JsonSchema:
    return {"if": {"properties": {field: {"enum": list(values)}}, "required": [field]}, "then": then}


def _any_payload(tools: Sequence[ToolEntry], spec: JsonSchema, dialect: Dialect) -> JsonSchema:
    """Returns a schema that tries a call first, then the first tool that owns one of the keys, then a bare spec."""
    bare_spec = spec | {"properties": spec["properties"] | {"$schema": {"type": "string"}}}
    if dialect.shared_keys:
        whole = {"required": bare_spec.pop("required")}
        of_cards = [{"required": [key]} for key in (*whole["required"], "state")]
        is_shared = {"anyOf": [{"required": [key]} for key in dialect.shared_keys], "not": {"anyOf": of_cards}}
        bare_spec |= {"if": is_shared, "else": whole}
    schema, calls = bare_spec, []
    for tool in reversed(tools):
        arguments = _reference(tool.arguments.__name__)
        calls.append(
            _when("name", tool.calls, {"properties": {"arguments": {"anyOf": [{"type": "string"}, arguments]}}})
        )
        own_keys = [{"required": [key]} for key in tool.keys if key not in record_of(Spec).fields]
        schema = {"if": {"anyOf": own_keys}, "then": arguments, "else": schema}
    call = {"properties": {"name": {"enum": [name for tool in tools for name in tool.calls]}}, "allOf": calls}
    return {"if": {"required": ["name", "arguments"]}, "then": call, "else": schema}


def _any_node(kinds: Mapping[str, type[Model]]) -> JsonSchema:
    charts = [
        _when("chart", [name for name in CHARTS if CHARTS[name] is model], _reference(model.__name__))
        for model in dict.fromkeys(CHARTS.values())
    ]
    any_chart = {"required": ["chart"], "properties": {"chart": {"enum": list(CHARTS)}}, "allOf": charts}
    return {
        "type": "object",
        "required": ["kind"],
        "properties": {"kind": {"description": KIND_DOC, "enum": list(kinds)}},
        "allOf": [
            _when("kind", [kind], any_chart if model is Chart else _reference(model.__name__))
            for kind, model in kinds.items()
        ],
    }
