"""Findings as text: for a person at a terminal, or for a model."""

from collections.abc import Sequence
from typing import TextIO

from dsh_lsp.cli.formats.base import OutputFormat, call_note
from dsh_lsp.cli.terminal import Painter
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.feedback import Digest
from dsh_lsp.model.wording import printable


def _label(diagnostic: Diagnostic, paint: Painter) -> str:
    return paint(diagnostic.severity, f"{diagnostic.severity}[{diagnostic.code}]")


def _location(diagnostic: Diagnostic) -> str:
    return printable(f"{diagnostic.file}:{diagnostic.line}:{diagnostic.column}")


class Concise(OutputFormat):
    def render(self, diagnostic: Diagnostic) -> str:
        label = _label(diagnostic, self.paint)
        return f"{_location(diagnostic)}: {label}: {diagnostic.message}{call_note(diagnostic)}"


class Full(OutputFormat):
    def render(self, diagnostic: Diagnostic) -> str:
        paint, gutter = self.paint, " " * len(str(diagnostic.line))
        before, marked, after = (self._visible(part) for part in diagnostic.context)
        carets = paint(diagnostic.severity, "^" * max(_width(marked), 1))
        lines = [
            f"{_label(diagnostic, paint)}: {paint('bold', diagnostic.message)}",
            f"{gutter}{paint('frame', '-->')} {_location(diagnostic)}{call_note(diagnostic)}",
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
        return (
            printable(text.replace("\t", "    "))
            .encode(encoding, self.stream.errors or "backslashreplace")
            .decode(encoding)
        )


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return wcswidth(text)


class Agent(OutputFormat):
    """One text of bounded length for a model, which can be written only at the end."""

    def __init__(self, stream: TextIO, colour: str = "auto") -> None:
        super().__init__(stream, colour)
        self.digest = Digest()

    def write(self, diagnostics: list[Diagnostic]) -> None:
        self.digest.add(diagnostics)

    def finish(self, failures: Sequence[DshError] = ()) -> None:
        if text := self.digest.text():
            self.stream.write(text + "\n")
