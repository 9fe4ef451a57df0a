"""Completion in the middle of a card: whatever is accepted, the text that was there stays."""

import json
import re

import pytest

from dsh_lsp.ide.completion import complete
from tests.cards import PLAN, SLIDER, at_cursor, card, listing, text
from tests.ide.test_features import accept, in_both_forms

FORMULA = "{= plan == 'pro' ? n * 12 : 3 } and {= 'a' + n }"
CARD = card(SLIDER, PLAN, text(FORMULA), listing(text("{= item.qty + n }")))
# The start of each key, value and operand, and the end of each container.
PLACES = [found.end() for found in re.finditer(r"[{\[,:=?*+] ?(?=[\w\"'{\[])|(?=[}\]])", CARD)]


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
    assert accept(wrap(card(slider % typed)), "initial") == wrap(card(slider % '"initial": 0, '))


def test_a_node_goes_in_before_another():
    result = json.loads(accept(card("div$0" + SLIDER), "divider"))
    assert result["controls"] == [{"kind": "divider"}, json.loads(SLIDER)]
