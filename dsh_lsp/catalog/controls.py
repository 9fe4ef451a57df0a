"""Nodes that hold a value."""

from typing import Annotated, ClassVar

from dsh_lsp.catalog.fields import Count, Model, optional, required
from dsh_lsp.catalog.node import DESCRIPTION_NAMES, LABEL_NAMES, Node
from dsh_lsp.catalog.shapes import Code, Flag, Identifier, Number, Numeric, Plain, Rich, RichString, whole
from dsh_lsp.catalog.values import ControlValues, FreeText, OneOption, OnOrOff, Range, Stars, Subset, TypedNumber

ControlId = Annotated[str, Identifier(40)]
_Whole = Annotated[float, Numeric(whole=True)]
_Step = Annotated[float, Numeric(positive=True)]

ID_DOC = "The name by which expressions read the value. Unique in the card."
ID_NAMES = "name key field bind action_id"
INITIAL_NAMES = "default defaultValue value initialValue selected checked defaultChecked"
_LABEL = "The text beside the control, which also names its line in the submitted message."
_MIN_NAMES, _MAX_NAMES = "minimum minValue from", "maximum maxValue to"
_OPTIONS_NAMES = "items choices values enum data"


class ValueHolder(Node):
    """A node that is a control if it has an `id`."""

    unlabelled: ClassVar[str] = ""  # What the submitted message calls it if it has no label, if not by its id.

    def values(self) -> ControlValues:
        """While a card has errors, any field may be None here: it is missing, or was refused."""
        raise NotImplementedError


class Control(ValueHolder):
    always_satisfied: ClassVar[bool] = False  # `required` never blocks a submit.
    instead = {
        "default defaultValue value": "`initial` takes a fixed value of the control's own type",
        "name key": "the `id` names a control",
        "placeholder": "only `input` and `textarea` have a placeholder",
        "maxLength minLength pattern regex validation type inputType": "text is not validated; say so in the label",
        "multiple multi multiSelect isMultiSelect": "use a `checklist` to let the reader pick several",
        "inline direction layout orientation": "`choice` and `checklist` take `columns`; the others have one layout",
    }

    id: ControlId = required(ID_DOC, also=ID_NAMES)
    label: Rich = required(_LABEL, also=LABEL_NAMES + " question prompt")
    required: Flag = optional("On an ask card, blocks the submit until the control is filled in.", also="isRequired")


class NumberControl(Control):
    always_satisfied = True
    initial: Number = optional("The starting value. Without it: `state`, else the lowest value.", also=INITIAL_NAMES)


class Slider(NumberControl):
    """Picks a number from a range by dragging."""

    kind, also = "slider", "range"
    min: Number = required("The lowest value. It must be below `max`.", also=_MIN_NAMES)
    max: Number = required("The highest value.", also=_MAX_NAMES)
    step: _Step = optional("The distance between values, counted from `min`.", also="increment", default=1.0)

    def values(self) -> Range:
        return Range(self.min, self.max, self.step, may_be_single=False)


class NumberBox(NumberControl):
    """A box to type a number into. What is typed is neither clamped nor rounded, and a cleared box gives `""`."""

    kind, also = "number", "numberInput inputNumber Input.Number numeric integer numberField"
    min: Number = optional("The lowest starting value.", also=_MIN_NAMES)
    max: Number = optional("The highest starting value.", also=_MAX_NAMES)
    step: _Step = optional("How far the arrow keys move the value.", also="increment")

    def values(self) -> Range:
        return TypedNumber(self.min, self.max, self.step)


class Stepper(NumberControl):
    """A whole number between a minus and a plus button."""

    kind, also = "stepper", "counter spinner quantity"
    min: _Whole = optional("The lowest value.", also=_MIN_NAMES, default=0.0)
    max: _Whole = optional("The highest value.", also=_MAX_NAMES, default=100.0)
    step: Annotated[float, Numeric(whole=True, positive=True)] = optional(
        "How far one press moves the value.", also="increment", default=1.0
    )

    def values(self) -> Range:
        return Range(self.min, self.max, self.step, reaches_high=True)


class Rating(NumberControl):
    """A row of stars. The value is 0 until one is pressed."""

    kind, also, always_satisfied = "rating", "stars rate star starRating", False
    max: Annotated[float, whole(3, 10)] = optional("How many stars.", also="count stars " + _MAX_NAMES, default=5.0)

    def values(self) -> Range:
        return Stars(0.0, self.max, 1.0)


class Switch(Control):
    """An on/off toggle."""

    kind, also = "switch", "toggle Input.Toggle boolean bool"
    initial: Flag = optional("Whether it starts on. Without it: `state`, else off.", also=INITIAL_NAMES)

    def values(self) -> OnOrOff:
        return OnOrOff()


class Checkbox(Switch):
    """One box to tick."""

    kind, also = "checkbox", "check"
    instead = {"options items": "a checkbox is a single box; use a `checklist` for several"}


class Input(Control):
    """One line of text."""

    kind, also = "input", "textInput textField textbox Input.Text plain_text_input string email"
    placeholder: Plain = optional("Shown while the box is empty.", also="hint")
    initial: Plain = optional("The starting text. Without it: `state`, else empty.", also=INITIAL_NAMES)

    def values(self) -> FreeText:
        return FreeText()


class Textarea(Input):
    """Several lines of text."""

    kind, also = "textarea", "multiline longText"
    rows: Annotated[float, whole(2, 8)] = optional("The height in lines. 3 by default.", also="lines")


class Option(Model):
    """One thing to pick."""

    noun = "an option"
    instead = {
        "description hint": "only the options of a `choice` or `checklist` have a description",
        "icon emoji image": "put an emoji into the label",
        "selected checked default": "name the starting option in the control's `initial`",
    }
    value: Annotated[str, Code(least="not empty")] = required(
        "What expressions read and the model is sent: always text, and distinct.", also="id key"
    )
    label: Rich = required("What the reader sees.", also=LABEL_NAMES)


class MenuOption(Option):
    """One entry of a dropdown."""

    label: Annotated[str, RichString(markup=False)] = required(
        "What the reader sees. It takes expressions, but no markup.", also=LABEL_NAMES
    )


class CardOption(Option):
    """One option card."""

    description: Rich = optional("A muted line under the label.", also=DESCRIPTION_NAMES)


class OptionControl(Control):
    always_satisfied = True
    initial: Annotated[str, Code()] = optional(
        "The value of the starting option. Without it: `state`, else the first.", also=INITIAL_NAMES
    )

    def values(self) -> ControlValues:
        return OneOption(self.option_values())

    def option_values(self) -> tuple[str | None, ...]:
        return tuple(option.value if option else None for option in self.options or ())  # type: ignore[attr-defined]


class Select(OptionControl):
    """A dropdown. Its value is text, even where it looks like a number."""

    kind, also = "select", "dropdown combobox picker static_select Input.ChoiceSet menu"
    options: Annotated[list[MenuOption], Count(1, 20)] = required("What can be picked.", also=_OPTIONS_NAMES)


class Radio(OptionControl):
    """A vertical group of radio buttons."""

    kind, also = "radio", "radioGroup radios radio_buttons segmented"
    options: Annotated[list[Option], Count(1, 20)] = required("What can be picked.", also=_OPTIONS_NAMES)


class Choice(OptionControl):
    """Option cards, of which the reader picks one."""

    kind, also = "choice", "choices options cards singleSelect"
    label: Rich = optional(_LABEL, also=LABEL_NAMES + " question prompt")
    options: Annotated[list[CardOption], Count(1, 6)] = required("What can be picked.", also=_OPTIONS_NAMES)
    columns: Annotated[float, whole(1, 3)] = optional("How many cards stand side by side. 1 by default.", also="cols")


class Checklist(Choice):
    """Option cards, of which the reader ticks any number. Its value is theirs, joined by commas."""

    kind, also = "checklist", "multiselect checkboxes checkboxGroup multiChoice multi_static_select"
    always_satisfied = False
    options: Annotated[list[CardOption], Count(1, 10)] = required("What can be ticked.", also=_OPTIONS_NAMES)
    initial: Annotated[str, Code()] = optional(
        "The values that start ticked, joined by commas. Without it: `state`, else none.", also=INITIAL_NAMES
    )

    def values(self) -> ControlValues:
        return Subset(self.option_values())


CONTROLS = (Slider, NumberBox, Stepper, Rating, Switch, Checkbox, Input, Textarea, Select, Radio, Choice, Checklist)
