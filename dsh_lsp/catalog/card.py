"""A card as a whole: its kinds of node, its spec, its arguments and its limits."""

from typing import Annotated

from dsh_lsp.catalog.charts import Chart
from dsh_lsp.catalog.controls import CONTROLS
from dsh_lsp.catalog.display import DISPLAY
from dsh_lsp.catalog.fields import Count, Model, optional, record_of, required
from dsh_lsp.catalog.layout import LAYOUT
from dsh_lsp.catalog.node import CHILDREN_NAMES, Node
from dsh_lsp.catalog.shapes import Child, Code, Flag, JsonSchema, OneOf, RichString, Text, Values

MAX_NODES = 120
MAX_LEVELS = 4
MAX_SPEC_BYTES = 131_072
MAX_SOURCE_BYTES = 196_608

FAMILIES: dict[str, tuple[type[Node], ...]] = {"Layout": LAYOUT, "Display": (*DISPLAY, Chart), "Controls": CONTROLS}
NODES = {record_of(model).kind: model for family in FAMILIES.values() for model in family}
KINDS = OneOf({kind: model.also for kind, model in NODES.items()})
KIND_DOC = "What sort of node this is."
KIND_NAMES = ("type", "component", "Kind", "widget", "tag")
# People define variables under these keys.
VARIABLE_KEYS = ("let", "computed", "derived", "variables", "constants", "vars")
INSTEAD_OF_KINDS = {
    "button submit actions action": "a card has no buttons; add `ask` beside `spec` for a submit button",
    "date datePicker time timePicker datetime calendar Input.Date": "use an `input` with a placeholder, or a `select`",
    "spacer space": "use a `divider`, or the container's `gap`",
    "video audio iframe embed html map file upload": "link to it with a `link` node",
    "carousel gallery": "use `tabs`, or a `grid` of images",
}


class Spec(Model):
    """A card."""

    noun = "a spec"
    constants = ("state",)
    instead = {
        " ".join(VARIABLE_KEYS): "a plain card has no variables: use `let` in a `*.dshx.json`, or write each "
        "formula where it is used",
        "data": "write data into the node that shows it",
        "ask submit submitLabel prompt": '`ask` stands beside the spec: `{"spec": {…}, "ask": {"prompt": "…"}}`',
        "theme style version": "the host decides that",
    }
    title: Annotated[str, Text(120, "not blank")] = required("The card's title.", also="name heading header label")
    description: Annotated[str, RichString(400, longest_expression=64)] = optional(
        "A muted line under the title. Each expression in it has at most 64 characters.", also="subtitle desc summary"
    )
    state: Values = optional(
        "Starting values, by control id. It cannot hold constants.", also="initialState defaults values initial"
    )
    controls: Annotated[list[Child], Count(1, 40)] = required(
        "The card's nodes, from top to bottom.", also="children widgets " + CHILDREN_NAMES
    )


class Ask(Model):
    """The footer of a card that the reader submits."""

    noun = "`ask`"
    instead = {"notePlaceholder placeholder": "the note box has only a `noteLabel`"}
    prompt: Annotated[str, Text(2000, "not blank")] = required(
        "The question above the button.", also="question text message title description"
    )
    submitLabel: Annotated[str, Text(least="not blank")] = optional(
        "The button's text. 提交 or Submit by default, by the host's language.",
        also="submit submitText buttonLabel buttonText button confirmLabel confirmText okText",
    )
    noteLabel: Annotated[str, Text(least="not blank")] = optional("The note box's label. 备注 or Note by default.")
    allowNote: Flag = optional("Whether the reader can add a note.", also="allowNotes showNote note", default=True)

    @classmethod
    def refine_json_schema(cls, schema: JsonSchema) -> None:
        """Without a note box, its label is not checked."""
        label = schema["properties"]["noteLabel"]
        schema["properties"]["noteLabel"] = {"description": label["description"]}
        schema["if"] = {"properties": {"allowNote": {"const": True}}}
        schema["then"] = {"properties": {"noteLabel": label}}


class CardArguments(Model):
    """The arguments of `render_ui`, or with `ask` of `ask_with_ui`."""

    noun, ignores_unknown = "a card's arguments", True
    instead = {"title description state controls": "move it into `spec`"}
    instead_of_expression = "write it out, and put expressions only into the strings of the spec"
    spec: Spec = optional("The card. Give either this or `source`.", also="card ui")
    source: Annotated[str, Code()] = optional(f"The spec as strict JSON text, of at most {MAX_SOURCE_BYTES:,} bytes.")
    ask: Ask = optional("Adds a submit button, and makes the call `ask_with_ui`.")

    @classmethod
    def refine_json_schema(cls, schema: JsonSchema) -> None:
        schema["oneOf"] = [{"required": ["spec"]}, {"required": ["source"]}]
