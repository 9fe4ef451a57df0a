"""Running a card at its start and at the ends of its controls, to find the limits that it passes and the arrays
whose lengths do not match. Only the controls that can change how much work there is are moved."""

from collections.abc import Iterator, Mapping
from typing import Any

from dsh_lsp.catalog.values import Range
from dsh_lsp.catalog.values.additions import Dates
from dsh_lsp.compiler.structure import check_widths
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.growth import Growth
from dsh_lsp.formulas.program import templates_of
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import quoted, series
from dsh_lsp.semantics.code import Code, Reference
from dsh_lsp.semantics.rules import FORMULA_LIMIT
from dsh_lsp.semantics.steps import MAX_FIGURE_STEPS
from dsh_lsp.semantics.templates import Array
from dsh_lsp.semantics.values import Value, show
from dsh_lsp.semantics.views import MAX_ITEMS, MAX_VIEW_ITEMS, View, Viewer

_MOST_STEPS = MAX_FIGURE_STEPS  # No further state is tried once so many have been spent.
_STEPS_PER_ITEM = 20  # What an item of the view costs this check, beside a step.
_MOST_NAMED = 4
_SHORTEN = "give each recursion a case that ends it, and keep lists and loops short"

Changes = Mapping[str, Value]


def check_sizes(card: FormulaCard, settings: Settings) -> Iterator[Finding]:
    templates, growth = templates_of(card, settings), Growth(card)
    viewer = Viewer(card.machine())
    view = viewer.view(templates, {})
    found = list(_limits_passed(card, viewer, {}))
    yield from found or _mismatched_lengths(card, view["nodes"], viewer)
    if found:
        return
    nodes = templates["nodes"]
    growing = templates | {"nodes": Array([item for item in nodes.items if growth.is_in(item)], nodes.path)}
    spent = viewer.machine.steps
    for changes in _ends(card, growth.controls(growing)):
        viewer = Viewer(card.machine(changes))
        viewer.view(growing, {})
        yield from (found := list(_limits_passed(card, viewer, changes)))
        spent += viewer.machine.steps + _STEPS_PER_ITEM * (MAX_VIEW_ITEMS - viewer.items_left)
        if found or spent > _MOST_STEPS:
            return


def _ends(card: FormulaCard, names: list[str]) -> Iterator[Changes]:
    """Each control at each of its ends. All at their highest is the likeliest to pass a limit, so it comes first."""
    ends = {name: values for name in names if name in card.controls and (values := _ends_of(card, name))}
    states = [{name: values[-1] for name, values in ends.items()}]
    states += [{name: value} for name, values in ends.items() for value in values]
    states.append({name: values[0] for name, values in ends.items()})
    tried: list[Changes] = [{}]
    for state in states:
        if (changes := {name: value for name, value in state.items() if value != card.start[name]}) not in tried:
            tried.append(changes)
            yield changes


def _ends_of(card: FormulaCard, name: str) -> list[Value]:
    takes = card.controls[name].takes
    if isinstance(takes, Range):
        return [takes.closest(end) for end in (takes.low, takes.high) if end is not None]
    if isinstance(takes, Dates):
        return [end for end in (takes.low, takes.high) if end]
    return list(takes.samples(takes.default)) if takes.choices or takes.value_type is bool else []


def _limits_passed(card: FormulaCard, viewer: Viewer, changes: Changes) -> Iterator[Finding]:
    """A runaway formula is one finding, at the first figure that uses it."""
    values = [f"{name} = {quoted(v) if isinstance(v, str) else show(v)}" for name, v in changes.items()]
    when = f"with {series(values[:_MOST_NAMED], 'and')}, " if values else ""
    blamed: set[object] = set()
    for path, code, limit, is_own_fault in viewer.limits:
        if blamed and (path in blamed or not is_own_fault):
            continue
        causes = {path, *(each for each in card.reach(code.references) if _is_definition(card, each))}
        if blamed.isdisjoint(causes):
            yield FORMULA_LIMIT.at(_place_of(card, path, code), f"{when}this formula {limit}", _SHORTEN)
        blamed |= causes
    for path in dict.fromkeys(viewer.cuts[:1] if viewer.items_left < 0 else viewer.cuts) if not blamed else ():
        message = f"{when}this array has over {MAX_ITEMS} items"
        if viewer.items_left < 0:
            message = f"{when}the card's arrays have over {MAX_VIEW_ITEMS:,} items in all"
        help = "use a larger `step`, or end the loop sooner with `min`"
        yield FORMULA_LIMIT.at(Place(path, "key" if isinstance(path[-1], str) else "head"), message, help)


def _is_definition(card: FormulaCard, reference: Reference) -> bool:
    return reference.kind == "call" or (reference.kind == "name" and reference.name in card.lets)


def _place_of(card: FormulaCard, path: JsonPath, code: Code) -> Place:
    if site := card.sites_by_path.get(path):
        for embed, bound in zip(site.rich.embeds, card.bound(site), strict=True):
            if bound.code is code:
                return Place(path, "string", Span(embed.offset, embed.offset + len(embed.expression.text)))
    return Place(path, "value" if site else "head")


def _mismatched_lengths(card: FormulaCard, nodes: list[Any], viewer: Viewer) -> Iterator[Finding]:
    """An empty array is one whose formula has no value yet, as when a box starts empty."""
    for node in nodes_in(nodes):
        if node["kind"] == "table":
            rows, headers, words = node.get("rows", []), node.get("columns"), ("row", "cell", "column")
        elif node["kind"] == "chart" and "categories" in node:
            rows = [row.get("values") for row in node.get("series", []) + node.get("rows", []) if row]
            headers, words = node["categories"], ("row" if "rows" in node else "series", "value", "category")
        else:
            continue
        yield from check_widths([(viewer.origins[id(row)], row) for row in rows if row], headers, *words)


def nodes_in(views: list[Any]) -> Iterator[View]:
    """The nodes of a view, depth first."""
    for view in (view for view in views if isinstance(view, dict)):
        if "kind" in view:
            yield view
        if view.get("kind") != "table":
            for key in ("children", "columns", "tabs", "rows"):
                yield from nodes_in(view[key]) if isinstance(view.get(key), list) else ()
