"""Text in a field that does not exist is moved to where the reader will see it."""

from dsh_lsp.catalog.card import MAX_NODES
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.model.fixes import Fix, Remove, SetValue, Wrap, unsafe_fix
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.json_writer import json_text, text_of

_TITLES = ("title", "label", "heading", "header")
_NOTES = ("description", "hint", "help", "helpText", "subtitle", "caption", "note")
_UNITS = ("unit", "units", "suffix")
_CURRENCY_SIGNS = ("$", "¥", "￥", "€", "£")
_ROOMY = 16  # Siblings. Several fixes may each add a node, and a container takes 20.


def _stray_text(node: CardNode, key: str) -> str | None:
    value = node.raw.get(key)
    is_stray = key not in node.record.fields and key not in node.written_as.values()
    # A chart's `label` is a field only beside an `id`.
    is_stray = is_stray or (key == "label" and node.kind == "chart" and not node.has("id"))
    return value if is_stray and isinstance(value, str) and value.strip() else None


def into_own_text(card: Card, node: CardNode, key: str) -> Fix | None:
    if (text := _stray_text(node, key)) is None:
        return None
    if node.kind == "stat" and key in (*_UNITS, "prefix"):
        leads = key == "prefix" or text in _CURRENCY_SIGNS
        name, before, after = "value", text * leads, (text if text == "%" else f" {text.strip()}") * (not leads)
    elif node.kind == "stat" and key in ("delta", "change"):
        name, before, after = "hint", text + " · " * node.has("hint"), ""
    elif node.is_control and key in (*_UNITS, "prefix"):
        name, before, after = "label", "", f" ({text.strip()})"
    elif node.kind == "callout" and key in _TITLES:
        name, before, after = "text", (text if "{" in text or "*" in text else f"**{text}**") + "\n", ""
    elif node.kind == "callout" and key in _NOTES:
        name, before, after = "text", "", "\n" + text
    else:
        return None
    present = node.written(name) if node.has(name) or name != "hint" else ""
    if not isinstance(present, str | float):
        return None
    joined = before + text_of(present) + after
    return unsafe_fix(f"move it into {code(name)}", Remove((*node.path, key)), SetValue(node.path_of(name), joined))


def into_neighbour(card: Card, node: CardNode, key: str) -> Fix | None:
    if key not in (*_TITLES, *_NOTES) or (text := _stray_text(node, key)) is None:
        return None
    new = {"kind": "heading" if key in _TITLES else "text", "text": text}
    anchor = node.children[0] if node.kind == "box" and node.children else node
    if anchor is node and isinstance(condition := node.written("visibleWhen"), str):
        new["visibleWhen"] = condition
    siblings = anchor.parent.children if anchor.parent else card.roots
    is_stacked = isinstance(anchor.path[-1], int) and not (anchor.parent and anchor.parent.kind in ("row", "grid"))
    if not is_stacked or len(siblings) > _ROOMY * (1 if anchor.parent else 2) or len(card.nodes) > MAX_NODES - _ROOMY:
        return None
    source = json_text(new, spaced=True)
    comes_first = key in _TITLES or anchor is not node
    insertion = Wrap(anchor.path, f"{source}, ", "") if comes_first else Wrap(anchor.path, "", f", {source}")
    return unsafe_fix(f"move it into a {code(new['kind'])} node", Remove((*node.path, key)), insertion)
