"""A table's row that is written as an object: its cells are matched to the columns by their keys."""

import re
from typing import Any

from dsh_lsp.compiler.checked import Fields
from dsh_lsp.compiler.values import is_loop
from dsh_lsp.fixes.scene import Scene
from dsh_lsp.model.fixes import Fix, SetValue
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import codes, folded

_COLUMN_KEYS = ("key", "dataIndex", "field", "id", "accessor", "name", "label", "title", "header")
_UNIT = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]\s*\Z")
_MOST_KEYS = 32


def row_as_cells(table: Fields, path: JsonPath, row: dict[str, Any], scene: Scene) -> Fix | None:
    columns = table.written("columns")
    # The keys are taken in the order of the first row, so that every row is matched in the same way.
    rows = (_row_inside_loops(each) for each in table.written("rows"))
    keys = list(dict.fromkeys(key for each in rows if isinstance(each, dict) for key in each))
    if not isinstance(columns, list) or any(map(is_loop, columns)) or max(len(columns), len(keys)) > _MOST_KEYS:
        return None
    headers = [_header_of(column) for column in columns]
    matched = _by_name(headers, keys)
    spare_keys = [key for key in keys if key not in matched]
    is_guess = bool(spare_keys) and None in matched
    if is_guess and len(spare_keys) != matched.count(None):
        return None
    in_order = iter(spare_keys)
    sources = [next(in_order, None) if key is None else key for key in matched]
    cells = [_cell((*path, key), row[key], scene) if key is not None and key in row else "" for key in sources]
    dropped = [key for key in row if key not in sources]
    title = "make it an array of cells" + (f", dropping {codes(dropped, 'and')}" if dropped else "")
    is_safe = bool(row) and not (is_guess or dropped or scene.request.document.has_duplicate_keys)
    return Fix(title, is_safe, (SetValue(path, cells),)) if len(dropped) < len(row) else None


def _row_inside_loops(row: Any) -> Any:
    while is_loop(row):
        row = row["each"]
    return row


def _header_of(column: object) -> str:
    if isinstance(column, dict):
        column = next((column[key] for key in _COLUMN_KEYS if key in column), None)
    return column[:200] if isinstance(column, str) else ""


def _by_name(headers: list[str], keys: list[str]) -> list[str | None]:
    """For each column the one key that names it, as it stands or without a unit such as `($)`."""
    matched: list[str | None] = []
    bare = [folded(_UNIT.sub("", header)) for header in headers]
    for header, name in zip(headers, bare, strict=True):
        named = [key for key in keys if folded(key) == folded(header)]
        if not named and bare.count(name) == 1:
            named = [key for key in keys if folded(key) == name]
        matched.append(named[0] if len(named) == 1 and named[0] not in matched else None)
    return matched


def _cell(path: JsonPath, value: object, scene: Scene) -> object:
    if isinstance(value, dict | list):
        return scene.as_written(path, value)
    return "" if value is None else scene.text_of(path, value)
