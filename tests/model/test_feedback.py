"""Findings as text for a model, and for a person."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dsh_lsp
from dsh_lsp.model.feedback import feedback


def findings(*nodes, indent=None):
    return dsh_lsp.check(json.dumps({"title": "T", "controls": nodes}, indent=indent))


def test_no_findings_give_no_text():
    assert feedback([]) == ""


def test_a_line_has_the_pointer_the_message_and_the_help():
    [finding] = findings({"kind": "txt", "text": "Hello"})
    line = f"error[unknown-kind] at /controls/0/kind: {finding.message} (help: write `text`)"
    assert feedback([finding]) == f"- {line}"
    assert str(finding) == f"<input>:1:{finding.column}: {line}"


def test_errors_come_before_warnings():
    lines = feedback(findings({"kind": "text", "text": "**{= 1 }**"}, {"kind": "text"})).splitlines()
    assert [line.split("[")[0] for line in lines] == ["- error", "- warning"]


def test_repeats_are_merged():
    text = feedback(findings(*[{"kind": "txt", "text": "Hello"}] * 9))
    assert "\n" not in text
    assert "at /controls/0/kind, /controls/1/kind," in text
    assert "/controls/5/kind and 3 more:" in text


def test_a_text_of_several_lines_gives_the_line():
    assert "/controls/0/kind (line 5)" in feedback(findings({"kind": "txt", "text": "Hello"}, indent=1))


def test_broken_json_is_quoted():
    text = feedback(dsh_lsp.check('{"title": "T" "controls": [{"kind": "divider"}]}'))
    assert 'near `{"title": "T" "controls"' in text


MANY = findings(*({"kind": "text", "text": f"{{= 名{'x' * n} + name{n} }}", f"k\n{n}": 1} for n in range(30)))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(200, 20_000))
def test_the_length_is_bounded_and_the_rest_is_counted(limit):
    text = feedback(MANY, limit=limit)
    assert 0 < len(text) <= limit
    *listed, last = text.splitlines()
    assert all(line.startswith("- error[") for line in listed)
    assert last.startswith("Not shown: ") == (text != feedback(MANY, limit=10**6))


@pytest.mark.parametrize("arguments", [{"diagnostics": None}, {"diagnostics": "text"}, {"diagnostics": [], "limit": 5}])
def test_misuse_is_explained(arguments):
    with pytest.raises(dsh_lsp.DshError):
        feedback(**arguments)
