"""A checked card to program version 7."""

from collections.abc import Callable
from typing import Any

from dsh_lsp.catalog.shapes import Condition
from dsh_lsp.compiler.checked import LOST_KEY, Card, CardNode, Fields, Site
from dsh_lsp.model.settings import Settings
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.rich_text import RichText, Run

Program = dict[str, Any]

VERSION = 7
LABELS = {"zh": ("提交", "备注"), "en": ("Submit", "Note")}


def emit_card(
    card: Card, settings: Settings, nodes: list[CardNode] | None = None, text: Callable[[Site], Any] | None = None
) -> Program:
    """Returns the card's program.

    For a draft, `nodes` limits it to those nodes, and `text` gives what to store for each text.
    """
    text = text or (lambda site: emit_text(site.rich, isinstance(site.shape, Condition)))
    spec = card.spec.values if card.spec else {}
    program: Program = {"v": VERSION, "kind": "ask" if card.ask else "deliver", "title": spec.get("title", "")}
    if (description := spec.get("description")) and not description.rich.problems:
        program["description"] = text(description)
    if ask := card.ask:
        submit_label, note_label = LABELS[settings.language]
        program["submit"] = {"label": ask.get("submitLabel") or submit_label, "allowNote": ask.get("allowNote")}
        if ask.get("allowNote"):
            program["submit"]["noteLabel"] = ask.get("noteLabel") or note_label
        program["ask"] = {"prompt": ask.get("prompt")}
    program["nodes"] = _emit(card, card.roots if nodes is None else nodes, text)
    return program


def _emit(card: Card, value: Any, text: Callable[[Site], Any]) -> Any:
    if isinstance(value, Site):
        return text(value)
    if isinstance(value, Fields):
        return _object(card, value, text)
    if isinstance(value, list):
        return [_emit(card, item, text) for item in value]
    if isinstance(value, dict):
        return {key: member for key, member in value.items() if key != LOST_KEY}
    is_node_index = type(value) is int  # Every JSON number is a float, so an int can only be an index.
    return _object(card, card.nodes[value], text) if is_node_index else value


def emit_text(rich: RichText, is_condition: bool) -> dict[str, Any]:
    if is_condition:
        return _tree(rich.embeds[0].expression)
    parts = [
        {"k": "lit", "v": part.text} if isinstance(part, Run) else {"k": "expr", "e": _tree(part.expression)}
        for part in rich.parts
    ]
    return {"parts": parts}


def _object(card: Card, fields: Fields, text: Callable[[Site], Any]) -> dict[str, Any]:
    emitted: dict[str, Any] = {key: fields.raw[key] for key in ("kind", "chart") if key in fields.raw}
    for name in fields.record.fields:
        if (value := fields.get(name)) is not None:
            emitted[name] = _emit(card, value, text)
    if isinstance(fields, CardNode) and fields.is_control:
        emitted["initial"] = fields.start
    return emitted


def _tree(expression: Expression) -> dict[str, Any]:
    trees: list[dict[str, Any]] = []
    for term in expression.terms:
        operands = [trees[operand.index] for operand in term.operands]
        tree: dict[str, Any]
        match term.op:
            case "lit":
                tree = {"t": "lit", "v": term.value}
            case "ref":
                tree = {"t": "ref", "name": term.value}
            case "!" | "neg":
                tree = {"t": "un", "op": "!" if term.op == "!" else "-"}
            case "&&" | "||":
                tree = {"t": "and" if term.op == "&&" else "or"}
            case "?:":
                tree = {"t": "cond"}
            case _:
                tree = {"t": "bin", "op": term.op}
        operand_keys = ("c", "a", "b") if term.op == "?:" else ("a", "b")
        trees.append(tree | dict(zip(operand_keys, operands, strict=False)))
    return trees[-1]
