"""Operations on values of the wrong type. The host converts nothing and says nothing."""

from collections.abc import Iterator

from dsh_lsp.lints.domains import Domain
from dsh_lsp.lints.probe import Probe
from dsh_lsp.lints.sampling import COMPARISONS, constant
from dsh_lsp.lints.types import BOOLEAN, NUMBER, TEXT, UNDEFINED, describe_type
from dsh_lsp.model.findings import Rule, TextFinding, text_example
from dsh_lsp.model.fixes import TextEdit, TextFix
from dsh_lsp.model.wording import code
from dsh_lsp.runtime.evaluate import show
from dsh_lsp.syntax.expression import MAX_LENGTH
from dsh_lsp.syntax.expression_tree import Term
from dsh_lsp.syntax.javascript import parse_number
from dsh_lsp.syntax.rewrites import literal

YEARS = """{"kind": "select", "id": "years", "label": "Term", "options": [
    {"value": "20", "label": "Short"}, {"value": "30", "label": "Long"}]}"""
_NAME = '{"kind": "input", "id": "name", "label": "Name"}'

TYPE_MISMATCH = Rule(
    "type-mismatch",
    "warning",
    """An operator gets types for which it has no value, so the card shows a blank or hides the node.

    Arithmetic takes numbers only, and a comparison takes two values of the same type. The value of a `select`,
    `radio` or `choice` is text even where it looks like a number. `a < b < c` compares a boolean with `c`.""",
    wrong=text_example("{= years * 12 } payments", YEARS),
    right=text_example("{= (years == '20' ? 20 : 30) * 12 } payments", YEARS),
)
STRING_ADDITION = Rule(
    "string-addition",
    "warning",
    "`+` joins a number to a control whose options look like numbers, where it was meant to add them.",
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


def type_mismatch(probe: Probe) -> Iterator[TextFinding]:
    if UNDEFINED not in probe.types:
        return
    for term in probe.terms:
        if probe.type(term) != UNDEFINED or not term.operands or UNDEFINED in map(probe.type, term.operands):
            continue
        if _asks_if_cleared(probe, term) or not (trial := probe.witness(term)):
            continue
        message, advice, fix = (_bad_comparison if term.op in COMPARISONS else _bad_arithmetic)(probe, term)
        yield TextFinding(TYPE_MISMATCH, term.start, term.end, message, f"{probe.evidence(trial)}; {advice}", fix)


def _asks_if_cleared(probe: Probe, term: Term) -> bool:
    """`box == ''` is true of a cleared number box, and undefined otherwise, which is as good as false."""
    kinds = [domain.kind for operand in term.operands if (domain := probe.domain(operand))]
    return term.op == "==" and kinds == ["number"] and "" in map(constant, term.operands)


def _is(probe: Probe, term: Term) -> str:
    return f"{code(probe.source(term))} is {describe_type(probe.type(term) - UNDEFINED)}"


def _bad_arithmetic(probe: Probe, term: Term) -> tuple[str, str, TextFix | None]:
    culprit = next(operand for operand in term.operands if float not in probe.type(operand))
    message = f"{_is(probe, culprit)}, so {code('-' if term.op == 'neg' else term.op)} gives no value"
    if probe.type(culprit) == BOOLEAN:
        number = f"{probe.source(culprit)} ? 1 : 0"
        if culprit.op == "||" and all(float in probe.type(operand) for operand in culprit.operands):
            first, fallback = map(probe.source, culprit.operands)
            number = f"{first} ? {first} : {fallback}"
        elif culprit.outer_start == culprit.start:
            number = f"({number})"
        return message, f"write {code(number)}", probe.rewrite("make it a number", culprit, number)
    return message, _text_advice(probe.domain(culprit)), _as_number(probe, culprit)


def _bad_comparison(probe: Probe, term: Term) -> tuple[str, str, TextFix | None]:
    left, right = term.operands
    if left.op in COMPARISONS[2:] and term.op in COMPARISONS[2:] and left.outer_start == left.start:
        middle = probe.source(left.operands[1])
        source = f"{probe.source(left)} && {middle} {term.op} {probe.source(right)}"
        fix = probe.rewrite("join the comparisons with `&&`", term, source, safe=True)
        is_plain = term.parent < 0 or probe.terms[term.parent].op in ("&&", "||", "?:") or term.outer_start < term.start
        return "comparisons do not chain: the first gives a boolean", f"write {code(source)}", fix if is_plain else None
    message = f"{_is(probe, left)} and {_is(probe, right)}, so {code(term.op)} gives no value"
    for name, other in ((left, right), (right, left)):
        value, domain = constant(other), probe.domain(name)
        meant: float | str | bool | None = None
        if probe.type(name) == NUMBER and isinstance(value, str):
            meant = parse_number(value)
        elif probe.type(name) == BOOLEAN and value is not None and term.op in ("==", "!="):
            meant = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}.get(show(value))
        elif domain and domain.choices and isinstance(value, float) and term.op in ("==", "!="):
            meant = next((choice for choice in domain.choices if parse_number(choice) == value), None)
        elif domain and domain.looks_numeric:
            return message, _text_advice(domain), _as_number(probe, name)
        if meant is not None:
            advice = f"write {code(literal(meant))}"
            return message, advice, probe.rewrite(advice, other, literal(meant), safe=True)
    if left.op == "!":
        return message, "`!` applies only to what follows it at once; put the comparison in parentheses", None
    return (
        message,
        "booleans have no order" if probe.type(left) == probe.type(right) else "compare like with like",
        None,
    )


def _text_advice(domain: Domain | None) -> str:
    if domain and domain.choices:
        return f"a {domain.kind}'s value is always text, so turn it into a number with `? :`"
    return "use a `number` control" if domain else "text is never converted to a number"


def _as_number(probe: Probe, term: Term) -> TextFix | None:
    if isinstance(term.value, str) and term.op == "lit" and (number := parse_number(term.value)) is not None:
        return probe.rewrite("remove the quotes", term, literal(number), safe=True)
    domain = probe.domain(term)
    if not (domain and domain.looks_numeric) or domain.kind == "chart":
        return None
    numbers = [literal(parse_number(choice)) for choice in domain.choices]
    cases = [f"{domain.name} == {literal(c)} ? {n} : " for c, n in zip(domain.choices[:-1], numbers, strict=False)]
    return probe.rewrite(f"turn {code(domain.name)} into a number", term, f"({''.join(cases)}{numbers[-1]})")


def string_addition(probe: Probe) -> Iterator[TextFinding]:
    for term in probe.terms:
        if term.op != "+" or probe.type(term) != TEXT:
            continue
        texts = [operand for operand in term.operands if probe.type(operand) != NUMBER]
        domains = [domain for operand in texts if (domain := probe.domain(operand)) and domain.looks_numeric]
        if len(domains) == len(texts) and (trial := probe.witness(term)):
            message = f"{code(domains[0].name)} is text, so `+` joins instead of adding"
            help = f"{probe.evidence(trial)}; a {domains[0].kind}'s value is always text"
            yield TextFinding(STRING_ADDITION, term.start, term.end, message, help, _as_numbers(probe, texts))


def _as_numbers(probe: Probe, terms: list[Term]) -> TextFix | None:
    fixes = [fix for term in terms if (fix := _as_number(probe, term))]
    edits: tuple[TextEdit, ...] = tuple(edit for fix in fixes for edit in fix.edits)
    fits = len(probe.expression.text) + sum(len(edit.text) for edit in edits) <= MAX_LENGTH
    return fixes[0]._replace(edits=edits) if len(fixes) == len(terms) and fits else None


def boolean_as_text(probe: Probe) -> Iterator[TextFinding]:
    if probe.context.is_condition or BOOLEAN not in probe.types:
        return
    for term in probe.shown():
        if term.op not in ("||", "&&"):
            continue
        left, right = term.operands
        # `a && b` over two names may be meant as a truth value; a fallback or a message is not.
        is_choice = right.op != "ref" or (term.op == "||" and bool not in probe.type(left))
        if not is_choice or probe.type(right) & (BOOLEAN | UNDEFINED) == probe.type(right):
            continue
        if trial := probe.witness(term):
            a, b = probe.source(left), probe.source(right)
            source = f"{a} ? {b} : ''" if term.op == "&&" else f"{a} ? {a} : {b}"
            if term.op == "||" and left.op == "&&":
                source = f"{probe.source(left.operands[0])} ? {probe.source(left.operands[1])} : {b}"
            elif term.op == "||" and left.op == "||":
                source = f"{probe.source(left.operands[0])} ? {probe.source(left.operands[0])} : "
                source += f"{probe.source(left.operands[1])} || {b}"
            fix = probe.rewrite("choose with `? :`", term, source, safe=term.op == "||" and left.op == "ref")
            message = f"{code(term.op)} gives `true` or `false`, never one of its operands"
            yield TextFinding(
                BOOLEAN_AS_TEXT, term.start, term.end, message, f"{probe.evidence(trial)}; write {code(source)}", fix
            )
