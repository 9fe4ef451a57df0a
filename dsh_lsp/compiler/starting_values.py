"""A control's starting value: its own `initial`, else the one in `state`, else the default."""

from collections.abc import Iterator

from dsh_lsp.catalog.values import Range
from dsh_lsp.compiler.checked import LOST_KEY, Card, CardNode
from dsh_lsp.compiler.declarations import INVALID_NAME
from dsh_lsp.compiler.facts import BadStart
from dsh_lsp.compiler.values import OUT_OF_RANGE
from dsh_lsp.model.findings import SEATS, Finding, Rule, example
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import OBJECT_PROTOTYPE, number_text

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
        if node.is_control and (finding := _check_ends(node) or _settle(card, node)):
            yield finding


def _check_ends(node: CardNode) -> Finding | None:
    takes = node.takes
    if not (isinstance(takes, Range) and takes.has_wrong_ends):
        return None
    relation = "at most" if takes.may_be_single else "below"
    message = f"`min` ({number_text(takes.lowest)}) must be {relation} `max` ({number_text(takes.highest)})"
    marked, other = ("min", "max") if node.has("min") else ("max", "min")
    help = None if node.has(other) else f"that is the default of {code(other)}; add your own"
    return OUT_OF_RANGE.at(node.path_of(marked), message, help, path=node.path_of("min"))


def _settle(card: Card, node: CardNode) -> Finding | None:
    name = node.id or ""
    if node.has("initial"):
        return _start_at(node, node.values.get("initial"), node.path_of("initial"))
    if card.spec and name in card.state and card.controls.get(name) is node:
        path = (*card.spec.path_of("state"), name)
        if name == LOST_KEY:
            return INVALID_NAME.at(path, f"the host loses {code(name)} from `state`", "choose another id")
        return _start_at(node, card.state[name], path)
    if name in OBJECT_PROTOTYPE and not card.has_formulas:
        message = f"every JavaScript object has a {code(name)}, which the host takes for a starting value"
        return INVALID_NAME.at(node.path_of("id"), message, "choose another id, or give the control `initial`")
    default = node.takes.default
    if default is None or (objection := node.takes.objection_to(default)) is None:
        node.start = default
    elif not node.has("min"):  # Otherwise `min` was refused, and the default is not known.
        message = f"{code(name or node.kind)} would start at its default, but it {objection}"
        return INVALID_STARTING_VALUE.at(node.path_of("max"), message, "add `min` or `initial`")
    return None


def _start_at(node: CardNode, value: Value, path: JsonPath) -> Finding | None:
    if value is None:  # It was refused, or in a card with formulas it stands for no value.
        return None
    if objection := node.takes.objection_to(value):
        return INVALID_STARTING_VALUE.at(path, f"{code(node.id or node.kind)} {objection}", fact=BadStart(node, value))
    node.start = node.takes.compiled(value)
    return None
