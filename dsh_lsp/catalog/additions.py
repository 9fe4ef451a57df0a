"""What only a card with formulas may use. Each model here extends one of the host's, but for `date`, which is new."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic_core import CoreSchema, core_schema

from dsh_lsp.catalog import card, charts, controls, display, layout
from dsh_lsp.catalog.controls import ID_DOC, INITIAL_NAMES, ControlId, ValueHolder
from dsh_lsp.catalog.fields import Count, Model, optional, required
from dsh_lsp.catalog.node import Node
from dsh_lsp.catalog.shapes import (
    AnyNode,
    Flag,
    JsonSchema,
    Number,
    Numeric,
    Plain,
    PlottedValue,
    Rich,
    Shape,
    Text,
    refined,
)
from dsh_lsp.catalog.values import ControlValues, OneOption, Subset
from dsh_lsp.catalog.values.additions import Dates, NumberOptions, Rows, option_text
from dsh_lsp.syntax.dates import parse_date

MAX_ROWS = 600  # This limits the rows of a table or a list, and the categories or points of a chart.

Extended = TypeVar("Extended", bound=type[Model])
WITH_FORMULAS: dict[type[Model], type[Model]] = {}  # Maps each of the host's models to its extension.


def extension(model: Extended) -> Extended:
    """Makes a model take the place of its first base in a card with formulas."""
    model.extends = base = model.__bases__[0]
    model.__doc__ = model.__doc__ or base.__doc__
    WITH_FORMULAS[base] = model
    return model


def changed(model: type[Model], name: str, doc: str | None = None) -> Any:
    """Redeclares a field of the host's model with another type. It keeps its aliases and its default."""
    field = model.model_fields[name]
    also = " ".join(getattr(field.json_schema_extra, "also", ()))
    doc = doc or field.description or ""
    return required(doc, also=also) if field.is_required() else optional(doc, also=also, default=field.default)


class BareFormula(Text):
    """An entry of `let`, or a loop's `in`, `from`, `to` or `step`."""

    noun = "a bare formula, in a string"
    holds_expressions = True


class Data(Shape):
    noun = "any JSON value"
    types = (float, str, bool, list, dict, type(None))

    def json_schema(self) -> JsonSchema:
        return {}


class DateText(Shape):
    noun = "a date such as `2027-03-12`"

    def json_schema(self) -> JsonSchema:
        return {"type": "string", "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}$"}

    def core_schema(self) -> CoreSchema:
        return refined(super().core_schema(), lambda text: parse_date(text) is not None)


@dataclass(frozen=True, eq=False)
class OptionValue(Text):
    noun = "text or a number"
    types = (str, float)

    def json_schema(self) -> JsonSchema:
        return {"anyOf": [Text(least=self.least).json_schema(), {"type": "number"}]}

    def core_schema(self) -> CoreSchema:
        return core_schema.union_schema([Text(least=self.least).core_schema(), Numeric().core_schema()])


class Lets(Shape):
    noun = "an object of named formulas"
    types = (dict,)

    def json_schema(self) -> JsonSchema:
        return {"type": "object", "additionalProperties": {"type": ["string", "number", "boolean", "array", "object"]}}


LOOP_KEYS = {
    "for": "The name by which `each` reads the current value.",
    "in": "The values: an array, or a formula that gives a list.",
    "from": "The first value: a number or a formula.",
    "to": "The last value, which is included.",
    "step": "The distance between values. 1 by default.",
    "each": "What stands in the array once for each value.",
}


MAX_TESTS = 200


class UsePath(Text):
    noun = "the relative path of a `*.dshx.json` file"


class Members(Shape):
    """An object whose keys are no names, so that no record can list them."""

    noun = "an object"
    types = (dict,)

    def json_schema(self) -> JsonSchema:
        return {"type": "object"}


class Test(Model):
    """Values for the controls, and the results that they must give."""

    noun = "a test"
    set: Annotated[dict[str, Any], Members()] = optional(
        "Values, by control id. Other controls keep their starting values.", also="state values given inputs with"
    )
    today: Annotated[str, DateText()] = optional("The date that formulas see in this test.", also="date")
    expect: Annotated[dict[str, Any], Members()] = required(
        "The right results, each under a bare formula. A number is right if it rounds to what is written.",
        also="expected expects assert results outputs",
    )


@extension
class FormulaSpec(card.Spec):
    instead = {" ".join(card.VARIABLE_KEYS): "named formulas go into `let`", "data": "put data into `let`"}
    let: Annotated[dict[str, Any], Lets()] = optional(
        "Named formulas, each bare in a string, and constant data. A key such as `tax(x)` takes parameters."
    )
    use: list[Annotated[str, UsePath()]] = optional(
        "Shared files, whose `let` the card takes. Such a file holds only `let`, `use` and `tests`.",
        also="uses import imports include",
    )
    tests: Annotated[list[Test], Count(0, MAX_TESTS)] = optional(
        "Examples with known results. They run whenever the card is checked.", also="test"
    )


class Result(Model):
    """A computed line of the submitted message."""

    noun = "a result"
    label: Plain = required("What the line is called.", also="name title")
    value: Plain = required("Its value, such as `{= money(total, '$') }`.", also="text")


@extension
class FormulaAsk(card.Ask):
    results: Annotated[list[Result], Count(1, 40)] = optional("Computed lines, sent after those of the controls.")


_UNIT = "Shown with the numbers: a currency sign before them, and anything else after."
_UNIT_NAMES = "units"


@extension
class FormulaSlider(controls.Slider):
    unit: Plain = optional(_UNIT, also=_UNIT_NAMES)


@extension
class FormulaNumberBox(controls.NumberBox):
    """A box to type a number into. A cleared box has no value, and a number outside its ends blocks the submit."""

    nullable = ("initial",)
    min: Number = changed(controls.NumberBox, "min", "The lowest value.")
    max: Number = changed(controls.NumberBox, "max", "The highest value.")
    required: Flag = changed(controls.NumberBox, "required", "On an ask card, blocks the submit while it is empty.")
    unit: Plain = optional(_UNIT, also=_UNIT_NAMES)


@extension
class FormulaStepper(controls.Stepper):
    """A number between a minus and a plus button."""

    min: Number = changed(controls.Stepper, "min")
    max: Number = changed(controls.Stepper, "max")
    step: Annotated[float, Numeric(positive=True)] = changed(controls.Stepper, "step")
    unit: Plain = optional(_UNIT, also=_UNIT_NAMES)


class Date(controls.Control):
    """A date picker. Its value is text such as `2027-03-12`."""

    kind: Literal["date"]
    also = "datePicker calendar Input.Date"
    can_be_cleared = True
    nullable = ("initial",)
    initial: Annotated[str, DateText()] = optional("The starting date. Today by default.", also=INITIAL_NAMES)
    min: Annotated[str, DateText()] = optional("The earliest date.", also="minimum minDate from")
    max: Annotated[str, DateText()] = optional("The latest date.", also="maximum maxDate to")
    required: Flag = optional("On an ask card, blocks the submit while it is empty.", also="isRequired")

    def values(self) -> Dates:
        return Dates(self.min, self.max)


_Value = Annotated[Any, OptionValue(least="not empty")]
_Start = Annotated[Any, OptionValue()]
_VALUE = "What formulas read and the model is sent: text or a number, and distinct."
_UNCHOSEN = "On an ask card, blocks the submit until an option is chosen."


@extension
class FormulaOption(controls.Option):
    value: _Value = changed(controls.Option, "value", _VALUE)


@extension
class FormulaMenuOption(controls.MenuOption):
    value: _Value = changed(controls.Option, "value", _VALUE)


@extension
class FormulaCardOption(controls.CardOption):
    value: _Value = changed(controls.Option, "value", _VALUE)


def _one_of(values: tuple[Any, ...]) -> OneOption:
    return NumberOptions(_as_texts(values), values=values) if float in map(type, values) else OneOption(values)


def _as_texts(values: tuple[Any, ...]) -> tuple[str | None, ...]:
    return tuple(None if value is None else option_text(value) for value in values)


@extension
class FormulaSelect(controls.Select):
    """A dropdown."""

    nullable = ("initial",)
    options: Annotated[list[FormulaMenuOption], Count(1, 20)] = changed(controls.Select, "options")  # type: ignore[assignment]
    initial: _Start = changed(controls.Select, "initial")
    required: Flag = changed(controls.Select, "required", _UNCHOSEN)

    def values(self) -> ControlValues:
        return _one_of(self.option_values())


@extension
class FormulaRadio(controls.Radio):
    nullable = ("initial",)
    options: Annotated[list[FormulaOption], Count(1, 20)] = changed(controls.Radio, "options")  # type: ignore[assignment]
    initial: _Start = changed(controls.Radio, "initial")
    required: Flag = changed(controls.Radio, "required", _UNCHOSEN)

    def values(self) -> ControlValues:
        return _one_of(self.option_values())


@extension
class FormulaChoice(controls.Choice):
    nullable = ("initial",)
    options: Annotated[list[FormulaCardOption], Count(1, 6)] = changed(controls.Choice, "options")  # type: ignore[assignment]
    initial: _Start = changed(controls.Choice, "initial")
    required: Flag = changed(controls.Choice, "required", _UNCHOSEN)

    def values(self) -> ControlValues:
        return _one_of(self.option_values())


@extension
class FormulaChecklist(controls.Checklist):
    """Option cards, of which the reader ticks any number. Read it with `has`, `count` and `picked`."""

    options: Annotated[list[FormulaCardOption], Count(1, 10)] = changed(controls.Checklist, "options")  # type: ignore[assignment]

    def values(self) -> ControlValues:
        return Subset(_as_texts(self.option_values()))


@extension
class FormulaList(layout.List, ValueHolder):
    """Draws one template for each item. A control in it is a field of its row, read live as `item.qty`."""

    constants = ("editable",)
    items: Annotated[list[dict[str, Annotated[Any, Data()]]], Count(0, MAX_ROWS)] = changed(
        layout.List, "items", "The rows' data. A row's control starts from the field that is named like it."
    )
    template: Annotated[dict[str, Any], AnyNode()] = changed(
        layout.List, "template", "The node to draw for each item. It holds no other list. `itemIndex` counts from 0."
    )
    id: ControlId = optional(f"Gives the rows, as a list of records. {ID_DOC}")
    editable: Flag = optional("Lets the reader add and remove rows.")
    columns: Annotated[list[Plain], Count(1, 8)] = optional(
        "Headers, under which a `row` template is drawn as a table.", also="headers"
    )

    def values(self) -> Rows:
        return Rows()


@extension
class FormulaTable(display.Table):
    rows: Annotated[list[list[Rich]], Count(1, MAX_ROWS)] = changed(display.Table, "rows")
    highlight: Annotated[float, Numeric(whole=True)] = optional("The index of a row to mark, from 0.")


@extension
class FormulaProgress(display.Progress):
    """A thin bar with a percentage."""

    value: Annotated[float, Numeric(0, 100)] = changed(display.Progress, "value", "The percentage.")


@extension
class FormulaSparkline(display.Sparkline):
    values: Annotated[list[PlottedValue], Count(2, MAX_ROWS)] = changed(display.Sparkline, "values")


class Threshold(Model):
    """A line across a chart."""

    noun = "a line"
    value: Number = required("Where it crosses the value axis.", also="y")
    label: Plain = optional("The text beside it.", also="name text title")


_X_LABEL, _Y_LABEL = "The title of the horizontal axis.", "The title of the vertical axis."
_Thresholds = Annotated[list[Threshold], Count(1, 6)]
_LINES = "Thresholds, drawn across the chart."


@extension
class FormulaCategoryChart(charts.CategoryChart):
    categories: Annotated[list[Plain], Count(1, MAX_ROWS)] = changed(charts.CategoryChart, "categories")
    unit: Plain = optional(_UNIT, also=_UNIT_NAMES)
    stacked: Flag = optional("Puts the series of a bar or area chart on top of each other.", also="stack")
    lines: _Thresholds = optional(_LINES, also="thresholds")
    xLabel: Plain = optional(_X_LABEL, also="xTitle")
    yLabel: Plain = optional(_Y_LABEL, also="yTitle")

    def values(self) -> OneOption:
        """Categories that formulas make are not known before the card runs."""
        texts = tuple(None if each is None or "{=" in each else each for each in self.categories or ())
        return OneOption(() if isinstance(self.categories, str) else texts, "category", may_be_empty=True)


@extension
class FormulaPointSeries(charts.PointSeries):
    points: Annotated[list[charts.Point], Count(1, MAX_ROWS)] = changed(charts.PointSeries, "points")


@extension
class FormulaScatterChart(charts.ScatterChart):
    series: Annotated[list[FormulaPointSeries], Count(1, 6)] = changed(charts.ScatterChart, "series")  # type: ignore[assignment]
    unit: Plain = optional(_UNIT, also=_UNIT_NAMES)
    joined: Flag = optional("Draws a line through each series' points, in their order.", also="showLine")
    lines: _Thresholds = optional(_LINES, also="thresholds")
    xLabel: Plain = optional(_X_LABEL, also="xTitle")
    yLabel: Plain = optional(_Y_LABEL, also="yTitle")


@extension
class FormulaHeatmap(charts.Heatmap):
    categories: Annotated[list[Plain], Count(1, MAX_ROWS)] = changed(charts.Heatmap, "categories")
    rows: Annotated[list[charts.HeatmapRow], Count(1, MAX_ROWS)] = changed(charts.Heatmap, "rows")
    unit: Plain = optional(_UNIT, also=_UNIT_NAMES)
    xLabel: Plain = optional(_X_LABEL, also="xTitle")
    yLabel: Plain = optional(_Y_LABEL, also="yTitle")


ADDED_NODES: Mapping[str, type[Node]] = {"date": Date}
