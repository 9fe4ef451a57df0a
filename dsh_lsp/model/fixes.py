"""Repairs, described as changes to a payload's structure. `edits` turns them into changes to the text."""

from typing import NamedTuple

from dsh_lsp.model.places import JsonPath, Place


class Splice(NamedTuple):
    """Replace a place with `text`, which is escaped as the place needs."""

    place: Place
    text: str


class RenameKey(NamedTuple):
    path: JsonPath
    name: str


class Verbatim(NamedTuple):
    """JSON text within a new value, to be written as it is. Its later lines are indented relative to its first."""

    text: str


WRAPPED = object()  # Stands for the present value, in the container of a `Wrap`.


class SetValue(NamedTuple):
    """Replace the value at `path`, or add it to its object."""

    path: JsonPath
    value: object


class Remove(NamedTuple):
    path: JsonPath


class AddQuotes(NamedTuple):
    """Turn a number or a boolean into a string, keeping its spelling."""

    path: JsonPath


class Wrap(NamedTuple):
    """Put a value into a new container, at the place of `WRAPPED`."""

    path: JsonPath
    container: object
    is_payload: bool = False  # If `path` leads to a string, wrap the JSON inside that string.


class Nest(NamedTuple):
    """Move the members of a payload into a new object under `key`, except those in `staying`."""

    path: JsonPath
    key: str
    staying: tuple[str, ...]


class InsertBeside(NamedTuple):
    """Add an item to an array, next to the one at `path`."""

    path: JsonPath
    value: object
    is_before: bool


class Unwrap(NamedTuple):
    """Replace a container with its child at `step`."""

    path: JsonPath
    step: str | int


class Dissolve(NamedTuple):
    """Replace an item of an array with the items of its own array at `key`."""

    path: JsonPath
    key: str


Change = Splice | RenameKey | SetValue | Remove | AddQuotes | Wrap | Nest | InsertBeside | Unwrap | Dissolve


class Fix(NamedTuple):
    """A repair. It is safe only if it is on the closed list in `docs/fixes.md`. No fix invents a figure."""

    title: str
    safe: bool
    changes: tuple[Change, ...]


def safe_fix(title: str, *changes: Change) -> Fix:
    return Fix(title, True, changes)


def unsafe_fix(title: str, *changes: Change) -> Fix:
    return Fix(title, False, changes)


class TextEdit(NamedTuple):
    start: int
    end: int
    text: str


class TextFix(NamedTuple):
    """A fix within one text, wherever that text may lie."""

    title: str
    safe: bool
    edits: tuple[TextEdit, ...]


def replacement(title: str, start: int, end: int, text: str, *, safe: bool) -> TextFix:
    return TextFix(title, safe, (TextEdit(start, end, text),))
