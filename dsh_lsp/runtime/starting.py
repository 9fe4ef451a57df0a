"""Where the host's client starts a plain card's controls."""

from dsh_lsp.compiler.checked import LOST_KEY, Card, CardNode
from dsh_lsp.semantics.host import Scope
from dsh_lsp.syntax.expression_tree import Value


def starting_value(node: CardNode, item: Scope | None = None) -> Value:
    """A row starts from its item's field of the control's name, if that is of the right type."""
    seed = item.get(node.id or "") if item else None
    return node.takes.started_from(seed if isinstance(seed, node.takes.value_type) else node.start)


def starting_scope(card: Card) -> dict[str, Value]:
    return {name: starting_value(node) for name, node in card.controls.items()}


def item_scope(owner: CardNode, item: Scope) -> dict[str, Value]:
    return {f"{owner.item_name}.{key}": value for key, value in item.items() if key != LOST_KEY}
