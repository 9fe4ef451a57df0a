"""Checking what callers pass, so that misuse raises `DshError` and names the argument."""

import json
import os
from collections.abc import Collection, Mapping
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from dsh_lsp.analysis.tools import BY_CALL
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import AcceptedWarning, Settings
from dsh_lsp.model.wording import code, codes
from dsh_lsp.runtime.outcome import ReaderInput
from dsh_lsp.sources.forms import FORMS, Form
from dsh_lsp.syntax.dates import parse_date
from dsh_lsp.workspace.settings_file import validate

_A_DATE = "a date such as `2027-03-12`"


def require(name: str, is_met: bool, expected: str, given: object) -> None:
    if not is_met:
        found = code(given) if isinstance(given, str) else "None" if given is None else code(type(given).__name__)
        raise DshError(f"{code(name)} must be {expected}, not {found}")


def text_of(source: object) -> str:
    require("source", not isinstance(source, bytes | bytearray), "text or a parsed value", source)
    try:
        return source if isinstance(source, str) else json.dumps(source, ensure_ascii=False, default=_as_dict)
    except (TypeError, ValueError, RecursionError) as error:
        raise DshError(f"the value cannot be written as JSON: {error}") from error


def _as_dict(value: object) -> dict[object, object]:
    if not isinstance(value, Mapping):
        raise TypeError(f"it holds a {code(type(value).__name__)}")
    return dict(value)


def checked_tool(tool: str | None) -> str | None:
    require("tool", tool in (None, *BY_CALL), codes(BY_CALL), tool)
    return tool


def checked_path(path: str | os.PathLike[str]) -> Path:
    require("path", isinstance(path, str | os.PathLike) and "\0" not in str(path), "a path", path)
    return Path(os.fsdecode(path))


def checked_form(name: str) -> Form:
    require("form", name in tuple(FORMS), codes(FORMS), name)
    return FORMS[name]


def checked_settings(settings: Settings | None) -> Settings:
    if settings is None:
        return Settings()
    require("settings", isinstance(settings, Settings), "a `dsh_lsp.Settings`", settings)
    table = {field.name.replace("_", "-"): _as_in_toml(getattr(settings, field.name)) for field in fields(Settings)}
    accepted = table.pop("accepted")
    are_entries = isinstance(accepted, list) and all(map(_is_entry, accepted))
    require("accepted", are_entries, "a list of `dsh_lsp.AcceptedWarning`", settings.accepted)
    today = table.pop("today")
    require("today", today is None or (isinstance(today, str) and bool(parse_date(today))), _A_DATE, today)
    validate(table, "Settings")
    return settings


def _as_in_toml(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Collection) and not isinstance(value, str) else value


def _is_entry(entry: object) -> bool:
    return isinstance(entry, AcceptedWarning) and all(isinstance(part, str) for part in astuple(entry))


def checked_input(values: Any, note: Any, pick: Any, answers: Any) -> ReaderInput:
    """Checks only the types of a reader's input. The payload's tool judges the values."""
    for name, given in (("values", values), ("answers", answers)):
        is_by_id = given is None or (isinstance(given, Mapping) and all(isinstance(key, str) for key in given))
        require(name, is_by_id, "a mapping whose keys are ids", given)
    for key, value in (values or {}).items():
        is_list = isinstance(value, list | tuple) and all(_is_writable(each) or _is_row(each) for each in value)
        is_value = is_list or value is None or isinstance(value, str | int | float)
        require(key, is_value, "text, a number, a boolean, or a list of options or rows", value)
    require("note", isinstance(note, str), "text", note)
    require("pick", pick is None or (type(pick) is int and _is_writable(pick)), "the number of a row", pick)
    return ReaderInput(values or {}, note, pick, json.loads(text_of(answers or {})))


def _is_row(row: object) -> bool:
    return isinstance(row, dict) and all(
        isinstance(key, str) and (value is None or _is_writable(value)) for key, value in row.items()
    )


def _is_writable(value: object) -> bool:
    """Whether the value can be written as text. Python refuses to write a very long integer, even into a message."""
    return isinstance(value, str | float) or (isinstance(value, int) and value.bit_length() < 1024)
