"""A `cordis.patch.yml`, read and applied as DSH does it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from dsh_lsp.model.errors import DshError

Row = dict[Any, Any]
UNKNOWN = object()
"""Stands for a tagged value, such as `!!js …`, which is never evaluated."""

# DSH uses js-yaml's JSON schema: `yes`, `1:30` and dates are text, `010` is ten, and `<<` merges nothing.
_PLAIN_VALUES = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(?:0b[01]+|0o[0-7]+|0x[0-9a-fA-F]+|[0-9]+)",
    "float": r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|\.(?:inf|Inf|INF))|\.(?:nan|NaN|NAN)",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012 (this is how PyYAML takes another schema)

    def construct_yaml_int(self, node: yaml.ScalarNode) -> int:
        return int(node.value, 0 if re.search("[box]", node.value) else 10)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key is repeated", problem_mark=node.start_mark)
        return mapping


for _type, _pattern in _PLAIN_VALUES.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_type}", re.compile(rf"(?:{_pattern})\Z"), None)
_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_yaml_int)
_Loader.add_multi_constructor("", lambda loader, tag, node: UNKNOWN)


def with_spaces_for_tabs(text: str) -> str:
    """Replaces the tabs between tokens, which YAML allows but PyYAML does not. Offsets stay the same."""
    return re.sub(r"(?m)(?<=\S)[ \t]+|^[ \t]+(?=#|\r?$)", lambda blanks: " " * len(blanks[0]), text)


def read_patches(text: str, name: object) -> list[Row]:
    try:
        patches = yaml.load(with_spaces_for_tabs(text), _Loader) or []
    except yaml.MarkedYAMLError as error:
        where = f" (see line {error.problem_mark.line + 1})" if error.problem_mark else ""
        raise DshError(f"{name} is not valid YAML: {error.problem}{where}") from error
    # PyYAML raises built-in errors too, as for `!!bool x`.
    except (yaml.YAMLError, RecursionError, ValueError, KeyError, AttributeError) as error:
        raise DshError(f"{name} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(patches, list):
        raise DshError(f"{name} must be a YAML list of patches")
    return _rows_in(patches)


def running_rows(base: list[Row], patches: list[Row]) -> list[Row]:
    """Returns the rows that DSH starts, in order, once it has applied the patches. This modifies its arguments."""
    rows, by_id = list(base), _by_id(base)
    for patch in patches:
        row_id = patch.get("id")
        target = by_id.get(row_id) if isinstance(row_id, str) else None
        if patch.get("insert") is not None:
            inserted = _rows_in(patch["insert"])
            if target is None:  # An unknown id is assumed to name a group in another patch file.
                rows += inserted
            elif target.get("group"):
                target["config"] = _rows_in(target.get("config")) + inserted
            else:
                continue
            by_id |= _by_id(inserted)
        elif target is None:
            rows += _rows_in(patch.get("config"))  # Only a group has rows as its config.
        elif not patch.get("name") or patch["name"] == target.get("name"):
            target |= {key: value for key, value in patch.items() if key != "name"}  # `config` is replaced, not merged.
    return list(_with_members(rows, set(), only_running=True))


def every_row(patches: list[Row]) -> Iterator[Row]:
    """The rows that the patches insert, running or not, and the patches themselves, which may name a row."""
    return _with_members([row for patch in patches for row in [patch, *_rows_in(patch.get("insert"))]], set())


def _rows_in(value: object) -> list[Row]:
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def _by_id(rows: list[Row]) -> dict[str, Row]:
    return {row["id"]: row for row in _with_members(rows, set()) if isinstance(row.get("id"), str)}


def _with_members(rows: Iterable[Row], seen: set[int], *, only_running: bool = False) -> Iterator[Row]:
    """Yields the rows and the members of their groups, each once.

    Through YAML's aliases a group can hold a row many times, or even itself.
    """
    for row in rows:
        is_disabled = row.get("disabled") and row["disabled"] is not UNKNOWN
        if id(row) in seen or (only_running and is_disabled):
            continue
        seen.add(id(row))
        yield row
        if row.get("group"):
            yield from _with_members(_rows_in(row.get("config")), seen, only_running=only_running)
