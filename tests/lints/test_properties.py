"""What must hold for the lints of any expression."""

from hypothesis import given, settings

import dsh_lsp
from dsh_lsp.runtime.evaluate import evaluate
from dsh_lsp.syntax.expression import parse_expression
from tests.cards import NAME, SLIDER, SWITCH, YEARS, card, text
from tests.strategies import SCOPES, expressions, seeded


@settings(seeded, max_examples=400)
@given(expressions)
def test_a_type_mismatch_is_never_reported_for_an_operation_that_can_give_a_value(expression):
    source = card(SLIDER, SWITCH, NAME, YEARS, text(f"{{= {expression} }}"), text("x", expression))
    for found in dsh_lsp.check(source):
        marked = parse_expression(source[found.column - 1 : found.end_column - 1])
        if found.code == "type-mismatch":
            assert all(evaluate(marked, scope) is None for scope in SCOPES)
        if found.code == "never-visible":
            assert not any(evaluate(marked, scope) for scope in SCOPES)
