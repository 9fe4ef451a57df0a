"""Fixes for another library's fields, where a card needs another kind or other fields for the same thing."""

import re

from dsh_lsp.catalog.controls import FlagControl, OptionControl
from dsh_lsp.catalog.display import Progress, Steps
from dsh_lsp.catalog.fields import ListOf
from dsh_lsp.catalog.layout import Columns, Section
from dsh_lsp.catalog.shapes import is_identifier
from dsh_lsp.catalog.values import Subset
from dsh_lsp.catalog.values.additions import option_text
from dsh_lsp.compiler.checked import CardNode, Site
from dsh_lsp.compiler.values import is_loop
from dsh_lsp.fixes.scene import Scene
from dsh_lsp.model.fixes import Change, Fix, Remove, RenameKey, SetValue, unsafe_fix
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression_writer import as_operand

_NAME_IN_STATE = re.compile(r"(?:\{[={]\s*)?(?:\$|state\.)?(\w+)(?:\s*\}\}?)?")
_HIDING_KEY = re.compile("(hide|hidden|invisible)_?(when|if)?", re.IGNORECASE)


def other_kind(node: CardNode, key: str, scene: Scene) -> Fix | None:
    raw, kind, removals = node.raw, None, []
    picks_one = issubclass(node.model, OptionControl) and not isinstance(node.takes, Subset)
    if picks_one and "multi" in key.lower() and raw.get(key) is True:
        kind, removals = "checklist", [Remove((*node.path, key))]
    elif issubclass(node.model, FlagControl) and key in ("options", "items"):
        kind = "checklist"
    elif node.model is Columns and "children" in raw and isinstance(raw.get("columns"), float):
        kind = "grid" if key in ("columns", "children") else None
    elif node.model is Section and "text" in raw and not node.has("children"):  # As in Slack's Block Kit.
        kind = "text" if key in ("text", "children") else None
    return unsafe_fix(f"make it a {code(kind)}", SetValue(node.path_of("kind"), kind), *removals) if kind else None


def range_as_bounds(node: CardNode, key: str, scene: Scene) -> Fix | None:
    if key not in ("range", "min", "max") or "min" not in node.record.fields or node.has("min") or node.has("max"):
        return None
    match node.raw.get("range"):
        case [float(), float()]:
            steps: tuple[str | int, ...] = (0, 1)
        case {"min": float(), "max": float(), **others} if not others:
            steps = ("min", "max")
        case _:
            return None
    path = (*node.path, "range")
    low, high = (scene.as_written((*path, step), node.raw["range"][step]) for step in steps)
    bounds = SetValue(node.path_of("min"), low), SetValue(node.path_of("max"), high)
    return unsafe_fix("write it as `min` and `max`", Remove(path), *bounds)


def live_progress(node: CardNode, key: str, scene: Scene) -> Fix | None:
    value, scale = node.written("value"), _scale_of(node)
    if node.model is not Progress or not (isinstance(value, str) and "{=" in value):
        return None
    if key not in (scale, node.path_of("value")[-1]):
        return None
    if scene.card.has_formulas:
        return _live_percentage(node, scale, scene) if scale else None
    changes: list[Change] = [SetValue(node.path_of("kind"), "stat")]
    if scale:
        total = scene.text_of((*node.path, scale), node.raw[scale])
        changes += SetValue(node.path_of("value"), f"{value} / {total}"), Remove((*node.path, scale))
    elif value.endswith("}") and "100" in value:  # Without a 100 in it, the formula may give a fraction.
        changes.append(SetValue(node.path_of("value"), value + "%"))
    if not node.has("label"):
        changes.append(SetValue(node.path_of("label"), "Progress"))
    return unsafe_fix("make it a `stat`", *changes)


def _live_percentage(progress: CardNode, scale: str, scene: Scene) -> Fix | None:
    value, path = progress.values.get("value"), (*progress.path, scale)
    if not (isinstance(value, Site) and value.rich.is_one_expression and isinstance(progress.raw[scale], float)):
        return None
    share = (
        f"{{= {as_operand(value.rich.embeds[0].expression.text)} / {scene.text_of(path, progress.raw[scale])} * 100 }}"
    )
    return unsafe_fix(
        f"give `value` as a percentage, in place of {code(scale)}", SetValue(value.path, share), Remove(path)
    )


def _scale_of(progress: CardNode) -> str:
    return next((key for key in ("max", "total", "target") if isinstance(progress.raw.get(key), str | float)), "")


def progress_of_total(node: CardNode, key: str, scene: Scene) -> Fix | None:
    scale = _scale_of(node)
    if node.model is not Progress or key not in (scale, "value"):
        return None
    match node.written("value"), node.raw.get(scale):
        case float(value), float(total) if 0 <= value <= total != 0:
            share = SetValue(node.path_of("value"), float(f"{value / total * 100:.4g}"))
            return unsafe_fix(
                f"give `value` as a percentage, in place of {code(scale)}", share, Remove((*node.path, scale))
            )
    return None


def opposite_condition(node: CardNode, key: str, scene: Scene) -> Fix | None:
    condition, path = node.raw.get(key), (*node.path, key)
    if not isinstance(condition, str) or not _HIDING_KEY.fullmatch(key) or node.has("visibleWhen"):
        return None
    opposite = SetValue(path, "!" + as_operand(condition))
    return unsafe_fix("write the opposite in `visibleWhen`", RenameKey(path, "visibleWhen"), opposite)


def always_hidden(node: CardNode, key: str, scene: Scene) -> Fix | None:
    """Rewrites `"hidden": true` or `"visible": false`, since removing the key would show what the author hid."""
    value, path = node.raw.get(key), (*node.path, key)
    is_showing_key = node.record.fields["visibleWhen"] in node.record.meant_by(key)
    is_hidden = (value is True and _HIDING_KEY.fullmatch(key)) or (value is False and is_showing_key)
    if not is_hidden or node.has("visibleWhen"):
        return None
    return unsafe_fix('write `"visibleWhen": "false"`', RenameKey(path, "visibleWhen"), SetValue(path, "false"))


def marked_options(node: CardNode, key: str, scene: Scene) -> Fix | None:
    if key != node.path_of("options")[-1] or node.has("initial") or not node.takes.choices:
        return None
    if _has_loop(node, "options"):
        return None
    marks = [(o, name) for o in node.each("options") for name in ("selected", "checked", "default") if name in o.raw]
    if not (picked := [option.get("value") for option, name in marks if option.raw[name] is True]):
        return None
    if len(picked) > 1 and not isinstance(node.takes, Subset):
        return None
    if None in picked or any("{=" in str(option.written("value")) for option, _ in marks):
        return None
    start = SetValue(
        node.path_of("initial"), ",".join(map(option_text, picked)) if isinstance(node.takes, Subset) else picked[0]
    )
    return unsafe_fix("move it to `initial`", start, *(Remove((*option.path, name)) for option, name in marks))


def _has_loop(node: CardNode, name: str) -> bool:
    """Whether the array has a loop or is a formula, so that its items are not written one by one."""
    items = node.written(name)
    return not isinstance(items, list) or any(map(is_loop, items))


def current_step(node: CardNode, key: str, scene: Scene) -> Fix | None:
    """Turns the index of the current step, which component libraries count from 0, into each step's `state`."""
    at, steps = node.raw.get(key), node.each("items")
    if node.model is not Steps or key not in ("current", "active", "activeStep") or not isinstance(at, float):
        return None
    if (
        _has_loop(node, "items")
        or len(steps) != len(node.values.get("items", ()))
        or any(step.has("state") for step in steps)
    ):
        return None
    reached = [(step, "current" if index == at else "done") for index, step in enumerate(steps) if index <= at]
    states: list[Change] = [SetValue(step.path_of("state"), state) for step, state in reached]
    return unsafe_fix("give each step its `state`", Remove((*node.path, key)), *states)


def data_from_state(node: CardNode, key: str, scene: Scene) -> Fix | None:
    value, field, spec = node.raw.get(key), node.record.fields.get(key), scene.card.spec
    if not (isinstance(value, str) and field and isinstance(field.shape, ListOf) and spec):
        return None
    named, state = _NAME_IN_STATE.fullmatch(value), spec.written("state")
    if not (named and isinstance(state, dict) and isinstance(data := state.get(named[1]), list)):
        return None
    if scene.card.has_formulas:  # The array moves into `let`.
        return unsafe_fix("read it with a formula", SetValue((*node.path, key), f"{{= {named[1]} }}"))
    array = scene.as_written((*spec.path_of("state"), named[1]), data)
    return unsafe_fix("write the array from `state` here", SetValue((*node.path, key), array))


def template_for_items(node: CardNode, key: str, scene: Scene) -> Fix | None:
    if not node.is_list or key != "template" or node.has("template") or not node.item_fields:
        return None
    keys = [name for name in node.item_fields if is_identifier(name)]
    line = " · ".join(f"{{= {node.item_name}.{name} }}" for name in keys)
    template = SetValue(node.path_of("template"), {"kind": "text", "text": line})
    return unsafe_fix("add one that shows each item's fields", template)
