"""How a catalog model is declared, and its fields in the form that the rest of the project reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, ValidationError
from pydantic_core import CoreSchema, core_schema

from dsh_lsp.catalog.shapes import AnyNode, Identifier, JsonSchema, Shape, Url
from dsh_lsp.model.wording import codes, folded


class Model(BaseModel):
    """One kind of JSON object. Its docstring and its fields' descriptions are what users read."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    noun: ClassVar[str] = ""  # How a message names the object, with its article.
    instead: ClassVar[Mapping[str, str]] = {}  # Fields that do not exist (space-separated), and what to do instead.
    instead_with_formulas: ClassVar[Mapping[str, str]] = {}  # Where a card with formulas needs other advice.
    instead_of_expression: ClassVar[str] = ""  # What to do instead of writing an expression in a fixed field.
    ignores_unknown: ClassVar[bool] = False  # The host lets unknown keys pass.
    needs_id: ClassVar[tuple[str, ...]] = ()  # Fields that are allowed only beside an `id`.
    percentages: ClassVar[tuple[str, ...]] = ()  # Fields in which 50 stands for 50%.
    header_field: ClassVar[str] = ""  # The array with a heading for each value of a row or a series.
    has_text_cells: ClassVar[bool] = False  # Each item of `rows` is an array of texts, and not an object.
    # For cards with formulas:
    extends: ClassVar["type[Model] | None"] = None  # The host's model, whose place this one takes.
    constants: ClassVar[tuple[str, ...]] = ()  # These fields cannot depend on a control. Names and URLs never can.
    nullable: ClassVar[tuple[str, ...]] = ()  # Fields in which `null` stands for no value.
    code_samples: ClassVar[tuple[str, ...]] = ()  # Fields in which a `{=` that does not parse is only quoted text.

    @classmethod
    def required_in(cls, raw: Mapping[str, object]) -> tuple[str, ...]:
        """The fields that this object needs, given what else it holds."""
        return record_of(cls).required

    @classmethod
    def refine_json_schema(cls, schema: JsonSchema) -> None:
        """Adds the rules that tie one field to another."""


@dataclass(frozen=True)
class FieldNotes:
    """Our own notes on a field.

    They are stored in `json_schema_extra`, so pydantic calls this with the field's schema.
    """

    also: tuple[str, ...]
    unchecked: bool = False

    def __call__(self, schema: JsonSchema) -> None:
        if self.unchecked:
            for keyword in schema.keys() - {"description"}:
                del schema[keyword]


def required(doc: str, *, also: str = "") -> Any:
    """Declares a required field. `also` lists other names that people give it."""
    return Field(description=doc, json_schema_extra=FieldNotes(tuple(also.split())))


def optional(doc: str, *, also: str = "", default: object = None, unchecked: bool = False) -> Any:
    """Declares an optional field.

    The host emits `default` when it is absent, and lets an `unchecked` one have any type.
    """
    return Field(default, description=doc, json_schema_extra=FieldNotes(tuple(also.split()), unchecked))


class Count(NamedTuple):
    """How many items an array takes."""

    fewest: int
    most: int | None = None

    def __get_pydantic_core_schema__(self, source: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        items = handler.generate_schema(get_args(source)[0])
        return core_schema.list_schema(items, min_length=self.fewest, max_length=self.most, fail_fast=True)

    def describe(self) -> str:
        if self.most is None:
            return f"{self.fewest} or more" if self.fewest else "any number"
        return f"{self.fewest} to {self.most}" if self.most > self.fewest else f"exactly {self.most}"

    def allows(self, size: int) -> bool:
        return size >= self.fewest and (self.most is None or size <= self.most)


@dataclass(frozen=True, eq=False)
class ListOf(Shape):
    types = (list,)
    item: Shape
    count: Count

    def describe(self) -> str:
        size = f" of {self.count.describe()}" if self.count.fewest else ""
        if isinstance(self.item, AnyNode):
            return f"an array{size} nodes"
        return f"an array{size}, each {self.item.describe()}"


@dataclass(frozen=True, eq=False)
class MapOf(Shape):
    types = (dict,)
    item: Shape

    def describe(self) -> str:
        return f"an object whose values are {self.item.describe()}"


@dataclass(frozen=True, eq=False)
class Record(Shape):
    types = (dict,)
    model: type[Model]

    def describe(self) -> str:
        fields = self.fields.values()
        return "an object with " + codes(
            (field.name if field.required else f"{field.name}?" for field in fields), "and"
        )

    @property
    def doc(self) -> str:
        return " ".join((self.model.__doc__ or "").split())

    @cached_property
    def kind(self) -> str:
        """The node's kind. It is empty for an object that is not a node, and for a node of unknown kind."""
        field = self.model.model_fields.get("kind")
        return get_args(field.annotation)[0] if field and get_origin(field.annotation) is Literal else ""

    @cached_property
    def fields(self) -> dict[str, "FieldSpec"]:
        """The fields, with the required ones first. A node's `kind` is left out, since it selects the record."""
        fields = [
            FieldSpec(
                name,
                _shape_of(info.annotation, info.metadata),
                info.description or "",
                info.is_required(),
                None if info.is_required() else info.default,
                notes.also,
                notes.unchecked,
                name in self.model.constants or any(isinstance(mark, Identifier | Url) for mark in info.metadata),
            )
            for name, info in self.model.model_fields.items()
            if isinstance(notes := info.json_schema_extra, FieldNotes)
        ]
        fields.sort(key=lambda field: (not field.required, field.name in ("required", "visibleWhen")))
        return {field.name: field for field in fields}

    def validated(self, raw: dict[str, Any]) -> Model | None:
        """Returns the object as its model, or None if anything in it is wrong. Nodes inside it are not checked."""
        try:
            return self.model.model_validate(raw)
        except ValidationError:
            return None

    @cached_property
    def required(self) -> tuple[str, ...]:
        return tuple(name for name, field in self.fields.items() if field.required)

    def meant_by(self, key: str) -> list["FieldSpec"]:
        """Returns the fields that have `key` as their name or as an alias."""
        word = folded(key)
        return [field for field in self.fields.values() if word in map(folded, (field.name, *field.also))]

    def advice_for(self, key: str, *, has_formulas: bool = False) -> str | None:
        names = ("instead_with_formulas", "instead") if has_formulas else ("instead",)
        tables = (vars(model).get(name, {}) for model in self.model.__mro__ for name in names)
        found = (advice for table in tables for keys, advice in table.items() if key.lower() in keys.lower().split())
        return next(found, None)


class FieldSpec(NamedTuple):
    name: str
    shape: Shape
    doc: str
    required: bool
    default: object
    also: tuple[str, ...]
    unchecked: bool
    is_constant: bool  # A formula in it is worked out when the card is compiled.


@cache
def record_of(model: type[Model]) -> Record:
    return Record(model)


def _shape_of(annotation: Any, metadata: list[Any]) -> Shape:
    if get_origin(annotation) is Annotated:
        annotation, *metadata = get_args(annotation)
    if shape := next((mark for mark in metadata if isinstance(mark, Shape)), None):
        return shape
    if get_origin(annotation) is list:
        return ListOf(_shape_of(get_args(annotation)[0], []), metadata[0] if metadata else Count(0))
    if get_origin(annotation) is dict:
        return MapOf(_shape_of(get_args(annotation)[1], []))
    return record_of(annotation)
