"""`dsh-lsp rule` and `dsh-lsp schema`."""

import json

from jsonschema.validators import validator_for

from dsh_lsp.analysis.rules import all_rules
from tests.cli.samples import CLEAN, MISSPELT, THREE_REPLIES


def test_every_rule_is_listed_with_its_severity(dsh):
    rows = [line.split()[:2] for line in dsh("rule").out.splitlines()]
    assert rows == [[rule.code, rule.severity] for rule in all_rules().values()]


def test_a_rule_is_explained_with_examples(dsh):
    out = dsh("rule", "string-addition").out
    assert out.startswith("string-addition (warning)\n")
    assert 0 < out.index("\nWrong:\n") < out.index("\nRight:\n")


def test_an_unknown_rule_gets_a_suggestion(dsh):
    message = "error: there is no rule `unknown-feild`; did you mean `unknown-field`?\n"
    assert dsh("rule", "unknown-feild") == (2, "", message)


def accepted(schema):
    validator = validator_for(schema)(schema)
    return [source for source in (CLEAN, MISSPELT, THREE_REPLIES) if validator.is_valid(json.loads(source))]


def test_the_schema_is_for_every_tool_or_for_one(dsh):
    assert accepted(dsh("schema").json) == [CLEAN, THREE_REPLIES]
    assert accepted(dsh("schema", "--tool", "followup").json) == [THREE_REPLIES]
