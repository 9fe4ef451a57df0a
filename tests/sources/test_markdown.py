"""Payloads in Markdown and MDX, and the comments before them."""

import pytest

import dsh_lsp
from tests.cards import SLIDER, card, check, text, unmarked
from tests.recorded import FAULTS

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
        "<!-- dsh-lsp: ignore, since it is half-written -->\n" + fenced(unmarked(BAD)) + fenced(BAD),
        "{/* dsh-lsp: ignore */}\n\n" + fenced(unmarked(BAD)) + fenced(BAD),
        "<!-- dsh-lsp: ignore -->\n\nOther text.\n\n" + fenced(BAD),
        '!!! example "A card"\n\n' + fenced(TWO_LINES, "    "),
        '???+ note\n    Text\n\n    === "Tab"\n\n' + fenced(TWO_LINES, " " * 8),
        "- Step\n\n  !!! note\n\n" + fenced(TWO_LINES, " " * 6),
        ":::tip\n" + fenced(TWO_LINES) + ":::\n",
        '<Tabs>\n  <Tab title="a">\n' + fenced(TWO_LINES, "    ") + "  </Tab>\n</Tabs>\n",
        '<Tabs>\n    <Tab\n      title="a"\n    >\n\n' + fenced(TWO_LINES, " " * 8) + "    </Tab>\n</Tabs>\n",
        "````{note} A title\nText\n" + fenced(TWO_LINES) + "````\n",
        "<Note>\nText\n" + fenced(TWO_LINES) + "</Note>\n",
        "<Step>Text\n\n" + fenced(TWO_LINES, "    ") + "</Step>\n",
        "<details><summary>Card</summary>\n" + fenced(TWO_LINES) + "</details>\n",
        fenced(BAD, language="") + fenced("dsh --patch {file}", language="dsh"),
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


@pytest.mark.parametrize(
    "markdown",
    [
        "Write this:\n\n" + fenced(BAD, "    "),
        "<!--\n" + fenced(BAD) + "-->\n",
        "<pre>\n" + fenced(BAD) + "</pre>\n",
        "````markdown\n" + fenced(BAD) * 9 + "````\n",
    ],
)
def test_a_fence_that_is_only_quoted_is_left_alone(markdown):
    check(unmarked(markdown) + "\n" + fenced(BAD), "unknown-kind", form="markdown")


def test_a_fence_tagged_dshx_has_formulas():
    source = card(text("{= round(2.5) }"))
    assert dsh_lsp.check(fenced(source, language="dshx"), form="markdown") == []
    assert dsh_lsp.check(fenced(source, language="dsh"), form="markdown") != []


def codes_in(name):
    return [found.code for found in dsh_lsp.check((FAULTS / "sources" / name).read_text("utf-8"), form="markdown")]


def test_the_recorded_faults():
    assert codes_in("admonition.md") == ["unknown-kind"]
    assert codes_in("ignore-one-rule.md") == ["invalid-value"]


def test_a_text_without_a_card_is_told_from_one_with_a_good_card():
    near = (FAULTS / "sources/near-card.md").read_text(encoding="utf-8")
    verdicts = [dsh_lsp.records(source, form="markdown")[0].verdict for source in (near, fenced(card(text("Hi"))))]
    assert verdicts == ["no-card", "clean"]


WARNED = fenced(card(SLIDER, text("{= n / 7 }"), text("<= n >")))


@pytest.mark.parametrize(
    ("comment", "left"),
    [
        ("", {"unrounded-number", "wrong-delimiter"}),
        ("<!-- dsh-lsp: ignore unrounded-number -->", {"wrong-delimiter"}),
        ("{/* dsh-lsp: ignore unrounded-number, wrong-delimiter (on purpose) */}", set()),
        ("<!-- dsh-lsp: ignore unrounded-number -->\n<!-- dsh-lsp: ignore wrong-delimiter -->", set()),
        ("<!-- dsh-lsp: ignore unrounded-numbr wrong-delimiter -->", {"unrounded-number", "ineffective-ignore"}),
        ("<!-- dsh-lsp: ignore no-such-rule -->", {"unrounded-number", "wrong-delimiter", "ineffective-ignore"}),
    ],
)
def test_a_comment_names_the_rules_to_ignore(comment, left):
    assert {found.code for found in dsh_lsp.check(f"{comment}\n{WARNED}", form="markdown")} == left


def test_a_comment_cannot_ignore_an_error():
    found = dsh_lsp.check("<!-- dsh-lsp: ignore unknown-kind -->\n" + fenced(unmarked(BAD)), form="markdown")
    assert [finding.code for finding in found] == ["ineffective-ignore", "unknown-kind"]
