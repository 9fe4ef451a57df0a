"""Comparing a lowered expression with the card, in every state of the controls that it reads."""

from collections.abc import Callable, Sequence
from typing import Any

from dsh_lsp.export.graph import Graph, Node
from dsh_lsp.export.host_expression import Host
from dsh_lsp.semantics import host as host_rules
from dsh_lsp.semantics.numbers import rounded

MOST_CHECKED = 1_000_000  # States of a figure that is approximated.
CHART_ERROR = 1e-9  # As a share of the highest value.


def gives(graph: Graph, lowered: Host, node: Node, wanted: list[Any], read: Callable[[Any], Any] | None = None) -> bool:
    column = graph.states.column(lowered, node.variables)
    return (list(map(read, column)) if read else column) == wanted


def shows(graph: Graph, pieces: Sequence[Host], node: Node, texts: list[str]) -> bool:
    graph.budget.spend(5 * len(pieces) * len(texts))
    columns = [graph.states.column(piece, node.variables) for piece in pieces]
    return ["".join(map(host_rules.show, row)) for row in zip(*columns, strict=True)] == texts


def is_close(graph: Graph, lowered: Host, node: Node) -> bool:
    wanted, found = graph.states.column(node), graph.states.column(lowered, node.variables)
    room = CHART_ERROR * max(abs(value or 0) for value in wanted)
    return all(a is b if a is None or b is None else abs(a - b) <= room for a, b in zip(found, wanted, strict=True))


def misrounded(graph: Graph, units: Host, node: Node, values: list[Any], digits: int) -> list[int]:
    """The indexes of the states in which `units` is not the rounded value, in units of its last digit."""
    scale, wrong = 10.0**digits, []
    for index, (count, value) in enumerate(zip(graph.states.column(units, node.variables), values, strict=True)):
        if count is None or value is None:
            wrong += [index] * (count is not value)
        # Exact rounding is slow, and only a value near a half needs it.
        elif count % 1 or (abs(count - value * scale) > 0.4 and count != round(rounded(value, digits) * scale)):
            wrong.append(index)
    return wrong
