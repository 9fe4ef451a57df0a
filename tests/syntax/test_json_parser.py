"""The JSON parser, beside the standard one."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lsp.syntax.json_parser import parse_json
from tests.strategies import JUNK, json_values, seeded


@seeded
@given(json_values, st.booleans(), st.sampled_from([None, 1]))
def test_the_parser_agrees_with_the_standard_one(value, escapes, indent):
    source = json.dumps(value, ensure_ascii=escapes, indent=indent)
    parsed = parse_json(source)
    assert (parsed.root.value, parsed.problems) == (value, [])
    # A trailing comma takes the other path through the parser, and must give the same values.
    parsed = parse_json(f"[{source},]")
    assert (parsed.root.value, len(parsed.problems)) == ([value], 1)


@settings(seeded, max_examples=1000)
@given(st.lists(st.sampled_from([*JUNK, "1", "true", '"a"', "-", "\t"]), max_size=8).map("".join))
def test_the_parser_finds_a_problem_exactly_where_the_standard_one_fails(source):
    try:
        json.loads(source)
    except ValueError:
        assert parse_json(source).problems
    else:
        assert not parse_json(source).problems
