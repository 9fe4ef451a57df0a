"""Faults that only some values show: blanks, the word `undefined`, and endless decimals."""

import re
from collections.abc import Iterator

from dsh_lsp.lints.probe import Probe, Trial
from dsh_lsp.lints.ranges import is_guarded, may_be_zero
from dsh_lsp.lints.sampling import constant
from dsh_lsp.model.findings import Rule, TextFinding, example, text_example
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression_tree import Term
from dsh_lsp.syntax.javascript import number_text
from dsh_lsp.syntax.rewrites import literal, rounded

_LIST = '{"kind": "list", "items": [{"name": "Tea", "note": "hot"}, {"name": "Juice"}],\n    "template": '

DIVISION_BY_ZERO = Rule(
    "division-by-zero",
    "warning",
    """The reader can make a divisor 0, and the card then shows a blank or the word `undefined`.

    A division in a branch that a guard or a `visibleWhen` rules out is fine.""",
    wrong=text_example("{= 100 % seats } left over"),
    right=text_example("{= seats ? 100 % seats : 100 } left over"),
)
MISSING_ITEM_FIELD = Rule(
    "missing-item-field",
    "warning",
    """A template shows an item's field that some rows lack, or one that only looks live.

    A field named like the row's control is where the control starts. It does not follow what the reader enters.""",
    wrong=example(_LIST + '{"kind": "text", "text": "{= item.name + \': \' + item.note }"}}'),
    right=example(_LIST + '{"kind": "text", "text": "{= item.note ? item.note : item.name }"}}'),
)
UNROUNDED_NUMBER = Rule(
    "unrounded-number",
    "warning",
    """A number is shown with more than six decimals, such as `118.80000000000001`.

    Numbers print in full and there is no rounding function. The unsafe fix rounds to two decimals with `%`, halves
    away from zero; the editor offers other precisions. Scaling to whole numbers first is often shorter.""",
    wrong=text_example("${= seats * 9.9 }"),
    right=text_example("${= seats * 99 / 10 }"),
)

_LONG_FRACTION = re.compile(r"\.\d{7,}$|e-")
_ROUNDING_TRIALS = 150


def blanks(probe: Probe) -> Iterator[TextFinding]:
    """Follows each undefined value that the reader would see back to the term where it began."""
    rows, domains = probe.context.rows, probe.context.domains
    if probe.context.is_condition:  # There, undefined only hides the node.
        return
    suspects = {
        term
        for term in probe.terms
        if (term.op in ("/", "%") and may_be_zero(term.operands[1], domains) and not is_guarded(term, probe.terms))
        or (rows and term.op == "ref" and type(None) in probe.type(term))
    }
    for trial in probe.trials() if suspects else ():
        for term in _origins(probe, trial) if None in trial.values else ():
            culprit = term if term.op == "ref" else term.operands[-1]
            is_fault = term.op == "ref" or (
                trial.values[culprit.index] == 0 and type(trial.values[culprit.index]) is float
            )
            if term not in suspects or not is_fault:
                continue
            suspects = {
                other for other in suspects if probe.source((other, *other.operands)[-1]) != probe.source(culprit)
            }
            yield _missing_field(probe, term, trial) if term.op == "ref" else _zero_divisor(probe, term, trial)
        if not suspects:
            return


def _origins(probe: Probe, trial: Trial) -> Iterator[Term]:
    values = trial.values
    stack = [term for term in probe.shown(trial) if values[term.index] is None]
    while stack:
        term = stack.pop()
        operands = term.operands
        if term.op == "?:":
            operands = (operands[1 if values[operands[0].index] else 2],)
        undefined = [operand for operand in operands if values[operand.index] is None]
        stack += reversed(undefined)
        if not undefined:
            yield term


def _zero_divisor(probe: Probe, term: Term, trial: Trial) -> TextFinding:
    divisor, root = probe.source(term.operands[1]), probe.expression.root
    guarded = f"{divisor} ? {probe.expression.source(term)} : 0"
    fix = probe.rewrite("use 0 when the divisor is 0", term, guarded if term is root else f"({guarded})")
    if constant(term.operands[1]) is not None:
        return TextFinding(
            DIVISION_BY_ZERO, term.start, term.end, "dividing by 0 gives no value", probe.evidence(trial)
        )
    help = (
        f"{probe.evidence(trial)}; guard it with {code(f'{divisor} ? … : …')}, or keep the control away from that value"
    )
    return TextFinding(
        DIVISION_BY_ZERO, term.start, term.end, f"{code(divisor)} can be 0, which gives no value", help, fix
    )


def _missing_field(probe: Probe, term: Term, trial: Trial) -> TextFinding:
    name = str(term.value)
    guarded = f"{name} ? {name} : {literal(0.0 if float in probe.type(term) else '')}"
    help = f"{probe.evidence(trial)}; give every item the field, or write {code(guarded)}"
    fix = probe.rewrite("give it a fallback", term, guarded if term.parent < 0 else f"({guarded})")
    return TextFinding(MISSING_ITEM_FIELD, term.start, term.end, f"some rows have no {code(name)}", help, fix)


def frozen_field(probe: Probe) -> Iterator[TextFinding]:
    frozen = probe.context.rows and probe.context.rows.frozen
    if frozen in probe.expression.names:
        term = next(term for term in probe.terms if term.op == "ref" and term.value == frozen)
        message = f"{code(frozen or '')} is where the row's control starts, and does not follow the reader's changes"
        help = "no expression can read a row's control; to show the fixed value, copy it to a field with another name"
        yield TextFinding(MISSING_ITEM_FIELD, term.start, term.end, message, help)


def unrounded_number(probe: Probe) -> Iterator[TextFinding]:
    if probe.context.is_condition or probe.context.is_plotted or not _may_have_fraction(probe):
        return
    pending = {term for term in probe.shown() if float in probe.type(term) and len(term.operands) > 1}
    for trial in probe.trials(_ROUNDING_TRIALS) if pending else ():
        for term in [term for term in probe.shown(trial) if term in pending]:
            value = trial.values[term.index]
            if isinstance(value, float) and _LONG_FRACTION.search(text := number_text(value)):
                pending.remove(term)
                yield _unrounded(probe, term, trial, text)
        if not pending:
            return


def _may_have_fraction(probe: Probe) -> bool:
    if probe.context.rows or any([domain.has_fraction for domain in probe.context.domains.values()]):
        return True
    return any([term.op == "/" or (isinstance(term.value, float) and term.value % 1 > 0) for term in probe.terms])


def _unrounded(probe: Probe, term: Term, trial: Trial, text: str) -> TextFinding:
    source = rounded(probe.expression.source(term), 2)
    fix = probe.rewrite("round to 2 decimals", term, source if term.parent < 0 else f"({source})")
    advice = "round it with `%`" if fix else "rounding it with `%` would be too long here, so move or simplify it"
    message = f"this number is shown in full, as in {text}"
    return TextFinding(UNROUNDED_NUMBER, term.start, term.end, message, f"{probe.evidence(trial)}; {advice}", fix)
