"""Repairs, said as changes to a payload's structure. `edits` turns them into changes to the text."""

from typing import NamedTuple

from dsh_lsp.model.places import JsonPath, Place


class Splice(NamedTuple):
    """Replace a place with `text`, which is escaped as the place needs."""

    place: Place
    text: str


class RenameKey(NamedTuple):
    path: JsonPath
    name: str


class SetValue(NamedTuple):
    """Replace the value at `path`, or add it to its object."""

    path: JsonPath
    value: object


class Remove(NamedTuple):
    path: JsonPath


class Wrap(NamedTuple):
    """Put JSON text on both sides of a value, which keeps its own layout."""

    path: JsonPath
    before: str
    after: str


class Unwrap(NamedTuple):
    """Replace a container with its child at `step`."""

    path: JsonPath
    step: str | int


class Dissolve(NamedTuple):
    """Replace an item of an array with the items of its own array at `key`."""

    path: JsonPath
    key: str


Change = Splice | RenameKey | SetValue | Remove | Wrap | Unwrap | Dissolve


class Fix(NamedTuple):
    """A safe fix keeps what the author plainly meant and drops no content."""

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


def replacement(title: str, start: int, end: int, text: str, *, safe: bool = True) -> TextFix:
    return TextFix(title, safe, (TextEdit(start, end, text),))
