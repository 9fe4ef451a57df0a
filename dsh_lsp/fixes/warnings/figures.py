"""Rounding and padding numbers."""

from dsh_lsp.fixes.scene import Fixer
from dsh_lsp.fixes.warnings.expressions import in_expression
from dsh_lsp.lints.figures import Unpadded, Unrounded
from dsh_lsp.model.fixes import TextFix
from dsh_lsp.syntax.expression_writer import as_operand
from dsh_lsp.syntax.rewrites import rounded


def _round(fact: Unrounded) -> TextFix | None:
    probe, term, decimals = fact.probe, fact.term, fact.decimals
    source = rounded(probe.bare_source(term), decimals)
    return probe.rewrite(f"round to {decimals} decimals", {term: probe.enclosed(term, source)})


def _pad(fact: Unpadded) -> TextFix | None:
    probe, term = fact.probe, fact.term
    number = as_operand(probe.bare_source(term))
    return probe.rewrite("add the leading zero", {term: probe.enclosed(term, f"({number} < 10 ? '0' : '') + {number}")})


FIXERS: dict[type, Fixer] = {Unrounded: in_expression(_round), Unpadded: in_expression(_pad)}
