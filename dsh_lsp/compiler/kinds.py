"""Which model a node is checked against. A wrong `kind` or `chart` is reported, then read as what was meant."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from dsh_lsp.catalog.card import INSTEAD_OF_KINDS, KIND_NAMES, KINDS, NODES
from dsh_lsp.catalog.charts import CHART_TYPES, CHARTS, CategoryChart, Chart, Heatmap, ScatterChart
from dsh_lsp.catalog.fields import record_of
from dsh_lsp.catalog.node import Node
from dsh_lsp.catalog.shapes import OneOf, describe_value
from dsh_lsp.compiler.facts import ChartAsKind, KindUnderOtherKey, UnknownKind
from dsh_lsp.compiler.keys import MISSING_FIELD
from dsh_lsp.compiler.values import INVALID_VALUE, WRONG_TYPE
from dsh_lsp.model.findings import Finding, Rule, example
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
    settled: dict[str, str]  # Maps `kind` and `chart`, once they are dealt with, to the keys that the author used.
    findings: list[Finding]


def model_of(raw: dict[str, Any], added: Mapping[str, type[Node]] | None = None) -> type[Node]:
    """The model that the walk checks this node against: `Node` itself if the kind is not known."""
    return identify(raw, (), added or {}, is_forgiving=True).model


def identify(raw: dict[str, Any], path: JsonPath, added: Mapping[str, type[Node]], *, is_forgiving: bool) -> Identity:
    """Finds the model of a node. `added` has the kinds that the card may use besides the host's."""
    kind = raw.get("kind")
    if isinstance(kind, str) and kind in NODES and kind != "chart":
        return Identity(NODES[kind], {"kind": "kind"}, [])
    key = next((key for key in ("kind", *KIND_NAMES) if key in raw), "kind")
    if chart := _chart_as_kind(raw, key):
        message = f"there is no kind {code(raw[key])}"
        finding = UNKNOWN_KIND.at((*path, key), message, path=(*path, "kind"), fact=ChartAsKind(chart))
        return Identity(CHARTS[chart], {"kind": key, "chart": "chart"}, [finding])
    kinds = OneOf({**KINDS.values, **{name: model.also for name, model in added.items()}}) if added else KINDS
    kind, findings = _read(raw, path, "kind", key, kinds, is_forgiving)
    if kind != "chart":
        return Identity(added.get(kind) or NODES[kind] if kind else Node, {"kind": key}, findings)
    chart_keys = ("chart", *record_of(Chart).fields["chart"].also)
    chart_key = next((name for name in chart_keys if name in raw and name != key), "chart")
    chart, more = _read(raw, path, "chart", chart_key, CHART_TYPES, is_forgiving)
    model = CHARTS[chart] if chart else _chart_by_fields(raw)
    return Identity(model, {"kind": key, "chart": chart_key}, findings + more)


def _chart_as_kind(raw: dict[str, Any], key: str) -> str | None:
    """Returns the type of chart that was written as the kind, as in `"kind": "bar"` or `"kind": "barChart"`."""
    word = raw.get(key)
    if not isinstance(word, str) or "chart" in raw or not raw.keys() & {"series", "datasets", "categories", "data"}:
        return None
    return CHART_TYPES.meant_by(folded(word).removesuffix("chart"))


def _chart_by_fields(raw: dict[str, Any]) -> type[Chart]:
    if "rows" in raw:
        return Heatmap
    return ScatterChart if "categories" not in raw and "labels" not in raw else CategoryChart


def _read(
    raw: dict[str, Any], path: JsonPath, name: str, key: str, shape: OneOf, is_forgiving: bool
) -> tuple[str | None, list[Finding]]:
    """The value of `kind` or `chart`, which is written under `key`, and what is wrong with it."""
    noun = "node" if name == "kind" else "chart"
    if key not in raw:
        return None, [MISSING_FIELD.at((*path, name), f"a {noun} needs {code(name)}", _allowed(name, shape))]
    value, place, findings = raw[key], Place((*path, key)), []
    if key != name:
        message, fact = f"a {noun} needs {code(name)}, and has no field {code(key)}", KindUnderOtherKey(name)
        findings.append(MISSING_FIELD.at(place._replace(part="key"), message, path=(*path, name), fact=fact))
    if not isinstance(value, str):
        message = f"{code(key)} must be a string, not {describe_value(value)}"
        return None, findings if value is BROKEN else [*findings, WRONG_TYPE.at(place, message, _allowed(name, shape))]
    if value in shape.values:
        return value, findings
    advice = next((text for words, text in INSTEAD_OF_KINDS.items() if folded(value) in words.lower().split()), None)
    meant = shape.meant_by(value) or (nearest(value, shape.values) if is_forgiving and not advice else None)
    rule, what = (UNKNOWN_KIND, "kind") if name == "kind" else (INVALID_VALUE, "chart type")
    message = f"there is no {what} {code(value) if value else 'without a name'}"
    if meant:
        return meant, [*findings, rule.at(place, message, fact=UnknownKind(name, value, meant))]
    return None, [*findings, rule.at(place, message, advice or _allowed(name, shape))]


def _allowed(name: str, shape: OneOf) -> str:
    return f"the {'kinds' if name == 'kind' else 'types'} are {_listed(tuple(shape.values))}"


@cache
def _listed(words: tuple[str, ...]) -> str:
    return codes(words, "and", most=len(words))
