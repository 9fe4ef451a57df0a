"""Findings as one JSON array."""

import json
from collections.abc import Sequence

from dsh_lsp.cli.formats.base import OutputFormat
from dsh_lsp.cli.terminal import write_json
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.errors import DshError
from dsh_lsp.syntax.json_writer import escape_surrogates


class Json(OutputFormat):
    is_for_people = False

    def opening(self) -> str:
        return "["

    def closing(self, failures: Sequence[DshError]) -> str:
        return "]"

    def render(self, diagnostic: Diagnostic) -> str:
        return dumped(diagnostic.to_json())

    def emit(self, texts: list[str]) -> None:
        write_json((self.opening() if self.is_empty else ",") + "\n  " + ",\n  ".join(texts), self.stream)

    def finish(self, failures: Sequence[DshError] = ()) -> None:
        write_json((self.opening() if self.is_empty else "\n") + self.closing(failures) + "\n", self.stream)


def dumped(value: object) -> str:
    return escape_surrogates(json.dumps(value, ensure_ascii=False))
