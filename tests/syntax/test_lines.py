"""Offsets to positions and back."""

from hypothesis import given
from hypothesis import strategies as st

from dsh_lsp.syntax.lines import Lines
from tests.strategies import seeded


@seeded
@given(st.text("a中😀\u2028\n"), st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_positions_round_trip(source, encoding):
    lines = Lines(source, encoding)
    assert [lines.offset(*lines.position(at)) for at in range(len(source) + 1)] == list(range(len(source) + 1))
