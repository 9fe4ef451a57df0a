"""An expression in the form that a program stores: JSON arrays that start with their operation (`docs/program.md`)."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple


class Reference(NamedTuple):
    """Something outside an expression that it uses. The kind is `name`, `call`, `library` or `primitive`."""

    kind: str
    name: str


_NAMED = ("name", "call", "library")
_NO_PRIMITIVES = ("local", "data", "list", "record", "each", "for", "if", "neg")


def operands_of(code: Any) -> list[Any]:
    """The expressions and clauses within one, without its names and keys."""
    if type(code) is not list or code[0] in ("name", "local", "data"):
        return []
    return code[2:] if code[0] in ("call", "library", "for") else code[2::2] if code[0] == "record" else code[1:]


def operations_in(code: Any) -> Iterator[list[Any]]:
    """The expression and all within it, but for literals. It does not recurse, since a formula can be very deep."""
    stack = [code]
    while stack:
        if type(part := stack.pop()) is list:
            yield part
            stack += operands_of(part)


def references_in(code: Any) -> set[Reference]:
    return {
        Reference(part[0], part[1]) if part[0] in _NAMED else Reference("primitive", part[0])
        for part in operations_in(code)
        if part[0].isalnum() and part[0] not in _NO_PRIMITIVES
    }


def free_locals(code: Any) -> list[str]:
    """The locals that it reads, but for those that have the name of a variable of its own."""
    parts = list(operations_in(code))
    own = {part[1] for part in parts if part[0] == "for"}
    return [part[1] for part in parts if part[0] == "local" and part[1] not in own]


def measure(code: Any) -> tuple[int, int]:
    """How many terms an expression has, and how deep it is."""
    size, height, level = 0, 0, [code]
    while level:
        size, height = size + len(level), height + 1
        level = [operand for part in level for operand in operands_of(part)]
    return size, height


@dataclass(eq=False)
class Code:
    """One whole expression. It is shared between the versions of a card, with all that has been worked out for it."""

    json: Any
    run: Callable[..., Any] | None = None  # Made by the interpreter on first use.

    def __post_init__(self) -> None:
        self.size, self.height = measure(self.json)

    @cached_property
    def references(self) -> set[Reference]:
        return references_in(self.json)


class Definition(NamedTuple):
    parameters: tuple[str, ...]
    body: Code


def constant(value: object) -> Any:
    return ["data", value] if isinstance(value, list | dict) else value


def list_code(items: list[Any]) -> Any:
    """Code for a list, from that of its items. It is a constant if they all are."""
    values = _constant_values(items)
    return ["list", *items] if values is None else constant(values)


def record_code(fields: dict[str, Any]) -> Any:
    """Code for a record, from that of its fields. It is a constant if they all are."""
    values = _constant_values(fields.values())
    if values is None:
        return ["record", *(part for entry in fields.items() for part in entry)]
    return constant(dict(zip(fields, values, strict=True)))


def _constant_values(codes: Collection[Any]) -> list[Any] | None:
    if any(isinstance(code, list) and code[0] != "data" for code in codes):
        return None
    return [code[1] if isinstance(code, list) else code for code in codes]


NOTHING = Code(None)  # In the place of a formula that has an error.
