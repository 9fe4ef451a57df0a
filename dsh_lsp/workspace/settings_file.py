"""The keys of a settings file, and their validation. Flags and editor settings use the same keys."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dsh_lsp.analysis.rules import all_rules
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import Level
from dsh_lsp.model.wording import code, codes, nearest
from dsh_lsp.workspace.patterns import is_pattern

_PATTERNS = "a list of patterns, written as in `.gitignore`"
_TABLES = ("rules", "per-file-ignores")
_PATH = r"^[^\x00]*$"  # No system takes a null character.


class SettingsFile(BaseModel):
    """The schema of a settings file. Each field's description says what the key takes."""

    model_config = ConfigDict(strict=True, alias_generator=lambda name: name.replace("_", "-"), defer_build=True)

    image_hosts: list[str] = Field([], description="a list of host names")
    allow_http_images: bool = Field(False, description="true or false")
    language: Literal["zh", "en"] = Field("zh", description='"zh" or "en"')
    max_replies: Annotated[int, Field(ge=1, le=3)] = Field(3, description="1, 2 or 3")
    choice_language: Literal["ru", "en", "zh"] = Field("ru", description='"ru", "en" or "zh"')
    host_config: str = Field("", pattern=_PATH, description="the path of a `cordis.patch.yml`")
    compile_on_save: bool = Field(False, description="true or false")
    out_dir: str = Field("", pattern=_PATH, description="the path of a folder")
    include: list[str] = Field([], description=_PATTERNS)
    exclude: list[str] = Field([], description=_PATTERNS)
    rules: dict[str, Level] = Field({}, description='a table of rule codes, each "off", "hint", "warning" or "error"')
    per_file_ignores: dict[str, list[str]] = Field(
        {}, description="a table of patterns, each with a list of rule codes"
    )


@cache
def _takes() -> dict[str, str]:
    return {name.replace("_", "-"): field.description or "" for name, field in SettingsFile.model_fields.items()}


def from_editor(given: object, *, may_be_for_others: bool = False) -> dict[str, Any]:
    """Converts an editor's settings to our keys.

    Editors use camelCase, send null for what is not set, and add keys of their own.
    """
    table = given.get("dsh-lsp", given) if isinstance(given, dict) else None
    items = table.items() if isinstance(table, dict) else ()
    spelled = {re.sub("_|(?<=[a-z])(?=[A-Z])", "-", key).lower(): value for key, value in items if value is not None}
    if may_be_for_others and table is given:  # Some clients send every server's settings to each.
        return {key: value for key, value in spelled.items() if key in _takes()}
    return {key: value for key, value in spelled.items() if key not in ("server-path", "trace")}


def validate(table: Mapping[str, Any], origin: object) -> None:
    if table and (fault := next(_faults(table), None)):
        raise DshError(f"{origin}: {fault}")


def without_mistakes(table: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that are valid by themselves. A table such as `rules` keeps its valid entries."""

    def is_valid(key: str, value: object) -> bool:
        return next(_faults({key: value}), None) is None

    tables = {
        key: {name: entry for name, entry in table[key].items() if is_valid(key, {name: entry})}
        for key in _TABLES
        if isinstance(table.get(key), dict)
    }
    return {key: value for key, value in {**table, **tables}.items() if is_valid(key, value)}


def _faults(table: Mapping[str, Any]) -> Iterator[str]:
    for key in table:
        if key not in _takes():
            yield f"there is no setting {code(key)}; {_suggestion(key, _takes())}"
    try:
        checked = SettingsFile.model_validate(table)
    except ValidationError as error:
        key, entry = (str(step) for step in (*error.errors()[0]["loc"], "")[:2])
        if isinstance(table[key], dict) and entry in _takes():
            yield f"{code(entry)} is inside [{key}]; move it above the first table"
        yield f"{code(key)} must be {_takes()[key]}" + (f"; see {code(entry)}" if key in _TABLES and entry else "")
        return
    ignored = [(name, "off") for names in checked.per_file_ignores.values() for name in names]
    for name, level in [*checked.rules.items(), *ignored]:
        if name not in all_rules():
            yield f"there is no rule {code(name)}; {_suggestion(name, all_rules())}"
        elif all_rules()[name].severity == "error" and level != "error":
            yield f"{code(name)} cannot be turned down, because the host refuses such a payload"
    for pattern in [*checked.include, *checked.exclude, *checked.per_file_ignores]:
        if not is_pattern(pattern):
            yield f"{code(pattern)} is not a pattern as in `.gitignore`"


def _suggestion(word: str, known: Iterable[str]) -> str:
    return f"did you mean {code(near)}?" if (near := nearest(word, known)) else f"there are {codes(known, 'and')}"
