"""Fields that say, in another library's way, what a card says with another kind or other fields."""

import re

from dsh_lsp.catalog.fields import ListOf
from dsh_lsp.catalog.shapes import is_identifier
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.model.fixes import Change, Fix, Remove, RenameKey, SetValue, unsafe_fix
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.rewrites import grouped

_NAME_IN_STATE = re.compile(r"(?:\{[={]\s*)?(?:\$|state\.)?(\w+)(?:\s*\}\}?)?")


def other_kind(card: Card, node: CardNode, key: str) -> Fix | None:
    raw, kind, removals = node.raw, None, []
    if node.choices and node.kind != "checklist" and re.search("(?i)multi", key) and raw.get(key) is True:
        kind, removals = "checklist", [Remove((*node.path, key))]
    elif node.kind in ("checkbox", "switch") and key in ("options", "items"):
        kind = "checklist"
    elif node.kind == "columns" and "children" in raw and isinstance(raw.get("columns"), float):
        kind = "grid" if key in ("columns", "children") else None
    elif node.kind == "section" and "text" in raw and not node.has("children"):  # Block Kit's.
        kind = "text" if key in ("text", "children") else None
    return unsafe_fix(f"make it a {code(kind)}", SetValue(node.path_of("kind"), kind), *removals) if kind else None


def range_as_bounds(card: Card, node: CardNode, key: str) -> Fix | None:
    if key not in ("range", "min", "max") or "min" not in node.record.fields or node.has("min") or node.has("max"):
        return None
    match node.raw.get("range"):
        case [float(low), float(high)] | {"min": float(low), "max": float(high)}:
            bounds = SetValue(node.path_of("min"), low), SetValue(node.path_of("max"), high)
            return unsafe_fix("write it as `min` and `max`", Remove((*node.path, "range")), *bounds)
    return None


def progress_of_total(card: Card, node: CardNode, key: str) -> Fix | None:
    scale = next((name for name in ("max", "total", "target") if name in node.raw), "")
    if node.kind != "progress" or key not in (scale, "value"):
        return None
    match node.written("value"), node.raw.get(scale):
        case float(value), float(total) if 0 <= value <= total != 0:
            share = SetValue(node.path_of("value"), round(value / total * 100, 1))
            return unsafe_fix("give `value` as a percentage", share, Remove((*node.path, scale)))
    return None


def opposite_condition(card: Card, node: CardNode, key: str) -> Fix | None:
    condition, path = node.raw.get(key), (*node.path, key)
    if not re.fullmatch("(?i)hid(e|den)_?(when|if)?", key) or not isinstance(condition, str) or node.has("visibleWhen"):
        return None
    opposite = SetValue(path, "!" + grouped(condition))
    return unsafe_fix("write the opposite in `visibleWhen`", RenameKey(path, "visibleWhen"), opposite)


def marked_options(card: Card, node: CardNode, key: str) -> Fix | None:
    if key != node.path_of("options")[-1] or node.has("initial") or not node.choices:
        return None
    marks = [(o, name) for o in node.each("options") for name in ("selected", "checked", "default") if name in o.raw]
    if not (picked := [option.get("value") for option, name in marks if option.raw[name] is True]):
        return None
    start = SetValue(node.path_of("initial"), ",".join(picked) if node.kind == "checklist" else picked[0])
    return unsafe_fix("move it to `initial`", start, *(Remove((*option.path, name)) for option, name in marks))


def current_step(card: Card, node: CardNode, key: str) -> Fix | None:
    """Component libraries count from 0."""
    at, steps = node.raw.get(key), node.each("items")
    if node.kind != "steps" or key not in ("current", "active", "activeStep") or not isinstance(at, float):
        return None
    if len(steps) != len(node.values.get("items", ())) or any(step.has("state") for step in steps):
        return None
    reached = [(step, "current" if index == at else "done") for index, step in enumerate(steps) if index <= at]
    states: list[Change] = [SetValue(step.path_of("state"), state) for step, state in reached]
    return unsafe_fix("give each step its `state`", Remove((*node.path, key)), *states)


def data_from_state(card: Card, node: CardNode, key: str) -> Fix | None:
    value, field, state = node.raw.get(key), node.record.fields.get(key), card.spec and card.spec.written("state")
    if not (isinstance(value, str) and field and isinstance(field.shape, ListOf) and isinstance(state, dict)):
        return None
    named = _NAME_IN_STATE.fullmatch(value)
    if not (named and isinstance(data := state.get(named[1]), list)):
        return None
    return unsafe_fix("write the array from `state` here", SetValue((*node.path, key), data))


def template_for_items(card: Card, node: CardNode, key: str) -> Fix | None:
    if node.kind != "list" or key != "template" or node.has("template") or not node.item_fields:
        return None
    keys = [name for name in node.item_fields if is_identifier(name)]
    line = " · ".join(f"{{= {node.item_name}.{name} }}" for name in keys)
    template = SetValue(node.path_of("template"), {"kind": "text", "text": line})
    return unsafe_fix("add one that shows each item's fields", template)
