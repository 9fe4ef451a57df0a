"""Values that are meant for the model, shown to a reader of Chinese."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dsh_lsp.catalog.values import OneOption
from dsh_lsp.lints.probe import Probe
from dsh_lsp.lints.trials import evidence_finder
from dsh_lsp.model.findings import Rule, TextFinding, text_example
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.types import BOOLEAN, NUMBER
from dsh_lsp.syntax.expression_tree import Term

_LEAVE = """{"kind": "radio", "id": "leave", "label": "类型", "options": [
    {"value": "annual", "label": "年假"}, {"value": "sick", "label": "病假"}]}"""

RAW_VALUE = Rule(
    "raw-value",
    "hint",
    """Chinese text shows an option's English value, or `true` or `false`.

    An expression sees an option's `value`, never its label. A `*.dshx.json` card has `label(id)`.""",
    wrong=text_example("你将申请{= leave }", _LEAVE),
    right=text_example("你将申请{= leave == 'annual' ? '年假' : '病假' }", _LEAVE),
)


class RawValue(NamedTuple):
    probe: Probe
    term: Term


def count_chinese(text: str) -> int:
    return sum("\u3400" <= char <= "\u9fff" or char >= "\U00020000" for char in text)


def raw_values(probe: Probe) -> Iterator[TextFinding]:
    if not probe.context.is_text or probe.types[-1] == NUMBER:
        return
    evidence_for = evidence_finder(probe)
    for term in probe.shown:
        domain = probe.domain(term)
        if domain and (codes := _code_words(domain)):
            evidence = evidence_for(term, codes.__contains__)
            message = f"{code(domain.name)} is shown as its option's value, not its label"
            advice = probe.advice(f"label({probe.bare_source(term)})", "choose the label with `? :`")
        # `||` and `&&` have a rule of their own.
        elif probe.type(term) == BOOLEAN and term.op not in ("||", "&&") and _is_amid_chinese(term, probe):
            evidence = evidence_for(term, None)
            message, advice = "this is shown as `true` or `false`", "choose the words with `? :`"
        else:
            continue
        if evidence is not None:
            yield probe.finding(RAW_VALUE, term, message, evidence + advice, fact=RawValue(probe, term))


def _code_words(domain: Domain) -> list[str]:
    """Returns the lower-case English values that do not appear in their options' Chinese labels."""
    options = (
        zip(domain.takes.choices, domain.option_labels, strict=False) if isinstance(domain.takes, OneOption) else ()
    )
    return [
        value
        for value, label in options
        if re.fullmatch(r"[a-z][\w-]*", value, re.ASCII) and count_chinese(label) and value.lower() not in label.lower()
    ]


def _is_amid_chinese(term: Term, probe: Probe) -> bool:
    """Whether the value is shown within Chinese text.

    One that stands alone is judged by its control's label, and one after `name=` is meant as code.
    """
    before, after = probe.text_around(term)
    domain = probe.domain(term)
    return count_chinese(before + after or (domain.label if domain else "")) > 0 and not before.rstrip().endswith("=")
