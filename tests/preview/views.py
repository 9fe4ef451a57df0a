"""Tiny payloads, and the views of them that tests show."""

import json

from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.model.settings import Settings
from dsh_lsp.preview.page import embedded_update
from dsh_lsp.preview.view import build_view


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


def view_of(payload, name="test.dsh.json", key="test", form="json", **settings):
    source = payload if isinstance(payload, str) else json.dumps(payload)
    return build_view(analyse(source, Settings(**settings), form), name, key)


def post_view(page, view):
    """Hands a view to an embedded page, and waits until the page has had it."""
    page.evaluate(
        """(view) => new Promise((done) => {
            addEventListener("message", () => done(), { once: true });
            postMessage({ type: "view", view }, "*");
        })""",
        embedded_update(view),
    )


def sent(page):
    return page.locator(".message").text_content()
