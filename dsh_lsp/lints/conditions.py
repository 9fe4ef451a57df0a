"""Comparisons and conditions that no reader can make true."""

import math
from collections.abc import Iterator
from itertools import pairwise, product

from dsh_lsp.lints.domains import Domain
from dsh_lsp.lints.probe import Probe
from dsh_lsp.lints.sampling import COMPARISONS, Sampler, constant
from dsh_lsp.lints.type_faults import YEARS
from dsh_lsp.lints.types import TEXT
from dsh_lsp.model.findings import SEATS, Rule, TextFinding, example, text_example
from dsh_lsp.model.wording import code, codes, nearest, quoted
from dsh_lsp.runtime.evaluate import BINARY, evaluate, show
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Term, Value
from dsh_lsp.syntax.rewrites import literal

IMPOSSIBLE_COMPARISON = Rule(
    "impossible-comparison",
    "warning",
    """A control is compared with a value that it can never have.

    Often the value is an option's label, where expressions see only its `value`. An option is text, so even
    `"false"` and `"0"` count as true. A `number` box has no impossible values, since the host does not clamp what
    is typed.""",
    wrong=text_example("{= years == 'Long' ? 'Slow' : 'Fast' }", YEARS),
    right=text_example("{= years == '30' ? 'Slow' : 'Fast' }", YEARS),
)
NEVER_VISIBLE = Rule(
    "never-visible",
    "warning",
    """A `visibleWhen` cannot be true.

    It is reported only when every reachable value has been tried, or every one that could make a difference.""",
    wrong=example(SEATS, '{"kind": "divider", "visibleWhen": "seats > 8 && seats < 3"}'),
    right=example(SEATS, '{"kind": "divider", "visibleWhen": "seats > 8 || seats < 3"}'),
)

_TERMS_PER_PROOF = 30_000
_SOUNDS_FALSE = ("false", "0", "no", "off")


def impossible_comparison(probe: Probe) -> Iterator[TextFinding]:
    for term in probe.terms:
        if term.op not in COMPARISONS:
            continue
        for name, other in (term.operands, term.operands[::-1]):
            domain, value = probe.domain(name), constant(other)
            if domain is None or type(value) is not type(domain.start):
                continue
            if isinstance(value, str) and domain.choices and term.op in ("==", "!="):
                yield from _no_such_option(probe, term, domain, other, value)
            elif isinstance(value, float) and value and domain.kind != "number":  # Testing for 0 is mere caution.
                yield from _out_of_reach(probe, term, domain, name, value)


def always_true_text(probe: Probe) -> Iterator[TextFinding]:
    """An option such as `"false"` or `"0"` is true, like all text that is not empty."""
    for term in probe.terms if TEXT in probe.types else ():
        if not (domain := probe.domain(term)) or domain.kind not in ("select", "radio", "choice"):
            continue
        falsy = next((choice for choice in domain.choices if choice.lower() in _SOUNDS_FALSE), None)
        if falsy and (_is_tested(term, probe.expression) or (term.parent < 0 and probe.context.is_condition)):
            source = f"{domain.name} != {literal(falsy)}"
            is_negated = term.parent >= 0 and probe.terms[term.parent].op == "!"
            fix = probe.rewrite(f"write {code(source)}", term, f"({source})" if is_negated else source, safe=True)
            message = f"{code(domain.name)} is text, so it is true even when it is {quoted(falsy)}"
            yield TextFinding(IMPOSSIBLE_COMPARISON, term.start, term.end, message, f"write {code(source)}", fix)


def _is_tested(term: Term, expression: Expression) -> bool:
    parent = expression.terms[term.parent]
    return term.parent >= 0 and (parent.op in ("!", "&&", "||") or (parent.op == "?:" and term is parent.operands[0]))


def _no_such_option(probe: Probe, term: Term, domain: Domain, other: Term, value: str) -> Iterator[TextFinding]:
    if not value or value in (domain.every_value or ()):
        return
    if value in domain.labels:
        meant: str | None = domain.choices[domain.labels.index(value)]
        help = f"that is the label of option {code(meant or '')}, and expressions see only values"
    elif domain.kind == "checklist" and set(parts := [part.strip() for part in value.split(",")]) <= set(
        domain.choices
    ):
        meant = ",".join(choice for choice in domain.choices if choice in parts)
        help = "a checklist joins its values with bare commas, in the order of its options"
    else:
        meant, help = nearest(value, domain.choices), f"it can be {codes(domain.choices)}"
    fix = meant and probe.rewrite(f"write {code(literal(meant))}", other, literal(meant), safe=value in domain.labels)
    message = f"{code(domain.name)} is never {quoted(value)}, so this is always {show(term.op == '!=')}"
    yield TextFinding(IMPOSSIBLE_COMPARISON, term.start, term.end, message, help, fix or None)


def _out_of_reach(probe: Probe, term: Term, domain: Domain, name: Term, value: float) -> Iterator[TextFinding]:
    if not domain.low <= value <= domain.high:
        operands = (domain.start, value) if name is term.operands[0] else (value, domain.start)
        message = (
            f"{code(domain.name)} never reaches {show(value)}, so this is always {show(BINARY[term.op](*operands))}"
        )
        help = f"the {domain.kind} runs from {show(domain.low)} to {show(domain.high)}"
        yield TextFinding(IMPOSSIBLE_COMPARISON, term.start, term.end, message, help)


def never_visible(probe: Probe) -> Iterator[TextFinding]:
    # With no trial at all, a condition further out is what hides the node.
    if not any(probe.trials(1)) or any(trial.values[-1] for trial in probe.trials(40)):
        return
    context, sampler = probe.context, Sampler(probe.expression, probe.context)
    axes: list[list[dict[str, Value]]] = []
    for name in sampler.names:
        if domain := context.domains.get(name):
            if (values := _decisive_values(sampler, domain)) is None:
                return
            axes.append([{name: value} for value in values])
    if context.rows:
        axes.append(context.rows.scopes)
    if math.prod(map(len, axes)) * sum(len(expression.terms) for expression in sampler.related) > _TERMS_PER_PROOF:
        return
    for changes in product(*axes):
        scope = {name: value for change in changes for name, value in change.items()}
        if evaluate(probe.expression, scope) and context.shows(scope):
            return
    ranges = [
        f"{code(name)} {_reach(domain)}" for name in probe.expression.names if (domain := context.domains.get(name))
    ]
    ranges += [f"some rows have no {code(n)}" for n in probe.expression.names if type(None) in context.types[n]]
    also = " together with the conditions round it" if context.guards else ""
    root, message = probe.expression.root, f"this is never true{also}, so the node never shows"
    yield TextFinding(
        NEVER_VISIBLE, root.start, root.end, message, "; ".join(ranges[:4]) or "change or remove the condition"
    )


def _reach(domain: Domain) -> str:
    if domain.choices:
        return f"takes the text {codes(domain.choices)}"
    if domain.kind in ("slider", "stepper", "rating"):
        return f"runs from {show(domain.low)} to {show(domain.high)} in steps of {show(domain.step)}"
    return "was tried with every value that matters"


def _decisive_values(sampler: Sampler, domain: Domain) -> list[Value] | None:
    """Values that between them give every outcome; None if no short list is known to."""
    for expression in sampler.related:
        for term in expression.terms:
            if term.op == "ref" and term.value == domain.name and term.parent >= 0:
                parent = expression.terms[term.parent]
                comparisons = COMPARISONS if isinstance(domain.start, float) else COMPARISONS[:2]
                is_compared = parent.op in comparisons and any(constant(o) is not None for o in parent.operands)
                if not (is_compared or _is_tested(term, expression)):
                    return None if domain.every_value is None else list(domain.every_value)
    # The name is only tested or compared with literals, so the outcome turns only at those.
    values = [*domain.samples, *domain.around(sampler.literals())]
    if domain.kind == "number":
        points = sorted({0.0, *(value for value in sampler.literals() if isinstance(value, float))})
        values += ["", points[0] * 2 - 1, points[-1] * 2 + 1, *points, *((a + b) / 2 for a, b in pairwise(points))]
    elif domain.kind in ("input", "textarea"):
        values.append("other " + "".join(value for value in sampler.literals() if isinstance(value, str)))
    elif domain.kind == "checklist":
        values += domain.every_value or ()
    return list(dict.fromkeys(values))
