"""What the page is given to draw."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    json: str
    media: tuple[str, ...]
