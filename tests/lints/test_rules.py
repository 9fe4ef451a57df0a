"""What compiles but shows wrong. Every rule is tried on what it must flag, and on what it must leave alone."""

import pytest

import dsh_lsp
from dsh_lsp.analysis.rules import all_rules
from tests.cards import BOX, NAME, PLAN, SLIDER, SWITCH, YEARS, ask, card, check, in_source, listing, text, unmarked

OTHER = SLIDER.replace('"n"', '"m"').replace('"initial": 3', '"initial": 7')
CONTROLS = (SLIDER, OTHER, PLAN, YEARS, NAME, SWITCH, BOX)
QTY = '{"kind": "stepper", "id": "qty", "label": "Qty", "max": 9}'
EXTRAS = (
    '{"kind": "checklist", "id": "extras", "label": "E", "options": '
    '[{"value": "a", "label": "A"}, {"value": "b", "label": "B"}]}'
)


def chart(values, kind="bar", extra=""):
    series = ", ".join('{"values": [' + each + "]}" for each in values.split(";"))
    return f'{{"kind": "chart", "chart": "{kind}", {extra}"categories": ["a", "b"], "series": [{series}]}}'


@pytest.mark.parametrize("rule", [rule for rule in all_rules().values() if rule.wrong], ids=lambda rule: rule.code)
def test_the_examples_in_each_explanation(rule):
    assert rule.code in [found.code for found in dsh_lsp.check(rule.wrong, formulas=rule.formulas)]
    assert dsh_lsp.check(rule.right, formulas=rule.formulas) == []


@pytest.mark.parametrize(
    ("node", "code", "said"),
    [
        (text("{= «years * 12» }"), "type-mismatch", 'with years = "20" the card shows nothing'),
        (text("{= «on + 1» }"), "type-mismatch", "`on` is a boolean"),
        (text("x", "«1 < n < 5»"), "type-mismatch", "1 < n && n < 5"),
        (text("x", "«years == 30»"), "type-mismatch", "'30'"),
        (text("{= «2026 + years» } 年"), "string-addition", 'with years = "20" the card shows "202620 年"'),
        (text("x", "«plan == 'Professional'»"), "impossible-comparison", "label of option `pro`"),
        (text("{= «n > 50» ? 'a' : 'b' }"), "impossible-comparison", "from 0 to 10"),
        (text("{= «n > 10» ? 'a' : 'b' }"), "impossible-comparison", "never above 10"),
        (text("{= «2.5 == n» ? 'a' : 'b' }"), "impossible-comparison", "never stops at 2.5"),
        (text("x", "plan == 'free' || «'pro'»"), "impossible-comparison", "write `plan == 'pro'`"),
        (text("{= «years * 2» + years * 3 + (years - 1) * years }"), "type-mismatch", "`years` is text"),
        (text("{= «(on ? 'free' : n) * 2» }"), "type-mismatch", "with on = true and n = 3 the card shows nothing"),
        (text("{= («1 + years») * 2 }"), "string-addition", "joins"),
        (text("{= «10 % n» + 20 % (n * 2) }"), "division-by-zero", "n = 0"),
        (text("{= «10 % n» }{= 10 % n }"), "division-by-zero", "n = 0"),
        (text("{= «10 % (box * 4 - 9)» }"), "division-by-zero", "box = 2.25"),
        (text("{= n }, {= n > 1 ? «n / 3» : 0 }"), "unrounded-number", "10, 3.33"),
        (text("{= «n * 1125 / 1000» } 元"), "unrounded-money", "3.375 元"),
        (text("{= on ? '€' + «n * 1.125» : '' }"), "unrounded-money", "money(…, '€')"),
        (text("{= m }:{= «n * 25 % 60» }"), "unpadded-time", "7:0"),
        (text("{= m + ':' + «n * 25 % 60» }"), "unpadded-time", "7:0"),
        (text("{= n }«}» in all"), "stray-brace", "closes nothing"),
        (text("a «\\times» b \\times c"), "accidental-escape", "`\\times`"),
        ('{"kind": "codeblock", "code": "/«\\bword»\\b/"}', "accidental-escape", "`\\bword`"),
        (text("«\\\\frac{»1}{2} + \\\\sqrt{2}"), "broken-markup", "LaTeX"),
        (EXTRAS + ", " + text("x", "«extras == 'b'»"), "checklist-equals", 'extras = "a,b" the node is hidden'),
        (SWITCH.replace('"on"', '"s", "visibleWhen": "«s»"'), "never-visible", "hides its switch"),
        ('{"kind": "box", "visibleWhen": "«qty > 0»", "children": [' + QTY + "]}", "never-visible", "`qty` stays 0"),
        (chart("0.001, 0.004").replace('"bar"', '«"bar"»'), "misleading-chart", "reads 0"),
        (text("{= «name || 'none'» }"), "boolean-as-text", 'shows "true"'),
        (text("{= «on && 'yes'» }"), "boolean-as-text", "on ? 'yes' : ''"),
        (text("{= «10 % n» }"), "division-by-zero", "with n = 0"),
        (text("{= 'x' + «10 % (n - m)» }"), "division-by-zero", "xundefined"),
        (text("{= «10 % (n - 6)» }"), "division-by-zero", "n = 6"),
        (text("{= «n * 0.1» }"), "unrounded-number", "0.30000000000000004"),
        (text("{= 'about ' + «n / 3» }"), "unrounded-number", "about 3.3333333333333335"),
        (listing(text("{= «item.b» }"), '{"a": 1, "b": 1}, {"a": 2}'), "missing-item-field", "in row 2"),
        (
            listing('{"kind": "row", "children": [' + QTY + ", " + text("{= «item.qty» }") + "]}"),
            "missing-item-field",
            "starts",
        ),
        (text("x", "«n > 5 && n < 3»"), "never-visible", "from 0 to 10"),
        (text("x", "«n + m > 20»"), "never-visible", "never true"),
        (text("x", "«false»"), "never-visible", "never true"),
        ('{"kind": "box", "visibleWhen": "on", "children": [' + text("x", "«!on»") + "]}", "never-visible", "round it"),
        ('{"kind": "codeblock", "code": "limit «{= n }»"}', "literal-expression", "shown raw"),
        (listing(text("x"), '{"a": "«{= n }»"}'), "literal-expression", "shown raw"),
        (text("«<= n * 2 >» in all"), "wrong-delimiter", "{= n * 2 }"),
        (text("«<= n > 1 ? 'a' : 'b' >»"), "wrong-delimiter", "{= n > 1 ? 'a' : 'b' }"),
        (text("共«{n}»个"), "wrong-delimiter", "{= n }"),
        (text("«${n}»"), "wrong-delimiter", "{= n }"),
        (text("«**{= n }**»"), "broken-markup", "cannot span"),
        (text("{= on ? «'**yes**'» : '' }"), "broken-markup", "never parsed"),
        (text("2«*3*»4"), "broken-markup", "italics"),
        (text("«~~old~~»"), "broken-markup", "strikethrough"),
        (text("«[us](mailto:a@example.com)»"), "broken-markup", "http(s)"),
        (text("«***both***»"), "broken-markup", "no bold italic"),
        (text("| a | b |\\n«|---|---|»"), "broken-markup", "`table`"),
        (text("«<https://example.com|us>»"), "broken-markup", "[text](address)"),
        (text("«## »Title"), "broken-markup", "heading"),
        (chart('1, "«$5»"'), "non-numeric-value", "gap"),
        (chart('1, "«{= n } * 2»"'), "non-numeric-value", '"3 * 2"'),
        (chart("1, «-2»", "pie"), "misleading-chart", "-2"),
        (chart('1, «"{= 5 - n }"»', "pie"), "misleading-chart", "with n = 10 a pie leaves out -5"),
        (chart("0.2, 0.8", extra='"valueFormat": «"percent"», '), "misleading-chart", "0.8%"),
        (listing(QTY, '{"qty": «"2"»}'), "bad-starting-value", "ignores"),
        ('{"kind": "slider", "id": "s", "label": "S", "min": 0, "max": 1, "step": «5»}', "bad-starting-value", "move"),
        ('{"kind": "text", «"text"»: "a", "text": "b"}', "duplicate-key", "lost"),
        ('{"kind": "progress", "value": «-0»}', "host-bug", "-0"),
    ],
)
def test_flagged(node, code, said):
    marked = card(*CONTROLS, node)
    check(marked, code)
    result = dsh_lsp.compile(unmarked(marked))
    assert result.ok
    assert said in next(f"{found.message} {found.help}" for found in result.diagnostics if found.code == code)


@pytest.mark.parametrize(
    "node",
    [
        text("{= n ? 10 % n : 0 } {= n > 0 && 10 % n > 1 ? 'a' : 'b' }"),
        text("{= 10 % n }", "n != 0"),
        text("{= 10 % box } {= box == '' ? 'empty' : 'filled' }"),
        text("{= n / m > 1 ? 'more' : 'less' }"),
        text("{= 'Term: ' + years } {= n + ' seats' } {= plan + n } {= on || n > 1 }"),
        text("{= n / 4 } {= n * 99 / 10 } {= 3.14159265 }"),
        text("{= false ? years * 2 : 1 }"),
        text("x", "box > 100"),
        text("x", "name == 'secret' && n == 7 && plan == 'pro'"),
        text("x", "box > 2 && box < 2.1"),
        text("a <= b and c > d, {json}, `{n}`, 2 * 3 * 4, *p* = 1, 和*斜体*字, # of seats, a[0](x), __init__"),
        text("{= n } * {= m } * 2, **Total** {= n } **now**, if n <= m > 3"),
        listing(text("{= item.b ? item.b : '-' }"), '{"b": "x"}, {"a": 2}'),
        listing(text("{= item.b }", "item.b"), '{"b": "x"}, {"a": 2}'),
        '{"kind": "codeblock", "code": "{{ n }} {= other } **x**"}',
        text("{= n > 10 ? 10 : n } {= m > 99 ? 99 : m } {= n <= 10 ? 'a' : 'b' } {= n < 0 ? '-' : '' }"),
        text("x", "plan == 'free' || on"),
        text("${= n / 1000 } per token, ${= n * 1.125 }M, {= n * 1.125 } 万元, {= n * 1.125 } kg, ${= n / 8 } each"),
        text("1:{= n }, {= n }:{= m }, 5:{= n * 25 % 60 < 10 ? '0' : '' }{= n * 25 % 60 }, Left:{= n * 25 % 60 }"),
        text("{= (n * 3 - n * 3 % 1) / 100000000 }"),
        text("{ a: {= n }} and\\tthen\\nequal, GET /users/{name}, the <br> tag, fill in __, __ and __"),
        EXTRAS + ", " + text("{= extras == 'a' ? 1 : 0 }") + ", " + text("x", "extras == 'a,b'"),
        EXTRAS + ", " + text("{= extras == '' ? 0 : extras == 'a' || extras == 'b' ? 1 : 2 }"),
        SWITCH.replace('"on"', '"s", "visibleWhen": "!s"'),
        SWITCH.replace('"on"', '"s", "visibleWhen": "s || on"'),
        chart('0.001, "{= n / 1000 }"'),
        chart("0.2, 0.75", extra='"valueFormat": "percent", '),
        chart('"{= years }", " 1e3 "'),
        chart('"{= n / 3 }", ""'),
        chart("0, 1", extra='"valueFormat": "percent", '),
    ],
)
def test_left_alone(node):
    check(card(*CONTROLS, node))


def test_quoting_boolean_options_keeps_their_tests_working():
    options = '[{"value": false, "label": "No"}, {"value": true, "label": "Yes"}]'
    radio = '{"kind": "radio", "id": "h", "label": "H", "options": ' + options + "}"
    fixed = dsh_lsp.fix(card(radio, text("{= h ? 'yes' : 'no' } {= !h }")), unsafe=True)
    assert [dsh_lsp.run(fixed, values={"h": h}).text.splitlines()[-1] for h in ("true", "false")] == [
        "yes false",
        "no true",
    ]


def test_host_bugs_and_dead_ends():
    check('{"title": «"' + "x" * 79 + '😀"», "controls": [{"kind": "divider"}]}', "host-bug")
    check(card(listing(PLAN.replace('"select"', '«"radio"»'))), "host-bug")
    check(card(listing(text("x"), '{«"__proto__"»: 1}')), "host-bug")
    check(ask(text("x")).replace('"?"', '"?", "allowNote": «false»'), "cannot-submit")


def test_hints():
    def hints(source):
        return [found.code for found in dsh_lsp.check(source) if found.severity == "hint"]

    assert hints(card(SLIDER)) == ["unused-control"]
    assert hints(ask(SLIDER)) == []
    assert hints(card(NAME[:-1] + ', "required": true}', text("{{ name }}"))) == [
        "ineffective-required",
        "legacy-delimiter",
    ]
    assert hints(ask(listing(QTY, '{"qty": 1}, {"qty": 2}'))) == ["confusing-message"]


@pytest.mark.parametrize("wrap", [str, in_source])
def test_a_control_of_a_cut_off_card_may_be_read_further_on(wrap):
    assert [found.code for found in dsh_lsp.check(wrap(card(SLIDER)[:-2]))] == ["invalid-json"]


def test_a_repeated_expression_is_quoted_at_its_own_place():
    first, second = dsh_lsp.check(card(SLIDER, text("First {= n / 7 }" + ", and so on" * 9 + ". Second {= n / 7 }")))
    assert "First 0.42" in first.help
    assert "Second 0.42" in second.help


@pytest.mark.parametrize(
    ("marked", "code"),
    [
        ('{"hook": «"First this? Or that?"», "replies": ["This"]}', "followup-style"),
        ('{"hook": «"还有什么可以帮你的吗？"», "replies": ["没有了"]}', "followup-style"),
        ('{"replies": [«"Would you like more?"»]}', "followup-style"),
        ('{"questions": [{"id": "a", "question": "?"}, {"id": «"a"», "question": "?"}]}', "repeated-choice"),
        ('{"questions": [{"id": "a", "question": «" "»}]}', "empty-text"),
        ('{"questions": [{"id": "a", "question": "?"}], "timeout": «"9"»}', "unchecked-type"),
    ],
)
def test_the_other_tools(marked, code):
    check(marked, code)


def test_a_board_with_url_for_src_is_one_mistake():
    rows = '{"kind": "text", "title": "A"}, {"kind": "image", "title": "B", «"url"»: "https://example.com/b.png"}'
    check('{"noneLabel": "No", "options": [' + rows + "]}", "missing-field", fixed='"src"')


def test_a_call_in_a_plain_field_is_shown_raw():
    check(card('{"kind": "table", "columns": ["«{= round(2.5) }»"], "rows": [["a"]]}'), "literal-expression")


@pytest.mark.parametrize(
    ("control", "help"),
    [
        ({"kind": "slider", "min": 0, "max": 5}, "set `min` and `max` so that they take it in"),
        ({"kind": "rating"}, "this row starts at the nearest count of stars"),
    ],
)
def test_the_help_for_a_row_that_starts_out_of_range_in_a_card_with_formulas(control, help):
    rows = {"kind": "list", "items": [{"n": 9}], "template": control | {"id": "n", "label": "N"}}
    found = dsh_lsp.check({"title": "T", "controls": [rows]}, formulas=True)
    assert [each.help for each in found if each.pointer == "/controls/0/items/0/n"] == [help]
