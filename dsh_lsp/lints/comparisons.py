"""Comparisons and tests whose outcome no reader can change."""

from collections.abc import Iterator
from typing import NamedTuple

from dsh_lsp.catalog.values import OneOption, Range
from dsh_lsp.lints.probe import COMPARISONS, EQUALITIES, Probe, constant, written
from dsh_lsp.lints.type_faults import YEARS
from dsh_lsp.model.findings import Rule, TextFinding, text_example
from dsh_lsp.model.wording import code, codes, quoted
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.host import BINARY, show
from dsh_lsp.semantics.operations import MIRRORED
from dsh_lsp.semantics.types import TEXT
from dsh_lsp.syntax.expression_tree import Term
from dsh_lsp.syntax.expression_writer import literal

IMPOSSIBLE_COMPARISON = Rule(
    "impossible-comparison",
    "warning",
    """A control is compared with a value that it can never have.

    Often the value is an option's label, where expressions see only its `value`. An option is text, so even
    `"false"` and `"0"` count as true, and so does the `'b'` in `plan == 'a' || 'b'`. A `number` box has no impossible
    values, since the host does not clamp what is typed. A test for 0 or a clamp is taken as mere caution.""",
    wrong=text_example("{= years == 'Long' ? 'Slow' : 'Fast' }", YEARS),
    right=text_example("{= years == '30' ? 'Slow' : 'Fast' }", YEARS),
)

_SOUNDS_FALSE = ("false", "0", "no", "off")
_JOINS = {"||": "==", "&&": "!="}  # As in "is a or b", and "is neither a nor b".


class NoSuchOption(NamedTuple):
    probe: Probe
    domain: Domain
    literals: list[Term]  # These literals all have the same text.


def impossible_comparisons(probe: Probe) -> Iterator[TextFinding]:
    if probe.operators.isdisjoint(COMPARISONS):
        return
    strange: dict[tuple[Domain, str], list[Term]] = {}
    for term in probe.terms:
        if term.op not in COMPARISONS:
            continue
        for name, other in (term.operands, term.operands[::-1]):
            domain, value = probe.domain(name), constant(other)
            if domain is None or not value:  # A test for 0 or for empty text is only a precaution.
                continue
            if isinstance(value, str) and domain.takes.choices and term.op in EQUALITIES and str in probe.type(name):
                if value not in domain.takes.choices and value not in (domain.every_value or ()):
                    strange.setdefault((domain, value), []).append(other)
            elif isinstance(value, float) and float in probe.type(name) and domain.takes.choices:
                if term.op in EQUALITIES and value not in domain.takes.reachable():
                    message = f"{code(domain.name)} is never {show(value)}, so this is always {show(term.op == '!=')}"
                    yield probe.finding(
                        IMPOSSIBLE_COMPARISON, term, message, f"it can be {codes(domain.takes.choices)}"
                    )
            elif isinstance(value, float) and domain.range and not domain.is_typed:
                op = term.op if name is term.operands[0] else MIRRORED[term.op]
                yield from _out_of_reach(probe, term, domain, domain.range, op, value)
    for (domain, value), literals in strange.items():
        term = probe.terms[literals[0].parent]
        message = f"{code(domain.name)} is never {quoted(value)}, so this is always {show(term.op == '!=')}"
        fact = NoSuchOption(probe, domain, literals)
        yield probe.finding(IMPOSSIBLE_COMPARISON, term, message, _options_help(domain, value), fact=fact)


def _options_help(domain: Domain, value: str) -> str:
    if value in domain.option_labels:
        option = domain.takes.choices[domain.option_labels.index(value)]
        return f"that is the label of option {code(option)}, and expressions see only values"
    if domain.takes.objection_to(value) is None:
        return f"a {domain.noun} joins its values with bare commas, in the order of its options"
    return f"it can be {codes(domain.takes.choices)}"


def _out_of_reach(
    probe: Probe, term: Term, domain: Domain, numbers: Range, op: str, value: float
) -> Iterator[TextFinding]:
    """Reports a comparison with a value that the control cannot pass. `op` is read with the control on its left."""
    low, high = numbers.lowest, numbers.highest
    if not low <= value <= high:
        fault = f"never reaches {show(value)}"
    elif (op, value) == (">", high) or ((op, value) == ("<", low) and value != 1):  # `n < 1` is a test for 0 too.
        fault = f"is never {'above' if op == '>' else 'below'} {show(value)}"
    elif op in EQUALITIES and value != domain.start and numbers.objection_to_move(value):
        fault = f"never stops at {show(value)}"
    else:
        return
    if not _is_clamp(probe, term):
        message = f"{code(domain.name)} {fault}, so this is always {show(BINARY[op](domain.start, value))}"
        yield probe.finding(IMPOSSIBLE_COMPARISON, term, message, f"the {domain.noun} {reach_of(numbers)}")


def reach_of(numbers: Range) -> str:
    return f"runs from {show(numbers.lowest)} to {show(numbers.highest)} in steps of {show(numbers.stride)}"


def _is_clamp(probe: Probe, comparison: Term) -> bool:
    """Whether the comparison limits a value, as in `n > 100 ? 100 : n`."""
    parent = probe.parent(comparison)
    limits = {constant(operand) for operand in comparison.operands} - {None}
    return parent is not None and parent.op == "?:" and not limits.isdisjoint(map(constant, parent.operands[1:]))


def always_true_options(probe: Probe) -> Iterator[TextFinding]:
    """Reports a truth test of an option such as `"false"` or `"0"`, which is true like all text that is not empty."""
    if TEXT not in probe.types:
        return
    tests: dict[Domain, list[Term]] = {}
    for term in probe.terms:
        domain = probe.domain(term)
        if domain and isinstance(domain.takes, OneOption) and not domain.takes.may_be_empty and probe.is_tested(term):
            tests.setdefault(domain, []).append(term)
    for domain, terms in tests.items():
        texts = [choice for choice in domain.takes.reachable() if isinstance(choice, str)]
        if falsy := [choice for choice in texts if choice.lower() in _SOUNDS_FALSE]:
            source = f"{probe.source(terms[0])} != {literal(falsy[0])}"
            negated = [term for term in terms if (parent := probe.parent(term)) and parent.op == "!"]
            sources = {term: probe.enclosed(term, source) if term in negated else source for term in terms}
            fix = probe.rewrite(f"write {code(source)}", sources)
            message = f"{code(domain.name)} is text, so it is true even when it is {quoted(falsy[0])}"
            yield probe.finding(IMPOSSIBLE_COMPARISON, terms[0], message, f"write {code(source)}", fix)


def _decides(probe: Probe, term: Term) -> bool:
    """Whether the term is part of a test, and not of a `||` or `&&` whose own value is used."""
    while (parent := probe.parent(term)) and parent.op in ("||", "&&"):
        term = parent
    return probe.is_tested(term)


def lone_alternatives(probe: Probe) -> Iterator[TextFinding]:
    """Reports an alternative that lacks its comparison, as in `plan == 'a' || 'b'`."""
    if probe.operators.isdisjoint(_JOINS):
        return
    subjects: dict[Term, Term] = {}  # Maps a chain to the subject of its last comparison.
    lone: dict[Term, dict[Term, str]] = {}
    for term in probe.terms:
        if term.op in EQUALITIES and constant(term.operands[1]) is not None:
            subjects[term] = term.operands[0]
        elif term.op in _JOINS and (subject := subjects.get(term.operands[0])):
            right, op = term.operands[1], _JOINS[term.op]
            is_alike = probe.terms[subject.parent].op == op and probe.type(right) == probe.type(subject)
            if is_alike and constant(right) and constant(right) is not True and _decides(probe, term):
                subjects[term] = subject
                lone.setdefault(subject, {})[right] = f"{probe.source(subject)} {op} {probe.source(right)}"
        if term.op in _JOINS and term.operands[1] in subjects:
            subjects[term] = subjects[term.operands[1]]
    for sources in lone.values():
        first, source = next(iter(sources.items()))
        message = f"{written(constant(first))} is compared with nothing here, and alone it is always true"
        fix = probe.rewrite("repeat the comparison", sources)
        yield probe.finding(IMPOSSIBLE_COMPARISON, first, message, f"write {code(source)}", fix)
