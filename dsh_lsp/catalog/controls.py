"""Nodes that hold a value."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal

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


def _blocks_until(condition: str) -> Any:
    return optional(f"On an ask card, blocks the submit until {condition}.", also="isRequired")


class ValueHolder(Node):
    """A node that is a control if it has an `id`."""

    can_be_control = True
    constants: ClassVar[tuple[str, ...]] = ("initial", "min", "max", "step")

    def values(self) -> ControlValues:
        """While a card has errors, any field may be None here: it is missing, or was refused."""
        raise NotImplementedError


class Control(ValueHolder):
    is_always_control = True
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
    required: Flag = optional("Has no effect: this control always counts as filled in.", also="isRequired")


class NumberControl(Control):
    instead = {"steps": "`step` is the distance between two values, not their number"}

    initial: Number = optional("The starting value. Without it: `state`, else `min`, else 0.", also=INITIAL_NAMES)


class Slider(NumberControl):
    """Picks a number from a range by dragging."""

    kind: Literal["slider"]
    also = "range"
    min: Number = required("The lowest value. It must be below `max`.", also=_MIN_NAMES)
    max: Number = required("The highest value.", also=_MAX_NAMES)
    step: _Step = optional("The distance between values, counted from `min`.", also="increment", default=1.0)

    def values(self) -> Range:
        return Range(self.min, self.max, self.step, may_be_single=False)


class NumberBox(NumberControl):
    """A box to type a number into. What is typed is neither clamped nor rounded, and a cleared box gives `""`."""

    kind: Literal["number"]
    also = "numberInput inputNumber Input.Number numeric integer numberField"
    can_be_cleared = True
    min: Number = optional("The lowest starting value.", also=_MIN_NAMES)
    max: Number = optional("The highest starting value.", also=_MAX_NAMES)
    step: _Step = optional("How far the arrow keys move the value.", also="increment")
    required: Flag = optional("Has no effect: even a cleared box can be submitted.", also="isRequired")

    def values(self) -> Range:
        return TypedNumber(self.min, self.max, self.step)


class Stepper(NumberControl):
    """A whole number between a minus and a plus button."""

    kind: Literal["stepper"]
    also = "counter spinner quantity"
    min: _Whole = optional("The lowest value.", also=_MIN_NAMES, default=0.0)
    max: _Whole = optional("The highest value.", also=_MAX_NAMES, default=100.0)
    step: Annotated[float, Numeric(whole=True, positive=True)] = optional(
        "How far one press moves the value.", also="increment", default=1.0
    )

    def values(self) -> Range:
        return Range(self.min, self.max, self.step, reaches_high=True)


class Rating(NumberControl):
    """A row of stars. The value is 0 until one is pressed."""

    kind: Literal["rating"]
    also = "stars rate star starRating"
    max: Annotated[float, whole(3, 10)] = optional("How many stars.", also="count stars " + _MAX_NAMES, default=5.0)
    required: Flag = _blocks_until("a star is pressed")

    def values(self) -> Range:
        return Stars(0.0, self.max, 1.0)


class FlagControl(Control):
    initial: Flag = optional("Whether it starts on. Without it: `state`, else off.", also=INITIAL_NAMES)
    required: Flag = _blocks_until("it is on")

    def values(self) -> OnOrOff:
        return OnOrOff()


class Switch(FlagControl):
    """An on/off toggle."""

    kind: Literal["switch"]
    also = "toggle Input.Toggle boolean bool"


class Checkbox(FlagControl):
    """One box to tick."""

    kind: Literal["checkbox"]
    also = "check"
    instead = {"options items": "a checkbox is a single box; use a `checklist` for several"}


class TextControl(Control):
    placeholder: Plain = optional("Shown while the box is empty.", also="hint")
    initial: Plain = optional("The starting text. Without it: `state`, else empty.", also=INITIAL_NAMES)
    required: Flag = _blocks_until("it holds more than blanks")

    def values(self) -> FreeText:
        return FreeText()


class Input(TextControl):
    """One line of text."""

    kind: Literal["input"]
    also = "textInput textField textbox Input.Text plain_text_input string email"


class Textarea(TextControl):
    """Several lines of text."""

    kind: Literal["textarea"]
    also = "multiline longText"
    rows: Annotated[float, whole(2, 8)] = optional("The height in lines. 3 by default.", also="lines")


class Option(Model):
    """One thing to pick."""

    noun = "an option"
    constants = ("value",)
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
    options: Sequence[Option]
    initial: Annotated[str, Code()] = optional(
        "The value of the starting option. Without it: `state`, else the first.", also=INITIAL_NAMES
    )

    def values(self) -> ControlValues:
        return OneOption(self.option_values())

    def option_values(self) -> tuple[str | None, ...]:
        return tuple(option.value if option else None for option in self.options or ())


class Select(OptionControl):
    """A dropdown. Its value is text, even where it looks like a number."""

    kind: Literal["select"]
    also = "dropdown combobox picker static_select Input.ChoiceSet menu"
    options: Annotated[list[MenuOption], Count(1, 20)] = required("What can be picked.", also=_OPTIONS_NAMES)


class Radio(OptionControl):
    """A vertical group of radio buttons."""

    kind: Literal["radio"]
    also = "radioGroup radios radio_buttons segmented"
    options: Annotated[list[Option], Count(1, 20)] = required("What can be picked.", also=_OPTIONS_NAMES)


class OptionCards(OptionControl):
    label: Rich = optional(_LABEL, also=LABEL_NAMES + " question prompt")
    columns: Annotated[float, whole(1, 3)] = optional("How many cards stand side by side. 1 by default.", also="cols")


class Choice(OptionCards):
    """Option cards, of which the reader picks one."""

    kind: Literal["choice"]
    also = "choices options cards singleSelect"
    options: Annotated[list[CardOption], Count(1, 6)] = required("What can be picked.", also=_OPTIONS_NAMES)


class Checklist(OptionCards):
    """Option cards, of which the reader ticks any number. Its value is theirs, joined by commas."""

    kind: Literal["checklist"]
    also = "multiselect checkboxes checkboxGroup multiChoice multi_static_select"
    options: Annotated[list[CardOption], Count(1, 10)] = required("What can be ticked.", also=_OPTIONS_NAMES)
    initial: Annotated[str, Code()] = optional(
        "The values that start ticked, joined by commas. Without it: `state`, else none.", also=INITIAL_NAMES
    )
    required: Flag = _blocks_until("an option is ticked")

    def values(self) -> ControlValues:
        return Subset(self.option_values())


CONTROLS = (Slider, NumberBox, Stepper, Rating, Switch, Checkbox, Input, Textarea, Select, Radio, Choice, Checklist)
