"""The catalog's models are what validates a card, and all that a new control needs."""

import json
from typing import Annotated, Literal

import pytest
from pydantic import ValidationError

import dsh_lsp
from dsh_lsp.catalog.card import NODES
from dsh_lsp.catalog.controls import Option, OptionControl, Select, Slider
from dsh_lsp.catalog.fields import Count, required
from dsh_lsp.catalog.values import Range
from dsh_lsp.ide.completion import complete
from tests.cards import PLAN, SLIDER, at_cursor, card, check, text


class Dial(Slider):
    """A slider in a circle."""

    kind: Literal["dial"]


class Segments(OptionControl):
    """Buttons side by side."""

    kind: Literal["segments"]
    options: Annotated[list[Option], Count(2, 4)] = required("What can be picked.")


DIAL, SEGMENTS = SLIDER.replace("slider", "dial"), PLAN.replace("select", "segments")


@pytest.fixture
def new_kinds(monkeypatch):
    monkeypatch.setitem(NODES, "dial", Dial)
    monkeypatch.setitem(NODES, "segments", Segments)


def test_a_model_takes_a_good_node():
    assert Slider.model_validate(json.loads(SLIDER)).values() == Range(0, 10, 1, may_be_single=False)
    assert Select.model_validate(json.loads(PLAN)).values().choices == ("free", "pro")


@pytest.mark.parametrize(
    "change", [{"kind": "dial"}, {"min": "0"}, {"min": True}, {"step": 0}, {"step": None}, {"id": "a-b"}, {"unit": "m"}]
)
def test_a_model_refuses_a_bad_node(change):
    with pytest.raises(ValidationError):
        Slider.model_validate(json.loads(SLIDER) | change)


def test_a_new_kind_is_checked(new_kinds):
    check(card(DIAL, SEGMENTS))
    check(card(DIAL.replace('"min": 0', '"min": «10»')), "out-of-range")
    by_label = card(SEGMENTS[:-1] + ', "initial": «"Professional"»}')
    check(by_label, "invalid-starting-value", fixed='"initial": "pro"', unsafe=True)


def test_a_new_kind_is_linted(new_kinds):
    check(card(DIAL[:-1] + ', "step": «20»}'), "bad-starting-value")
    check(card(DIAL, text("x", "«n > 11»")), "impossible-comparison")
    check(card(SEGMENTS, text("x", "«plan == 'gold'»")), "impossible-comparison")


def test_a_new_kind_is_completed(new_kinds):
    def labels(marked):
        return {offer.label for offer in complete(*at_cursor(marked)).offers}

    assert {"dial", "segments"} <= labels(card('{"kind": "$0"}'))
    assert {"step", "required"} <= labels(card(DIAL[:-1] + ', "$0"}'))
    assert labels(card(SEGMENTS[:-1] + ', "initial": "$0"}')) == {"free", "pro"}


def test_a_new_kind_is_run(new_kinds):
    source = card(DIAL, SEGMENTS, text("{= n * 2 } {= plan }"))
    assert dsh_lsp.run(source).text.endswith("6 free")
    assert dsh_lsp.run(source, values={"n": "7", "plan": "pro"}).text.endswith("14 pro")
    with pytest.raises(dsh_lsp.DshError, match="in steps of 1"):
        dsh_lsp.run(source, values={"n": 2.5})
