"""Repairs, said as changes to a payload's structure. `edits` turns them into changes to the text."""

from dataclasses import dataclass
from typing import NamedTuple

from dsh_lsp.model.places import JsonPath, Place


@dataclass(frozen=True, slots=True)
class Splice:
    """Replace a place with `text`, which is escaped as the place needs."""

    place: Place
    text: str


@dataclass(frozen=True, slots=True)
class RenameKey:
    path: JsonPath
    name: str


@dataclass(frozen=True, slots=True)
class SetValue:
    """Replace the value at `path`, or add it to its object."""

    path: JsonPath
    value: object


@dataclass(frozen=True, slots=True)
class Remove:
    path: JsonPath


@dataclass(frozen=True, slots=True)
class Wrap:
    """Put JSON text on both sides of a value, which keeps its own layout."""

    path: JsonPath
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Unwrap:
    """Replace a container with its child at `step`."""

    path: JsonPath
    step: str | int


@dataclass(frozen=True, slots=True)
class Dissolve:
    """Replace an item of an array with the items of its own array at `key`."""

    path: JsonPath
    key: str


Change = Splice | RenameKey | SetValue | Remove | Wrap | Unwrap | Dissolve


@dataclass(frozen=True, slots=True)
class Fix:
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
