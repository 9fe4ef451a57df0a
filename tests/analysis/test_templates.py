"""Fences that are marked as templates."""

import re

import pytest

import dsh_lsp
from tests.cards import SLIDER, card, check, text, unmarked
from tests.recorded import FAULTS


def template(body):
    return f"<!-- dsh-lsp: template -->\n```json\n{body}\n```\n"


def test_the_recorded_templates_have_only_their_wrong_tone():
    source = (FAULTS / "sources/placeholders.md").read_text(encoding="utf-8")
    source = re.sub("^```jsonc?$", r"<!-- dsh-lsp: template -->\n\g<0>", source, flags=re.MULTILINE)
    assert [found.pointer for found in dsh_lsp.check(source, form="markdown")] == ["/spec/controls/3/tone"]
    assert dsh_lsp.fix(source, form="markdown", unsafe=True) == source.replace('"warning"', '"warn"')


@pytest.mark.parametrize(
    "body",
    [
        card("..."),
        card("<NODES>"),
        card('"..."'),
        card('{"kind": "<KIND>", "size": 3}'),
        card('{"kind": "slider", ...}', text("{= seats }")),
        card('{"kind": "slider", "id": "<ID>", "label": "...", "min": <MIN>, "max": {{max}}}', text("{= <ID> / 3 }")),
        card('{"kind": "select", "id": "p", "label": "P", "options": [...], "initial": "pro"}', text("{= p == 'x' }")),
        card('{"kind": "table", "columns": ["A", ...], "rows": [["a", "b", "c"], ...]}'),
        card('{"kind": "badge", "text": "<状态>", "tone": "<ok|warn>", "<KEY>": 1}'),
        card(SLIDER, text("Hi", when="n > <LIMIT>"), text("{= n * {{price}} }")),
        card("...", text("{= declared_above * 2 }")),
        '{"replies": ["<FIRST>", ...]}',
        '{"name": "render_ui", "arguments": {"spec": <SPEC>}}',
        '{"name": "render_ui", "arguments": <ARGUMENTS>}',
        '{"name": "render_ui", "arguments": "<ARGUMENTS>"}',
        '{"name": "render_ui", "arguments": {"source": "<SPEC>"}}',
    ],
)
def test_a_placeholder_stands_for_anything(body):
    assert dsh_lsp.check(template(body), form="markdown") == []
    assert dsh_lsp.compile(template(body), form="markdown").json is None


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (card('{"kind": "text", "text": "<TEXT>", «"colour"»: "<COLOUR>"}', "..."), "unknown-field"),
        (card('{"kind": «"txt"», "text": "<TEXT>"}'), "unknown-kind"),
        (card(SLIDER, text("{= «price» * <RATE> }")), "unknown-name"),
        (card(SLIDER.replace('"n"', '"seats"'), text("{= «seat» }"), "..."), "unknown-name"),
        (card(SLIDER, text("{= «n / 7» }"), text("<NAME>")), "unrounded-number"),
    ],
)
def test_the_rest_is_checked(body, code):
    check(template(body), code, form="markdown")
    fixed = dsh_lsp.fix(template(unmarked(body)), form="markdown")
    assert re.findall(r"<\w+>|\.\.\.", fixed) == re.findall(r"<\w+>|\.\.\.", body)
