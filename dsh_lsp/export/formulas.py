"""The formulas of one card, lowered. Each result is also tried against the card, which can only reject it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from dsh_lsp.catalog.values import Range
from dsh_lsp.export.graph import Graph, Node
from dsh_lsp.export.host_expression import Host, host
from dsh_lsp.export.inlining import Inliner
from dsh_lsp.export.lowering.conditions import holds
from dsh_lsp.export.lowering.rounding import plotted
from dsh_lsp.export.lowering.text import TextLowering
from dsh_lsp.export.lowering.values import Lowering
from dsh_lsp.export.refusal import Budget, CannotLower
from dsh_lsp.export.states import host_value, node_value
from dsh_lsp.export.variables import Variable, unreadable, variable_of_control
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.state import row_controls
from dsh_lsp.model.wording import code, quoted
from dsh_lsp.semantics import host as host_rules
from dsh_lsp.semantics.steps import Meter
from dsh_lsp.semantics.values import show, truth_of

MAX_WORK = 35_000_000  # For a card: several seconds. The mortgage example takes two thirds of it.
FEW_STATES = 20_000  # A formula with up to this many is compared with the card in all of them.


class Formulas:
    def __init__(self, card: FormulaCard) -> None:
        self.graph = graph = Graph(card.machine(), Budget(MAX_WORK), FEW_STATES)
        names = {name: self._control(card, name) for name in card.start}
        self.inliner = Inliner(graph, card, names)
        self._lowering = Lowering(graph)
        self._text = TextLowering(self._lowering)

    def _control(self, card: FormulaCard, name: str) -> Node:
        control = card.controls.get(name)
        if control is None or control.is_list:
            a_list = next(node for node, list_id in card.list_ids.items() if list_id == name)
            if not (row_controls(card, a_list) or a_list.get("editable")):
                return self.graph.constant(card.start[name])
            return self.graph.reference(unreadable(name, f"the rows of {code(name)}, which the reader can change"))
        if control.kind == "date":
            return self.graph.reference(unreadable(name, f"the date {code(name)}"))
        return self.graph.reference(variable_of_control(control, card.start[name]))

    def text(self, node: Node) -> list[Host]:
        pieces = self._text.pieces(node)
        self._try(node, Meter().text_of, lambda state: "".join(host_rules.show(host_value(p, state)) for p in pieces))
        return pieces or [host("")]

    def condition(self, node: Node) -> Host:
        test = holds(self._lowering, node, True)
        self._try(node, lambda value: show(bool(truth_of(value))), lambda state: show(bool(host_value(test, state))))
        return test

    def plotted(self, node: Node) -> list[Host]:
        """A chart draws a number, and shows two of its decimals at most, so the noise in its last digits can stay."""
        if node.kind is not float:
            return self.text(node)
        with suppress(CannotLower):
            if len(pieces := self._text.pieces(node)) == 1 and not node.may_lack_value:
                return pieces
        return [plotted(self._lowering, node)]

    def _try(self, node: Node, read: Callable[[Any], str], exported: Callable[[dict[Variable, Any]], str]) -> None:
        for state in _telling_states(node):
            self.graph.budget.spend(500)
            if (found := exported(state)) != (wanted := read(node_value(node, dict(state)))):
                where = ", ".join(f"{each.name} = {show(value)}" for each, value in state.items())
                raise CannotLower(
                    f"at {code(where)} the host would show {quoted(found)}, and the card {quoted(wanted)}"
                )


def _telling_states(node: Node) -> Iterator[dict[Variable, Any]]:
    """The start, both ends, and each box cleared."""
    variables = sorted(node.variables, key=lambda each: each.name)
    if not variables or any(each.obstacle for each in variables):
        return
    yield (start := {each: each.given[0] for each in variables})
    ranges = {each: each.takes for each in variables if isinstance(each.takes, Range)}
    for ends in ({each: takes.low for each, takes in ranges.items()}, {e: t.high for e, t in ranges.items()}):
        yield start | {each: ranges[each].closest(end) for each, end in ends.items() if end is not None}
    yield from (start | {each: None} for each in variables if each.is_box)
