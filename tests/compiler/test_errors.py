"""What the host refuses: one finding for each mistake, at the exact spot, with its fix."""

import json

import pytest

import dsh_lsp
from tests.cards import NAME, PLAN, SLIDER, SWITCH, card, check, findings, in_source, listing, text, unmarked
from tests.exercise import exercise


@pytest.mark.parametrize(
    ("node", "code", "fixed"),
    [
        ('{"kind": "steps", "items": [{«"title"»: "A"}]}', "unknown-field", '{"label": "A"}'),
        ('{"kind": "link", «"url"»: "https://example.com", "text": "x"}', "unknown-field", '"href"'),
        ('{"kind": "text", «"txet"»: "x"}', "unknown-field", '"text": "x"'),
        ('{"kind": "divider", «"visible_when"»: "n"}', "unknown-field", '"visibleWhen"'),
        ('{«"type"»: "text", "text": "x"}', "missing-field", '{"kind": "text"'),
        ('{"kind": «"code"», "code": "x"}', "unknown-kind", '"codeblock"'),
        ('{"kind": «"TextBlock"», "text": "x"}', "unknown-kind", '"kind": "text"'),
        ('{"kind": «"pie"», "categories": ["a"], "series": [{"values": [1]}]}', "unknown-kind", '"chart": "pie"'),
        ('{"kind": "badge", "text": "x", "tone": «"Danger"»}', "invalid-value", '"error"'),
        ('{"kind": "table", "columns": ["a"], "rows": [[«1.50»]]}', "wrong-type", '[["1.50"]]'),
        ('{"kind": "table", "columns": ["a", "b"], "rows": [«{"b": 2, "a": 1}»]}', "wrong-type", '[["1", "2"]]'),
        ('{"kind": "radio", "id": "r", "label": "R", "options": [«"a"»]}', "wrong-type", '"value": "a", "label": "a"'),
        ('{"kind": "box", "gap": «"4px"», "children": [{"kind": "divider"}]}', "wrong-type", '"gap": 4,'),
        ('{"kind": "badge", "text": "x", "tone": «null»}', "wrong-type", '"text": "x"}'),
        (listing('«[{"kind": "divider"}]»'), "wrong-type", '"template": {"kind": "divider"}}'),
        (text("{= n «===» 1 }"), "invalid-expression", "n == 1"),
        (text("{= n * «1e3» }"), "invalid-expression", "n * 1000 "),
        (text("{= n * «1_000» }"), "invalid-expression", "n * 1000 "),
        (text("{= n > 1 «and» n < 5 }"), "invalid-expression", "1 && n"),
        (text("{= «not» n > 1 }"), "invalid-expression", "{= !(n > 1) }"),
        (text("{= n «＞＝» 1 ? '（好）' : '' }"), "invalid-expression", "n >= 1 ? '（好）'"),
        (text("{= n ? «“多”» : '' }"), "invalid-expression", "n ? '多'"),
        (text("x", "«{= n > 1 }»"), "invalid-expression", '"n > 1"'),
        (text("x", "«{= n } > 1 && {= n < 3 || n > 5 }»"), "invalid-expression", '"n > 1 && (n < 3 || n > 5)"'),
        (text("{= «N» }"), "unknown-name", "{= n }"),
    ],
)
def test_safe_fixes(node, code, fixed):
    check(card(SLIDER, node), code, fixed=fixed)


@pytest.mark.parametrize(
    ("node", "code", "fixed"),
    [
        (listing(text("{= item }"), '«"Tea"»'), "wrong-type", "{= item.text }"),
        (listing(text("{= «name» }")), "unknown-name", "{= item.name }"),
        ('{"kind": "heading", «"level"»: 2, "text": "x"}', "unknown-field", '"heading", "text"'),
        ('{"kind": "quote", "text": "x", "cite": "a", «"author"»: "b"}', "unknown-field", '"cite": "a"}'),
        ('{"kind": "box", "gap": «16», "children": [{"kind": "divider"}]}', "out-of-range", '"gap": 8'),
        ('{"kind": "progress", "value": «"{= n }"»}', "wrong-type", '"kind": "stat"'),
        (text("{= n «??» 1 }"), "invalid-expression", "{= n ? n : 1 }"),
        (text("«{=» n per seat, or {= n * 2 }"), "unclosed-expression", "{= n } per seat, or {= n * 2 }"),
        (text("«{=» n"), "unclosed-expression", "{= n }"),
    ],
)
def test_unsafe_fixes(node, code, fixed):
    check(card(SLIDER, node), code, fixed=fixed, unsafe=True)


@pytest.mark.parametrize(
    ("marked", "fixed"),
    [
        ('{"title": "T", "controls": [{"kind": "divider"}«,»]}', '"divider"}]}'),
        ('{"title": "T" «"controls"»: [{"kind": "divider"}]}', '"T", "controls"'),
        ('{"title": «\'a "b"\'», "controls": [{"kind": "divider"}]}', '"a \\"b\\""'),
        ('{"title": «“他说“好”了”», "controls": [{"kind": "divider"}]}', '"他说“好”了"'),
        ('{«title»: "T", "controls": [{"kind": "divider"}]}', '{"title": "T"'),
        ('{"title"«：»"甲：乙", "controls": [{"kind": "divider"}]}', '"title":"甲：乙"'),
        ('«```»json\n{"title": "T", "controls": [{"kind": "divider"}]}\n```\n', '"divider"}]}\n'),
        (card('{"kind": "box", "border": «True», "children": [{"kind": "divider"}]}'), "true"),
    ],
)
def test_not_quite_json(marked, fixed):
    check(marked, "invalid-json", fixed=fixed)


def test_broken_json_still_gives_the_other_findings():
    check(
        '{"title": "T", "controls": [«{»"kind": «"txt"», "text": "a", {"kind": "text" «"text"»: "{= «m» }"}]}',
        *("invalid-json", "unknown-kind", "invalid-json", "unknown-name"),
    )


def test_a_cut_off_card_is_one_mistake():
    check('{"title": "T", "controls": [«{»"kind": "slider", "id": "n", ', "invalid-json")


def test_nothing_hides_anything_and_nothing_cascades():
    check(
        card(
            '{"kind": "slider", "id": "n", "label": «5», "min": «"low"», "max": 9}',
            '{"kind": «"carousel"», "children": [{"kind": "switch", "id": "on", "label": "{= «x» }"}]}',
            text("{= n + 1 } {= on }"),
        ),
        *("wrong-type", "wrong-type", "unknown-kind", "unknown-name"),
    )


def test_a_refused_declaration_is_not_reported_again_at_its_uses():
    scatter = '{"kind": "chart", "chart": "scatter", «"id"»: "c", "series": [{"points": [{"x": 1, "y": 1}]}]}'
    check(card(scatter, text("{= c }")), "unknown-field")
    check(card(listing(text("{= row.name }"))[:-1] + ', "itemName": «5»}'), "wrong-type")


@pytest.mark.parametrize("key", ["spec", "source"])
def test_a_card_under_the_other_key_is_still_checked_and_fixed(key):
    spec = card(SLIDER, text("{= n === 1 }"))
    source = json.dumps({key: spec if key == "spec" else json.loads(spec)})
    assert [found.code for found in dsh_lsp.check(source)] == ["wrong-type", "invalid-expression"]
    assert dsh_lsp.compile(dsh_lsp.fix(source)).ok
    assert all(0 <= start <= end <= len(source) for start, end in exercise(source, range(len(source))))


def test_an_overlong_list_still_has_its_items_checked():
    steps = ", ".join(['{"label": "a"}'] * 8 + ['{"label": «1»}'])
    check(card('{"kind": "steps", «"items"»: [' + steps + "]}"), "wrong-length", "wrong-type")


@pytest.mark.parametrize("before", ["😀 \\n \\u4e2d \\ud83d\\ude00 \\\\", "中文\u2028"])
def test_marks_survive_escapes_and_source(before):
    marked = card(SLIDER, text(before + "{= n + «oops» }"))
    check(marked, "unknown-name")
    check(in_source(marked), "unknown-name")
    assert dsh_lsp.check(in_source(unmarked(marked)))[-1].pointer == "/source/controls/1/text"


def test_fixes_work_inside_source():
    check(in_source(card(SLIDER, text("{= n «===» 1 }"))), "invalid-expression", fixed="n == 1")
    fixed = dsh_lsp.fix(in_source(card('{"kind": "radio", "id": "r", "label": "R", "options": ["甲"],}')))
    assert dsh_lsp.compile(fixed).program["nodes"][0]["initial"] == "甲"


@pytest.mark.parametrize(("bad", "good"), [("node-price", "node_price"), ("月薪", "yueXin")])
def test_a_bad_id_is_one_mistake_and_is_renamed_everywhere(bad, good):
    def spec(name, mark="{}"):
        control = '{"kind": "number", "label": "L", "id": ' + mark.format(f'"{name}"') + "}"
        return card(control, text(f"{bad} {{= 2 * {name} }}", f"{name} > 1"), extra=f'"state": {{"{name}": 1}}, ')

    check(spec(bad, "«{}»"), "invalid-name", fixed=spec(good), unsafe=not bad.isascii())


def test_a_constant_in_state_is_one_mistake_and_is_inlined():
    marked = card(SLIDER, text("{= n * price } {= -price }"), extra='"state": {«"price"»: 9}, ')
    check(marked, "unknown-state-key", fixed="{= n * 9 } {= -9 }", unsafe=True)


def test_a_starting_value_that_is_a_label():
    marked = card(PLAN, extra='"state": {"plan": «"Professional"»}, ')
    check(marked, "invalid-starting-value", fixed='"plan": "pro"', unsafe=True)


def test_what_cannot_be_fixed_says_what_to_do():
    def help_for(node):
        return next(found.help for found in dsh_lsp.check(card(NAME, SWITCH, node)) if found.severity == "error")

    assert "== ''" in help_for(text("{= name.length }"))
    assert "`ask`" in help_for('{"kind": "button"}')
    assert "visibleWhen" in help_for('{"kind": "badge", "text": "x", "tone": "{= on }"}')


def test_fixes_keep_layout_line_ends_and_bom():
    before = '\ufeff{\r\n\t"title": "T",\r\n\t"controls": [{\r\n\t\t"kind": "slider",\r\n\t\t"icon": "x",\r\n'
    before += '\t\t"id": "n",\r\n\t\t"min": 0,\r\n\t\t"max": 9\r\n\t}]\r\n}\r\n'
    after = before.replace('\t\t"icon": "x",\r\n', "").replace('"max": 9', '"max": 9,\r\n\t\t"label": "n"')
    assert dsh_lsp.fix(before, unsafe=True) == after


def test_past_200_findings_errors_come_first_and_the_rest_are_counted():
    rows = ", ".join(['["**{= 1 }**"]'] * 90 + ["[1]"] * 10)
    found = dsh_lsp.check(card(*['{"kind": "table", "columns": ["a"], "rows": [' + rows + "]}"] * 3))
    assert [finding.severity for finding in found].count("error") == 30
    assert (len(found), found[-1].message) == (201, "100 more findings not shown, with 0 errors")


def test_calls():
    spec = card('{"kind": "divider"}')
    assert dsh_lsp.compile({"name": "render_ui", "arguments": '{"spec": ' + spec + "}"}).ok
    assert findings('{"name": "ask_with_ui", "arguments": {"spec": ' + spec + "}}") == [("missing-field", "{")]
    check('{"name": «"render-ui"», "arguments": {"spec": ' + spec + "}}", "unknown-payload", fixed="render_ui")
    assert dsh_lsp.compile(dsh_lsp.fix({"name": "render_ui", "arguments": spec})).ok


@pytest.mark.parametrize("extra", [{"kind": "text"}, {"source": "wiki"}])
def test_a_stray_key_at_the_root_does_not_change_the_tool(extra):
    assert [found.code for found in dsh_lsp.check({"replies": ["a"]} | extra)] == ["ignored-field"]


@pytest.mark.parametrize("formulas", [False, True])
@pytest.mark.parametrize("key", ["spec", "source"])
@pytest.mark.parametrize("value", ["{= 1 + 2 }", ' {= {title: "T", controls: []} }', "{= "])
def test_an_expression_in_place_of_the_card_is_one_mistake(value, key, formulas):
    found = dsh_lsp.check({key: value}, formulas=formulas)
    assert [(each.code, each.pointer) for each in found] == [("wrong-type", f"/{key}")]
    assert json.loads(dsh_lsp.fix({key: value}, formulas=formulas, unsafe=True)) == {key: value}
