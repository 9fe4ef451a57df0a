"""What a fix inserts is laid out as the file is."""

import json

import pytest

import dsh_lsp

DIVIDER = {"kind": "divider"}
HEADING = {"kind": "heading", "text": "Year"}
RADIO = {"kind": "radio", "id": "r", "label": "R"}
LAYOUTS = [{"indent": 2}, {"indent": "\t"}, {}, {"separators": (",", ":")}]


def spec(*nodes):
    return {"title": "T", "controls": list(nodes)}


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (spec(DIVIDER | {"title": "Year"}), spec(HEADING, DIVIDER)),
        (spec(RADIO | {"options": ["a"]}), spec(RADIO | {"options": [{"value": "a", "label": "a"}]})),
        (spec({"kind": "box", "children": DIVIDER}), spec({"kind": "box", "children": [DIVIDER]})),
        (spec([HEADING]), spec(HEADING)),
        (spec(DIVIDER) | {"ask": {"prompt": "?"}}, {"spec": spec(DIVIDER), "ask": {"prompt": "?"}}),
        ({"ask": {"prompt": "?"}} | spec(DIVIDER), {"spec": spec(DIVIDER), "ask": {"prompt": "?"}}),
    ],
)
def test_a_generated_file_stays_as_its_generator_would_write_it(written, meant, layout, line_end):
    before, after = (json.dumps(value, **layout).replace("\n", line_end) for value in (written, meant))
    assert dsh_lsp.fix(before, unsafe=True) == after


def test_nodes_on_one_line_each_get_a_neighbour_like_them():
    before = '{\n  "title": "T",\n  "controls": [\n    { "kind": "divider", "title": "Year" }\n  ]\n}\n'
    nodes = '{ "kind": "heading", "text": "Year" },\n    { "kind": "divider" }'
    assert dsh_lsp.fix(before, unsafe=True) == before.replace('{ "kind": "divider", "title": "Year" }', nodes)


def test_ask_beside_a_bare_spec_wraps_the_card_safely():
    before = '{\n  "title": "T",\n  "controls": [\n    { "kind": "divider" }\n  ],\n  "ask": { "prompt": "?" }\n}\n'
    card = '{\n    "title": "T",\n    "controls": [\n      { "kind": "divider" }\n    ]\n  }'
    assert dsh_lsp.fix(before) == f'{{\n  "spec": {card},\n  "ask": {{ "prompt": "?" }}\n}}\n'


def test_a_commented_card_is_fixed_around_its_comments():
    before = '{"title": "T", "controls": [{\n  "kind": "badge",\n  "tone": null, // later\n  "label": "x" /* a */\n}]}'
    fixed = dsh_lsp.fix(before)
    assert fixed == before.replace('"tone": null, ', "").replace('"label"', '"text"')
