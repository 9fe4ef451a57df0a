"""Which model a node is checked against. A wrong `kind` or `chart` is reported, then read as what was meant."""

from typing import Any, NamedTuple

from dsh_lsp.catalog.card import INSTEAD_OF_KINDS, KIND_NAMES, KINDS, NODES
from dsh_lsp.catalog.charts import CHART_TYPES, CHARTS, CategoryChart, Chart, Heatmap, ScatterChart
from dsh_lsp.catalog.fields import record_of
from dsh_lsp.catalog.node import Node
from dsh_lsp.catalog.shapes import OneOf, describe_value
from dsh_lsp.compiler.keys import MISSING_FIELD
from dsh_lsp.compiler.values import INVALID_VALUE, WRONG_TYPE
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.fixes import Change, RenameKey, SetValue, safe_fix
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code, codes, folded, nearest
from dsh_lsp.syntax.json_tree import BROKEN

UNKNOWN_KIND = Rule(
    "unknown-kind",
    "error",
    f"A node's `kind` is not one of the {len(NODES)} that the host knows.",
    wrong=example('{"kind": "code", "code": "make test"}'),
    right=example('{"kind": "codeblock", "code": "make test"}'),
)


class Identity(NamedTuple):
    model: type[Node]  # `Node` itself if the kind is not known.
    settled: dict[str, str]  # The fields dealt with here, and the keys that they are written under.
    findings: list[Finding]


def model_of(raw: dict[str, Any]) -> type[Node]:
    """The model that the walk checks this node against: `Node` itself if the kind is not known."""
    return identify(raw, (), guess=True).model


def identify(raw: dict[str, Any], path: JsonPath, *, guess: bool) -> Identity:
    kind = raw.get("kind")
    if isinstance(kind, str) and kind in NODES and kind != "chart":
        return Identity(NODES[kind], {"kind": "kind"}, [])
    findings: list[Finding] = []
    key = next((key for key in ("kind", *KIND_NAMES) if key in raw), "kind")
    if chart := _chart_as_kind(raw, key):
        changes: list[Change] = [SetValue((*path, key), "chart"), SetValue((*path, "chart"), chart)]
        changes += [RenameKey((*path, key), "kind")] if key != "kind" else []
        fix = safe_fix(f'write `"kind": "chart", "chart": "{chart}"`', *changes)
        message = f"there is no kind {code(raw[key])}"
        findings.append(UNKNOWN_KIND.at((*path, key), message, fix=fix, path=(*path, "kind")))
        return Identity(CHARTS[chart], {"kind": key, "chart": "chart"}, findings)
    kind = _read(raw, path, "kind", key, KINDS, findings, guess)
    if kind != "chart":
        return Identity(NODES[kind] if kind else Node, {"kind": key}, findings)
    chart_keys = ("chart", *record_of(Chart).fields["chart"].also)
    chart_key = next((name for name in chart_keys if name in raw and name != key), "chart")
    chart = _read(raw, path, "chart", chart_key, CHART_TYPES, findings, guess)
    return Identity(CHARTS[chart] if chart else _chart_by_fields(raw), {"kind": key, "chart": chart_key}, findings)


def _chart_as_kind(raw: dict[str, Any], key: str) -> str | None:
    """`"kind": "bar"` and `"kind": "barChart"`."""
    word = raw.get(key)
    if not isinstance(word, str) or "chart" in raw or not raw.keys() & {"series", "datasets", "categories", "data"}:
        return None
    return CHART_TYPES.meant_by(folded(word).removesuffix("chart"))


def _chart_by_fields(raw: dict[str, Any]) -> type[Chart]:
    if "rows" in raw:
        return Heatmap
    return ScatterChart if "categories" not in raw and "labels" not in raw else CategoryChart


def _read(
    raw: dict[str, Any], path: JsonPath, name: str, key: str, shape: OneOf, findings: list[Finding], guess: bool
) -> str | None:
    """The value of field `name`, which is written under `key`."""
    if key == name and isinstance(value := raw.get(key), str) and value in shape.values:
        return value
    noun, allowed = ("node", "the kinds are ") if name == "kind" else ("chart", "the types are ")
    allowed += codes(shape.values, "and", most=len(NODES)) if guess else "in the reference"
    if key not in raw:
        findings.append(MISSING_FIELD.at((*path, name), f"a {noun} needs {code(name)}", allowed))
        return None
    value, value_path = raw[key], (*path, key)
    if key != name:
        fix = safe_fix(f"rename it to {code(name)}", RenameKey(value_path, name))
        message = f"a {noun} needs {code(name)}, and has no field {code(key)}"
        findings.append(MISSING_FIELD.at(Place(value_path, "key"), message, fix=fix, path=(*path, name)))
    if not isinstance(value, str):
        if value is not BROKEN:
            findings.append(
                WRONG_TYPE.at(value_path, f"{code(key)} must be a string, not {describe_value(value)}", allowed)
            )
        return None
    if value in shape.values:
        return value
    advice = next((text for words, text in INSTEAD_OF_KINDS.items() if folded(value) in words.lower().split()), None)
    meant = (shape.meant_by(value) or (None if advice else nearest(value, shape.values))) if guess else None
    rule, what = (UNKNOWN_KIND, "kind") if name == "kind" else (INVALID_VALUE, "chart type")
    repair = safe_fix(f"write {code(meant)}", SetValue(value_path, meant)) if meant else None
    help = repair.title if repair else advice or allowed
    findings.append(
        rule.at(value_path, f"there is no {what} {code(value) if value else 'without a name'}", help, repair)
    )
    return meant
