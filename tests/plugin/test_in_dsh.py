"""The plugin in the real DSH. Starting DSH takes seconds, so one conversation makes every call that is judged here."""

import json
import threading
from decimal import ROUND_HALF_UP, Decimal
from itertools import product
from types import SimpleNamespace

import psutil
import pytest

from tests.plugin.harness import MORTGAGE, PATIENCE, Call, backstage, card
from tests.plugin.host_arithmetic import shown

pytestmark = pytest.mark.xdist_group("plugin-in-dsh")

SEATS = {"kind": "slider", "id": "seats", "label": "Seats", "min": 1, "max": 9}
CALL_AGAIN = "call render_ui again"


def text(content, kind="text"):
    return {"kind": kind, "text": content}


def slip(content="Hello"):
    """The host refuses this, and a safe fix mends it."""
    return text(content, kind="txt")


def bold(number):
    return card(SEATS, text(f"**{{= seats }}** of {number}"), *[text("-")] * number, text("**{= seats }**"))


def literal(content):
    return {"parts": [{"k": "lit", "v": content}]}


def first_turn(got, dsh, subagent_is_done):
    got.clean = yield card(SEATS, text("{= seats * 12 } 元 😀"))
    got.pythons = dsh.pythons()
    got.mortgage = yield MORTGAGE
    got.mortgage_in_source = yield Call("render_ui", {"source": json.dumps(MORTGAGE.arguments["spec"])})
    got.repaired = yield card(slip("你好"))
    source = '{"title": "T", "controls": [{"kind": "txt", "text": "Hello"},]}'
    got.asked = yield Call("ask_with_ui", {"source": source, "ask": {"prompt": "Ready?"}})
    got.bare = yield Call("render_ui", {"title": "T", "controls": [text("Hello")]})
    got.refused = yield card({"kind": "stat", "label": "Total"}, text("{= nobody }"), slip(), text("**{= 1 }**"))
    got.newer_kind = yield card({"kind": "dial", "value": 3})
    got.newer_alias = yield card(text("Hello", kind="paragraph"))
    got.refused_by_the_host_alone = yield card(text("New", kind="badge"))
    got.parallel = yield [card(slip(f"card {number}")) for number in range(6)]
    got.warned = []
    for number in (1, 1, 2, 3):
        got.warned.append((yield bold(number)))
    yield Call("subagent", {"description": "Draw a card", "prompt": "Play subagent."})
    assert subagent_is_done.wait(PATIENCE)
    yield backstage("followUp", "Play second_turn.")


def subagent(got, is_done):
    got.in_subagent = yield card(slip("from below"), SEATS, text("**{= round(seats / 7, 1) }**"))
    is_done.set()


def second_turn(got, dsh):
    got.warned_in_parallel = yield [bold(number) for number in (1, 2, 3, 4)]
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
    got.resumed = yield card(slip("again"), SEATS, text("**{= round(seats / 7, 1) }**"))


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


def nodes(got, result):
    assert not result.is_error, result.text
    return got.programs[result.id]["nodes"]


def test_a_clean_card_gets_the_hosts_receipt_and_nothing_else(got):
    assert got.clean.text == 'Drew "T".'
    assert nodes(got, got.clean)[1]["text"]["parts"][1] == {"k": "lit", "v": " 元 😀"}
    assert got.stderr == ""


def test_a_mortgage_is_right_to_the_cent(got):
    assert got.mortgage.text == 'Drew "T".'
    payment = nodes(got, got.mortgage)[-1]["value"]
    for loan, rate, years in product((100_000, 1_250_000, 3_000_000), ("0", "0.05", "3.1", "4.35", "8"), (5, 17, 30)):
        r, n = Decimal(rate) / 1200, years * 12
        exact = loan * r / (1 - (1 + r) ** -n) if r else Decimal(loan) / n
        cents = exact.quantize(Decimal("0.01"), ROUND_HALF_UP)
        assert shown(payment, {"loan": loan, "rate": float(rate), "years": years}) == f"¥{cents:,}"


def test_source_gives_the_same_program_as_spec(got):
    assert nodes(got, got.mortgage_in_source) == nodes(got, got.mortgage)


def test_a_repair_is_stored_and_mentioned_in_a_line(got):
    assert nodes(got, got.repaired) == [{"kind": "text", "text": literal("你好")}]
    assert got.repaired.text == 'Drew "T".\nRepaired for you: write `text` at /spec/controls/0/kind.'


@pytest.mark.parametrize(("name", "call"), [("repaired", card(slip("你好"))), ("mortgage", MORTGAGE)])
def test_history_and_the_log_keep_the_call_as_it_was_written(got, name, call):
    written, call_id = call.arguments, getattr(got, name).id
    messages = [message for message in got.resumed.request["messages"] if message["role"] == "assistant"]
    assert [b["input"] for m in messages for b in m["content"] if b.get("id") == call_id] == [written]
    calls = {event["data"]["callId"]: event["data"] for event in got.events if event["type"] == "tool/call"}
    assert json.loads(calls[call_id]["arguments"]) == written


def test_an_ask_card_in_broken_source_is_repaired(got):
    assert nodes(got, got.asked) == [{"kind": "text", "text": literal("Hello")}]
    assert got.programs[got.asked.id]["ask"] == {"prompt": "Ready?"}


def test_a_spec_that_stands_for_the_arguments_is_wrapped(got):
    assert nodes(got, got.bare) == [{"kind": "text", "text": literal("Hello")}]


def test_a_refused_card_gets_every_finding_at_once(got):
    assert got.refused.is_error
    for part in ("at /spec/controls/0", "`nobody`", "help: write `text`", "warning[broken-markup]", CALL_AGAIN):
        assert part in got.refused.text
    assert got.programs[got.refused.id] is None


def test_the_host_wins_where_it_takes_what_we_would_refuse(got):
    assert nodes(got, got.newer_kind) == [{"kind": "dial", "value": 3}]
    assert nodes(got, got.newer_alias)[0]["kind"] == "paragraph"  # We would have written `text`.
    assert got.newer_kind.text == got.newer_alias.text == 'Drew "T".'


def test_the_host_wins_where_it_refuses_what_we_would_take(got):
    assert got.refused_by_the_host_alone.text == "Error: intelligent-ui: spec.controls[0].kind: unknown kind"


def test_parallel_calls_each_keep_their_own_card(got):
    texts = [nodes(got, result)[0]["text"] for result in got.parallel]
    assert texts == [literal(f"card {number}") for number in range(6)]


def test_warnings_ask_for_another_call_at_most_twice_a_turn_and_never_twice_alike(got):
    assert [CALL_AGAIN in result.text for result in got.warned] == [True, False, True, False]
    assert "warning[broken-markup] at /spec/controls/1/text" in got.warned[0].text
    assert all(nodes(got, result) for result in got.warned)


def test_the_next_turn_has_its_own_two_warnings_even_for_parallel_calls(got):
    assert sum(CALL_AGAIN in result.text for result in got.warned_in_parallel) == 2


@pytest.mark.parametrize(("name", "content"), [("in_subagent", "from below"), ("resumed", "again")])
def test_a_subagent_and_a_resumed_conversation_get_it_all(got, name, content):
    result = getattr(got, name)
    assert nodes(got, result)[0]["text"] == literal(content)
    assert shown(nodes(got, result)[2]["text"], {"seats": 9}) == "**1.3**"
    assert result.text.count("Repaired for you") == result.text.count(CALL_AGAIN) == 1
    assert "`**{= total }**`" in result.system_prompt


def test_the_hosts_settings_are_read_live(got):
    assert not got.image.is_error
    assert "error[blocked-image]" in got.blocked_image.text
    assert "`images.example`" in got.blocked_image.text


def test_the_first_prompt_has_our_section_after_the_hosts(got):
    prompt = got.clean.request["system"]
    assert (
        prompt.index("Draw cards with render_ui") < prompt.index("`money(x, symbol") < prompt.index("`**{= total }**`")
    )


def test_a_shadow_does_not_escape_a_restriction(got):
    assert "unknown tool" in got.restricted.text
    assert "render_ui" not in got.restricted.system_prompt.replace("Draw cards with render_ui", "")
    assert nodes(got, got.allowed_again)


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
