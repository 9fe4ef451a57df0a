"""One-line payloads, each with a single finding or none."""

import json

from tests.cards import SLIDER, card, text

CLEAN = card(text("你好"))
MISSPELT = CLEAN.replace('"kind": "text"', '"kind": "txt"')  # unknown-kind. Its safe fix gives CLEAN.
STRAY_FIELD = CLEAN.replace('"你好"', '"你好", "shadow": 1')  # unknown-field. Its unsafe fix gives CLEAN.
UNFIXABLE = card(text("{= nobody }"))  # unknown-name
WARNED = card(SLIDER, text("{= n }, <= n >"))  # wrong-delimiter
HINTED = card(SLIDER, text("{{ n }}"))  # legacy-delimiter
THREE_REPLIES = '{"replies": ["Yes", "No", "Later"]}'


def image(url):
    return card(json.dumps({"kind": "image", "src": url, "alt": "A picture"}))


def call_event(call_id, name, arguments):
    data = {"callId": call_id, "name": name, "arguments": arguments}
    return json.dumps({"type": "tool/call", "data": data}, ensure_ascii=False) + "\n"


LOG_HEADER = '{"type":"session","version":0}\n'
LOG = (
    LOG_HEADER
    + call_event("good", "followup", THREE_REPLIES)
    + call_event("bad", "render_ui", f'{{"spec": {MISSPELT}}}')
)
