"""Tiny payloads, and the views of them that tests show."""

import json
import re

from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.model.settings import Settings
from dsh_lsp.preview.page import embedded_update
from dsh_lsp.preview.view import build_view
from dsh_lsp.sources.forms import form_of, has_formulas


def card(*controls, **spec):
    return {"title": "T", "controls": list(controls), **spec}


def ask(*controls, **options):
    return {"spec": card(*controls), "ask": {"prompt": "Ready?", "submitLabel": "Send", "noteLabel": "Note", **options}}


def text(content, **fields):
    return {"kind": "text", "text": content, **fields}


def control(kind, id, **fields):
    return {"kind": kind, "id": id, "label": id.title(), **fields}


def options(*values):
    return [{"value": value, "label": value.upper()} for value in values]


def tabs(**children):
    return {"kind": "tabs", "tabs": [{"label": label, "children": [child]} for label, child in children.items()]}


def chart(type, values, categories=None, **fields):
    categories = categories or [f"c{index}" for index in range(len(values))]
    return {"kind": "chart", "chart": type, "categories": categories, "series": [{"values": values}], **fields}


def week_of_hours():
    rows = [{"label": f"周{day}", "values": [hour * 7 for hour in range(24)]} for day in "一二三四五六日"]
    return {"kind": "chart", "chart": "heatmap", "categories": [f"{hour}时" for hour in range(24)], "rows": rows}


def markdown(*payloads):
    return "".join(f"Prose.\n\n```dsh\n{json.dumps(payload)}\n```\n" for payload in payloads)


def session_log(*calls):
    events = [{"type": "tool/call", "data": {"callId": f"call-{index}", **call}} for index, call in enumerate(calls)]
    return "".join(json.dumps(event) + "\n" for event in [{"type": "session", "version": 0}, *events])


def view_of(payload, name="test.dsh.json", key="test", payload_number=1, **settings):
    source = payload if isinstance(payload, str) else json.dumps(payload)
    analysis = analyse(source, Settings(**settings), form_of(name), formulas=has_formulas(name))
    return build_view(analysis, name, key, payload_number)


def post_view(page, view, **extras):
    post_update(page, embedded_update(view), **extras)


def post_update(page, update, **extras):
    """Hands an update to an embedded page, and waits until the page has had it."""
    page.evaluate(
        """(message) => new Promise((done) => {
            addEventListener("message", () => done(), { once: true });
            postMessage(message, "*");
        })""",
        {"type": "view", "view": update, **extras},
    )


def update_in(html):
    return re.search('id="update">(.*)</script>', html)[1]


def sent(page):
    return page.locator(".message").text_content()
