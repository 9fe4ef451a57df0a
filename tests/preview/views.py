"""Building the views that tests show, from payloads that go through the real compiler."""

import json

import dsh_lsp
from dsh_lsp.preview.page import embedded_update
from dsh_lsp.preview.view import View

TOOLS = {"replies": "followup", "options": "ask_user_choice", "questions": "ask_user_question"}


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


def program_of(payload):
    compiled = dsh_lsp.compile(payload if isinstance(payload, str) else json.dumps(payload))
    assert compiled.json is not None, compiled
    return compiled


def view_of(payload, media=(), **fields):
    compiled = program_of(payload)
    parts, tool = next(((key, tool) for key, tool in TOOLS.items() if key in compiled.program), ("nodes", "card"))
    source_key = "controls" if tool == "card" else parts
    view = {
        "name": "test.dsh.json",
        "key": "test",
        "tool": tool,
        "draft": False,
        "pointers": [f"/{source_key}/{index}" for index in range(len(compiled.program[parts]))],
        "findings": [],
        "language": "en",
        "choiceLanguage": "ru",
        **fields,
    }
    # Spliced as text, since a program can be too deep for `json`.
    return View(f'{{"program":{compiled.json},{json.dumps(view)[1:]}', tuple(str(path) for path in media))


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
