"""From a command's paths and flags to its inputs, each with its settings."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dsh_lsp.analysis.analysis import Analysis, Form, analyse
from dsh_lsp.cli.arguments import SETTING_FLAGS
from dsh_lsp.cli.terminal import complain, tell
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import Settings
from dsh_lsp.workspace.discovery import search
from dsh_lsp.workspace.files import MAX_BYTES, form_of, probe_media, read_stream, read_text
from dsh_lsp.workspace.json_lines import Batch, batches, is_compressed, read_batches
from dsh_lsp.workspace.project import Project, Projects, absolute


@dataclass(frozen=True)
class Input:
    name: str
    path: Path | None  # None for standard input.
    project: Project
    settings: Settings
    tool: str | None
    tree: Path  # The folder that was named, or that of the file that was.
    is_named: bool

    @property
    def form(self) -> Form:
        return form_of(self.name)

    @property
    def boundary(self) -> Path:
        """Nothing is written through a link that leaves this folder."""
        folders = (self.project.root, Path.cwd())
        return next((f for f in folders if f and absolute(self.tree).is_relative_to(f)), self.tree)

    def read(self, limit: int = MAX_BYTES) -> str:
        if self.path and is_compressed(self.path):
            raise DshError(f"{self.name} is compressed; only `check` reads such a file")
        return read_text(self.path, limit) if self.path else read_stream(sys.stdin.buffer, self.name, limit)

    def batches(self) -> Iterator[Batch | DshError]:
        return read_batches(self.path) if self.path else batches(sys.stdin.buffer, self.name)

    def analyse(self, text: str, form: Form | None = None) -> Analysis:
        return analyse(text, self.settings, form or self.form, self.tool, probe_media)


class Inputs:
    def __init__(self, options: Namespace) -> None:
        flags = {key: getattr(options, key.replace("-", "_"), None) for key in SETTING_FLAGS}
        overrides = {key: value for key, value in flags.items() if value is not None}
        self.options = options
        self.projects = Projects(overrides, "the command line", options.config)
        self.failed = False
        self._told: set[str] = set()

    def fail(self, error: DshError) -> None:
        """One bad path does not stop the rest, but it decides the exit status."""
        complain(error)
        self.failed = True

    def all(self) -> list[Input]:
        names: list[str] = self.options.paths or ["."]
        found: dict[object, Input] = {}
        for name in names:
            if name == "-" or not Path(name).is_dir():
                found.setdefault(absolute(Path(name)), self.one(name))
                continue
            for path in search(Path(name), self.projects):
                if isinstance(path, DshError):
                    self.fail(path)
                else:
                    found.setdefault(absolute(path), self._input(str(path), path, Path(name), is_named=False))
        if not found:
            raise DshError(f"no files found in {', '.join(names)}: looked for *.dsh.json, *.dsh.jsonl and `include`")
        return list(found.values())

    def one(self, name: str) -> Input:
        if name != "-":
            return self._input(name, Path(name), Path(name).parent, is_named=True)
        name = getattr(self.options, "stdin_filename", None) or "<stdin>"
        return self._input(name, None, Path(name).parent, is_named=True)

    def _input(self, name: str, path: Path | None, tree: Path, *, is_named: bool) -> Input:
        place = path or Path(name)
        project = self.projects.for_folder(place.parent)
        for note in set(project.notes) - self._told:
            tell(f"warning: {note}")
            self._told.add(note)
        tool = getattr(self.options, "tool", None)
        return Input(name, path, project, project.settings_for(place), tool, tree, is_named)
