"""The local pictures and sounds that a board names."""

import hashlib
import os
import stat
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from dsh_lsp.catalog.question_tools import MAX_MEDIA_BYTES

_CONTENT_TYPES = {
    "png": "image/png",
    "jpg": "image/jpeg",
    "jpeg": "image/jpeg",
    "webp": "image/webp",
    "gif": "image/gif",
    "wav": "audio/wav",
    "mp3": "audio/mpeg",
    "ogg": "audio/ogg",
    "m4a": "audio/mp4",
}


@dataclass(frozen=True)
class MediaFile:
    path: Path
    content_type: str
    # It changes with the file, so that an open page fetches the file again.
    fingerprint: str


def media_files(sources: Iterable[str]) -> dict[str, MediaFile]:
    """The files that can be shown, by the `src` that names them. The page draws a placeholder for the rest."""
    return {source: file for source in sources if (file := _inspect(source))}


def data_urls(sources: Iterable[str]) -> dict[str, str]:
    urls = {}
    for source, file in media_files(sources).items():
        try:
            urls[source] = data_url(file.content_type, file.path.read_bytes())
        except OSError:
            continue
    return urls


def data_url(content_type: str, content: bytes) -> str:
    return f"data:{content_type};base64,{b64encode(content).decode('ascii')}"


def _inspect(source: str) -> MediaFile | None:
    # Another platform's path is relative here, and merely looking at a network share would contact its host.
    if not Path(source).is_absolute() or Path(source).drive.startswith("\\\\"):
        return None
    try:
        path = Path(source).resolve()
        status = path.stat()
    except (OSError, RuntimeError, ValueError):
        return None
    # The extension is that of the link's target, so a link named like a picture cannot put another file in a shared
    # page.
    content_type = _CONTENT_TYPES.get(path.name.rpartition(".")[2].lower())
    if content_type is None or not stat.S_ISREG(status.st_mode) or status.st_size > MAX_MEDIA_BYTES:
        return None
    if not os.access(path, os.R_OK):
        return None
    identity = ascii((str(path), status.st_mtime_ns, status.st_size))
    return MediaFile(path, content_type, hashlib.sha256(identity.encode()).hexdigest()[:16])
