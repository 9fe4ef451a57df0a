"""A fix is safe only if it is on the closed list of `docs/fixes.md`."""

import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.fix_all import count_fixable
from tests.cards import NAME, PLAN, SLIDER, SWITCH, YEARS, card, check, findings, in_source, listing, text
from tests.recorded import ACCEPTED, FAULTS, PROMPTED
from tests.strategies import expressions, mutations, seeded


def slider(name):
    return SLIDER.replace('"n"', f'"{name}"')


def assert_no_safe_fix(source, **options):
    found = dsh_lsp.check(source, **options)
    assert found
    assert [each.fix.title for each in found if each.fix and each.fix.safe] == []
    assert dsh_lsp.fix(source, **options) == source


@pytest.mark.parametrize(
    "name", ["pinyin.dsh", "loop-typo.dshx", "percent-plus.dsh", "unary-plus.dshx", "language-no.dsh"]
)
def test_recorded_faults(name):
    assert_no_safe_fix((FAULTS / "fixes" / f"{name}.json").read_text(encoding="utf-8"), formulas=name.endswith("x"))


@pytest.mark.parametrize("formulas", [False, True])
@pytest.mark.parametrize(
    ("written", "name"), [("seat", "seats"), ("seats", "seat"), ("SEATS", "seats"), ("unit_price", "unitPrice")]
)
def test_a_name_is_mended_in_case_separators_or_plural(written, name, formulas):
    source, meant = (card(slider(name), text(f"{{= {each} }}")) for each in (written, name))
    assert dsh_lsp.fix(source, formulas=formulas) == meant


@pytest.mark.parametrize("formulas", [False, True])
@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("saets", "seats"),
        ("trial", "trail"),
        ("price3", "price2"),
        ("planB", "planA"),
        ("height", "weight"),
        ("costJan", "costJun"),
        ("m", "ms"),
        ("x1_2", "x12"),
        ("seat - seats", "seats"),
        ("R - r", "r"),
    ],
)
def test_any_other_change_to_a_name_is_unsafe(written, name, formulas):
    assert_no_safe_fix(card(slider(name), text(f"{{= {written} }}")), formulas=formulas)


def test_a_plural_is_unsafe_where_an_item_or_a_parameter_is_in_scope():
    assert_no_safe_fix(card(slider("years"), listing(text("{= year }"))))
    assert_no_safe_fix(card(slider("years"), text("{= f(1) }"), extra='"let": {"f(y)": "year * 2"}, '), formulas=True)


@pytest.mark.parametrize(
    "source",
    [
        card(slider("years"), extra='"state": {"year": 5}, '),
        card(slider("years"), text("{= year }"), extra='"state": {"year": 2026}, '),
        card(slider("月薪")),
        card(PLAN, extra='"state": {"plan": "pros"}, '),
        card(listing(text("{= name }"))),
        card(listing('"item.name"')),
        card(listing(text("x")).replace('"template"', '"itemLabel": "names", "template"')),
        card('{"kind": "number", "id": "n", "label": "N", "stop": 100}'),
        card(r"""{"kind": "codeblock", "code": "print('it\'s')"}"""),
        card(r'{"kind": "codeblock", "code": "cd C:\dir\nls"}'),
        card(r'{"kind": "codeblock", "code": "echo \$HOME"}'),
        card('{"kind": "codeblock", "code": ["npm", "install"]}'),
        '{"spec": ' + card(text("x")) + ', "Ask": {"prompt": "Sure?"}}',
    ],
)
def test_what_is_not_on_the_list(source):
    assert_no_safe_fix(source)


def test_a_stray_backslash_holds_back_no_fix_elsewhere():
    source = card(text(r"C:\Users"), '{"kind": "txet", "text": "x",}')
    assert dsh_lsp.fix(source) == card(text(r"C:\Users"), text("x"))


def test_a_fix_is_not_called_safe_in_text_that_may_be_misread():
    assert_no_safe_fix(card('{"kind": "txet", "text": "x",}')[:-2])


@pytest.mark.parametrize("wrap", [str, in_source])
def test_members_in_brackets_are_one_mistake(wrap):
    source = (FAULTS / "fixes" / "rows-in-brackets.dsh.json").read_text(encoding="utf-8")
    (found,) = dsh_lsp.check(wrap(source))
    assert wrap(source)[found.column - 1 :].replace("\\", "").startswith('["rows"')
    assert dsh_lsp.fix(wrap(source), unsafe=True) == wrap(source.replace('["rows"', '"rows"').replace("]]]", "]]"))


@pytest.mark.parametrize(
    ("values", "fixed"),
    [
        ("«1,200», 3,400", "1200, 3400"),
        ("950, «-1,234,567.50»", "950, -1234567.50"),
        ("\n«1,200»,\n3,400\n", "\n1200,\n3400\n"),
    ],
)
def test_thousands_separators_in_an_array(values, fixed):
    source = card('{"kind": "sparkline", "values": [' + values + "]}")
    check(source, "split-number", fixed=f"[{fixed}]", unsafe=True)


@pytest.mark.parametrize("values", ["1,200", "100,200,300", "1, 200", "1,200, 3,40", "100,200,300,\n400,500,600"])
def test_commas_that_only_separate_items(values):
    assert findings(card(text("or, 1,200, then"), '{"kind": "sparkline", "values": [' + values + "]}")) == []


def test_every_accidental_escape_of_a_string_is_mended():
    written = r"C:\temp\report.txt and D:\files\new, \times \frac"
    source = card(text(written))
    assert [code for code, _ in findings(source)] == ["accidental-escape"]
    assert dsh_lsp.run(dsh_lsp.fix(source, unsafe=True)).text.endswith(written)


LANGUAGE = PLAN.replace('"plan"', '"lang"').replace('"free"', '"no"')
CONTROLS = (SLIDER, SWITCH, NAME, YEARS, PLAN, LANGUAGE)
SUSPECT_EXPRESSIONS = st.sampled_from(
    [
        *("name || 'none'", "1 < n < 5", "n == '3'", "years == 20", "years + 1", "'2' * n", "n / 7", "10 / n"),
        *("plan == 'Free'", "plan == 'pro' || 'free'", "lang ? lang : 'none'", "!lang", "on == 'true'", "'}'"),
    ]
)
BODIES = expressions | SUSPECT_EXPRESSIONS
DELIMITERS = [
    "{{= {} }}",
    "{{{{ {} }}}}",
    "{{{{{}}}}}",
    "{{= {} }}}}",
    "<= {} >",
    "${{{}}}",
    "｛= {} ｝",
    "**{{= {} }}**",
]
PROSE = ["__a b__", "***a***", "<https://a.example|b>", "2*3*4", "# Title", "a<br>b", "\times", "}", "{", " ", "年"]
TEXTS = st.lists(
    st.builds(str.format, st.sampled_from(DELIMITERS), BODIES) | st.sampled_from(PROSE), min_size=1, max_size=3
).map(lambda pieces: json.dumps("".join(pieces))[1:-1])
NODES = st.one_of(
    st.builds(text, TEXTS, st.none() | BODIES),
    st.builds(lambda first, last: f'{{"kind": "text", "text": "{first}", "text": "{last}"}}', TEXTS, TEXTS),
    st.sampled_from(
        [
            '{"kind": "sparkline", "values": [1,200, -0, "$5"]}',
            '{"kind": "badge", "text": "a", "tone": "info", "text": "a"}',
            listing('{"kind": "switch", "id": "done", "label": "{{ item.b }}"}', '{"a": "x", "b": "y", "a": "x"}'),
        ]
    ),
)
BESIDE_THE_SPEC = ["", ', "ask": {"prompt": "?"}', ', "Ask": {"prompt": "?"}', ', "description": "More"']
READERS = [{}, {"n": 0, "on": True, "name": "Li", "years": "30", "plan": "pro", "lang": "pro"}]


def outcome(source, **options):
    result = dsh_lsp.run(source, **options)
    return result.text, result.message


@settings(seeded, max_examples=300)
@given(st.lists(NODES, min_size=1, max_size=3), st.sampled_from(BESIDE_THE_SPEC), st.booleans())
def test_safe_fixes_never_change_what_a_compiling_card_shows(nodes, beside, formulas):
    source = '{"spec": ' + card(*CONTROLS, *nodes) + beside + "}"
    assume(dsh_lsp.compile(source, formulas=formulas).ok)
    fixed = dsh_lsp.fix(source, formulas=formulas)
    for values in READERS if fixed != source else ():
        assert outcome(fixed, values=values, formulas=formulas) == outcome(source, values=values, formulas=formulas)


@pytest.mark.parametrize("path", ACCEPTED + PROMPTED, ids=lambda path: path.name)
def test_safe_fixes_leave_what_real_cards_show(path):
    source = path.read_text(encoding="utf-8")
    fixed = dsh_lsp.fix(source)
    assert not dsh_lsp.compile(source).ok or outcome(fixed) == outcome(source)


@seeded
@given(mutations())
def test_a_fix_is_promised_exactly_when_one_is_made(mutation):
    source = mutation[0]
    offered = [found.fix for found in dsh_lsp.check(source) if found.fix]
    is_changed = dsh_lsp.fix(source) != source
    assert any(fix.safe for fix in offered) == is_changed
    assert bool(count_fixable(analyse(source, dsh_lsp.Settings()))) == is_changed
    assert bool(offered) == (dsh_lsp.fix(source, unsafe=True) != source)
