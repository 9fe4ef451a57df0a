"""Fixes that keep the content of a node written in another library's way."""

import json

import pytest

import dsh_lsp
from tests.cards import in_source

SWITCH = {"kind": "switch", "id": "on", "label": "On"}
A, B = {"kind": "text", "text": "a"}, {"kind": "text", "text": "b"}
BAR = {"kind": "chart", "chart": "bar"}
SALES = BAR | {"categories": ["Jan", "Feb"], "series": [{"name": "Sales", "values": [1, 2]}]}
UNNAMED = SALES | {"series": [{"values": [1, 2]}]}
RECORDS = [{"month": "Jan", "sales": 1}, {"month": "Feb", "sales": 2}]
OPTIONS = [{"value": "a", "label": "A"}, {"value": "b", "label": "B"}]
PICK = {"id": "pick", "label": "Pick", "options": OPTIONS}
STAT = {"kind": "stat", "label": "Cost", "value": "5"}
SLIDER = {"kind": "slider", "id": "n", "label": "Days"}
LIST = {"kind": "list", "items": [{"a": 1, "b": 2}]}


def fixed_controls(*nodes, wrap=str, **spec):
    source = wrap(json.dumps({"title": "T", **spec, "controls": [SWITCH, *nodes]}, indent=2))
    result = json.loads(dsh_lsp.fix(source, unsafe=True))
    assert dsh_lsp.compile(result).ok
    return (json.loads(result["source"]) if "source" in result else result)["controls"][1:]


@pytest.mark.parametrize("wrap", [str, in_source])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (BAR | {"data": [{"name": "Jan", "value": 1}, {"name": "Feb", "value": 2}]}, [UNNAMED]),
        (BAR | {"data": RECORDS, "xKey": "month", "series": [{"key": "sales", "name": "Sales"}]}, [SALES]),
        (BAR | {"labels": ["Jan", "Feb"], "values": [1, 2]}, [UNNAMED]),
        (BAR | {"xAxis": {"data": ["Jan", "Feb"]}, "series": {"Sales": [1, 2]}}, [SALES]),
        (BAR | {"data": {"labels": ["Jan", "Feb"], "datasets": [{"label": "Sales", "data": [1, 2]}]}}, [SALES]),
        (
            {"kind": "heatmap", "categories": ["x"], "yLabels": ["y"], "data": [[1]]},
            [{"kind": "chart", "chart": "heatmap", "categories": ["x"], "rows": [{"label": "y", "values": [1]}]}],
        ),
        (
            SALES | {"title": "Year", "visibleWhen": "on"},
            [{"kind": "heading", "text": "Year", "visibleWhen": "on"}, SALES | {"visibleWhen": "on"}],
        ),
        (PICK | {"kind": "select", "multiple": True}, [PICK | {"kind": "checklist"}]),
        (PICK | {"kind": "checkbox"}, [PICK | {"kind": "checklist"}]),
        (
            PICK | {"kind": "radio", "options": [OPTIONS[0], OPTIONS[1] | {"checked": True}]},
            [PICK | {"kind": "radio", "initial": "b"}],
        ),
        ({"kind": "columns", "columns": 2, "children": [A, B]}, [{"kind": "grid", "columns": 2, "children": [A, B]}]),
        (
            {"kind": "columns", "children": [A, B]},
            [{"kind": "columns", "columns": [{"children": [A]}, {"children": [B]}]}],
        ),
        ({"type": "section", "text": {"type": "mrkdwn", "text": "a"}}, [A]),
        ({"kind": "section", "content": "a"}, [{"kind": "section", "children": [A]}]),
        (SLIDER | {"range": [1, 14], "unit": "d"}, [SLIDER | {"label": "Days (d)", "min": 1, "max": 14}]),
        ({"kind": "progress", "value": 1500, "max": 6000}, [{"kind": "progress", "value": 25}]),
        (A | {"hidden": "on"}, [A | {"visibleWhen": "!on"}]),
        (A | {"visibleWhen": {"field": "on", "equals": True}}, [A | {"visibleWhen": "on == true"}]),
        (STAT | {"prefix": "$", "suffix": "a day", "delta": "+1"}, [STAT | {"value": "$5 a day", "hint": "+1"}]),
        ({"kind": "callout", "title": "Note", "text": "a"}, [{"kind": "callout", "text": "**Note**\na"}]),
        ({"kind": "callout", "children": [A, B]}, [{"kind": "callout", "text": "a\nb"}]),
        (
            {"kind": "steps", "current": 0, "items": [{"content": "a"}]},
            [{"kind": "steps", "items": [{"label": "a", "state": "current"}]}],
        ),
        (LIST, [LIST | {"template": {"kind": "text", "text": "{= item.a } · {= item.b }"}}]),
        (
            {"kind": "table", "columns": ["Name", "Age"], "rows": [{"age": 3, "name": "A"}]},
            [{"kind": "table", "columns": ["Name", "Age"], "rows": [["A", "3"]]}],
        ),
    ],
)
def test_the_content_is_kept(written, meant, wrap):
    assert fixed_controls(written, wrap=wrap) == meant


def test_data_in_state_goes_to_where_it_is_used():
    nodes = LIST | {"items": "{= lines }", "template": A}, A | {"text": "{= form.on ? form.rate : 0 }"}
    fixed = fixed_controls(*nodes, state={"lines": LIST["items"], "form": {"on": True, "rate": 7}})
    assert fixed == [LIST | {"template": A}, A | {"text": "{= on ? 7 : 0 }"}]


def test_nested_state_still_starts_the_control_with_a_dotted_id():
    stars = {"kind": "rating", "id": "scores.design", "label": "Design"}
    source = {"title": "T", "state": {"scores": {"design": 3}}, "controls": [stars]}
    assert dsh_lsp.run(dsh_lsp.fix(source, unsafe=True)).values == {"scores_design": 3}


@pytest.mark.parametrize(
    ("node", "unsafe"),
    [({"kind": "checkbox", "id": "agree", "label": "I agree", "value": "yes"}, False), (BAR | {"mine": [[1]]}, True)],
)
def test_what_would_change_the_meaning_or_lose_the_data_is_left(node, unsafe):
    source = json.dumps({"title": "T", "controls": [node]})
    assert dsh_lsp.fix(source, unsafe=unsafe) == source


@pytest.mark.parametrize("inner", ["nobody", "[1].reduce((a, b) => a * b, 1)"])
def test_a_rewrite_does_not_multiply_errors(inner):
    source = json.dumps({"title": "T", "controls": [A | {"text": f"{{= Math.round({inner}) }}"}]})
    assert dsh_lsp.fix(source, unsafe=True) == source
