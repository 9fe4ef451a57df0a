"""Agreement with what the real hosts did."""

import json
import re
import sys

import pytest

import dsh_lsp
from dsh_lsp.semantics.host import evaluate, show
from dsh_lsp.syntax.expression import parse_expression
from dsh_lsp.syntax.markup import parse_markup
from tests.recorded import cases


def each(name, label="name"):
    return pytest.mark.parametrize("case", cases(name), ids=lambda case: ascii(case[label])[1:60])


def settings_of(case):
    config = case.get("config", {})
    return dsh_lsp.Settings(**{re.sub("([A-Z])", r"_\1", key).lower(): value for key, value in config.items()})


def canonical(text):
    """Key order carries no meaning, numbers are doubles, and `true` is not 1."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(10_000)
    try:
        return json.dumps(json.loads(text, parse_int=lambda digits: float(digits) + 0.0), sort_keys=True)
    finally:
        sys.setrecursionlimit(limit)


def assert_agrees(case):
    result = dsh_lsp.compile(case["text"], settings_of(case), tool=case.get("tool"))
    errors = [finding.pointer for finding in result.diagnostics if finding.severity == "error"]
    assert result.ok == case["ok"] == (not errors), result.diagnostics
    if case["ok"]:
        assert canonical(result.json) == canonical(case.get("output", case["text"]))
    else:
        host = case["pointer"]
        assert any(ours in (host, host.rpartition("/")[0]) or ours.startswith(host + "/") for ours in errors)
    return result


@each("cards")
def test_cards(case):
    assert_agrees(case)


@each("edges")
def test_edges(case):
    assert_agrees(case)


@each("siblings")
def test_siblings(case):
    result = assert_agrees(case)
    assert set(case.get("warnings", ())) <= {f.pointer for f in result.diagnostics if f.severity == "warning"}
    if sends := case.get("sends"):
        expected = [*sends["options"], sends["none"]]
        picks = range(1, len(expected) + 1)
        sent = [dsh_lsp.run(case["text"], settings_of(case), tool=case["tool"], pick=pick).message for pick in picks]
        assert sent == expected


@each("values", "expression")
def test_values(case):
    expression = parse_expression(case["expression"])
    assert not expression.problems
    value = evaluate(expression, {})
    names = {float: "number", str: "string", bool: "boolean", type(None): "undefined"}
    assert (names[type(value)], show(value)) == (case["type"], case["text"])


def as_recorded(span):
    if isinstance(span, str):
        return span
    if span.kind == "code":
        return {"kind": "code", "text": span.children[0]}
    link = {"href": span.href} if span.kind == "link" else {}
    return {"kind": span.kind, **link, "children": [as_recorded(child) for child in span.children]}


@each("markup", "text")
def test_markup(case):
    assert [as_recorded(span) for span in parse_markup(case["text"])] == case["spans"]


@each("submissions")
def test_submissions(case):
    result = dsh_lsp.run(case["text"], values=case["set"], note=case["note"])
    assert (result.blocked, result.message) == (case["blocked"], case["message"])


@each("answers")
def test_answers(case):
    result = dsh_lsp.run(case["text"], answers=case["picks"])
    assert json.loads(result.message) == result.answer == case["answer"]
