"""Small cards with formulas, and what their expansions show when the host's rules run them."""

import json

import dsh_lsp
from dsh_lsp.compiler.card import check_card
from dsh_lsp.compiler.request import Request
from dsh_lsp.runtime.evaluate import render
from dsh_lsp.runtime.starting import starting_scope
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt


def slider(name, low, high, step=1, kind="slider", **more):
    return {"kind": kind, "id": name, "label": name, "min": low, "max": high, "step": step, **more}


def box(name, low=None, high=None):
    return {key: value for key, value in slider(name, low, high, kind="number").items() if value is not None}


def options(name, *values, kind="select"):
    return {"kind": kind, "id": name, "label": name, "options": [{"value": v, "label": f"<{v}>"} for v in values]}


def text(content, **more):
    return {"kind": "text", "text": content, **more}


def spec(*nodes, let=None, **more):
    return {"title": "T", **({"let": let} if let else {}), **more, "controls": list(nodes)}


def expanded(card):
    return json.loads(dsh_lsp.expand(card))


def reader(formula, *controls, let=None):
    """A function from the controls' values to the formula's text, by the expanded card alone."""
    plain = Document(Excerpt(dsh_lsp.expand(spec(*controls, text(f"{{= {formula} }}"), let=let))))
    card, findings = check_card(Request(plain, (), plain.root.value, dsh_lsp.Settings()))
    assert [each.message for each in findings if each.severity == "error"] == []
    rich, start = card.nodes[-1].get("text").rich, starting_scope(card)
    return lambda **values: render(rich, start | {k: float(v) if type(v) is int else v for k, v in values.items()})


def errors(card):
    """Each as its code and the text that it marks."""
    source = json.dumps(card, ensure_ascii=False)
    found = dsh_lsp.check(source, formulas=True)
    return [(each.code, source[each.column - 1 : each.end_column - 1]) for each in found if each.severity == "error"]
