"""What every node has, and the field types that several families share."""

from typing import Annotated, ClassVar

from dsh_lsp.catalog.fields import Count, Model, optional
from dsh_lsp.catalog.shapes import Child, Condition, OneOf, whole


class Node(Model):
    also: ClassVar[str] = ""  # Other names that people give the kind.
    can_be_control: ClassVar[bool] = False  # With an `id`, the node holds a value.
    is_always_control: ClassVar[bool] = False  # It counts as a control even while its `id` is missing.
    unlabelled: ClassVar[str] = ""  # Its name in the submitted message if it has no label. By default that is its id.
    can_be_cleared: ClassVar[bool] = False  # The reader can empty its box, which then holds no number or date.
    is_container: ClassVar[bool] = False  # It holds other nodes, one level deeper.
    is_chart: ClassVar[bool] = False
    repeats_template: ClassVar[bool] = False  # It draws its `template` once for each item.
    only_arranges: ClassVar[bool] = False  # It shows no text of its own, so its `children` can take its place.
    is_side_by_side: ClassVar[bool] = False  # Its children stand beside each other, and not in a stack.
    instead = {
        "id name": "only a control has an `id`",
        "title label caption heading header": "put a `heading` node before this one",
        "description hint help helpText subtitle tooltip note": "put a `text` node after this one",
        "unit units prefix suffix currency": "write the unit into the label or text",
        "icon emoji": "put an emoji into the label or text",
        "color colour tone variant theme style className class css": "the host decides the look, but for the `tone` "
        "of a callout, badge or sparkline",
        "precision decimals digits format": "round in the expression: a `*.dshx.json` takes `round(x, 2)`",
        "width span flex": "widths are automatic and equal",
        "size weight fontSize bold": "text has one size; write `**bold**`, or use a `heading` node",
        "hidden hiddenWhen hideWhen hideIf invisible invisibleWhen": "write the opposite condition in `visibleWhen`",
        "disabled disabledWhen enabled enabledWhen readOnly": "nothing can be disabled; hide it with `visibleWhen`",
        "onChange onClick action actions": "a card runs no code; add `ask` beside `spec` to get the values back",
    }
    instead_with_formulas = {
        "id name": "only a control or a list has an `id`",
        "precision decimals digits format": "round in the formula, as in `fixed(x, 2)`",
    }

    kind: str
    visibleWhen: Annotated[str, Condition()] = optional(
        "Shows the node only while this expression is true. Write it bare, with no `{= }`.",
        also="visible when if showIf showWhen show visibleIf condition isVisible $when",
    )


TONES = OneOf(
    {
        "neutral": "default muted gray grey secondary normal none",
        "info": "primary blue accent note information tip",
        "success": "ok good green positive",
        "warn": "warning caution yellow orange amber",
        "error": "danger critical red destructive attention negative fail",
    }
)
Tone = Annotated[str, TONES]
Radius = Annotated[str, OneOf({"none": "0", "sm": "small", "md": "medium", "lg": "large", "xl": "full round"})]
Pixels = Annotated[float, whole(0, 8)]
Children = Annotated[list[Child], Count(1, 20)]

TONE_NAMES = "variant type color status level severity style intent"
TEXT_NAMES = "content value body message label title markdown children"
LABEL_NAMES = "title name text caption"
CHILDREN_NAMES = "controls items content body nodes elements components blocks fields"
DESCRIPTION_NAMES = "text desc detail details content body subtitle hint note"
