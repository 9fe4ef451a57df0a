"""Conditions that no reader can make true."""

from collections.abc import Iterator
from itertools import pairwise
from types import NoneType

from dsh_lsp.catalog.values import FreeText, Subset
from dsh_lsp.lints.comparisons import reach_of
from dsh_lsp.lints.probe import COMPARISONS, EQUALITIES, Probe, constant, is_test_of, written
from dsh_lsp.lints.sampling import Sampler, size_of
from dsh_lsp.lints.trials import Trials
from dsh_lsp.model.findings import SEATS, Rule, TextFinding, example
from dsh_lsp.model.wording import code, codes
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.host import evaluate
from dsh_lsp.syntax.expression_tree import Value

NEVER_VISIBLE = Rule(
    "never-visible",
    "warning",
    """A `visibleWhen` cannot be true.

    It is reported only when every reachable value has been tried, or every one that could make a difference. A control
    that the condition itself hides stays at its starting value.""",
    wrong=example(SEATS, '{"kind": "divider", "visibleWhen": "seats > 8 && seats < 3"}'),
    right=example(SEATS, '{"kind": "divider", "visibleWhen": "seats > 8 || seats < 3"}'),
)

_LEAST_EFFORT = 30_000  # A card has few conditions, however many other expressions it has.


def never_visible(probe: Probe) -> Iterator[TextFinding]:
    context, root, trials = probe.context, probe.expression.root, Trials(probe)
    if not context.hidden_with_it and (_holds_at_an_end(probe) or trials.find(root, bool, trials.simple_tables())):
        return
    sampler = trials.sampler
    axes = dict(sampler.row_axis)
    for domain in sampler.domains:
        values = [domain.start] if domain.name in context.hidden_with_it else _decisive_values(sampler, domain)
        if values is None:
            return
        axes[domain.name] = values
    if size_of(axes) * sampler.terms_per_line > max(context.effort, _LEAST_EFFORT):
        return
    table = sampler.combined(axes, size_of(axes))
    # If no trial is visible at all, it is an outer condition that hides the node.
    if not table.visible or table.lines_that_reach(root, bool):
        return
    reasons = [reason for name in probe.expression.names if (reason := _reach(name, probe))]
    also = " together with the conditions around it" if context.guards else ""
    help = "; ".join(reasons[:4]) or "change or remove the condition"
    yield probe.finding(NEVER_VISIBLE, root, f"this is never true{also}, so the node never shows", help)


def _holds_at_an_end(probe: Probe) -> bool:
    """Whether the condition holds at an end of its control's range.

    Most, such as `seats > 20`, do, and need no search.
    """
    context, names = probe.context, probe.expression.names
    domain = context.domains.get(names[0]) if len(names) == 1 and not context.guards else None
    if domain is None or domain.range is None or domain.is_typed:
        return False
    ends = domain.range.closest(domain.range.highest), domain.range.lowest
    return any(evaluate(probe.expression, {domain.name: end}) for end in ends if end is not None)


def _reach(name: str, probe: Probe) -> str | None:
    domain = probe.context.domains.get(name)
    if domain is None:
        return f"some rows have no {code(name)}" if NoneType in probe.context.types[name] else None
    if name in probe.context.hidden_with_it:
        return f"{code(name)} stays {written(domain.start)}, since this very condition hides its {domain.noun}"
    if domain.takes.choices:
        return f"{code(name)} takes the text {codes(domain.takes.choices)}"
    if domain.range and not domain.is_typed:
        return f"{code(name)} {reach_of(domain.range)}"
    return f"{code(name)} was tried with every value that matters"


def _decisive_values(sampler: Sampler, domain: Domain) -> list[Value] | None:
    """Returns values that together produce every outcome of the condition, or None if no short list is known to."""
    if isinstance(domain.takes, Subset) or not _is_only_compared(sampler, domain):
        return None if domain.every_value is None else list(domain.every_value)
    values = [*domain.samples, *domain.around(sampler.literals)]
    if domain.range and domain.is_typed:
        points = sorted({0.0, *(value for value in sampler.literals if isinstance(value, float))})
        values += ["", points[0] * 2 - 1, points[-1] * 2 + 1, *points, *((a + b) / 2 for a, b in pairwise(points))]
    elif isinstance(domain.takes, FreeText):
        values.append("other " + "".join(value for value in sampler.literals if isinstance(value, str)))
    return list(dict.fromkeys(values))


def _is_only_compared(sampler: Sampler, domain: Domain) -> bool:
    """Whether the name is only tested, or compared with literals, so that the outcome turns only at those."""
    comparisons = COMPARISONS if domain.range else EQUALITIES
    for expression in sampler.related:
        for term in expression.terms:
            if term.op == "ref" and term.value == domain.name and term.parent >= 0:
                parent = expression.terms[term.parent]
                is_compared = parent.op in comparisons and any(constant(each) is not None for each in parent.operands)
                if not (is_compared or is_test_of(parent, term)):
                    return False
    return True
