"""Streaming JSON Lines and session logs, plain or zstd, in constant memory."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from dsh_lsp.model.errors import DshError
from dsh_lsp.sources.forms import LINES, LOG, LOG_WITH_PLUGIN, Form, is_compressed
from dsh_lsp.sources.lines import goes_on
from dsh_lsp.sources.logs import LogLines, is_log_header
from dsh_lsp.sources.stream_lines import StreamLines
from dsh_lsp.workspace.files import MAX_BYTES, explained

_BATCH_BYTES = 256 * 1024
_BATCH_LINES = 250
_LARGEST_BATCH = 4 * _BATCH_BYTES  # A batch may grow to this size to reach the end of JSON that spans several lines.
_NOT_UTF8 = "is not UTF-8; save it as UTF-8"
_TOO_LARGE = f"is too large: the limit for a line is {MAX_BYTES >> 20} MiB"


class Batch(NamedTuple):
    first_line: int
    text: str
    form: Form


def is_log(path: Path) -> bool:
    first = next(read_batches(path))
    return isinstance(first, Batch) and first.form is LOG


def read_batches(path: Path) -> Iterator[Batch | DshError]:
    with explained("read", path), path.open("rb") as stream:
        yield from batches(stream, str(path))


def batches(stream: BinaryIO, name: str) -> Iterator[Batch | DshError]:
    """Yields at least one batch of whole lines. A line that cannot be read yields an error, and reading goes on."""
    form, log, streams = LINES, None, StreamLines()
    lines: list[str] = []
    first, size = 1, 0
    try:
        for number, (line, fault) in enumerate(_unpacked(stream, name) if is_compressed(name) else _lines(stream), 1):
            if number == 1 and fault == _NOT_UTF8:  # Then the whole file is in another encoding.
                raise DshError(f"{name}:1 {fault}")
            if number == 1 and is_log_header(line):
                form, log = LOG, LogLines(line)
            # A call stays in one batch with its result, and a chunk with the rest of its stream.
            if log.awaited if log else streams.goes_on_with(line):
                is_full = size >= MAX_BYTES
            else:
                is_full = size >= _BATCH_BYTES or len(lines) >= _BATCH_LINES
            if is_full and (size >= _LARGEST_BATCH or not goes_on(lines[-1], line)):
                yield Batch(first, "".join(lines), form)
                lines, first, size = [], number, 0
                form = LOG_WITH_PLUGIN if log and log.has_our_plugin else form
            # A log may hold other tools' huge results, or be cut off within a character, so its bad lines are skipped.
            if fault and not log:
                yield DshError(f"{name}:{number} {fault}")
            # A later batch has no header to tell it which calls a fork inherited, so they are left out here.
            lines.append(line if not log or log.read(line) else "\n")
            size += len(lines[-1])
    except DshError:
        if lines:  # What comes before the damage still counts.
            yield Batch(first, "".join(lines), form)
        raise
    yield Batch(first, "".join(lines), form)


class _ShortReads(io.RawIOBase):
    """Returns whatever one read gives.

    Filling a whole buffer could run into damage, and lose the sound frames before it.
    """

    def __init__(self, read_some: Callable[[int], bytes]) -> None:
        self.read_some = read_some

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.read_some(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _unpacked(stream: BinaryIO, name: str) -> Iterator[tuple[str, str | None]]:
    """Yields the lines of a zstd log. It consists of many frames, and the last may be cut off."""
    import zstandard

    reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True, closefd=False)
    try:
        unpacked = io.BufferedReader(_ShortReads(reader.read1))
        if not unpacked.peek():
            raise DshError(f"cannot read {name}: it is empty, or cut off before its first line")
        yield from _lines(unpacked)
    except zstandard.ZstdError as error:
        raise DshError(f"cannot read {name}: it is damaged, or not zstd") from error


def _lines(stream: BinaryIO) -> Iterator[tuple[str, str | None]]:
    """Yields each line with None, or a blank line with the reason why the real one cannot be read."""
    while data := stream.readline(MAX_BYTES):
        if len(data) == MAX_BYTES and not data.endswith(b"\n"):
            while data and not data.endswith(b"\n"):
                data = stream.readline(MAX_BYTES)
            yield "\n", _TOO_LARGE
            continue
        try:
            yield data.decode("utf-8"), None
        except UnicodeDecodeError:
            yield "\n", _NOT_UTF8
