"""Servers for the tests. Starting one takes a second, so tests that need no particular client share two."""

from contextlib import ExitStack, closing, contextmanager

import pytest

from tests.server.editor import Connection, Editor

PUSHED_TO = {
    "textDocument": {
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor", "source"]}}
        },
        "completion": {"completionItem": {"snippetSupport": True, "documentationFormat": ["markdown"]}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    },
    "window": {"showDocument": {"support": True}},
}
PULLING = {
    "textDocument": {"diagnostic": {}},
    "workspace": {"diagnostics": {"refreshSupport": True}},
    "experimental": {"dshProgramStatus": True, "dshCommands": True},
}


@pytest.fixture
def start(tmp_path):
    """Starts a server for this test alone."""
    with ExitStack() as stack:

        def start(capabilities=None, *command, **params):
            connection = stack.enter_context(closing(Connection(*command)))
            connection.initialize(capabilities or {}, **{"rootUri": tmp_path.as_uri()} | params)
            return Editor(connection, tmp_path)

        yield start


@pytest.fixture(scope="session")
def shared_connections():
    with closing(Connection()) as pushed_to, closing(Connection()) as pulling:
        pushed_to.initialize(PUSHED_TO, rootUri=None)
        pulling.initialize(PULLING, rootUri=None)
        yield pushed_to, pulling


@contextmanager
def visiting(connection, folder):
    """The server works in this folder for one test, and is left as it was found."""
    editor, folders = Editor(connection, folder), [{"uri": folder.as_uri(), "name": folder.name}]
    editor.notify("workspace/didChangeWorkspaceFolders", event={"added": folders, "removed": []})
    editor.settle()
    editor.heard.clear()
    yield editor
    for uri in editor.opened:
        editor.notify("textDocument/didClose", textDocument={"uri": uri})
    editor.notify("workspace/didChangeConfiguration", settings={})
    editor.notify("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": folders})
    editor.settle()
    assert editor.heard["window/logMessage"] == []


@pytest.fixture
def editor(shared_connections, tmp_path):
    with visiting(shared_connections[0], tmp_path) as editor:
        yield editor


@pytest.fixture
def pulling(shared_connections, tmp_path):
    """A client that pulls diagnostics, as VS Code does."""
    with visiting(shared_connections[1], tmp_path) as editor:
        yield editor
