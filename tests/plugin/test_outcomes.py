"""What is drawn for a call, and what the model is told."""

import json
import sys

import pytest

import dsh_lsp
from dsh_lsp.plugin.requests import answer, reply_to
from tests.plugin.driver import arguments_in, request_for
from tests.plugin.scripted_model import SEATS
from tests.recorded import ACCEPTED, DRAFTS, PROMPTED, WITH_FORMULAS, cases

SLIP, FLAWED = {"kind": "txt", "text": "Hello"}, {"kind": "text", "text": "{seats}"}
HALF = {"kind": "text", "text": "{= half }"}


def outcome(arguments, **settings):
    return answer(request_for(arguments) | {"settings": settings})


def card(*nodes, **spec):
    return {"spec": {"title": "T", **spec, "controls": list(nodes)}}


@pytest.mark.parametrize("path", ACCEPTED + PROMPTED + DRAFTS + WITH_FORMULAS, ids=lambda path: path.name)
def test_a_model_written_card_is_drawn_if_it_compiles_and_else_repaired_or_refused_with_errors(path):
    written = arguments_in(path.read_text(encoding="utf-8"))
    got = outcome(written)
    if dsh_lsp.compile(written, formulas=True).program or dsh_lsp.compile(written).program:
        assert got["program"]["nodes"]
    else:
        assert got.get("repairs") or "- error[" in got["refusal"]


def test_every_card_that_the_host_took_is_drawn():
    taken = [case for case in cases("cards") if case["ok"]]
    assert len(taken) > 100
    for case in taken:
        got = outcome(arguments_in(case["text"]), **case.get("config") or {}, repairs=False, warnings=False)
        assert "program" in got, case["text"]


def test_many_repairs_take_one_short_line():
    repairs = outcome(card(*[SLIP] * 30))["repairs"]
    assert repairs.endswith("/spec/controls/3/kind; and 26 more.")
    assert "\n" not in repairs


def test_repairs_can_be_turned_off():
    assert "help: write `text`" in outcome(card(SLIP), repairs=False)["refusal"]


def test_a_card_with_formulas_is_repaired_and_warned_of():
    got = outcome(card(SEATS, SLIP, HALF, FLAWED, let={"half": "seats / 2"}))
    assert got["repairs"] == "Repaired for you: write `text` at /spec/controls/1/kind."
    assert "warning[wrong-delimiter] at /spec/controls/3/text" in got["warnings"]


def test_a_mistake_in_a_formula_is_not_blamed_on_let():
    refusal = outcome(card(SEATS, HALF, let={"half": "nobody / 2"}))["refusal"]
    assert "at /spec/let/half" in refusal
    assert "unknown-field" not in refusal


def test_a_card_that_compiles_only_as_a_plain_one_is_drawn_so():
    arguments = card({"kind": "table", "columns": ["{= any name }"], "rows": [["a"]]})
    assert outcome(arguments)["program"] == dsh_lsp.compile(arguments).program


def test_formulas_can_be_turned_off():
    refusal = outcome(card(SEATS, HALF, let={"half": "seats / 2"}), formulas=False)["refusal"]
    assert "at /spec/let:" in refusal
    assert "no card takes formulas" in refusal
    assert outcome(card(SEATS), formulas=False)["program"]["v"] == 7


def test_warnings_can_be_turned_off():
    assert outcome(card(SEATS, FLAWED), warnings=False)["warnings"] == ""
    assert "warning" not in outcome(card(SEATS, FLAWED, {"kind": "stat"}), warnings=False)["refusal"]


def test_a_hint_asks_for_no_call():
    assert outcome(card(SEATS))["warnings"] == ""


def test_only_the_labels_that_the_author_left_out_may_follow_dshs_language():
    got = outcome(card(SEATS) | {"ask": {"prompt": "Seats?", "submitLabel": "提交"}})
    assert got["defaultLabels"] == ["noteLabel"]


def test_a_refusal_is_bounded():
    refusal = outcome(card(*({"kind": f"kind{number}"} for number in range(200))))["refusal"]
    assert len(refusal) < 7500
    assert "Not shown" in refusal


def test_a_bad_request_gets_a_failure_and_not_silence():
    assert json.loads(reply_to("{}")).keys() == {"failure"}


def test_each_prompt_ends_with_its_output_policy():
    prompts = answer({"ask": "greeting"})["prompts"]
    assert "money(" in prompts["formulas"]["balanced"]
    assert "money(" not in prompts["plain"]["balanced"]
    assert "Where text is enough" in prompts["formulas"]["balanced"]
    assert "Where text is enough" not in prompts["formulas"]["cards-first"]


def test_no_arguments_make_us_touch_a_file(tmp_path):
    secret, touched = str(tmp_path / "secret.png"), []
    # An audit hook cannot be removed, so it only listens for this path.
    sys.addaudithook(lambda event, details: event == "open" and details[0] == secret and touched.append(event))
    board = {"options": [{"kind": "image", "src": secret}] * 2}
    for arguments in (
        {"source": secret},
        {"spec": secret},
        card({"kind": "image", "src": secret}, **{"$schema": secret}),
        card(SEATS, use=[secret]),
        board,
        {"name": "ask_user_choice", "arguments": board},
    ):
        assert "doubtful-media" not in outcome(arguments)["refusal"]
    assert not touched
