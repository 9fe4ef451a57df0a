"""Editor features, on tiny texts with a cursor."""

import json

import pytest

import dsh_lsp
from dsh_lsp.catalog.card import NODES
from dsh_lsp.edits.changes import apply_edits
from dsh_lsp.edits.layout import format_text
from dsh_lsp.ide import actions, navigation
from dsh_lsp.ide.budget import budget_of
from dsh_lsp.ide.completion import complete
from dsh_lsp.ide.hover import hover
from dsh_lsp.ide.inlay_hints import inlay_hints
from dsh_lsp.ide.outline import outline
from dsh_lsp.ide.passages import passages
from dsh_lsp.ide.semantic_tokens import semantic_tokens
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Span
from tests.cards import PLAN, SLIDER, SWITCH, at_cursor, card, in_source, listing, text

EVERYWHERE = Span(0, 10**9)
in_both_forms = pytest.mark.parametrize("wrap", [str, in_source])


def labels(marked):
    return [offer.label for offer in complete(*at_cursor(marked)).offers]


def accept(marked, label, form="json"):
    analysis, offset = at_cursor(marked, form)
    span, offers, extra_edits = complete(analysis, offset)
    offer = next(offer for offer in offers if offer.label == label)
    return apply_edits(analysis.text, [TextEdit(*span, offer.text), *extra_edits])


@in_both_forms
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (card('{"kind": "stat", "label": "中文", "$0"}'), ["value", "hint", "visibleWhen"]),
        ('{"title": "T", "controls": [{"kind": "quote", $0', ["text", "cite", "visibleWhen"]),
        (card('{"kind": "image", "fit": "$0"}'), ["cover", "contain"]),
        (card('{"kind": "row", "wrap": $0}'), ["true", "false"]),
        (card(SLIDER, text("😀 {= 1 + $0 }")), ["n", "true", "false"]),
        (card(SLIDER, text("{= $0")), ["n", "true", "false"]),
        (card(SLIDER, text("x", "$0")), ["n", "true", "false"]),
        (card(SLIDER, text("plain $0 {= n }")), []),
        (card(listing(text("{= $0 }"))), ["item.name", "item.qty", "true", "false"]),
        (card(listing(text("{= item.$0 }"))), ["name", "qty"]),
        (card(PLAN, text("{= plan == '$0' }")), ["free", "pro"]),
        (card(PLAN, text("x", "plan == $0")), ["free", "pro", "plan", "true", "false"]),
        (card(PLAN[:-1] + ', "initial": "$0"}'), ["free", "pro"]),
        (card(PLAN, SWITCH, extra='"state": {"plan": "free", "$0"}, '), ["on"]),
        (card(PLAN, extra='"state": {"plan": $0}, '), ["free", "pro"]),
    ],
)
def test_what_is_offered(marked, expected, wrap):
    assert labels(wrap(marked)) == expected


def test_the_other_tools_complete_too():
    assert labels('{"questions": [{"id": "a", "question": "?", $0}]}') == ["header", "options", "multi_select"]
    assert labels('{"options": [{"kind": "$0"}]}') == ["text", "image", "audio"]


def test_at_the_root_every_tool_is_on_offer_until_a_key_decides():
    assert {"title", "spec", "source", "replies", "questions", "options"} <= set(labels('{"$0"}'))
    assert "options" in labels('{"title": "Pick", "$0"}')
    assert "ask_with_ui" in labels('{"name": "$0"}')
    assert labels('{"name": "followup", $0}') == ["arguments"]
    assert labels('{"name": "render_ui", "arguments": {$0}}') == ["spec", "source", "ask"]


@pytest.mark.parametrize(
    ("node", "label"),
    [
        ('{"kind": "table", "columns": ["a", "b", "c"], "rows": [$0]}', "[…]"),
        ('{"kind": "chart", "chart": "bar", "categories": ["a", "b", "c"], $0}', "series"),
        ('{"kind": "list", "itemName": "r", "items": [{"a": 1}], $0}', "template"),
        (PLAN.replace("select", "checklist")[:-1] + ', "initial": "free,$0"}', "free,pro"),
    ],
)
def test_a_snippet_agrees_with_its_node(node, label):
    assert dsh_lsp.compile(accept(card(node), label)).ok


def test_a_rename_may_not_make_an_expression_too_long():
    target = navigation.target_at(*at_cursor(card(SLIDER, extra='"description": "{= $0n + n + n }", ')))
    with pytest.raises(dsh_lsp.DshError, match="too long"):
        navigation.rename(target, "n" * 30)


def test_only_legal_kinds_are_offered():
    box = '{"kind": "box", "children": [%s]}'
    assert set(labels(card('{"kind": "$0"}'))) == set(NODES)
    assert {"box", "tabs", "list"}.isdisjoint(labels(card(box % (box % (box % "$0")))))
    in_template = labels(card(listing(box % f"{SWITCH}, $0")))
    assert "text" in in_template
    assert {"list", "slider"}.isdisjoint(in_template)


@in_both_forms
@pytest.mark.parametrize(
    ("before", "label", "after"),
    [
        ('{"kind": "badge", "to$0"}', "tone", '{"kind": "badge", "tone": ""}'),
        ('{"kind": "badge", to$0}', "tone", '{"kind": "badge", "tone": ""}'),
        ('{"kind": "badge", "t$0x": "a"}', "text", '{"kind": "badge", "text": "a"}'),
        ('{"kind": "badge" $0}', "text", '{"kind": "badge", "text": "Text"}'),
        ('{"$0" "kind": "badge"}', "tone", '{"tone": "", "kind": "badge"}'),
        ('{"kind": "badge", "tone":$0 "text": "a"}', "warn", '{"kind": "badge", "tone": "warn", "text": "a"}'),
        ('{"kind": "ba$0}', "badge", '{"kind": "badge"}'),
        ('{"kind": "divider"} div$0', "divider", '{"kind": "divider"}, { "kind": "divider" }'),
        ('{"kind": "divider"} {$0}', "divider", '{"kind": "divider"}, {"kind": "divider"}'),
        ('{di$0} {"kind": "divider"}', "divider", '{"kind": "divider"}, {"kind": "divider"}'),
        ('{"kind": "divider"}{"$0"}', "kind", '{"kind": "divider"},{"kind": ""}'),
        ('{"kind": "divider"} {di$0', "divider", '{"kind": "divider"}, {"kind": "divider"}'),
        ('{"kind": "bar$0"}', "bar chart", '{"kind": "chart", "chart": "bar"}'),
        (text("{= plan == 'p$0' }"), "pro", text("{= plan == 'pro' }")),
        (text("共{=$0元每月"), "plan", text("共{=plan元每月")),
        (text("{= plan == '$0 ? 'a' : 'b' }"), "pro", text("{= plan == 'pro' ? 'a' : 'b' }")),
        (listing(text("{= it$0em.qty }")), "item.name", listing(text("{= item.name }"))),
        (listing(text("{= item.$0qty }")), "name", listing(text("{= item.name }"))),
        (text("${= p$0la }"), "plan", text("${= plan }")),
    ],
)
def test_quotes_colons_and_commas(before, label, after, wrap):
    assert accept(wrap(card(PLAN, before)), label) == wrap(card(PLAN, after))


@pytest.mark.parametrize("typed", ["{$0", '{"$0', '{"di$0', "{di$0", '{"$0}'])
@pytest.mark.parametrize("around", ["%s", "%s,\n  D", "%s\n  D", "D,\n  %s", "D\n  %s"])
def test_in_an_editor_that_closes_no_quote_or_brace(typed, around):
    nodes = (around % typed).replace("D", text("Hello"))
    assert {"kind": "divider"} in json.loads(accept(card(f"\n  {nodes}\n"), "divider"))["controls"]


@in_both_forms
@pytest.mark.parametrize("place", ["$0", "{$0}"])
def test_every_node_snippet_compiles(place, wrap):
    marked = wrap(card(SLIDER.replace('"n"', '"slider1"'), place, '{"kind": "divider"}'))
    offered = [label for label in labels(marked) if label != "kind"]
    assert len(offered) == len(NODES) + 6
    for label in offered:
        assert [found for found in dsh_lsp.check(accept(marked, label)) if found.severity != "hint"] == [], label


def test_every_starter_is_clean():
    assert len(labels("$0")) == 6
    for label in labels("$0"):
        assert dsh_lsp.check(accept("$0", label)) == []


def test_a_fence_that_is_not_closed_yet_offers_the_starters():
    assert accept("```dsh\nca$0\n\nMore text.\n", "card", "markdown").endswith("]\n}\n\nMore text.\n")


@pytest.mark.parametrize(
    "fence", ["```dsh\n$0\n```\n", "```dsh\n$0```\n", "- A\n\n  ```dshx\n  calc$0\n  ```\n", "> ```dsh\n> $0\n> ```"]
)
def test_an_empty_fence_of_ours_offers_the_starters(fence):
    filled = accept(fence, "calculator card", "markdown")
    [payload] = at_cursor("$0" + filled, "markdown")[0].payloads
    assert payload.program["title"] == "Price"
    assert complete(*at_cursor("```json\n$0\n```\n", "markdown")).offers == []


def test_a_chart_is_found_by_its_own_name():
    assert {"bar chart", "pie chart"} <= set(labels(card("bar$0"))) & set(labels(card("{bar$0}")))


def test_a_snippet_keeps_its_dollar_sign():
    offer = next(offer for offer in complete(*at_cursor("$0")).offers if offer.label == "calculator card")
    assert '"\\${= seats * ${4:12} }"' in offer.snippet


@in_both_forms
@pytest.mark.parametrize(
    ("node", "said"),
    [
        ('{"kind": "ra$0ting"}', "`max?`: a whole number from 3 to 10"),
        ('{"kind": "image", "hei$0ght": 1}', "from 80 to 320"),
        (text("中文{= $0n * 2 }"), "Runs from 0 to 10"),
        (text("{= 1 + n $0* 2 }"), "`n * 2`: a number\n\nAt the start: `6`"),
        (listing(text("{= item.q$0ty }")), "By row: `2`, `1`"),
        (text("{= '`*' $0+ n }"), '`` "`*3" ``'),
    ],
)
def test_hover(node, said, wrap):
    assert said in hover(*at_cursor(wrap(card(SLIDER, node)))).markdown


def renamed(marked, name):
    analysis, offset = at_cursor(marked)
    return apply_edits(analysis.text, navigation.rename(navigation.target_at(analysis, offset), name))


@in_both_forms
def test_rename_a_control(wrap):
    def spec(name, use=None):
        nodes = SLIDER.replace('"n"', f'"{name}"'), text(f"n 😀\\n{{= {use or name} + 'n' }}", f"{name}>1")
        return wrap(card(*nodes, extra=f'"state": {{"{name}": 3}}, '))

    assert renamed(spec("n", "$0n"), "seats") == spec("seats")


def test_rename_in_a_list_leaves_other_lists_alone():
    other = listing(text("{= item.name }"))
    before = card(listing(text("{= item.na$0me }"))[:-1] + ', "itemLabel": "name"}', other)
    own = listing(text("{= item.name }"))[:-1] + ', "itemLabel": "name"}'
    assert renamed(before, "title") == card(own.replace("name", "title"), other)
    own = listing(text("{= row.name }"))[:-1] + ', "itemName": "row"}'
    assert renamed(card(listing(text("{= it$0em.name }")), other), "row") == card(own, other)


@pytest.mark.parametrize("name", ["plan", "item", "1st", "席位", "true", "toString", "x" * 41])
def test_rename_refuses(name):
    with pytest.raises(dsh_lsp.DshError):
        renamed(card(SLIDER, PLAN, listing(text("{= $0n }"))), name)


def test_definition_and_references():
    analysis, offset = at_cursor(card(text("{= $0n } n"), SLIDER, text("x", "n")))
    target = navigation.target_at(analysis, offset)
    assert [(analysis.text[slice(*span)], declares) for span, declares in target.mentions()] == [
        ("n", False),
        ("n", True),
        ("n", False),
    ]
    assert analysis.text[: target.definition().start].endswith('"id": "')


def test_hints_tokens_outline_and_budget():
    analysis, _ = at_cursor("$0" + card(SLIDER, listing(text("{= item.qty * n }!", "n > 5"))))
    [passage] = passages(analysis)
    hints = [(analysis.text[offset - 3 : offset], label) for offset, label in inlay_hints(passage)]
    assert hints == [("n }", "= 6"), ("> 5", "= false (hidden)")]
    tokens = [(analysis.text[slice(*span)], kind) for span, kind in semantic_tokens(passage)]
    assert tokens[:4] == [("{=", "macro"), ("item", "parameter"), ("qty", "property"), ("*", "operator")]
    (root,) = outline(analysis)
    assert [(child.name, child.detail, len(child.children)) for child in root.children] == [
        ("n", "slider", 0),
        ("list", "list", 1),
    ]
    assert budget_of(passage.payload).text.startswith("3/120 nodes · depth 2/4 · ")


def applied(analysis, offered, title):
    return apply_edits(analysis.text, next(action.edits for action in offered if title in action.title))


def test_a_long_card_is_measured_as_the_host_does():
    source = card(*(text(f"\\u4e2d {'.' * 500} {k}") for k in range(20)), SLIDER.replace("10", "1e1"))
    size = len(json.dumps(json.loads(source.replace("1e1", "10")), ensure_ascii=False, separators=(",", ":")).encode())
    for form in (source, in_source(source)):
        assert f" {size:,}/" in budget_of(at_cursor("$0" + form)[0].payloads[0]).text


def test_round_an_expression():
    analysis, offset = at_cursor(card(SLIDER, text("{= -n $0/ 8 }")))
    rounded = applied(analysis, actions.roundings(analysis, offset), "2 decimals")
    assert dsh_lsp.run(rounded).text.endswith("\n-0.38")


def test_spec_to_source_and_back():
    def converted(source):
        analysis, _ = at_cursor("$0" + source)
        return applied(analysis, actions.conversions(analysis, Span(0, 0), only_at_key=False), "Convert")

    original = format_text('{"spec": ' + card(PLAN, text('中文 \\"{= plan }\\"\\n')) + ', "ask": {"prompt": "?"}}')
    assert list(json.loads(converted(original))) == ["source", "ask"]
    assert dsh_lsp.compile(converted(original)).json == dsh_lsp.compile(original).json
    assert converted(converted(original)) == original


def test_layout():
    row = '["' + "x" * 120 + '", "\\u4e2d"]'
    source = card('{"kind":"progress","value":1.0}', '{"kind": "table", "columns": ["a", "b"], "rows": [' + row + "]}")
    assert format_text("\ufeff" + source + "\r\n").split("\r\n") == [
        "\ufeff{",
        '  "title": "T",',
        '  "controls": [',
        '    { "kind": "progress", "value": 1.0 },',
        "    {",
        '      "kind": "table",',
        '      "columns": ["a", "b"],',
        '      "rows": [',
        f"        {row}",
        "      ]",
        "    }",
        "  ]",
        "}",
        "",
    ]
