"""How the server's process lives and ends."""

import json
import subprocess
import sys

import pytest
from pygls.exceptions import JsonRpcException

from tests.cards import card, text
from tests.programs import DSH_LSP

INITIALIZE = {"id": 1, "method": "initialize", "params": {"processId": None, "capabilities": {}}}
SHUTDOWN, EXIT = {"id": 9, "method": "shutdown"}, {"method": "exit"}
FAULTY_HOVER = """
from dsh_lsp.ide import hover
from dsh_lsp.server.main import serve
hover.hover = lambda *_: print("noise") or 1 / 0
serve()
"""


def talk(*messages):
    bodies = [m if isinstance(m, bytes) else json.dumps({"jsonrpc": "2.0", **m}).encode() for m in messages]
    stream = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
    return subprocess.run([DSH_LSP, "server"], input=stream, capture_output=True, timeout=60)


@pytest.mark.parametrize(("ending", "status"), [([SHUTDOWN, EXIT], 0), ([EXIT], 1), ([], 0)])
def test_it_ends_as_the_protocol_asks_and_when_its_input_closes(ending, status):
    result = talk(INITIALIZE, *ending)
    assert (result.returncode, result.stderr) == (status, b"")


def test_a_garbled_message_does_not_end_it():
    result = talk(INITIALIZE, b"{not json", {"id": 2, "method": "textDocument/hover", "params": {}}, SHUTDOWN, EXIT)
    assert result.returncode == 0
    assert b'"id": 9' in result.stdout


def test_the_deepest_legal_program_is_sent():
    item = {"uri": "untitled:a", "languageId": "json", "version": 1, "text": card(text("{=" + "!" * 1020 + "true}"))}
    opened = {"method": "textDocument/didOpen", "params": {"textDocument": item}}
    command = {"command": "dsh-lsp.compile", "arguments": [item["uri"]]}
    result = talk(INITIALIZE, opened, {"id": 2, "method": "workspace/executeCommand", "params": command})
    assert result.stdout.count(b'"op": "!"') == 1020


async def test_a_fault_in_one_request_is_logged_and_the_server_lives_on(start):
    editor = await start(command=[sys.executable, "-c", FAULTY_HOVER])
    editor.open(card(text("{= oops }")))
    with pytest.raises(JsonRpcException):
        await editor.ask("hover", position=editor.after("oo"))
    assert await editor.codes() == ["unknown-name"]
    assert "division by zero" in editor.client.log_messages[0].message
