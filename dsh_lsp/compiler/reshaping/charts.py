"""Data in the shapes that chart libraries take."""

from typing import Any

from dsh_lsp.catalog.charts import CategoryChart, Heatmap
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.model.fixes import Fix, Remove, RenameKey, SetValue, Wrap, safe_fix, unsafe_fix
from dsh_lsp.syntax.json_writer import text_of

_DATA_KEYS = ("data", "series", "datasets", "items", "values", "slices")
_CATEGORY_KEYS = ("xKey", "xField", "x", "nameKey", "categoryKey", "labelKey")
_VALUE_KEYS = ("yKey", "yKeys", "yField", "y", "dataKey", "valueKey")


def _instead_of(node: CardNode, old: list[str], **new: object) -> Fix:
    removals = (Remove((*node.path, key)) for key in dict.fromkeys(old) if key in node.raw and key not in new)
    additions = (SetValue((*node.path, name), value) for name, value in new.items())
    return unsafe_fix(f"rearrange the data as `{'` and `'.join(new)}`", *removals, *additions)


def _is_list_of(value: Any, *types: type) -> bool:
    return isinstance(value, list) and bool(value) and all(type(item) in types for item in value)


def _is_plotted(value: object) -> bool:
    return isinstance(value, float) or (isinstance(value, str) and "{=" in value)


def from_records(card: Card, node: CardNode, key: str) -> Fix | None:
    """One object for each category: `[{"month": "Jan", "sales": 3}]`."""
    if node.model is not CategoryChart or node.get("categories"):
        return None
    raw, involved = node.raw, [*_CATEGORY_KEYS, *_VALUE_KEYS, str(node.path_of("categories")[-1])]
    for source in (name for name in _DATA_KEYS if _is_list_of(raw.get(name), dict)):
        records = raw[source]
        shared = [name for name in records[0] if all(type(each.get(name)) in (str, float) for each in records)]
        numeric = [name for name in shared if all(_is_plotted(each[name]) for each in records)]
        named = [raw.get(name) for name in _CATEGORY_KEYS if raw.get(name) in shared]
        category = next(iter([*named, *(name for name in shared if name not in numeric), *shared[:1]]), None)
        columns = [name for name in numeric if name != category]
        if columns and key in (*involved, source, "categories", "series"):
            series = [_series_name(node, name) | {"values": [each[name] for each in records]} for name in columns]
            categories = [text_of(each[category]) for each in records]
            return _instead_of(node, [source, *involved], categories=categories, series=series)
    return None


def _series_name(node: CardNode, column: str) -> dict[str, object]:
    described = node.raw["series"] if _is_list_of(node.raw.get("series"), dict) else []
    names = (each.get("name", each.get("label")) for each in described if column in each.values())
    name = next(filter(None, names), column)
    return {} if name in ("value", "y") else {"name": name}


def from_other_series(card: Card, node: CardNode, key: str) -> Fix | None:
    """Bare numbers, `{"Sales": [1, 2]}`, or Chart.js's `{"labels": […], "datasets": […]}`."""
    source = next((name for name in ("series", *_DATA_KEYS) if name in node.raw), None)
    if node.model is not CategoryChart or source is None or key not in (source, "series", "categories"):
        return None
    data, path = node.raw[source], (*node.path, source)
    if isinstance(data, dict) and data.keys() >= {"labels", "datasets"}:
        return _instead_of(node, [source], categories=data["labels"], series=data["datasets"])
    if key == "categories":
        return None
    if isinstance(data, list) and data and all(map(_is_plotted, data)):
        renames = [RenameKey(path, "series")] if source != "series" else []
        return safe_fix("make it the `values` of one series", *renames, Wrap(path, '[{"values": ', "}]"))
    if isinstance(data, dict) and _is_list_of([*data.values()], list) and not data.keys() & {"values", "data"}:
        return _instead_of(node, [source], series=[{"name": name, "values": values} for name, values in data.items()])
    return None


def from_matrix(card: Card, node: CardNode, key: str) -> Fix | None:
    """A heatmap's numbers, with the rows' names in a list beside them."""
    if node.model is not Heatmap:
        return None
    raw = node.raw
    cells = next((name for name in (*_DATA_KEYS, "matrix", "z", "rows") if _is_list_of(raw.get(name), list)), None)
    names = next((name for name in ("rows", "yLabels", "y", "rowLabels") if _is_list_of(raw.get(name), str)), None)
    if not (cells and names and key in (cells, names, "rows") and len(raw[cells]) == len(raw[names])):
        return None
    rows = [{"label": label, "values": values} for label, values in zip(raw[names], raw[cells], strict=True)]
    return _instead_of(node, [cells, names], rows=rows)
