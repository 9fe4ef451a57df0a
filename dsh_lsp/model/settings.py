"""What a project can set. The defaults are the host's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Level = Literal["off", "hint", "warning", "error"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What changes the outcome of checking and compiling one text."""

    image_hosts: Sequence[str] = ()
    allow_http_images: bool = False
    language: Literal["zh", "en"] = "zh"
    max_replies: int = 3
    choice_language: Literal["ru", "en", "zh"] = "ru"
    rules: Mapping[str, Level] = field(default_factory=dict)
