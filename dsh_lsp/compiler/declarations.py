"""Control ids, item names and item keys: each must be a name, and unique where it has to be."""

import re
from collections.abc import Iterator

from dsh_lsp.catalog.shapes import is_identifier
from dsh_lsp.compiler.checked import LOST_KEY, Card, CardNode
from dsh_lsp.compiler.facts import BadName, ItemNamedLikeControl, RepeatedId, UnknownItemLabel
from dsh_lsp.compiler.symbols import Symbol
from dsh_lsp.compiler.values import INVALID_VALUE
from dsh_lsp.model.findings import SEATS, Finding, Rule, example
from dsh_lsp.model.places import Place, pointer_of
from dsh_lsp.model.wording import code, codes

MAX_ID_LENGTH = 40
_MOST_ODD_NAMES = 50
_WORDS_WITH_A_LETTER = re.compile(r"(?=.*[^\W\d])\w(?:[\w. -]{0,80}\w)?")

INVALID_NAME = Rule(
    "invalid-name",
    "error",
    f"""An id, an `itemName` or an item's key is not a name.

    A name has ASCII letters, digits and `_`, and does not start with a digit; an id has {MAX_ID_LENGTH} characters at
    most. The fix renames it everywhere. An id such as `constructor`, which every JavaScript object has, is refused
    unless `initial` or `state` gives it a value.""",
    wrong=example('{"kind": "switch", "id": "pay-yearly", "label": "Yearly"}', ask=True),
    right=example('{"kind": "switch", "id": "pay_yearly", "label": "Yearly"}', ask=True),
)
DUPLICATE_ID = Rule(
    "duplicate-id",
    "error",
    """Two controls have the same id, or a list's `itemName` is a control's id.

    The control in a list's template must differ from every card-wide id, but may repeat in another list.""",
    wrong=example(SEATS, '{"kind": "switch", "id": "seats", "label": "Reserve"}', ask=True),
    right=example(SEATS, '{"kind": "switch", "id": "reserve", "label": "Reserve"}', ask=True),
)


def odd_names(card: Card) -> tuple[str, ...]:
    """Returns the declared names that are not identifiers.

    Expressions are parsed again with these names, so that their uses are not reported too.
    """
    names = [node.id for node in card.nodes if node.id and not is_identifier(node.id)]
    for node in card.nodes:
        if node.is_list and not card.has_formulas:
            names += [f"{node.item_name}.{key}" for key in node.item_fields if not is_identifier(node.item_name + key)]
    return tuple(name for name in names[:_MOST_ODD_NAMES] if _WORDS_WITH_A_LETTER.fullmatch(name))


def declare(card: Card) -> Iterator[Finding]:
    """Fills in the card's controls, and checks every declared name."""
    for node in card.nodes:
        if node.id is not None and not node.in_list:
            card.controls.setdefault(node.id, node)
    for node in card.nodes:
        if node.id is not None and node.kind:
            yield from _check_id(card, node, node.id)
        if node.is_list:
            yield from _check_list(card, node)


def _not_a_name(symbol: Symbol, place: Place) -> Finding:
    message = f"{code(symbol.name) if symbol.name else 'this'} is not a name: use ASCII letters, digits and `_`"
    if is_identifier(symbol.name):
        message = f"this id is {len(symbol.name)} characters long; the most is {MAX_ID_LENGTH}"
    elif symbol.name[:1].isdigit():
        message = f"{code(symbol.name)} is not a name: it starts with a digit"
    return INVALID_NAME.at(place, message, fact=BadName(symbol))


def _check_id(card: Card, node: CardNode, name: str) -> Iterator[Finding]:
    path, first = node.path_of("id"), card.controls.get(name)
    if card.has_formulas and node.in_list:  # It is a field of its row, so only the row's other controls can clash.
        first = next(other for other in card.descendants_of(node.in_list) if other.id == name)
    if not is_identifier(name) or len(name) > MAX_ID_LENGTH:
        yield _not_a_name(Symbol("field", name, node.in_list) if node.in_list else Symbol("control", name), Place(path))
    elif first and first is not node:
        help = f"the other is {first.noun} at {code(pointer_of(first.path))}; give one of them another id"
        yield DUPLICATE_ID.at(path, f"another control already has the id {code(name)}", help, fact=RepeatedId(name))


def _check_list(card: Card, node: CardNode) -> Iterator[Finding]:
    item = Symbol("item", node.item_name, node)
    if not is_identifier(item.name):
        yield _not_a_name(item, Place(node.path_of("itemName")))
    elif item.name in card.controls:
        message = f"this list calls its item {code(item.name)}, which is a control's id"
        help = "choose another name with `itemName`"
        yield DUPLICATE_ID.at(node.path_of("itemName"), message, help, fact=ItemNamedLikeControl(item))
    items = node.each("items") if card.has_formulas else node.values.get("items", ())
    for key in node.item_fields:
        if not (is_identifier(key) or card.has_formulas):
            index = next(index for index, item in enumerate(items) if item and key in item)
            yield _not_a_name(Symbol("field", key, node), Place((*node.path_of("items"), index, key), "key"))
    label = node.values.get("itemLabel")
    lacking = [index for index, item in enumerate(items) if item is not None and label not in item]
    if card.has_formulas and any(other.id == label for other in card.descendants_of(node)):
        return
    if label == LOST_KEY or (label is not None and lacking):
        why = f"item {lacking[0]} has no" if lacking else "the host loses"
        message = f"`itemLabel` must be a key of every item, but {why} {code(label)}"
        choices = f"use {codes(node.shared_fields)}" if node.shared_fields else None
        yield INVALID_VALUE.at(node.path_of("itemLabel"), message, choices, fact=UnknownItemLabel(node))
