"""Every place where each name of a card with formulas is written, and what stands in the way of renaming it."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from dsh_lsp.compiler.checked import Card, Site
from dsh_lsp.compiler.symbols import Occurrence, Symbol, Symbols, in_state
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.lets import SIGNATURE, Let
from dsh_lsp.formulas.meanings import item_of, meanings_in, symbol_of
from dsh_lsp.formulas.records import Group, Records
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.functions import public_functions
from dsh_lsp.semantics.names import Parameter
from dsh_lsp.semantics.views import ITEM_INDEX

_PARAMETER = re.compile(r"[^\s,]+")


def symbols_of(card: Card) -> Symbols:
    return FormulaSymbols(card) if isinstance(card, FormulaCard) else Symbols(card)


class FormulaSymbols(Symbols):
    card: FormulaCard
    knows_other_files = False  # Set by a caller who renames in the files that use this one too.

    @cached_property
    def records(self) -> Records:
        return Records(self.card)

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """Each once, however many rounds a loop has."""
        card = self.card
        found = [*self._in_nodes(), *in_state(card)]
        for let in card.all_lets:
            found += () if let.file else _declared_by(let)
        for path in (path for test in card.tests for path in test.values if "[" not in str(path[-1])):
            found.append(Occurrence(Symbol("control", str(path[-1])), Place(path, "key")))
        for site in self._sites:
            found += self._in_site(site) if site not in card.quoted else ()
        for records, name, place, declares, _ in self.records.uses:
            found.append(Occurrence(Symbol("field", name, scope=records.leader), place, declares))
        found += [Occurrence(Symbol("control", text), place) for text, place in self.records.control_uses if place]
        return [each for each in dict.fromkeys(found) if not self._is_in_used_file(each.place)]

    def _is_in_used_file(self, place: Place) -> bool:
        return bool(self._used_paths) and place.path[: len(self._used_paths[0])] in self._used_paths

    @cached_property
    def _used_paths(self) -> list[JsonPath]:
        return [let.path for let in self.card.all_lets if let.file]

    @cached_property
    def _sites(self) -> list[Site]:
        return [*self.card.sites_by_path.values(), *self.card.stray_sites, *self.card.test_sites]

    def _in_nodes(self) -> Iterator[Occurrence]:
        for node in self.card.nodes:
            if node.id is not None and not node.in_list:
                yield Occurrence(Symbol("control", node.id), Place(node.path_of("id")), declares=True)
            if node.is_list and "itemName" in node.values:
                yield Occurrence(item_of(self.card, node), Place(node.path_of("itemName")), declares=True)

    def _in_site(self, site: Site) -> Iterator[Occurrence]:
        card, rows = self.card, site.in_list
        for binding in site.bindings:
            if binding.name and not isinstance(binding, Parameter):
                yield Occurrence(symbol_of(binding), Place((*binding.path, "for")), declares=True)
        for embed in site.rich.embeds:
            meanings = {token.start: symbol for token, symbol in meanings_in(card, site, embed)}
            for token in embed.expression.tokens:
                symbol, start = meanings.get(token.start), embed.offset + token.start
                # The `row` of `rowIndex` is the item's name. `itemIndex` works whatever that name is.
                is_index = rows and token.type == "NAME" and token.text == rows.item_name + "Index" != ITEM_INDEX
                if symbol is None and rows and is_index:
                    symbol = item_of(card, rows)
                if symbol:
                    place = Place(site.path, "string", Span(start, start + len(symbol.name)))
                    yield Occurrence(symbol, place, declares=token.type == "VARIABLE")

    def taken_names(self, symbol: Symbol) -> set[str]:
        card = self.card
        if isinstance(records := symbol.scope, Group):
            fields = {use.name for use in self.records.uses if use.records.leader is records}
            return fields | records.fixed | (card.row_control_ids if symbol.name in card.row_control_ids else set())
        if symbol.kind == "function":
            return {*card.functions, *public_functions(), *_words(self._sites, "FUNCTION")}
        sites = [site for site in self._sites if _can_read(site, symbol)]
        taken = {*card.controls, *card.lets, *card.state, *_words(sites, "NAME", "VARIABLE")}
        taken.update(name for site in sites for name in card.locals_at(site))
        if symbol.kind == "item":
            taken |= {name.removesuffix("Index") for name in taken - {ITEM_INDEX}}
        elif symbol.kind == "control":
            taken |= {node.item_name for node in card.nodes if node.is_list}
        return taken

    def objection_to_renaming(self, symbol: Symbol, name: str) -> str | None:
        card, old = self.card, code(symbol.name)
        computed = {site.path for site in card.constants}
        broken = [
            embed.expression
            for site in self._sites
            for embed in site.rich.embeds
            if not embed.expression.terms and site not in card.quoted
        ]
        if card.has_gaps:
            return "mend the card's loops first: until then, not every use of a name can be found"
        if any(each.place.part == "value" and each.place.path in computed for each in self.of(symbol)):
            return f"{old} is made by a formula, so it cannot be renamed"
        if any(symbol.kind == "field" or symbol.name in expression.text for expression in broken):
            return f"mend the formulas that cannot be read first: until then, not every use of {old} can be found"
        if isinstance(records := symbol.scope, Group):
            uses = (use for use in self.records.uses if use.name == symbol.name and use.records.leader is records)
            is_shared = not (card.nodes or self.knows_other_files)
            if card.lacks_names or is_shared or any(self._is_in_used_file(use.place) for use in uses):
                return f"other files may read the field {old} too, so it cannot be renamed"
            if symbol.name in records.fixed:
                return f"a node reads {old} from these records by that name, so it cannot be renamed"
            if records.is_looked_up or not self.records.is_complete:
                return f"a formula works out which field of these records to read, so it may depend on the name {old}"
        prefixes = tuple(text for text, place in self.records.control_uses if place is None)
        if symbol.kind == "control" and (symbol.name.startswith(prefixes) or name.startswith(prefixes)):
            return f"a formula works out the id that it gives to `value`, so it may depend on the name {old}"
        return None


def _declared_by(let: Let) -> Iterator[Occurrence]:
    key = SIGNATURE.fullmatch(str(let.path[-1]))
    assert key
    symbol = Symbol("value" if let.parameters is None else "function", let.name)
    yield Occurrence(symbol, Place(let.path, "key", Span(*key.span("name"))), declares=True)
    for word in _PARAMETER.finditer(key.string, *key.span("parameters")) if let.parameters else ():
        parameter = symbol_of(Parameter(word[0], let.path))
        yield Occurrence(parameter, Place(let.path, "key", Span(*word.span())), declares=True)


def _can_read(site: Site, symbol: Symbol) -> bool:
    if symbol.kind == "item":
        return site.in_list is not None and symbol.list is not None and site.in_list.path == symbol.list.path
    if symbol.kind in ("parameter", "variable"):
        is_own_comprehension = isinstance(symbol.scope, tuple) and symbol.scope[0] == site.path
        return is_own_comprehension or symbol in map(symbol_of, site.bindings)
    return True


def _words(sites: Iterable[Site], *types: str) -> set[str]:
    embeds = (embed for site in sites for embed in site.rich.embeds)
    return {token.text for embed in embeds for token in embed.expression.tokens if token.type in types}
