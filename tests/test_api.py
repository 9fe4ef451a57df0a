"""The Python API, as a program that calls it sees it."""

import doctest
import json
import pickle

import pytest

import dsh_lsp
from tests.cards import NAME, SLIDER, ask, card, text
from tests.recorded import ROOT

REQUIRED = ask(SLIDER, NAME[:-1] + ', "required": true}')


def test_the_documented_examples():
    for result in (doctest.testmod(dsh_lsp), doctest.testfile(str(ROOT / "docs/python.md"), False, encoding="utf-8")):
        assert result.attempted and not result.failed


def test_a_parsed_value_is_as_good_as_text():
    assert dsh_lsp.compile(json.loads(REQUIRED)).program == dsh_lsp.compile(REQUIRED).program


def test_everything_can_be_pickled():
    deepest = dsh_lsp.compile(card(text("{=" + "!" * 1020 + "true}")))
    settings = dsh_lsp.Settings(image_hosts=["example.com"], rules={"unused-control": "off"})
    for value in (settings, deepest, dsh_lsp.check(card('{"kind": "txt"}')), dsh_lsp.run(REQUIRED, settings)):
        assert pickle.loads(pickle.dumps(value)) == value
    assert deepest.program["v"] == 7
    with pytest.raises(dsh_lsp.CompileError) as raised:
        dsh_lsp.run("{}")
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == raised.value.diagnostics


def test_raising_a_warning_never_withholds_the_program():
    result = dsh_lsp.compile(card(SLIDER), dsh_lsp.Settings(rules={"unused-control": "error"}))
    assert result.ok
    assert [found.severity for found in result.diagnostics] == ["error"]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: dsh_lsp.run(REQUIRED, values={"m": 1}), "`m`"),
        (lambda: dsh_lsp.run(REQUIRED, values={"n": 11}), "up to 10"),
        (lambda: dsh_lsp.run(REQUIRED, pick=1), "not `pick`"),
        (lambda: dsh_lsp.check(REQUIRED, tool="render"), "`render_ui`"),
        (lambda: dsh_lsp.check(REQUIRED, form="yaml"), "`markdown`"),
        (lambda: dsh_lsp.check({"title": {1, 2}}), "cannot be written as JSON"),
        (lambda: dsh_lsp.check(REQUIRED, dsh_lsp.Settings(language="fr")), "language"),
        (lambda: dsh_lsp.check(REQUIRED, dsh_lsp.Settings(rules={"unknown-name": "off"})), "unknown-name"),
    ],
)
def test_misuse_is_named(call, said):
    with pytest.raises(dsh_lsp.DshError, match=said):
        call()
