"""The least of a language client, so that its own time stays small beside the servers'."""

import json
import subprocess
from itertools import count

PUSHED_TO = {
    "textDocument": {
        "completion": {"completionItem": {"snippetSupport": True, "documentationFormat": ["markdown"]}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "foldingRange": {"rangeLimit": 5000, "lineFoldingOnly": True},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor", "source"]}}
        },
    }
}
PULLING = {"textDocument": PUSHED_TO["textDocument"] | {"diagnostic": {}}}


class Client:
    def __init__(self, command, settings=None, capabilities=PULLING):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ids = count(1)
        self.unawaited = {}  # By id, the results of the requests that were sent with `notify`.
        params = {"processId": None, "rootUri": None, "capabilities": capabilities}
        self.offers = self.request("initialize", params)["capabilities"]
        self.notify("initialized", {})
        self.notify("workspace/didChangeConfiguration", {"settings": settings or {}})

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()

    def notify(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        length = int(self.process.stdout.readline().partition(b":")[2])
        while self.process.stdout.readline().strip():
            pass
        return json.loads(self.process.stdout.read(length))

    def request(self, method, params):
        return self.request_all({method: params})[method]

    def request_all(self, requests, notifications=()):
        """Sends the requests without waiting. Gives, by method, their results and those notifications' params."""
        methods, results = {next(self.ids): method for method in requests}, {}
        for asked, method in methods.items():
            self.notify(method, requests[method], id=asked)
        while len(results) < len(requests) + len(notifications):
            message = self.receive()
            if "method" not in message and message["id"] not in methods:
                self.unawaited[message["id"]] = message["result"]
            elif "method" not in message:
                results[methods[message["id"]]] = message["result"]
            elif message["method"] in notifications:
                results[message["method"]] = message["params"]
        return results


class Buffer:
    """An open document. Its text has nothing outside the BMP, so code points are UTF-16 units."""

    def __init__(self, client, uri, text):
        self.client, self.text, self.document, self.version = client, text, {"uri": uri}, 1
        self.token_result = ""
        item = {"uri": uri, "languageId": "json", "version": 1, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": item})

    def position(self, offset):
        return {"line": self.text.count("\n", 0, offset), "character": offset - self.text.rfind("\n", 0, offset) - 1}

    def change(self, start, end, new):
        """The notification for an edit, worked out before the clock starts."""
        change = {"range": {"start": self.position(start), "end": self.position(end)}, "text": new}
        self.text, self.version = self.text[:start] + new + self.text[end:], self.version + 1
        return {"textDocument": self.document | {"version": self.version}, "contentChanges": [change]}

    def diagnostics(self):
        return self.client.request("textDocument/diagnostic", {"textDocument": self.document})["items"]

    def wait_for_pushed_diagnostics(self):
        """Those of the latest version."""
        method = "textDocument/publishDiagnostics"
        while self.client.request_all({}, [method])[method]["version"] != self.version:
            pass

    def completions(self, position):
        params = {"textDocument": self.document, "position": position}
        return self.client.request("textDocument/completion", params)["items"]
