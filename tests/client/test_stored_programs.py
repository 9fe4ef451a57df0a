"""Conversations keep programs, so each sample must give its recorded views for ever. Add samples, but edit none."""

import json

import pytest
from playwright.sync_api import expect

from dsh_lsp.catalog.card import NODES
from dsh_lsp.semantics.functions import FUNCTIONS
from dsh_lsp.semantics.operators import OPERATORS
from tests.client.interpreters import differences, in_node
from tests.recorded import DATA

SAMPLES = {path.stem: json.loads(path.read_text("utf-8")) for path in sorted((DATA / "programs").glob("*.json"))}
FORMS = ["name", "local", "data", "list", "record", "each", "for", "if", "?:", "!", "neg", "&&", "||", "??"]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_gives_its_views(name):
    program, states = SAMPLES[name]["program"], SAMPLES[name]["states"]
    [results] = in_node([(program, [state["values"] for state in states])], SAMPLES[name]["today"])
    for state, result in zip(states, results, strict=True):
        for key in ("view", "blocked", "message"):
            assert differences(state[key], result[key]) == []


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_drawn_whole(mount, name):
    page = mount(SAMPLES[name]["program"])
    expect(page.locator("h2")).to_have_text(SAMPLES[name]["program"]["title"])
    expect(page.locator(".aside")).to_have_count(0)


def missing_from(version, patterns):
    stored = json.dumps([each["program"] for each in SAMPLES.values() if each["program"]["v"] == version])
    return [pattern for pattern in patterns if pattern not in stored]


def test_the_samples_use_all_that_a_program_can_hold():
    primitives = [name for name, function in FUNCTIONS.items() if not isinstance(function.body, str)]
    operations = [f'["{name}"' for name in (*FORMS, "call", "library", *OPERATORS, *primitives)]
    templates = [f'"$": "{kind}"' for kind in ("rich", "text", "optional", "number", "choice", "flag", "value", "for")]
    assert missing_from("dshx-1", [*operations, *templates, '"liveTitle"', '"newRow"', '"date"']) == []
    assert missing_from(7, [f'"t": "{term}"' for term in ("lit", "ref", "un", "bin", "and", "or", "cond")]) == []
    for version in (7, "dshx-1"):
        assert missing_from(version, [f'"kind": "{kind}"' for kind in NODES if kind != "date"]) == []
