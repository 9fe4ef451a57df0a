"""What the compiler found, as plain records. A finding carries one, and `fixes` works out from it what to do."""

from typing import Any, NamedTuple

from dsh_lsp.catalog.fields import FieldSpec
from dsh_lsp.catalog.shapes import Shape
from dsh_lsp.compiler.checked import CardNode, Fields, Site
from dsh_lsp.compiler.symbols import Symbol


class Slot(NamedTuple):
    """Where a value stands: in `field` of `owner`, or further down in that field's arrays and objects."""

    shape: Shape
    owner: Fields
    field: FieldSpec

    @property
    def is_optional_field(self) -> bool:
        return self.shape is self.field.shape and not self.field.required


class BadValue(NamedTuple):
    slot: Slot
    value: Any


class BadStart(NamedTuple):
    """A control cannot take this starting value."""

    control: CardNode
    value: Any


class UnknownKey(NamedTuple):
    owner: Fields
    key: str
    read_as: str | None = None  # The field that it was taken for, so that checking could go on.


class MissingKey(NamedTuple):
    owner: Fields
    name: str


class KindUnderOtherKey(NamedTuple):
    """A node's `kind`, or a chart's `chart`, is written as `type` or the like."""

    name: str


class UnknownKind(NamedTuple):
    """A node's `kind`, or a chart's `chart`, is not a known one. Checking went on as if it were `read_as`."""

    name: str
    word: str
    read_as: str


class ChartAsKind(NamedTuple):
    chart: str


class NodeAsColumn(NamedTuple):
    pass


class TooDeep(NamedTuple):
    deepest: CardNode  # The last node that is within the limit.


class BadName(NamedTuple):
    symbol: Symbol


class RepeatedId(NamedTuple):
    name: str


class ItemNamedLikeControl(NamedTuple):
    symbol: Symbol


class UnknownItemLabel(NamedTuple):
    owner: CardNode


class UnknownName(NamedTuple):
    site: Site
    name: str


class UnknownStateKey(NamedTuple):
    key: str


class BadAddress(NamedTuple):
    """A URL, or a board's `src`, that does not start or end as it must."""

    address: str


class InsecureImage(NamedTuple):
    address: str


class RepeatedReply(NamedTuple):
    pass


class SpecAsArguments(NamedTuple):
    """A call's arguments are the spec itself."""


class EmptyBesideCard(NamedTuple):
    """`spec` or `source` is there but empty, and the other one holds the card."""


class NotAPayload(NamedTuple):
    """Where a tool's arguments or a spec should be, there is something else."""

    tool_meant: str | None = None  # Set if the finding is at a call's misspelt `name`.
