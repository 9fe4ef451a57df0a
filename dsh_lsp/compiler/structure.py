"""Rules that tie a node's fields to each other, or a node to the card as a whole."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from dsh_lsp.catalog.card import MAX_LEVELS, MAX_NODES, MAX_SOURCE_BYTES, MAX_SPEC_BYTES
from dsh_lsp.compiler.checked import Card, CardNode, Fields
from dsh_lsp.compiler.facts import TooDeep, UnknownKey
from dsh_lsp.compiler.keys import UNKNOWN_FIELD
from dsh_lsp.compiler.values import WRONG_LENGTH, is_loop
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code, count, quoted
from dsh_lsp.syntax.json_writer import json_text, text_of

_EXPONENTS_ALIKE = bytes.maketrans(b"123456789E", b"000000000e")  # Every exponent then starts with `0e`.
_MOST_ADDED_DIGITS = 17  # JavaScript writes the 4 characters of `1e20` as 21 digits.
_BOX, _DIVIDER = '{"kind": "box", "children": [', '{"kind": "divider"}'
_LIST = '{"kind": "list", "items": [{"name": "Tea"}], "template": '

CARD_LIMIT = Rule(
    "card-limit",
    "error",
    f"""The card has too many nodes, is nested too deeply, or is too large.

    The host takes {MAX_NODES} nodes and {MAX_LEVELS} levels. A tab or column adds no level, and a list's template
    counts once. The spec may have {MAX_SPEC_BYTES:,} bytes as compact JSON, and `source` {MAX_SOURCE_BYTES:,}.""",
    wrong=example(_BOX * 4 + _DIVIDER + "]}" * 4),
    right=example(_BOX * 3 + _DIVIDER + "]}" * 3),
)
INVALID_TEMPLATE = Rule(
    "invalid-template",
    "error",
    "A list's template holds another list, or more than one control.",
    wrong=example(_LIST * 2 + _DIVIDER + "}}"),
    right=example(_LIST + '{"kind": "text", "text": "{= item.name }"}}'),
)
DUPLICATE_OPTION = Rule(
    "duplicate-option",
    "error",
    "Two options of a control have the same value, or two replies of a followup differ only in case and blanks.",
    wrong='{"replies": ["Use Docker", "use docker"]}',
    right='{"replies": ["Use Docker", "Run it natively"]}',
)


def utf8_size(text: str) -> int:
    return len(text.encode("utf-8", "surrogatepass"))


def spec_size(spec: object) -> int:
    """The bytes of a spec as the host counts them: compact JSON, as JavaScript writes it."""
    return utf8_size(json_text(spec))


def excess_size(spec: object, text: str) -> int | None:
    """Returns the spec's size if it is over the limit.

    The exact count is slow, so cheap upper bounds are tried first, starting with that of `text`.
    """
    if len(text) * _MOST_ADDED_DIGITS <= MAX_SPEC_BYTES or _most_bytes(text) <= MAX_SPEC_BYTES:
        return None
    try:
        most = _most_bytes(json.dumps(spec, ensure_ascii=False, separators=(",", ":"), default=str))
    except RecursionError:
        most = MAX_SPEC_BYTES + 1
    if most > 16 * MAX_SPEC_BYTES:
        return most
    return size if most > MAX_SPEC_BYTES and (size := spec_size(spec)) > MAX_SPEC_BYTES else None


def _most_bytes(text: str) -> int:
    """Returns an upper bound on the size of this JSON once JavaScript has rewritten it.

    Only a lone surrogate and a number such as `1e20` can grow.
    """
    data = text.encode("utf-8", "backslashreplace")
    return len(data) + _MOST_ADDED_DIGITS * data.translate(_EXPONENTS_ALIKE).count(b"0e")


def check_structure(card: Card) -> Iterator[Finding]:
    # The copies that a loop makes have one path, and count once.
    if len(card.nodes) > MAX_NODES and len(paths := list(dict.fromkeys(node.path for node in card.nodes))) > MAX_NODES:
        message = f"the card has {len(paths):,} nodes, and this is the first past the limit of {MAX_NODES}"
        yield CARD_LIMIT.at(Place(paths[MAX_NODES], "head"), message, "a `table` or a `list` can stand for many nodes")
    for node in card.nodes:
        if node.level == MAX_LEVELS and (children := card.children_of(node)):
            message = f"this node is at level {MAX_LEVELS + 1}; a card has {MAX_LEVELS} levels at most"
            help = "remove one of the containers around it"
            yield CARD_LIMIT.at(Place(children[0].path, "head"), message, help, fact=TooDeep(node))
        if node.in_list:
            yield from _check_template(card, node, node.in_list)
        if node.model.has_text_cells:
            path = node.path_of("rows")
            written = _array_in(node, "rows") or ()
            rows = [_repeated_row((*path, index), row) for index, row in enumerate(written)]
            yield from check_widths(rows, _array_in(node, node.model.header_field), "row", "cell", "column")
        elif node.model.is_chart:
            yield from _check_chart(node)
        elif "options" in node.values:
            yield from _check_options(node)


def _check_template(card: Card, node: CardNode, owner: CardNode) -> Iterator[Finding]:
    if node.is_list:
        help = "flatten the items into one list, or use a `table`"
        yield INVALID_TEMPLATE.at(Place(node.path, "head"), "a list's template cannot hold another list", help)
    elif node.is_control and not card.has_formulas and node is not card.row_control_of(owner):
        help = "use a second list over the same items"
        yield INVALID_TEMPLATE.at(Place(node.path, "head"), "a list's template can hold only one control", help)


def _repeated_row(path: JsonPath, row: Any) -> tuple[JsonPath, list[object] | None]:
    while is_loop(row):
        path, row = (*path, "each"), row["each"]
    return path, row if isinstance(row, list) else None


def _array_in(fields: Fields, name: str) -> list[object] | None:
    return written if isinstance(written := fields.written(name), list) else None


def check_widths(
    rows: Sequence[tuple[JsonPath, list[object] | None]], headers: list[object] | None, row: str, cell: str, header: str
) -> Iterator[Finding]:
    for path, cells in rows:
        if headers and cells is not None and len(cells) != len(headers) and not any(map(is_loop, [*headers, *cells])):
            wanted = count(len(headers), header, "categories" if header == "category" else "")
            message = f"this {row} has {count(len(cells), cell)} for {wanted}"
            yield WRONG_LENGTH.at(path, message, f"give it one {cell} for each {header}")


def _check_chart(node: CardNode) -> Iterator[Finding]:
    rows = [(row.path_of("values"), _array_in(row, "values")) for row in node.each("series") + node.each("rows")]
    yield from check_widths(
        rows, _array_in(node, node.model.header_field), "row" if node.has("rows") else "series", "value", "category"
    )
    if not node.has("id"):
        for name in [name for name in node.model.needs_id if name in node.values]:
            path, message = node.path_of(name), f"a chart takes {code(name)} only beside an `id`"
            help = "add an `id` to let the reader select a category"
            help += "; for a title, put a `heading` node before it" if name == "label" else ""
            yield UNKNOWN_FIELD.at(Place(path, "key"), message, help, fact=UnknownKey(node, str(path[-1])))


def _check_options(node: CardNode) -> Iterator[Finding]:
    first: dict[str, int] = {}
    for index, option in enumerate(node.values["options"]):
        value = option.get("value") if isinstance(option, Fields) else None
        if value is not None and first.setdefault(text := text_of(value), index) != index:
            message = f"option {first[text]} already has the value {quoted(text)}"
            yield DUPLICATE_OPTION.at(option.path_of("value"), message, "give each option its own value")
