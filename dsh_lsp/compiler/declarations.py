"""Control ids, item names and item keys: each must be a name, and unique where it has to be."""

import re
from collections.abc import Iterator

from dsh_lsp.catalog.shapes import is_identifier
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.compiler.symbols import Occurrence, Symbol, identifier_for, occurrences, renaming, taken_names
from dsh_lsp.compiler.values import INVALID_VALUE
from dsh_lsp.model.findings import SEATS, Finding, Rule, example
from dsh_lsp.model.fixes import Fix, SetValue, safe_fix, unsafe_fix
from dsh_lsp.model.places import Place, pointer_of
from dsh_lsp.model.wording import code, codes, nearest

MAX_ID_LENGTH = 40
_MOST_FIXES = 50  # Each costs a pass over all the names.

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
    """Declared names that are no identifiers. Expressions are parsed again with them, so that their uses pass."""
    names = [node.id for node in card.nodes if node.id and not is_identifier(node.id)]
    for node in card.nodes:
        if node.kind == "list":
            names += [f"{node.item_name}.{key}" for key in node.item_fields if not is_identifier(node.item_name + key)]
    return tuple(name for name in names[:_MOST_FIXES] if re.fullmatch(r"(?=.*[^\W\d])\w(?:[\w. -]{0,80}\w)?", name))


def declare(card: Card) -> Iterator[Finding]:
    """Fills in the card's controls, and checks every declared name."""
    for node in card.nodes:
        if node.id is not None and not node.in_list:
            card.controls.setdefault(node.id, node)
    renamer = _Renamer(card)
    for node in card.nodes:
        if node.id is not None and node.kind:
            yield from _check_id(card, node, node.id, renamer)
        if node.kind == "list":
            yield from _check_list(card, node, renamer)


class _Renamer:
    def __init__(self, card: Card) -> None:
        self.card = card
        self.found: list[Occurrence] | None = None
        self.given: set[str] = set()

    def fresh_name(self, symbol: Symbol, like: str) -> str | None:
        if len(self.given) >= _MOST_FIXES:
            return None
        self.given.add(name := identifier_for(like, taken_names(self.card, symbol) | self.given))
        return name

    def fix(self, symbol: Symbol, like: str | None = None) -> Fix | None:
        if (name := self.fresh_name(symbol, like or symbol.name)) is None:
            return None
        self.found = occurrences(self.card) if self.found is None else self.found
        return safe_fix(f"rename it to {code(name)} everywhere", *renaming(symbol, name, self.found))

    def invalid(self, symbol: Symbol, place: Place) -> Finding:
        fix = self.fix(symbol)
        message = f"{code(symbol.name) if symbol.name else 'this'} is not a name: use ASCII letters, digits and `_`"
        if is_identifier(symbol.name):
            message = f"this id is {len(symbol.name)} characters long; the most is {MAX_ID_LENGTH}"
        elif symbol.name[:1].isdigit():
            message = f"{code(symbol.name)} is not a name: it starts with a digit"
        return INVALID_NAME.at(place, message, fix=fix)


def _check_id(card: Card, node: CardNode, name: str, renamer: _Renamer) -> Iterator[Finding]:
    path, first = node.path_of("id"), card.controls.get(name)
    if not is_identifier(name) or len(name) > MAX_ID_LENGTH:
        symbol = Symbol("field", name, node.in_list) if node.in_list else Symbol("control", name)
        yield renamer.invalid(symbol, Place(path))
    elif first and first is not node:
        fresh = renamer.fresh_name(Symbol("control", name), name)
        fix = unsafe_fix(f"rename this one to {code(fresh)}", SetValue(path, fresh)) if fresh else None
        help = f"the other is {first.noun} at {code(pointer_of(first.path))}; give one of them another id"
        yield DUPLICATE_ID.at(path, f"another control already has the id {code(name)}", help, fix)


def _check_list(card: Card, node: CardNode, renamer: _Renamer) -> Iterator[Finding]:
    item = Symbol("item", node.item_name, node)
    if not is_identifier(item.name):
        yield renamer.invalid(item, Place(node.path_of("itemName")))
    elif item.name in card.controls:
        message = f"this list calls its item {code(item.name)}, which is a control's id"
        fix = renamer.fix(item, "row")
        yield DUPLICATE_ID.at(node.path_of("itemName"), message, "choose another name with `itemName`", fix)
    items = node.values.get("items", ())
    for key in node.item_fields:
        if not is_identifier(key):
            index = next(index for index, item in enumerate(items) if item and key in item)
            yield renamer.invalid(Symbol("field", key, node), Place((*node.path_of("items"), index, key), "key"))
    label = node.values.get("itemLabel")
    lacking = [index for index, item in enumerate(items) if item is not None and label not in item]
    if label is not None and lacking:
        shared = node.shared_fields
        near = nearest(label, shared)
        fix = safe_fix(f"write {code(near)}", SetValue(node.path_of("itemLabel"), near)) if near else None
        message = f"`itemLabel` must be a key of every item, but item {lacking[0]} has no {code(label)}"
        yield INVALID_VALUE.at(node.path_of("itemLabel"), message, f"use {codes(shared)}" if shared else None, fix)
