"""Payloads in Markdown and JSON Lines."""

import pytest

import dsh_lsp
from tests.cards import card, check, text, unmarked

BAD = card('{"kind": «"txt"», "text": "中文😀"}')
TWO_LINES = BAD.replace('"controls"', '\n"controls"')


def fenced(body, prefix="", language="json"):
    return "".join(f"{prefix}{line}\n" for line in [f"```{language}", *body.split("\n"), "```"])


@pytest.mark.parametrize(
    "markdown",
    [
        "# Skill\n\n" + fenced(TWO_LINES),
        "1. Step\n\n" + fenced(TWO_LINES, "   "),
        "- Step\n\n" + fenced(TWO_LINES, "\t"),
        fenced(TWO_LINES, "> > ", ""),
        fenced(TWO_LINES, "> ").replace("\n", "\r\n"),
        "<!-- dsh-lsp: ignore -->\n" + fenced(unmarked(BAD)) + fenced(BAD),
    ],
)
def test_a_fence_is_checked_and_fixed_in_place(markdown):
    check(markdown, "unknown-kind", form="markdown")
    expected = unmarked(markdown.replace('«"txt"»', '"text"'))
    assert dsh_lsp.fix(unmarked(markdown), form="markdown") == expected


def test_a_new_line_in_a_quoted_fence_gets_the_prefix():
    markdown = fenced('{\n  "options": [{"kind": "text", "title": "A"}, {"kind": "text", "title": "B"}]\n}', "> ")
    assert '}],\n>   "noneLabel": "None of these"\n> }' in dsh_lsp.fix(markdown, form="markdown", unsafe=True)


@pytest.mark.parametrize(
    "body",
    [
        '{"name": "pkg", "options": ["a"], "title": "x",}',
        '{"kind": "Deployment", "spec": {"replicas": 1}}',
        '{"name": "write", "arguments": {"replies": ["a"]}}',
        '{"questions": ["why?"]}',
        text("{= declared_elsewhere * 2 }"),
    ],
)
def test_other_json_and_sound_lone_nodes_are_left_alone(body):
    assert dsh_lsp.check(fenced(body) + fenced(unmarked(BAD), language="python"), form="markdown") == []


def test_only_a_first_line_of_type_session_starts_a_log():
    line = '{"title": "T", "controls": [{"kind": "list", "items": [{"type": "session"}], "template": {"kind": "txt"}}]}'
    assert "unknown-kind" in [found.code for found in dsh_lsp.check(line, form="lines")]


def test_a_bad_line_does_not_stop_the_rest():
    lines = ['{"replies": [«"cut»', "", '{"name": "bash", "arguments": {}}', BAD, "«[»1]"]
    check("\n".join(lines), "invalid-json", "unknown-kind", "unknown-payload", form="lines")


def test_a_near_miss_for_a_tool_is_ours_only_with_our_arguments():
    check('{"name": "render_url", "arguments": {"url": "x"}}', form="lines")
    check('{"name": «"folowup"», "arguments": {"replies": ["a"]}}', "unknown-payload", fixed='"followup"', form="lines")
