"""Editor features in a card with formulas. `$0` marks the cursor, and `$1` the end of a selection."""

import json

import pytest

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.changes import apply_edits
from dsh_lsp.ide import actions, navigation
from dsh_lsp.ide.budget import budget_of
from dsh_lsp.ide.completion import complete
from dsh_lsp.ide.hover import hover
from dsh_lsp.ide.inlay_hints import inlay_hints
from dsh_lsp.ide.outline import outline
from dsh_lsp.ide.passages import passages
from dsh_lsp.ide.semantic_tokens import semantic_tokens
from dsh_lsp.ide.signatures import signature_at
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Span
from tests.cards import PLAN, SLIDER, card, in_source, listing, text

LET = '"half": "n / 2", "tax(x, rate)": "x * rate"'
BANKS = '"banks": [{"name": "N", "fee": 3, "a b": 1}], "plans": {"free": {"price": 0}}'
in_both_forms = pytest.mark.parametrize("wrap", [str, in_source])


def spec(*nodes, let=LET):
    return card(SLIDER, *nodes, extra=f'"let": {{{let}}}, ' if let else "")


def loop(each, values="[1, 2]", name="y"):
    return f'{{"for": "{name}", "in": {values}, "each": {each}}}'


def at_cursor(marked):
    source = marked.replace("$0", "").replace("$1", "")
    return analyse(source, dsh_lsp.Settings(), formulas=True), marked.index("$0")


def labels(marked, *kinds):
    return [offer.label for offer in complete(*at_cursor(marked)).offers if not kinds or offer.kind in kinds]


def accept(marked, label):
    analysis, offset = at_cursor(marked)
    span, offers, _ = complete(analysis, offset)
    return apply_edits(analysis.text, [TextEdit(*span, next(each.text for each in offers if each.label == label))])


def shown(source):
    return dsh_lsp.run(source, formulas=True).text


@in_both_forms
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (spec(text("{= $0 }")), ["n", "half", "PI"]),
        (spec(let='"a": 1, "f(x)": "$0"'), ["x", "n", "a", "PI"]),
        (spec(let='"月供": 1, "b": "月$0"'), ["n", "月供", "PI"]),
        (spec(loop(text("{= 1 + $0"))), ["y", "n", "half", "PI"]),
        (spec(loop(loop(text("{= $0 }"), '[{"a": 1}, {"b": 2}]', "p"))), ["p", "y", "n", "half", "PI"]),
        (spec(loop(text("{= p.$0 }"), '[{"a": 1, "b": 2}]', "p")), ["a", "b"]),
        (spec('{"for": "y", "each": ' + text("{= $0 }") + "}"), ["y", "n", "half", "PI"]),
        (spec('{"kind": "table", "columns": [' + loop('"Year {= $0 }"') + "]}"), ["y", "n", "half", "PI"]),
        (spec(loop(listing(text("{= item.$0 }")))), ["name", "qty"]),
        (spec(text("{= [$0 for a in [1] for b in [2]] }"), let=""), ["b", "a", "n", "PI"]),
        (spec(text("{= [1 for a in $0] }"), let=""), ["n", "PI"]),
        (spec(text("{= sum(a for a in [1]) + $0 }"), let=""), ["n", "PI"]),
        (spec(text("{= [1 for $0] }")), []),
        (spec(text("{= {a: 1, $0} }")), []),
        (spec(listing(text("{= $0 }")), let=""), ["item", "itemIndex", "n", "PI"]),
        (spec(text("{= min(b.$0 for b in banks) }"), let=BANKS), ["name", "fee"]),
        (spec(text("{= n > 1 ? round(first(sort(banks, 'fee')).$0"), let=BANKS), ["name", "fee"]),
        (spec(text("{= plans[k].$0 }"), let=BANKS), ["price"]),
        (spec(text("{= sum(b.$0"), let=BANKS), ["name", "fee", "free", "price"]),
        (spec(text("{= sort(banks, '$0') }"), let=BANKS), ["name", "fee", "a b"]),
        (spec(text("{= f(banks[0]) }"), let=BANKS + ', "f(bank)": "bank.f$0"'), ["name", "fee"]),
        (spec(text("{= n.$0 }"), let=BANKS), []),
        (spec(text("{= value('$0') }")), ["n"]),
        (spec(text("{= 'a$0' }")), []),
        (spec(loop(text("a"), '"ha$0"')), ["n", "half", "PI"]),
        (spec()[:-1] + ', "tests": [{"set": {$0}}]}', ["n"]),
        (spec()[:-1] + ', "tests": [{"expect": {"1 + $0": 1}}]}', ["n", "half", "PI"]),
        (spec('{"for": "y", $0}'), ["in", "from", "to", "step", "each"]),
        (spec('{"for": "y", "from": 1, "$0"}'), ["to", "step", "each"]),
        (spec(loop('{"kind": "quote", $0}')), ["text", "cite", "visibleWhen"]),
        (spec('{"kind": "table", "rows": [{$0}]}'), ["for"]),
    ],
)
def test_names_and_keys(marked, expected, wrap):
    assert labels(wrap(marked), "variable", "field") == expected


def test_functions_and_their_arguments():
    assert labels(spec(text("{= $0 }")), "function")[:3] == ["tax", "round", "floor"]
    assert accept(spec(text("{= mon$0 }")), "money") == spec(text("{= money(x, 'symbol') }"))
    assert accept(spec(text("{= fl$0(n) }")), "floor") == spec(text("{= floor(n) }"))
    assert labels(spec(PLAN.replace("select", "checklist"), text("{= has(plan, '$0') }"))) == ["free", "pro"]


def test_the_words_of_a_comprehension():
    assert labels(spec(text("{= sum(n $0) }"))) == ["for"]
    assert labels(spec(text("{= [n for x $0"))) == ["in"]
    assert labels(spec(text("{= [n for x in [1] i$0] }"))) == ["if", "for"]


def test_kinds_fields_and_values_that_only_formulas_have():
    numbers = PLAN.replace('"free"', "10").replace('"pro"', "20")
    assert "date" in labels(spec('{"kind": "$0"}'))
    assert "unit" in labels(spec(SLIDER.replace("}", ", $0}")))
    assert "stepper" in labels(spec(listing('{"kind": "row", "children": [' + PLAN + ", $0]}")))
    assert accept(spec(numbers, text("{= plan == $0 }")), "20") == spec(numbers, text("{= plan == 20 }"))
    assert accept(spec(numbers[:-1] + ', "initial": $0}'), "20") == spec(numbers[:-1] + ', "initial": 20}')


def test_a_runaway_card_gives_no_values_and_no_hang():
    runaway = '"f(k)": "f(k + 1) + f(k + 2)", "w(k)": "k < 1 ? [] : [w(k - 1), w(k - 1)]", "wide": "w(200)"'
    analysis, offset = at_cursor(spec(text("{= $0wide }"), *[text(f"{{= f({k}) }}") for k in range(30)], let=runaway))
    assert "At the start: `[[[[…], […]]" in hover(analysis, offset).markdown
    assert [label[:5] for passage in passages(analysis) for _, label in inlay_hints(passage)] == ["= [[["] * 2


def test_a_plain_card_is_offered_none_of_it():
    for marked in (card(text("{= $0 }")), card("$0"), card("{$0}"), card(extra="$0 "), "$0"):
        offers = complete(analyse(marked.replace("$0", ""), dsh_lsp.Settings()), marked.index("$0")).offers
        assert {offer.label for offer in offers}.isdisjoint({"round", "for", "let", "date", "formula card"})


@pytest.mark.parametrize(
    ("marked", "label"),
    [
        ("$0", "formula card"),
        (card(text("a"), extra="$0 "), "let"),
        (spec("$0"), "for"),
        (spec("$0"), "date"),
        (card(text("a"), extra="$0 "), "tests"),
        (spec('{"kind": "table", "columns": ["a", "b"], "rows": [$0]}'), "for"),
        (spec('{"for": "y", "in": [1], $0}'), "each"),
    ],
)
def test_a_snippet_compiles(marked, label):
    assert dsh_lsp.compile(accept(marked, label), formulas=True).ok


@in_both_forms
@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("round($0", ("round", "x")),
        ("money(max(n, 1), ',', $0) }", ("money", "digits = 2")),
        ("money(n, '(,$0') }", ("money", "symbol")),
        ("tax(1, (n + $0", ("tax", "rate")),
        ("min(1, 2, 3, $0", ("min", "…")),
        ("sort([1, {a: 1, b: 2}, $0 }", ("sort", "xs")),
        ("round(n) $0 }", None),
    ],
)
def test_signature_help(formula, expected, wrap):
    found = signature_at(*at_cursor(wrap(spec(text("{= " + formula)))))
    assert (found and (found.name, found.parameters[found.active])) == expected


@in_both_forms
@pytest.mark.parametrize(
    ("marked", "said"),
    [
        (spec(text("{= ha$0lf }")), "`half = n / 2`\n\nAt the start: `1.5`"),
        (spec(let='"ha$0lf": "n / 2"'), "At the start: `1.5`"),
        (spec(text("{= t$0ax(n, 2) }")), "`tax(x, rate) = x * rate`"),
        (
            spec(text("{= fi$0xed(half, 2) }")),
            'so many decimals.\n\n`fixed(12.5, 2)` shows `12.50`.\n\n`fixed(half, 2)`: text\n\nAt the start: `"1.50"`',
        ),
        (spec(text("{= 1 + half $0** 2 }")), "`half ** 2`: a number\n\nAt the start: `2.25`"),
        (spec(let='"f(x)": "$0x + 1"'), "a parameter of `f(x)`"),
        (spec(loop(text("{= $0y }"))), "At the start, in turn: `1`, `2`"),
        (spec(loop(text("{= y $0* n }"))), "At the start, in turn: `3`, `6`"),
        (spec(loop(text("{= y * $0n }"))), "Runs from 0 to 10"),
        (spec(text("{= $0xs }"), let='"xs": "seq(1, 30)"'), "At the start: `[1, 2, 3, 4, 5, 6, …]`"),
        (
            spec(text("{= [$0x * 2 for x in seq(1, 4) if x > n] }")),
            "a loop's variable, a number\n\nAt the start, in turn: `4`",
        ),
        (
            spec(text("{= sum(b.f$0ee for b in banks) }"), let=BANKS),
            "`fee`: a field, a number\n\nAt the start, in turn: `3`",
        ),
        (spec(let=BANKS.replace("fee", "f$0ee")), "In the data: `3`"),
        (spec(text("{= 1 $0/ (n - 3) }")), "a number or no value\n\nAt the start: `no value`"),
        (spec(loop(text("{= y }"), name="$0y")), "in turn: `1`, `2`"),
        (spec().replace('"let"', '"l$0et"'), "Named formulas"),
        (spec(loop(text("a"))).replace('"each"', '"ea$0ch"'), "once for each value"),
    ],
)
def test_hover(marked, said, wrap):
    assert said in hover(*at_cursor(wrap(marked))).markdown


def everything(control="n", value="half", function="half", parameter="x", variable="y"):
    """Each kind of name, with others of the same spelling beside it."""
    let = (
        f'"{value}": "{control} / 2", "{function}( {parameter}, y)": "{parameter} + y + {value}", "g(half, n)": "half"'
    )
    repeated = loop(text(f"half {{= {function}({variable}, {value}) * {control} }}"), name=variable)
    return spec(repeated, loop(text("{= y }")), let=let).replace('"id": "n"', f'"id": "{control}"')


@in_both_forms
@pytest.mark.parametrize(
    ("before", "renamed"),
    [
        ("y, ha", {"value": "一半"}),
        ('"let": {"ha', {"value": "part"}),
        ("{= ha", {"function": "split"}),
        ("half( ", {"parameter": "amount"}),
        ('"for": "', {"variable": "year"}),
        ("half) * ", {"control": "seats"}),
    ],
)
def test_rename(before, renamed, wrap):
    source = everything()
    end = source.rindex(before) + len(before) if before == "y, ha" else source.index(before) + len(before)
    analysis, offset = at_cursor(wrap(source[:end] + "$0" + source[end:]))
    edits = navigation.rename(navigation.target_at(analysis, offset), *renamed.values())
    assert apply_edits(analysis.text, edits) == wrap(everything(**renamed))


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        (spec(text("{= $0half }")), "n"),
        (spec(text("{= $0half }")), "rate"),
        (spec(text("{= $0half }")), "a b"),
        (spec(text("{= $0tax(1, 2) }")), "round"),
        (spec(text("{= $0n }")), "half"),
        (spec(loop(text("{= $0n + y }"))), "y"),
        (spec(loop(loop(text("{= $0z + y }"), name="z"))), "y"),
        (spec(text("{= $0half }"), text("{= half + }")), "part"),
        (spec(loop('{"kind": "switch", "id": "s{= y }", "label": "S"}'), text("{= $0s1 }")), "first"),
    ],
)
def test_rename_refuses(marked, name):
    with pytest.raises(dsh_lsp.DshError):
        navigation.rename(navigation.target_at(*at_cursor(marked)), name)


def test_definition_and_references():
    analysis, offset = at_cursor(spec(loop(text("{= $0half + y }"))))
    target = navigation.target_at(analysis, offset)
    assert [declares for _, declares in target.mentions()] == [True, False]
    assert analysis.text[target.definition().start :].startswith('half": ')


@in_both_forms
def test_hints_tokens_outline_and_budget(wrap):
    analysis, _ = at_cursor("$0" + wrap(spec(loop(text("{= fixed(half * y, 1) }")))))
    [passage] = passages(analysis)
    assert sorted(label for _, label in inlay_hints(passage)) == ['= "1.5", "3.0"', "= 1.5"]
    tokens = [(analysis.text[slice(*span)], kind) for span, kind in semantic_tokens(passage)]
    assert tokens.count(("fixed", "function")) == tokens.count(("half", "variable")) == 1
    [root] = outline(analysis)
    assert [child.name for child in root.children[:3]] == ["half", "tax(x, rate)", "n"]
    assert len(root.children) == 4
    assert budget_of(passage.payload).text.startswith("2/120 nodes · depth 1/4 · ")


def extracted(marked):
    analysis, start = at_cursor(marked)
    end = marked.replace("$0", "").find("$1") if "$1" in marked else start
    return next(
        (apply_edits(analysis.text, each.edits) for each in actions.extractions(analysis, Span(start, end))), None
    )


@in_both_forms
@pytest.mark.parametrize(
    ("marked", "holds"),
    [
        (spec(text("{= n $0* 2 }"), let=""), ['"let": { "formula1": "n * 2" }, "controls"', "{= formula1 }"]),
        (spec(text("{= 3 * $0(half + 1)$1 }")), ['"formula1": "half + 1"}', "{= 3 * formula1 }"]),
        (spec(loop(text("{= $0y * n $1+ 1 }"))), ['"formula1(y)": "y * n"', "{= formula1(y) + 1 }"]),
        (spec(listing(text("{= item.qty $0* itemIndex }"))), ['"formula1(item, itemIndex)": "item.qty * itemIndex"']),
        (spec(text("{= sum($0x * n$1 for x in [1, 2]) }")), ['"formula1(x)": "x * n"', "sum(formula1(x) for x"]),
        (spec(text("{= sum($0x * n for x in [1]$1) }")), ['"formula1": "[x * n for x in [1]]"', "sum(formula1)"]),
        (spec(text("{= formula1 }"), let='"formula1": "n * $00.2$1"'), ['"n * formula2", "formula2": "0.2"']),
    ],
)
def test_extract_to_let(marked, holds, wrap):
    result = extracted(wrap(marked))
    assert all(part in (json.loads(result).get("source") or result) for part in holds)
    assert shown(result) == shown(marked.replace("$0", "").replace("$1", ""))


@pytest.mark.parametrize("node", [text("{= 2 * $0n + 1$1 }"), text("{= $0n }"), text("{= [x $0for x in [1]$1] }")])
def test_what_cannot_be_extracted(node):
    assert extracted(spec(node)) is None


def test_rounding_and_converting_keep_the_formulas():
    analysis, offset = at_cursor('{"spec": ' + spec(loop(text("{= half $0/ y }"))) + "}")
    assert "{= round(half / y, 2) }" in apply_edits(analysis.text, list(actions.roundings(analysis, offset))[2].edits)
    [conversion] = actions.conversions(analysis, Span(0, 0), only_at_key=False)
    converted = json.loads(apply_edits(analysis.text, conversion.edits))
    assert json.loads(converted["source"]) == json.loads(analysis.text)["spec"]
