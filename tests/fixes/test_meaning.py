"""No fix changes what the author meant."""

import json

import pytest

import dsh_lsp
from tests.cards import SLIDER, card, in_source, listing, text
from tests.recorded import FAULTS

READY = {"spec": {"title": "Order", "controls": [{"kind": "text", "text": "Ready"}]}}
QUESTION = {"id": "a", "question": "Which size?", "options": [{"label": "Small"}, {"label": "Large"}]}


def fault(name):
    return (FAULTS / "fixes" / f"{name}.dsh.json").read_text(encoding="utf-8")


def shown(source):
    return dsh_lsp.run(source).text


def arguments_of(call):
    arguments = json.loads(call)["arguments"]
    return json.loads(arguments) if isinstance(arguments, str) else arguments


@pytest.mark.parametrize("name", ["near-names", "near-keys", "near-values", "row-control", "numeric-options"])
def test_there_is_no_safe_fix(name):
    assert dsh_lsp.fix(fault(name)) == fault(name)


@pytest.mark.parametrize("name", ["near-names", "row-control"])
def test_there_is_no_fix_at_all(name):
    assert dsh_lsp.fix(fault(name), unsafe=True) == fault(name)


def test_no_guess_turns_a_word_into_its_opposite():
    fixed = dsh_lsp.fix(fault("near-keys"), unsafe=True) + dsh_lsp.fix(fault("near-values"), unsafe=True)
    assert [
        word for word in ('"required"', '"done"', '"initial": "agree"', '"visibleWhen": "name') if word in fixed
    ] == []


@pytest.mark.parametrize(
    "node",
    [
        '{"kind": "slider", "id": "n", "label": "N"}',
        '{"kind": "slider", "id": "n", "label": "N", "min": 0, "max": 10, "initial": 50}',
        '{"kind": "slider", "id": "n", "label": "N", "min": 0, "max": "50%"}',
        '{"kind": "stepper", "id": "n", "label": "N", "max": 8.5}',
        '{"kind": "progress", "value": 120}',
        '{"kind": "table", "columns": ["A", "B"], "rows": [{"x": 1, "y": 2, "z": 3}]}',
    ],
)
def test_no_figure_is_invented(node):
    assert dsh_lsp.fix(card(node), unsafe=True) == card(node)


def test_the_digits_are_kept():
    fixed = dsh_lsp.fix(fault("digits"), unsafe=True)
    assert all(digits in shown(fixed) for digits in ("3.10", "1234567890123456789", "02134", "2050"))
    assert '"step"' not in fixed
    assert '"value":"3.10"' in dsh_lsp.fix(fault("digits"))


@pytest.mark.parametrize("wrap", [str, in_source])
@pytest.mark.parametrize(
    "source",
    [
        card('{"kind": "keyValue", "items": {"Version": 3.10}}'),
        card('{"kind": "keyValue", "items": [["Version", 3.10]]}'),
        card('{"kind": "stat", "label": "Price", "value": 3.10, "prefix": "$"}'),
        card('{"kind": "text", "text": ["Python", 3.10]}'),
        card('{"kind": "chart", "chart": "bar", "data": [{"version": 3.10, "users": 5}]}'),
        card('{"kind": "number", "id": "n", "label": "N", "initial": "3.10"}'),
        card('{"kind": "slider", "id": "n", "label": "N", "range": [0, 3.10]}'),
        card(text("{= rate * 2 }"), extra='"state": {"rate": 3.10}, '),
    ],
)
def test_a_number_keeps_its_spelling_wherever_it_moves(source, wrap):
    fixed = dsh_lsp.fix(wrap(source), unsafe=True)
    assert dsh_lsp.compile(fixed).ok
    assert "3.10" in fixed


@pytest.mark.parametrize(
    ("columns", "rows", "cells", "is_safe"),
    [
        (["Name", "Price ($)"], [{"name": "Tea", "price": 3}, {"price": 4, "name": "Pie"}], "Tea 3 Pie 4", True),
        (["Name", "Note"], [{"name": "Tea"}, {"note": "new", "name": "Pie"}], "Tea  Pie new", True),
        (["名称", "价格"], [{"name": "Tea", "price": 3}, {"price": 4, "name": "Pie"}], "Tea 3 Pie 4", False),
        (["Name"], [{"id": 7, "name": "Tea"}], "Tea", False),
    ],
)
def test_cells_are_matched_by_key(columns, rows, cells, is_safe):
    source = card(json.dumps({"kind": "table", "columns": columns, "rows": rows}))
    table = json.loads(dsh_lsp.fix(source, unsafe=True))["controls"][0]
    assert " ".join(cell for row in table["rows"] for cell in row) == cells
    assert dsh_lsp.compile(dsh_lsp.fix(source)).ok == is_safe


def test_a_number_with_two_readings_is_left_by_safe_fixes():
    source = card('{"kind": "table", "columns": ["a", "b"], "rows": [[2,050], [3, 4]]}')
    assert dsh_lsp.fix(source) == source.replace("[3, 4]", '["3", "4"]')


@pytest.mark.parametrize("row", ['["Rent", 1,200]', '["Rent",1,200]', '["Rent", 12,345,678.50]'])
def test_a_number_with_commas_is_not_split_into_cells(row):
    source = card('{"kind": "table", "columns": ["a", "b"], "rows": [' + row + "]}")
    assert dsh_lsp.fix(source, unsafe=True) == source
    assert any("is one number" in found.help for found in dsh_lsp.check(source))


def test_cells_without_blanks_between_them_are_still_quoted():
    source = card('{"kind": "table", "columns": ["a", "b", "c"], "rows": [["Rent",1,200]]}')
    assert '["Rent","1","200"]' in dsh_lsp.fix(source)


@pytest.mark.parametrize(
    "node",
    [
        '{"kind": "line"}',
        '{"kind": "switch", "id": "月付"}',
        '{"kind": "select", "id": "size", "label": "Size", "options": {"Small": "s"}}',
        '{"kind": "keyValue", "items": {"name": "茶", "description": "好喝"}}',
        listing(text("{= qty * item.qty }")),
        listing(text("{= item.payer } pays {= item.payee }"), '{"payee": "Li"}'),
        '{"kind": "select", "id": "s", "label": "S", "options": [{"value": "Iran", "label": "1"}], "initial": "Iraq"}',
        '{"kind": "slider", "id": "n", "label": "N", "min": 0, "max": 100, "steps": 4}',
        '{"kind": "sparkline", "values": [1，200, 3，400]}',
        SLIDER + ", " + text("Total: {= n = n * 2 }"),
        SLIDER + ", " + text("{= n += 1 }"),
        text(r"Done \u{1F600}"),
    ],
)
def test_two_readings_get_no_safe_fix(node):
    assert dsh_lsp.fix(card(node)) == card(node)


@pytest.mark.parametrize("written", ["{{= n }}", "{== n }", "{= n = 3 ? n : 0 }"])
def test_an_equals_sign_with_one_reading_is_fixed(written):
    assert len([each for each in dsh_lsp.check(card(SLIDER, text(written))) if each.severity == "error"]) == 1
    assert shown(dsh_lsp.fix(card(SLIDER, text(written)))).endswith("\n3")


@pytest.mark.parametrize("path", [r"C:\temp\report.txt", r"D:\new\table"])
def test_a_path_whose_backslashes_are_all_escapes_is_found(path):
    assert shown(dsh_lsp.fix(card(text(f"Open {path}")), unsafe=True)).endswith(path)
    assert dsh_lsp.check(card(text(r"Plan D:\nfirst\nsecond"))) == []


def test_an_object_of_facts_keeps_its_keys_as_labels():
    source = card('{"kind": "keyValue", "items": {"name": "茶", "price": 3.50}}')
    assert shown(dsh_lsp.fix(source)).endswith("name: 茶\nprice: 3.50")


def test_a_name_that_is_no_id_becomes_the_label():
    assert "姓名 [" in shown(dsh_lsp.fix(card('{"kind": "input", "name": "姓名"}'), unsafe=True))


@pytest.mark.parametrize("member", ['"hidden": true', '"visible": false'])
def test_what_was_hidden_stays_hidden(member):
    source = card(text("Shown"), '{"kind": "text", "text": "Secret", ' + member + "}")
    assert shown(dsh_lsp.fix(source, unsafe=True)).endswith("Shown")


@pytest.mark.parametrize("as_source", [False, True])
def test_a_field_on_the_wrong_side_of_spec_is_moved(as_source):
    def arguments(spec, **others):
        return ({"source": json.dumps(spec)} if as_source else {"spec": spec}) | others

    spec, ask = {"controls": READY["spec"]["controls"]}, {"prompt": "确定吗？"}
    fixed = dsh_lsp.fix(arguments(spec | {"ask": ask}, title="订单"))
    assert shown(fixed) == "订单\n\nReady\n\n确定吗？"


def test_the_help_says_what_a_rearranging_fix_does():
    assert all(found.fix.title in found.help for found in dsh_lsp.check(fault("chart-records")))
    assert all(found.fix.title in found.help for found in dsh_lsp.check(fault("lone-question")))


def test_a_fix_that_drops_data_says_so():
    source = card('{"kind": "table", "columns": ["Name"], "rows": [{"id": 7, "name": "Tea"}]}')
    assert "dropping `id`" in dsh_lsp.check(source)[0].fix.title


def test_a_null_in_a_record_is_a_gap():
    assert "cost  | 1   | (gap)" in shown(dsh_lsp.fix(fault("chart-records"), unsafe=True))


@pytest.mark.parametrize(
    ("source", "meant"),
    [
        (fault("wrapped-twice"), READY),
        (fault("encoded-twice"), READY),
        (fault("array-as-text"), {"questions": [QUESTION]}),
        (fault("lone-question"), {"questions": [QUESTION]}),
        (json.dumps({"name": "ask_user_question", "arguments": json.dumps([QUESTION])}), {"questions": [QUESTION]}),
        (json.dumps({"name": "render_ui", "arguments": {"spec": READY}}), READY),
        (json.dumps({"name": "render_ui", "arguments": {"card": READY["spec"]}}), READY),
        (json.dumps({"name": "render_ui", "arguments": {"input": json.dumps(READY)}}), READY),
    ],
)
def test_a_payload_is_unwrapped_decoded_or_wrapped_whole(source, meant):
    assert arguments_of(dsh_lsp.fix(source)) == arguments_of(dsh_lsp.fix(source, unsafe=True)) == meant


@pytest.mark.parametrize("formulas", [False, True])
@pytest.mark.parametrize(
    ("meant", "empty"), [(READY, {"source": ""}), ({"source": json.dumps(READY["spec"])}, {"spec": {}})]
)
def test_an_empty_parameter_beside_the_card_is_one_mistake(meant, empty, formulas):
    assert [found.code for found in dsh_lsp.check(meant | empty, formulas=formulas)] == ["spec-or-source"]
    assert json.loads(dsh_lsp.fix(meant | empty, formulas=formulas)) == meant


def test_nodes_as_text_are_decoded_and_never_shown_as_text():
    nodes = [{"kind": "text", "text": "{= 1 + 1 }"}]
    assert json.loads(dsh_lsp.fix({"title": "T", "controls": json.dumps(nodes)}))["controls"] == nodes
    cut_off = json.dumps({"title": "T", "controls": json.dumps(nodes)[:-2]})
    assert dsh_lsp.fix(cut_off, unsafe=True) == cut_off


def test_a_row_control_in_an_expression_says_why():
    (found,) = dsh_lsp.check(fault("row-control"))
    assert "for each row" in found.message
    assert "would not follow the reader" in found.help


def test_numeric_options_are_mended_with_their_uses():
    assert shown(dsh_lsp.fix(fault("numeric-options"), unsafe=True)).endswith("Need 80%")


def test_numeric_options_that_are_only_shown_are_quoted_safely():
    radio = '{"kind": "radio", "id": "t", "label": "T", "options": [90, 80]}'
    assert shown(dsh_lsp.fix(card(radio, text("{= t }, {= t + '%' }")))).endswith("90, 90%")


def test_a_live_progress_bar_keeps_its_scale():
    bar = '{"kind": "progress", "label": "Done", "value": "{= n }", "max": 10}'
    assert shown(dsh_lsp.fix(card(SLIDER, bar), unsafe=True)).endswith("Done: 3 / 10")


@pytest.mark.parametrize(
    "source",
    [
        card(SLIDER, text("{= total }"), extra='"let": {"total": "n * 2"}, '),
        card(SLIDER, text("{= total }"), extra='"computed": {"total": "n * 2"}, '),
        card('{"for": "y", "in": [1, 2], "each": {"kind": "text", "text": "{= y }"}}'),
        card('{"kind": "table", "columns": ["Y"], "rows": [{"for": "y", "in": [1, 2], "each": ["{= y }"]}]}'),
        card('{"kind": "sparkline", "values": [{"for": "y", "from": 1, "to": 5, "each": "{= y }"}]}'),
    ],
)
def test_formulas_in_a_plain_card_are_one_mistake_that_points_to_dshx(source):
    (error,) = [found for found in dsh_lsp.check(source) if found.severity == "error"]
    assert "*.dshx.json" in error.help
    assert dsh_lsp.fix(source) == source


@pytest.mark.parametrize(
    "source",
    [
        '{"spec": ' + card(SLIDER, text("{= total }")) + ', "let": {"total": "n * 2"}}',
        card(SLIDER, text("{= total }"), extra='"computed": {"total": "n * 2"}, '),
    ],
)
def test_misplaced_formulas_become_the_let_of_a_card_with_formulas(source):
    fixed = dsh_lsp.fix(source, unsafe=True, formulas=True)
    assert '"let": {"total": "n * 2"}' in fixed
    assert dsh_lsp.run(fixed, formulas=True).text.endswith("6")


def test_two_bad_names_do_not_get_the_same_new_one():
    source = card(listing(text("{= item.a-b } {= item.a b }"), '{"a-b": 1, "a b": 2}'))
    assert shown(dsh_lsp.fix(source, unsafe=True)).endswith("1 2")
