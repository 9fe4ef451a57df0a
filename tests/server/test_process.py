"""How the server's process lives and ends."""

import ast
import io
import subprocess
import sys
from pathlib import Path

import pytest

import dsh_lsp
from tests.cards import card, text
from tests.programs import DSH_LSP
from tests.server.editor import PATIENCE, Connection, Refused, framed, messages_in

INITIALIZE = {"id": 1, "method": "initialize", "params": {"processId": None, "capabilities": {}}}
SHUTDOWN, EXIT = {"id": 9, "method": "shutdown"}, {"method": "exit"}
FAULTY_HOVER = """
from dsh_lsp.ide import hover
from dsh_lsp.server.main import serve
hover.hover = lambda *_: print("noise") or 1 / 0
serve()
"""


UNSENDABLE_HOVER = """
from dsh_lsp.server import main
main.FEATURES["textDocument/hover"] = lambda *_: {1, 2}
main.serve()
"""


def talk(*messages):
    return subprocess.run([DSH_LSP, "server"], input=b"".join(map(framed, messages)), capture_output=True, timeout=60)


def outcomes(*messages):
    """The id of each reply, with its error code or None."""
    replies = [each for each in messages_in(io.BytesIO(talk(*messages).stdout)) if "method" not in each]
    assert all(("result" in reply) != ("error" in reply) for reply in replies)
    return [(reply["id"], reply.get("error", {}).get("code")) for reply in replies]


def hover(request_id, **params):
    good = {"textDocument": {"uri": "untitled:a"}, "position": {"line": 0, "character": 0}}
    return {"id": request_id, "method": "textDocument/hover", "params": good | params}


@pytest.mark.parametrize(("ending", "status"), [([SHUTDOWN, EXIT], 0), ([EXIT], 1), ([], 0)])
def test_it_ends_as_the_protocol_asks_and_when_its_input_closes(ending, status):
    result = talk(INITIALIZE, *ending)
    assert (result.returncode, result.stderr) == (status, b"")


def test_it_ends_with_the_clients_process():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as client:
        connection = Connection([DSH_LSP, "server", f"--clientProcessId={client.pid}"])
        connection.initialize({})
        client.communicate(b"\n")
    with connection.process.stdin:
        assert connection.process.wait(PATIENCE) == 0


def test_every_request_gets_the_reply_that_the_protocol_names():
    conversation = [
        (hover("early"), -32002),
        ({"id": 0, "method": "initialize", "params": {"capabilities": 1}}, -32602),
        (INITIALIZE, None),
        (INITIALIZE | {"id": 2}, -32600),
        (hover(3), None),
        (hover(4, position="here"), -32602),
        (hover(5, position={"line": -1, "character": 0}), -32602),
        (hover(6, textDocument={"uri": None}), -32602),
        ({"id": 7, "method": "textDocument/hover"}, -32602),
        ({"id": 8, "method": "textDocument/hover", "params": [1]}, -32602),
        ({"id": 10, "method": "textDocument/moniker", "params": 1}, -32601),
        ({"id": 11, "method": "$/unknown"}, -32601),
        ({"id": 12, "method": "textDocument/didSave", "params": {}}, -32601),
        ({"id": 13, "method": "workspace/executeCommand", "params": {"command": "unknown"}}, -32602),
        ({"id": 14, "method": "workspace/executeCommand", "params": {"command": "dsh-lsp.compile"}}, -32803),
        ({"id": 15, "method": "workspace/executeCommand", "params": {"command": "dsh-lsp.applyEdits"}}, -32803),
        ({"id": 16, "method": 1}, -32600),
        ({"id": 17}, -32600),
        (hover(18) | {"jsonrpc": "1.0"}, -32600),
        (SHUTDOWN, None),
        (hover("late"), -32600),
    ]
    assert outcomes(*(message for message, _ in conversation)) == [(asked["id"], code) for asked, code in conversation]


def test_a_garbled_message_does_not_end_it():
    notifications = [{"method": method, "params": 1} for method in ("textDocument/didOpen", "$/cancelRequest", "x")]
    garbled = [b"{not json", b"", b"\xff", b"[]", hover([1]), *notifications, {"id": "unasked", "result": 1}]
    assert outcomes(INITIALIZE, *garbled, SHUTDOWN, EXIT) == [
        (1, None),
        *[(None, -32700)] * 3,
        *[(None, -32600)] * 2,
        (9, None),
    ]


def test_a_request_that_is_cancelled_while_it_waits_is_dropped(editor):
    editor.open(card(*[text(f"{{= {number} + 1 }}") for number in range(100)]))  # It keeps the server busy.
    cancel = {"method": "$/cancelRequest", "params": {"id": "dropped"}}
    editor.connection.send(hover("first", textDocument={"uri": editor.uri}), hover("dropped"), cancel, hover("kept"))
    with pytest.raises(Refused) as refusal:
        editor.connection.reply_to("dropped")
    assert refusal.value.code == -32800
    assert editor.connection.reply_to("kept") is None


def test_the_deepest_legal_program_is_sent():
    item = {"uri": "untitled:a", "languageId": "json", "version": 1, "text": card(text("{=" + "!" * 1020 + "true}"))}
    opened = {"method": "textDocument/didOpen", "params": {"textDocument": item}}
    command = {"command": "dsh-lsp.compile", "arguments": [item["uri"]]}
    result = talk(INITIALIZE, opened, {"id": 2, "method": "workspace/executeCommand", "params": command})
    assert result.stdout.count(b'"op": "!"') == 1020


def test_a_fault_in_one_request_is_logged_and_the_server_lives_on(start):
    editor = start({}, [sys.executable, "-c", FAULTY_HOVER])
    editor.open(card(text("{= oops }")))
    with pytest.raises(Refused):
        editor.ask("hover", position=editor.after("oo"))
    assert editor.codes() == ["unknown-name"]
    assert "division by zero" in editor.heard["window/logMessage"][0]["message"]


def test_a_result_that_cannot_be_sent_still_gets_a_reply(start):
    editor = start({}, [sys.executable, "-c", UNSENDABLE_HOVER])
    editor.open(card(text("Hello")))
    with pytest.raises(Refused) as refusal:
        editor.ask("hover", position=editor.after("He"))
    assert refusal.value.code == -32603


def test_no_private_name_of_pygls_is_used_or_overridden():
    from pygls.lsp.server import LanguageServer

    server = LanguageServer("plain", "0")
    private = {name for name in dir(server) + dir(server.protocol) if name.startswith("_") and name[1] != "_"}
    for path in Path(dsh_lsp.__file__).with_name("server").glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        assert not private & {getattr(node, "attr", None) or getattr(node, "name", None) for node in nodes}, path.name
