"""The rewrites that the fixes of plain cards use."""

import pytest

import dsh_lsp
from dsh_lsp.semantics.functions import public_functions
from tests.export.cards import box, options, slider, spec, text

CONTROLS = slider("n", 1, 5, initial=3), box("x", initial=2), options("s", "a", "2027-03-12")


@pytest.mark.parametrize("name", [*public_functions(), "range"])
def test_any_call_on_controls_is_rewritten_to_a_card_that_compiles_or_is_left(name):
    for arguments in ("n", "n, 4", "x, n, 1", "s", "[n, x]", "seq(1, n)"):
        for form in ("{}", "'a' + {}", "n > 2 ? {} : 0"):
            source = spec(*CONTROLS, text("{= " + form.format(f"{name}({arguments})") + " }"))
            assert "error" in [each.severity for each in dsh_lsp.check(source)]
    fixed = dsh_lsp.fix(spec(*CONTROLS, text(f"{{= {name}(n) }}")), unsafe=True)
    assert dsh_lsp.compile(fixed).ok or "(n)" in fixed


def test_the_authors_own_operators_keep_the_hosts_meaning():
    fixed = dsh_lsp.fix(spec(*CONTROLS, text("{= x > 0 ? Math.round(n / x) : 'fill it in' }")), unsafe=True)
    shown = [dsh_lsp.run(fixed, values={"x": x}).text.splitlines()[-1] for x in (2, "")]
    assert shown == ["2", "fill it in"]
