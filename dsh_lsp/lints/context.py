"""All that the findings about one string depend on, in a form that they can be cached by."""

from typing import NamedTuple

from dsh_lsp.catalog.shapes import Condition, Plotted, Shape
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.lints.domains import Domain, Rows, domain_of, rows_of
from dsh_lsp.lints.types import type_of
from dsh_lsp.model.caches import cached
from dsh_lsp.runtime.evaluate import Scope, holds
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.rich_text import RichText


class StringContext:
    """A string's field, the conditions above it, and the controls and rows that either of them reads."""

    def __init__(self, shape: Shape, guards: tuple[RichText, ...], domains: tuple[Domain, ...], rows: Rows | None):
        self.shape = shape
        self.is_condition = isinstance(shape, Condition)
        self.is_plotted = isinstance(shape, Plotted)
        self.guards = guards
        self.rows = rows
        self.domains = {domain.name: domain for domain in domains}
        self.types = {domain.name: type_of(domain.start) for domain in domains}
        self.start: dict[str, Value] = {domain.name: domain.start for domain in domains}
        if rows:
            self.types |= rows.types
            self.start |= rows.scopes[0]
        # Under a guard that cannot be read, anything might be ruled out.
        self._is_readable = all(self._knows(guard.embeds[0].expression) for guard in guards)

    def can_try(self, expression: Expression) -> bool:
        return self._is_readable and self._knows(expression)

    def shows(self, scope: Scope) -> bool:
        return all(holds(guard, scope) for guard in self.guards)

    def _knows(self, expression: Expression) -> bool:
        return bool(expression.terms) and all(map(self.types.__contains__, expression.names))


# Equal contexts are one object, so an edit elsewhere in the card leaves a string's findings cached.
_shared_context = cached(StringContext)


class NodeContext(NamedTuple):
    """The same for all the strings of a node."""

    guards: tuple[RichText, ...]  # The node's own condition comes last.
    domains: tuple[Domain, ...]
    rows: Rows | None

    def context(self, rich: RichText, shape: Shape) -> StringContext:
        guards = self.guards[:-1] if isinstance(shape, Condition) else self.guards
        names = rich.names.union(*[guard.names for guard in guards]) if guards else rich.names
        return _shared_context(shape, guards, tuple([d for d in self.domains if d.name in names]), self.rows)


class Surroundings:
    def __init__(self, card: Card) -> None:
        self._domains = tuple(filter(None, map(domain_of, card.controls.values())))
        self._rows = {node: rows_of(node) for node in card.nodes if node.kind == "list"}

    def of(self, node: CardNode | None) -> NodeContext:
        """None stands for the card itself."""
        if node is None:
            return NodeContext((), self._domains, None)
        return NodeContext(node.guards, self._domains, self._rows[node.in_list] if node.in_list else None)
