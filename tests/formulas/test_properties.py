"""Expanded formulas, beside exact arithmetic."""

from decimal import ROUND_HALF_UP, Decimal

from hypothesis import given
from hypothesis import strategies as st

from dsh_lsp.runtime.evaluate import evaluate, show
from dsh_lsp.syntax.expression import parse_expression
from dsh_lsp.syntax.rewrites import rounded
from tests.strategies import seeded


@seeded
@given(st.integers(-(10**7), 10**7), st.integers(0, 3))
def test_the_rounding_rewrite_rounds_and_prints_short(sixty_fourths, decimals):
    value = sixty_fourths / 64
    expected = Decimal(value).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    assert Decimal(show(evaluate(parse_expression(rounded("x", decimals)), {"x": value}))) == expected
