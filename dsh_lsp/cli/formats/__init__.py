"""The output formats for findings. Each writes as it goes, so that a long run needs no more memory than a short one."""

from typing import TextIO

from dsh_lsp.cli.formats.base import OutputFormat
from dsh_lsp.cli.formats.github import GitHub
from dsh_lsp.cli.formats.json_array import Json, dumped
from dsh_lsp.cli.formats.text import Agent, Concise, Full

__all__ = ["OutputFormat", "dumped", "open_format"]

_FORMATS = {"full": Full, "concise": Concise, "agent": Agent, "json": Json, "github": GitHub}


def open_format(name: str, stream: TextIO, colour: str = "auto") -> OutputFormat:
    if name == "sarif":
        from dsh_lsp.cli.formats.sarif import Sarif  # It loads the documentation of every rule.

        return Sarif(stream)
    return _FORMATS[name](stream, colour)
