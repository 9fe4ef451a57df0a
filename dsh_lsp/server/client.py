"""The client: what it has said that it can take, and whether it still runs."""

import os
import sys
from functools import cached_property
from typing import Any, TypeVar

from lsprotocol import types

from dsh_lsp.ide.docs import plain_text
from dsh_lsp.ide.semantic_tokens import TOKEN_TYPES

Kind = TypeVar("Kind", types.CompletionItemKind, types.SymbolKind)

_LAST_ORIGINAL_KIND = 18  # A client that lists no kinds of symbol or completion knows those up to this one.


class Client:
    def __init__(self, capabilities: types.ClientCapabilities | None = None) -> None:
        self._capabilities = capabilities

    def capability(self, path: str) -> Any:
        found: Any = self._capabilities
        for name in path.split("."):
            found = found.get(name) if isinstance(found, dict) else getattr(found, name, None)
        return found

    def supports(self, path: str) -> bool:
        return bool(self.capability(path))

    @property
    def pulls_diagnostics(self) -> bool:
        return self.supports("text_document.diagnostic")

    @cached_property
    def token_types(self) -> tuple[str, ...]:
        """The legend of semantic tokens: those of our types that the client lists."""
        listed = self.capability("text_document.semantic_tokens.token_types") or TOKEN_TYPES
        return tuple(name for name in TOKEN_TYPES if name in listed)

    def markup(self, path: str, markdown: str) -> types.MarkupContent:
        """The text as Markdown or as plain text, whichever the client lists first."""
        known = (kind for kind in self.capability(path) or () if isinstance(kind, types.MarkupKind))
        if next(known, None) == types.MarkupKind.Markdown:
            return types.MarkupContent(types.MarkupKind.Markdown, markdown)
        return types.MarkupContent(types.MarkupKind.PlainText, plain_text(markdown))

    def documentation(self, path: str, markdown: str) -> types.MarkupContent | str | None:
        """Returns documentation in the client's format, or as a string if it lists no formats."""
        if not markdown:
            return None
        content = self.markup(path, markdown)
        return content if self.supports(path) else content.value

    def kind(self, path: str, *choices: Kind) -> Kind | None:
        """The first of these that the client knows."""
        listed = self.capability(f"{path}.value_set") or range(1, _LAST_ORIGINAL_KIND + 1)
        return next((kind for kind in choices if kind.value in listed), None)


def is_alive(process_id: int) -> bool:
    """Whether the process is seen to run. It is always False on Windows, where `os.kill` would end the process."""
    if sys.platform == "win32" or process_id <= 0:
        return False
    try:
        os.kill(process_id, 0)
    except (OSError, OverflowError):
        return False
    return True
