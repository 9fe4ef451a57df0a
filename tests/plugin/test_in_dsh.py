"""In the real DSH, headless and beside the card plugin. A start takes seconds, so one conversation makes every call."""

import json
import threading
from types import SimpleNamespace

import psutil
import pytest

import dsh_lsp
from dsh_lsp.plugin.prompt import instructions
from tests.plugin.harness import PATIENCE
from tests.plugin.scripted_model import MORTGAGE, SEATS, Call, backstage, card, question

pytestmark = pytest.mark.xdist_group("plugin-in-dsh")

CALL_AGAIN = "call render_ui again"
OUR_PROMPT = instructions(formulas=True)


def text(content, kind="text"):
    return {"kind": kind, "text": content}


def slip(content="Hello"):
    """The host refuses this, and a safe fix mends it."""
    return text(content, kind="txt")


def flawed(number):
    """Gets a warning that differs with the number."""
    return card(SEATS, *[text("-")] * number, text("{seats}"), title=f"Card {number}")


def first_turn(got, dsh, subagent_is_done):
    got.clean = yield card(SEATS, text("{= seats * 12 } 元 😀"))
    got.pythons = dsh.pythons()
    got.mortgage = yield MORTGAGE
    got.mortgage_in_source = yield Call("render_ui", {"source": json.dumps(MORTGAGE.arguments["spec"])})
    got.repaired = yield card(slip("你好"))
    source = '{"title": "T", "controls": [{"kind": "txt", "text": "Hello"},]}'
    got.asked = yield Call("ask_with_ui", {"source": source, "ask": {"prompt": "Ready?"}})
    got.bare = yield Call("render_ui", {"title": "T", "controls": [text("Hello")]})
    got.refused = yield card({"kind": "stat", "label": "Total"}, text("{= nobody }"), slip(), SEATS, text("{seats}"))
    got.with_blanks = yield Call("render_ui", card(text("Hello")).arguments | {"source": "", "card": None, "state": {}})
    got.parallel = yield [card(slip(f"card {number}")) for number in range(6)]
    got.warned = []
    for number in (1, 1, 2, 3):
        got.warned.append((yield flawed(number)))
    yield Call("subagent", {"description": "Draw a card", "prompt": "Play subagent."})
    assert subagent_is_done.wait(PATIENCE)
    yield backstage("followUp", "Play second_turn.")


def subagent(got, is_done):
    got.in_subagent = yield card(slip("from below"), SEATS, text("{= round(seats / 7, 1) } of {seats}"))
    is_done.set()


def second_turn(got, dsh):
    got.warned_in_parallel = yield [flawed(number) for number in (1, 2, 3, 4)]
    image = card({"kind": "image", "src": "https://other.example/a.png"})
    got.image = yield image
    yield backstage("configure", {"imageHosts": [" Images.Example "]})
    got.blocked_image = yield image
    yield backstage("restrict", {"deny": ["render_ui", "ask_with_ui"]})
    got.restricted = yield card(slip())
    yield backstage("undo")
    got.allowed_again = yield card(slip())
    yield backstage("useAnotherPlugin")
    got.other_plugin = yield card(slip())
    got.last_pythons = dsh.pythons()


def resumed(got):
    got.resumed = yield card(slip("again"), SEATS, text("{= round(seats / 7, 1) } of {seats}"))


@pytest.fixture(scope="module")
def got(new_dsh):
    got, dsh, subagent_is_done = SimpleNamespace(), new_dsh(), threading.Event()
    dsh.install()
    # The working folder is whatever project the user has open.
    (dsh.project / "dsh_lsp.py").write_text("raise SystemExit")
    got.stderr = dsh.run(
        first_turn=first_turn(got, dsh, subagent_is_done),
        subagent=subagent(got, subagent_is_done),
        second_turn=second_turn(got, dsh),
    )
    [session] = [log[0]["id"] for log in dsh.logs() if "parentSession" not in log[0]]
    dsh.run("--session-id", session, resumed=resumed(got))
    got.programs = dsh.stored_programs()
    got.events = [event for log in dsh.logs() for event in log]
    return got


def stored(got, result):
    assert not result.is_error, result.text
    return {key: value for key, value in got.programs[result.id].items() if key != "dshLsp"}


def program_of(call):
    return dsh_lsp.compile(call.arguments, formulas=True).program


def test_a_clean_card_gets_a_receipt_and_nothing_else(got):
    assert got.clean.text == 'Drew "T".'
    assert stored(got, got.clean) == program_of(card(SEATS, text("{= seats * 12 } 元 😀")))
    assert got.stderr == ""


def test_spec_and_source_store_the_program_that_compile_gives(got):
    assert stored(got, got.mortgage) == stored(got, got.mortgage_in_source) == program_of(MORTGAGE)


def test_a_repair_is_stored_and_mentioned_in_a_line(got):
    assert stored(got, got.repaired) == program_of(card(text("你好")))
    assert got.repaired.text == 'Drew "T".\nRepaired for you: write `text` at /spec/controls/0/kind.'


@pytest.mark.parametrize(("name", "call"), [("repaired", card(slip("你好"))), ("mortgage", MORTGAGE)])
def test_history_and_the_log_keep_the_call_as_it_was_written(got, name, call):
    written, call_id = call.arguments, getattr(got, name).id
    messages = [message for message in got.resumed.request["messages"] if message["role"] == "assistant"]
    assert [b["input"] for m in messages for b in m["content"] if b.get("id") == call_id] == [written]
    calls = {event["data"]["callId"]: event["data"] for event in got.events if event["type"] == "tool/call"}
    assert json.loads(calls[call_id]["arguments"]) == written


def test_an_ask_card_in_broken_source_is_repaired(got):
    assert stored(got, got.asked) == program_of(question("Ready?", text("Hello")))
    assert "End your turn" in got.asked.text


@pytest.mark.parametrize("name", ["bare", "with_blanks"])
def test_a_spec_in_place_of_the_arguments_or_beside_blank_ones_is_drawn(got, name):
    assert stored(got, getattr(got, name)) == program_of(card(text("Hello")))


def test_a_refused_card_gets_every_finding_at_once(got):
    assert got.refused.is_error
    for part in ("at /spec/controls/0", "`nobody`", "help: write `text`", "warning[wrong-delimiter]", CALL_AGAIN):
        assert part in got.refused.text
    assert got.programs[got.refused.id] is None


def test_parallel_calls_each_keep_their_own_card(got):
    assert [stored(got, result) for result in got.parallel] == [program_of(card(text(f"card {n}"))) for n in range(6)]


def test_warnings_ask_for_another_call_at_most_twice_a_turn_and_never_twice_alike(got):
    assert [CALL_AGAIN in result.text for result in got.warned] == [True, False, True, False]
    assert "warning[wrong-delimiter] at /spec/controls/2/text" in got.warned[0].text


def test_a_card_replaces_the_draft_that_has_its_title_or_else_its_controls(got):
    replaced = [got.programs[result.id]["dshLsp"].get("replaces") for result in got.warned]
    assert replaced == [None, got.warned[0].id, None, got.warned[2].id]


def test_the_next_turn_has_its_own_two_warnings_and_parallel_calls_replace_nothing(got):
    assert sum(CALL_AGAIN in result.text for result in got.warned_in_parallel) == 2
    assert not any("replaces" in got.programs[result.id]["dshLsp"] for result in got.warned_in_parallel)


@pytest.mark.parametrize(("name", "content"), [("in_subagent", "from below"), ("resumed", "again")])
def test_a_subagent_and_a_resumed_conversation_get_it_all(got, name, content):
    result = getattr(got, name)
    assert stored(got, result) == program_of(card(text(content), SEATS, text("{= round(seats / 7, 1) } of {seats}")))
    assert result.text.count("Repaired for you") == result.text.count(CALL_AGAIN) == 1
    assert ("only in your own view" in result.text) == (name == "in_subagent")
    assert OUR_PROMPT in result.system_prompt


def test_the_card_plugins_settings_are_read_live(got):
    assert not got.image.is_error
    assert "error[blocked-image]" in got.blocked_image.text
    assert "`images.example`" in got.blocked_image.text


def test_the_first_prompt_has_our_section_in_place_of_the_card_plugins(got):
    assert OUR_PROMPT in got.clean.request["system"]
    assert "Draw cards with render_ui" not in got.clean.request["system"]


def test_our_tools_do_not_escape_a_restriction(got):
    assert "unknown tool" in got.restricted.text
    assert OUR_PROMPT not in got.restricted.system_prompt
    assert "Repaired" in got.allowed_again.text


def test_without_a_browser_or_the_card_plugin_nothing_is_offered_or_started(new_dsh):
    def alone():
        result = yield card(text("Hello"))
        assert "unknown tool" in result.text
        assert "render_ui" not in result.tools | set(result.system_prompt.split("`"))
        assert not dsh.pythons()

    (dsh := new_dsh()).install()
    dsh.run(has_card_plugin=False, alone=alone())


def test_another_plugins_tool_is_left_alone(got):
    assert json.loads(got.other_plugin.text) == card(slip()).arguments
    assert "{=" not in got.other_plugin.system_prompt


def test_one_child_serves_every_agent_and_ends_with_dsh(got):
    [child] = got.pythons
    assert got.last_pythons == [child]
    assert not _is_running(child)  # It has had all of the second run in which to end.


def _is_running(process):
    """Where nothing collects orphans, as in a container, one that has ended stays listed."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
