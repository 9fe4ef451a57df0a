"""The Python API, as a program that calls it sees it."""

import doctest
import json
import pickle
from types import MappingProxyType

import pytest

import dsh_lsp
from tests.cards import NAME, SLIDER, ask, card, text
from tests.recorded import ROOT

REQUIRED = ask(SLIDER, NAME[:-1] + ', "required": true}')
REPLIES = '{"replies": ["Yes"]}'
QUESTION = '{"questions": [{"id": "q", "question": "Why?"}]}'


def test_the_documented_examples():
    for result in (doctest.testmod(dsh_lsp), doctest.testfile(str(ROOT / "docs/python.md"), False, encoding="utf-8")):
        assert result.attempted and not result.failed


def test_a_parsed_value_is_as_good_as_text():
    assert dsh_lsp.compile(json.loads(REQUIRED)).program == dsh_lsp.compile(REQUIRED).program


def test_any_mapping_is_a_parsed_value():
    assert dsh_lsp.compile(MappingProxyType(json.loads(REPLIES))).ok


def test_a_fenced_card_is_picked_by_its_number():
    manual = f"```json\n{card(text('{= nobody }'))}\n```\n```json\n{REPLIES}\n```"
    assert dsh_lsp.run(manual, form="markdown", payload=2, pick=1).message == "Yes"
    assert [dsh_lsp.compile(manual, form="markdown", payload=n).ok for n in (1, 2)] == [False, True]


def test_every_call_takes_formulas():
    source = card(SLIDER, text("{= fixed(third, 2) }"), extra='"let": {"third": "n / 3"}, ')
    assert "unknown-field" in [found.code for found in dsh_lsp.check(source)]
    assert dsh_lsp.check(source, formulas=True) == []
    assert dsh_lsp.records(source, formulas=True)[0].verdict == "clean"
    assert dsh_lsp.fix(source.replace('"kind": "text"', '"kind": "txt"'), formulas=True) == source
    assert "0.67" in dsh_lsp.run(source, values={"n": 2}, formulas=True).text
    assert dsh_lsp.compile(source, formulas=True).program["v"] == "dshx-1"
    assert dsh_lsp.compile(dsh_lsp.expand(source)).program["v"] == 7


def test_a_call_is_expanded_in_place():
    arguments = json.dumps({"spec": json.loads(card(text("{= 2 ** 3 }")))})
    expanded = json.loads(dsh_lsp.expand({"name": "render_ui", "arguments": arguments}))
    assert expanded["name"] == "render_ui"
    assert "8" in dsh_lsp.run(expanded["arguments"]).text


def test_a_card_with_errors_is_not_expanded():
    with pytest.raises(dsh_lsp.CompileError, match="nobody"):
        dsh_lsp.expand(card(text("{= round(nobody) }")))


def test_everything_can_be_pickled():
    deepest = dsh_lsp.compile(card(text("{=" + "!" * 1020 + "true}")))
    settings = dsh_lsp.Settings(image_hosts=["example.com"], rules={"unused-control": "off"})
    for value in (settings, deepest, dsh_lsp.check(card('{"kind": "txt"}')), dsh_lsp.run(REQUIRED, settings)):
        assert pickle.loads(pickle.dumps(value)) == value
    assert deepest.program["v"] == 7
    with pytest.raises(dsh_lsp.CompileError) as raised:
        dsh_lsp.run("{}")
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == raised.value.diagnostics


def test_raising_a_warning_never_withholds_the_program():
    result = dsh_lsp.compile(card(SLIDER), dsh_lsp.Settings(rules={"unused-control": "error"}))
    assert result.ok
    assert [found.severity for found in result.diagnostics] == ["error"]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: dsh_lsp.run(REQUIRED, values={"m": 1}), "`m`"),
        (lambda: dsh_lsp.run(REQUIRED, values={"n": 11}), "up to 10"),
        (lambda: dsh_lsp.run(REQUIRED, pick=1), "not `pick`"),
        (lambda: dsh_lsp.check(REQUIRED, tool="render"), "`render_ui`"),
        (lambda: dsh_lsp.check(REQUIRED, form="yaml"), "`markdown`"),
        (lambda: dsh_lsp.check({"title": {1, 2}}), "cannot be written as JSON"),
        (lambda: dsh_lsp.check(REQUIRED, dsh_lsp.Settings(language="fr")), "language"),
        (lambda: dsh_lsp.check(REQUIRED, dsh_lsp.Settings(rules={"unknown-name": "off"})), "unknown-name"),
        (lambda: dsh_lsp.run(REQUIRED, values={"n": 10**400}), "`n`"),
        (lambda: dsh_lsp.run(REQUIRED, values={"n": [10**5000]}), "`n`"),
        (lambda: dsh_lsp.run(REQUIRED, values={"n": None}), "`n`"),
        (lambda: dsh_lsp.run(REQUIRED, values={1: 1}), "`values`"),
        (lambda: dsh_lsp.run(REQUIRED, values=[("n", 1)]), "`values`"),
        (lambda: dsh_lsp.run(REQUIRED, note=None), "`note`"),
        (lambda: dsh_lsp.run(REPLIES, pick="1"), "`pick`"),
        (lambda: dsh_lsp.run(REPLIES, pick=True), "`pick`"),
        (lambda: dsh_lsp.run(REPLIES, pick=10**5000), "`pick`"),
        (lambda: dsh_lsp.run(QUESTION, answers="yes"), "`answers`"),
        (lambda: dsh_lsp.run(QUESTION, answers={"q": {"selected": [object()]}}), "`object`"),
        (lambda: dsh_lsp.run(REQUIRED, payload=2), "from 1 to 1"),
        (lambda: dsh_lsp.run(REQUIRED, payload="1"), "`payload`"),
        (lambda: dsh_lsp.run({"role": "assistant", "content": "No."}), "no payload"),
        (lambda: dsh_lsp.compile(f"{REQUIRED}\n{REPLIES}", form="lines"), "2 payloads"),
        (lambda: dsh_lsp.check(REQUIRED, {"language": "en"}), "`dsh_lsp.Settings`"),
        (lambda: dsh_lsp.check(REQUIRED, {}), "`dsh_lsp.Settings`"),
        (lambda: dsh_lsp.check(REQUIRED, dsh_lsp.Settings(rules=None)), "rules"),
        (lambda: dsh_lsp.check(REQUIRED, dsh_lsp.Settings(rules={1: "off"})), "rules"),
        (lambda: dsh_lsp.check(REQUIRED, dsh_lsp.Settings(image_hosts=None)), "image-hosts"),
        (lambda: dsh_lsp.check(REQUIRED, dsh_lsp.Settings(accepted=["unused-control"])), "`accepted`"),
        (lambda: dsh_lsp.check(REQUIRED, tool=["render_ui"]), "`tool`"),
        (lambda: dsh_lsp.check(REQUIRED, form={}), "`form`"),
        (lambda: dsh_lsp.check(REQUIRED, formulas="no"), "`formulas`"),
        (lambda: dsh_lsp.check(REQUIRED.encode()), "`bytes`"),
        (lambda: dsh_lsp.check({"title": 10**5000}), "cannot be written as JSON"),
        (lambda: dsh_lsp.fix(REQUIRED, unsafe="no"), "`unsafe`"),
        (lambda: dsh_lsp.load_settings(None), "`path`"),
        (lambda: dsh_lsp.load_settings("a\0"), "`path`"),
    ],
)
def test_misuse_is_named(call, said):
    with pytest.raises(dsh_lsp.DshError, match=said):
        call()
