"""The three other interaction tools. None of them refuses an unknown key."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Self

from pydantic import model_validator

from dsh_lsp.catalog.fields import Count, Model, optional, record_of, required
from dsh_lsp.catalog.shapes import Flag, JsonSchema, Number, OneOf, Plain, Text

IMAGE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".webp", ".gif")
AUDIO_EXTENSIONS = (".wav", ".mp3", ".ogg", ".m4a")
MAX_MEDIA_BYTES = 25 * 1024 * 1024
MEDIA_KINDS = ("image", "audio")

_Reply = Annotated[str, Text(200, "not blank", trimmed=True)]


class Lenient(Model):
    ignores_unknown = True


class Followup(Lenient):
    """A closing question with quick replies."""

    noun = "a followup"
    hook: Annotated[str, Text(200, trimmed=True)] = optional(
        "One short question, shown above the replies.", also="question prompt text title message"
    )
    replies: Annotated[list[_Reply], Count(1, 3)] = required(
        "What the user might say next, in the user's voice. A click sends one verbatim.",
        also="options suggestions answers choices quickReplies",
    )

    @classmethod
    def refine_json_schema(cls, schema: JsonSchema) -> None:
        hook = schema["properties"]["hook"]
        schema["properties"]["hook"] = {"description": hook["description"], "anyOf": [hook, {"type": "null"}]}


@cache
def followup_model(most_replies: int) -> type[Followup]:
    """Returns the model of a followup with the limit on replies that the host's settings give."""
    field = record_of(Followup).fields["replies"]

    class ConfiguredFollowup(Followup):
        replies: Annotated[list[_Reply], Count(1, most_replies)] = required(field.doc, also=" ".join(field.also))

    return ConfiguredFollowup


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

    @classmethod
    def required_in(cls, raw: Mapping[str, object]) -> tuple[str, ...]:
        return ("kind", "src") if raw.get("kind") in MEDIA_KINDS else ("kind",)

    @model_validator(mode="after")
    def _needs_source(self) -> Self:
        if self.kind in MEDIA_KINDS and self.src is None:
            raise ValueError("a picture or sound needs `src`")
        return self

    @classmethod
    def refine_json_schema(cls, schema: JsonSchema) -> None:
        source = {"type": "string", "pattern": r"^([Hh][Tt][Tt][Pp][Ss]?://|/|\\|[A-Za-z]:[\\/])"}
        schema["if"] = {"properties": {"kind": {"enum": list(MEDIA_KINDS)}}, "required": ["kind"]}
        schema["then"] = {"required": ["src"], "properties": {"src": source}}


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
