"""Definition, references and rename for the names of shared files, and for the fields of their records.

Each card is looked at together with the formulas that it uses. Two cards mean the same thing by a name if both find it
written at one place in a shared file.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.compiler.request import Neighbours
from dsh_lsp.compiler.symbols import Occurrence, Symbol, renamed
from dsh_lsp.edits.changes import apply_edits, text_edits
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.shared_files import resolved
from dsh_lsp.formulas.symbols import FormulaSymbols
from dsh_lsp.ide.navigation import Mention, Target, name_span, objection_to_rename
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import code


@dataclass(frozen=True, eq=False)
class File:
    name: str
    analysis: Analysis
    identity: Hashable
    identify: Callable[[str], Hashable]  # Gives the identity of a file that this one uses, from its resolved path.


class SharedPlace(NamedTuple):
    """A place in a shared file."""

    file: Hashable
    place: Place


class _LinkedCard:
    """A card together with the names that it uses from shared files, which are treated as its own."""

    def __init__(self, file: File, payload: Payload, card: FormulaCard) -> None:
        self.file, self.payload, self.card = file, payload, card
        self._used = [let for let in card.all_lets if let.file]
        self._homes: dict[JsonPath, Hashable] = {let.path: file.identify(let.file) for let in self._used if let.file}

    @cached_property
    def symbols(self) -> FormulaSymbols:
        card = self.card
        lets = {name: let._replace(file=None) for name, let in card.lets.items()}
        functions = {name: let._replace(file=None) for name, let in card.functions.items()}
        sites = [*card.sites, *(let.site for let in self._used if let.site)]
        symbols = FormulaSymbols(replace(card, lets=lets, functions=functions, sites=sites))
        symbols.knows_other_files = True
        return symbols

    def is_own(self, place: Place) -> bool:
        return place.path[: self._depth] not in self._homes

    def spot_of(self, place: Place) -> SharedPlace | None:
        """Returns the place's location in a shared file, or None for a place in a card, which no other file can see."""
        if self.is_own(place):
            is_usable = self.payload.request.is_shared_file and self.file.analysis.form.is_one_json
            return SharedPlace(self.file.identity, place) if is_usable else None
        in_home = ("let", *place.path[self._depth - 1 :])
        return SharedPlace(self._homes[place.path[: self._depth]], place._replace(path=in_home))

    def own_occurrences(self, symbols: Iterable[Symbol]) -> list[Occurrence]:
        return [each for symbol in symbols for each in self.symbols.of(symbol) if self.is_own(each.place)]

    @property
    def _depth(self) -> int:
        """The length of a used name's path, which ends with its key."""
        return len(self._used[0].path) if self._used else 0


class SharedName:
    """A name under the cursor that is written somewhere in a shared file."""

    def __init__(self, linked: _LinkedCard, symbol: Symbol) -> None:
        self._name = symbol.name
        self._spots = {
            spot: each.declares for each in linked.symbols.of(symbol) if (spot := linked.spot_of(each.place))
        }

    @staticmethod
    def of(file: File, target: Target) -> "SharedName | None":
        card = target.card
        if not isinstance(card, FormulaCard) or target.symbol.kind not in ("value", "function", "field"):
            return None
        if not (target.payload.request.is_shared_file or file.analysis.used_texts):
            return None
        linked = _LinkedCard(file, target.payload, card)
        places = {each.place for each in target.symbols.of(target.symbol)}
        same = (each for each in linked.symbols.occurrences if each.place in places)
        names = (SharedName(linked, each.symbol) for each in same if each.symbol.name == target.symbol.name)
        name = next(names, None)
        return name if name and name._spots else None

    def declaration(self) -> SharedPlace | None:
        return next((spot for spot, declares in self._spots.items() if declares), None)

    def mentions(self, files: Iterable[File]) -> Iterator[tuple[File, Mention]]:
        """Yields each mention of the name in `files`, which are the shared files and all that may use them."""
        for linked, symbols in self._in_each_card(files).items():
            document = linked.payload.document
            found = {
                Mention(name_span(document, each.place), each.declares) for each in linked.own_occurrences(symbols)
            }
            yield from ((linked.file, mention) for mention in sorted(found))

    def rename(self, files: list[File], name: str) -> dict[File, list[TextEdit]]:
        """Raises `DshError` unless every card is sure to show what it showed."""
        if name == self._name:
            return {}
        if self.declaration() is None:
            raise DshError(f"{code(self._name)} is not declared, so it cannot be renamed")
        homes = {spot.file for spot in self._spots}
        for linked in _cards_in(files):
            file = linked.file
            if linked.card.lacks_names and not homes.isdisjoint(map(file.identify, file.analysis.used_texts)):
                raise DshError(f"{file.name} has an error in its `use`; until it is mended, not every use can be found")
        edits: dict[File, list[TextEdit]] = {}
        for linked, symbols in self._in_each_card(files).items():
            for symbol in symbols:
                if objection := objection_to_rename(Target(linked.payload, linked.symbols, symbol, Span(0, 0)), name):
                    raise DshError(f"in {linked.file.name}: {objection}")
            changes = [renamed(each.place, name) for each in linked.own_occurrences(symbols)]
            edits.setdefault(linked.file, []).extend(set(text_edits(linked.payload.document, changes)))
        _require_no_new_errors(edits, name)
        return {file: sorted(own) for file, own in edits.items() if own}

    def _in_each_card(self, files: Iterable[File]) -> dict[_LinkedCard, set[Symbol]]:
        """Finds this name's symbols in each card.

        A card may pass one file's records to another's function, so each match can lead to further ones.
        """
        waiting = []
        for linked in _cards_in(files):
            spots: dict[Symbol, set[SharedPlace]] = {}
            for symbol, place, _ in linked.symbols.occurrences:
                if symbol.name == self._name and (spot := linked.spot_of(place)):
                    spots.setdefault(symbol, set()).add(spot)
            waiting += [(linked, symbol, own) for symbol, own in spots.items()]
        known, found = set(self._spots), dict[_LinkedCard, set[Symbol]]()
        while joining := [each for each in waiting if each[2] & known]:
            waiting = [each for each in waiting if not each[2] & known]
            for linked, symbol, own in joining:
                found.setdefault(linked, set()).add(symbol)
                known |= own
        return found


def _cards_in(files: Iterable[File]) -> Iterator[_LinkedCard]:
    for file in files:
        for payload in file.analysis.payloads:
            if isinstance(payload.card, FormulaCard):
                yield _LinkedCard(file, payload, payload.card)


def _require_no_new_errors(edits: Mapping[File, list[TextEdit]], name: str) -> None:
    """Raises if the edits break a file. Each is checked against the new texts of all, which also runs its tests."""
    texts = {file.identity: apply_edits(file.analysis.text, own) for file, own in edits.items()}
    for file in edits:
        after = _with_texts(file, texts)
        if sum(each.compiles for each in after.payloads) < sum(each.compiles for each in file.analysis.payloads):
            raise DshError(f"with {code(name)}, {file.name} would have errors")


def _with_texts(file: File, texts: Mapping[Hashable, str]) -> Analysis:
    analysis = file.analysis
    if analysis.options and (old := analysis.options.neighbours):
        new = Neighbours(old.path, lambda path: texts.get(file.identify(path)) or old.read(path))
        analysis = Analysis(
            analysis.text, analysis.form, options=analysis.options._replace(neighbours=new, is_linted=False)
        )
    return analysis.of(texts[file.identity])


def used_file_at(file: File, offset: int) -> Hashable | None:
    """The file that the entry of `use` at this offset names, if it can be read."""
    payload = file.analysis.payload_at(offset)
    if not (payload and payload.card and (spec := payload.card.spec) and (neighbours := payload.request.neighbours)):
        return None
    for index, written in enumerate(spec.values.get("use", ())):
        if written and payload.document.span_of(Place((*spec.path_of("use"), index))).holds(offset):
            path = resolved(neighbours.path, written)
            is_readable = isinstance(path, str) and isinstance(file.analysis.used_texts.get(path), str)
            return file.identify(path) if isinstance(path, str) and is_readable else None
    return None
