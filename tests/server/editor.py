"""A client for the installed `dsh-lsp server`, over real stdio."""

import json
import subprocess
import threading
from collections import defaultdict
from itertools import count
from queue import SimpleQueue

from tests.programs import DSH_LSP

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
PATIENCE = 30  # Seconds. Only a test that fails waits this long.


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def messages_in(stream):
    while header := stream.readline():
        while stream.readline().strip():
            pass
        yield json.loads(stream.read(int(header.partition(b":")[2])))


class Connection:
    """`heard` has the params of the server's own requests and notifications, by method."""

    def __init__(self, command=(DSH_LSP, "server", "--stdio")):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.heard, self.replies, self.configuration = defaultdict(list), {}, None
        self.ids, self._incoming = count(1), SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as stream:
            for message in messages_in(stream):
                self._incoming.put(message)
        self._incoming.put(None)

    def send(self, *messages):
        """In one write, so that they are all queued by the time that the server looks."""
        self.process.stdin.write(b"".join(map(framed, messages)))
        self.process.stdin.flush()

    def wait_until(self, condition):
        while not condition():
            message = self._incoming.get(timeout=PATIENCE)
            assert message, "the server has ended"
            if "method" not in message:
                self.replies[message["id"]] = message
                continue
            self.heard[message["method"]].append(message.get("params"))
            if "id" in message:
                result = [self.configuration] if message["method"] == "workspace/configuration" else None
                self.send({"id": message["id"], "result": result})

    def reply_to(self, asked):
        self.wait_until(lambda: asked in self.replies)
        if "error" in (reply := self.replies.pop(asked)):
            raise Refused(reply["error"])
        return reply["result"]

    def notify(self, method, **params):
        self.send({"method": method, "params": params})

    def request(self, method, **params):
        self.send({"id": (asked := next(self.ids)), "method": method, "params": params})
        return self.reply_to(asked)

    def initialize(self, capabilities, **params):
        self.offers = self.request("initialize", processId=None, capabilities=capabilities, **params)["capabilities"]
        self.notify("initialized")

    def close(self):
        self.request("shutdown")
        self.notify("exit")
        self.process.stdin.close()
        assert self.process.wait(PATIENCE) == 0


class Editor:
    """It has one document in front."""

    def __init__(self, connection, folder):
        self.connection, self.folder = connection, folder
        self.notify, self.request, self.heard = connection.notify, connection.request, connection.heard
        self.offers = connection.offers
        self.uri, self.text, self.version, self.opened = None, "", 0, []

    @property
    def told(self):
        return [params["message"] for params in self.heard["window/showMessage"]]

    def ask(self, feature, **params):
        return self.request(f"textDocument/{feature}", textDocument={"uri": self.uri}, **params)

    def command(self, name, *arguments):
        return self.request("workspace/executeCommand", command=name, arguments=arguments)

    def actions(self, marked, *only):
        return self.ask("codeAction", range=self.range_of(marked), context={"diagnostics": [], "only": only or None})

    def open(self, text, name="card.dsh.json", *, uri=None, language="json"):
        self.uri, self.text, self.version = uri or (self.folder / name).as_uri(), text, 0
        self.opened.append(self.uri)
        item = {"uri": self.uri, "languageId": language, "version": 0, "text": text}
        self.notify("textDocument/didOpen", textDocument=item)

    def close(self):
        self.notify("textDocument/didClose", textDocument={"uri": self.uri})

    def change(self, old, new):
        """The message for an incremental change."""
        change = {"range": self.range_of(old), "text": new}
        self.text, self.version = self.text.replace(old, new, 1), self.version + 1
        params = {"textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": [change]}
        return {"method": "textDocument/didChange", "params": params}

    def replace(self, old, new):
        self.connection.send(self.change(old, new))

    def save(self):
        self.notify("textDocument/didSave", textDocument={"uri": self.uri})
        self.settle()

    def settle(self):
        """A reply means that all before it is done. Twice, since the server may have asked something back."""
        for _ in range(2):
            self.request("textDocument/documentSymbol", textDocument={"uri": self.uri or "untitled:none"})

    def pushed(self):
        """The latest diagnostics that were pushed, or None if there were none."""
        self.settle()
        published = reversed(self.heard["textDocument/publishDiagnostics"])
        return next((params["diagnostics"] for params in published if params["uri"] == self.uri), None)

    def codes(self):
        return [found["code"] for found in self.pushed()]

    def position(self, offset):
        codec, unit = CODECS[self.offers["positionEncoding"]]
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
            start, end = self.offset(edit["range"]["start"]), self.offset(edit["range"]["end"])
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def applied(self, action):
        return self.edited(action["edit"]["changes"][self.uri])
