"""The catalog as a JSON Schema. It covers shapes only: names, limits across nodes and URLs need the compiler."""

from dsh_lsp.catalog.card import KIND_DOC, NODES, Ask, CardArguments, Spec
from dsh_lsp.catalog.charts import CHARTS, SELECTION_FIELDS, CategoryChart, Chart
from dsh_lsp.catalog.fields import ListOf, MapOf, Model, Record, record_of
from dsh_lsp.catalog.node import Node
from dsh_lsp.catalog.question_tools import Board, BoardOption, Followup, Questions
from dsh_lsp.catalog.shapes import AnyNode, Identifier, JsonSchema, Shape

_ARGUMENTS: dict[str, type[Model]] = {
    "render_ui": CardArguments,
    "ask_with_ui": CardArguments,
    "followup": Followup,
    "ask_user_choice": Board,
    "ask_user_question": Questions,
}


def json_schema(tool: str | None = None) -> JsonSchema:
    """The schema of one tool's arguments, or of anything that a `*.dsh.json` file may hold."""
    writer = _Writer()
    root = writer.reference(_ARGUMENTS[tool]) if tool else writer.any_payload()
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"Arguments of {tool}" if tool else "DSH interaction payload",
        "type": "object",
        "allOf": [root],
        "definitions": writer.definitions,
    }


def _when(field: str, values: list[str], then: JsonSchema) -> JsonSchema:
    return {"if": {"properties": {field: {"enum": values}}, "required": [field]}, "then": then}


def _has(*keys: str) -> JsonSchema:
    return {"anyOf": [{"required": [key]} for key in keys]}


class _Writer:
    def __init__(self) -> None:
        self.definitions: dict[str, JsonSchema] = {}

    def any_payload(self) -> JsonSchema:
        """The keys tell the tool, in the order in which the compiler reads them."""
        schema = self._object(record_of(Spec))
        schema["properties"]["$schema"] = {"type": "string"}
        call = {
            "properties": {"name": {"enum": list(_ARGUMENTS)}},
            "allOf": [
                _when("name", [name], {"properties": {"arguments": {"anyOf": [{"type": "string"}, self.reference(m)]}}})
                for name, m in _ARGUMENTS.items()
            ],
        }
        for test, then in (
            (_has("options"), self.reference(Board)),
            (_has("questions"), self.reference(Questions)),
            (_has("replies", "hook"), self.reference(Followup)),
            (_has("spec", "source"), self.reference(CardArguments)),
            ({"required": ["name", "arguments"]}, call),
        ):
            schema = {"if": test, "then": then, "else": schema}
        return schema

    def reference(self, model: type[Model]) -> JsonSchema:
        if model.__name__ not in self.definitions:
            self.definitions[model.__name__] = {}  # Nodes hold nodes.
            self.definitions[model.__name__] = self._any_node() if model is Node else self._object(record_of(model))
        return {"$ref": f"#/definitions/{model.__name__}"}

    def _any_node(self) -> JsonSchema:
        cases = [_when("kind", [kind], self.reference(model)) for kind, model in NODES.items() if model is not Chart]
        charts = [
            _when("chart", [name for name in CHARTS if CHARTS[name] is model], self.reference(model))
            for model in dict.fromkeys(CHARTS.values())
        ]
        chart = {"required": ["chart"], "properties": {"chart": {"enum": list(CHARTS)}}, "allOf": charts}
        return {
            "type": "object",
            "required": ["kind"],
            "properties": {"kind": {"description": KIND_DOC, "enum": list(NODES)}},
            "allOf": [*cases, _when("kind", ["chart"], chart)],
        }

    def _object(self, record: Record) -> JsonSchema:
        model = record.model
        properties = {
            name: {"description": field.doc} | ({} if field.unchecked else self._value(field.shape))
            for name, field in record.fields.items()
        }
        schema: JsonSchema = {"description": record.doc, "type": "object", "properties": properties}
        if record.required:
            schema["required"] = list(record.required)
        if not model.ignores_unknown:
            schema["additionalProperties"] = False
        if issubclass(model, Node):
            properties["kind"] = {"description": record.doc, "const": model.kind}
        # The few rules that tie one field to another.
        if model is CategoryChart:
            schema["dependencies"] = {name: ["id"] for name in SELECTION_FIELDS}
        elif model is CardArguments:
            schema["oneOf"] = _has("spec", "source")["anyOf"]
        elif model is Ask:
            checked = {"properties": {"noteLabel": properties["noteLabel"]}}
            properties["noteLabel"] = {"description": record.fields["noteLabel"].doc}
            schema |= {"if": {"properties": {"allowNote": {"const": True}}}, "then": checked}
        elif model is Followup:
            properties["hook"] = {
                "description": record.fields["hook"].doc,
                "anyOf": [properties["hook"], {"type": "null"}],
            }
        elif model is BoardOption:
            source = {"type": "string", "pattern": r"^([Hh][Tt][Tt][Pp][Ss]?://|/|\\|[A-Za-z]:[\\/])"}
            schema |= _when("kind", ["image", "audio"], {"required": ["src"], "properties": {"src": source}})
        return schema

    def _value(self, shape: Shape) -> JsonSchema:
        if isinstance(shape, AnyNode | Record):
            # Draft 7 ignores whatever stands beside a `$ref`, such as a description.
            return {"allOf": [self.reference(shape.model if isinstance(shape, Record) else Node)]}
        if isinstance(shape, ListOf):
            limits = {"minItems": shape.count.fewest, "maxItems": shape.count.most}
            return {"type": "array", "items": self._value(shape.item)} | {k: v for k, v in limits.items() if v}
        if isinstance(shape, MapOf):
            names = Identifier().json_schema()
            return {"type": "object", "propertyNames": names, "additionalProperties": self._value(shape.item)}
        return shape.json_schema()
