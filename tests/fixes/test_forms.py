"""A payload is fixed alike wherever it lies, and the text around it stays."""

import json

import pytest

import dsh_lsp
from tests.recorded import DRAFTS

DRAFT = r"""{“title”：“订单”，
“controls”：[{'kind': 'text', "content": "他说“好”，C:\Users\新"},
{"kind": "select", "id": "月薪", "label": "月薪", "options": [3.10, "甲"]},
{"kind": "text", "text": "{= 月薪 === '甲' ？ '是' ： '否' }"},
],
"ask": "确定吗？"}"""
SHOWN = "订单\n\n他说“好”，C:\\Users\\新\n月薪 [yueXin = 3.10]\n  (x) 3.10\n  ( ) 甲\n否\n\n确定吗？"


def saved_on_windows(source):
    return "\ufeff" + source.replace("\n", "\r\n")


def in_a_quoted_fence(source):
    return "“前言”，\r\n\r\n" + "".join(f"> {line}\r\n" for line in f"```dsh\n{source}\n```".split("\n"))


def as_two_lines(source):
    return f"{source}\r\n{source}\r\n"


def in_a_string(source):
    return json.dumps({"name": "ask_with_ui", "arguments": source}, ensure_ascii=False)


@pytest.mark.parametrize("formulas", [False, True])
def test_the_card_shows_what_was_meant(formulas):
    assert dsh_lsp.run(dsh_lsp.fix(DRAFT, unsafe=True, formulas=formulas), formulas=formulas).text == SHOWN


@pytest.mark.parametrize(
    ("place", "form"), [(saved_on_windows, "json"), (in_a_quoted_fence, "markdown"), (as_two_lines, "lines")]
)
def test_only_the_payload_changes(place, form):
    draft = DRAFT.replace("\n", " ") if form == "lines" else DRAFT
    assert dsh_lsp.fix(place(draft), form=form) == place(dsh_lsp.fix(draft))


def test_json_in_a_string_is_fixed_there():
    assert dsh_lsp.run(dsh_lsp.fix(in_a_string(DRAFT), unsafe=True)).text == SHOWN


@pytest.mark.parametrize("number", ["01", "03", "04", "06", "08", "15"])
def test_the_drafts_that_the_manual_counts_come_out_clean(number):
    (draft,) = [path for path in DRAFTS if path.name.startswith(number)]
    fixed = dsh_lsp.fix(draft.read_text(encoding="utf-8"), unsafe=True)
    assert [found.code for found in dsh_lsp.check(fixed) if found.severity != "hint"] == []
