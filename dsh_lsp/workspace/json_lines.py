"""Streaming JSON Lines and session logs, plain or zstd, in constant memory."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from dsh_lsp.analysis.analysis import LOG_HEADER, Form
from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.files import MAX_BYTES, explained

_BATCH_BYTES = 256 * 1024
_BATCH_LINES = 250


class Batch(NamedTuple):
    first_line: int
    text: str
    form: Form


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in (".zstd", ".zst")


def read_batches(path: Path) -> Iterator[Batch | DshError]:
    with explained("read", path), path.open("rb") as stream:
        if not is_compressed(path):
            yield from batches(stream, str(path))
            return
        import zstandard

        try:
            reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
            yield from batches(io.BufferedReader(reader), str(path))
        except zstandard.ZstdError as error:
            raise DshError(f"cannot read {path}: it is damaged, or not zstd") from error


def batches(stream: BinaryIO, name: str) -> Iterator[Batch | DshError]:
    """Runs of whole lines. A line that cannot be read gives an error in its place, and the rest go on."""
    form: Form = "lines"
    lines: list[str] = []
    first = size = number = 0
    while data := stream.readline(MAX_BYTES):
        number += 1
        line, fault = _decoded(data, stream)
        if number == 1 and fault:
            raise DshError(f"{name}:1 {fault}")
        if number == 1 and LOG_HEADER.match(line.removeprefix("\ufeff")):
            form = "log"
        if fault and form != "log":  # A log has other tools' large results, and may be cut off in a character.
            yield DshError(f"{name}:{number} {fault}")
        first = first or number
        lines.append(line)
        size += len(line)
        if size >= _BATCH_BYTES or len(lines) >= _BATCH_LINES:
            yield Batch(first, "".join(lines), form)
            lines, first, size = [], 0, 0
    if lines:
        yield Batch(first, "".join(lines), form)


def _decoded(data: bytes, stream: BinaryIO) -> tuple[str, str | None]:
    if len(data) == MAX_BYTES and not data.endswith(b"\n"):
        while data and not data.endswith(b"\n"):
            data = stream.readline(MAX_BYTES)
        return "\n", f"is too large: the limit for a line is {MAX_BYTES >> 20} MiB"
    try:
        return data.decode("utf-8"), None
    except UnicodeDecodeError:
        return "\n", "is not UTF-8; save it as UTF-8"
