"""A client for the installed `dsh-lsp server`, over real stdio."""

import pytest
from lsprotocol import converters, types
from pytest_lsp import ClientServerConfig

from tests.programs import DSH_LSP

CONVERTER = converters.get_converter()
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    """Speaks plain JSON, and has one document in front."""

    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.uri, self.text, self.version = None, "", 0

    async def initialize(self, capabilities, **params):
        params = {"processId": None, "rootUri": self.folder.as_uri(), "capabilities": capabilities} | params
        self.offers = (
            await self.client.initialize_session(CONVERTER.structure(params, types.InitializeParams))
        ).capabilities

    def notify(self, method, **params):
        self.client.protocol.notify(method, CONVERTER.structure(params, types.METHOD_TO_TYPES[method][2]))

    async def request(self, method, **params):
        params = CONVERTER.structure(params, types.METHOD_TO_TYPES[method][2])
        return CONVERTER.unstructure(await self.client.protocol.send_request_async(method, params))

    async def ask(self, feature, **params):
        return await self.request(f"textDocument/{feature}", textDocument={"uri": self.uri}, **params)

    async def command(self, name, *arguments):
        params = types.ExecuteCommandParams(name, list(arguments))
        return await self.client.workspace_execute_command_async(params)

    def open(self, text, name="card.dsh.json", *, uri=None, language="json"):
        self.uri, self.text = uri or (self.folder / name).as_uri(), text
        self.notify(
            "textDocument/didOpen", textDocument={"uri": self.uri, "languageId": language, "version": 0, "text": text}
        )

    def replace(self, old, new):
        """An incremental change."""
        change = {"range": self.range_of(old), "text": new}
        self.text, self.version = self.text.replace(old, new, 1), self.version + 1
        self.notify(
            "textDocument/didChange", textDocument={"uri": self.uri, "version": self.version}, contentChanges=[change]
        )

    async def save(self):
        self.notify("textDocument/didSave", textDocument={"uri": self.uri})
        await self.settle()

    async def settle(self):
        """Messages are handled in turn, so a reply means that all before it is done; twice, if the server asks back."""
        for _ in range(2):
            await self.ask("documentSymbol")

    async def pushed(self):
        await self.settle()
        return CONVERTER.unstructure(self.client.diagnostics.get(self.uri))

    async def codes(self):
        return [found["code"] for found in await self.pushed()]

    def position(self, offset):
        codec, unit = CODECS[self.offers.position_encoding]
        *above, line = self.text[:offset].split("\n")
        return {"line": len(above), "character": len(line.encode(codec)) // unit}

    def range_of(self, text):
        start = self.text.index(text)
        return {"start": self.position(start), "end": self.position(start + len(text))}

    def after(self, text):
        return self.range_of(text)["end"]

    def offset(self, position):
        return next(offset for offset in range(len(self.text) + 1) if self.position(offset) == position)

    def marked(self, found):
        return self.text[self.offset(found["range"]["start"]) : self.offset(found["range"]["end"])]

    def edited(self, edits):
        text = self.text
        for edit in sorted(edits, key=lambda edit: -self.offset(edit["range"]["start"])):
            text = (
                text[: self.offset(edit["range"]["start"])]
                + edit["newText"]
                + text[self.offset(edit["range"]["end"]) :]
            )
        return text


@pytest.fixture
async def start(tmp_path):
    clients = []

    async def start(capabilities=None, *, command=(DSH_LSP, "server", "--stdio"), **params):
        clients.append(client := await ClientServerConfig(list(command)).start())
        editor = Editor(client, tmp_path)
        await editor.initialize(capabilities or {}, **params)
        return editor

    yield start
    for client in clients:
        await client.shutdown_session()
        await client.stop()


@pytest.fixture
async def editor(start):
    return await start()
