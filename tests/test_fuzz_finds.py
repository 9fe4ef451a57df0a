"""Inputs that random testing found to break something."""

import pytest

from tests.exercise import exercise

FINDS = {
    "escapes in a bare key": '{"title": "T", "controls": [{}], "state": {a\\u770b\\u54ea\\u6b3e: 1}}',
}


@pytest.mark.parametrize("source", FINDS.values(), ids=FINDS)
def test_every_span_lies_in_the_text(source):
    assert all(0 <= start <= end <= len(source) for start, end in exercise(source, range(len(source) + 1)))
