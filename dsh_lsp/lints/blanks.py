"""Values that are undefined for some readers, and show as a blank or as the word `undefined`."""

from collections.abc import Iterator
from types import NoneType
from typing import NamedTuple

from dsh_lsp.lints.decimals import is_blank_on_purpose
from dsh_lsp.lints.probe import Probe, constant
from dsh_lsp.lints.trials import Trial, Trials
from dsh_lsp.lints.zeros import zeros_of
from dsh_lsp.model.findings import Rule, TextFinding, text_example
from dsh_lsp.model.wording import code, shorten
from dsh_lsp.semantics.checker import rough_range
from dsh_lsp.semantics.rules import MISSING_ITEM_FIELD
from dsh_lsp.syntax.expression_tree import Term, Value

DIVISION_BY_ZERO = Rule(
    "division-by-zero",
    "warning",
    """The reader can make a divisor 0, and the card then shows a blank or the word `undefined`.

    A division in a branch that a guard or a `visibleWhen` rules out is fine. The unsafe fix shows a dash instead. A
    card with formulas shows `–` in each figure that uses the quotient, unless `??` says what to show.""",
    wrong=text_example("{= 100 % seats } left over"),
    right=text_example("{= seats == 0 ? '–' : 100 % seats } left over"),
)
NO_RESULT = Rule(
    "no-result",
    "warning",
    """The reader can give a function or a power values for which it has no result, and then sees `–`.

    Such are the root of a negative number, the mean of an empty list, and `number` of an option that is no number.
    `??` says what to show instead, and a guard or a `visibleWhen` rules the case out.""",
    wrong=text_example("{= fixed(sqrt(seats - 2), 1) } m"),
    right=text_example("{= seats < 2 ? '–' : fixed(sqrt(seats - 2), 1) } m"),
    formulas=True,
)
INDEX_OUT_OF_RANGE = Rule(
    "index-out-of-range",
    "warning",
    "The reader can make an index miss its list, and then sees `–`. Indexes are whole numbers, and count from 0.",
    wrong=text_example("{= ['Car', 'Van'][floor(seats / 5)] }"),
    right=text_example("{= ['Car', 'Van', 'Bus'][floor(seats / 5)] }"),
    formulas=True,
)

_MOST_SOLVED = 8


class Blank(NamedTuple):
    """Divisions or uses of a field that have no value for the same reason."""

    probe: Probe
    terms: list[Term]


def division_by_zero(probe: Probe) -> Iterator[TextFinding]:
    suspects = [term for term in probe.terms if term.op in ("/", "%") and _is_suspect(term, probe)]
    if not suspects:
        return
    trials = Trials(probe)
    by_cause: dict[object, tuple[Trial, list[Term]]] = {}
    effort = probe.context.effort // min(len(suspects), _MOST_SOLVED)
    for index, term in enumerate(suspects):
        divisor = term.operands[1]
        trial = trials.find(divisor, _is_zero)
        if not trial and index < _MOST_SOLVED and not trials.sampler.tries_everything:
            trial = trials.find(divisor, _is_zero, zeros_of(divisor, trials, effort))
        if trial:
            cause = frozenset((name, trial.scope[name]) for name in _names_in(divisor))
            by_cause.setdefault(cause, (trial, []))[1].append(term)
    for trial, terms in by_cause.values():
        first, divisor = terms[0], terms[0].operands[1]
        if constant(divisor) is not None:
            yield probe.finding(DIVISION_BY_ZERO, first, "dividing by 0 gives no value", trial.evidence())
            continue
        message = f"{code(probe.source(divisor))} can be 0, which gives no value"
        guard = f"{shorten(probe.source(divisor))} == 0 ? '–' : …"
        help = f"{trial.evidence()}; guard it with `{guard}`, or keep the control away from that value"
        yield probe.finding(DIVISION_BY_ZERO, first, message, help, fact=Blank(probe, terms))


def _is_suspect(division: Term, probe: Probe) -> bool:
    return (
        rough_range(division.operands[1], probe.context.domains).may_be_zero
        and float in probe.type(division)
        and probe.shows_if_undefined(division)
        and not is_blank_on_purpose(division)
        and probe.info(division.operands[1]).numbers.may_be_zero
    )


def _is_zero(value: Value) -> bool:
    return value == 0 and isinstance(value, float)


def _names_in(whole: Term) -> Iterator[str]:
    stack = [whole]
    while stack:
        stack += (term := stack.pop()).operands
        if term.op == "ref":
            yield str(term.value)


def missing_field(probe: Probe) -> Iterator[TextFinding]:
    if not probe.context.rows:
        return
    trials = Trials(probe)
    by_name: dict[str, tuple[Trial, list[Term]]] = {}
    for term in probe.terms:
        is_suspect = term.op == "ref" and NoneType in probe.type(term) and probe.shows_if_undefined(term)
        if is_suspect and (trial := trials.find(term, lambda value: value is None)):
            by_name.setdefault(str(term.value), (trial, []))[1].append(term)
    for name, (trial, terms) in by_name.items():
        help = f"{trial.evidence()}; give every item the field, or test for it with {code(f'{name} ? … : …')}"
        yield probe.finding(
            MISSING_ITEM_FIELD, terms[0], f"some rows have no {code(name)}", help, fact=Blank(probe, terms)
        )


def frozen_field(probe: Probe) -> Iterator[TextFinding]:
    frozen = probe.context.frozen_field
    if frozen and frozen in probe.expression.names:
        term = next(term for term in probe.terms if term.op == "ref" and term.value == frozen)
        message = f"{code(frozen)} is where the row's control starts, and does not follow the reader's changes"
        help = "no expression can read a row's control; to show the fixed value, copy it to a field with another name"
        yield probe.finding(MISSING_ITEM_FIELD, term, message, help)
