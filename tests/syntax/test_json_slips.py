"""One quote or bracket too many or too few is one finding, and its fix gives the card back."""

import json

import pytest

import dsh_lsp
from tests.cards import SLIDER, card, check, in_source, text

CARD = card(SLIDER, text("共 {= n } 个, all told"), '{"kind": "divider"}')
LAYOUTS = pytest.mark.parametrize("source", [CARD, CARD.replace(", {", ",\n  {"), CARD.replace(', "', ',\r\n\t"')])


def errors(source):
    return [found.code for found in dsh_lsp.check(source) if found.severity == "error"]


@LAYOUTS
def test_every_quote_left_out_or_doubled(source):
    for at in (at for at, char in enumerate(source) if char == '"'):
        for slipped in (source[:at] + source[at + 1 :], source[:at] + '"' + source[at:]):
            assert errors(slipped) == ["invalid-json"], slipped
            assert dsh_lsp.fix(slipped) in (slipped, source)
            assert dsh_lsp.fix(slipped, unsafe=True) == source


@pytest.mark.parametrize("wrap", [str, in_source])
@pytest.mark.parametrize(
    ("old", "new"), [("3}", "3}}"), ('"divider"}]', '"divider"}]]'), ('{"kind": "text"', '"kind": "text"'), ("[{", "{")]
)
def test_a_bracket_hides_nothing(old, new, wrap):
    slipped = CARD.replace(old, new)
    assert sorted(errors(wrap(slipped.replace("{= n }", "{= zz }")))) == ["invalid-json", "unknown-name"]
    assert dsh_lsp.fix(wrap(slipped), unsafe=True) == wrap(CARD)


def test_the_stray_bracket_is_marked():
    check(CARD.replace("3}", "3}«}»"), "invalid-json")


def test_json_that_cannot_be_mended_whole_is_left_as_it_is():
    source = CARD.replace('"label"', 'label"').replace('"divider"', 'divider"')
    assert dsh_lsp.fix(source) == source


def test_further_records_are_never_removed():
    source = f"{CARD}\n{CARD}\n"
    assert dsh_lsp.fix(source, unsafe=True) == source
    assert ".jsonl" in dsh_lsp.check(source)[0].help


def test_a_log_is_one_whatever_its_name():
    call = {"type": "tool/call", "data": {"callId": "c1", "name": "followup", "arguments": '{"replys": ["a"]}'}}
    log = '{"type": "session", "version": 4}\n' + json.dumps(call) + "\n"
    assert [found.call_id for found in dsh_lsp.check(log)] == ["c1"]
    assert dsh_lsp.fix(log, unsafe=True) == log
