"""The examples are what people copy from, so they are flawless and between them show everything."""

import json
import subprocess
import sys

import dsh_lsp
from dsh_lsp.catalog.card import NODES
from dsh_lsp.catalog.charts import CHART_TYPES
from tests.recorded import EXAMPLES, ROOT


def dsh_lsp_command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "dsh_lsp", *arguments], cwd=ROOT, capture_output=True, encoding="utf-8", check=False
    )


def objects_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for member in value:
            yield from objects_in(member)


def used(field):
    """Every value that the nodes of the example cards give to this field."""
    programs = [dsh_lsp.compile(path.read_text(encoding="utf-8")).program for path in EXAMPLES]
    return {node[field] for program in programs for node in objects_in(program.get("nodes")) if field in node}


def test_the_examples_have_no_findings_not_even_hints():
    result = dsh_lsp_command("check", "examples", "--format", "json")
    assert json.loads(result.stdout) == []
    assert result.returncode == 0


def test_the_examples_are_formatted():
    result = dsh_lsp_command("format", "--check", "examples")
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_examples_use_every_kind_of_node():
    assert used("kind") == set(NODES)


def test_the_examples_use_every_type_of_chart():
    assert used("chart") == set(CHART_TYPES.values)


def test_the_mortgage_is_right_to_the_cent():
    shown = dsh_lsp_command("run", "examples/mortgage.dshx.json", "--set", "amount=300000", "--set", "rate=6").stdout
    assert "Each month: $1,798.65" in shown
    assert "Total interest: $347,514.57" in shown
