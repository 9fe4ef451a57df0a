"""A rename in a card with formulas shows what the card showed, or is refused. `$0` marks the cursor."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.changes import apply_edits
from dsh_lsp.formulas.symbols import symbols_of
from dsh_lsp.ide import navigation
from dsh_lsp.model.places import Span
from tests.cards import PLAN, listing, text
from tests.ide.test_formulas import at_cursor, loop, spec
from tests.recorded import RICH
from tests.strategies import seeded

BANKS = '"banks": [{"name": "North", "fee": 3}, {"name": "South", "fee": 2}], "other": {"fee": 9}'
QTY = '{"kind": "stepper", "id": "qty", "label": "Q", "min": 0, "max": 9}'
ROWS = listing('{"kind": "row", "children": [' + QTY + ", " + text("{= item.qty }") + "]}")[:-1] + ', "id": "rows"}'


def shown(source):
    return dsh_lsp.run(source, formulas=True, today="2027-03-12").text


def renamed(marked, name="zz"):
    analysis, offset = at_cursor(marked)
    return apply_edits(analysis.text, navigation.rename(navigation.target_at(analysis, offset), name))


def every_target(source):
    [payload] = analyse(source, dsh_lsp.Settings(), formulas=True).payloads
    symbols = symbols_of(payload.card)
    found = dict.fromkeys(each.symbol for each in symbols.occurrences)
    return [navigation.Target(payload, symbols, symbol, Span(0, 0)) for symbol in found]


@pytest.mark.parametrize(
    "marked",
    [
        spec(
            text("{= min(b.«fee» for b in banks) + other.fee }"),
            let=BANKS.replace('"fee": 3', '"«fee»": 3').replace('"fee": 2', '"«fee»": 2'),
        ),
        spec(
            text("{= sort(xs, '«v»')[0]['«v»'] + f(last(xs)) }"),
            let='''"xs": "[{«v»: 2}, {'«v»': n}]", "f(r)": "r.«v»"''',
        ),
        spec(loop(text("{= p.«v» }"), '[{"«v»": 1}]', "p"), loop(text("{= p.v }"), '[{"v": 1}]', "p")),
        spec(loop('{"kind": "switch", "id": "s{= p.«v» }", "label": "S"}', '[{"«v»": 1}, {"«v»": 2}]', "p")),
        spec(ROWS.replace("qty", "«qty»"), text("{= sum(r.«qty» for r in rows) }")),
        spec(ROWS.replace('"rows"', '"«rows»"'), text("{= count(«rows») + count(value('«rows»')) }")),
        spec(text("{= [«x» + sum(x for x in [«x»]) for «x» in [1] if «x»] } {= [x for x in [2]] }")),
        spec(listing(text("{= «row».qty + «row»Index + itemIndex }"))[:-1] + ', "itemName": "«row»"}'),
        spec(text("{= «f»(3) + f }"), let='"«f»(k)": "k < 1 ? 0 : «f»(k - 1) + 1", "f": 1'),
    ],
)
def test_a_rename_from_any_mention_changes_exactly_the_marked_ones(marked):
    for mention in re.finditer("«", marked):
        source = re.sub("[«»]", "", marked[: mention.start()] + "$0" + marked[mention.start() :])
        assert renamed(source) == re.sub("«.*?»", "zz", marked)


@pytest.mark.parametrize(
    ("marked", "name", "why"),
    [
        (spec(PLAN, text("{= fees[plan] }"), let='"fees": {"$0free": 0, "pro": 9}'), "zz", "works out which field"),
        (spec(text("{= sort(banks, k)[0].$0fee }"), let=BANKS + ', "k": "\'fee\'"'), "zz", "works out which field"),
        (spec(text("{= $0n + value(k) }"), let='"k": "\'n\'"'), "zz", "gives to `value`"),
        (spec(text("{= $0n + (value('q' + n) ?? 0) }")), "q3", "gives to `value`"),
        (spec('{"kind": "keyValue", "items": "{= [{$0label: \'a\', value: 1}] }"}'), "zz", "a node reads"),
        (spec(text("{= banks[0].$0fee }"), let=BANKS), "name", "already in use"),
        (spec(text("{= [$0x * n for x in [1]] }")), "n", "already in use"),
        (spec(text("{= $0half * PI }")), "PI", "already in use"),
        (spec(text("{= $0half }")), "not", "a meaning of its own"),
        (spec(ROWS.replace("item.qty", "item.$0qty")), "数量", "ASCII"),
        (spec(text("{= banks[0].$0fee }"), text("{= first(banks). }"), let=BANKS), "zz", "mend the formulas"),
    ],
)
def test_a_rename_that_cannot_be_sure_says_why(marked, name, why):
    with pytest.raises(dsh_lsp.DshError, match=why):
        renamed(marked, name)


@pytest.mark.parametrize("path", RICH[::6], ids=lambda path: path.name)
def test_renaming_each_name_of_a_model_written_card(path):
    source = path.read_text(encoding="utf-8")
    before, renames = shown(source), 0
    for target in every_target(source):
        try:
            edits = navigation.rename(target, "zz9")
        except dsh_lsp.DshError:
            continue
        assert shown(apply_edits(source, edits)).replace("zz9", target.symbol.name) == before
        renames += 1
    assert renames > 3


# Few names, used for everything at once, so that they clash and hide each other.
names = st.sampled_from("abk")
records = st.deferred(
    lambda: st.one_of(
        st.sampled_from(["r", "xs[0]", "last(rows)", "deep.a", "deep[key]", "value('rows')[0]"]),
        st.builds("{{a: {}, b: {}, k: 7}}".format, numbers, numbers),
        st.builds("same({})".format, records),
        st.builds("(n > 9 ? {} : {})".format, records, records),
        st.builds("first({})".format, lists),
    )
)
lists = st.deferred(
    lambda: st.one_of(
        st.sampled_from(["xs", "rows", "sort(xs, 'b')", "sort(xs, key)"]),
        st.builds("[{}]".format, records),
        st.builds("concat({}, reverse({}))".format, lists, lists),
        st.builds("[{0} for {0} in {1} if {0}.{2} > 0]".format, names, lists, names),
    )
)
numbers = st.deferred(
    lambda: st.one_of(
        st.sampled_from(["n", "a", "b", "value('n')", "value(id)"]),
        st.builds("{}.{}".format, records, names),
        st.builds("{}['{}']".format, records, names),
        st.builds("{}[key]".format, records),
        st.builds("sum({0}.{1} + {2} for {0} in {3})".format, names, names, st.sampled_from(["1", "n"]), lists),
        st.builds("indexOf({}, {})".format, lists, records),
        st.builds("a({})".format, numbers),
    )
)


@settings(seeded, max_examples=25)
@given(st.lists(numbers, min_size=1, max_size=3), st.sampled_from(["a", "b", "k", "zz", "n", "r"]))
def test_no_rename_changes_what_a_card_shows(formulas, name):
    row = {"a": 11, "b": 13, "k": 17}
    let = {"a": 2, "b": "n + 1", "a(b)": "b * 2 + a", "same(k)": "k", "key": "'a'", "id": "'n'", "r": row}
    let |= {"xs": [{"a": 5, "b": 3, "k": 1}, {"a": 4, "b": 6, "k": 2}], "deep": {"a": row, "b": row}}
    line = {"kind": "text", "text": " ".join(f"{{= {formula} }}" for formula in formulas)}
    rows = {"kind": "list", "id": "rows", "items": [row], "template": line}
    slider = {"kind": "slider", "id": "n", "label": "N", "min": 3, "max": 10}
    controls = [slider, rows, {"for": "b", "in": [8], "each": line}]
    source = json.dumps({"title": "T", "let": let, "controls": controls})
    before = shown(source)
    for target in every_target(source):
        try:
            edits = navigation.rename(target, name)
        except dsh_lsp.DshError:
            continue
        assert shown(apply_edits(source, edits)).replace(f"[{name} =", "[n =") == before


def test_a_rename_reaches_the_tests():
    tests = '[{"set": {"«n»": 4, "rows": [{"‹qty›": 1}, {}], "‹qty›[1]": 5}, "expect": {"«n» + rows[1].‹qty›": 9}}]'
    marked = spec(ROWS.replace("qty", "‹qty›"), let="").replace('"n"', '"«n»"')[:-1] + f', "tests": {tests}}}'
    for opener, closer in ("«»", "‹›"):
        source = re.sub("[«»‹›]", "", "$0".join(marked.rsplit(opener, 1)))
        assert renamed(source) == re.sub("[«»‹›]", "", re.sub(f"{opener}.*?{closer}", "zz", marked))
        assert dsh_lsp.compile(renamed(source), formulas=True).ok
