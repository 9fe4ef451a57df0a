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


@seeded
@given(st.text("a\r\n"), st.text("b\r\n"), st.data())
def test_lines_after_an_edit_are_those_of_the_new_text(source, new, data):
    start, end = sorted(data.draw(st.integers(0, len(source))) for _ in range(2))
    edited = Lines(source).edited(start, end, new)
    assert edited.text == source[:start] + new + source[end:]
    assert edited.starts == Lines(edited.text).starts
