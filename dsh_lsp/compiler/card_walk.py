"""The walk over a card: it dispatches on `kind`, parses expressions, and records every node and text."""

from collections.abc import Mapping
from typing import Any, ClassVar

from dsh_lsp.catalog.card import KIND_NAMES, MAX_LEVELS
from dsh_lsp.catalog.fields import ListOf, Model, Record, record_of
from dsh_lsp.catalog.layout import Column
from dsh_lsp.catalog.node import Node
from dsh_lsp.catalog.shapes import AnyNode, Condition, Identifier, RichString, Shape, Url
from dsh_lsp.compiler.checked import Card, CardNode, PlainText, Site
from dsh_lsp.compiler.facts import NodeAsColumn, Slot
from dsh_lsp.compiler.kinds import identify
from dsh_lsp.compiler.urls import check_url
from dsh_lsp.compiler.values import WRONG_TYPE, is_loop, loop_in_plain_card
from dsh_lsp.compiler.walk import Walk
from dsh_lsp.model.caches import cached
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.settings import Settings
from dsh_lsp.syntax.rich_text import RichText, parse_condition, parse_rich_text

DEEPEST_PATH = 20 * MAX_LEVELS  # What lies deeper is long past the host's limit, and is not looked at.
_STRAY_TEXT = RichString()


def _parse(text: str, shape: Shape, odd_names: tuple[str, ...]) -> RichText:
    if isinstance(shape, RichString):
        return parse_rich_text(text, odd_names, shape.longest_expression)
    return parse_condition(text, odd_names) if isinstance(shape, Condition) else parse_rich_text(text, odd_names)


@cached
def _parse_each(texts: tuple[str, ...], shape: Shape, odd_names: tuple[str, ...]) -> tuple[RichText, ...]:
    return tuple(_parse(text, shape, odd_names) for text in texts)


class CardWalk(Walk):
    added_nodes: ClassVar[Mapping[str, type[Node]]] = {}

    def __init__(self, root: JsonPath, settings: Settings, odd_names: tuple[str, ...]) -> None:
        super().__init__(root)
        self.settings = settings
        self.odd_names = odd_names
        self.card = Card()
        self.current: CardNode | None = None

    def record_for(self, model: type[Model]) -> Record:
        return record_of(model)

    def read(self, shape: Shape, value: Any, path: JsonPath) -> Any:
        if type(value) is str:
            if not shape.holds_expressions:
                return self._plain_text(shape, value, path)
            site = self.site(shape, value, path)
            self.note([site])
            return site
        if type(shape) is ListOf and type(shape.item) is RichString:
            return self._rich_texts(shape.item, value, path)
        return self.node(value, path) if isinstance(shape, AnyNode) else super().read(shape, value, path)

    def site(self, shape: Shape, text: str, path: JsonPath) -> Site:
        return Site(path, _parse(text, shape, self.odd_names), shape, *self.surroundings())

    def _rich_texts(self, shape: RichString, texts: list[str], path: JsonPath) -> list[Site]:
        """Parses an array of rich texts with one cache look-up, since large cards are mostly such arrays."""
        owner_index, in_list = self.surroundings()
        parsed = enumerate(_parse_each(tuple(texts), shape, self.odd_names))
        sites = [Site(path + (index,), rich, shape, owner_index, in_list) for index, rich in parsed]
        self.note(sites)
        return sites

    def surroundings(self) -> tuple[int | None, CardNode | None]:
        """The index of the node that is being read, and the list that it is in."""
        return (self.current.index, self.current.in_list) if self.current else (None, None)

    def note(self, sites: list[Site]) -> None:
        self.card.sites += sites
        for site in sites:
            if site.rich.problems:
                self.findings += [problem.finding(site.path, offset) for offset, problem in site.rich.problems]

    def _plain_text(self, shape: Shape, text: str, path: JsonPath) -> str | None:
        if isinstance(shape, Url) and (finding := check_url(text, path, shape.image, self.settings)):
            self.findings.append(finding)
            return None
        if not isinstance(shape, Identifier):
            self.card.plain_texts.append(PlainText(path, text, shape, self.current))
        return text

    def check(self, slot: Slot, value: Any, path: JsonPath) -> Any:
        shape = slot.shape
        if isinstance(value, str) and isinstance(shape, Identifier):
            return value  # It is checked later with the other names, once its uses are known.
        if isinstance(value, str) and isinstance(shape, RichString) and not shape.accepts(value):
            self.refuse(slot, value, path)
            return self.read(shape, value, path)  # It is too long, but its expressions can still be checked.
        if is_loop(value):
            self.findings.append(loop_in_plain_card(path))
            return None
        is_lone_node = isinstance(value, dict) and "kind" in value and "children" not in value
        if is_lone_node and isinstance(shape, Record) and shape.model is Column:
            message = "a column is an object with `children`, not a node"
            self.findings.append(WRONG_TYPE.at(Place(path, "head"), message, fact=NodeAsColumn()))
            self.node(value, path)
            return None
        return super().check(slot, value, path)

    def node(self, raw: dict[str, Any], path: JsonPath) -> int | None:
        """Checks a node, and gives its index in the card."""
        if len(path) > DEEPEST_PATH:
            return None
        if is_loop(raw):
            self.findings.append(loop_in_plain_card(path))
            return None
        model, settled, findings = identify(raw, path, self.added_nodes, is_forgiving=self.is_forgiving)
        self.findings += findings
        self.current = node = self.card.add_node(self.record_for(model), path, raw, self.current)
        node.written_as |= {name: key for name, key in settled.items() if key != name}
        if node.kind:
            self.fill(node, (*settled, *settled.values()))
        else:
            self._unknown_node(node)
        self.current = node.parent
        # An id that was refused is still noted, so that its uses are not reported too.
        if node.is_control or not node.kind or "chart" in settled:
            name = node.values.get("id", node.written("id"))
            node.id = name if isinstance(name, str) and not (self.card.has_formulas and "{=" in name) else None
        return node.index

    def _unknown_node(self, node: CardNode) -> None:
        """Checks the condition and the children of a node of unknown kind. Its other fields cannot be judged."""
        self.fill(node, node.raw.keys() - {"visibleWhen"})
        for key, value in node.raw.items():
            if key != "template":  # A template uses its list's item, whose names are not known here.
                self.salvage(value, (*node.path, key))

    def salvage(self, value: object, path: JsonPath) -> None:
        """Checks the nodes inside a refused value, so that their mistakes are reported and their ids declared."""
        if len(path) > DEEPEST_PATH or self.card.spec is None:  # The host does not look beside `spec`.
            return
        if isinstance(value, dict) and ("kind" in value or (KIND_NAMES[0] in value and "children" in path[-2:])):
            self.node(value, path)
        elif isinstance(value, str) and "{=" in value:
            self.card.stray_sites.append(self.site(_STRAY_TEXT, value, path))
        elif isinstance(value, dict | list):
            for step, item in value.items() if isinstance(value, dict) else enumerate(value):
                self.salvage(item, (*path, step))
