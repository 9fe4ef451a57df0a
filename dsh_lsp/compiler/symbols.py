"""The names that a card declares, and every place where each is written."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from dsh_lsp.compiler.checked import Card, CardNode, Site
from dsh_lsp.model.fixes import Change, RenameKey, SetValue, Splice
from dsh_lsp.model.places import Place, Span


class Symbol(NamedTuple):
    """A list's `field` includes the row control of the same name, which starts from it.

    The kinds after `field` are those of a card with formulas: a `variable` belongs to a loop or a comprehension.
    """

    kind: Literal["control", "item", "field", "value", "function", "parameter", "variable"]
    name: str
    list: CardNode | None = None
    scope: Hashable = None  # Tells apart the parameters, variables or records' fields that have one name.


class Occurrence(NamedTuple):
    symbol: Symbol
    place: Place  # A key or a whole string, or a span in either.
    declares: bool = False


class Symbols:
    """The symbols of a plain card. For a card that may have formulas, use `formulas.symbols.symbols_of`."""

    def __init__(self, card: Card) -> None:
        self.card = card

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        card = self.card
        found = [occurrence for node in card.nodes for occurrence in _in_node(node)]
        found += in_state(card)
        for site in card.sites + card.stray_sites:
            found += _in_site(card, site)
        return found

    def of(self, symbol: Symbol) -> list[Occurrence]:
        return [occurrence for occurrence in self.occurrences if occurrence.symbol == symbol]

    def taken_names(self, symbol: Symbol) -> set[str]:
        """The names that `symbol` cannot have, because the card would break or change its meaning."""
        card = self.card
        lists = [node for node in card.nodes if node.is_list]
        if symbol.kind == "control":
            return {*(node.id for node in card.nodes if node.id), *(node.item_name for node in lists), *card.state}
        if symbol.kind == "item" or symbol.list is None:
            return set(card.controls)
        control = card.row_control_of(symbol.list)
        taken = {*symbol.list.item_fields, *([control.id] if control and control.id else [])}
        return taken | card.controls.keys() if control and control.id == symbol.name else taken

    def objection_to_renaming(self, symbol: Symbol, name: str) -> str | None:
        """Returns why some uses of the symbol may be missing from `occurrences`. In a plain card, none can be."""
        return None

    def renaming(self, symbol: Symbol, name: str) -> list[Change]:
        """The changes that give a symbol a new name everywhere."""
        changes = [renamed(occurrence.place, name) for occurrence in self.of(symbol)]
        if symbol.kind == "item" and symbol.list and not symbol.list.has("itemName"):
            changes.append(SetValue(symbol.list.path_of("itemName"), name))
        return changes


def renamed(place: Place, name: str) -> Change:
    if place.part == "string":
        return Splice(place, name)
    if place.part != "key":
        return SetValue(place.path, name)
    key, (start, end) = str(place.path[-1]), place.span
    return RenameKey(place.path, key[:start] + name + key[end:] if end else name)


def in_state(card: Card) -> list[Occurrence]:
    state = card.spec.path_of("state") if card.spec else ()
    return [Occurrence(Symbol("control", key), Place((*state, key), "key")) for key in card.state]


def _in_node(node: CardNode) -> Iterator[Occurrence]:
    if node.id is not None:
        symbol = Symbol("field", node.id, node.in_list) if node.in_list else Symbol("control", node.id)
        yield Occurrence(symbol, Place(node.path_of("id")), declares=True)
    if not node.is_list:
        return
    if "itemName" in node.values:
        yield Occurrence(Symbol("item", node.item_name, node), Place(node.path_of("itemName")), declares=True)
    for index, item in enumerate(node.values.get("items", ())):
        for key in item or ():
            yield Occurrence(Symbol("field", key, node), Place((*node.path_of("items"), index, key), "key"), True)
    if "itemLabel" in node.values:
        yield Occurrence(Symbol("field", node.values["itemLabel"], node), Place(node.path_of("itemLabel")))


def _in_site(card: Card, site: Site) -> Iterator[Occurrence]:
    in_list = site.in_list
    for name, span in name_spans(site):
        item, dot, key = name.partition(".")
        if name not in card.controls and in_list and item == in_list.item_name:
            middle = span.start + len(item)
            yield Occurrence(Symbol("item", item, in_list), Place(site.path, "string", Span(span.start, middle)))
            if dot:
                yield Occurrence(Symbol("field", key, in_list), Place(site.path, "string", Span(middle + 1, span.end)))
        else:
            yield Occurrence(Symbol("control", name), Place(site.path, "string", span))


def name_spans(site: Site) -> Iterator[tuple[str, Span]]:
    for embed in site.rich.embeds:
        for token in embed.expression.name_tokens():
            yield token.text, Span(embed.offset + token.start, embed.offset + token.end)
