"""The formatter."""

from contextlib import suppress

from hypothesis import given

import dsh_lsp
from dsh_lsp.edits.layout import format_text
from tests.strategies import mutations, seeded


@seeded
@given(mutations())
def test_formatting_is_idempotent_and_keeps_the_program(mutation):
    with suppress(dsh_lsp.DshError):
        formatted = format_text(mutation[0])
        assert format_text(formatted) == formatted
        assert dsh_lsp.compile(formatted).json == dsh_lsp.compile(mutation[0]).json
