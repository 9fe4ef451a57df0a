"""Fixes for a misused option, which write what was meant: its number, its label, its spelling, or a test for it."""

import re
from collections.abc import Sequence

from dsh_lsp.catalog.values import Subset
from dsh_lsp.fixes.scene import Fixer, Scene
from dsh_lsp.fixes.spelling import correct_name
from dsh_lsp.fixes.warnings.expressions import in_expression
from dsh_lsp.lints.checklists import OptionsAlone
from dsh_lsp.lints.comparisons import NoSuchOption
from dsh_lsp.lints.controls import Untickable
from dsh_lsp.lints.probe import COMPARISONS, Probe
from dsh_lsp.lints.raw_values import RawValue
from dsh_lsp.lints.type_faults import OptionsAsNumbers
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix, SetValue, TextFix, unsafe_fix
from dsh_lsp.model.wording import code, codes, nearest, quoted
from dsh_lsp.semantics.checker import kinds_of_terms
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.types import BOOLEAN, NUMBER, Kinds
from dsh_lsp.syntax.expression_tree import Term, Value
from dsh_lsp.syntax.expression_writer import literal
from dsh_lsp.syntax.javascript import parse_number


def _by_option(name: str, options: Sequence[str], results: Sequence[Value], gap: str = " ") -> str:
    """Writes a chain of conditionals that gives each option's result."""
    cases = [
        (name, "==", literal(option), "?", literal(result), ":")
        for option, result in zip(options, results, strict=True)
    ]
    return gap.join([*(word for case in cases[:-1] for word in case), literal(results[-1])])


def _as_numbers(fact: OptionsAsNumbers) -> TextFix | None:
    """Converts the option to a number at every use that needs a number, and nowhere else."""
    probe = fact.probe
    if any("" in (domain.every_value or ()) for domain in fact.domains):  # With nothing picked, there is no number.
        return None
    types = kinds_of_terms(probe.expression, probe.context.types | {domain.name: NUMBER for domain in fact.domains})
    uses = {
        term: domain
        for term in probe.terms
        if (domain := probe.domain(term)) in fact.domains and domain and _wants_a_number(probe, term, types)
    }
    title = f"turn {codes([domain.name for domain in fact.domains], 'and')} into a number"
    # Without blanks, a third more fits into an expression.
    fixes = (
        probe.rewrite(title, {term: _number_of(domain, gap) for term, domain in uses.items()}) for gap in (" ", "")
    )
    return next(filter(None, fixes), None) if uses else None


def _wants_a_number(probe: Probe, term: Term, types: list[Kinds]) -> bool:
    """Whether the term is used as a number. `types` are those that the terms would have if the options were numbers."""
    user = probe.parent(term)
    if user is None or user.op == "?:":
        return False
    return types[user.index] == (BOOLEAN if user.op in COMPARISONS else NUMBER)


def _number_of(domain: Domain, gap: str) -> str:
    options = domain.takes.choices
    return f"({_by_option(domain.name, options, [parse_number(option) for option in options], gap)})"


def _as_words(fact: RawValue) -> TextFix | None:
    probe, term, domain = fact.probe, fact.term, fact.probe.domain(fact.term)
    if domain is None or not domain.option_labels:
        source = f"{probe.bare_source(term)} ? '是' : '否'"
        return probe.rewrite("show 是 or 否", {term: probe.enclosed(term, source)})
    if probe.context.has_formulas:
        return probe.rewrite("show the label", {term: f"label({probe.bare_source(term)})"})
    if any(re.search(r"\{[={]|[*`\[]", label) for label in domain.option_labels):  # They would be shown raw.
        return None
    source = _by_option(domain.name, domain.takes.choices, domain.option_labels)
    return probe.rewrite("show the label", {term: probe.enclosed(term, source)})


def _right_option(fact: NoSuchOption) -> TextFix | None:
    probe, takes, labels, text = fact.probe, fact.domain.takes, fact.domain.option_labels, str(fact.literals[0].value)
    used = [term.value for term in probe.terms if term.op == "lit" and isinstance(term.value, str)]
    if text in labels:
        meant = takes.choices[labels.index(text)]
    elif takes.objection_to(text) is None:
        meant = takes.submitted(text) or ""
    elif correction := correct_name(text, takes.choices, used=used):
        meant = correction.name
    else:
        meant = nearest(text, [option for option in takes.choices if option not in used]) or ""
    sources = dict.fromkeys(fact.literals, literal(meant))
    return probe.rewrite(f"write {code(literal(meant))}", sources) if meant else None


def _every_combination(fact: OptionsAlone) -> TextFix | None:
    probe, name, sources = fact.probe, fact.domain.name, {}
    for term, option in fact.comparisons.items():
        with_option = [value for value in fact.domain.every_value or () if option in Subset.parts(value)]
        joiner = " || " if term.op == "==" else " && "
        sources[term] = probe.enclosed(
            term, joiner.join(f"{name} {term.op} {literal(v)}" for v in sorted(with_option, key=str))
        )
    return probe.rewrite("compare it with each combination", sources)


def _tickable(finding: Finding, fact: Untickable, scene: Scene) -> Fix | None:
    """Removes the commas from an option's value: that of `1,000` is dropped, and any other becomes a blank."""
    value = " ".join(re.sub(r"(?<=\d),(?=\d{3}\b)", "", fact.value).replace(",", " ").split())
    is_read = any(fact.value in site.rich.text for site in scene.card.sites if site.rich.embeds)
    if not value or value in fact.options or is_read:
        return None
    return unsafe_fix(f"write {quoted(value)}", SetValue(finding.place.path, value))


FIXERS: dict[type, Fixer] = {
    OptionsAsNumbers: in_expression(_as_numbers),
    RawValue: in_expression(_as_words),
    NoSuchOption: in_expression(_right_option),
    OptionsAlone: in_expression(_every_combination),
    Untickable: _tickable,
}
