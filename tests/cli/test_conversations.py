"""From the home of DSH to the card that went wrong."""

import json
import os

import pytest

from tests.cards import card, text
from tests.cli.samples import CLEAN, LOG_HEADER, UNFIXABLE, call_event
from tests.recorded import FAULTS

WITH_FORMULA = card(text("{= round(10 / 3, 1) }"))
PROGRAM = {"v": 7, "kind": "deliver", "title": "工资", "nodes": [{"kind": "divider"}]}
FILLER = '{"type": "step/start"}\n' * 300


def event(kind, **data):
    return json.dumps({"type": kind, "data": data}) + "\n"


def call(call_id, spec):
    return call_event(call_id, "render_ui", f'{{"spec": {spec}}}')


def result(call_id, meta=None):
    message = {"source": {"callId": call_id}, "isError": meta is None}
    return event("tool/result", message=message, **({"meta": meta} if meta else {}))


def declaration(*parameters):
    tool = {"name": "render_ui", "parameters": {"properties": {name: {"type": "string"} for name in parameters}}}
    return event("request/header", header={"tools": [tool]})


@pytest.fixture
def home(dsh):
    timed = json.dumps(json.loads(call("old", UNFIXABLE.replace('"T"', '"房贷"'))) | {"time": 1798215067493}) + "\n"
    logs = {
        "first": timed,
        "second": call("a", CLEAN.replace("你好", "early")) + call("b", CLEAN.replace("你好", "late")),
        "third": call_event("c", "bash", "{}"),
    }
    for age, (name, events) in enumerate(logs.items(), 1):
        dsh.write({f".dsh/sessions/project/{name}/session.v4.jsonl": LOG_HEADER + events})
        os.utime(dsh.folder / f".dsh/sessions/project/{name}/session.v4.jsonl", (age, age))
    dsh.write({".dsh/.gitignore": "sessions/\n"})
    return {"HOME": str(dsh.folder), "USERPROFILE": str(dsh.folder), "TZ": "CST-8"}


@pytest.mark.parametrize("folder", ["~/.dsh", ".dsh/sessions/project/first"])
def test_a_finding_names_the_card_and_the_time(dsh, home, folder):
    assert dsh("check", folder, "--format", "concise", env=home).out.endswith(
        ' ("房贷", 2026-12-26 00:11) (call old)\n'
    )
    (found,) = dsh("check", folder, "--format", "json", env=home).json
    assert (found["title"], found["time"]) == ("房贷", "2026-12-26T00:11:07+08:00")


def test_preview_takes_the_latest_conversation_with_a_card_or_with_the_call(dsh, home):
    assert "second" in dsh("preview", "~/.dsh", "--html", "-", env=home).err
    assert "first" in dsh("preview", ".dsh", "--payload", "old", "--html", "-").err
    assert "first" in dsh("preview", ".dsh/sessions/project/first", "--html", "-").err
    assert dsh("preview", ".dsh", "--payload", "z") == (2, "", "error: no conversation in .dsh has the call `z`\n")
    assert "no conversation in it has a card" in dsh("preview", ".dsh/sessions/project/third").err


def test_payload_takes_a_call_id(dsh, home):
    log = ".dsh/sessions/project/second/session.v4.jsonl"
    assert "late" in dsh("run", log, "--payload", "b").out
    assert "early" in dsh("run", ".dsh", "--payload", "a").out
    assert dsh("compile", log, "--payload", "b") == dsh("compile", log, "--payload", "2")
    assert "has no call `z`" in dsh("run", log, "--payload", "z").err


def test_a_card_with_formulas_that_was_drawn_is_clean(dsh):
    assert dsh.findings(FAULTS / "files/plugin-session.v4.jsonl") == []


@pytest.mark.parametrize(
    ("before", "outcome", "is_ours"),
    [
        ("", FILLER + result("a", PROGRAM), True),
        ("", result("a", PROGRAM | {"v": "dshx-1"}), True),
        (declaration("spec", "source", "card") + FILLER, result("a"), True),
        (event("system/message", text="## Formulas in render_ui and ask_with_ui") + FILLER, result("a"), True),
        (declaration("spec", "source"), result("a"), False),
        (event("user/message", text="## Formulas in render_ui and ask_with_ui"), result("a"), False),
        ("", result("other", PROGRAM), False),
        ("", result("a") + call("a", CLEAN) + result("a", PROGRAM), False),
    ],
    ids=range(8),
)
def test_formulas_are_a_mistake_only_without_our_plugin(dsh, before, outcome, is_ours):
    dsh.write({"session.jsonl": LOG_HEADER + before + call("a", WITH_FORMULA) + outcome})
    assert dsh("check").status == (0 if is_ours else 1)


def test_a_stored_card_is_no_mistake_and_has_the_program_that_was_drawn(dsh):
    calls = [call_event(id, "render_ui", '{"card": "pay", "state": {"salary": 1}}') for id in ("refused", "drawn")]
    drawn = result("drawn", PROGRAM | {"dshLsp": {"card": "pay"}})
    dsh.write({"session.jsonl": LOG_HEADER + calls[0] + result("refused") + calls[1] + drawn})
    assert dsh("check") == (0, "", "Checked 1 file: no findings.\n")
    assert dsh("compile", "session.jsonl", "--payload", "drawn").json == PROGRAM
    assert json.dumps("工资") in dsh("preview", "session.jsonl", "--html", "-").out
    assert "only the program" in dsh("run", "session.jsonl", "--payload", "drawn").err
