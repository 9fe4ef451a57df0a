"""The cases that both interpreters must pass: a formula, any `let` that it needs, and what it shows."""

import json
from pathlib import Path

import dsh_lsp
from dsh_lsp.semantics.functions import public_functions

SETTINGS = dsh_lsp.Settings(today="2027-03-12")

_LINES = (Path(__file__).parent.parent / "data/semantics/formulas.jsonl").read_text("utf-8").splitlines()
_EXAMPLES = (function.example for function in public_functions().values())
CASES = [*map(json.loads, _LINES), *({"formula": call, "shows": text} for call, text in _EXAMPLES if call)]


def card_for(formula, let=None, *controls):
    return {"title": "T", "let": let or {}, "controls": [*controls, {"kind": "text", "text": f"[{{= {formula} }}]"}]}


def shown(formula, let=None, *controls, **values):
    text = dsh_lsp.run(card_for(formula, let, *controls), SETTINGS, formulas=True, values=values).text
    return text.rpartition("\n")[2][1:-1]
