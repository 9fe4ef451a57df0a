"""Names that depend on themselves. Only a function may: a value would have to be solved for."""

from collections.abc import Iterator

from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import Place
from dsh_lsp.model.wording import code, series
from dsh_lsp.semantics.code import Reference
from dsh_lsp.semantics.rules import INVALID_LET

_MOST_NAMED = 5


def find_cycles(card: FormulaCard) -> Iterator[Finding]:
    """Reports each cycle once, and marks its names in the card."""
    uses = uses_among_definitions(card)
    on_cycles = possibly_cyclic(uses)
    for start in [each for each in uses if each in on_cycles and each.kind == "name"]:
        if start.name in card.cyclic or not (way := way_back_to(start, uses)):
            continue
        card.cyclic.update(name for kind, name in way if kind == "name")
        others = [code(name) for _, name in way[1 : _MOST_NAMED + 1]]
        through = f", through {series(others, 'and')}" if others else ""
        help = "solve for it, or write a function with a parameter, which may call itself"
        yield INVALID_LET.at(Place(card.lets[start.name].path, "key"), f"{code(start.name)} uses itself{through}", help)
    if card.cyclic:
        card.forget_code()


def uses_among_definitions(card: FormulaCard) -> dict[Reference, set[Reference]]:
    own = [Reference("name", name) for name in card.lets] + [Reference("call", name) for name in card.functions]
    known = set(own)
    return {each: code.references & known for each in own if (code := card.code_behind(each))}


def possibly_cyclic(uses: dict[Reference, set[Reference]]) -> set[Reference]:
    """What is left once all that leads to no cycle has been taken away. In most cards that is nothing."""
    left = set(uses)
    while True:
        size = len(left)
        for each, used in uses.items():
            if each in left and left.isdisjoint(used):
                left.remove(each)
        if len(left) == size:
            return left


def way_back_to(start: Reference, uses: dict[Reference, set[Reference]]) -> list[Reference]:
    """The shortest chain of uses from `start` to itself, without its end. Empty if there is none."""
    came_from: dict[Reference, Reference] = {}
    waiting = [start]
    for current in waiting:
        if start in uses[current]:
            way = [current]
            while way[-1] != start:
                way.append(came_from[way[-1]])
            return way[::-1]
        fresh = sorted(uses[current] - came_from.keys())
        came_from |= dict.fromkeys(fresh, current)
        waiting += fresh
    return []
