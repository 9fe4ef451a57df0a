"""An open document: our own copy of its text, and one analysis for each version of it."""

from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from dsh_lsp.analysis.analysis import Analysis, Form, analyse
from dsh_lsp.analysis.payload import call_in, is_evidently_ours, is_lone_node
from dsh_lsp.analysis.tools import spec_in
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Span
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.lines import Lines
from dsh_lsp.workspace.discovery import is_ours
from dsh_lsp.workspace.files import form_of, probe_media
from dsh_lsp.workspace.project import Project


class OpenDocument:
    """pygls keeps a copy too, but breaks lines at U+2028 and so corrupts it. The URI is never respelled."""

    def __init__(self, item: types.TextDocumentItem, encoding: str) -> None:
        self.uri = item.uri
        self.version = item.version
        self.lines = Lines(item.text, encoding)
        file = to_fs_path(item.uri) if item.uri.startswith("file:") else None
        self.path = Path(file) if file else None
        self.name = self.path.name if self.path else item.uri.partition("?")[0].rpartition("/")[2]
        self.form: Form = "markdown" if item.language_id == "markdown" else form_of(self.name)
        self.project = Project()
        self._is_declared_ours = item.language_id.startswith("dsh")
        self._encoding = encoding
        self._analysis: Analysis | None = None

    @property
    def text(self) -> str:
        return self.lines.text

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes:
            text = change.text
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = self.span(change.range)
                text = self.text[:start] + text + self.text[end:]
            self.lines = Lines(text, self._encoding)
        self.version, self._analysis = params.text_document.version, None

    def use(self, project: Project) -> None:
        if project is not self.project:
            self.project, self._analysis = project, None

    @property
    def analysis(self) -> Analysis:
        """It has no payloads if the document is not ours."""
        if self._analysis is None:
            self._analysis = self.analyse(self.text) if self._is_ours() else Analysis(self.text, "markdown", [])
        return self._analysis

    def analyse(self, text: str) -> Analysis:
        settings = self.project.settings_for(self.path) if self.path else self.project.settings
        return analyse(text, settings, self.form, None, probe_media)

    def _is_ours(self) -> bool:
        if self.path and self.project.matches(self.project.exclude, self.path):
            return False
        if self.form == "markdown" or self._is_declared_ours or is_ours(self.path or Path(self.name), self.project):
            return True
        if self.form != "json" or self.name.endswith(".program.json"):
            return False
        value = parse_json(self.text.removeprefix("\ufeff")).root.value
        if self.path is None or call_in(value) is not None:
            return is_evidently_ours(value)
        # Someone else's file may have `questions` or `options`. It will not have our nodes.
        spec = spec_in(value) if isinstance(value, dict) else None
        return spec is not None and any(map(is_lone_node, spec["controls"]))

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character)

    def span(self, range: types.Range) -> Span:
        return Span(*sorted((self.offset(range.start), self.offset(range.end))))

    def position(self, offset: int) -> types.Position:
        return types.Position(*self.lines.position(offset))

    def range(self, span: tuple[int, int]) -> types.Range:
        return types.Range(self.position(span[0]), self.position(span[1]))

    def text_edits(self, edits: Iterable[TextEdit]) -> list[types.TextEdit]:
        return [types.TextEdit(self.range((start, end)), text) for start, end, text in edits]

    def edits_to(self, text: str) -> list[TextEdit]:
        """One edit, over only the lines that differ, so that the cursor and folds elsewhere stay put."""
        old, new = self.text.split("\n"), text.split("\n")
        pairs = list(zip(old, new, strict=False))
        head = next((index for index, (a, b) in enumerate(pairs[:-1]) if a != b), len(pairs) - 1)
        tail = next(
            (index for index in range(len(pairs) - head - 1) if old[-1 - index] != new[-1 - index]),
            len(pairs) - head - 1,
        )
        start = sum(len(line) + 1 for line in old[:head])
        kept = len("\n".join(old[len(old) - tail :]))
        return [TextEdit(start, len(self.text) - kept, text[start : len(text) - kept])] if text != self.text else []
