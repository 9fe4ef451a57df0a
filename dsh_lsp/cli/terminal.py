"""Standard output and error: encodings, colour and messages."""

import codecs
import io
import os
import sys
from typing import TextIO

from dsh_lsp.model.wording import printable
from dsh_lsp.syntax.json_writer import ascii_json

FINE, FAILED, BAD_USAGE, INTERRUPTED = 0, 1, 2, 130
_STYLES = {"error": "1;31", "warning": "1;33", "hint": "1;36", "bold": "1", "frame": "1;34"}
# Signs that stand next to figures, where an escape such as `\xa5` would run into the digits. GBK has `￥` but not `¥`.
_STAND_INS = {
    "¥": ("￥",), "￥": ("¥",), "£": ("￡", "GBP"), "¢": ("￠", "c"), "€": ("EUR",), "₩": ("￦", "KRW"),
    "₹": ("INR",), "₽": ("RUB",), "−": ("-",), "–": ("-",), "²": ("^2",), "³": ("^3",), "µ": ("μ", "u"),
    "↳": ("->",), "•": ("·", "*"), "\xa0": (" ",), "\u2009": (" ",), "\u202f": (" ",),
}  # fmt: skip


def prepare_streams() -> None:
    """Makes any text safe to print in a legacy code page, and treats a closed stream as an empty one."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_stand_in_handler(stream.encoding))


def _stand_in_handler(encoding: str) -> str:
    """Registers an error handler that writes a sign of the same meaning, or else an escape. Returns its name."""

    def replace(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        character = error.object[error.start]
        usable = (sign for sign in _STAND_INS.get(character, ()) if sign.encode(encoding, "ignore"))
        return next(usable, ascii_json(character)), error.start + 1

    codecs.register_error(name := f"dsh-lsp-{encoding}", replace)
    return name


def _reads_escapes(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        os.system("")  # This turns on escape sequences in the classic Windows console.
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
    """Prints users' text with its control characters escaped, so that it cannot drive the terminal."""
    print("\n".join("\t".join(map(printable, line.split("\t"))) for line in text.split("\n")))


def write_json(text: str, stream: TextIO) -> None:
    """Writes JSON as UTF-8, or on a stream of another encoding as ASCII, which every reader takes."""
    is_utf8 = (stream.encoding or "").lower().replace("-", "") == "utf8"
    if is_utf8 and stream.isatty():
        text = "\n".join(map(printable, text.split("\n")))  # The escapes of `printable` are valid in JSON too.
    stream.write(text if is_utf8 else ascii_json(text))


def write_source(text: str) -> None:
    """Prints a file's text as UTF-8 with its own line ends, whatever the stream's encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
