"""The card's record in the table of tools, for a card with formulas. Only such a card pays for importing them."""

from dataclasses import replace

from dsh_lsp.analysis.tools import CARD
from dsh_lsp.formulas.expansion import check_formula_card

FORMULA_CARD = replace(
    CARD,
    check=check_formula_card,
    lint=lambda card, request: card.relocated(CARD.lint(card, card.request)),
    emit=lambda card, settings: CARD.emit(card.plain.card, settings),
    run=lambda card, given, settings: CARD.run(card.plain.card, given, settings),
    plain=lambda card, request: card.arguments,
)
