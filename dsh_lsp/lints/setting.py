"""All that the findings about one string depend on, in a form that they can be cached by."""

from functools import lru_cache

from dsh_lsp.catalog.shapes import Condition, Plotted, Shape
from dsh_lsp.compiler.checked import Card, CardNode, Site
from dsh_lsp.lints.domains import Domain, Rows, domain_of, rows_of
from dsh_lsp.lints.types import type_of
from dsh_lsp.runtime.evaluate import Scope, holds
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.rich_text import RichText


class Setting:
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


# Equal settings are one object, so an edit elsewhere in the card leaves a string's findings cached.
_shared_setting = lru_cache(maxsize=1024)(Setting)


class CardSettings:
    def __init__(self, card: Card) -> None:
        self._domains = {name: domain_of(node) for name, node in card.controls.items()}
        self._rows = {node: rows_of(node) for node in card.nodes if node.kind == "list"}
        self._made: dict[tuple[CardNode | None, Shape, frozenset[str]], Setting] = {}

    def of(self, site: Site) -> Setting:
        if (setting := self._made.get(key := (site.owner, site.shape, site.rich.names))) is None:
            guards, in_list = site.guards, site.in_list
            names = sorted(site.rich.names.union(*[guard.names for guard in guards]))
            read = tuple([domain for name in names if (domain := self._domains.get(name))])
            setting = self._made[key] = _shared_setting(site.shape, guards, read, in_list and self._rows[in_list])
        return setting
