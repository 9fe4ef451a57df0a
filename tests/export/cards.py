"""Small cards with formulas, and what they and their exports show."""

import json
import re

import pytest

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.formulas.program import templates_of
from dsh_lsp.runtime.starting import starting_scope
from dsh_lsp.semantics.host import render
from dsh_lsp.semantics.views import Viewer


def slider(name, low, high, step=1, kind="slider", **more):
    return {"kind": kind, "id": name, "label": name, "min": low, "max": high, "step": step, **more}


def box(name, low=None, high=None, **more):
    return {key: value for key, value in slider(name, low, high, kind="number", **more).items() if value is not None}


def options(name, *values, kind="select", **more):
    labelled = [{"value": value, "label": f"<{value}>"} for value in values]
    return {"kind": kind, "id": name, "label": name, "options": labelled, **more}


def text(content, **more):
    return {"kind": "text", "text": content, **more}


def loop(name, each, **keys):
    return {"for": name, **{key.rstrip("_"): value for key, value in keys.items()}, "each": each}


def spec(*nodes, let=None, **more):
    return {"title": "T", **({"let": let} if let else {}), **more, "controls": list(nodes)}


def expanded(card):
    return json.loads(dsh_lsp.expand(card))


def refusals(card):
    """Each as the text that it marks, and its message. The card itself must have no error."""
    source = json.dumps(card, ensure_ascii=False)
    assert dsh_lsp.compile(source, formulas=True).ok
    with pytest.raises(dsh_lsp.CompileError) as raised:
        dsh_lsp.expand(source)
    errors = [each for each in raised.value.diagnostics if each.severity == "error"]
    assert {each.code for each in errors} == {"formula-limit"}
    return [(source[each.column - 1 : each.end_column - 1], each.message) for each in errors]


def assert_shows_the_same(card, *states, plain=None):
    """But for blank lines, since a long description becomes a node, and for the last digits of a chart's numbers."""
    plain = plain or dsh_lsp.expand(card)
    for values in ({}, *states):
        ours, hosts = dsh_lsp.run(card, values=values, formulas=True), dsh_lsp.run(plain, values=values)
        assert _lines(hosts.text) == _lines(ours.text), values
        assert hosts.message == ours.message or ours.blocked


def _lines(shown):
    def without_noise(chart):
        return re.sub(" +", " ", re.sub(r"\d+\.\d{5,}", lambda number: f"{float(number[0]):.8g}", chart[0]))

    return list(filter(None, re.sub(r"\(\w+ chart\)(\n  .*)+|\(sparkline\).*", without_noise, shown).split("\n")))


def _checked(source, **how):
    [payload] = analyse(source, dsh_lsp.Settings(), **how).payloads
    assert payload.compiles
    return payload.card


class Formula:
    """One text, as the export shows it by the host's rules and as the card does. None clears a box."""

    def __init__(self, content, *controls, let=None):
        source = json.dumps(spec(*controls, text(content), let=let))
        self._card, self._plain = _checked(source, formulas=True), _checked(dsh_lsp.expand(source))
        self._template = templates_of(self._card, dsh_lsp.Settings())["nodes"].items[-1]["text"]
        self._start = starting_scope(self._plain)

    def exported(self, **values):
        held = {name: "" if value is None else value for name, value in _as_doubles(values).items()}
        return render(self._plain.nodes[-1].get("text").rich, self._start | held)

    def in_card(self, **values):
        view = Viewer(self._card.machine(_as_doubles(values))).view(self._template, {})
        return "".join(view)


def _as_doubles(values):
    return {name: value if isinstance(value, str | bool | None) else float(value) for name, value in values.items()}
