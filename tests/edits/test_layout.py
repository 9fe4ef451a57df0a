"""The formatter."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lsp import DshError
from dsh_lsp.edits.layout import format_text
from tests.strategies import GOOD, json_values, mutations, seeded


def tokens(source):
    return re.findall(r'"(?:[^"\\]|\\.)*"|[^ \t\r\n]', source)


def check(source):
    formatted = format_text(source)
    assert tokens(formatted) == tokens(source)
    assert format_text(formatted) == formatted
    return formatted


@seeded
@given(json_values | st.sampled_from(GOOD).map(json.loads))
def test_only_blanks_change_and_the_old_ones_do_not_matter(value):
    layouts = [{"indent": 8}, {"separators": (",", ":")}]
    assert len({check(json.dumps(value, ensure_ascii=False, **layout)) for layout in layouts}) == 1


@seeded
@given(mutations())
def test_exactly_what_is_not_json_is_refused(mutation):
    source, _ = mutation
    try:
        json.loads(source)
    except ValueError:
        with pytest.raises(DshError, match="not valid JSON"):
            format_text(source)
    else:
        check(source)
