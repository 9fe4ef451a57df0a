"""Text in a field that does not exist is moved to where the reader will see it."""

from dsh_lsp.catalog.card import MAX_NODES
from dsh_lsp.catalog.display import Callout, Stat
from dsh_lsp.catalog.layout import Box
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.fixes.scene import Scene
from dsh_lsp.model.fixes import Fix, InsertBeside, Remove, RenameKey, SetValue, unsafe_fix
from dsh_lsp.model.wording import code

_TITLES = ("title", "label", "heading", "header")
_NOTES = ("description", "hint", "help", "helpText", "subtitle", "caption", "note")
_UNITS = ("unit", "units", "suffix")
_CURRENCY_SIGNS = ("$", "¥", "￥", "€", "£")
# Several fixes may each add a node, so none is added this close to a limit.
_MOST_NEIGHBOURS, _MOST_ROOTS, _MOST_NODES = 16, 32, MAX_NODES - 16


def _stray_text(node: CardNode, key: str) -> str | None:
    value = node.raw.get(key)
    is_stray = key not in node.record.fields and key not in node.written_as.values()
    # A chart's `label` is a field only beside an `id`.
    is_stray = is_stray or (key == "label" and key in node.model.needs_id and not node.has("id"))
    return value if is_stray and isinstance(value, str) and value.strip() else None


def into_own_text(node: CardNode, key: str, scene: Scene) -> Fix | None:
    if key in (*_UNITS, "prefix") and "unit" in node.record.fields and not node.has("unit") and _stray_text(node, key):
        return unsafe_fix("rename it to `unit`", RenameKey((*node.path, key), "unit"))
    if (text := _stray_text(node, key)) is None or (placing := _placing(node, key, text)) is None:
        return None
    name, before, after = placing
    present = node.written(name) if node.has(name) or name != "hint" else ""
    if not isinstance(present, str | float):
        return None
    joined = before + scene.text_of(node.path_of(name), present) + after
    return unsafe_fix(f"move it into {code(name)}", Remove((*node.path, key)), SetValue(node.path_of(name), joined))


def _placing(node: CardNode, key: str, text: str) -> tuple[str, str, str] | None:
    """The field that takes the text, and what goes before and after its present value."""
    if node.model is Stat and (key == "prefix" or (key in _UNITS and text in _CURRENCY_SIGNS)):
        return "value", text, ""
    if node.model is Stat and key in _UNITS:
        return "value", "", text if text == "%" else f" {text.strip()}"
    if node.model is Stat and key in ("delta", "change"):
        return "hint", f"{text} · " if node.has("hint") else text, ""
    if node.is_control and key in (*_UNITS, "prefix"):
        return "label", "", f" ({text.strip()})"
    if node.model is Callout and key in _TITLES:
        return "text", f"{text}\n" if "{" in text or "*" in text else f"**{text}**\n", ""
    if node.model is Callout and key in _NOTES:
        return "text", "", "\n" + text
    return None


def into_neighbour(node: CardNode, key: str, scene: Scene) -> Fix | None:
    if key not in (*_TITLES, *_NOTES) or (text := _stray_text(node, key)) is None:
        return None
    card, new = scene.card, {"kind": "heading" if key in _TITLES else "text", "text": text}
    anchor = next(iter(card.children_of(node)), node) if node.model is Box else node
    if anchor is node and isinstance(condition := node.written("visibleWhen"), str):
        new["visibleWhen"] = condition
    parent = anchor.parent
    is_stacked = isinstance(anchor.path[-1], int) and not (parent and parent.model.is_side_by_side)
    has_room = len(card.children_of(parent)) <= _MOST_NEIGHBOURS if parent else len(card.roots) <= _MOST_ROOTS
    if not (is_stacked and has_room and len(card.nodes) <= _MOST_NODES):
        return None
    insertion = InsertBeside(anchor.path, new, is_before=key in _TITLES or anchor is not node)
    return unsafe_fix(f"move it into a {code(new['kind'])} node", Remove((*node.path, key)), insertion)
