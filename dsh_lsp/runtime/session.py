"""One reader's use of a card: its values, what is visible, and what submitting sends."""

import math
import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from dsh_lsp.catalog.controls import ValueHolder
from dsh_lsp.compiler.checked import LOST_KEY, Card, CardNode
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import code, codes, nearest, quoted
from dsh_lsp.runtime.evaluate import Scope, holds, render, show
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import trim

_ROW_KEY = re.compile(r"(.*)\[(\d{1,4})\]")


class Instance(NamedTuple):
    """A node as it is drawn: once, or once for each row of its list."""

    node: CardNode
    scope: Scope
    row: int | None = None

    @property
    def key(self) -> str:
        """How users name a control: `id`, or `id[row]`."""
        return f"{self.node.id}" if self.row is None else f"{self.node.id}[{self.row}]"


def starting_value(node: CardNode, item: Scope | None = None) -> Value:
    """A row starts from its item's field of the control's name, if that is of the right type."""
    seed = item.get(node.id or "") if item else None
    return node.takes.started_from(seed if isinstance(seed, node.takes.value_type) else node.start)


def starting_scope(card: Card) -> dict[str, Value]:
    return {name: starting_value(node) for name, node in card.controls.items()}


def item_scope(owner: CardNode, item: Scope) -> dict[str, Value]:
    return {f"{owner.item_name}.{key}": value for key, value in item.items() if key != LOST_KEY}


def row_labels(owner: CardNode) -> list[str]:
    """What the message calls each row. One key serves all: `itemLabel`, else the first that holds a string."""
    items = owner.each("items")
    strings = (key for item in items for key, value in item.items() if isinstance(value, str))
    key = owner.get("itemLabel") or next(strings, None)
    return [show(item[key]) if key in item else f"[{index}]" for index, item in enumerate(items)]


def label_of(node: CardNode, scope: Scope) -> str:
    label = node.get("label")
    return (label and trim(render(label.rich, scope))) or stand_in_label(node)


def stand_in_label(node: CardNode) -> str:
    """What the submitted message calls a control whose label is missing or blank."""
    return (issubclass(node.model, ValueHolder) and node.model.unlabelled) or node.id or ""


class Session:
    def __init__(self, card: Card) -> None:
        self.card = card
        self.scope = starting_scope(card)
        self._rows: dict[tuple[CardNode, int], Value] = {}

    def value_of(self, instance: Instance) -> Value:
        node, _, row = instance
        if row is None or node.in_list is None:
            return self.scope[node.id or ""]
        return self._rows.get((node, row), starting_value(node, node.in_list.each("items")[row]))

    def set(self, key: str, value: object) -> None:
        """Takes a value of the control's type, or the text that a user would type for one."""
        name, row = (match[1], int(match[2])) if (match := _ROW_KEY.fullmatch(key)) else (key, None)
        nodes = [node for node in self.card.nodes if node.id == name]
        if not nodes:
            ids = [node.id for node in self.card.nodes if node.id]
            near = nearest(name, ids)
            hint = (
                f"did you mean {code(near)}?" if near else f"its ids are {codes(ids, 'and')}" if ids else "it has none"
            )
            raise DshError(f"the card has no control {code(name)}; {hint}")
        if nodes[0].in_list is None:
            if row is not None:
                raise DshError(f"{code(name)} is not in a list, so it has no rows")
            self.scope[name] = _accepted(nodes[0], value, starting_value(nodes[0]))
            return
        items = {node: node.in_list.each("items") for node in nodes if node.in_list}
        last = max(map(len, items.values())) - 1
        if row is None or row > last:
            raise DshError(
                f"{code(name)} has a value for each row: set {code(f'{name}[0]')} to {code(f'{name}[{last}]')}"
            )
        starts = {node: starting_value(node, rows[row]) for node, rows in items.items() if row < len(rows)}
        self._rows |= {(node, row): _accepted(node, value, start) for node, start in starts.items()}

    def children(self, instance: Instance | None) -> list[Instance]:
        """The visible nodes in a node, or at the top of the card."""
        if instance is None:
            found = [Instance(node, self.scope) for node in self.card.roots]
        elif (node := instance.node).is_list:
            scopes = [self.scope | item_scope(node, item) for item in node.each("items")]
            found = [Instance(self.card.children_of(node)[0], scope, row) for row, scope in enumerate(scopes)]
        else:
            found = [instance._replace(node=child) for child in self.card.children_of(node)]
        return [
            child for child in found if not (site := child.node.get("visibleWhen")) or holds(site.rich, child.scope)
        ]

    def controls(self, within: Instance | None = None) -> Iterator[Instance]:
        """The visible controls, depth first. A tab that is not open counts as visible."""
        for child in self.children(within):
            if child.node.is_control:
                yield child
            yield from self.controls(child)

    def blocked(self) -> list[str]:
        required = (control for control in self.controls() if self.card.ask and control.node.get("required"))
        return [control.key for control in required if not control.node.takes.is_filled(self.value_of(control))]

    def message(self, note: str = "") -> str | None:
        """What the model is sent, or None if the card cannot be submitted as it stands."""
        if not self.card.ask or not self.card.spec or self.blocked():
            return None
        lines = []
        for control in self.controls():
            node = control.node
            if (text := node.takes.submitted(self.value_of(control))) is None:
                continue
            row = f"{row_labels(node.in_list)[control.row]} / " if node.in_list and control.row is not None else ""
            lines.append(f"- {row}{label_of(node, control.scope)}: {text}")
        if trim(note) and self.card.ask.get("allowNote"):
            lines.append(f"note: {trim(note)}")
        return "\n".join([f"[Intelligent UI] {self.card.spec.get('title')}", *lines]) if lines else None


def _accepted(node: CardNode, given: object, start: Value) -> Value:
    """The value that a reader gets by entering `given`. A starting value can be kept even if no move leads to it."""
    name = code(node.id or "")
    if type(given) is int:
        if abs(given) > sys.float_info.max:
            raise DshError(f"{name} cannot take a number this large")
        given = float(given)
    value = node.takes.entered(given)
    if not isinstance(value, str | float | bool) or (isinstance(value, float) and not math.isfinite(value)):
        raise DshError(f"{name} cannot take {quoted(repr(value))}")
    is_start = type(value) is type(start) and value == start
    if not is_start and (objection := node.takes.objection_to_move(value)):
        raise DshError(f"{name} {objection}")
    return value
