"""Nodes that only show something."""

from typing import Annotated, Literal

from dsh_lsp.catalog.fields import Count, Model, optional, required
from dsh_lsp.catalog.node import DESCRIPTION_NAMES, LABEL_NAMES, TEXT_NAMES, TONE_NAMES, Node, Radius, Tone
from dsh_lsp.catalog.shapes import Code, Numeric, OneOf, Plain, PlottedValue, Rich, Url, whole

_TONE = "The colour, by its meaning. Neutral by default."
_STATES = OneOf(
    {
        "done": "complete completed finished finish success",
        "current": "active in-progress doing running process now",
        "pending": "todo upcoming waiting wait future next none not-started",
    }
)


class Heading(Node):
    """A semibold line at body size."""

    kind: Literal["heading"]
    also = "header title subtitle subheading h1 h2 h3 h4"
    instead = {"level size": "headings have one size"}
    text: Rich = required("The heading.", also=TEXT_NAMES)


class Paragraph(Node):
    """A paragraph. Line breaks are kept."""

    kind: Literal["text"]
    also = "paragraph p markdown md mrkdwn plain_text TextBlock label note caption richText"
    text: Rich = required("The paragraph.", also=TEXT_NAMES)


class Divider(Node):
    """A horizontal hairline."""

    kind: Literal["divider"]
    also = "separator hr rule"


class Callout(Node):
    """A tinted box for something that must not be missed."""

    kind: Literal["callout"]
    also = "alert notice banner admonition message"
    instead = {"title heading header": "start the `text` with it in bold, as in `**Note** …`"}
    text: Rich = required("The message. Line breaks are kept.", also=TEXT_NAMES + " description")
    tone: Tone = optional(_TONE, also=TONE_NAMES)


class Badge(Node):
    """A small coloured pill."""

    kind: Literal["badge"]
    also = "tag chip pill"
    text: Rich = required("The word or two in the pill.", also=TEXT_NAMES)
    tone: Tone = optional(_TONE, also=TONE_NAMES)


class Stat(Node):
    """A tile with one headline figure."""

    kind: Literal["stat"]
    also = "metric kpi statistic"
    instead = {"delta trend change": "write it into `hint`"}
    label: Rich = required("What the figure is.", also=LABEL_NAMES)
    value: Rich = required("The figure, as text.", also="text number amount")
    hint: Rich = optional("A small line under the figure.", also="description subtitle note help helpText caption sub")


class Progress(Node):
    """A thin bar with a fixed percentage."""

    kind: Literal["progress"]
    also = "progressBar meter gauge"
    instead = {"max min total": "the scale is always 0 to 100, so give `value` as a percentage"}
    instead_of_expression = "a progress bar is fixed; show a live figure in a `stat`"
    percentages = ("value",)
    value: Annotated[float, Numeric(0, 100)] = required(
        "The percentage. It cannot be an expression; a `stat` can show a live one.", also="percent progress percentage"
    )
    label: Rich = optional('The caption. "Progress" by default.', also=LABEL_NAMES)


class Table(Node):
    """A table of text with a header row."""

    kind: Literal["table"]
    also = "dataTable dataGrid"
    header_field = "columns"
    has_text_cells = True
    columns: Annotated[list[Plain], Count(1, 8)] = required("The headers.", also="headers header head cols")
    rows: Annotated[list[list[Rich]], Count(1, 100)] = required(
        "The rows, each with one string per column.", also="data items body cells dataSource"
    )


class Pair(Model):
    """A label with its value."""

    noun = "a keyValue item"
    label: Rich = required("The muted label.", also="key k term " + LABEL_NAMES)
    value: Rich = required("The value under it.", also="v val text content description")


class KeyValue(Node):
    """Labelled values."""

    kind: Literal["keyValue"]
    also = "kv FactSet facts descriptions descriptionList properties keyValues"
    items: Annotated[list[Pair], Count(1, 12)] = required("The pairs.", also="pairs facts entries rows data fields")
    columns: Annotated[float, whole(1, 2)] = optional("How many pairs stand side by side. 1 by default.", also="cols")


class Step(Model):
    """One step."""

    noun = "a step"
    instead = {"tone color icon": "the colour comes from `state`"}
    label: Rich = required("The name of the step.", also=LABEL_NAMES + " event content")
    description: Rich = optional("A muted line under it.", also=DESCRIPTION_NAMES)
    state: Annotated[str, _STATES] = optional("How far along it is. Pending by default.", also="status")


class Steps(Node):
    """A vertical sequence of steps."""

    kind: Literal["steps"]
    also = "wizard stepList"
    instead = {"current active activeStep": "give each item its own `state`"}
    items: Annotated[list[Step], Count(1, 8)] = required("The steps, in order.", also="steps data children")


class Event(Step):
    """One event."""

    noun = "a timeline item"
    time: Rich = optional("When it happens, shown above the label.", also="date when timestamp at datetime")


class Timeline(Node):
    """Events in order of time."""

    kind: Literal["timeline"]
    also = "history"
    items: Annotated[list[Event], Count(1, 12)] = required("The events, in order.", also="events entries data steps")


class Codeblock(Node):
    """Monospace text, neither wrapped nor highlighted."""

    kind: Literal["codeblock"]
    also = "code pre snippet codeSnippet"
    code_samples = ("code",)
    code: Annotated[str, Code(4000, "not empty")] = required(
        "The code, shown exactly as written.", also="text content value source body codeSnippet"
    )
    language: Annotated[str, Code(20, "not empty")] = optional("A label in the header.", also="lang syntax")
    title: Rich = optional("A title in the header, such as a file name.", also="filename file label caption name")


class Quote(Node):
    """A quotation behind a left rule."""

    kind: Literal["quote"]
    also = "blockquote quotation"
    text: Rich = required("The words quoted.", also="quote " + TEXT_NAMES)
    cite: Rich = optional("Who said it.", also="author source by attribution citation from")


class Sparkline(Node):
    """A small trend line with no axes."""

    kind: Literal["sparkline"]
    also = "spark trend"
    values: Annotated[list[PlottedValue], Count(2, 32)] = required("The points, in order.", also="data points series")
    height: Annotated[float, whole(24, 64)] = optional("The height in pixels.", default=40.0)
    tone: Tone = optional(_TONE, also=TONE_NAMES)


class Image(Node):
    """A full-width picture from the web."""

    kind: Literal["image"]
    also = "img picture photo"
    src: Annotated[str, Url(image=True)] = required(
        "The picture's address: https, on a public host that the settings allow.", also="url href source imageUrl uri"
    )
    alt: Plain = optional("Text for screen readers, also shown if the picture fails.", also="altText description")
    height: Annotated[float, whole(80, 320)] = optional("The height in pixels. 160 by default.")
    radius: Radius = optional("How round the corners are. Medium by default.", also="borderRadius rounded")
    fit: Annotated[str, OneOf({"cover": "crop fill", "contain": "fit scale-down"})] = optional(
        "Whether the picture is cropped (the default) or shown whole.", also="objectFit"
    )


class Link(Node):
    """A link that opens in a new tab."""

    kind: Literal["link"]
    also = "a anchor hyperlink url Action.OpenUrl"
    href: Annotated[str, Url()] = required("Where it leads.", also="url to link src uri")
    text: Rich = required("The underlined text.", also=TEXT_NAMES + " name")


DISPLAY = (
    *(Heading, Paragraph, Divider, Callout, Badge, Stat, Progress, Table, KeyValue),
    *(Steps, Timeline, Codeblock, Quote, Sparkline, Image, Link),
)
