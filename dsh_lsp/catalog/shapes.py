"""What a single value may be. A shape gives pydantic its validator and its JSON Schema; the words about it are ours."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

from pydantic_core import CoreSchema, SchemaValidator, core_schema

from dsh_lsp.model.wording import code, codes, folded, quoted
from dsh_lsp.syntax.expression import MAX_LENGTH
from dsh_lsp.syntax.javascript import WHITESPACE, length, number_text, trim

JsonSchema = dict[str, Any]
ANY_NODE = "anyNode"  # Marks where `catalog.schema` refers to the choice among all kinds.


@dataclass(frozen=True, eq=False)
class Shape:
    noun: ClassVar[str]
    types: ClassVar[tuple[type, ...]] = (str,)  # The types of the parsed JSON, where every number is a float.
    holds_expressions: ClassVar[bool] = False

    def describe(self) -> str:
        return self.noun

    def json_schema(self) -> JsonSchema:
        return {"type": "string"}

    def core_schema(self) -> CoreSchema:
        return core_schema.is_instance_schema(self.types)

    def __get_pydantic_core_schema__(self, source: object, handler: object) -> CoreSchema:
        return self.core_schema()

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: object) -> JsonSchema:
        return self.json_schema()

    @cached_property
    def accepts(self) -> Callable[[object], bool]:
        return SchemaValidator(self.core_schema()).isinstance_python


def describe_value(value: object) -> str:
    if isinstance(value, bool) or value is None:
        return code("null" if value is None else str(value).lower())
    if isinstance(value, float):
        return f"the number {number_text(value)}"
    if isinstance(value, str):
        return f"the string {quoted(value)}"
    return "an array" if isinstance(value, list) else "an object"


def refined(schema: CoreSchema, test: Callable[[Any], bool]) -> CoreSchema:
    def check(value: object) -> object:
        if not test(value):
            raise ValueError
        return value

    return core_schema.no_info_after_validator_function(check, schema)


@dataclass(frozen=True, eq=False)
class Text(Shape):
    """A string, measured as the host does: in UTF-16 units, with lone surrogates allowed. pydantic's own limits do
    neither.
    """

    noun = "plain text"
    longest: int | None = None
    least: Literal["anything", "not empty", "not blank"] = "anything"
    trimmed: bool = False  # The text is trimmed before it is measured.

    def is_empty(self, text: str) -> bool:
        return self.least != "anything" and not (trim(text) if self.least == "not blank" else text)

    def measure(self, text: str) -> int:
        return length(trim(text) if self.trimmed else text)

    def describe(self) -> str:
        parts = [self.noun] if self.least == "anything" else [self.noun, self.least]
        return ", ".join([*parts, f"at most {self.longest:,} characters"] if self.longest else parts)

    def json_schema(self) -> JsonSchema:
        schema: JsonSchema = {"type": "string"}
        if self.least == "not empty":
            schema["minLength"] = 1
        elif self.least == "not blank":
            schema["pattern"] = f"[^{WHITESPACE}]"
        if self.longest and self.trimmed:
            schema["allOf"] = [{"pattern": rf"^[{WHITESPACE}]*[\s\S]{{0,{self.longest}}}[{WHITESPACE}]*$"}]
        elif self.longest:
            schema["maxLength"] = self.longest
        return schema

    def core_schema(self) -> CoreSchema:
        schema = super().core_schema()
        return schema if self.longest is None and self.least == "anything" else refined(schema, self._fits)

    def _fits(self, text: str) -> bool:
        return not self.is_empty(text) and (self.longest is None or self.measure(text) <= self.longest)


class Code(Text):
    """Plain text in which braces and asterisks are to be expected."""


@dataclass(frozen=True, eq=False)
class RichString(Text):
    noun = "rich text"
    holds_expressions = True
    markup: bool = True
    longest_expression: int = MAX_LENGTH


class Condition(Text):
    noun = "a bare expression, in a string"
    holds_expressions = True


class Identifier(Text):
    noun = "a name of ASCII letters, digits and `_`"

    def json_schema(self) -> JsonSchema:
        # In Python's validators `$` also matches before a final newline.
        return super().json_schema() | {"pattern": r"^[A-Za-z_][A-Za-z0-9_]*(?!\n)$"}

    def core_schema(self) -> CoreSchema:
        return refined(super().core_schema(), is_identifier)


def is_identifier(text: str) -> bool:
    return text.isascii() and text.isidentifier()


@dataclass(frozen=True, eq=False)
class Url(Text):
    noun = "an http(s) URL"
    longest: int | None = 2048
    image: bool = False

    def json_schema(self) -> JsonSchema:
        return super().json_schema() | {"pattern": "^[Hh][Tt][Tt][Pp][Ss]?://"}


@dataclass(frozen=True, eq=False)
class Numeric(Shape):
    types = (float,)
    low: float | None = None
    high: float | None = None
    whole: bool = False
    positive: bool = False

    def describe(self) -> str:
        noun = "a whole number" if self.whole else "a number"
        if self.low is not None and self.high is not None:
            return f"{noun} from {number_text(self.low)} to {number_text(self.high)}"
        return f"{noun} above 0" if self.positive else noun

    def json_schema(self) -> JsonSchema:
        limits = {"minimum": self.low, "maximum": self.high, "exclusiveMinimum": 0 if self.positive else None}
        return {"type": "integer" if self.whole else "number"} | {k: v for k, v in limits.items() if v is not None}

    def core_schema(self) -> CoreSchema:
        above = 0 if self.positive else None
        schema = core_schema.float_schema(strict=True, allow_inf_nan=False, ge=self.low, le=self.high, gt=above)
        return refined(schema, float.is_integer) if self.whole else schema


class Boolean(Shape):
    noun = "`true` or `false`"
    types = (bool,)

    def json_schema(self) -> JsonSchema:
        return {"type": "boolean"}


@dataclass(frozen=True, eq=False)
class OneOf(Shape):
    """One of a fixed set of words. `values` maps each to the other words that people use for it."""

    values: Mapping[str, str] = field(default_factory=dict)

    def describe(self) -> str:
        return codes(self.values)

    def json_schema(self) -> JsonSchema:
        return {"enum": list(self.values)}

    def core_schema(self) -> CoreSchema:
        return core_schema.literal_schema(list(self.values))

    def meant_by(self, word: str) -> str | None:
        return self._spellings.get(folded(word))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {folded(word): value for value, others in self.values.items() for word in (value, *others.split())}


class Plotted(Shape):
    noun = "a number, or rich text that gives one"
    types = (float, str)
    holds_expressions = True

    def json_schema(self) -> JsonSchema:
        return {"anyOf": [{"type": "number"}, {"type": "string"}]}

    def core_schema(self) -> CoreSchema:
        return core_schema.union_schema([Text().core_schema(), Numeric().core_schema()])


class Scalar(Shape):
    noun = "a string, a number, `true` or `false`"
    types = (float, str, bool)

    def json_schema(self) -> JsonSchema:
        return {"anyOf": [{"type": "number"}, {"type": "string"}, {"type": "boolean"}]}

    def core_schema(self) -> CoreSchema:
        return core_schema.union_schema([core_schema.is_instance_schema((str, bool)), Numeric().core_schema()])


class AnyNode(Shape):
    """A node of any kind. The walk dispatches on `kind`, so that a bad one does not hide its children."""

    noun = "a node"
    types = (dict,)

    def json_schema(self) -> JsonSchema:
        return {ANY_NODE: True}


Plain = Annotated[str, Text()]
Rich = Annotated[str, RichString()]
Number = Annotated[float, Numeric()]
Flag = Annotated[bool, Boolean()]
PlottedValue = Annotated[float | str, Plotted()]
Values = dict[str, Annotated[str | float | bool, Scalar()]]
Child = Annotated[dict[str, Any], AnyNode()]


def whole(low: int, high: int) -> Numeric:
    return Numeric(low, high, whole=True)
