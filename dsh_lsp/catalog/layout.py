"""Nodes that hold other nodes."""

from typing import Annotated, Literal

from dsh_lsp.catalog.fields import Count, Model, optional, required
from dsh_lsp.catalog.node import CHILDREN_NAMES, LABEL_NAMES, Children, Node, Pixels, Radius
from dsh_lsp.catalog.shapes import Child, Flag, Identifier, OneOf, Rich, Values, whole

_GAP = "The space between children, in plain pixels. Without it they touch."


class Container(Node):
    is_container = True


class Section(Container):
    """A titled group of nodes, 10 px apart."""

    kind: Literal["section"]
    also = "group fieldset form accordion details collapsible"
    title: Rich = optional("The heading of the group.", also="label name heading header")
    description: Rich = optional("A muted line under the title.", also="subtitle desc hint")
    children: Children = required("The nodes in the group.", also=CHILDREN_NAMES)


class Box(Container):
    """A vertical stack, with an optional border and background."""

    kind: Literal["box"]
    also = "container card panel stack vstack column col div"
    only_arranges = True
    instead = {"title label": "use a `section`, or start the box with a `heading` node"}
    padding: Pixels = optional("The space inside the edge, in plain pixels.")
    gap: Pixels = optional(_GAP, also="spacing")
    border: Flag = optional("Draws a hairline around the box.", also="bordered outline")
    radius: Radius = optional("How round the corners are.", also="borderRadius rounded")
    background: Annotated[str, OneOf({"base": "default", "layer-1": "", "layer-2": "", "muted": "subtle"})] = optional(
        "The fill, from the theme.", also="bg backgroundColor"
    )
    children: Children = required("The nodes to stack.", also=CHILDREN_NAMES)


class Row(Container):
    """Nodes side by side."""

    kind: Literal["row"]
    also = "hstack flex inline horizontal"
    only_arranges = is_side_by_side = True
    gap: Pixels = optional(_GAP, also="spacing")
    align: Annotated[
        str, OneOf({"start": "top left flex-start", "center": "middle", "end": "bottom right flex-end", "stretch": ""})
    ] = optional("How the children line up vertically. They stretch by default.", also="alignItems alignment")
    wrap: Flag = optional("Lets the children flow onto further lines.", also="flexWrap")
    children: Children = required("The nodes, from left to right.", also=CHILDREN_NAMES)


class Grid(Container):
    """Equal cells, filled row by row."""

    kind: Literal["grid"]
    only_arranges = is_side_by_side = True
    columns: Annotated[float, whole(2, 4)] = required("How many cells a row has.", also="cols columnCount")
    gap: Pixels = optional(_GAP, also="spacing")
    children: Children = required("One node for each cell.", also=CHILDREN_NAMES + " cells")


class Column(Model):
    """One column. It adds no level of nesting."""

    noun = "a column"
    instead = {"width span flex weight size": "columns are always equally wide"}
    children: Children = required("The nodes in the column, 8 px apart.", also=CHILDREN_NAMES)


class Columns(Container):
    """Equally wide columns, each with its own stack of nodes."""

    kind: Literal["columns"]
    also = "columnSet cols split"
    gap: Pixels = optional("The space between columns, in plain pixels.", also="spacing")
    columns: Annotated[list[Column], Count(2, 4)] = required(
        "The columns, from left to right.", also="items cols children"
    )


class Tab(Model):
    """One tab. It adds no level of nesting."""

    noun = "a tab"
    instead = {"id key value": "the open tab cannot be read or set; use a `radio` with `visibleWhen` for that"}
    label: Rich = required("The text on the tab's button.", also=LABEL_NAMES)
    children: Children = required("The nodes on the tab, 8 px apart.", also=CHILDREN_NAMES)


class Tabs(Container):
    """Panels behind a strip of buttons. Controls on every tab are checked and submitted, opened or not."""

    kind: Literal["tabs"]
    also = "tabset tabGroup"
    instead = Tab.instead
    tabs: Annotated[list[Tab], Count(2, 6)] = required("The tabs. The first starts open.", also="items panels pages")


class List(Container):
    """Draws one template for each item. A control in it holds a value per row, which no expression can read."""

    kind: Literal["list"]
    also = "repeat repeater forEach each"
    repeats_template = True
    instead = {"id": "a list has no value of its own; the control in its template takes the `id`"}
    items: Annotated[list[Values], Count(1, 50)] = required(
        "The rows' data: flat objects whose keys are names.", also="data rows values source"
    )
    template: Child = required(
        "The node to draw for each item. It holds no other list, and one control at most.",
        also="itemTemplate render child item children",
    )
    itemName: Annotated[str, Identifier()] = optional(
        "What the template calls its item, as in `item.price`.", also="as var alias itemVar", default="item"
    )
    itemLabel: Annotated[str, Identifier()] = optional(
        "The item field that names a row in the submitted message.", also="labelKey labelField"
    )
    gap: Pixels = optional("The space between rows, in plain pixels.", also="spacing")


LAYOUT = (Section, Box, Row, Grid, Columns, Tabs, List)
