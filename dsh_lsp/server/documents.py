"""An open document: our own copy of its text, and one analysis for each version of it."""

from collections.abc import Iterable, Mapping
from copy import copy
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from dsh_lsp.analysis.analysis import Analysis, analyse
from dsh_lsp.analysis.recognition import is_evidently_ours
from dsh_lsp.ide.passages import Passage
from dsh_lsp.model.caches import Cache
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Span
from dsh_lsp.server.decorations import Decorations
from dsh_lsp.server.settings import WorkspaceSettings
from dsh_lsp.sources.forms import LINES, MARKDOWN, form_of, has_formulas
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.lines import Lines
from dsh_lsp.workspace.discovery import is_ours
from dsh_lsp.workspace.files import probe_media, read_text, real_path
from dsh_lsp.workspace.neighbours import neighbours_of, used_files
from dsh_lsp.workspace.project import Project

# VS Code gives skills, prompts and agents' instructions languages of their own.
_MARKDOWN_LANGUAGES = ("markdown", "mdx", "skill", "prompt", "instructions", "chatagent")
_FORM_BY_LANGUAGE = dict.fromkeys(_MARKDOWN_LANGUAGES, MARKDOWN) | {"dsh-lines": LINES}


def path_of_uri(uri: str) -> Path | None:
    """Returns the path of a `file:` URI, or None for any other."""
    try:
        file = to_fs_path(uri) if uri.startswith("file:") else None
    except ValueError:
        return None
    return Path(file) if file and "\0" not in file else None


class OpenDocument:
    """A document in the editor.

    `uri` stays as the client spelled it, since the client may not recognise another spelling.
    """

    def __init__(self, item: types.TextDocumentItem, encoding: str) -> None:
        self.uri = item.uri
        self.version = self.opening_version = item.version
        self.language = item.language_id
        self.lines = Lines(item.text, encoding)
        self.path = path_of_uri(item.uri)
        self.name = self.path.name if self.path else item.uri.partition("?")[0].rpartition("/")[2]
        self.form = _FORM_BY_LANGUAGE.get(item.language_id) or form_of(self.name)
        self.project = Project()
        # These are the real paths by which `use` reaches this file, and of the files that its last analysis used.
        self.usable_as = real_path(self.path) if self.path and has_formulas(self.name) else None
        self.used: frozenset[Path] = frozenset()
        self.is_linted = True  # False for a closed file that is read only for its names or its program.
        self.decorations = Decorations()
        self._folders: list[Path] = []  # The workspace folders that contain it.
        self._buffers: Mapping[Path, str] = {}
        self._has_formulas = item.language_id.startswith("dshx") or has_formulas(self.name)
        self._is_declared_ours = item.language_id.startswith("dsh")
        self._encoding = encoding
        self._analysis: Analysis | None = None
        self._latest: Analysis | None = None  # It outlasts an edit, so that the next can reuse its unchanged parts.
        self._outdated: Analysis | None = None  # Freeing an analysis takes time, so that waits until the server idles.
        self.cache = Cache()

    @staticmethod
    def of_file(
        uri: str,
        path: Path,
        encoding: str,
        settings: WorkspaceSettings,
        buffers: Mapping[Path, str] | None = None,
        language: str = "dsh",
    ) -> "OpenDocument":
        text = read_text(path).removeprefix("\ufeff")  # Editors hide a BOM, and give it no column.
        document = OpenDocument(types.TextDocumentItem(uri, language, 0, text), encoding)
        document.use(settings, {} if buffers is None else buffers)
        return document

    @property
    def text(self) -> str:
        return self.lines.text

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                self.lines = self.lines.edited(*self.span(change.range), change.text)
            else:
                self.lines = Lines(change.text, self._encoding)
        self.version, self._analysis = params.text_document.version, None

    def use(self, settings: WorkspaceSettings, buffers: Mapping[Path, str]) -> None:
        """Sets the document's settings.

        A file that it uses is read from `buffers` if it is there, and otherwise from the disk.
        """
        project, folders = settings.for_file(self.path), settings.folders_around(self.path)
        if project is not self.project or folders != self._folders:
            self._analysis = None
        self.project, self._folders, self._buffers = project, folders, buffers

    def with_saved_neighbours(self) -> "OpenDocument":
        """The same text, with the files that it uses as they are on disk. Program files are made from that."""
        if not self.analysis.used_texts or self.used.isdisjoint(self._buffers):
            return self
        twin = copy(self)
        twin._buffers, twin._analysis, twin._latest, twin.decorations = {}, None, None, Decorations()
        return twin

    def forget_analysis(self) -> None:
        self._analysis = None

    def free_outdated_analysis(self) -> None:
        self._outdated = None

    def other_files_changed(self) -> bool:
        """Whether a used file has changed, or a media file has come or gone. If so, the analysis is discarded."""
        if changed := self._analysis is not None and not self._analysis.is_current():
            self._analysis = None
        return changed

    @property
    def is_shared_file(self) -> bool:
        """Whether it was a shared file at its last analysis. Asking does not start a new one."""
        return self._latest is not None and any(each.request.is_shared_file for each in self._latest.payloads[:1])

    @property
    def analysis(self) -> Analysis:
        """The analysis of this version. For a document that is not a card and holds none, it has no payloads."""
        if self._analysis is None:
            self._outdated = self._latest
            self._analysis = self._latest = (
                self.analyse(self.text) if self._is_ours() else Analysis(self.text, self.form)
            )
            self.used = frozenset(map(real_path, used_files(self._analysis)))
        return self._analysis

    @property
    def passages(self) -> list[Passage]:
        return self.decorations.passages(self.analysis)

    def analyse(self, text: str) -> Analysis:
        settings = self.project.settings_for(self.path) if self.path else self.project.settings
        neighbours = None
        if self.path and (self._has_formulas or self.form is MARKDOWN):
            neighbours = neighbours_of(self.path, self.project, *self._folders, unsaved=self._buffers)
        with self.cache.in_use():
            return analyse(
                text,
                settings,
                self.form,
                None,
                probe_media,
                formulas=self._has_formulas,
                neighbours=neighbours,
                is_linted=self.is_linted,
                previous=self._latest,
            )

    def _is_ours(self) -> bool:
        if self.path and self.project.excludes(self.path):
            return False
        if self.form.is_mixed or self._is_declared_ours or is_ours(self.path or Path(self.name), self.project):
            return True
        if not self.form.is_one_json or self.name.endswith(".program.json"):
            return False
        value = parse_json(self.text.removeprefix("\ufeff")).root.value
        return is_evidently_ours(value, is_saved=self.path is not None)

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

    def workspace_edit(self, edits: Iterable[TextEdit]) -> types.WorkspaceEdit:
        return types.WorkspaceEdit(changes={self.uri: self.text_edits(edits)})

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
