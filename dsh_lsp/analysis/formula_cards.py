"""The card's record in the table of tools, for a card with formulas. Only such a card pays for importing them."""

from dataclasses import replace
from datetime import date
from typing import Any

from dsh_lsp.analysis.tools import CARD
from dsh_lsp.compiler.request import Request
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.check import check_formula_card
from dsh_lsp.formulas.program import emit_program
from dsh_lsp.formulas.shared_files import Opener, SharedFiles
from dsh_lsp.lints.formulas.card import lint_formula_card
from dsh_lsp.model.findings import Finding
from dsh_lsp.runtime.card_tests import run_tests
from dsh_lsp.runtime.formula_session import FormulaSession
from dsh_lsp.runtime.outcome import run_session


def _check(request: Request) -> tuple[FormulaCard, list[Finding]]:
    today = request.settings.today or date.today().isoformat()
    return _check_and_test(request, SharedFiles(request.neighbours, today, _check_and_test).open)


def _check_and_test(request: Request, open_file: Opener) -> tuple[FormulaCard, list[Finding]]:
    card, findings = check_formula_card(request, open_file)
    return card, [*findings, *run_tests(card, request, findings)]


def _export(card: FormulaCard, request: Request) -> tuple[Any, list[Finding]]:
    from dsh_lsp.export.card import export_card  # Only `expand` pays for the import.

    return export_card(card, request)


FORMULA_CARD = replace(
    CARD,
    check=_check,
    lint=lint_formula_card,
    emit=emit_program,
    run=lambda card, given, settings: run_session(FormulaSession(card, settings), given),
    export=_export,
)
