"""JavaScript's strings and numbers, where they differ from Python's. The host is written in JavaScript."""

import math
import re

WHITESPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
OBJECT_PROTOTYPE = frozenset(
    {
        *("constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString"),
        *("valueOf", "__proto__", "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"),
    }
)
_DECIMAL = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_PREFIXED = re.compile(r"0(?:[xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)")


def trim(text: str) -> str:
    return text.strip(WHITESPACE)


def utf16(text: str) -> bytes:
    """The text's UTF-16 units, in a form that orders as JavaScript's strings do."""
    return text.encode("utf-16-be", "surrogatepass")


def length(text: str) -> int:
    return len(text) if text.isascii() else len(utf16(text)) // 2


def number_text(number: float) -> str:
    """ECMAScript's Number::toString."""
    if number == 0:
        return "0"
    shortest = repr(number)
    if "e" not in shortest:
        return shortest.removesuffix(".0").replace("inf", "Infinity")
    exponent = int(shortest.partition("e")[2])
    if -7 < exponent < 21:
        return plain_decimal(number)
    return f"{shortest.partition('e')[0]}e{exponent:+d}"


def plain_decimal(number: float) -> str:
    """A finite number with no exponent, which is how an expression has to spell it."""
    text = repr(number)
    if "e" in text:
        from decimal import Decimal  # Seldom needed, and slow to import.

        text = format(Decimal(text), "f")
    return text.removesuffix(".0")


def parse_number(text: str) -> float | None:
    """JavaScript's `Number(text)`, or None where the text is blank or gives no finite number."""
    text = trim(text)
    if _DECIMAL.fullmatch(text):
        return number if math.isfinite(number := float(text)) else None
    if _PREFIXED.fullmatch(text) and (whole := int(text, 0)).bit_length() < 1024:
        return float(whole)
    return None
