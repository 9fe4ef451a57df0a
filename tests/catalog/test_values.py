"""The values that a reader can reach."""

import pytest

from dsh_lsp.catalog.card import NODES
from dsh_lsp.catalog.controls import Control
from dsh_lsp.catalog.fields import record_of
from dsh_lsp.catalog.values import OneOption, Range, Subset


@pytest.mark.parametrize(
    ("values", "reachable"),
    [
        (Range(0.0, 0.3, 0.1), [0, 0.1, 0.2, 0.3]),
        (Range(-0.3, 0.1, 0.1), [-0.3, -0.2, -0.1, 0, 0.1]),
        (Range(0.0, 10.0, 3.0), [0, 3, 6, 9]),
        (Range(0.0, 10.0, 3.0, reaches_high=True), [0, 3, 6, 9, 10]),
        (OneOption(("a", "b"), may_be_empty=True), ["a", "b", ""]),
        (Subset(("a", "b")), ["", "a", "b", "a,b"]),
    ],
)
def test_what_is_listed_is_counted_and_can_be_moved_to(values, reachable):
    assert list(values.reachable()) == reachable
    assert values.count == len(reachable)
    assert [values.objection_to_move(value) for value in values.reachable()] == [None] * len(reachable)


def test_a_slider_cannot_reach_a_max_between_two_steps():
    assert Range(0.0, 11.0, 3.0).closest(11.0) == 9
    assert "steps of 3" in Range(0.0, 11.0, 3.0).objection_to_move(11.0)


@pytest.mark.parametrize("model", [model for model in NODES.values() if issubclass(model, Control)])
def test_required_is_documented_as_it_works(model):
    record = record_of(model)
    values = model.model_construct(**dict.fromkeys(record.fields)).values()
    assert record.fields["required"].doc.startswith("Has no effect") == values.is_always_filled
