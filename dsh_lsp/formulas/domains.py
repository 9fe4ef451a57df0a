"""The domain of each control in a card with formulas."""

from typing import TYPE_CHECKING

from dsh_lsp.catalog.values import Range
from dsh_lsp.catalog.values.additions import Dates
from dsh_lsp.compiler.checked import CardNode, Fields, Site
from dsh_lsp.semantics.domains import Domain, shared_domain
from dsh_lsp.syntax.expression_tree import Value

if TYPE_CHECKING:
    from dsh_lsp.formulas.card import FormulaCard

_USUAL_STEPS = 10  # From the lowest value to the one that stands in for an empty box.


def domain_of(card: "FormulaCard", node: CardNode) -> Domain | None:
    """None for a list, and for a control that is too broken to tell."""
    takes = node.takes
    if node.is_list or not takes.is_known or (isinstance(takes, Range) and takes.has_wrong_ends):
        return None
    start = card.start.get(node.id or "") if not node.in_list else takes.started_from(node.start)
    starts_empty = start is None and not (node.in_list and isinstance(takes, Dates) and not node.has("initial"))
    labels = tuple([_label(option) for option in node.each("options")])
    value = _stand_in(card, node) if start is None or isinstance(start, list | dict) else start
    return shared_domain(node.id or "", node.kind, takes, value, _label(node), labels, starts_empty)


def _stand_in(card: "FormulaCard", node: CardNode) -> Value:
    takes = node.takes
    if isinstance(takes, Range):
        return takes.closest(takes.clamped(0.0) + _USUAL_STEPS * takes.stride)
    return min(max(card.today, takes.low or ""), takes.high or "9") if isinstance(takes, Dates) else takes.default


def _label(fields: Fields) -> str:
    label = fields.get("label")
    return label.rich.text if isinstance(label, Site) else ""
