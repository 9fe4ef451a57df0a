"""What must hold for the fixes of any text."""

from hypothesis import given

import dsh_lsp
from tests.strategies import mutations, seeded


@seeded
@given(mutations())
def test_safe_fixes_add_no_errors_to_sound_json(mutation):
    def errors(source):
        return sum(found.severity == "error" for found in dsh_lsp.check(source))

    source = mutation[0]
    fixed = dsh_lsp.fix(source)
    assert dsh_lsp.fix(fixed) == fixed
    if all(found.code != "invalid-json" for found in dsh_lsp.check(source)):
        assert errors(fixed) <= errors(source)
