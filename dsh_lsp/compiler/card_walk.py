"""The walk over a card: it dispatches on `kind`, parses expressions, and records every node and text."""

from collections.abc import Callable
from typing import Any

from dsh_lsp.catalog.card import KIND_NAMES, MAX_LEVELS
from dsh_lsp.catalog.fields import FieldSpec, Record, record_of
from dsh_lsp.catalog.layout import Column
from dsh_lsp.catalog.shapes import AnyNode, Condition, Identifier, Plotted, RichString, Shape, Url
from dsh_lsp.compiler.checked import Card, CardNode, Fields, PlainText, Site
from dsh_lsp.compiler.kinds import identify
from dsh_lsp.compiler.urls import check_url
from dsh_lsp.compiler.values import WRONG_TYPE
from dsh_lsp.compiler.walk import Walk
from dsh_lsp.model.fixes import Wrap, safe_fix
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.settings import Settings
from dsh_lsp.syntax.rich_text import RichText, parse_condition, parse_rich_text

_DEEPEST_PATH = 20 * MAX_LEVELS  # What lies deeper is long past the host's limit, and is not looked at.

# Parses a string that may hold expressions, given its text, path and shape, and the card's odd names.
ParseText = Callable[[str, JsonPath, Shape, tuple[str, ...]], RichText]


def parse_as_host(text: str, path: JsonPath, shape: Shape, odd_names: tuple[str, ...]) -> RichText:
    if isinstance(shape, RichString):
        return parse_rich_text(text, odd_names, shape.longest_expression)
    return parse_condition(text, odd_names) if isinstance(shape, Condition) else parse_rich_text(text, odd_names)


class CardWalk(Walk):
    def __init__(self, root: JsonPath, settings: Settings, parse: ParseText, odd_names: tuple[str, ...]) -> None:
        super().__init__(root)
        self.parse = parse
        self.settings = settings
        self.odd_names = odd_names
        self.card = Card()
        self.current: CardNode | None = None

    def value(self, shape: Shape, value: Any, path: JsonPath, owner: Fields, spec: FieldSpec) -> Any:
        if type(value) is str:
            if type(shape) is RichString:
                if shape.longest and not shape.accepts(value):
                    self.refuse(shape, value, path, owner, spec)
                return self._site(value, shape, path)
            if str in shape.types:
                return self._string(shape, value, path, owner, spec)
        elif type(value) is dict:
            if isinstance(shape, AnyNode):
                return self.node(value, path)
            if isinstance(shape, Record) and shape.model is Column and "kind" in value and "children" not in value:
                return self._node_as_column(value, path)
        return super().value(shape, value, path, owner, spec)

    def _string(self, shape: Shape, text: str, path: JsonPath, owner: Fields, spec: FieldSpec) -> Any:
        if isinstance(shape, Plotted | Condition):
            return self._site(text, shape, path)
        if isinstance(shape, Identifier):
            return text  # Judged with the other names, once its uses are known.
        if not shape.accepts(text):
            return self.refuse(shape, text, path, owner, spec)
        if isinstance(shape, Url) and (finding := check_url(text, path, shape.image, self.settings)):
            self.findings.append(finding)
            return None
        self.card.plain_texts.append(PlainText(path, text, shape, self.current))
        return text

    def _site(self, text: str, shape: Shape, path: JsonPath) -> Site:
        rich = self.parse(text, path, shape, self.odd_names)
        self.card.sites.append(site := Site(path, rich, shape, self.current))
        for offset, problem in rich.problems:
            self.findings.append(problem.finding(path, offset))
        return site

    def node(self, raw: dict[str, Any], path: JsonPath) -> CardNode | None:
        if len(path) > _DEEPEST_PATH:
            return None
        model, settled, findings = identify(raw, path, guess=self.guesses)
        self.findings += findings
        node = CardNode(record_of(model), path, raw, self.current, len(self.card.nodes))
        self.card.nodes.append(node)
        if self.current:
            self.current.children.append(node)
        self.current = node
        node.written_as |= {name: key for name, key in settled.items() if key != name}
        if node.kind:
            self.fill(node, (*settled, *settled.values()))
        else:
            self._unknown_node(node)
        self.current = node.parent
        declared = node.values.get("id") if node.kind not in ("", "chart") else node.written("id")
        node.id = declared if isinstance(declared, str) else None
        return node

    def _unknown_node(self, node: CardNode) -> None:
        """Its fields cannot be judged, but its condition and its children can."""
        self.fill(node, node.raw.keys() - {"visibleWhen"})
        for key, value in node.raw.items():
            if key != "template":  # It would have names that are not known here.
                self.salvage(value, (*node.path, key))

    def _node_as_column(self, raw: dict[str, Any], path: JsonPath) -> None:
        fix = safe_fix('wrap it in `{"children": […]}`', Wrap(path, '{"children": [', "]}"))
        message = "a column is an object with `children`, not a node"
        self.findings.append(WRONG_TYPE.at(Place(path, "head"), message, fix=fix))
        self.node(raw, path)

    def salvage(self, value: object, path: JsonPath) -> None:
        """Nodes in a misplaced or misshapen field are still checked, and still declare their ids."""
        if len(path) > _DEEPEST_PATH or self.card.spec is None:  # The host does not look beside `spec`.
            return
        if isinstance(value, dict) and ("kind" in value or (KIND_NAMES[0] in value and "children" in path[-2:])):
            self.node(value, path)
        elif isinstance(value, str) and "{=" in value:
            shape = RichString()
            self.card.stray_sites.append(
                Site(path, self.parse(value, path, shape, self.odd_names), shape, self.current)
            )
        elif isinstance(value, dict | list):
            for step, item in value.items() if isinstance(value, dict) else enumerate(value):
                self.salvage(item, (*path, step))
