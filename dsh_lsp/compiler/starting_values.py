"""A control's starting value: its own `initial`, else the one in `state`, else the default."""

from collections.abc import Iterator

from dsh_lsp.catalog.values import Range
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.compiler.conversions import to_scalar
from dsh_lsp.compiler.declarations import INVALID_NAME
from dsh_lsp.compiler.values import OUT_OF_RANGE
from dsh_lsp.model.findings import SEATS, Finding, Rule, example
from dsh_lsp.model.fixes import Fix, SetValue
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code, nearest
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import OBJECT_PROTOTYPE, number_text, trim
from dsh_lsp.syntax.json_writer import json_text

INVALID_STARTING_VALUE = Rule(
    "invalid-starting-value",
    "error",
    """A control cannot take its starting value.

    The value is the control's `initial`, else its entry in `state`, else the default. Whichever is used must be of
    the right type, within the range, and one of the options.""",
    wrong=example(SEATS, state='{"seats": 50}', ask=True),
    right=example(SEATS, state='{"seats": 5}', ask=True),
)


def settle_starting_values(card: Card) -> Iterator[Finding]:
    for node in card.nodes:
        if not node.is_control:
            continue
        if isinstance(takes := node.takes, Range) and takes.has_wrong_ends:
            relation = "at most" if takes.may_be_single else "below"
            low, high = number_text(takes.lowest), number_text(takes.highest)
            marked = node.path_of("min" if node.has("min") else "max")
            defaults = [
                f"`{end}` is {json_text(node.get(end))} by default" for end in ("min", "max") if not node.has(end)
            ]
            message = f"`min` ({low}) must be {relation} `max` ({high})"
            yield OUT_OF_RANGE.at(marked, message, next(iter(defaults), None), path=node.path_of("min"))
        else:
            yield from _settle(card, node)


def _settle(card: Card, node: CardNode) -> Iterator[Finding]:
    if node.has("initial"):
        value, path = node.values.get("initial"), node.path_of("initial")
    elif card.spec and node.id in card.state and card.controls.get(node.id or "") is node:
        value, path = card.state[node.id or ""], (*card.spec.path_of("state"), node.id or "")
    elif node.id in OBJECT_PROTOTYPE:
        message = f"every JavaScript object has a {code(node.id or '')}, which the host takes for a starting value"
        yield INVALID_NAME.at(node.path_of("id"), message, "choose another id, or give the control `initial`")
        return
    else:
        value, path = node.takes.default, node.path_of("max")
    if value is None:
        return
    if (objection := node.takes.objection_to(value)) is None:
        node.start = node.takes.compiled(value)
    elif path == node.path_of("max") and node.has("min"):
        return  # It was refused, so the default is not known.
    elif path == node.path_of("max"):
        yield INVALID_STARTING_VALUE.at(
            path, "the box would start at 0, which is above `max`", "add `min` or `initial`"
        )
    else:
        fix = _repair(node, value, path)
        yield INVALID_STARTING_VALUE.at(path, f"{code(node.id or node.kind)} {objection}", fix=fix)


def objection_to(node: CardNode, value: object) -> str | None:
    return node.takes.objection_to(value)


def option_meant_by(node: CardNode, text: str) -> str | None:
    """The option that has this text as its label, or a value close to it."""
    for option in node.each("options"):
        if (label := option.get("label")) and label.rich.text == text:
            return str(option.get("value"))
    return nearest(text, node.choices or ())


def _repair(node: CardNode, value: Value, path: JsonPath) -> Fix | None:
    meant: Value = None
    safe = False
    if not isinstance(value, node.value_type):
        return to_scalar(path, value, node.record.fields["initial"].shape)
    if isinstance(value, float):
        low, high = node.bounds
        meant = low if low is not None and value < low else high
    elif isinstance(value, str) and node.kind == "checklist":
        parts = [option_meant_by(node, trim(part)) for part in value.split(",") if trim(part)]
        meant = ",".join(part for part in parts if part)
    elif isinstance(value, str) and node.choices:
        meant = option_meant_by(node, value)
        safe, meant = meant is not None, meant or node.takes.default
    return None if meant is None else Fix(f"write {code(json_text(meant))}", safe, (SetValue(path, meant),))
