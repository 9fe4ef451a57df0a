"""Completion in the middle of a card: whatever is accepted, the text that was there stays."""

import json
import re

import pytest

from dsh_lsp.edits.changes import apply_edits
from dsh_lsp.ide.completion import complete
from dsh_lsp.model.fixes import TextEdit
from tests.cards import PLAN, SLIDER, at_cursor, card, in_source, listing, text

FORMULA = "{= plan == 'pro' ? n * 12 : 3 } and {= 'a' + n }"
CARD = card(SLIDER, PLAN, text(FORMULA), listing(text("{= item.qty + n }")))
# The start of each key, value and operand, and the end of each container.
PLACES = [found.end() for found in re.finditer(r"[{\[,:=?*+] ?(?=[\w\"'{\[])|(?=[}\]])", CARD)]
in_both_forms = pytest.mark.parametrize("wrap", [str, in_source])


def accepted(marked, label):
    analysis, offset = at_cursor(marked)
    span, offers, extra_edits = complete(analysis, offset)
    offer = next(offer for offer in offers if offer.label == label)
    return apply_edits(analysis.text, [TextEdit(*span, offer.text), *extra_edits])


@in_both_forms
@pytest.mark.parametrize("typed", ["", "i", "pl", '"', '"ini', "{", '{"', "'", "'p"])
def test_an_offer_replaces_only_what_was_just_typed(typed, wrap):
    offered = 0
    for place in PLACES:
        is_in_expression = CARD.count('"', 0, place) % 2 == 1
        if typed.startswith(('"', "{") if is_in_expression else "'"):
            continue
        analysis, offset = at_cursor(wrap(f"{CARD[:place]}{typed}$0{CARD[place:]}"))
        span, offers, _ = complete(analysis, offset)
        if offers:
            offered += 1
            replaced = analysis.text[span.start : span.end].replace("\\", "")
            assert span.end == offset and typed.endswith(replaced), f"{CARD[:place]}{typed}|{CARD[place:]}"
    assert offered


@in_both_forms
@pytest.mark.parametrize("typed", ['"$0', '"ini$0', '"ini$0" ', "ini$0", "$0"])
def test_a_key_goes_in_before_another(typed, wrap):
    slider = '{"kind": "slider", "id": "n", "label": "N", %s"min": 0, "max": 10}'
    assert accepted(wrap(card(slider % typed)), "initial") == wrap(card(slider % '"initial": 0, '))


def test_a_node_goes_in_before_another():
    result = json.loads(accepted(card("div$0" + SLIDER), "divider"))
    assert result["controls"] == [{"kind": "divider"}, json.loads(SLIDER)]
