"""Standard output and error: encodings, colour and messages."""

import io
import os
import sys
from typing import TextIO

from dsh_lsp.model.wording import printable
from dsh_lsp.syntax.json_writer import ascii_json

FINE, FAILED, BAD_USAGE, INTERRUPTED = 0, 1, 2, 130
_STYLES = {"error": "1;31", "warning": "1;33", "hint": "1;36", "bold": "1", "frame": "1;34"}


def prepare_streams() -> None:
    """What a legacy code page cannot show is written as an escape, and a closed stream is an empty one."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _reads_escapes(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        os.system("")  # Makes the classic Windows console read them.
    return True


def clear_screen() -> None:
    if _reads_escapes(sys.stdout):
        print("\x1b[2J\x1b[H", end="", flush=True)


class Painter:
    def __init__(self, stream: TextIO, choice: str = "auto") -> None:
        wanted = (_reads_escapes(stream) or bool(os.environ.get("FORCE_COLOR"))) and not os.environ.get("NO_COLOR")
        self.enabled = wanted if choice == "auto" else choice == "always"

    def __call__(self, style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.enabled else text


def tell(message: object) -> None:
    sys.stdout.flush()  # Where both streams go to one log, they stay in order.
    print(printable(str(message)), file=sys.stderr)


def complain(message: object) -> None:
    tell(f"error: {message}")


def print_lines(text: str) -> None:
    """Users' text, which must not steer the terminal."""
    print("\n".join("\t".join(map(printable, line.split("\t"))) for line in text.split("\n")))


def write_json(text: str, stream: TextIO) -> None:
    """JSON is UTF-8. On any other stream it is written as ASCII, which every reader takes."""
    is_utf8 = (stream.encoding or "").lower().replace("-", "") == "utf8"
    if is_utf8 and stream.isatty():
        text = "\n".join(map(printable, text.split("\n")))  # Its escapes are JSON's too.
    stream.write(text if is_utf8 else ascii_json(text))


def write_source(text: str) -> None:
    """A file's own text, byte for byte."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
