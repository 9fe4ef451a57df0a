"""The least of a language client, so that its own time stays small beside the servers'."""

import json
import subprocess
from itertools import count

CAPABILITIES = {
    "textDocument": {
        "diagnostic": {},
        "completion": {"completionItem": {"snippetSupport": True, "documentationFormat": ["markdown"]}},
    }
}


class Client:
    def __init__(self, command, settings):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ids = count(1)
        self.request("initialize", {"processId": None, "rootUri": None, "capabilities": CAPABILITIES})
        self.notify("initialized", {})
        self.notify("workspace/didChangeConfiguration", {"settings": settings})

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()

    def notify(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def request(self, method, params):
        self.notify(method, params, id=(asked := next(self.ids)))
        while True:
            length = int(self.process.stdout.readline().partition(b":")[2])
            while self.process.stdout.readline().strip():
                pass
            message = json.loads(self.process.stdout.read(length))
            if message.get("id") == asked and "method" not in message:
                return message["result"]


class Buffer:
    """An open document. Its text has nothing outside the BMP, so code points are UTF-16 units."""

    def __init__(self, client, uri, text):
        self.client, self.text, self.document, self.versions = client, text, {"uri": uri}, count(2)
        client.notify(
            "textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "json", "version": 1, "text": text}}
        )

    def position(self, offset):
        return {"line": self.text.count("\n", 0, offset), "character": offset - self.text.rfind("\n", 0, offset) - 1}

    def change(self, start, end, new):
        """The notification for an edit, worked out before the clock starts."""
        change = {"range": {"start": self.position(start), "end": self.position(end)}, "text": new}
        self.text = self.text[:start] + new + self.text[end:]
        return {"textDocument": self.document | {"version": next(self.versions)}, "contentChanges": [change]}

    def diagnostics(self):
        return self.client.request("textDocument/diagnostic", {"textDocument": self.document})["items"]

    def completions(self, position):
        return self.client.request("textDocument/completion", {"textDocument": self.document, "position": position})[
            "items"
        ]
