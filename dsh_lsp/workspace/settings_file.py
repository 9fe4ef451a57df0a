"""The keys of a settings file, and their validation. Flags and editor settings use the same keys."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dsh_lsp.analysis.rules import all_rules
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import Level
from dsh_lsp.model.wording import code, codes, nearest
from dsh_lsp.workspace.files import read_text

_PATTERNS = "a list of patterns, written as in `.gitignore`"


class SettingsFile(BaseModel):
    """Each description says what the key takes."""

    model_config = ConfigDict(strict=True, alias_generator=lambda name: name.replace("_", "-"), defer_build=True)

    image_hosts: list[str] = Field([], description="a list of host names")
    allow_http_images: bool = Field(False, description="true or false")
    language: Literal["zh", "en"] = Field("zh", description='"zh" or "en"')
    max_replies: Annotated[int, Field(ge=1, le=3)] = Field(3, description="1, 2 or 3")
    choice_language: Literal["ru", "en", "zh"] = Field("ru", description='"ru", "en" or "zh"')
    host_config: str = Field("", description="the path of a `cordis.patch.yml`")
    compile_on_save: bool = Field(False, description="true or false")
    out_dir: str = Field("", description="the path of a folder")
    include: list[str] = Field([], description=_PATTERNS)
    exclude: list[str] = Field([], description=_PATTERNS)
    rules: dict[str, Level] = Field({}, description='a table of rule codes, each "off", "hint", "warning" or "error"')
    per_file_ignores: dict[str, list[str]] = Field(
        {}, description="a table of patterns, each with a list of rule codes"
    )


@cache
def _takes() -> dict[str, str]:
    return {field.alias or name: field.description or "" for name, field in SettingsFile.model_fields.items()}


def read_table(path: Path) -> dict[str, Any] | None:
    """Our table in a TOML file; None for a `pyproject.toml` that has none."""
    import tomllib

    text = read_text(path).removeprefix("\ufeff")
    if path.name == "pyproject.toml" and "dsh-lsp" not in text:
        return None
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DshError(f"{path} is not valid TOML: {error}") from error
    if path.name != "pyproject.toml":
        return table
    ours = tools.get("dsh-lsp") if isinstance(tools := table.get("tool"), dict) else None
    return ours if isinstance(ours, dict) else None


def from_editor(given: object, *, may_be_for_others: bool = False) -> dict[str, Any]:
    """Editors spell keys in camelCase, send null for what is not set, and have a few keys of their own."""
    table = given.get("dsh-lsp", given) if isinstance(given, dict) else None
    items = table.items() if isinstance(table, dict) else ()
    spelled = {re.sub("_|(?<=[a-z])(?=[A-Z])", "-", key).lower(): value for key, value in items if value is not None}
    if may_be_for_others and table is given:  # Some clients send every server's settings to each.
        return {key: value for key, value in spelled.items() if key in _takes()}
    return {key: value for key, value in spelled.items() if key not in ("server-path", "trace")}


def validate(table: Mapping[str, Any], origin: object) -> None:
    for key in table:
        if key not in _takes():
            raise DshError(f"{origin}: there is no setting {code(key)}; {_suggestion(key, _takes())}")
    try:
        checked = SettingsFile.model_validate(table)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        raise DshError(f"{origin}: {code(key)} must be {_takes()[key]}") from error
    ignored = [(name, "off") for names in checked.per_file_ignores.values() for name in names]
    check_levels([*checked.rules.items(), *ignored], origin)


def check_levels(levels: Iterable[tuple[str, str]], origin: object) -> None:
    for name, level in levels:
        if name not in all_rules():
            raise DshError(f"{origin}: there is no rule {code(name)}; {_suggestion(name, all_rules())}")
        if all_rules()[name].severity == "error" and level != "error":
            raise DshError(f"{origin}: {code(name)} cannot be turned down, because the host refuses such a payload")


def _suggestion(word: str, known: Iterable[str]) -> str:
    return f"did you mean {code(near)}?" if (near := nearest(word, known)) else f"there are {codes(known, 'and')}"
