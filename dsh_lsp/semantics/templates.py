"""The parts of a program that hold expressions (`docs/program.md`). All other parts are plain dicts and scalars.

Each knows the path of its source, which a stored program does not need.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from dsh_lsp.model.places import JsonPath
from dsh_lsp.semantics.code import Code


@dataclass(slots=True)
class Text:
    kind: Literal["rich", "text"]
    parts: list[Any]  # The author's text and a `Code` in turn, with text first and last.
    path: JsonPath


@dataclass(slots=True)
class Typed:
    kind: Literal["optional", "number", "choice", "flag", "value"]
    code: Code
    path: JsonPath
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Repeat:
    name: str
    source: Code
    each: Any
    path: JsonPath


@dataclass(slots=True)
class Array:
    items: list[Any]
    path: JsonPath


def to_json(template: Any) -> Any:
    match template:
        case Text(kind, parts):
            return {"$": kind, "parts": [part.json if index % 2 else part for index, part in enumerate(parts)]}
        case Typed(kind, code, _, options):
            return {"$": kind, "value": code.json, **options}
        case Repeat(name, source, each):
            return {"$": "for", "name": name, "in": source.json, "each": to_json(each)}
        case Array(items):
            return [to_json(item) for item in items]
        case dict():
            return {key: to_json(member) for key, member in template.items()}
    return template


def codes_in(template: Any) -> Iterator[Code]:
    match template:
        case Text(_, parts):
            yield from parts[1::2]
        case Typed(_, code):
            yield code
        case Repeat(_, source, each):
            yield source
            yield from codes_in(each)
        case Array() | dict():
            for member in template.items if isinstance(template, Array) else template.values():
                yield from codes_in(member)
