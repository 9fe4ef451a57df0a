"""The types and values of names when the card opens. In a list, the first row stands for all."""

from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.lints.domains import rows_of
from dsh_lsp.lints.types import Type, infer
from dsh_lsp.runtime.evaluate import Scope
from dsh_lsp.runtime.session import starting_scope
from dsh_lsp.syntax.expression import Expression


class StartingState:
    def __init__(self, card: Card, in_list: CardNode | None) -> None:
        rows = rows_of(in_list) if in_list else None
        controls = {name: value for name, value in starting_scope(card).items() if value is not None}
        self.scope: Scope = {**controls, **rows.scopes[0]} if rows else controls
        self._types = {name: frozenset([type(value)]) for name, value in controls.items()}
        self._types |= rows.types if rows else {}

    def knows_names_in(self, expression: Expression) -> bool:
        return all(name in self._types for name in expression.names)

    def types_of(self, expression: Expression) -> list[Type]:
        """Of every term; empty if the expression or one of its names is broken."""
        return infer(expression, self._types) if self.knows_names_in(expression) else []
