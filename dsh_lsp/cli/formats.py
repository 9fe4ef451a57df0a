"""The output formats for findings. Each writes as it goes, so that a long run needs no more memory than a short one."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from dsh_lsp.cli.terminal import Painter, write_json
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.feedback import Digest
from dsh_lsp.model.wording import printable
from dsh_lsp.syntax.json_writer import escape_surrogates
from dsh_lsp.workspace.project import absolute


class Format:
    is_for_people = True

    def __init__(self, stream: TextIO, colour: str = "auto") -> None:
        self.stream = stream
        self.paint = Painter(stream, colour)
        self.is_empty = True

    def write(self, diagnostics: list[Diagnostic]) -> None:
        if diagnostics:
            self.emit([self.render(diagnostic) for diagnostic in diagnostics])
            self.is_empty = False

    def render(self, diagnostic: Diagnostic) -> str:
        raise NotImplementedError

    def emit(self, texts: list[str]) -> None:
        self.stream.write("\n".join(texts) + "\n")

    def finish(self) -> None:
        pass

    def label(self, diagnostic: Diagnostic) -> str:
        return self.paint(diagnostic.severity, f"{diagnostic.severity}[{diagnostic.code}]")


def _location(diagnostic: Diagnostic) -> str:
    return printable(f"{diagnostic.file}:{diagnostic.line}:{diagnostic.column}")


def _call_note(diagnostic: Diagnostic) -> str:
    return printable(f" (call {diagnostic.call_id})") if diagnostic.call_id else ""


def message_with_help(diagnostic: Diagnostic) -> str:
    return diagnostic.message + _call_note(diagnostic) + (f"\nhelp: {diagnostic.help}" if diagnostic.help else "")


@lru_cache(maxsize=16)
def path_in_checkout(name: str) -> Path:
    """A code host finds a file by its path from the repository's top, wherever the command ran."""
    path = absolute(Path(name))
    tops = (Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd()), Path.cwd())
    return next((path.relative_to(top) for top in tops if path.is_relative_to(top)), path)


class Concise(Format):
    def render(self, diagnostic: Diagnostic) -> str:
        return f"{_location(diagnostic)}: {self.label(diagnostic)}: {diagnostic.message}{_call_note(diagnostic)}"


class Full(Format):
    def render(self, diagnostic: Diagnostic) -> str:
        paint, gutter = self.paint, " " * len(str(diagnostic.line))
        before, marked, after = (self._visible(part) for part in diagnostic.context)
        carets = paint(diagnostic.severity, "^" * max(_width(marked), 1))
        lines = [
            f"{self.label(diagnostic)}: {paint('bold', diagnostic.message)}",
            f"{gutter}{paint('frame', '-->')} {_location(diagnostic)}{_call_note(diagnostic)}",
            paint("frame", f"{gutter} |"),
            f"{paint('frame', f'{diagnostic.line} |')} {before}{marked}{after}",
            f"{paint('frame', f'{gutter} |')} {' ' * _width(before)}{carets}",
        ]
        fix = diagnostic.fix
        if help := diagnostic.help or (fix and fix.title):
            how = f" (fixable with --fix{'' if fix.safe else ' --unsafe-fixes'})" if fix else ""
            lines.append(f"{gutter} {paint('frame', '=')} {paint('bold', 'help')}: {help}{how}")
        return "\n".join(lines) + "\n"

    def _visible(self, text: str) -> str:
        """The text as the terminal will get it, so that the markers line up under escapes too."""
        encoding = self.stream.encoding or "utf-8"
        return printable(text.replace("\t", "    ")).encode(encoding, "backslashreplace").decode(encoding)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return wcswidth(text)


class GitHub(Format):
    """Workflow commands, which GitHub shows on the lines of a pull request."""

    def render(self, diagnostic: Diagnostic) -> str:
        properties = {
            "file": path_in_checkout(diagnostic.file).as_posix(),
            "line": diagnostic.line,
            "endLine": diagnostic.end_line,
        }
        if diagnostic.line == diagnostic.end_line:  # GitHub refuses columns on a range of lines.
            properties |= {"col": diagnostic.column, "endColumn": diagnostic.end_column}
        properties["title"] = f"dsh-lsp ({diagnostic.code})"
        listed = ",".join(f"{key}={self._escaped(str(value), ':,')}" for key, value in properties.items())
        level = diagnostic.severity.replace("hint", "notice")
        return f"::{level} {listed}::{self._escaped(message_with_help(diagnostic))}"

    @staticmethod
    def _escaped(text: str, also: str = "") -> str:
        return printable(text.translate({ord(char): f"%{ord(char):02X}" for char in "%\r\n" + also}))


class Json(Format):
    is_for_people = False
    opening, closing = "[", "]"

    def render(self, diagnostic: Diagnostic) -> str:
        return dumped(diagnostic.to_json())

    def emit(self, texts: list[str]) -> None:
        write_json((self.opening if self.is_empty else ",") + "\n  " + ",\n  ".join(texts), self.stream)

    def finish(self) -> None:
        write_json((self.opening if self.is_empty else "\n") + self.closing + "\n", self.stream)


class Agent(Format):
    """One text of bounded length for a model, which can be written only at the end."""

    def __init__(self, stream: TextIO, colour: str = "auto") -> None:
        super().__init__(stream, colour)
        self.digest = Digest()

    def write(self, diagnostics: list[Diagnostic]) -> None:
        self.digest.add(diagnostics)

    def finish(self) -> None:
        if text := self.digest.text():
            self.stream.write(text + "\n")


def dumped(value: object) -> str:
    return escape_surrogates(json.dumps(value, ensure_ascii=False))


def open_format(name: str, stream: TextIO, colour: str = "auto") -> Format:
    if name == "sarif":
        from dsh_lsp.cli.sarif import Sarif

        return Sarif(stream)
    return {"full": Full, "concise": Concise, "json": Json, "github": GitHub, "agent": Agent}[name](stream, colour)
