"""A checklist's value is one string, so it equals an option only while that option alone is ticked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dsh_lsp.catalog.values import Subset
from dsh_lsp.compiler.checked import Card
from dsh_lsp.lints.context import Contexts
from dsh_lsp.lints.probe import EQUALITIES, Probe, constant
from dsh_lsp.lints.trials import Trial, Trials
from dsh_lsp.model.findings import Finding, Rule, TextFinding, text_example
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.host import evaluate
from dsh_lsp.syntax.expression_tree import Term
from dsh_lsp.syntax.expression_writer import literal

_EXTRAS = """{"kind": "checklist", "id": "extras", "label": "Extras", "options": [
    {"value": "wrap", "label": "Gift wrap"}, {"value": "card", "label": "Card"}]}"""

CHECKLIST_EQUALS = Rule(
    "checklist-equals",
    "warning",
    """A checklist is compared with one option, which stops counting once a second box is ticked.

    Its value is all the ticked options, joined by commas. A `*.dshx.json` card has `has(id, 'value')`, and a `checkbox`
    for each option works too. A card that also compares the checklist with a list of options is left alone.""",
    wrong=text_example("{= extras == 'wrap' ? 'Wrapped' : 'Plain' }", _EXTRAS),
    right=text_example("{= extras == 'wrap' || extras == 'wrap,card' ? 'Wrapped' : 'Plain' }", _EXTRAS),
)

STANDS_ALONE = re.compile(r"none|no|nothing|无|都不\w*|没有", re.IGNORECASE)
_MOST_EXPRESSIONS = 200


class OptionsAlone(NamedTuple):
    probe: Probe
    domain: Domain
    comparisons: dict[Term, str]  # Maps each comparison to the option that it tests for.


def checklist_equals(card: Card, contexts: Contexts) -> Iterator[Finding]:
    for name, node in card.controls.items():
        if not isinstance(node.takes, Subset) or len(node.takes.choices) < 2:
            continue
        uses = [(site, embed) for site in card.sites for embed in site.rich.embeds if name in embed.expression.names]
        uses = uses[:_MOST_EXPRESSIONS]
        compared = (_compared_text(term, name) for _, embed in uses for term in embed.expression.terms)
        if any("," in text for text in compared):  # The author knows how the value is made.
            continue
        for site, embed in uses:
            context = contexts.of(card.owner_of(site)).context(site.rich, site.shape)
            if context.can_try(embed.expression):
                found = _options_alone(Probe(embed, site.rich, context), context.domains[name])
                yield from (each.finding(site.path, embed.offset) for each in found)


def _compared_text(term: Term, name: str) -> str:
    if term.op in EQUALITIES and any(each.op == "ref" and each.value == name for each in term.operands):
        return next((text for text in map(constant, term.operands) if isinstance(text, str)), "")
    return ""


def _options_alone(probe: Probe, domain: Domain) -> Iterator[TextFinding]:
    options = [choice for choice in domain.takes.choices if not STANDS_ALONE.fullmatch(choice)]
    comparisons = {term: text for term in probe.terms if (text := _compared_text(term, domain.name)) in options}
    trials = Trials(probe)
    for term, option in comparisons.items():
        other = next((other for other in options if other != option), None)
        if other is None or (trial := trials.find(term, among=trials.simple_tables())) is None:
            continue
        scopes = [{**trial.scope, domain.name: domain.takes.submitted(v)} for v in ("", option, f"{option},{other}")]
        with_none, with_one, with_two = (evaluate(probe.expression, scope) for scope in scopes)
        if with_two == with_none != with_one:
            message = f"{code(domain.name)} equals {code(literal(option))} only while no other box is ticked"
            advice = probe.advice(f"has({domain.name}, {literal(option)})", "compare it with each combination")
            help = f"{Trial(probe, scopes[-1], None).evidence()}; {advice}"
            yield probe.finding(CHECKLIST_EQUALS, term, message, help, fact=OptionsAlone(probe, domain, comparisons))
            return
