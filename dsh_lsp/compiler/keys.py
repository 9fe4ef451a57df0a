"""Keys that should not be there, and keys that should."""

from dsh_lsp.catalog.fields import FieldSpec
from dsh_lsp.catalog.shapes import Boolean, OneOf
from dsh_lsp.compiler.checked import Fields
from dsh_lsp.compiler.conversions import Slot, convert
from dsh_lsp.compiler.symbols import identifier_for
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.fixes import Fix, Remove, RenameKey, SetValue, unsafe_fix
from dsh_lsp.model.places import Place
from dsh_lsp.model.wording import code, codes, folded, nearest
from dsh_lsp.syntax.json_tree import BROKEN
from dsh_lsp.syntax.json_writer import json_text

UNKNOWN_FIELD = Rule(
    "unknown-field",
    "error",
    """An object has a field that the host does not know.

    Another name for a real field is renamed by a safe fix. For a field that does not exist the help says what to do
    instead; removing it drops content, so that fix is unsafe.""",
    wrong=example('{"kind": "steps", "items": [{"title": "Plan"}]}'),
    right=example('{"kind": "steps", "items": [{"label": "Plan"}]}'),
)
MISSING_FIELD = Rule(
    "missing-field",
    "error",
    "An object lacks a required field.",
    wrong=example('{"kind": "stat", "label": "Users"}'),
    right=example('{"kind": "stat", "label": "Users", "value": "1,204"}'),
)
IGNORED_FIELD = Rule(
    "ignored-field",
    "warning",
    """A key that the host lets pass but does not act on.

    This is so for every unknown key of `followup`, `ask_user_choice` and `ask_user_question`, and for those beside a
    card's `spec`. `multiSelect` for `multi_select` silently gives a single-select.""",
    wrong='{"questions": [{"id": "os", "question": "Which systems?", "multiSelect": true}]}',
    right='{"questions": [{"id": "os", "question": "Which systems?", "multi_select": true}]}',
)

_USUAL_VALUES = {("slider", "min"): 0, ("slider", "max"): 100, ("grid", "columns"): 2}


def check_unknown(fields: Fields, keys: list[str], required: tuple[str, ...], *, guess: bool) -> list[Finding]:
    """Reports them, and notes in `fields` which stand for a real field, so that it is not also reported as missing."""
    meant = _meanings(fields, keys, required) if guess else {}
    lenient = fields.record.model.ignores_unknown
    lacking = [name for name in required if not fields.has(name) and name not in meant.values()]
    findings = []
    for key in keys:
        path = (*fields.path, key)
        place, message = Place(path, "key"), f"{fields.noun} has no field {code(key)}"
        if name := meant.get(key):
            help = f"rename it to {code(name)}"
            fix: Fix | None = Fix(help, _fits(fields, key, fields.record.fields[name]), (RenameKey(path, name),))
            if not lenient or name in required:
                fields.written_as[name] = key
            if lenient and name in required:
                message = f"{fields.noun} needs {code(name)}, and has no field {code(key)}"
                findings.append(MISSING_FIELD.at(place, message, help, fix, path=(*fields.path, name)))
                continue
        else:
            advice, allowed = fields.record.advice_for(key), f"it takes {codes(fields.record.fields, 'and')}"
            help = f"{advice}; {allowed}" if advice else allowed
            # The data of a field that is missing may well be in this one.
            may_be_needed = isinstance(fields.raw[key], list | dict) and bool(lacking)
            fix = None if may_be_needed else unsafe_fix(f"remove {code(key)}", Remove(path))
        rule, message = (IGNORED_FIELD, f"{message}, so it has no effect") if lenient else (UNKNOWN_FIELD, message)
        findings.append(rule.at(place, message, help, fix))
    return findings


def _meanings(fields: Fields, keys: list[str], required: tuple[str, ...]) -> dict[str, str]:
    """Which absent field each key stands for. Where two keys compete, the likelier name wins."""
    record, offers = fields.record, []
    for key in keys[:50]:
        specs = record.meant_by(key)
        if not specs and not record.advice_for(key) and (near := nearest(key, record.fields)):
            specs = [record.fields[near]]
        for spec in specs:
            if spec.name not in fields.raw and ((fits := _fits(fields, key, spec)) or spec.name in required):
                names = [folded(name) for name in spec.also]
                rank = names.index(folded(key)) if folded(key) in names else -1
                offers.append((not fits, spec.name not in required, rank, key, spec.name))
    meant: dict[str, str] = {}
    for *_, key, name in sorted(offers):
        if key not in meant and name not in meant.values():
            meant[key] = name
    return meant


def _fits(fields: Fields, key: str, spec: FieldSpec) -> bool:
    value, shape = fields.raw[key], spec.shape
    if value is BROKEN:
        return True
    if isinstance(shape, OneOf):
        return isinstance(value, str) and shape.meant_by(value) is not None
    if type(value) in shape.types:
        return True
    if key == "value" and isinstance(shape, Boolean):  # In HTML it is what a ticked box sends.
        return False
    fix = convert(Slot(shape, (*fields.path, key), fields, spec), value)
    return fix is not None and fix.safe


def missing_field(fields: Fields, name: str) -> Finding:
    spec = fields.record.fields[name]
    message, help = f"{fields.noun} needs {code(name)}", f"add it: {spec.shape.describe()}"
    return MISSING_FIELD.at((*fields.path, name), message, help, _fill_in(fields, name))


def _fill_in(fields: Fields, name: str) -> Fix | None:
    raw, path = fields.raw, (*fields.path, name)
    twin = {"label": raw.get("value"), "value": raw.get("label")}.get(name)
    value: object = _USUAL_VALUES.get((str(raw.get("kind")), name))
    if fields.noun == "an option" and isinstance(twin, str):
        return Fix(f"add {code(name)} with the same text", name == "label", (SetValue(path, twin),))
    if name == "id" and isinstance(label := raw.get("label", raw.get("question", raw.get("kind"))), str):
        value = identifier_for(label)
    elif name == "label" and "description" in fields.record.fields and "description" in raw:
        return unsafe_fix("make `description` the `label`", RenameKey(fields.path_of("description"), name))
    elif name in ("label", "text"):
        value = next((raw[key] for key in ("placeholder", "id", "href") if isinstance(raw.get(key), str)), None)
    return None if value is None else unsafe_fix(f"add {code(f'{name}: {json_text(value)}')}", SetValue(path, value))
