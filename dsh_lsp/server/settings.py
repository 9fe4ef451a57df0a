"""The settings of each file in the workspace: those on disk, under the editor's."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import code
from dsh_lsp.sources.forms import MARKDOWN
from dsh_lsp.workspace.project import Project, Projects

_DEFAULTS = Project()
_ORIGIN = "the editor's settings"
_WORKSPACE_FOLDER = "${workspaceFolder}"
_PATH_KEYS = ("out-dir", "host-config")
_VARIABLE = re.compile(r"\$\{[^}]*\}")


class WorkspaceSettings:
    """The settings of each file.

    A wrong setting is reported once and left out, and the last good settings stand in for a file that cannot be read.
    """

    def __init__(
        self, tell: Callable[[str], None], folders: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None
    ) -> None:
        self.folders = folders
        self.overrides = overrides or {}
        self._tell = tell
        # There is one for each workspace folder, since the overrides may refer to it.
        self._projects: dict[Path | None, Projects] = {}
        self._last_good: dict[Path | None, Project] = {}
        self._told: set[str] = set()

    def replaced(self, folders: Sequence[Path], overrides: Mapping[str, Any]) -> "WorkspaceSettings":
        """Returns the settings for other folders or overrides, or this same object if nothing differs."""
        if (folders, overrides) == (self.folders, self.overrides):
            return self
        settings = WorkspaceSettings(self._tell, folders, overrides)
        settings._last_good = self._last_good
        return settings

    def forget_if_changed(self) -> bool:
        changed = [projects for projects in self._projects.values() if projects.forget_if_changed()]
        if changed:
            self._told.clear()
        return bool(changed)

    def for_file(self, path: Path | None) -> Project:
        """Returns a file's project. A buffer that was never saved has that of the first workspace folder."""
        return self.for_folder(path.parent if path else next(iter(self.folders), None))

    def for_folder(self, folder: Path | None) -> Project:
        try:
            project = self._last_good[folder] = self._read(folder)
            self._tell_once(project.notes)
        except DshError as error:
            project = self._last_good.get(folder, _DEFAULTS)
            self._tell_once([str(error)])
        return project

    def require_known(self, path: Path) -> None:
        """Raises if the file's settings cannot be read, and there are no earlier ones to stand in for them."""
        if path.parent not in self._last_good:
            self._read(path.parent)

    def output_root(self, path: Path) -> Path | None:
        """The folder that `out-dir` mirrors for this file, and that its program may not leave."""
        if str(self.overrides.get("out-dir")).startswith(_WORKSPACE_FOLDER):
            return self._workspace_folder(path.parent)
        return self.for_file(path).root

    def folders_around(self, path: Path | None) -> list[Path]:
        """The workspace folder that holds a file, if one does."""
        return [folder] if path and (folder := self._workspace_folder(path.parent)) else []

    def _read(self, folder: Path | None) -> Project:
        root = self._workspace_folder(folder)
        if root not in self._projects:
            overrides = self._with_variables_resolved(root or next(iter(self.folders), None))
            self._projects[root] = Projects(overrides, _ORIGIN, skips_mistakes=True)
        return self._projects[root].for_folder(folder, root)

    def _workspace_folder(self, folder: Path | None) -> Path | None:
        return max((each for each in self.folders if folder and folder.is_relative_to(each)), default=None)

    def _with_variables_resolved(self, root: Path | None) -> dict[str, Any]:
        """Returns the overrides with variables such as `${workspaceFolder}` replaced, which VS Code leaves to us."""
        resolved = dict(self.overrides)
        for key in _PATH_KEYS:
            if not isinstance(path := resolved.get(key), str):
                continue
            start = _WORKSPACE_FOLDER if root and path.startswith(_WORKSPACE_FOLDER) else ""
            if unknown := _VARIABLE.search(path, len(start)):
                self._tell_once([f"{_ORIGIN}: {code(unknown[0])} has no value here, so {code(key)} is not used"])
                del resolved[key]
            elif start:
                resolved[key] = f"{root}{path.removeprefix(start)}"
        return resolved

    def _tell_once(self, notes: Iterable[str]) -> None:
        for note in notes:
            if note not in self._told:
                self._told.add(note)
                self._tell(note)


class ProjectsWithMarkdown(Projects):
    """Makes a search find all Markdown. Open Markdown is always checked, and closing it must not hide its findings."""

    def __init__(self, settings: WorkspaceSettings) -> None:
        super().__init__()
        self._settings = settings

    def for_folder(self, folder: Path | None, fallback_root: Path | None = None) -> Project:
        project = self._settings.for_folder(folder)
        return replace(project, include=(*(f"*{ending}" for ending in MARKDOWN.endings), *project.include))
