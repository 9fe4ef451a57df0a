"""A formula as the text that stands in its place in a plain card, or the finding that says why there is none."""

import re
from collections.abc import Mapping

from dsh_lsp.export.functions import FUNCTIONS
from dsh_lsp.export.lowering.planner import MAX_SIZE, Obstacle, lower
from dsh_lsp.export.lowering.smooth import needs_approximation
from dsh_lsp.export.nodes import Node, copies_in, with_boxes_confined
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import Place
from dsh_lsp.model.wording import code, codes, series
from dsh_lsp.runtime.evaluate import show
from dsh_lsp.semantics.rules import FORMULA_LIMIT
from dsh_lsp.syntax.expression import MAX_LENGTH
from dsh_lsp.syntax.rich_text import RichText, Run

_MARKERS = re.compile(r"[*`\[\]{}]")
_LONGEST_SPACED = 30


def has_markers(rich: RichText) -> bool:
    return any(_MARKERS.search(part.text) for part in rich.parts if isinstance(part, Run))


def expression_text(node: Node, known: dict[Node, str] | None = None) -> str:
    """Blanks help to read a short expression, and a long one has no room for them."""
    return node.text(" ", {}) if node.size <= _LONGEST_SPACED else node.text("", {} if known is None else known)


def pieces_text(pieces: tuple[Node, ...], *, is_among_markers: bool) -> str:
    """A constant becomes plain text, unless that could turn into markup or change the markup around it."""
    texts: list[str] = []
    known: dict[Node, str] = {}  # The pieces of a figure share nearly all their text.
    for piece in pieces:
        if piece.op == "lit" and not _MARKERS.search(shown := show(piece.value)) and not is_among_markers:
            texts.append(shown)
        elif piece.value != "" or len(pieces) == 1:
            texts.append(f"{{= {expression_text(piece, known)} }}")
    return "".join(texts)


def expanded_size(graph: Node, *, is_condition: bool = False) -> tuple[int, int] | None:
    """The characters and the expressions that it takes in the host's language. None if it cannot be said there."""
    pieces = lower(graph, is_condition).pieces if graph.is_known else ()
    return (sum(piece.size for piece in pieces), len(pieces)) if pieces else None


def explain(obstacle: Obstacle, place: Place, parts: Mapping[str, Node]) -> Finding:
    """`parts` has the graphs of the formula's parts, by the text that the author wrote for each."""
    node = obstacle.node
    confined = with_boxes_confined(list(parts.values()))
    by_node = {each: text for text, *both in zip(parts, confined, parts.values(), strict=True) for each in both}
    blamed = code(by_node[node]) if node in by_node else "this formula"
    if obstacle.reason == "range":
        names = sorted(variable.name for variable in node.variables if variable.lacks_an_end)
        verbs = ("needs", "it feeds") if len(names) == 1 else ("need", "they feed")
        message = f"{codes(names, 'and')} {verbs[0]} `min` and `max`, since {verbs[1]} a power, root or logarithm"
        help = "these are approximated over each control's range, and the figure is blank outside it"
    elif obstacle.reason == "digits":
        message = f"{blamed} can need more than 14 digits, which is more than the host can round exactly"
        help = "show fewer decimals or a larger unit, or narrow the controls' ranges"
    elif obstacle.reason == "precision" and node.op in FUNCTIONS and FUNCTIONS[node.op].parameters[0].takes != "number":
        message = f"{blamed} has too many cases, each of which the host has to compare"
        help = "use a checklist with fewer options, or a checkbox for each"
    elif obstacle.reason == "precision":
        message = f"{blamed} cannot be made exact to the digits shown, over the ranges of its controls"
        help = "narrow the ranges, keep them away from where it has no value, or show fewer digits"
    else:
        message, help = _too_long(obstacle, by_node)
    return FORMULA_LIMIT.at(place, message, help)


def _too_long(obstacle: Obstacle, by_node: Mapping[Node, str]) -> tuple[str, str]:
    if obstacle.size <= MAX_LENGTH:
        message = f"this formula would take more than {MAX_SIZE:,} characters, or too long to work out"
    else:
        size = _roughly(obstacle.size)
        message = f"this formula would take {size} characters in one expression; the host takes {MAX_LENGTH:,}"
    sizes = dict(obstacle.sizes) or {node: node.size for node in by_node}
    # The parts that the author can act on are the largest that would fit by themselves.
    fitting = {node for node in by_node if 40 < sizes.get(node, 0) <= MAX_LENGTH} - {obstacle.node}
    nodes = copies_in(obstacle.node, fitting)
    parts = sorted((node for node in nodes if node in fitting and nodes[node]), key=lambda n: -sizes[n] * nodes[n])
    largest = [f"{code(by_node[node])} takes {sizes[node]:,}{_times_used(nodes[node])}" for node in parts[:3]]
    advice = ["show the parts as separate figures", "shorten the ids"]
    if smooth := [node for node in nodes if needs_approximation(node) and node in by_node]:
        widest = max(smooth, key=lambda node: sizes.get(node, 0))
        names = sorted(variable.name for variable in widest.variables)
        largest.append(f"{code(by_node[widest])} is approximated, which takes more the wider its range")
        advice = [f"narrow the ranges of {codes(names, 'and')}", "show fewer digits", "leave this figure out"]
    elif any(node.op in ("abs", "min", "max", "clamp") for node in nodes):
        advice.append("do without `abs`, `min` and `max`, which repeat their arguments")
    return message, "; ".join([*largest, series(advice)])


def _times_used(copies: int) -> str:
    return f" and is used {_roughly(copies)} times" if copies > 1 else ""


def _roughly(number: int) -> str:
    return f"{number:,}" if number < 10**9 else "billions of"
