"""Checking a card with formulas, from its arguments down."""

from collections.abc import Iterable
from functools import partial

from dsh_lsp.compiler.card import walk_card
from dsh_lsp.compiler.declarations import declare
from dsh_lsp.compiler.request import Request
from dsh_lsp.compiler.starting_values import settle_starting_values
from dsh_lsp.compiler.structure import check_structure
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.references import check_formulas
from dsh_lsp.formulas.shared_files import Opener
from dsh_lsp.formulas.sizes import check_sizes
from dsh_lsp.formulas.state import name_lists, settle_option_types, settle_state
from dsh_lsp.formulas.used_names import clashes_with_controls
from dsh_lsp.formulas.walk import FormulaWalk
from dsh_lsp.model.findings import Finding


def check_formula_card(request: Request, open_file: Opener) -> tuple[FormulaCard, list[Finding]]:
    walk = walk_card(request, partial(FormulaWalk, open_file=open_file))
    card, findings = walk.card, walk.findings
    settle_option_types(card)
    findings += declare(card)
    findings += clashes_with_controls(card)
    name_lists(card)
    card.forget_code()
    findings += check_structure(card)
    findings += settle_starting_values(card)
    findings += check_formulas(card, walk.constants.needed_names, is_shared_file=request.is_shared_file)
    findings += settle_state(card, walk.constants)
    findings += walk.constants.findings()
    findings += card.type_errors
    if not (card.is_oversized or card.has_gaps):
        findings += check_sizes(card, request.settings)
    return card, once_each(findings)


def once_each(findings: Iterable[Finding]) -> list[Finding]:
    """The rounds of a loop repeat a mistake at one place, perhaps with other values in its message."""
    first: dict[object, Finding] = {}
    for finding in findings:
        first.setdefault((finding.rule, finding.place, finding.path), finding)
    return list(first.values())
