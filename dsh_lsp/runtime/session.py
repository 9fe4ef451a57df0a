"""One reader's use of a card: the values that they set, and the view that follows from those."""

import math
import re
import sys
from typing import Any

from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import code, codes, nearest, quoted
from dsh_lsp.runtime.plain_view import plain_view
from dsh_lsp.runtime.starting import starting_scope, starting_value
from dsh_lsp.runtime.submission import View
from dsh_lsp.semantics.host import show
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.markup import parse_markup, without_markup

_ROW_KEY = re.compile(r"(.*)\[(\d{1,4})\]")


class Session:
    """Of a plain card, as the host's client runs it."""

    def __init__(self, card: Card) -> None:
        self.card = card
        self.state: dict[str, Any] = starting_scope(card)
        self._rows: dict[tuple[CardNode, int], Value] = {}

    def view(self) -> View:
        return plain_view(self.card, self.state, self.value_of)

    def named(self) -> dict[str, Any]:
        return {}

    def number_text(self, number: float) -> str:
        return show(number)

    def without_markup(self, parts: list[str]) -> str:
        """The host reads each run of the author's text alone, so markup never spans an expression."""
        return "".join(part if index % 2 else without_markup(parse_markup(part)) for index, part in enumerate(parts))

    def rows_of(self, a_list: CardNode) -> list[Any]:
        return a_list.each("items")

    def value_of(self, control: CardNode, row: int | None) -> Any:
        if row is None or control.in_list is None:
            return self.state[control.id or ""]
        return self._rows.get((control, row), starting_value(control, self.rows_of(control.in_list)[row]))

    def store(self, control: CardNode, row: int | None, given: object) -> None:
        value = accepted(control, given, self.value_of(control, row))
        if row is None:
            self.state[control.id or ""] = value
        else:
            self._rows[control, row] = value

    def set(self, key: str, value: object) -> None:
        """Takes a value of the control's type, or the text that a user would type for one."""
        name, row = (match[1], int(match[2])) if (match := _ROW_KEY.fullmatch(key)) else (key, None)
        if row is None and name in self.card.controls:
            self.store(self.card.controls[name], None, value)
            return
        sizes = {node: len(self.rows_of(node.in_list)) for node in self.card.nodes if node.id == name and node.in_list}
        if not sizes:
            raise self._no_such_control(name)
        if row is None or row >= max(sizes.values()):
            first, last = f"{name}[0]", f"{name}[{max(max(sizes.values()) - 1, 0)}]"
            raise DshError(f"{code(name)} has a value for each row: set {code(first)} to {code(last)}")
        for node in (node for node, size in sizes.items() if row < size):
            self.store(node, row, value)

    def _no_such_control(self, name: str) -> DshError:
        if name in self.card.controls:
            return DshError(f"{code(name)} is not in a list, so it has no rows")
        ids = list(dict.fromkeys(node.id for node in self.card.nodes if node.id))
        near = nearest(name, ids)
        hint = f"did you mean {code(near)}?" if near else f"its ids are {codes(ids, 'and')}" if ids else "it has none"
        return DshError(f"the card has no control {code(name)}; {hint}")


def accepted(node: CardNode, given: object, present: object, *, is_start: bool = False) -> Value:
    """The value that a reader gets by entering `given`. The present one can be kept even if no move leads to it.

    A starting value may lie between two steps, but not outside the ends.
    """
    name = code(node.id or "")
    if type(given) is int:
        if abs(given) > sys.float_info.max:
            raise DshError(f"{name} cannot take a number this large")
        given = float(given)
    value = node.takes.entered(given)
    if not isinstance(value, str | float | bool) or (isinstance(value, float) and not math.isfinite(value)):
        raise DshError(f"{name} cannot take {quoted(repr(value))}")
    objection = node.takes.objection_to(value) if is_start else node.takes.objection_to_move(value)
    if objection and not (type(value) is type(present) and value == present):
        raise DshError(f"{name} {objection}")
    return value
