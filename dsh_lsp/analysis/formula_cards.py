"""The card's record in the table of tools, for a card with formulas. Only such a card pays for importing them."""

from dataclasses import replace
from typing import Any

from dsh_lsp.analysis.tools import CARD
from dsh_lsp.compiler.request import Request
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.check import check_formula_card
from dsh_lsp.formulas.program import emit_program
from dsh_lsp.runtime.formula_session import FormulaSession
from dsh_lsp.runtime.outcome import run_session


def _expanded(card: FormulaCard, request: Request) -> Any:
    from dsh_lsp.export import expansion

    return expansion.check_formula_card(request)[0].arguments


FORMULA_CARD = replace(
    CARD,
    check=check_formula_card,
    lint=lambda card, request: (),
    emit=emit_program,
    run=lambda card, given, settings: run_session(FormulaSession(card, settings), given),
    plain=_expanded,
)
