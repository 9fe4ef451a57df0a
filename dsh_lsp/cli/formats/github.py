"""Findings as workflow commands, which GitHub shows on the lines of a pull request."""

from dsh_lsp.cli.formats.base import OutputFormat, message_with_help, path_in_checkout
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.wording import printable


class GitHub(OutputFormat):
    def render(self, diagnostic: Diagnostic) -> str:
        file = path_in_checkout(diagnostic.file).as_posix()
        properties = {"file": file, "line": diagnostic.line, "endLine": diagnostic.end_line}
        if diagnostic.line == diagnostic.end_line:  # GitHub refuses columns on a range of lines.
            properties |= {"col": diagnostic.column, "endColumn": diagnostic.end_column}
        properties["title"] = f"dsh-lsp ({diagnostic.code})"
        listed = ",".join(f"{key}={_escaped(str(value), also=':,')}" for key, value in properties.items())
        level = diagnostic.severity.replace("hint", "notice")
        # A step gets ten annotations of each level. The rest are seen only in the log, which shows just the message.
        message = f"{file}:{diagnostic.line}:{diagnostic.column}: {message_with_help(diagnostic)}"
        return f"::{level} {listed}::{_escaped(message)}"


def _escaped(text: str, also: str = "") -> str:
    return printable(text.translate({ord(char): f"%{ord(char):02X}" for char in "%\r\n" + also}))
