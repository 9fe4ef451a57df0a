"""What a project can set. The defaults are the host's."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

Level = Literal["off", "hint", "warning", "error"]


@dataclass(frozen=True, order=True)
class AcceptedWarning:
    """One warning at one spot. The spot is identified by its content, so the entry survives when nodes are inserted."""

    rule: str
    card: str = ""  # The title, in a file that can hold several cards.
    node: str = ""  # The kind, then the id, label, title or text.
    field: str = ""
    text: str = ""  # What the warning marks.
    reason: str = dataclasses.field(default="", compare=False)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What changes the outcome of checking and compiling one text."""

    image_hosts: Sequence[str] = ()
    allow_http_images: bool = False
    language: Literal["zh", "en"] = "zh"
    max_replies: int = 3
    choice_language: Literal["ru", "en", "zh"] = "ru"
    today: str | None = None  # What `today()` gives, such as `2027-03-12`. By default, this machine's date.
    rules: Mapping[str, Level] = dataclasses.field(default_factory=dict)
    accepted: Sequence[AcceptedWarning] = ()
