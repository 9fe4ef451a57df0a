"""What the walk leaves for the program, the runtime, the lints and the editor, whether or not it found errors."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from dsh_lsp.catalog.controls import ValueHolder
from dsh_lsp.catalog.fields import ListOf, MapOf, Model, Record
from dsh_lsp.catalog.node import Node
from dsh_lsp.catalog.shapes import Shape
from dsh_lsp.catalog.values import ControlValues, FreeText
from dsh_lsp.model.places import JsonPath
from dsh_lsp.semantics.names import Binding, LoopVariable
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.rich_text import RichText

# The host copies `state` and a list's items into plain JavaScript objects, which drops this key.
LOST_KEY = "__proto__"


class Fields:
    """An object, checked against its record.

    `values` holds the good fields under their right names: a `Site` for rich text, `Fields` for an object, a node's
    index for a node, a list with None for each bad item, or the value itself. In a card with formulas, any field that
    is no constant can be a `Site`, and any item of a list a `Loop`.
    """

    def __init__(self, record: Record, path: JsonPath, raw: dict[str, Any]) -> None:
        self.record = record
        self.path = path
        self.raw = raw
        self.values: dict[str, Any] = {}
        self.written_as: dict[str, str] = {}  # Maps a field to the other name that the author gave it.

    @property
    def noun(self) -> str:
        return self.record.model.noun

    @cached_property
    def instance(self) -> Model:
        """The object as an instance of its model, with None for what is missing or was refused."""
        return self.record.model.model_construct(**{name: _unchecked(self.get(name)) for name in self.record.fields})

    def has(self, name: str) -> bool:
        """Whether the field is there, good or bad."""
        return name in self.raw or name in self.written_as

    @property
    def lacking(self) -> list[str]:
        """The required fields that are not there."""
        return [name for name in self.record.model.required_in(self.raw) if not self.has(name)]

    def get(self, name: str) -> Any:
        """Returns the field's value if it is valid, its default if it is absent, and None if it was refused."""
        if self.has(name) or name not in self.record.fields:
            return self.values.get(name)
        return self.record.fields[name].default

    def written(self, name: str) -> Any:
        """Returns the value as the author wrote it, valid or not, even under another name."""
        return self.raw.get(self.written_as.get(name, name))

    def each(self, name: str) -> list[Any]:
        """Returns the valid items of an array field.

        A loop counts as one item, and an array that a formula computes gives none.
        """
        items = self.values.get(name, ())
        good = () if type(items) is Site else (_repeated(item) if type(item) is Loop else item for item in items)
        return [item for item in good if item is not None and (type(item) is not Site or item.is_single_value)]

    def path_of(self, name: str) -> JsonPath:
        return (*self.path, self.written_as.get(name, name))


class Loop(NamedTuple):
    variable: LoopVariable
    each: Any


def _repeated(loop: Loop) -> Any:
    return _repeated(loop.each) if type(loop.each) is Loop else loop.each


def _unchecked(value: Any) -> Any:
    if isinstance(value, Loop):
        return None
    if isinstance(value, list):
        return [_unchecked(item) for item in value]
    if isinstance(value, Site):
        return value.rich.text
    return value.instance if isinstance(value, Fields) else value


class CardNode(Fields):
    """A checked node.

    It refers to its ancestors only, and the card knows its children, so there are no reference cycles.
    """

    def __init__(self, record: Record, path: JsonPath, raw: dict[str, Any], parent: "CardNode | None", index: int):
        super().__init__(record, path, raw)
        self.index = index  # Its index in `Card.nodes`.
        self._own_model: type[Node] = record.model  # type: ignore[assignment]
        # This is the host's model, even where a card with formulas extends it.
        self.model: type[Node] = vars(record.model).get("extends") or self._own_model
        self.kind: str = record.kind  # Empty if it is not known.
        self.parent = parent
        self.level: int = parent.level + 1 if parent else 1
        self.in_list: CardNode | None = parent and parent.nearest_list
        self.id: str | None = None  # The id as written, even if it is not an identifier.
        self.start: Value = None  # A control's starting value, if it has a good one.

    @property
    def noun(self) -> str:
        article = "an" if self.kind.startswith(tuple("aeiou")) else "a"
        return self.model.noun or (f"{article} {self.kind} node" if self.kind else "a node")

    @property
    def is_list(self) -> bool:
        return self.model.repeats_template

    @property
    def is_extended(self) -> bool:
        """Whether the node is in a card with formulas, and its kind takes more there than the host allows."""
        return self._own_model is not self.model

    @property
    def nearest_list(self) -> "CardNode | None":
        """This node if it is a list, else the one that it is in."""
        return self if self.is_list else self.in_list

    @property
    def is_control(self) -> bool:
        return self._own_model.is_always_control or (self._own_model.can_be_control and self.has("id"))

    @cached_property
    def takes(self) -> ControlValues:
        """The values that this control can take. A node of unknown kind is assumed to hold text."""
        return self.instance.values() if isinstance(self.instance, ValueHolder) else FreeText()

    @property
    def guards(self) -> tuple[RichText, ...]:
        """Every `visibleWhen` that has to be true for this node to show."""
        own: Site | None = self.values.get("visibleWhen")
        above = self.parent.guards if self.parent else ()
        return (*above, own.rich) if own else above

    @property
    def item_name(self) -> str:
        """The name by which this list's template refers to its item, as written."""
        written = self.written("itemName")
        return written if isinstance(written, str) else "item"

    @cached_property
    def item_fields(self) -> tuple[str, ...]:
        """The keys that occur in any of this list's items."""
        return tuple(dict.fromkeys(key for item in self.each("items") for key in item))

    @property
    def shared_fields(self) -> list[str]:
        """The keys that occur in every one of this list's items."""
        return [key for key in self.item_fields if key != LOST_KEY and all(key in item for item in self.each("items"))]


@dataclass(slots=True, eq=False)
class Site:
    """A string that may hold expressions."""

    path: JsonPath
    rich: RichText
    shape: Shape
    owner_index: int | None  # The index of its node, or None for the card's description.
    in_list: CardNode | None
    bindings: tuple[Binding, ...] = ()  # The parameters or the loops around it, the outermost first.

    @property
    def is_single_value(self) -> bool:
        """False for a formula that stands for a whole array or object."""
        return not isinstance(self.shape, ListOf | MapOf | Record)


@dataclass(slots=True)
class PlainText:
    path: JsonPath
    text: str
    shape: Shape
    owner: CardNode | None


@dataclass(eq=False)
class Card:
    has_formulas: ClassVar[bool] = False
    spec: Fields | None = None
    ask: Fields | None = None
    has_ask: bool = False  # This is true even if the `ask` is invalid.
    is_fragment: bool = False  # A lone node, whose names may be declared elsewhere.
    is_oversized: bool = False
    nodes: list[CardNode] = field(default_factory=list)  # In the order of the text.
    controls: dict[str, CardNode] = field(default_factory=dict)  # The controls outside lists, by id.
    sites: list[Site] = field(default_factory=list)
    stray_sites: list[Site] = field(default_factory=list)  # These are in refused fields. Only their names are used.
    plain_texts: list[PlainText] = field(default_factory=list)
    _children: dict[int | None, list[CardNode]] = field(default_factory=dict)  # By the index of their parent.

    def add_node(self, record: Record, path: JsonPath, raw: dict[str, Any], parent: CardNode | None) -> CardNode:
        node = CardNode(record, path, raw, parent, len(self.nodes))
        self.nodes.append(node)
        self._children.setdefault(parent.index if parent else None, []).append(node)
        return node

    @property
    def roots(self) -> list[CardNode]:
        return self._children.get(None, [])

    def owner_of(self, site: Site) -> CardNode | None:
        """Returns the node that holds the site, or None for the card's description."""
        return None if site.owner_index is None else self.nodes[site.owner_index]

    def children_of(self, node: CardNode) -> list[CardNode]:
        return self._children.get(node.index, [])

    def descendants_of(self, node: CardNode) -> Iterator[CardNode]:
        for child in self.children_of(node):
            yield child
            yield from self.descendants_of(child)

    def row_control_of(self, a_list: CardNode) -> CardNode | None:
        """The first control in a list's template. In a plain card it is the only one."""
        return next((node for node in self.descendants_of(a_list) if node.is_control), None)

    @cached_property
    def row_control_ids(self) -> frozenset[str]:
        return frozenset(node.id for node in self.nodes if node.id and node.in_list)

    @cached_property
    def _nodes_by_path(self) -> dict[JsonPath, CardNode]:
        return {node.path: node for node in self.nodes}

    def node_at(self, path: JsonPath) -> CardNode | None:
        """The innermost node at or around a path."""
        found = (self._nodes_by_path.get(path[:length]) for length in range(len(path), -1, -1))
        return next(filter(None, found), None)

    @property
    def state(self) -> dict[str, Value]:
        """The spec's `state`, in which None stands for a value that was refused."""
        return (self.spec and self.spec.get("state")) or {}

    def knows(self, name: str, in_list: CardNode | None) -> bool:
        """Whether an expression may use this name."""
        if name in self.controls:
            return True
        item, dot, key = name.partition(".")
        return bool(dot) and in_list is not None and item == in_list.item_name and key in in_list.item_fields

    def names_in(self, in_list: CardNode | None) -> list[str]:
        fields = [f"{in_list.item_name}.{key}" for key in in_list.item_fields] if in_list else []
        return [*fields, *self.controls]
