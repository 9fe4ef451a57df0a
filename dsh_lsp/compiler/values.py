"""What to say about a value that its shape refuses."""

import math
import re

from dsh_lsp.catalog.fields import Count, MapOf, Record
from dsh_lsp.catalog.shapes import AnyNode, OneOf, Text, describe_value
from dsh_lsp.compiler.facts import BadValue, NotAPayload, Slot
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code, count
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


def subject(path: JsonPath) -> str:
    """How a message names the value at `path`."""
    if isinstance(path[-1], str):
        return code(path[-1])
    return f"an item of {subject(path[:-1])}" if isinstance(path[-2], str) else "a cell"


def wrong_root(record: Record, value: object, path: JsonPath) -> Finding:
    message = f"{record.model.noun} must be {record.describe()}, not {describe_value(value)}"
    return WRONG_TYPE.at(Place(path, "head"), message, fact=NotAPayload())


def wrong_count(path: JsonPath, size: int, allowed: Count) -> Finding:
    message = f"{subject(path)} has {count(size, 'item')}, but takes {allowed.describe()}"
    help = "group nodes in a `section` or `box`" if size and path[-1] in ("controls", "children") else None
    return WRONG_LENGTH.at(Place(path, "key"), message, help)


def is_loop(value: object) -> bool:
    """Whether the value is a `for` loop, which only a card with formulas may have."""
    return isinstance(value, dict) and "for" in value and "each" in value and "kind" not in value


def loop_in_plain_card(path: JsonPath) -> Finding:
    help = "a `*.dshx.json` takes `for` as it is; here, write out each item"
    return WRONG_TYPE.at(Place((*path, "for"), "key"), "a plain card has no `for` loops", help, path=path)


def bad_value(slot: Slot, value: object, path: JsonPath) -> Finding:
    rule, complaint, help = _complaint(slot, value)
    if slot.field.unchecked or (value is None and slot.field.name == "hook"):
        rule = UNCHECKED_TYPE
    return rule.at(path, f"{subject(path)} {complaint}", help, fact=BadValue(slot, value))


def holds_expression(slot: Slot, value: object) -> bool:
    """Whether this is rich text in a field that takes no text. JSON text in place of its value is another mistake."""
    if not isinstance(value, str) or isinstance(slot.shape, Text | AnyNode):
        return False
    return "{=" in value and not re.match(r'\s*[\[{]\s*["{\[]', value)


def _complaint(slot: Slot, value: object) -> tuple[Rule, str, str | None]:
    """The rule, the message without its subject, and the help."""
    shape = slot.shape
    if holds_expression(slot, value):
        rule = INVALID_VALUE if isinstance(shape, OneOf) else WRONG_TYPE
        return rule, f"cannot be an expression: it must be {shape.describe()}", _instead_of_expression(slot)
    if type(value) not in shape.types:
        wanted = "a string" if isinstance(shape, Text) else "an object" if isinstance(shape, MapOf) else None
        return WRONG_TYPE, f"must be {wanted or shape.describe()}, not {describe_value(value)}", None
    if isinstance(value, float):
        if not math.isfinite(value):
            return OUT_OF_RANGE, "is too large for a number", "numbers end at about 1.8e308"
        return OUT_OF_RANGE, f"must be {shape.describe()}, not {number_text(value)}", None
    assert isinstance(value, str)
    if not isinstance(shape, Text):
        return INVALID_VALUE, f"must be {shape.describe()}, not {code(value) if value else 'empty'}", None
    if shape.is_empty(value):
        return WRONG_LENGTH, f"cannot be {'blank' if value else 'empty'}", None
    units = shape.measure(value)
    help = "shorten it; an emoji counts as 2" if units > len(value) else "shorten it"
    return WRONG_LENGTH, f"is {units:,} characters long; the most is {shape.longest:,}", help


def _instead_of_expression(slot: Slot) -> str:
    if advice := slot.owner.record.model.instead_of_expression:
        return advice
    if list in slot.shape.types:
        return "write the array here; a card has no variables"
    if slot.field.name == "initial":
        return "write a fixed value; in a list, each row starts from the item's field that is named like the control"
    return "write a fixed value; to vary it, use one node for each case, with `visibleWhen`"
