"""What to say about a value that its shape refuses."""

import math

from dsh_lsp.catalog.fields import Count, MapOf, Record
from dsh_lsp.catalog.shapes import Identifier, Numeric, OneOf, Text, describe_value
from dsh_lsp.compiler.conversions import Slot, convert
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.fixes import Change, Fix, Remove, SetValue, safe_fix, unsafe_fix
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code, count, nearest, quoted
from dsh_lsp.syntax.javascript import number_text

WRONG_TYPE = Rule(
    "wrong-type",
    "error",
    """A value is of the wrong type or shape.

    The host converts nothing: a table cell, a category and an option's value are strings even where they look like
    numbers, and `null` never stands for an absent field. The fix is safe where the meaning is plain.""",
    wrong=example('{"kind": "table", "columns": ["Year"], "rows": [[2026]]}'),
    right=example('{"kind": "table", "columns": ["Year"], "rows": [["2026"]]}'),
)
INVALID_VALUE = Rule(
    "invalid-value",
    "error",
    "A value is not one of those that the field allows.",
    wrong=example('{"kind": "badge", "text": "Late", "tone": "warning"}'),
    right=example('{"kind": "badge", "text": "Late", "tone": "warn"}'),
)
OUT_OF_RANGE = Rule(
    "out-of-range",
    "error",
    "A number is outside its field's range, or has a fraction where it must be whole, or `min` is above `max`.",
    wrong=example('{"kind": "progress", "value": 120}'),
    right=example('{"kind": "progress", "value": 100}'),
)
WRONG_LENGTH = Rule(
    "wrong-length",
    "error",
    """A text is empty or too long, or an array has too few or too many items.

    Lengths count UTF-16 units, as in JavaScript: an emoji is 2. A table's row needs one cell for each column, and a
    chart's series one value for each category.""",
    wrong=example('{"kind": "table", "columns": ["Item", "Price"], "rows": [["Tea"]]}'),
    right=example('{"kind": "table", "columns": ["Item", "Price"], "rows": [["Tea", "$3"]]}'),
)
UNCHECKED_TYPE = Rule(
    "unchecked-type",
    "warning",
    "A value is of the wrong type for the tool's declared schema, though the host lets it pass.",
    wrong='{"hook": null, "replies": ["Go on"]}',
    right='{"replies": ["Go on"]}',
)

_WORTH_KEEPING = ("spec", "source", "ask", "state", "options", "visibleWhen")


def subject(path: JsonPath) -> str:
    """How a message names the value at `path`."""
    if isinstance(path[-1], str):
        return code(path[-1])
    return f"an item of {subject(path[:-1])}" if isinstance(path[-2], str) else "a cell"


def wrong_root(record: Record, value: object, path: JsonPath) -> Finding:
    message = f"{record.model.noun} must be an object, not {describe_value(value)}"
    return WRONG_TYPE.at(Place(path, "head"), message, f"write {record.describe()}")


def wrong_count(path: JsonPath, size: int, allowed: Count) -> Finding:
    message = f"{subject(path)} has {count(size, 'item')}, but takes {allowed.describe()}"
    help = "group nodes in a `section` or `box`" if size and path[-1] in ("controls", "children") else None
    return WRONG_LENGTH.at(Place(path, "key"), message, help)


def bad_value(slot: Slot, value: object, *, guess: bool) -> Finding:
    shape, path = slot.shape, slot.path
    name = subject(path)
    if isinstance(value, str) and "{=" in value and not isinstance(shape, Text) and slot.spec.name != "spec":
        return _expression_in_fixed_field(slot, value)
    if type(value) not in shape.types:
        fix = convert(slot, value) or _removal(slot)
        rule = UNCHECKED_TYPE if slot.spec.unchecked or (value is None and slot.spec.name == "hook") else WRONG_TYPE
        wanted = (
            "a string" if isinstance(shape, Text) else "an object" if isinstance(shape, MapOf) else shape.describe()
        )
        return rule.at(path, f"{name} must be {wanted}, not {describe_value(value)}", fix=fix)
    if isinstance(value, float):
        return _bad_number(slot, value)
    assert isinstance(value, str)
    if isinstance(shape, OneOf):
        meant = (shape.meant_by(value) or nearest(value, shape.values)) if guess else None
        fix = safe_fix(f"write {code(meant)}", SetValue(path, meant)) if meant else _removal(slot)
        message = f"{name} must be {shape.describe()}, not {code(value) if value else 'empty'}"
        return INVALID_VALUE.at(path, message, fix=fix)
    assert isinstance(shape, Text)
    if shape.is_empty(value):
        return WRONG_LENGTH.at(path, f"{name} cannot be {'blank' if value else 'empty'}", None, _removal(slot))
    if shape.longest and (units := shape.measure(value)) > shape.longest:
        help = "shorten it; an emoji counts as 2" if units > len(value) else "shorten it"
        return WRONG_LENGTH.at(path, f"{name} is {units:,} characters long; the most is {shape.longest:,}", help)
    assert isinstance(shape, Identifier)
    return INVALID_VALUE.at(path, f"{name} must be {shape.describe()}, not {quoted(value)}")


def _removal(slot: Slot) -> Fix | None:
    is_minor = slot.is_optional_field and slot.spec.name not in _WORTH_KEEPING
    return unsafe_fix(f"remove {subject(slot.path)}", Remove(slot.path)) if is_minor else None


def _bad_number(slot: Slot, number: float) -> Finding:
    shape, name = slot.shape, subject(slot.path)
    rule = UNCHECKED_TYPE if slot.spec.unchecked else OUT_OF_RANGE
    if not math.isfinite(number) or not isinstance(shape, Numeric):
        return rule.at(slot.path, f"{name} is too large for a number", "numbers end at about 1.8e308")
    near = float(round(number)) if shape.whole else number
    if shape.low is not None and shape.high is not None:
        near = float(min(max(near, shape.low), shape.high))
    fix = unsafe_fix(f"write {number_text(near)}", SetValue(slot.path, near)) if shape.accepts(near) else _removal(slot)
    return rule.at(slot.path, f"{name} must be {shape.describe()}, not {number_text(number)}", fix=fix)


def _expression_in_fixed_field(slot: Slot, value: str) -> Finding:
    owner, message = slot.owner, f"{subject(slot.path)} cannot be an expression: it must be {slot.shape.describe()}"
    help, fix = "write a fixed value; to vary it, use one node for each case, with `visibleWhen`", _removal(slot)
    if owner.raw.get("kind") == "progress":
        help = "a progress bar is fixed; show a live figure in a `stat`"
        changes: list[Change] = [SetValue(owner.path_of("kind"), "stat")]
        if slot.spec.name == "value" and value.endswith("}") and not owner.raw.keys() & {"max", "total"}:
            changes.append(SetValue(slot.path, value + "%"))
        if not owner.has("label"):
            changes.append(SetValue(owner.path_of("label"), "Progress"))
        fix = unsafe_fix("make it a `stat`", *changes)
    elif list in slot.shape.types:
        help = "write the array here; a card has no variables"
    elif slot.spec.name == "initial":
        help = "write a fixed value; in a list, each row starts from the item's field that is named like the control"
    return (INVALID_VALUE if isinstance(slot.shape, OneOf) else WRONG_TYPE).at(slot.path, message, help, fix)
