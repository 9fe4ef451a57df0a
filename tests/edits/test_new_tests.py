"""A test that is added from a card's present values passes, and leaves the rest of the text alone."""

import json

import pytest

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.changes import apply_edits
from dsh_lsp.edits.new_tests import new_test_edits
from tests.recorded import RICH

SETTINGS = dsh_lsp.Settings(today="2027-03-12")
CARD = """{
  "title": "Pay",
  "let": { "fee": 3, "net": "pay / 3 - fee", "due": "addDays(today(), 1)" },
  "controls": [
    { "kind": "slider", "id": "pay", "label": "Pay", "min": 0, "max": 9000, "initial": 1000 },
    { "kind": "text", "text": "{= pay }: {= money(net, '¥') } by {= due }, {= money(pay * 12, '¥') } a year" }
  ]
}
"""
ADDED = """  ],
  "tests": [
    {
      "set": { "pay": 100 },
      "today": "2027-03-12",
      "expect": { "net": 30.33, "due": "2027-03-13", "money(pay * 12, '¥')": "¥1,200.00" }
    }
  ]
}"""


def with_test(text, **values):
    return apply_edits(text, new_test_edits(analyse(text, SETTINGS, formulas=True).payloads[0], values))


def errors(text):
    found = dsh_lsp.check(text, formulas=True, today="2027-03-12")
    return [each.message for each in found if each.severity == "error"]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_it_takes_the_layout_of_the_file(saved):
    assert with_test(saved(CARD), pay=100) == saved(CARD.replace("  ]\n}", ADDED))


@pytest.mark.parametrize(
    "text",
    [CARD, json.dumps(json.loads(CARD) | {"tests": []}), json.dumps({"source": CARD, "ask": {"prompt": "?"}})],
)
def test_one_test_follows_another(text):
    twice = with_test(with_test(text), pay=7)
    assert (twice.count("expect"), errors(twice), twice.count("\n") > 1) == (2, [], text is CARD)
    assert len(errors(twice.replace("pay / 3", "pay / 4"))) == 2
    with pytest.raises(dsh_lsp.DshError, match="already has a test"):
        with_test(twice, pay=7)


def test_a_card_with_errors_gets_none():
    with pytest.raises(dsh_lsp.DshError, match="has errors"):
        with_test(CARD.replace("- fee", "- fees"))


@pytest.mark.parametrize("path", RICH, ids=lambda path: path.name)
def test_the_test_of_a_model_written_card_passes(path):
    text = path.read_text(encoding="utf-8")
    state = analyse(text, SETTINGS, formulas=True).payloads[0].card.start
    try:
        tested = with_test(text, **state)
    except dsh_lsp.DshError as error:
        assert "nothing to test" in str(error)
    else:
        assert (errors(tested), '"expect"' in tested) == ([], True)
