"""Operations on values of the wrong type. The host converts nothing and says nothing."""

from collections.abc import Callable, Iterator
from itertools import islice
from types import NoneType
from typing import NamedTuple

from dsh_lsp.catalog.values import TypedNumber
from dsh_lsp.lints.probe import COMPARISONS, EQUALITIES, ORDERINGS, Probe, constant
from dsh_lsp.lints.trials import Trials, evidence_finder
from dsh_lsp.model.findings import Rule, TextFinding, text_example
from dsh_lsp.model.fixes import TextFix
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.host import show, trace
from dsh_lsp.semantics.types import BOOLEAN, NUMBER, TEXT, UNDEFINED, describe_kinds, kinds_of
from dsh_lsp.syntax.expression_tree import Term, Value
from dsh_lsp.syntax.expression_writer import literal
from dsh_lsp.syntax.javascript import parse_number

YEARS = """{"kind": "select", "id": "years", "label": "Term", "options": [
    {"value": "20", "label": "Short"}, {"value": "30", "label": "Long"}]}"""
_NAME = '{"kind": "input", "id": "name", "label": "Name"}'

TYPE_MISMATCH = Rule(
    "type-mismatch",
    "warning",
    """An operator gets types for which it has no value, so the card shows a blank or hides the node.

    Arithmetic takes numbers only, and a comparison takes two values of the same type. The value of a `select`,
    `radio` or `choice` is text even where it looks like a number; a `*.dshx.json` card has `number(id)`. `a < b < c`
    compares a boolean with `c`. With formulas, this also covers a function's arguments and a field's value.""",
    wrong=text_example("{= years * 12 } payments", YEARS),
    right=text_example("{= (years == '20' ? 20 : 30) * 12 } payments", YEARS),
)
STRING_ADDITION = Rule(
    "string-addition",
    "warning",
    """`+` joins a number to a control whose options look like numbers, where it was meant to add them.

    In a card with formulas it can also join one to a date, or to a figure such as `money(x, '$')`, which are text.""",
    wrong=text_example("Paid off in {= 2026 + years }", YEARS),
    right=text_example("Paid off in {= 2026 + (years == '20' ? 20 : 30) }", YEARS),
)
BOOLEAN_AS_TEXT = Rule(
    "boolean-as-text",
    "warning",
    "`||` or `&&` is used to choose a value, as in JavaScript. Here both always give `true` or `false`.",
    wrong=text_example("Hello, {= name || 'stranger' }", _NAME),
    right=text_example("Hello, {= name ? name : 'stranger' }", _NAME),
)

_MOST_TRACED = 8
_ARITHMETIC = ("neg", "+", "-", "*", "/", "%", "**")
_TRUTH = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}


class OptionsAsNumbers(NamedTuple):
    """Controls whose options look like numbers, and are used as numbers."""

    probe: Probe
    domains: list[Domain]


class Fault(NamedTuple):
    culprit: Term  # Faults whose culprits have the same text are reported as one finding.
    message: str
    advice: str
    fix: TextFix | None = None
    fact: OptionsAsNumbers | None = None
    rule: Rule = TYPE_MISMATCH


Diagnosis = Callable[[Probe, Term], Fault | None]


def wrong_types(probe: Probe, diagnose: Diagnosis | None = None) -> Iterator[TextFinding]:
    """Reports operands of the wrong type. `diagnose` handles the operations that only formulas have."""
    if set(probe.types) <= {NUMBER, BOOLEAN}:
        return
    evidence_for, trials = evidence_finder(probe), Trials(probe)
    already_reported: set[Term] = set()  # Their type is wrong because of a fault inside them.
    by_culprit: dict[str, list[tuple[Term, str, Fault]]] = {}
    for term in probe.terms:
        may_be_faulty = term.op == "+" or (NoneType in probe.type(term) and term.op != "?:")
        if not (may_be_faulty or _equates_different_types(probe, term)):
            continue
        if not already_reported.isdisjoint(term.operands):
            already_reported.add(term)
        elif fault := (diagnose and diagnose(probe, term)) or _string_addition(probe, term) or _mismatch(probe, term):
            already_reported.add(term)
            if (evidence := evidence_for(term, None)) is not None:
                by_culprit.setdefault(probe.bare_source(fault.culprit), []).append((term, evidence, fault))
        elif not probe.context.has_formulas and (found := _mismatch_in_a_branch(trials, term)):
            already_reported.add(term)
            by_culprit.setdefault(probe.bare_source(found[1].culprit), []).append((term, *found))
    for uses in by_culprit.values():
        term, evidence, fault = next((use for use in uses if use[2].fact), uses[0])
        fix = None if fault.fact else _merged([use[2].fix for use in uses], probe)
        yield probe.finding(fault.rule, term, fault.message, evidence + fault.advice, fix, fault.fact)


def _merged(fixes: list[TextFix | None], probe: Probe) -> TextFix | None:
    if (first := fixes[0]) is None:
        return None
    edits = tuple(sorted({edit for fix in fixes if fix for edit in fix.edits}))
    return probe.if_it_fits(first._replace(edits=edits))


def _string_addition(probe: Probe, term: Term) -> Fault | None:
    if term.op != "+" or probe.type(term) != TEXT:
        return None
    texts = [operand for operand in term.operands if probe.type(operand) != NUMBER]
    domains = [domain for operand in texts if (domain := probe.domain(operand)) and domain.looks_numeric]
    if len(domains) < len(texts):
        return None
    message = f"{code(probe.source(texts[0]))} is text, so `+` joins instead of adding"
    return _options_as_numbers(probe, dict(zip(texts, domains, strict=True)), message)._replace(rule=STRING_ADDITION)


def _equates_different_types(probe: Probe, term: Term) -> bool:
    """In a formula that has a value, but always the same one. `x == ''` asks whether `x` is empty."""
    if not (probe.context.has_formulas and term.op in EQUALITIES) or "" in map(constant, term.operands):
        return False
    left, right = (probe.type(operand) - UNDEFINED for operand in term.operands)
    return bool(left and right) and left.isdisjoint(right)


def _mismatch(probe: Probe, term: Term) -> Fault | None:
    if _equates_different_types(probe, term):
        return _bad_comparison(probe, term)
    if probe.type(term) != UNDEFINED or not term.operands or UNDEFINED in map(probe.type, term.operands):
        return None
    if term.op not in COMPARISONS:
        return bad_arithmetic(probe, term) if term.op in _ARITHMETIC else None
    return None if _asks_if_cleared(probe, term) else _bad_comparison(probe, term)


def _mismatch_in_a_branch(trials: Trials, term: Term) -> tuple[str, Fault] | None:
    """Finds an operand that has the wrong type in some states only, as in `(on ? 5 : 'none') * 2`."""
    probe = trials.probe
    mixed = next((operand for operand in term.operands if len(probe.type(operand) - UNDEFINED) > 1), None)
    if mixed is None or NoneType not in probe.type(term) or not probe.shows_if_undefined(term):
        return None
    for trial in islice(trials.each(term, lambda value: value is None), _MOST_TRACED):
        values = trace(probe.expression, trial.scope)
        types = {type(values[operand.index]) for operand in term.operands}
        if NoneType not in types and types != {float}:
            kind = describe_kinds(kinds_of(values[mixed.index]))
            message = f"{code(probe.source(mixed))} can be {kind}, and then {operator_of(term)} gives no value"
            return f"{trial.evidence()}; ", Fault(mixed, message, "give every branch or row the same type")
    return None


def operator_of(term: Term) -> str:
    return code(str(term.value) if term.op == "call" else "-" if term.op == "neg" else term.op)


def _asks_if_cleared(probe: Probe, term: Term) -> bool:
    """Whether the term is `box == ''`.

    That is true of a cleared number box and undefined otherwise, so it works as a test.
    """
    has_box = any(isinstance(domain.takes, TypedNumber) for domain in map(probe.domain, term.operands) if domain)
    return term.op == "==" and has_box and "" in map(constant, term.operands)


def what_it_is(probe: Probe, term: Term) -> str:
    return f"{code(probe.source(term))} is {describe_kinds(probe.type(term) - UNDEFINED)}"


def bad_arithmetic(probe: Probe, term: Term, culprit: Term | None = None) -> Fault:
    culprit = culprit or next(
        (operand for operand in term.operands if float not in probe.type(operand)), term.operands[0]
    )
    message = f"{what_it_is(probe, culprit)}, so {operator_of(term)} gives no value"
    if probe.type(culprit) != BOOLEAN:
        return _text_as_number(probe, culprit, message)
    number = f"{probe.source(culprit)} ? 1 : 0"
    if culprit.op == "||" and all(float in probe.type(operand) for operand in culprit.operands):
        number = _as_conditional(probe, culprit)
    number = probe.enclosed(culprit, number)
    return Fault(culprit, message, f"write {code(number)}", probe.rewrite("make it a number", {culprit: number}))


def _text_as_number(probe: Probe, culprit: Term, message: str) -> Fault:
    domain, text = probe.domain(culprit), constant(culprit)
    if domain and domain.takes.choices:
        return _options_as_numbers(probe, {culprit: domain}, message)
    fix = None
    if isinstance(text, str) and (number := parse_number(text)) is not None:
        fix = probe.rewrite("remove the quotes", {culprit: literal(number)})
    return Fault(culprit, message, "use a `number` control" if domain else "text is never converted to a number", fix)


def _options_as_numbers(probe: Probe, uses: dict[Term, Domain], message: str) -> Fault:
    (culprit, domain), by_hand = next(iter(uses.items())), "turn it into a number with `? :`"
    why = "its options are text" if probe.context.has_formulas else f"a {domain.noun}'s value is always text"
    if not domain.looks_numeric:
        return Fault(culprit, message, f"{why}, so {by_hand}")
    advice = probe.advice(f"number({probe.bare_source(culprit)})", by_hand)
    if not probe.context.has_formulas:
        fact = OptionsAsNumbers(probe, list(uses.values()))
        return Fault(culprit, message, f"{why}, so {advice}", fact=fact)
    fix = probe.rewrite("turn it into a number", {term: f"number({probe.bare_source(term)})" for term in uses})
    return Fault(culprit, message, f"{advice}, or give the options numbers as their values", fix)


def _bad_comparison(probe: Probe, term: Term) -> Fault:
    left, right = term.operands
    if left.op in ORDERINGS and term.op in ORDERINGS and not probe.has_parentheses(left):
        source = f"{probe.source(left)} && {probe.source(left.operands[1])} {term.op} {probe.source(right)}"
        fix = probe.rewrite("join the comparisons with `&&`", {term: source})
        parent = probe.parent(term)
        keeps_its_grouping = parent is None or parent.op in ("&&", "||", "?:") or probe.has_parentheses(term)
        message = "comparisons do not chain: the first gives a boolean"
        return Fault(term, message, f"write {code(source)}", fix if keeps_its_grouping else None)
    outcome = "they are never equal" if _equates_different_types(probe, term) else f"{code(term.op)} gives no value"
    message = f"{what_it_is(probe, left)} and {what_it_is(probe, right)}, so {outcome}"
    for subject, other in ((left, right), (right, left)):
        if (meant := _retyped(probe, subject, term.op, constant(other))) is not None:
            advice = f"write {code(literal(meant))}"
            return Fault(subject, message, advice, probe.rewrite(advice, {other: literal(meant)}))
        if (domain := probe.domain(subject)) and domain.looks_numeric and float in probe.type(other):
            return _text_as_number(probe, subject, message)
    if left.op == "!":
        return Fault(term, message, "`!` applies only to what follows it at once; put the comparison in parentheses")
    advice = "booleans have no order" if probe.type(left) == probe.type(right) else "compare like with like"
    return Fault(term, message, advice)


def _retyped(probe: Probe, subject: Term, op: str, value: Value) -> Value:
    """Converts a literal to the type of the subject that it is compared with, if it has such a value."""
    domain = probe.domain(subject)
    if probe.type(subject) == NUMBER and isinstance(value, str):
        return parse_number(value)
    if value is None or op not in EQUALITIES:
        return None
    if probe.type(subject) == BOOLEAN:
        return _TRUTH.get(show(value))
    choices = domain.takes.choices if domain else ()
    equal = [choice for choice in choices if isinstance(value, float) and parse_number(choice) == value]
    return show(value) if show(value) in choices else next(iter(equal), None)


def boolean_as_text(probe: Probe) -> Iterator[TextFinding]:
    if probe.context.is_condition or probe.operators.isdisjoint(("||", "&&")):
        return
    evidence_for = evidence_finder(probe)
    for term in probe.shown:
        if term.op not in ("||", "&&"):
            continue
        left, right = term.operands
        # `a && b` over two names may be meant as a truth value; a fallback or a message is not.
        is_choice = right.op not in ("ref", "field") or (term.op == "||" and bool not in probe.type(left))
        if not probe.context.is_text and probe.context.has_formulas:  # A named formula may well be a test.
            is_choice = constant(right) is not None
        if is_choice and probe.type(right) & (NUMBER | TEXT) and (evidence := evidence_for(term, None)) is not None:
            source = _as_conditional(probe, term)
            fix = probe.rewrite(f"choose with {code('??' if '??' in source else '? :')}", {term: source})
            message = f"{code(term.op)} gives `true` or `false`, never one of its operands"
            yield probe.finding(BOOLEAN_AS_TEXT, term, message, f"{evidence}write {code(source)}", fix)


def _as_conditional(probe: Probe, term: Term) -> str:
    left = term.operands[0]
    first, last = map(probe.source, term.operands)
    if term.op == "&&":
        return f"{first} ? {last} : ''"
    if probe.context.has_formulas and left.op not in ("&&", "||") and probe.info(left).may_have_no_value:
        return f"{first} ?? {last}"
    if left.op not in ("&&", "||"):
        return f"{first} ? {first} : {last}"
    test, middle = map(probe.source, left.operands)
    return f"{test} ? {middle} : {last}" if left.op == "&&" else f"{test} ? {test} : {middle} || {last}"
