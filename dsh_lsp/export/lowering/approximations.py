"""A continued fraction for a power, a root or `exp`. It is only a candidate, which is then checked in every state."""

import math
from collections.abc import Iterator
from contextlib import suppress

from dsh_lsp.export.graph import Graph, Node
from dsh_lsp.export.host_expression import Host, TooLong, build, choose, fitting, host
from dsh_lsp.export.refusal import no_such_function
from dsh_lsp.export.states import host_value

_NOISE = 2e-15  # No closer candidate can be told from this one in doubles.
_WORK_PER_CHARACTER = 100


def approximated(graph: Graph, node: Node, base: Host, exponent: Host, precision: float) -> Host:
    """The first candidate that no sample rejects, or else the closest one that fits."""
    samples = graph.states.samples(node)
    floor = max((abs(true) for _, true in samples), default=0) * 1e-3 or 1.0  # Errors of tiny values matter less.
    best, least = None, 1e-6
    with suppress(TooLong):
        for candidate in _powers(base, exponent):
            graph.budget.spend(_WORK_PER_CHARACTER * candidate.size)
            found = ((host_value(candidate, state), true) for state, true in samples)
            errors = (math.inf if got is None else abs(got - true) / (abs(true) + floor) for got, true in found)
            if (error := max(errors, default=0)) < least:
                best, least = candidate, error
            if error <= max(precision, _NOISE):
                break
    if best is None:
        raise no_such_function(node)
    return best


def _powers(base: Host, exponent: Host) -> Iterator[Host]:
    """Ever closer. With `w = 1 + 2/x`: `(1 + x) ** n = 1 + 2n/(w - n + (n² - 1)/(3w + (n² - 4)/(5w + …)))`."""
    x, size = base - 1, exponent.operands[0] if exponent.op == "neg" else exponent
    n, scale = size.operands if size.op == "*" and size.operands[1].op == "lit" else (size, host(1))
    square = n * n if scale.value == 1 else n * n * (scale * scale)
    for levels in range(1, 60):
        below = host(2 * levels + 1) + (4 * levels + 2) / x
        for level in reversed(range(levels)):
            below = host(2 * level + 1) + (4 * level + 2) / x + (square - (level + 1) ** 2) / below
        yield fitting(choose(build("==", x, 0), 1, host(1) + exponent * 2 / (below - exponent)))
