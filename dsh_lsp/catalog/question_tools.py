"""The three other interaction tools. None of them refuses an unknown key."""

from typing import Annotated

from dsh_lsp.catalog.fields import Count, Model, optional, required
from dsh_lsp.catalog.shapes import Flag, Number, OneOf, Plain, Text

IMAGE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".webp", ".gif")
AUDIO_EXTENSIONS = (".wav", ".mp3", ".ogg", ".m4a")
MAX_MEDIA_BYTES = 25 * 1024 * 1024


class Lenient(Model):
    ignores_unknown = True


class Followup(Lenient):
    """A closing question with quick replies."""

    noun = "a followup"
    hook: Annotated[str, Text(200, trimmed=True)] = optional(
        "One short question, shown above the replies.", also="question prompt text title message"
    )
    replies: Annotated[list[Annotated[str, Text(200, "not blank", trimmed=True)]], Count(1, 3)] = required(
        "What the user might say next, in the user's voice. A click sends one verbatim.",
        also="options suggestions answers choices quickReplies",
    )


class BoardOption(Lenient):
    """One row of the board."""

    noun = "an option"
    kind: Annotated[str, OneOf({"text": "plain", "image": "img picture photo", "audio": "sound voice music"})] = (
        required("Whether the row has a picture, a sound or neither.", also="type")
    )
    id: Plain = optional("Sent if the row has no `value` or `title`.", also="key", unchecked=True)
    title: Plain = optional("The row's label. Sent if it has no `value`.", also="label name text", unchecked=True)
    description: Plain = optional("A muted line under the title.", also="desc subtitle detail", unchecked=True)
    value: Plain = optional("What a pick sends.", unchecked=True)
    src: Plain = optional(
        "For an image or audio: an http(s) URL, or an absolute path on the DSH machine.",
        also="url path href file",
        unchecked=True,
    )


class Board(Lenient):
    """A pick-one board with pictures and sounds."""

    noun = "a board"
    instead = {"multi multiple multi_select": "a board takes one pick; `ask_user_question` takes several"}
    title: Plain = optional("The question.", also="question prompt header", unchecked=True)
    subtitle: Plain = optional("A muted line under it.", also="description", unchecked=True)
    noneLabel: Plain = optional("What the last row, which is always there, shows and sends.", unchecked=True)
    options: Annotated[list[BoardOption], Count(2, 8)] = required("The rows.", also="choices items")


class QuestionOption(Lenient):
    """One answer on offer."""

    noun = "an option"
    label: Plain = required(
        "The answer. End the first with `(Recommended)` or `（推荐）` to start it selected.",
        also="title text name value",
    )
    description: Plain = optional("A muted line under it.", also="desc detail hint")


class Question(Lenient):
    """One question."""

    noun = "a question"
    id: Plain = required("Names the question in the answer.", also="key name")
    question: Plain = required("The question.", also="text prompt title label")
    header: Plain = optional("A short heading above it.", also="heading")
    options: list[QuestionOption] = optional("Answers on offer. Free text is always possible.", also="choices answers")
    multi_select: Flag = optional("Lets the user pick several options.", also="multi multiple")


class Questions(Lenient):
    """Questions for the user, with a note for each option picked."""

    noun = "a question form"
    questions: Annotated[list[Question], Count(1)] = required("The questions, in order.", also="items")
    timeout: Number = optional("Seconds to wait; read only in DSH's timed mode.", unchecked=True)
