"""A control's starting value: its own `initial`, else the one in `state`, else the default."""

from collections.abc import Iterator

from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.compiler.conversions import to_scalar
from dsh_lsp.compiler.declarations import INVALID_NAME
from dsh_lsp.compiler.values import OUT_OF_RANGE, describe
from dsh_lsp.model.findings import SEATS, Finding, Rule, example
from dsh_lsp.model.fixes import Fix, SetValue
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code, codes, nearest, quoted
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
        low, high = node.bounds
        if low is not None and high is not None and (low > high or (low == high and node.kind == "slider")):
            relation = "below" if node.kind == "slider" else "at most"
            message = f"`min` ({number_text(low)}) must be {relation} `max` ({number_text(high)})"
            marked = node.path_of("min" if node.has("min") else "max")
            help = None if node.has("min") and node.has("max") else "a stepper runs from 0 to 100 by default"
            yield OUT_OF_RANGE.at(marked, message, help, path=node.path_of("min"))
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
        value, path = _default(node), node.path_of("max")
    if value is None:
        return
    if (objection := objection_to(node, value)) is None:
        node.start = (
            ",".join(map(trim, value.split(","))) if isinstance(value, str) and node.kind == "checklist" else value
        )
    elif path == node.path_of("max"):
        yield INVALID_STARTING_VALUE.at(
            path, "the box would start at 0, which is above `max`", "add `min` or `initial`"
        )
    else:
        fix = _repair(node, value, path)
        yield INVALID_STARTING_VALUE.at(path, f"{code(node.id or node.kind)} {objection}", fix=fix)


def _default(node: CardNode) -> Value:
    if node.value_type is float:
        low = node.bounds[0]
        return 0.0 if node.kind == "number" and not node.has("min") else low
    if node.kind in ("select", "radio", "choice"):
        return node.choices[0] if node.choices else None
    return False if node.value_type is bool else ""


def objection_to(node: CardNode, value: object) -> str | None:
    """Why the control cannot take this value, worded to follow its name."""
    if not isinstance(value, node.value_type):
        wanted = {float: "a number", bool: "`true` or `false`", str: "a string"}[node.value_type]
        return f"takes {wanted}, not {describe(value)}"
    if isinstance(value, float):
        low, high = node.bounds
        if low is not None and value < low:
            return f"goes down to {number_text(low)}, so it cannot be {number_text(value)}"
        if high is not None and value > high:
            return f"goes up to {number_text(high)}, so it cannot be {number_text(value)}"
    elif isinstance(value, str) and node.choices and (value or node.kind not in ("checklist", "chart")):
        for part in [trim(part) for part in value.split(",")] if node.kind == "checklist" else [value]:
            if part not in node.choices:
                what = "category" if node.kind == "chart" else "option"
                return f"has no {what} {quoted(part)}; it takes {codes(node.choices)}"
    return None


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
        safe, meant = meant is not None, meant or _default(node)
    return None if meant is None else Fix(f"write {code(json_text(meant))}", safe, (SetValue(path, meant),))
