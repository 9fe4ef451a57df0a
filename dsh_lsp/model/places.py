"""Where something is in a payload, given by its path. Offsets are worked out only when they are shown."""

from typing import Literal, NamedTuple

JsonPath = tuple[str | int, ...]
# As the last step of a path, this selects a member's key as a string. A test's formulas are written in keys.
IN_KEY = -1


class Span(NamedTuple):
    start: int
    end: int

    def holds(self, offset: int) -> bool:
        """Whether a cursor at `offset` is in the span or touches one of its ends."""
        return self.start <= offset <= self.end


class Place(NamedTuple):
    """A part of the value at `path`. A path goes on into a string that holds JSON, such as `source`.

    `value` is the whole value and `key` its key. `head` stands for a large object by its `kind` or its bracket.
    `string` is `span` within the decoded string, and `json` is `span` within the JSON text held at `path`.
    """

    path: JsonPath
    part: Literal["value", "key", "head", "string", "json"] = "value"
    span: Span = Span(0, 0)


def pointer_of(path: JsonPath) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path if step != IN_KEY)


def path_of(pointer: str) -> JsonPath:
    """The steps of a JSON Pointer. Indexes stay text, since only the document can tell them from keys."""
    return tuple(step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:])
