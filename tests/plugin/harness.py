"""The real DSH, run headless against a scripted model on loopback. It talks to nothing else."""

import io
import json
import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil
import yaml
import zstandard

from tests.programs import DSH_LSP

PATIENCE = 120  # Seconds. It only keeps a hang from lasting for ever.
BACKSTAGE = Path(__file__).with_name("backstage.mjs")
_ROWS_THAT_CALL_OUT = (
    *("session-telemetry-otel", "session-log-deepseek", "plugin-package-inventory-deepseek", "session-title-llm"),
    *("llm-deepseek-account", "tool-web", "web-search-deepseek", "web-deepseek-api", "web-fetch-http"),
)
_INHERITED = ("PATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR")
_call_numbers = count(1)


class Call(NamedTuple):
    tool: str
    arguments: dict


def card(*nodes, **spec):
    return Call("render_ui", {"spec": {"title": "T", **spec, "controls": list(nodes)}})


def backstage(action, argument=None):
    return Call("backstage", {"action": action, "argument": argument})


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


def _text_of(content):
    return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)


def _blocks(request):
    contents = (message["content"] for message in request["messages"] if message["role"] == "user")
    return [block for content in contents if isinstance(content, list) for block in content]


class _Conversation:
    """Plays one script: a generator that yields a call or a list of them, and is sent the result or results."""

    def __init__(self, script):
        self.script, self.step, self.ids = script, None, []

    def reply(self, request):
        sent = {block["tool_use_id"]: block for block in _blocks(request) if block["type"] == "tool_result"}
        results = [
            Result(id, _text_of(sent[id]["content"]), bool(sent[id].get("is_error")), request) for id in self.ids
        ]
        try:
            self.step = self.script.send(results[0] if isinstance(self.step, Call) else results or None)
        except StopIteration:
            self.step = []
        calls = [self.step] if isinstance(self.step, Call) else self.step
        self.ids = [f"call_{next(_call_numbers)}" for _ in calls]
        return list(zip(self.ids, calls, strict=True))


def _events(calls):
    usage = {"input_tokens": 1, "output_tokens": 1}
    yield {"type": "message_start", "message": {"id": "message", "role": "assistant", "content": [], "usage": usage}}
    blocks = [
        (
            {"type": "tool_use", "id": id, "name": call.tool, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)},
        )
        for id, call in calls
    ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."})]
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if calls else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


class _Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            *_, name = re.findall(r"\bPlay (\w+)\.", _text_of(_blocks(request)))
            calls = self.server.conversations[name].reply(request)
        except BaseException as error:  # Raised again in the test's own thread.
            self.server.errors.append(error)
            calls = []
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _events(calls)).encode())

    def log_message(self, *_):
        pass


class Dsh:
    """One home and one working folder, in which DSH can be run several times."""

    def __init__(self, command, folder):
        self.command, self.home, self.project = command, folder / "DSH 家", folder / "project"
        self.home.mkdir()
        self.project.mkdir()
        self.process = None

    def install(self, *flags, command=DSH_LSP, **config):
        """As a user would, and then with more patience than the default, since test machines are busy."""
        environment = os.environ | {"DSH_HOME": str(self.home)}
        subprocess.run([command, "plugin", "install", *flags], env=environment, check=True, capture_output=True)
        path = self.home / "cordis.patch.yml"
        [patch] = yaml.safe_load(path.read_text(encoding="utf-8"))
        patch["insert"][0]["config"] |= {"timeoutMs": 1000 * PATIENCE, **config}
        path.write_text(json.dumps([patch]), encoding="utf-8")

    def pythons(self):
        """The plugin's children in the present run."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        return [child for child in children if child.status() != "zombie" and "dsh_lsp.plugin" in child.cmdline()]

    def run(self, *flags, host=None, **scripts):
        """The first script starts. Another is played wherever a prompt says `Play NAME.`. Returns standard error."""
        rows = [{"id": id, "disabled": True} for id in _ROWS_THAT_CALL_OUT]
        rows.append({"insert": [{"id": "backstage", "name": str(BACKSTAGE), "config": host or {}}]})
        (patch := self.home / "tests.yml").write_text(json.dumps(rows))
        with ThreadingHTTPServer(("127.0.0.1", 0), _Model) as model:
            model.conversations = {name: _Conversation(script) for name, script in scripts.items()}
            model.errors = []
            threading.Thread(target=model.serve_forever, args=[0.02], daemon=True).start()
            command = [self.command, "--profile", "headless", "--patch", patch, *flags, f"Play {next(iter(scripts))}."]
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            self.process = subprocess.Popen(command, cwd=self.project, env=self._environment(model), **streams)
            try:
                errors = self.process.communicate(timeout=PATIENCE)[1].decode()
            finally:
                self.process.kill()
                model.shutdown()
        if model.errors:
            raise model.errors[0]
        assert self.process.returncode == 0, errors
        unfinished = [name for name, script in scripts.items() if script.gi_frame]
        assert not unfinished, errors
        return errors

    def logs(self):
        """The events of each session."""
        for path in sorted(self.home.glob("sessions/*/*/*.zstd")):
            with zstandard.ZstdDecompressor().stream_reader(path.open("rb"), read_across_frames=True) as stream:
                yield [json.loads(line) for line in io.TextIOWrapper(stream, "utf-8", newline="\n")]

    def stored_programs(self):
        """By the id of the call: what the browser would draw."""
        results = [event["data"] for log in self.logs() for event in log if event["type"] == "tool/result"]
        return {result["message"]["source"]["callId"]: result.get("meta") for result in results}

    def _environment(self, model):
        return {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "PYTHONPATH": os.pathsep,  # As `PYTHONPATH=$PYTHONPATH:…` leaves it: an empty entry is the working folder.
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "DSH_HOME": str(self.home),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_BASE_URL": f"http://127.0.0.1:{model.server_port}",
            "DEEPSEEK_API_KEY": "none",
        }
