"""A checked card with formulas to our own program (`docs/program.md`)."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from dsh_lsp.catalog.fields import ListOf, MapOf, Record
from dsh_lsp.catalog.layout import Tab
from dsh_lsp.catalog.shapes import Boolean, Condition, Numeric, OneOf, Plotted, RichString, Shape
from dsh_lsp.compiler.checked import CardNode, Fields, Loop, Site
from dsh_lsp.compiler.program import LABELS, Program
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.constants import Constants
from dsh_lsp.formulas.state import dated_code
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.settings import Settings
from dsh_lsp.semantics.binder import definition_of
from dsh_lsp.semantics.code import Code, Definition, constant
from dsh_lsp.semantics.functions import FUNCTIONS
from dsh_lsp.semantics.templates import Array, Repeat, Text, Typed, codes_in, to_json
from dsh_lsp.semantics.values import Value, show
from dsh_lsp.semantics.views import Viewer

VERSION = "dshx-1"

_OPEN_LINK = re.compile(r"\]\([^)\s]*\Z")
_PART_OF_ADDRESS = re.compile(r"[^)\s*`\[\]]*")

Locate = Callable[[Fields], object]  # What a node or a tab is to have as its `at`.


def emit_program(
    card: FormulaCard,
    settings: Settings,
    nodes: list[Any] | None = None,
    locate: Locate | None = None,
    start: Mapping[str, Value] | None = None,
) -> Program:
    """Give `nodes`, a part of `top_level(card)`, for a draft. `start` takes the place of some starting values."""
    templates = templates_of(card, settings, nodes, locate)
    start_codes = card.start_codes | {name: Code(constant(value)) for name, value in (start or {}).items()}
    title = templates.pop("title")
    program: Program = {"v": VERSION, "kind": "ask" if card.ask else "deliver", "title": title}
    if not isinstance(title, str):
        program["title"], templates["liveTitle"] = Viewer(card.machine(start)).view(title, {}), title
    program |= to_json(templates)
    program["start"] = {name: code.json for name, code in start_codes.items()}
    codes = [*codes_in(templates), *start_codes.values()]
    used = sorted(card.reach(reference for code in codes for reference in code.references))
    names = [name for kind, name in used if kind == "name" and name not in start_codes]
    program["let"] = {name: card.code_of_name(name).json for name in names}
    program["functions"] = {name: _function(card.function(name)) for kind, name in used if kind == "call"}
    program["library"] = {name: _function(definition_of(FUNCTIONS[name])) for kind, name in used if kind == "library"}
    return program


def _function(definition: Definition) -> dict[str, Any]:
    return {"parameters": list(definition.parameters), "body": definition.body.json}


def top_level(card: FormulaCard) -> list[Any]:
    """The items of the spec's `controls`: each a node's index or a `Loop`."""
    if card.spec is None or card.is_fragment:
        return [node.index for node in card.roots]
    return [item for item in card.spec.values.get("controls", ()) if item is not None]


def templates_of(
    card: FormulaCard, settings: Settings, nodes: list[Any] | None = None, locate: Locate | None = None
) -> dict[str, Any]:
    """In the order in which an interpreter works them out."""
    builder, spec = _Builder(card, locate), card.spec.values if card.spec else {}
    path = card.spec.path if card.spec else ()
    templates = {"title": builder.template(spec.get("title", ""), path)}
    if "description" in spec:
        templates["description"] = builder.template(spec["description"], path)
    templates["nodes"] = builder.template(top_level(card) if nodes is None else nodes, (*path, "controls"))
    if card.ask:
        ask = builder.template(card.ask, card.ask.path)
        submit_label, note_label = LABELS[settings.language]
        templates["ask"] = {key: ask[key] for key in ("prompt", "results") if key in ask}
        templates["submit"] = {"label": ask.get("submitLabel", submit_label), "allowNote": ask.get("allowNote", True)}
        if ask.get("allowNote") is not False:
            templates["submit"]["noteLabel"] = ask.get("noteLabel", note_label)
    return templates


class _Builder:
    def __init__(self, card: FormulaCard, locate: Locate | None) -> None:
        self._card = card
        self._locate = locate

    def template(self, value: Any, path: JsonPath) -> Any:
        if isinstance(value, Site):
            return self._site(value)
        if isinstance(value, Fields):
            return self._object(value)
        if isinstance(value, Loop):
            loop = value.variable
            each = self.template(value.each, (*loop.path, "each"))
            return Repeat(loop.name, self._card.source_of(loop), each, loop.path)
        if isinstance(value, list):
            return Array([self.template(item, (*path, index)) for index, item in enumerate(value)], path)
        is_node_index = type(value) is int  # A JSON number is a float.
        return self._object(self._card.nodes[value]) if is_node_index else value

    def _object(self, fields: Fields) -> dict[str, Any]:
        card = self._card
        built: dict[str, Any] = {"kind": fields.record.kind} if isinstance(fields, CardNode) else {}
        if self._locate and (built or fields.record.model is Tab):
            built["at"] = self._locate(fields)
        if "chart" in fields.record.fields:
            built["chart"] = fields.raw.get("chart")
        for name, field in fields.record.fields.items():
            is_data = isinstance(field.shape, ListOf) and isinstance(field.shape.item, MapOf)
            if name != "initial" and not is_data and (value := fields.get(name)) is not None:
                is_end = field.is_constant and name in ("min", "max")
                if is_end and isinstance(fields, CardNode) and (dated := dated_code(card, fields, name)):
                    built[name] = Typed("value", dated, fields.path)
                else:
                    built[name] = self.template(value, fields.path_of(name))
        if isinstance(fields, CardNode) and fields.is_list:
            path = fields.path_of("items")
            built["items"] = Array(
                [Repeat("#", card.rows_of(fields), Typed("value", Code(["local", "#"]), path), path)], path
            )
            built |= {"id": card.list_ids[fields]} if fields in card.list_ids else {}
            built |= {"newRow": Typed("value", card.new_rows[fields], path)} if fields in card.new_rows else {}
        return built

    def _site(self, site: Site) -> Any:
        card, shape = self._card, site.shape
        if site in card.quoted or not (site.rich.embeds or isinstance(shape, Plotted)):
            return site.rich.text
        if isinstance(shape, RichString):
            return Text("rich", self._with_constant_addresses(card.parts_of(site)), site.path)
        if isinstance(shape, Condition | Boolean | Numeric | Plotted | OneOf | ListOf | Record):
            return _shaped(card.code_of(site), shape, site.path)
        return Text("text", card.parts_of(site), site.path)

    def _with_constant_addresses(self, parts: list[Any]) -> list[Any]:
        """A link's address can hold only the author's text, so a constant in it becomes that."""
        folded = parts[:1]
        for code, following in zip(parts[1::2], parts[2::2], strict=True):
            value = Constants(self._card).value_if_constant(code) if _OPEN_LINK.search(folded[-1]) else None
            if isinstance(value, str | float) and _PART_OF_ADDRESS.fullmatch(show(value)):
                folded[-1] += show(value) + following
            else:
                folded += code, following
        return folded


def _shaped(code: Code, shape: Shape, path: JsonPath, *, is_optional: bool = False) -> Any:
    """The template that makes a formula's value fit a field. For an array or an object, that goes part by part."""
    if isinstance(shape, Condition | Boolean):
        return Typed("flag", code, path)
    if isinstance(shape, Numeric):
        options = {"min": shape.low, "max": shape.high, "whole": shape.whole or None}
        return Typed("number", code, path, {key: value for key, value in options.items() if value is not None})
    if isinstance(shape, Plotted):
        return Typed("number", code, path)
    if isinstance(shape, OneOf):
        return Typed("choice", code, path, {"among": list(shape.values)})
    if isinstance(shape, ListOf):
        return Array([Repeat("#", code, _shaped(Code(["local", "#"]), shape.item, path), path)], path)
    if isinstance(shape, Record):
        return {
            name: _shaped(Code(["[]", code.json, name]), field.shape, path, is_optional=not field.required)
            for name, field in shape.fields.items()
        }
    kind = "rich" if isinstance(shape, RichString) else "text"
    if is_optional:
        return Typed("optional", code, path, {"isRich": True} if kind == "rich" else {})
    return Text("rich" if kind == "rich" else "text", ["", code, ""], path)
