"""What the host is offered for a call, and what the model is told."""

import json
import math
import sys

import pytest

import dsh_lsp
from dsh_lsp.plugin.__main__ import answer
from tests.recorded import ACCEPTED, DRAFTS, PROMPTED, WITH_FORMULAS, cases

SEATS = {"kind": "slider", "id": "seats", "label": "Seats", "min": 1, "max": 9}
SLIP, BOLD = {"kind": "txt", "text": "Hello"}, {"kind": "text", "text": "**{= seats }**"}


def plan(arguments, host=None, **config):
    tool = "ask_with_ui" if "ask" in arguments else "render_ui"
    request = {"ask": "plan", "tool": tool, "arguments": arguments, "host": host or {}, "config": config}
    return answer(request)


def card(*nodes, **spec):
    return {"spec": {"title": "T", **spec, "controls": list(nodes)}}


def offered(plan):
    return [attempt["call"] and json.loads(attempt["call"])["arguments"] for attempt in plan["attempts"]]


def arguments_in(text):
    """As the plugin sends them: JavaScript writes an infinite number as `null`."""
    try:
        value = json.loads(text, parse_float=lambda digits: float(digits) if math.isfinite(float(digits)) else None)
    except ValueError:
        return {"source": text}
    return value if isinstance(value, dict) and value.keys() & {"spec", "source"} else {"spec": value}


def severities(arguments):
    return [finding.severity for finding in dsh_lsp.check(arguments)]


@pytest.mark.parametrize("path", ACCEPTED + PROMPTED + DRAFTS, ids=lambda path: path.name)
def test_a_model_written_card_never_comes_out_worse(path):
    written = arguments_in(path.read_text(encoding="utf-8"))
    attempts, before = offered(plan(written)), severities(written)
    assert None in attempts
    for after in map(severities, filter(None, attempts)):
        assert "error" not in after
        assert "error" in before or after.count("warning") < before.count("warning")


def test_every_card_that_the_host_took_is_handed_over_as_it_is_without_repairs():
    taken = [case for case in cases("cards") if case["ok"]]
    assert len(taken) > 100
    for case in taken:
        made = plan(arguments_in(case["text"]), case.get("config"), repairs=False)
        assert (offered(made), made["refusal"]) == ([None], ""), case["text"]


def test_a_card_that_compiles_is_shown_as_written_with_its_warnings():
    made = plan(card(SEATS, {"kind": "text", "text": "<= seats * 2 >"}))
    assert offered(made) == [None]
    assert [bool(attempt["warnings"]) for attempt in made["attempts"]] == [True]


def test_many_repairs_take_one_short_line():
    [_, repaired] = plan(card(*[SLIP] * 30))["attempts"]
    assert repaired["note"].endswith("/spec/controls/3/kind; and 26 more.")
    assert "\n" not in repaired["note"]


def test_repairs_can_be_turned_off():
    made = plan(card(SLIP), repairs=False)
    assert offered(made) == [None]
    assert "help: write `text`" in made["refusal"]


@pytest.mark.parametrize("path", WITH_FORMULAS, ids=lambda path: path.name)
def test_a_model_written_card_with_formulas_is_expanded_or_gets_our_errors_alone(path):
    made = plan(arguments_in(path.read_text(encoding="utf-8")))
    if expanded := offered(made)[0]:
        assert "error" not in severities(expanded)
    else:
        assert made["quotedAttempt"] is None
        assert "- error[" in made["refusal"]


def test_a_card_with_formulas_is_repaired_too_and_warned_of_in_its_own_words():
    made = plan(card(SEATS, SLIP, {"kind": "text", "text": "**{= half }**"}, let={"half": "seats / 2"}))
    [expanded, written] = offered(made)
    assert written is None
    assert dsh_lsp.run(expanded, values={"seats": 3}).text.split()[-2:] == ["Hello", "**1.5**"]
    assert made["attempts"][0]["note"] == "Repaired for you: write `text` at /spec/controls/1/kind."
    assert "warning[broken-markup] at /spec/controls/2/text" in made["attempts"][0]["warnings"]


def test_the_hosts_error_about_let_is_not_passed_on():
    made = plan(card(SEATS, {"kind": "text", "text": "{= half }"}, let={"half": "nobody / 2"}))
    assert made["quotedAttempt"] is None
    assert "at /spec/let/half" in made["refusal"]
    assert "unknown-field" not in made["refusal"]


@pytest.mark.parametrize("more", [[], [SLIP]])
def test_a_plain_card_that_quotes_an_expression_is_not_expanded(more):
    table = {"kind": "table", "columns": ["{= 1 + 1 }", "{= seats }"], "rows": [["a", "b"]]}
    attempts = offered(plan(card(SEATS, table, *more)))
    assert len(attempts) == 1 + len(more)
    assert all(attempt["spec"]["controls"][1] == table for attempt in attempts if attempt)


def test_formulas_can_be_turned_off():
    made = plan(card(SEATS, {"kind": "text", "text": "{= half }"}, let={"half": "seats / 2"}), formulas=False)
    assert offered(made) == [None]
    assert "at /spec/let:" in made["refusal"]
    assert "money" not in answer({"ask": "greeting", "config": {"formulas": False}})["section"]


@pytest.mark.parametrize(("formulas", "word"), [(True, "every card takes"), (False, "no card takes")])
def test_help_that_speaks_of_formula_files_is_followed_by_what_holds_here(formulas, word):
    drawn = plan(card(SEATS, {"kind": "text", "text": "{= seats / 3 }"}), formulas=formulas)
    refused = plan(card(SEATS, state={"price": 3}), formulas=formulas)
    assert word in drawn["attempts"][0]["warnings"]
    assert word in refused["refusal"]


def test_warnings_can_be_turned_off():
    assert plan(card(SEATS, BOLD), warnings=False)["attempts"] == [{"call": None, "note": "", "warnings": ""}]
    assert "warning" not in plan(card(SEATS, BOLD, {"kind": "stat"}), warnings=False)["refusal"]


def test_a_hint_asks_for_no_call():
    assert plan(card(SEATS))["attempts"] == [{"call": None, "note": "", "warnings": ""}]


def test_a_refusal_is_bounded():
    refusal = plan(card(*({"kind": f"kind{number}"} for number in range(200))))["refusal"]
    assert len(refusal) < 7500
    assert "Not shown" in refusal


def test_no_arguments_make_us_touch_a_file(tmp_path):
    secret, touched = str(tmp_path / "secret.png"), []
    # An audit hook cannot be removed, so it only listens for this path.
    sys.addaudithook(lambda event, details: event == "open" and details[0] == secret and touched.append(event))
    board = {"options": [{"kind": "image", "src": secret}] * 2}
    for arguments in (
        {"source": secret},
        {"spec": secret},
        card({"kind": "image", "src": secret}, **{"$schema": secret}),
        board,
        {"name": "ask_user_choice", "arguments": board},
    ):
        made = plan(arguments)
        assert offered(made) == [None]
        assert "doubtful-media" not in made["refusal"]
    assert not touched
