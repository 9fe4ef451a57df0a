"""Reading files, with a message for each way in which that can fail."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dsh_lsp.catalog.question_tools import MAX_MEDIA_BYTES
from dsh_lsp.model.errors import DshError
from dsh_lsp.syntax.json_parser import MAX_CHARACTERS

MAX_BYTES = 4 * MAX_CHARACTERS  # A character takes at most four bytes in UTF-8.
_USUAL_BYTES = 64 * 1024


def real_path(path: Path) -> Path:
    """Returns the path with all links resolved, so that one file has one path."""
    return Path(os.path.realpath(path))  # `Path.resolve` raises on a loop of links.


def stamp(path: Path) -> tuple[int, ...] | None:
    """A value that changes whenever the file does, or None if there is no such file."""
    try:
        status = os.stat(path)  # noqa: PTH116 (this runs on every edit)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


@contextmanager
def explained(action: str, name: object) -> Iterator[None]:
    """Turns the system's failures into a message that names the file and the cause."""
    try:
        yield
    except OSError as error:
        raise DshError(f"cannot {action} {name}: {error.strerror or error}") from error


def decode(data: bytes, name: object) -> str:
    """Decodes UTF-8. A BOM stays in the text, so that it survives a fix."""
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DshError(f"{name} is not UTF-8 (see line {line}); save it as UTF-8") from error


def read_stream(stream: BinaryIO, name: object, limit: int = MAX_BYTES) -> str:
    with explained("read", name):
        data = stream.read(_USUAL_BYTES)  # Reading up to the limit would allocate that much memory for every card.
        if len(data) == _USUAL_BYTES:
            data += stream.read(limit + 1 - _USUAL_BYTES)
    if len(data) > limit:
        raise DshError(f"{name} is too large: the limit is {limit >> 20} MiB")
    return decode(data, name)


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    with explained("read", path), path.open("rb") as stream:
        return read_stream(stream, path, limit)


def probe_media(source: str) -> str | None:
    """Says what is wrong with a board's media file. Skips the paths of other platforms and of network shares."""
    path = Path(source)
    if not path.is_absolute() or source[:2].replace("\\", "/") == "//":
        return None
    try:
        status = path.stat()
    except (OSError, ValueError):
        return "was not found on this machine"
    if not stat.S_ISREG(status.st_mode):
        return "is not a file"
    return f"is larger than {MAX_MEDIA_BYTES >> 20} MiB" if status.st_size > MAX_MEDIA_BYTES else None
