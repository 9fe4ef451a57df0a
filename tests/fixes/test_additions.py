"""A plain card that uses an addition is told that a `*.dshx.json` card takes it, and only if that is true."""

import json

import pytest

import dsh_lsp
from dsh_lsp.catalog.additions import WITH_FORMULAS
from dsh_lsp.catalog.fields import record_of
from dsh_lsp.semantics.functions import public_functions
from tests.export.cards import text
from tests.recorded import RICH

SLIDER = {"kind": "slider", "id": "n", "label": "N", "min": 1, "max": 5}
QTY = {"kind": "stepper", "id": "qty", "label": "Q", "min": 0, "max": 5}
LIST = {"kind": "list", "items": [{"name": "Tea"}], "template": {"kind": "text", "text": "{= item.name }"}}
SELECT = {"kind": "select", "id": "s", "label": "S", "options": [{"value": "a", "label": "A"}]}
CHART = {"kind": "chart", "chart": "bar", "categories": ["a"], "series": [{"values": [1]}]}


def errors(node, **options):
    found = dsh_lsp.check({"title": "T", "controls": [SLIDER, node]}, **options)
    return [each for each in found if each.severity == "error"]


def is_told(error):
    return "`*.dshx.json`" in (error.help or "")


@pytest.mark.parametrize(
    "node",
    [
        {"kind": "date", "id": "d", "label": "D"},
        QTY | {"unit": "kg"},
        QTY | {"step": 0.5},
        SELECT | {"options": [{"value": 1, "label": "A"}]},
        SELECT | {"initial": None},
        CHART | {"stacked": True},
        CHART | {"lines": [{"value": 1}]},
        CHART | {"series": [{"values": "{= [n] }"}]},
        LIST | {"id": "rows"},
        LIST | {"editable": True},
        LIST | {"items": [{"name": "Tea", "tags": ["hot"]}]},
        LIST | {"template": text("{= itemIndex }")},
        LIST | {"template": {"kind": "row", "children": [QTY, QTY | {"id": "more"}]}},
        LIST | {"template": {"kind": "row", "children": [QTY, text("{= item.qty }")]}},
        {"kind": "badge", "text": "B", "tone": "{= n > 1 ? 'info' : 'warn' }"},
        {"kind": "progress", "value": "{= n }"},
        {"kind": "table", "columns": ["a"], "rows": [["1"]] * 600},
        text("{= PI * n }"),
        text("{= n ?? 1 }"),
        *(text(f"{{= {function.example[0]} }}") for function in public_functions().values() if function.example[0]),
    ],
    ids=lambda node: json.dumps(node)[:90],
)
def test_an_addition(node):
    assert errors(node, formulas=True) == []
    assert is_told(errors(node)[0])


@pytest.mark.parametrize(
    "node",
    [
        {"kind": "time", "id": "t", "label": "T"},
        {"kind": "stat", "label": "A", "value": "1", "unit": "kg"},
        {"kind": "table", "columns": ["a"], "rows": [["1"]] * 601},
        {"kind": "box", "children": "{= n }"},
        QTY | {"min": "{= n }"},
        QTY | {"initial": None},
        LIST | {"template": LIST},
        text("{= nosuch(n) }"),
    ],
)
def test_what_no_card_takes(node):
    assert errors(node, formulas=True)
    assert not any(map(is_told, errors(node)))


def test_what_a_model_written_card_is_told_when_it_is_taken_for_a_plain_one():
    """Each of them compiles with formulas, so each of its fields that the host lacks is an addition."""
    found = [each for path in RICH for each in dsh_lsp.check(path.read_text(encoding="utf-8"))]
    unknown = [each for each in found if each.code in ("unknown-field", "unknown-kind", "invalid-template")]
    assert len(unknown) > 100
    assert [each.message for each in unknown if not is_told(each)] == []


def test_no_advice_for_a_card_with_formulas_sends_its_author_to_one():
    for record in map(record_of, WITH_FORMULAS.values()):
        keys = (
            key for model in record.model.__mro__ for keys in vars(model).get("instead", {}) for key in keys.split()
        )
        advice = [record.advice_for(key, has_formulas=True) for key in keys if key not in record.fields]
        assert [each for each in advice if "dshx" in each or "axes have no" in each] == []
