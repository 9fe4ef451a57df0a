"""`dsh-lsp run`."""

import json

import pytest

from tests.cards import NAME, SLIDER, ask, card, listing, text
from tests.cli.samples import MISSPELT, THREE_REPLIES

FORM = ask(SLIDER, NAME.replace("}", ', "required": true}'), text("Twice is {= n * 2 }"))
QUESTIONS = '{"questions": [{"id": "db", "question": "Which?", "options": [{"label": "SQLite"}, {"label": "Redis"}]}]}'


def test_a_required_field_blocks_the_submit(dsh):
    result = dsh("run", "-", stdin=FORM)
    assert result.status == 0
    assert "Twice is 6" in result.out
    assert result.out.endswith("Blocked until these are filled in: name\n")
    outcome = dsh("run", "-", "--format", "json", stdin=FORM).json
    assert (outcome["blocked"], outcome["message"]) == (["name"], None)


def test_values_and_the_note_reach_the_card_and_the_message(dsh):
    words = ("run", "-", "--set", "n=5", "--set", "name=李=雷", "--note", "soon")
    outcome = dsh(*words, "--format", "json", stdin=FORM).json
    assert (outcome["blocked"], outcome["values"]) == ([], {"n": 5, "name": "李=雷"})
    assert "Twice is 10" in outcome["text"]
    assert "李=雷" in outcome["message"]
    assert "soon" in outcome["message"]
    assert dsh(*words, stdin=FORM).out.endswith(f"Sends:\n{outcome['message']}\n")


def test_a_row_of_a_list_is_set_by_its_index(dsh):
    outcome = dsh("run", "-", "--set", "n[1]=7", "--format", "json", stdin=ask(listing(SLIDER))).json
    assert outcome["values"] == {"n[0]": 3, "n[1]": 7}


@pytest.mark.parametrize(
    ("kind", "step", "value", "reachable"),
    [
        ("slider", 3, 7, True),
        ("slider", 3, 6, False),
        ("slider", 0.1, 1.3, True),
        ("slider", 0.1, 1.35, False),
        ("slider", 3, 5, True),  # It starts there.
        ("slider", 3, 11, False),
        ("stepper", 3, 11, True),
        ("stepper", 3, 6, False),
        ("number", 3, 6, True),
    ],
)
def test_a_value_between_two_steps_is_refused(dsh, kind, step, value, reachable):
    control = {"kind": kind, "id": "n", "label": "N", "min": 1, "max": 11, "step": step, "initial": 5}
    result = dsh("run", "-", "--set", f"n={value}", stdin=ask(json.dumps(control)))
    refusal = f"error: `n` moves from 1 in steps of {step}, so it cannot be {value}\n"
    assert (result.status, result.err) == ((0, "") if reachable else (2, refusal))


def test_a_pick_sends_its_reply(dsh):
    assert dsh("run", "-", "--pick", "2", stdin=THREE_REPLIES).out == "1. Yes\n2. No\n3. Later\n\nSends:\nNo\n"


def test_answers_send_their_notes(dsh):
    answers = '{"db": {"selected": ["Redis"], "notes": {"Redis": "it is there"}}}'
    outcome = dsh("run", "-", "--answers", answers, "--format", "json", stdin=QUESTIONS).json
    expected = {"answers": [{"id": "db", "selected": ["Redis"], "custom": "it is there"}]}
    assert outcome["answer"] == json.loads(outcome["message"]) == expected


def test_a_cards_text_cannot_steer_the_terminal(dsh):
    assert "a\\u001b[2Jb" in dsh("run", "-", stdin=card(text("a\\u001b[2Jb"))).out


def test_a_payload_with_errors_does_not_run(dsh):
    dsh.write({"a.json": MISSPELT})
    result = dsh("run", "a.json")
    assert result[:2] == (1, "")
    assert "--> a.json:1:" in result.err


@pytest.mark.parametrize(
    ("source", "words", "message"),
    [
        (FORM, "--set name", "--set takes ID=VALUE"),
        (FORM, "--set nmae=x", "`name`"),
        (FORM, "--set n=11", "10"),
        (FORM, "--pick 1", "not `pick`"),
        (THREE_REPLIES, "--pick 0", "pick one from 1 to 3"),
        (QUESTIONS, "--answers {db}", "--answers is not valid JSON"),
        (QUESTIONS, "--answers []", "--answers must be a JSON object"),
        (FORM, "--stdin-filename a.md", "`run` takes a JSON file"),
    ],
    ids=lambda value: value[:20],
)
def test_an_action_that_the_reader_could_not_take_is_an_error(dsh, source, words, message):
    result = dsh("run", "-", *words.split(), stdin=source)
    assert result[:2] == (2, "")
    assert result.err.startswith("error: ")
    assert message in result.err
