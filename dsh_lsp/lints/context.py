"""Everything that the findings about one string depend on, in a form that serves as their cache key."""

from collections.abc import Mapping
from contextlib import nullcontext
from functools import cached_property
from typing import NamedTuple

from dsh_lsp.catalog.shapes import Condition, Plotted, Shape
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.lints.domains import ListRows, domain_of, rows_of
from dsh_lsp.lints.screening import Screen
from dsh_lsp.model.caches import cached
from dsh_lsp.semantics.checker import Typing, check
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.steps import deep_recursion
from dsh_lsp.semantics.types import SCALAR, Kinds, TypeInfo, kinds_of, type_of_control
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.rich_text import RichText

# How many terms a search may evaluate. It is a count and not a time, so that results repeat.
_EFFORT_PER_EXPRESSION = 200_000
_EFFORT_PER_CARD = 8_000_000
_SHALLOW = 100  # An expression of this many terms fits Python's usual recursion limit.


class NodeContext(NamedTuple):
    """The part of the context that all the strings of a node share."""

    guards: tuple[RichText, ...]  # The conditions above it. Its own comes last.
    domains: tuple[Domain, ...]
    effort: int
    rows: ListRows | None = None
    frozen_field: str | None = None  # The item's field from which the row's control starts.
    hidden_with_it: frozenset[str] = frozenset()  # Controls that the node's own condition both reads and hides.
    screen: Screen | None = None  # It depends on every control, so `StringContext` leaves it out.

    def context(self, rich: RichText, shape: Shape) -> "StringContext":
        guards = self.guards[:-1] if isinstance(shape, Condition) else self.guards
        names = rich.names.union(*[guard.names for guard in guards]) if guards else rich.names
        domains = tuple([domain for domain in self.domains if domain.name in names])
        return _shared_context(shape, NodeContext(guards, domains, *self[2:-1]))


class StringContext:
    """A string's field, the conditions above it, and the controls and rows that either of them reads."""

    has_formulas = False

    def __init__(self, shape: Shape, node: NodeContext):
        self.shape = shape
        self.is_condition = isinstance(shape, Condition)
        self.is_plotted = isinstance(shape, Plotted)
        self.is_text = not (self.is_condition or self.is_plotted)
        self.guards = [guard.embeds[0].expression for guard in node.guards] if node.guards else []
        self.effort = node.effort
        self.rows = node.rows
        self.frozen_field = node.frozen_field
        self.hidden_with_it = node.hidden_with_it
        self.domains: dict[str, Domain] = {}
        self.types: dict[str, Kinds] = {}
        self.has_fractions = False
        for domain in node.domains:
            self.domains[domain.name], self.types[domain.name] = domain, kinds_of(domain.start)
            self.has_fractions = self.has_fractions or bool(domain.fractions)
        if self.rows:
            self.types |= self.rows.types
        # A condition that cannot be evaluated might rule out any state.
        self._is_readable = not self.guards or all(map(self._knows, self.guards))

    @cached_property
    def start(self) -> dict[str, Value]:
        first_row = self.rows.scopes[0] if self.rows else {}
        return {name: domain.start for name, domain in self.domains.items()} | first_row

    def can_try(self, expression: Expression) -> bool:
        return self._is_readable and self._knows(expression)

    def _knows(self, expression: Expression) -> bool:
        return bool(expression.terms) and all(map(self.types.__contains__, expression.names))


# Equal contexts are one object, so an edit elsewhere in the card leaves a string's findings cached.
_shared_context = cached(StringContext)
_shared_screen = cached(Screen)


def plain_typing(expression: Expression, domains: Mapping[str, Domain], kinds: Mapping[str, Kinds]) -> Typing:
    """Infers the types of a plain card's expression. `kinds` gives the types of the names that are not controls."""
    names = [
        (n, type_of_control(domains[n]) if n in domains else TypeInfo(kinds.get(n, SCALAR))) for n in expression.names
    ]
    with deep_recursion() if len(expression.terms) > _SHALLOW else nullcontext():
        return check(expression, tuple(names), is_plain=True)


class Contexts:
    """Makes the context of each node of a plain card."""

    def __init__(self, card: Card) -> None:
        self._card = card
        self._domains = tuple(filter(None, map(domain_of, card.controls.values())))
        self._screen = _shared_screen(self._domains)
        self._rows = {node: rows_of(node) for node in card.nodes if node.nearest_list is node}
        # The effort is divided by a power of two, so that adding an expression seldom invalidates the others' cached
        # findings.
        expressions = sum([len(site.rich.embeds) for site in card.sites])
        self._effort = min(_EFFORT_PER_CARD >> expressions.bit_length(), _EFFORT_PER_EXPRESSION)

    def of(self, node: CardNode | None) -> NodeContext:
        """Returns the context of a node, or of the card itself if `node` is None."""
        if node is None:
            return NodeContext((), self._domains, self._effort, screen=self._screen)
        rows = frozen_field = None
        if node.in_list:
            rows, control = self._rows[node.in_list], self._card.row_control_of(node.in_list)
            frozen_field = f"{node.in_list.item_name}.{control.id}" if control else None
        hidden = self._hidden_with(node)
        return NodeContext(node.guards, self._domains, self._effort, rows, frozen_field, hidden, self._screen)

    def _hidden_with(self, node: CardNode) -> frozenset[str]:
        condition = node.values.get("visibleWhen")
        if condition is None:
            return frozenset()
        read = [self._card.controls.get(name) for name in condition.rich.names]
        return frozenset(each.id or "" for each in read if each and each.path[: len(node.path)] == node.path)
