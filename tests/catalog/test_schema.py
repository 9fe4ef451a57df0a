"""The exported JSON Schema, under a real validator."""

import json

import pytest
from jsonschema import Draft7Validator

import dsh_lsp
from dsh_lsp.analysis.tools import TOOLS
from dsh_lsp.catalog.schema import json_schema
from tests.recorded import EXAMPLES, cases

SHAPE_RULES = {"unknown-field", "missing-field", "wrong-type", "unknown-kind", "spec-or-source"}


def recorded():
    for case in cases("cards") + cases("siblings"):
        try:
            yield case, json.loads(case["text"])
        except (ValueError, RecursionError):
            assert not case["ok"]


@pytest.fixture(scope="module")
def accepts():
    validators = {
        tool: Draft7Validator(json_schema(TOOLS, tool)) for tool in {case.get("tool") for case, _ in recorded()}
    }
    for validator in validators.values():
        Draft7Validator.check_schema(validator.schema)
    return lambda value, tool=None: validators[tool].is_valid(value)


def test_it_accepts_what_the_host_accepts(accepts):
    assert [case["name"] for case, value in recorded() if case["ok"] and not accepts(value, case.get("tool"))] == []
    assert all(accepts(json.loads(path.read_bytes())) for path in EXAMPLES)


def test_it_rejects_what_is_wrong_in_shape(accepts):
    def is_misshapen(case):
        errors = [found for found in dsh_lsp.check(case["text"], tool=case.get("tool")) if found.severity == "error"]
        return any(found.code in SHAPE_RULES and not found.pointer.startswith("/source") for found in errors)

    misshapen = [(case, value) for case, value in recorded() if not case["ok"] and is_misshapen(case)]
    assert len(misshapen) > 500
    assert [case["name"] for case, value in misshapen if accepts(value, case.get("tool"))] == []


def test_every_kind_and_field_is_described():
    for name, definition in json_schema(TOOLS)["definitions"].items():
        assert all(field["description"] for field in definition["properties"].values()), name
