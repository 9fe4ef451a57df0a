"""Typing in a table that 300 cards use, beside VS Code's JSON server, and beside a server of ours without them."""

import re
from contextlib import ExitStack
from statistics import median

from benchmarks.client import Buffer
from benchmarks.editing import EDITS, PEER, WARM_UP, seconds_and_answers
from benchmarks.report import Row
from tests.recorded import ROOT

SKILL = ROOT / "examples/skills/take-home-pay"
USERS, OPEN_USERS = 300, 10
ALLOWANCE = re.compile(r'(?<="allowance": )\d+')


def table(servers, folder):
    """As in VS Code, some cards are open, and a request for the findings of the closed ones is always under way."""
    text, card = ((SKILL / name).read_text(encoding="utf-8") for name in ("tax.dshx.json", "cards/pay.dshx.json"))
    (folder / "cards").mkdir(parents=True)
    (path := folder / "tax.dshx.json").write_text(text, encoding="utf-8")
    users = [folder / "cards" / f"{number}.dshx.json" for number in range(USERS)]
    for user in users:
        user.write_text(card, encoding="utf-8")
    with ExitStack() as stack:
        clients = ours, peer, _ = [stack.enter_context(server()) for server in (*servers, servers[0])]
        added = [{"uri": folder.as_uri(), "name": folder.name}]
        ours.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": []}})
        for client in (ours, peer):
            for user in users[:OPEN_USERS]:
                Buffer(client, user.as_uri(), card).diagnostics()
        buffers = [Buffer(client, path.as_uri(), text) for client in clients]
        rounds, asked = [], None
        for turn in range(WARM_UP + EDITS):
            if asked is None or ours.unawaited.pop(asked, None):
                ours.notify("workspace/diagnostic", {"previousResultIds": []}, id=(asked := next(ours.ids)))
            rounds.append([keystroke(buffer, 6000 + turn) for buffer in buffers])
        reports = ours.request("workspace/diagnostic", {"previousResultIds": []})["items"]
    failing = [report for report in reports if any(found["code"] == "failed-test" for found in report["items"])]
    assert len(failing) == USERS, "every card's tests must notice the new allowance"
    used, in_peer, unused = (1000 * median(each) for each in zip(*rounds[WARM_UP:], strict=True))
    work = f"A whole keystroke in a table that {USERS} cards use"
    yield Row(work, "the table alone", used, unused, "ms", 1.5)
    yield Row(work, PEER, used, in_peer, "ms", 5.0)  # The limit of a card with lists and loops, which the table has.


def keystroke(buffer, allowance):
    change = buffer.change(*ALLOWANCE.search(buffer.text).span(), str(allowance))
    took, _ = seconds_and_answers(buffer, change)
    return took
