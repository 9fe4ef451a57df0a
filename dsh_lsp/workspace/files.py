"""Reading text, and writing it so that a failure never leaves half a file."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from dsh_lsp.analysis.analysis import Form
from dsh_lsp.catalog.question_tools import MAX_MEDIA_BYTES
from dsh_lsp.model.errors import DshError
from dsh_lsp.syntax.json_parser import MAX_CHARACTERS

MAX_BYTES = 4 * MAX_CHARACTERS  # No text within the limit on characters is longer.
_USUAL_BYTES = 64 * 1024


def form_of(name: str) -> Form:
    name = name.lower()
    if name.endswith((".md", ".markdown", ".mdx")):
        return "markdown"
    return "lines" if name.endswith((".jsonl", ".ndjson")) or is_compressed(name) else "json"


def is_compressed(name: str) -> bool:
    return name.lower().endswith((".zstd", ".zst"))


def stamp(path: Path) -> tuple[int, int] | None:
    """What changes when the file does. None if there is no such file."""
    try:
        status = os.stat(path)  # noqa: PTH116 (this runs on every edit)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


@contextmanager
def explained(action: str, name: object) -> Iterator[None]:
    """Turns the system's failures into a message that names the file and the cause."""
    try:
        yield
    except OSError as error:
        raise DshError(f"cannot {action} {name}: {error.strerror or error}") from error


def decode(data: bytes, name: object) -> str:
    """A BOM stays in the text, so that it survives a fix."""
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DshError(f"{name} is not UTF-8 (see line {line}); save it as UTF-8") from error


def read_stream(stream: BinaryIO, name: object, limit: int = MAX_BYTES) -> str:
    with explained("read", name):
        data = stream.read(_USUAL_BYTES)  # Asking for the limit would set that much memory aside for every card.
        if len(data) == _USUAL_BYTES:
            data += stream.read(limit + 1 - _USUAL_BYTES)
    if len(data) > limit:
        raise DshError(f"{name} is too large: the limit is {limit >> 20} MiB")
    return decode(data, name)


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    with explained("read", path), path.open("rb") as stream:
        return read_stream(stream, path, limit)


def write_text(path: Path, text: str, *, within: Path) -> None:
    """Replaces the file in one step. A link is followed, but never out of the folder `within`."""
    with explained("write", path):
        target, boundary = Path(os.path.realpath(path)), Path(os.path.realpath(within))
        if not target.is_relative_to(boundary):
            raise DshError(f"cannot write {path}: it leads outside {boundary}")
        old = target.stat() if target.exists() else None
        if old and not stat.S_ISREG(old.st_mode):
            raise DshError(f"cannot write {path}: it is not a regular file")
        if old and not old.st_mode & stat.S_IWUSR:
            raise DshError(f"cannot write {path}: it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".dsh-lsp-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                if old:
                    _pass_on_access(old, draft)
                stream.write(text.encode("utf-8", "backslashreplace"))
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _pass_on_access(old: os.stat_result, draft: Path) -> None:
    """A fix made as root, as in a container, must not take the file from its owner."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(draft, old.st_uid, old.st_gid)
    with suppress(PermissionError):  # Some mounted drives have no modes.
        draft.chmod(stat.S_IMODE(old.st_mode))


def probe_media(source: str) -> str | None:
    """What is wrong with a board's media file. A path of another platform, or of a network share, is not looked at."""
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
