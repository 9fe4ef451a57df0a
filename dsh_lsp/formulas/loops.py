"""Reading a `for` item, and telling whether it has to be written out before the card runs."""

import re
from collections.abc import Iterator
from typing import Any

from dsh_lsp.catalog.fields import MapOf, Record
from dsh_lsp.catalog.shapes import Shape, describe_value
from dsh_lsp.formulas.lets import is_name
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code, codes
from dsh_lsp.semantics.rules import INVALID_LOOP
from dsh_lsp.syntax.json_tree import BROKEN

_FORMULA_IN_LINK = re.compile(r"\]\([^)\s]*\{=")


def is_loop(item: object, shape: Shape) -> bool:
    """Even a broken one. Only a list's item can have a field of its own that is called `for`."""
    if not isinstance(item, dict) or "for" not in item or "kind" in item:
        return False
    return not isinstance(shape, MapOf) or (
        isinstance(item.get("each"), dict | str) and bool(item.keys() & {"in", "to"})
    )


def mistakes_in_loop(loop: dict[str, Any], path: JsonPath) -> Iterator[Finding]:
    allowed = ("for", "in", "each") if "in" in loop else ("for", "from", "to", "step", "each")
    for key in (key for key in loop if key not in allowed):
        help = f"it takes {codes(allowed, 'and')}"
        if key in ("if", "where", "filter"):
            help = 'filter the values: `"in": "[x for x in xs if x > 0]"`'
        yield INVALID_LOOP.at(Place((*path, key), "key"), f"this loop takes no {code(key)}", help)
    if missing := [key for key in allowed if key not in loop and key != "step"]:
        help = "a loop has `for` and `each`, with `in` or with `from` and `to`"
        yield INVALID_LOOP.at(Place((*path, "for"), "key"), f"this loop needs {codes(missing, 'and')}", help)
    if not is_name(loop["for"]):
        yield INVALID_LOOP.at((*path, "for"), "`for` must be a name, such as `year`", "`each` reads it as `{= year }`")
    for key in (key for key in allowed[1:-1] if key in loop and loop[key] is not BROKEN):
        if key == "in" and not isinstance(loop[key], list | str):
            yield INVALID_LOOP.at((*path, key), f"`in` must be an array or a formula, not {describe_value(loop[key])}")
        elif key != "in" and (type(loop[key]) not in (float, str) or (key == "step" and loop[key] == 0)):
            wanted = "a number other than 0" if key == "step" else "a number"
            yield INVALID_LOOP.at((*path, key), f"{code(key)} must be {wanted}, or a formula")
    first, last, step = loop.get("from"), loop.get("to"), loop.get("step", 1.0)
    if type(first) is type(last) is type(step) is float and (last - first) * step < 0:
        yield INVALID_LOOP.at((*path, "to"), "this loop never reaches `to`", "to count down, give a negative `step`")


def makes_controls(each: object, shape: Shape) -> bool:
    """Options count too: like controls, they must be known before the card runs."""
    if isinstance(shape, Record) and "value" in shape.model.constants:
        return True
    is_node = not isinstance(shape, MapOf)
    return is_node and any("kind" in part and part.keys() & {"id", "editable"} for part in _within(each, dict))


def makes_addresses(each: object) -> bool:
    addresses = (part.get(key) for part in _within(each, dict) if "kind" in part for key in ("src", "href"))
    has_computed_address = any(isinstance(address, str) and "{=" in address for address in addresses)
    return has_computed_address or any(map(_FORMULA_IN_LINK.search, _within(each, str)))


def _within(value: object, wanted: type) -> Iterator[Any]:
    stack = [value]
    while stack:
        if isinstance(part := stack.pop(), wanted):
            yield part
        stack += part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
