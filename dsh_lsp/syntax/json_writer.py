"""Values to JSON text, with numbers as JavaScript prints them."""

import math
import re
from collections.abc import Iterator
from itertools import repeat
from json.encoder import encode_basestring, encode_basestring_ascii
from typing import Any

from dsh_lsp.syntax.javascript import number_text

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def escape_surrogates(json_text: str) -> str:
    """Lone surrogates are legal in JSON, but UTF-8 can hold them only as escapes."""
    return _LONE_SURROGATE.sub(lambda match: f"\\u{ord(match[0]):04x}", json_text)


def ascii_json(json_text: str) -> str:
    """The same JSON, for a channel that may not carry anything but ASCII."""
    return re.sub(r"[^\x00-\x7e]+", lambda match: encode_basestring_ascii(match[0])[1:-1], json_text)


def string_text(text: str) -> str:
    return escape_surrogates(encode_basestring(text))


def json_text(value: object, *, spaced: bool = False) -> str:
    """One line of JSON. It uses no recursion, since a legal program is deeper than `json.dumps` can go."""
    comma, colon = (", ", ": ") if spaced else (",", ":")
    pieces: list[str] = []
    # For each open container: its entries that are still to come, each with its key or None, and its closing bracket.
    stack: list[tuple[Iterator[tuple[Any, Any]], str]] = [(iter([(None, value)]), "")]
    separator = ""
    while stack:
        for key, item in stack[-1][0]:
            start = separator if key is None else separator + encode_basestring(key) + colon
            if isinstance(item, dict):
                pieces.append(start + "{")
                stack.append((iter(item.items()), "}"))
            elif isinstance(item, list):
                pieces.append(start + "[")
                stack.append((zip(repeat(None), item), "]"))
            else:
                pieces.append(start + _scalar_text(item))
                separator = comma
                continue
            separator = ""
            break
        else:
            pieces.append(stack.pop()[1])
            separator = comma
    return escape_surrogates("".join(pieces))


def text_of(value: object) -> str:
    """A string as it is, and anything else as JSON."""
    return value if isinstance(value, str) else json_text(value)


def _scalar_text(value: object) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float) and math.isfinite(value):
        return number_text(value)
    return "null"
