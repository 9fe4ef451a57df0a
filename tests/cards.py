"""Tiny cards for tests. `$0` marks a cursor, and `«…»` the text that a finding is to mark."""

import json
import re

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.model.settings import Settings
from dsh_lsp.sources.forms import FORMS

SLIDER = '{"kind": "slider", "id": "n", "label": "N", "min": 0, "max": 10, "initial": 3}'
PLAN = (
    '{"kind": "select", "id": "plan", "label": "Plan", "options": '
    '[{"value": "free", "label": "Free tier"}, {"value": "pro", "label": "Professional"}]}'
)
YEARS = (
    '{"kind": "select", "id": "years", "label": "Y", "options": '
    '[{"value": "20", "label": "Short"}, {"value": "30", "label": "Long"}]}'
)
NAME = '{"kind": "input", "id": "name", "label": "Name"}'
SWITCH = '{"kind": "switch", "id": "on", "label": "On"}'
BOX = '{"kind": "number", "id": "box", "label": "Box", "min": 1, "max": 5}'


def card(*nodes, extra=""):
    return '{"title": "T", ' + extra + '"controls": [' + ", ".join(nodes) + "]}"


def ask(*nodes):
    return '{"spec": ' + card(*nodes) + ', "ask": {"prompt": "?"}}'


def text(content, when=None):
    return '{"kind": "text", "text": "' + content + '"' + (f', "visibleWhen": "{when}"' if when else "") + "}"


def listing(template, items='{"name": "Tea", "qty": 2}, {"name": "Jam", "qty": 1}'):
    return '{"kind": "list", "items": [' + items + '], "template": ' + template + "}"


def in_source(spec):
    return json.dumps({"source": spec}, ensure_ascii=False)


def unmarked(marked):
    return re.sub("[«»]", "", marked)


def findings(source, **options):
    """Errors and warnings, each as its code and the text that it marks."""
    lines = source.split("\n")
    return [
        (found.code, lines[found.line - 1][found.column - 1 : found.end_column - 1])
        for found in dsh_lsp.check(source, **options)
        if found.severity != "hint"
    ]


def check(marked, *codes, fixed=None, unsafe=False, **options):
    """The findings are exactly these, at exactly the marks; and fixing gives a text that holds `fixed`."""
    source = unmarked(marked)
    assert findings(source, **options) == list(zip(codes, re.findall("«(.*?)»", marked), strict=True))
    if fixed is not None:
        result = dsh_lsp.fix(source, unsafe=unsafe, **options)
        assert fixed in result
        assert [code for code, _ in findings(result, **options) if code in codes] == []
        if unsafe:
            assert fixed not in dsh_lsp.fix(source, **options)


def at_cursor(marked, form="json"):
    return analyse(marked.replace("$0", ""), Settings(), FORMS[form]), marked.index("$0")
