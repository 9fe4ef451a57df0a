"""The settings of each file in the workspace: those on disk, under the editor's."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.project import Project, Projects

_DEFAULTS = Project()


class WorkspaceSettings(Projects):
    """Bad settings are reported once, and the last good ones stand in for them."""

    def __init__(
        self, tell: Callable[[str], None], folders: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(overrides, "the editor's settings")
        self.folders = folders
        self._tell = tell
        self._last_good: dict[Path | None, Project] = {}
        self._told: set[str] = set()

    def replaced(self, folders: Sequence[Path], overrides: Mapping[str, Any]) -> "WorkspaceSettings":
        """This same object, if nothing differs."""
        if (folders, overrides) == (self.folders, self.overrides):
            return self
        settings = WorkspaceSettings(self._tell, folders, overrides)
        settings._last_good = self._last_good
        return settings

    def forget_if_changed(self) -> bool:
        if changed := super().forget_if_changed():
            self._told.clear()
        return changed

    def for_file(self, path: Path | None) -> Project:
        """A buffer that was never saved has the settings of the first folder."""
        return self.for_folder(path.parent if path else next(iter(self.folders), None))

    def as_on_disk(self, folder: Path | None, fallback_root: Path | None = None) -> Project:
        """Raises if the settings are bad."""
        root = max((each for each in self.folders if folder and folder.is_relative_to(each)), default=fallback_root)
        return super().for_folder(folder, root)

    def for_folder(self, folder: Path | None, fallback_root: Path | None = None) -> Project:
        try:
            project = self._last_good[folder] = self.as_on_disk(folder, fallback_root)
            notes = project.notes
        except DshError as error:
            project, notes = self._last_good.get(folder, _DEFAULTS), (str(error),)
        for note in set(notes) - self._told:
            self._told.add(note)
            self._tell(note)
        return project
