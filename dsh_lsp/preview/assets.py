"""The page's own scripts and styles, shipped as they are written."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

_STATIC = Path(__file__).parent / "static"


@cache
def modules() -> Mapping[str, str]:
    """The text of each ES module, by its path below `static/`."""
    return _read("*.js")


@cache
def stylesheet() -> str:
    return "\n".join(_read("*.css").values())


def _read(pattern: str) -> dict[str, str]:
    paths = sorted(_STATIC.rglob(pattern))
    return {path.relative_to(_STATIC).as_posix(): path.read_text(encoding="utf-8") for path in paths}
