"""What must hold for any text, not only for the ones that we thought of."""

import json
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal
from itertools import product

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.changes import apply_edits
from dsh_lsp.edits.layout import format_text
from dsh_lsp.ide import navigation
from dsh_lsp.runtime.evaluate import evaluate, show
from dsh_lsp.syntax.expression import parse_expression
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.lines import Lines
from dsh_lsp.syntax.rewrites import rounded
from tests.cards import NAME, SLIDER, SWITCH, YEARS, card, in_source, text
from tests.exercise import exercise
from tests.recorded import ACCEPTED, DRAFTS, EXAMPLES, cases

seeded = settings(derandomize=True, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck))

GOOD = [path.read_text(encoding="utf-8") for path in ACCEPTED + EXAMPLES]
SAMPLES = GOOD + [path.read_text(encoding="utf-8") for path in DRAFTS]
SAMPLES += [in_source(json.dumps(json.loads(sample)["spec"], ensure_ascii=False)) for sample in GOOD[:4]]
SAMPLES += [case["text"] for case in cases("siblings") if len(case["text"]) < 400]
JUNK = [*"\"'{}[],:\\\n .“：😀\ud800", "{=", "{{", "**", "null", "1e999", '"kind"', "//", "\\u", "item.", "==", ""]

json_values = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4),
    max_leaves=12,
)
expressions = st.recursive(
    st.sampled_from(["n", "on", "name", "years", "0", "2.5", "'a'", "'20'", "''", "true"]),
    lambda inner: st.one_of(
        st.builds(
            "({} {} {})".format,
            inner,
            st.sampled_from(["+", "-", "*", "/", "%", "<", ">=", "==", "!=", "&&", "||"]),
            inner,
        ),
        st.builds("({}{})".format, st.sampled_from("!-"), inner),
        st.builds("({} ? {} : {})".format, inner, inner, inner),
    ),
    max_leaves=6,
)
SCOPES = [
    {"n": float(n), "on": on, "name": name, "years": years}
    for n, on, name, years in product(range(11), (True, False), ("", "a", "20", "zz"), ("20", "30"))
]


@st.composite
def mutations(draw):
    source = draw(st.sampled_from(SAMPLES))
    random = draw(st.randoms(use_true_random=True))
    for _ in range(random.randrange(4)):
        at = random.randrange(len(source) + 1)
        source = source[:at] + random.choice(JUNK) + source[at + random.choice([0, 0, 1, 9]) :]
    source = source[: random.randrange(len(source) + 1)] if random.random() < 0.3 else source
    return source, [len(source), *(random.randrange(len(source) + 1) for _ in range(6))]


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


@settings(seeded, max_examples=300)
@given(mutations())
def test_every_feature_survives_and_stays_within_the_text(mutation):
    source, offsets = mutation
    spans = exercise(source, offsets)
    assert all(0 <= start <= end <= len(source) for start, end in spans)


@seeded
@given(mutations())
def test_safe_fixes_add_no_errors_to_sound_json(mutation):
    def errors(source):
        return sum(found.severity == "error" for found in dsh_lsp.check(source))

    source = mutation[0]
    fixed = dsh_lsp.fix(source)
    assert dsh_lsp.fix(fixed) == fixed
    if all(found.code != "invalid-json" for found in dsh_lsp.check(source)):
        assert errors(fixed) <= errors(source)


@seeded
@given(mutations())
def test_formatting_is_idempotent_and_keeps_the_program(mutation):
    with suppress(dsh_lsp.DshError):
        formatted = format_text(mutation[0])
        assert format_text(formatted) == formatted
        assert dsh_lsp.compile(formatted).json == dsh_lsp.compile(mutation[0]).json


def test_renaming_any_name_keeps_what_the_card_shows():
    renames = 0
    for source in GOOD:
        analysis = analyse(source, dsh_lsp.Settings())
        targets = (navigation.target_at(analysis, at + 1) for at, char in enumerate(source) if char in '".')
        for target in {target.symbol: target for target in targets if target}.values():
            result = apply_edits(source, navigation.rename(target, "zz9"))
            assert dsh_lsp.run(result).text.replace("zz9", target.symbol.name) == dsh_lsp.run(source).text
            renames += 1
    assert renames > 50


@settings(seeded, max_examples=400)
@given(expressions)
def test_a_type_mismatch_is_never_reported_for_an_operation_that_can_give_a_value(expression):
    source = card(SLIDER, SWITCH, NAME, YEARS, text(f"{{= {expression} }}"), text("x", expression))
    for found in dsh_lsp.check(source):
        marked = parse_expression(source[found.column - 1 : found.end_column - 1])
        if found.code == "type-mismatch":
            assert all(evaluate(marked, scope) is None for scope in SCOPES)
        if found.code == "never-visible":
            assert not any(evaluate(marked, scope) for scope in SCOPES)


@seeded
@given(st.integers(-(10**7), 10**7), st.integers(0, 3))
def test_the_rounding_rewrite_rounds_and_prints_short(sixty_fourths, decimals):
    value = sixty_fourths / 64
    expected = Decimal(value).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    assert Decimal(show(evaluate(parse_expression(rounded("x", decimals)), {"x": value}))) == expected


@seeded
@given(st.text("a中😀\u2028\n"), st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_positions_round_trip(source, encoding):
    lines = Lines(source, encoding)
    assert [lines.offset(*lines.position(at)) for at in range(len(source) + 1)] == list(range(len(source) + 1))
