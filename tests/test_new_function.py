"""A function is one record: adding one is enough to have it checked, completed, documented and run."""

import pytest

import dsh_lsp
from docs.generate import pages
from dsh_lsp.ide.completion import complete
from dsh_lsp.ide.hover import hover
from dsh_lsp.ide.signatures import signature_at
from dsh_lsp.plugin.prompt import instructions
from dsh_lsp.semantics.function import Function
from dsh_lsp.semantics.functions import FAMILIES, FUNCTIONS
from tests.cards import SLIDER, card, text
from tests.ide.test_formulas import at_cursor

HYPOT = Function(
    "hypot(a: number, b: number = 4): number", "sqrt(a * a + b * b)", "The longest side.", ("hypot(6, 8)", "10")
)


@pytest.fixture(autouse=True)
def with_hypot(monkeypatch):
    monkeypatch.setitem(FAMILIES, "Numbers", (*FAMILIES["Numbers"], HYPOT))
    monkeypatch.setitem(FUNCTIONS, HYPOT.name, HYPOT)  # That table is made from the families on import.


def using(formula):
    return card(SLIDER, text(f"{{= {formula} }}"))


def test_it_is_run_and_compiled_into_the_program():
    assert dsh_lsp.run(using("hypot(n)"), formulas=True).text.endswith("\n5")
    assert "hypot" in dsh_lsp.compile(using("hypot(n)"), formulas=True).program["library"]


def test_it_is_checked():
    [wrong_count] = dsh_lsp.check(using("hypot(n, 1, 2)"), formulas=True)
    assert (wrong_count.code, wrong_count.help) == ("invalid-call", "write `hypot(a, b = 4)`")
    assert any("hypot" in found.message for found in dsh_lsp.check(using("hypot('a', n)"), formulas=True))
    assert dsh_lsp.check(using("Math.hypot(n, 1)"), formulas=True)[0].help == "write `hypot(n, 1)`"
    assert "a `*.dshx.json` card takes `hypot(a, b = 4)`" in dsh_lsp.check(using("hypot(n)"))[0].help


def test_the_editor_knows_it():
    assert "hypot(a)" in [offer.text for offer in complete(*at_cursor(using("hy$0"))).offers]
    assert signature_at(*at_cursor(using("hypot(1, $0)"))).parameters == ["a", "b = 4"]
    assert "The longest side.\n\n`hypot(6, 8)` shows `10`." in hover(*at_cursor(using("hy$0pot(n)"))).markdown


def test_it_is_documented():
    assert "| `hypot(a, b = 4)` | The longest side. | `hypot(6, 8)` shows 10 |" in "".join(pages().values())
    assert "hypot(a, b = 4)" in instructions(formulas=True)
