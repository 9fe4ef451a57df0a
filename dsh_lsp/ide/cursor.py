"""What is at an offset: which key or value of which container, and what the catalog expects there."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.additions import ADDED_NODES, WITH_FORMULAS
from dsh_lsp.catalog.card import Spec
from dsh_lsp.catalog.fields import ListOf, MapOf, Model, Record, record_of
from dsh_lsp.catalog.shapes import AnyNode, Shape
from dsh_lsp.compiler.card import is_bare_spec
from dsh_lsp.compiler.checked import CardNode, Site
from dsh_lsp.compiler.kinds import model_of
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.loops import is_loop
from dsh_lsp.model.places import IN_KEY, JsonPath
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_tree import CLOSING_QUOTES, Entry, JsonNode
from dsh_lsp.syntax.rich_text import Embed

_DEEPEST, _WIDEST = 64, 10_000  # Far past what the host takes; reading on would stall the editor.


@dataclass(frozen=True, eq=False)
class LoopOf(Shape):
    """A `for` in an array whose items have the shape `item`."""

    types = (dict,)
    item: Shape


class InExpression(NamedTuple):
    site: Site
    embed: Embed
    content: Excerpt  # The string's text.
    offset: int  # The cursor's offset in that text.


@dataclass(frozen=True)
class Cursor:
    payload: Payload
    file_offset: int
    document: Document  # The innermost document. Inside `source`, it is that of the string's JSON.
    offset: int  # The cursor's offset in that document.
    container: JsonNode
    container_path: JsonPath
    parent: JsonNode | None  # The container's own parent, if it is in the same document.
    part: Literal["key", "value"]
    entry: Entry | None  # None between entries.
    token: JsonNode | None  # The key or scalar under the cursor, if one has been begun.

    @property
    def step(self) -> str | int:
        if self.entry and self.entry.key:
            return str(self.entry.key.value)
        return sum(entry.node.end < self.offset for entry in self.container.entries)

    @property
    def path(self) -> JsonPath:
        return (*self.container_path, self.step)

    @property
    def has_formulas(self) -> bool:
        return self.payload.card is not None and self.payload.card.has_formulas

    def record_for(self, model: type[Model]) -> Record:
        """Returns the model's record, with the added fields if the card has formulas."""
        return record_of(WITH_FORMULAS.get(model, model) if self.has_formulas else model)

    @cached_property
    def container_shape(self) -> Shape | None:
        request, tool = self.payload.request, self.payload.tool
        if self.container_path[: len(request.path)] != request.path:
            return None
        shape: Shape | None = self.record_for(Spec)
        if request.is_fragment:
            shape = AnyNode()
        elif tool and not (self.payload.card and is_bare_spec(request.value) and not request.is_call):
            shape = record_of(tool.arguments)
        for depth in range(len(request.path), len(self.container_path) + 1):
            path = self.container_path[:depth]
            if depth > len(request.path):
                is_item = isinstance(shape, ListOf | LoopOf)
                shape = self.record_for(Spec) if path == (*request.path, "source") else self._below(shape, path[-1])
                if shape and is_item and self.has_formulas and is_loop(self._value_at(path), shape):
                    shape = LoopOf(shape)
            if isinstance(shape, AnyNode) and isinstance(raw := self._value_at(path), dict):
                shape = self.record_for(model_of(raw, ADDED_NODES if self.has_formulas else None))
        return shape if shape and type(self.container.value) in shape.types else None

    @property
    def shape(self) -> Shape | None:
        return self._below(self.container_shape, self.step)

    @cached_property
    def node(self) -> CardNode | None:
        """The innermost node around the cursor."""
        return self.payload.card.node_at(self.container_path) if self.payload.card else None

    @property
    def is_in_node_itself(self) -> bool:
        """Whether the cursor is directly in a node, and not in one of its arrays or objects."""
        return self.node is not None and self.node.path == self.container_path

    @cached_property
    def in_expression(self) -> InExpression | None:
        if not (self.token and (site := self._site(self.token.value))):
            return None
        content = self.document.content_of(self.token)
        at = content.from_file(self.file_offset)
        for embed in site.rich.embeds:
            is_closed = site.rich.text.endswith("}", embed.offset + len(embed.expression.text), embed.end)
            if embed.start < at < embed.end or (not is_closed and at in (embed.start, embed.end)):
                return InExpression(site, embed, content, at)
        return None

    def _site(self, text: object) -> Site | None:
        """Returns the site at the cursor. If a loop has made copies of it, this is the first."""
        card, path = self.payload.card, self.path if self.part == "value" else (*self.path, IN_KEY)
        sites = card.sites if card else []
        if isinstance(card, FormulaCard):
            sites = sites + card.stray_sites + card.test_sites
        return next((site for site in sites if site.path == path and site.rich.text == text), None)

    def _value_at(self, path: JsonPath) -> object:
        return self.payload.document.find_structure(path).node.value if path else self.payload.document.root.value

    def _below(self, shape: Shape | None, step: str | int) -> Shape | None:
        if isinstance(shape, Record) and isinstance(step, str):
            fields = [shape.fields[step]] if step in shape.fields else shape.meant_by(step)
            found = fields[0].shape if fields else None
            return self.record_for(found.model) if isinstance(found, Record) else found
        if isinstance(shape, LoopOf):
            return shape.item if step == "each" else None
        return shape.item if isinstance(shape, ListOf | MapOf) else None


def cursor_at(analysis: Analysis, file_offset: int) -> Cursor | None:
    """Returns the cursor at an offset, or None if the offset is outside every object and array."""
    payload = analysis.payload_at(file_offset)
    if payload is None:
        return None
    document, request = payload.document, payload.request
    embedding = [(*request.path, "source"), *([request.path] if request.is_call else [])]
    offset, container = document.excerpt.from_file(file_offset), document.root
    path: JsonPath = ()
    parent: JsonNode | None = None
    while _is_inside(container, offset) and len(path) < _DEEPEST and len(container.value) <= _WIDEST:
        index, entry, part, token = _position_in(document.text, container, offset)
        inner = (*path, entry.key.value if entry.key else index) if entry and part == "value" else None
        if entry and inner and _is_inside(entry.node, offset):
            parent, container, path = container, entry.node, inner
        elif token and inner and inner in embedding and isinstance(token.value, str):
            document = document.embedded_in(token)
            offset, parent, container, path = document.excerpt.from_file(file_offset), None, document.root, inner
        else:
            return Cursor(payload, file_offset, document, offset, container, path, parent, part, entry, token)
    return None


def _is_inside(node: JsonNode, offset: int) -> bool:
    return isinstance(node.value, dict | list) and node.start < offset < node.end + (not node.closed)


def _is_on(text: str, token: JsonNode, offset: int) -> bool:
    """Whether the offset is between a string's quotes, or on a bare word or at one of its ends."""
    if token.start == token.end or isinstance(token.value, dict | list):
        return False
    if text[token.start] in CLOSING_QUOTES:
        return token.start < offset < token.end + (not token.closed)
    return token.start <= offset <= token.end


def _position_in(
    text: str, container: JsonNode, offset: int
) -> tuple[int, Entry | None, Literal["key", "value"], JsonNode | None]:
    for index, entry in reversed(list(enumerate(container.entries))):
        key, node = entry
        if key and _is_on(text, key, offset):
            return index, entry, "key", key
        if _is_on(text, node, offset) or _is_inside(node, offset):
            return index, entry, "value", node if _is_on(text, node, offset) else None
        if entry.start < offset:
            awaits_value = offset <= node.start or (node.start == node.end and not text[node.end : offset].strip())
            if key and awaits_value and ":" in text[key.end : offset]:
                return index, entry, "value", None
            break
    return 0, None, "key" if isinstance(container.value, dict) else "value", None
