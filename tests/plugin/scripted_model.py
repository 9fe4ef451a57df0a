"""A model on loopback that plays scripts. A script is a generator that yields calls, and is sent their results."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple

_call_numbers = count(1)


class Call(NamedTuple):
    tool: str
    arguments: dict
    pause: tuple[str, threading.Event] | None = None  # The arguments' text stops after this part, until the event.


def card(*nodes, **spec):
    return Call("render_ui", {"spec": {"title": "T", **spec, "controls": list(nodes)}})


def question(prompt, *nodes, **spec):
    return Call("ask_with_ui", card(*nodes, **spec).arguments | {"ask": {"prompt": prompt}})


def backstage(action, argument=None):
    return Call("backstage", {"action": action, "argument": argument})


SEATS = {"kind": "slider", "id": "seats", "label": "Seats", "min": 1, "max": 9}
MORTGAGE = card(
    {"kind": "slider", "id": "loan", "label": "贷款", "min": 100000, "max": 3000000, "step": 50000},
    {"kind": "slider", "id": "rate", "label": "年利率 (%)", "min": 0, "max": 8, "step": 0.05},
    {"kind": "slider", "id": "years", "label": "年限", "min": 5, "max": 30},
    {"kind": "stat", "label": "月供", "value": "{= money(payment, '¥') }"},
    let={"r": "rate / 1200", "n": "years * 12", "payment": "r == 0 ? loan / n : loan * r / (1 - (1 + r) ** -n)"},
)


class Result(NamedTuple):
    """What the model got for a call."""

    id: str
    text: str
    is_error: bool
    request: dict  # The whole request in which it came.

    @property
    def system_prompt(self):
        """As it stands: DSH may send a changed one as a later message."""
        texts = [self.request.get("system", "")]
        texts += [message["content"] for message in self.request["messages"] if message["role"] == "system"]
        return _text_of(texts[-1])

    @property
    def tools(self):
        """The names of those that the model is offered."""
        return {tool["name"] for tool in self.request.get("tools", [])}


def _text_of(content):
    return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)


def _blocks(request):
    contents = (message["content"] for message in request["messages"] if message["role"] == "user")
    return [block for content in contents if isinstance(content, list) for block in content]


class _Conversation:
    """Plays one script, which yields a call or a list of them. What it returns is the model's last text."""

    def __init__(self, script):
        self.script, self.step, self.ids, self.last_text = script, None, [], ""

    def reply(self, request):
        sent = {block["tool_use_id"]: block for block in _blocks(request) if block["type"] == "tool_result"}
        results = [
            Result(id, _text_of(sent[id]["content"]), bool(sent[id].get("is_error")), request) for id in self.ids
        ]
        try:
            self.step = self.script.send(results[0] if isinstance(self.step, Call) else results or None)
        except StopIteration as end:
            self.step, self.last_text = [], end.value or "Done."
        calls = [self.step] if isinstance(self.step, Call) else self.step
        self.ids = [f"call_{next(_call_numbers)}" for _ in calls]
        return list(zip(self.ids, calls, strict=True))


def _events(calls, text):
    usage = {"input_tokens": 1, "output_tokens": 1}
    yield {"type": "message_start", "message": {"id": "message", "role": "assistant", "content": [], "usage": usage}}
    blocks = [({"type": "tool_use", "id": id, "name": call.tool, "input": {}}, _deltas(call)) for id, call in calls]
    blocks = blocks or [({"type": "text", "text": ""}, [{"type": "text_delta", "text": text}])]
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if calls else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def _deltas(call):
    text = json.dumps(call.arguments, ensure_ascii=False)
    if call.pause:
        part, go_on = call.pause
        head, part, text = text.partition(part)
        yield {"type": "input_json_delta", "partial_json": head + part}
        go_on.wait()
    yield {"type": "input_json_delta", "partial_json": text}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        calls, text = [], "Done."
        try:
            *_, name = re.findall(r"\bPlay (\w+)\.", _text_of(_blocks(request)))
            conversation = self.server.conversations[name]
            calls, text = conversation.reply(request), conversation.last_text
        except BaseException as error:  # Raised again in the test's own thread.
            self.server.errors.append(error)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in _events(calls, text):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


class ScriptedModel(ThreadingHTTPServer):
    """Plays the script that the last prompt of a conversation names, as in `Play NAME.`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.conversations, self.requests, self.errors = {}, [], []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)

    def add(self, **scripts):
        self.conversations |= {name: _Conversation(script) for name, script in scripts.items()}

    def user_texts(self):
        """Those of the last request."""
        return [block["text"] for block in _blocks(self.requests[-1]) if block["type"] == "text"]

    def raise_errors(self):
        if self.errors:
            raise self.errors.pop(0)
