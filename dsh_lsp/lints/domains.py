"""The controls and the rows of a plain card, in a form that serves as a cache key."""

from dataclasses import dataclass

from dsh_lsp.catalog.values import Range
from dsh_lsp.compiler.checked import CardNode, Fields
from dsh_lsp.model.caches import cached
from dsh_lsp.runtime.starting import item_scope, starting_value
from dsh_lsp.semantics.domains import Domain, shared_domain
from dsh_lsp.syntax.expression_tree import Value

ROW = "row number"  # The key of the row's index in a scope. Its space keeps it from clashing with a name.
_MOST_ROWS = 50


@dataclass(frozen=True, eq=False)
class ListRows:
    """A list's items, as its template sees them."""

    scopes: list[dict[str, Value]]  # Each has every field, undefined where its item lacks it.
    types: dict[str, frozenset[type]]


def domain_of(node: CardNode) -> Domain | None:
    """Returns the control's domain, or None if the control has too many errors for it to be known."""
    start, takes = starting_value(node), node.takes
    if start is None or not takes.is_known or (isinstance(takes, Range) and takes.has_wrong_ends):
        return None
    labels = tuple(map(_label, node.each("options")))
    return shared_domain(node.id or "", node.kind, takes, start, _label(node), labels)


def _label(fields: Fields) -> str:
    label = fields.get("label")
    return label.rich.text if label else ""


def rows_of(node: CardNode) -> ListRows | None:
    items = node.values.get("items")
    if not items or any(item is None or None in item.values() for item in items):
        return None
    scopes = (item_scope(node, item).items() for item in items[:_MOST_ROWS])
    # To Python `true` equals 1, so the cache's key has to hold the type too.
    return _shared_rows(tuple(tuple((name, value, type(value)) for name, value in scope) for scope in scopes))


@cached
def _shared_rows(scopes: tuple[tuple[tuple[str, Value, type], ...], ...]) -> ListRows:
    blank: dict[str, Value] = {name: None for scope in scopes for name, _, _ in scope}
    rows = [blank | {name: value for name, value, _ in scope} | {ROW: float(i)} for i, scope in enumerate(scopes, 1)]
    return ListRows(rows, {name: frozenset(type(row[name]) for row in rows) for name in blank})
