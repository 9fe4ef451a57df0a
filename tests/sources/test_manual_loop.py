"""The retry loop, run as the page for agents shows it."""

import json
import re

import pytest

import dsh_lsp
from tests.cards import card, text
from tests.recorded import ROOT

GOOD = card(text("{= money(2 ** 10, '$') }"))
BAD = card(text("{= nobody }"))


@pytest.fixture(scope="module")
def write_card():
    [program] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/agents.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(program, page := {})
    return page["write_card"]


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"Here is the card:\n```json\n{GOOD}\n```",
        f"好的。\r\n\r\n```\r\n{json.dumps(json.loads(GOOD), indent=2)}\r\n```\r\n请查看。",
        f"卡片如下。{GOOD}请查看。",
        f"{GOOD}\nEnjoy!",
        f"Sure.\n```json\n{GOOD.replace('kind', 'Kind', 1)[:-1]},}}\n```",
        f"<think>{BAD}</think>{GOOD}",
        f"A draft:\n```json\n{BAD}\n```\nCorrected:\n```json\n{GOOD}\n```",
    ],
)
def test_a_good_card_costs_one_try_whatever_is_around_it(write_card, reply):
    replies = iter([reply])
    assert "$1,024.00" in dsh_lsp.run(write_card(lambda messages: next(replies), "A card, please")).text


def test_the_model_is_told_what_to_mend(write_card):
    replies, heard = iter(["Which currency?", f"Here:\n```json\n{BAD}\n```", GOOD]), []

    def ask_model(messages):
        heard.append(messages[-1]["content"])
        return next(replies)

    assert write_card(ask_model, "A card, please") is not None
    assert "no card" in heard[1]
    assert "error[unknown-name] at /controls/0/text" in heard[2]
