"""Data in the shapes that chart libraries take."""

from collections.abc import Sequence
from typing import Any

from dsh_lsp.catalog.charts import CategoryChart, Heatmap
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.compiler.values import is_loop
from dsh_lsp.fixes.scene import Scene
from dsh_lsp.model.fixes import WRAPPED, Fix, Remove, RenameKey, SetValue, Wrap, safe_fix, unsafe_fix
from dsh_lsp.model.wording import codes
from dsh_lsp.syntax.javascript import parse_number

_DATA_KEYS = ("data", "series", "datasets", "items", "values", "slices")
_CATEGORY_KEYS = ("xKey", "xField", "x", "nameKey", "categoryKey", "labelKey")
_VALUE_KEYS = ("yKey", "yKeys", "yField", "y", "dataKey", "valueKey")
_GAP = ""  # A chart draws nothing for a value that is not a number.
_MOST_RECORDS = 100
_MOST_KEYS = 32


def _instead_of(node: CardNode, old: Sequence[str], new: dict[str, object], dropped: Sequence[str] = ()) -> Fix:
    removals = (Remove((*node.path, key)) for key in dict.fromkeys(old) if key in node.raw and key not in new)
    additions = (SetValue((*node.path, name), value) for name, value in new.items())
    title = f"rearrange the data as {codes(new, 'and')}" + (f", dropping {codes(dropped, 'and')}" if dropped else "")
    return unsafe_fix(title, *removals, *additions)


def _is_list_of(value: Any, item_type: type) -> bool:
    is_short_list = isinstance(value, list) and 0 < len(value) <= _MOST_RECORDS
    return is_short_list and all(type(item) is item_type and not is_loop(item) for item in value)


def _is_plotted(value: object) -> bool:
    return isinstance(value, float) or (isinstance(value, str) and "{=" in value)


def from_records(node: CardNode, key: str, scene: Scene) -> Fix | None:
    """Converts data that has one object for each category, such as `[{"month": "Jan", "sales": 3}]`."""
    if node.model is not CategoryChart or node.get("categories"):
        return None
    raw, involved = node.raw, [*_CATEGORY_KEYS, *_VALUE_KEYS, str(node.path_of("categories")[-1])]
    for source in (name for name in _DATA_KEYS if _is_list_of(raw.get(name), dict)):
        records, path = raw[source], (*node.path, source)
        names = list(dict.fromkeys(name for record in records for name in record))
        if len(names) > _MOST_KEYS or key not in (*involved, source, "categories", "series"):
            continue
        shared = [name for name in names if all(type(record.get(name)) in (str, float) for record in records)]
        named = [raw[name] for name in _CATEGORY_KEYS if raw.get(name) in shared]
        texts = [name for name in shared if not any(_is_plotted(record[name]) for record in records)]
        if (category := next(iter([*named, *texts, *shared]), None)) is None:
            continue
        if not (columns := [name for name in names if name != category and _holds_numbers(records, name)]):
            continue
        series = []
        for name in columns:
            cells = [((*path, index, name), record.get(name)) for index, record in enumerate(records)]
            values = [_GAP if value is None else scene.as_written(at, value) for at, value in cells]
            series.append(_series_name(node, name) | {"values": values})
        categories = [scene.text_of((*path, index, category), each[category]) for index, each in enumerate(records)]
        dropped = [name for name in names if name != category and name not in columns]
        return _instead_of(node, [source, *involved], {"categories": categories, "series": series}, dropped)
    return None


def _holds_numbers(records: list[dict[str, Any]], name: str) -> bool:
    """Whether this field of the records holds numbers. Some records may lack it, or have `null`."""
    given = [record[name] for record in records if record.get(name) is not None]
    return any(_is_plotted(value) or (isinstance(value, str) and parse_number(value) is not None) for value in given)


def _series_name(node: CardNode, column: str) -> dict[str, object]:
    described = node.raw["series"] if _is_list_of(node.raw.get("series"), dict) else []
    names = (each.get("name", each.get("label")) for each in described if column in each.values())
    name = next((name for name in names if isinstance(name, str)), column)
    return {} if name in ("value", "y") else {"name": name}


def from_other_series(node: CardNode, key: str, scene: Scene) -> Fix | None:
    """Converts bare numbers, `{"Sales": [1, 2]}`, or Chart.js's `{"labels": […], "datasets": […]}`."""
    source = next((name for name in ("series", *_DATA_KEYS) if name in node.raw), None)
    if node.model is not CategoryChart or source is None or key not in (source, "series", "categories"):
        return None
    data, path = node.raw[source], (*node.path, source)

    def member(name: str) -> object:
        return scene.as_written((*path, name), data[name])

    if isinstance(data, dict) and data.keys() >= {"labels", "datasets"}:
        dropped = [name for name in data if name not in ("labels", "datasets")]
        return _instead_of(node, [source], {"categories": member("labels"), "series": member("datasets")}, dropped)
    if key == "categories":
        return None
    if isinstance(data, list) and any(map(_is_plotted, data)) and all(_is_plotted(v) or v is None for v in data):
        renames = [RenameKey(path, "series")] if source != "series" else []
        return safe_fix("make it the `values` of one series", *renames, Wrap(path, [{"values": WRAPPED}]))
    if isinstance(data, dict) and _is_list_of([*data.values()], list) and not data.keys() & {"values", "data"}:
        return _instead_of(node, [source], {"series": [{"name": name, "values": member(name)} for name in data]})
    return None


def from_matrix(node: CardNode, key: str, scene: Scene) -> Fix | None:
    """Converts a heatmap that is given as a matrix of numbers, with the rows' names in a list beside it."""
    if node.model is not Heatmap:
        return None
    raw = node.raw
    cells = next((name for name in (*_DATA_KEYS, "matrix", "z", "rows") if _is_list_of(raw.get(name), list)), None)
    names = next((name for name in ("rows", "yLabels", "y", "rowLabels") if _is_list_of(raw.get(name), str)), None)
    if not (cells and names and key in (cells, names, "rows") and len(raw[cells]) == len(raw[names])):
        return None
    rows = [
        {"label": label, "values": scene.as_written((*node.path, cells, index), raw[cells][index])}
        for index, label in enumerate(raw[names])
    ]
    return _instead_of(node, [cells, names], {"rows": rows})
