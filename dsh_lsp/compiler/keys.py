"""Keys that should not be there, and keys that should."""

from collections.abc import Iterator
from typing import NamedTuple

from dsh_lsp.catalog.fields import ListOf, Record
from dsh_lsp.catalog.shapes import AnyNode, Boolean, Identifier, Numeric, OneOf, Shape, Text
from dsh_lsp.compiler.checked import Fields
from dsh_lsp.compiler.facts import MissingKey, UnknownKey
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.places import Place
from dsh_lsp.model.wording import code, folded, nearest
from dsh_lsp.syntax.json_tree import BROKEN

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

_MOST_READ = 50  # Only this many unknown keys of one object are matched to fields, since comparing spellings is slow.
_LIKENESS_OF_OPTIONAL = 0.8  # A missing required field needs less likeness, since some key must be meant for it.


def check_unknown(fields: Fields, keys: list[str], *, is_forgiving: bool) -> list[Finding]:
    """Reports the unknown keys.

    A key that stands for a real field is noted in `fields`, so that the field is not also reported as missing.
    """
    is_lenient, lacking = fields.record.model.ignores_unknown, fields.lacking
    readings = _readings(fields, keys[:_MOST_READ]) if is_forgiving else {}
    findings = []
    for key in keys:
        name = readings.get(key)
        place, fact = Place((*fields.path, key), "key"), UnknownKey(fields, key, name)
        if name and (not is_lenient or name in lacking):
            fields.written_as[name] = key
        if name in lacking and is_lenient:
            message = f"{fields.noun} needs {code(name or '')}, and has no field {code(key)}"
            findings.append(MISSING_FIELD.at(place, message, path=(*fields.path, name or ""), fact=fact))
            continue
        message = f"{fields.noun} {'have' if fields.noun.endswith('s') else 'has'} no field {code(key)}"
        if is_lenient:
            findings.append(IGNORED_FIELD.at(place, f"{message}, so it has no effect", fact=fact))
        else:
            findings.append(UNKNOWN_FIELD.at(place, message, fact=fact))
    return findings


class _KeyMatch(NamedTuple):
    """An unknown key, taken for an absent field. The likelier of two readings sorts first."""

    is_misfit: bool
    is_optional: bool
    alias_rank: int
    key: str
    name: str


def _readings(fields: Fields, keys: list[str]) -> dict[str, str]:
    """Which absent field each key is read as. No two keys get the same field."""
    lacking = fields.lacking
    readings: dict[str, str] = {}
    for reading in sorted(reading for key in keys for reading in _readings_of(key, fields, lacking)):
        if reading.key not in readings and reading.name not in readings.values():
            readings[reading.key] = reading.name
    return readings


def _readings_of(key: str, fields: Fields, lacking: list[str]) -> Iterator[_KeyMatch]:
    record, value = fields.record, fields.raw[key]
    candidates = aliased = record.meant_by(key)
    if not aliased and not record.advice_for(key):
        near = nearest(key, lacking) or nearest(key, record.fields, _LIKENESS_OF_OPTIONAL)
        candidates = [record.fields[near]] if near else []
    for field in candidates:
        fits = could_fill(field.shape, key, value)
        stands_in = aliased and field.name in lacking and not _holds_other_records(field.shape, value)
        if field.name not in fields.raw and (fits or stands_in):
            aliases = [folded(name) for name in field.also]
            rank = aliases.index(folded(key)) if folded(key) in aliases else -1
            # A control's `name` may be its id or its label, and `"Wi-Fi"` is no id.
            is_bad_name = isinstance(field.shape, Identifier) and not field.shape.accepts(value)
            yield _KeyMatch(not fits or is_bad_name, field.name not in lacking, rank, key, field.name)


def _holds_other_records(shape: Shape, value: object) -> bool:
    """Whether the objects have none of the fields that the array's items need.

    Checking them as such items would report several mistakes for each.
    """
    if not (isinstance(shape, ListOf) and isinstance(shape.item, Record) and isinstance(value, list) and value):
        return False
    keys = list(value[0])[:_MOST_READ] if isinstance(value[0], dict) and "kind" not in value[0] else []
    return bool(keys) and not any(field.required for key in keys for field in shape.item.meant_by(key))


def could_fill(shape: Shape, key: str, value: object) -> bool:
    """Whether a value, written under another key, is of the sort that a field of this shape holds."""
    if isinstance(shape, OneOf) and value is not BROKEN:
        return isinstance(value, str) and shape.meant_by(value) is not None
    if value is BROKEN or type(value) in shape.types:
        return not _holds_other_records(shape, value)
    if isinstance(shape, Boolean):  # In HTML, `value` is what a ticked box sends.
        return key != "value" and str(value).lower() in ("true", "false", "yes", "no", "on", "off", "1.0", "0.0")
    if isinstance(shape, Numeric):
        return isinstance(value, str) and value.lstrip("-")[:1].isdigit()
    if isinstance(shape, Text):
        is_list_of_texts = isinstance(value, list) and all(isinstance(item, str | float) for item in value)
        return is_list_of_texts or isinstance(value, float) or (isinstance(value, dict) and "text" in value)
    if isinstance(shape, ListOf):
        return isinstance(value, dict) or (isinstance(value, str) and isinstance(shape.item, AnyNode))
    return isinstance(shape, AnyNode) and isinstance(value, str | list)


def missing_field(fields: Fields, name: str) -> Finding:
    return MISSING_FIELD.at((*fields.path, name), f"{fields.noun} needs {code(name)}", fact=MissingKey(fields, name))
