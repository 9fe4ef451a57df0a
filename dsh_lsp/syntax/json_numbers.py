"""Numbers as people write them, where JSON reads something else or nothing. Every digit stays as it was written."""

import re

WITH_COMMAS = re.compile(r"-?[0-9][0-9.]*+(?:[,，][0-9][0-9.]*+){1,20}+(?![\w%]|\s*[:：])")
GROUPED_NUMBER = re.compile(r"-?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"-?(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:\.[0-9]{3})+),[0-9]+")
_FURTHER_ON = r'(?:"(?:[^"\\\n]|\\.)*+"|[^"\[\]{}])*?'  # Within a flat array, and not in its strings.
# A second part that is no number by itself, or a full-width comma between digits where items are parted by `, `.
_TELLTALE = re.compile(
    rf"{_FURTHER_ON}(?<![0-9.])(?:0|[1-9][0-9]*+)[,，]0[0-9]|(?={_FURTHER_ON},\s){_FURTHER_ON}[0-9]，[0-9]{{3}}(?![0-9])"
)
_LOOSE_DECIMAL = re.compile(r"\+?(-?)([0-9]*+)(?:\.([0-9]*+))?([eE][+-]?[0-9]++)?")
_MOST_GROUPS_IN_AN_ARRAY = 3  # `[120,000,150,000]` is two numbers.


def has_commas_in_numbers(text: str, first_item: int) -> bool:
    """`[1,200]` is two items. But in `[1,200, 3,000]` the `000` gives away that commas are used within numbers."""
    return bool(_TELLTALE.match(text, first_item))


def without_commas(written: str, *, in_array: bool) -> str | None:
    """The likely JSON for a match of `WITH_COMMAS`, if there is any."""
    written = written.replace("，", ",")
    if in_array and written.count(",") >= _MOST_GROUPS_IN_AN_ARRAY:
        return None
    if GROUPED_NUMBER.fullmatch(written):
        return written.replace(",", "")
    return written.replace(".", "").replace(",", ".") if _DECIMAL_COMMA.fullmatch(written) else None


def strictly_spelled(word: str) -> str | None:
    """The JSON for `+1`, `.50`, `5.` or `1_000`. A leading zero stays, and so the result may still be no JSON."""
    match = _LOOSE_DECIMAL.fullmatch(re.sub(r"(?<=[0-9])_(?=[0-9])", "", word))
    if not match or not (match[2] or match[3]):
        return None
    sign, whole, fraction, exponent = match.groups("")
    return f"{sign}{whole or 0}{'.' + fraction if fraction else ''}{exponent}"
