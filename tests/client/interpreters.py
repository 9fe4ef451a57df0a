"""Runs a card on each of the two interpreters, with results of one shape."""

import json
import subprocess
from pathlib import Path

from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.formulas.program import emit_program, templates_of
from dsh_lsp.runtime.submission import blocks_submit, controls_in, message_of
from dsh_lsp.semantics.views import Viewer
from dsh_lsp.sources.forms import form_of
from tests.programs import require
from tests.semantics.cases import SETTINGS


def in_node(runs, today=SETTINGS.today):
    """For each program and list of states, what each state gives."""
    request = {"today": today, "runs": [{"program": program, "states": states} for program, states in runs]}
    command = [require("node"), Path(__file__).with_name("interpret.mjs")]
    done = subprocess.run(command, input=json.dumps(request).encode(), capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout, parse_int=float)


def checked_card(payload):
    source = payload if isinstance(payload, str) else json.dumps(payload)
    [checked] = analyse(source, SETTINGS, form_of("card.dshx.json"), formulas=True).payloads
    return checked.card if checked.has_program else None


def located_program(card):
    return emit_program(card, SETTINGS, locate=_index_of)


def in_python(card, changes):
    machine = card.machine(changes)
    view = Viewer(machine).view(templates_of(card, SETTINGS, locate=_index_of), {})
    controls = list(controls_in(card, view["nodes"])) if card.ask else []
    return {
        "state": machine.state,
        "view": view,
        "steps": machine.steps,
        "blocked": [control.key for control in controls if blocks_submit(card, control)],
        "message": message_of(view, controls, " A note. ") if card.ask else None,
    }


def _index_of(fields):
    return getattr(fields, "index", None)


def differences(ours, theirs, path=""):
    """Texts must be the same. Numbers may differ in their last bits, as two libraries' powers and logarithms do."""
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        return [each for key in ours for each in differences(ours[key], theirs[key], f"{path}/{key}")]
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        return [
            each
            for at, pair in enumerate(zip(ours, theirs, strict=True))
            for each in differences(*pair, f"{path}/{at}")
        ]
    if {type(ours), type(theirs)} <= {int, float}:
        is_same = abs(ours - theirs) <= 1e-11 * abs(ours)
    else:
        is_same = type(ours) is type(theirs) and ours == theirs
    return [] if is_same else [f"{path}: {ours!r:.200} is not {theirs!r:.200}"]
