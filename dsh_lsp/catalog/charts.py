"""The `chart` kind. Its `chart` field picks one of three sets of fields."""

from typing import Annotated, Literal

from dsh_lsp.catalog.controls import ID_DOC, INITIAL_NAMES, ControlId, ValueHolder
from dsh_lsp.catalog.fields import Count, Model, optional, required
from dsh_lsp.catalog.node import Node
from dsh_lsp.catalog.shapes import Code, Flag, JsonSchema, Number, OneOf, Plain, PlottedValue, Rich, whole
from dsh_lsp.catalog.values import OneOption

CHART_TYPES = OneOf(
    {
        "bar": "column bars histogram",
        "line": "lines spline",
        "area": "",
        "pie": "",
        "donut": "doughnut ring",
        "scatter": "bubble point scatterplot",
        "heatmap": "heat matrix",
    }
)
CHART_DOCS = {
    "bar": "Grouped bars, never stacked.",
    "line": "Straight segments with dots. A gap splits the line.",
    "area": "A line with a faint fill down to zero.",
    "pie": "The first series as slices. Gaps, zeros and negatives are left out.",
    "donut": "A pie with a hole.",
    "scatter": "Dots at fixed x and y.",
    "heatmap": "A grid of fixed numbers, shaded from lowest to highest.",
}
_CATEGORY_NAMES = "labels x xAxis xLabels columns"
_SERIES_NAMES = "datasets data"


class Chart(Node):
    """A chart: bar, line, area, pie, donut, scatter or heatmap."""

    kind: Literal["chart"]
    also = "graph plot"
    is_chart = True
    header_field = "categories"
    instead = {
        "stacked stack horizontal orientation": "bars are always upright and grouped",
        "xLabel yLabel xAxis yAxis xTitle yTitle unit": "axes have no titles; name the series, or add a `text` node",
        "legend showLegend colors options": "the legend and the colours are automatic",
        "id": "a scatter chart or heatmap cannot be selected",
    }
    instead_with_formulas = {
        "stacked stack": "only bar and area charts can be stacked",
        "horizontal orientation": "bars are always upright",
        "xAxis yAxis xTitle yTitle": "give the axes their titles with `xLabel` and `yLabel`; "
        "their ranges are automatic",
    }
    chart: Annotated[str, CHART_TYPES] = required("The type of chart.", also="type chartType variant")
    height: Annotated[float, whole(120, 400)] = optional("The height, for a width of 320. 180 by default.")
    valueFormat: Annotated[
        str, OneOf({"number": "decimal plain", "currency": "money usd dollar", "percent": "percentage pct %"})
    ] = optional("How values print. Currency is always US dollars; percent does not multiply by 100.", also="format")


class NamedSeries(Model):
    noun = "a series"
    instead = {"color colour backgroundColor borderColor tone": "series take fixed colours in order"}
    name: Plain = optional('Its name in the legend. "Series 1" and so on by default.', also="label title")


class Series(NamedSeries):
    """One set of values."""

    values: list[PlottedValue] = required("One value for each category.", also="data points y")


class CategoryChart(Chart, ValueHolder):
    """A bar, line, area, pie or donut chart. With an `id` it is a control, whose value is the selected category."""

    unlabelled = "选择"  # The host says this in every language.
    needs_id = ("label", "select", "initial", "required")
    categories: Annotated[list[Plain], Count(1, 32)] = required("The labels along the axis.", also=_CATEGORY_NAMES)
    series: Annotated[list[Series], Count(1, 6)] = required("The sets of values.", also=_SERIES_NAMES)
    id: ControlId = optional(f"Lets the reader select a category. {ID_DOC}")
    label: Rich = optional("The text above a selectable chart. Needs `id`.")
    select: Annotated[str, OneOf({"category": ""})] = optional("What a click selects. Needs `id`.")
    initial: Annotated[str, Code()] = optional("The category that starts selected. Needs `id`.", also=INITIAL_NAMES)
    required: Flag = optional("On an ask card, blocks the submit until a category is selected. Needs `id`.")

    def values(self) -> OneOption:
        return OneOption(tuple(self.categories or ()), "category", may_be_empty=True)

    @classmethod
    def refine_json_schema(cls, schema: JsonSchema) -> None:
        schema["dependencies"] = {name: ["id"] for name in cls.needs_id}


class Point(Model):
    """One dot."""

    noun = "a point"
    x: Number = required("Its place along the horizontal axis.")
    y: Number = required("Its place along the vertical axis.")


class PointSeries(NamedSeries):
    """One set of dots."""

    points: Annotated[list[Point], Count(1, 200)] = required("The dots.", also="data values")


class ScatterChart(Chart):
    """A scatter chart."""

    noun = "a scatter chart"
    series: Annotated[list[PointSeries], Count(1, 6)] = required("The sets of dots.", also=_SERIES_NAMES)


class HeatmapRow(Model):
    """One row of cells."""

    noun = "a heatmap row"
    label: Plain = required("The row's name.", also="name title")
    values: list[Number] = required("One number for each category.", also="data cells")


class Heatmap(Chart):
    """A heatmap."""

    noun = "a heatmap"
    categories: Annotated[list[Plain], Count(1, 24)] = required("The columns' names.", also=_CATEGORY_NAMES)
    rows: Annotated[list[HeatmapRow], Count(1, 12)] = required("The rows.", also="series " + _SERIES_NAMES)


CHARTS: dict[str, type[Chart]] = dict.fromkeys(CHART_TYPES.values, CategoryChart)
CHARTS |= {"scatter": ScatterChart, "heatmap": Heatmap}
