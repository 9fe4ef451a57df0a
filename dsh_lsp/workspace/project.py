"""The settings that apply to a file: those of the nearest settings file, under flags or the editor's."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import Level, Settings
from dsh_lsp.workspace.settings_file import read_table, validate

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

SETTINGS_NAMES = ("dsh-lsp.toml", "pyproject.toml")


@dataclass(frozen=True, kw_only=True)
class Project:
    root: Path | None = None  # The folder of the settings file. Its paths and patterns start there.
    settings: Settings = field(default_factory=Settings)
    compile_on_save: bool = False
    out_dir: str = ""
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    per_file_ignores: Mapping[str, Sequence[str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # What the user should know about these settings.

    def matches(self, patterns: Sequence[str], path: Path, *, is_folder: bool = False) -> bool:
        if not patterns:
            return False
        path = absolute(path)
        relative = path.relative_to(self.root).as_posix() if self.root and path.is_relative_to(self.root) else path.name
        return pattern_set(tuple(patterns)).match_file(relative + "/" * is_folder)

    def settings_for(self, path: Path) -> Settings:
        ignored = [
            code for pattern, codes in self.per_file_ignores.items() if self.matches([pattern], path) for code in codes
        ]
        levels: dict[str, Level] = dict.fromkeys(ignored, "off")
        return replace(self.settings, rules={**self.settings.rules, **levels}) if ignored else self.settings


def absolute(path: Path) -> Path:
    """Without `..`, but with its links: a linked file takes the settings of where it is seen."""
    return Path(os.path.abspath(path))  # noqa: PTH100


@lru_cache(maxsize=256)
def pattern_set(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Slow to import, and one named file seldom needs it.

    try:
        return GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise DshError(f"bad file pattern: {error}") from error


class Projects:
    """Finds each folder's project, and remembers it for as long as the files that it came from stay the same."""

    def __init__(
        self, overrides: Mapping[str, Any] | None = None, origin: str = "", settings_file: Path | None = None
    ) -> None:
        self.overrides = overrides or {}
        self.origin = origin
        self.settings_file = settings_file
        self._by_folder: dict[Path | None, Project] = {}
        self._stamps: dict[Path, object] = {}

    def for_folder(self, folder: Path | None, fallback_root: Path | None = None) -> Project:
        """Relative paths in the overrides start at `fallback_root`, if there is no settings file."""
        if folder not in self._by_folder:
            self._by_folder[folder] = self._find(folder, fallback_root)
        return self._by_folder[folder]

    def forget_if_changed(self) -> bool:
        changed = any(_stamp(path) != stamp for path, stamp in self._stamps.items())
        if changed:
            self._by_folder.clear()
            self._stamps.clear()
        return changed

    def _find(self, folder: Path | None, fallback_root: Path | None) -> Project:
        if self.settings_file:
            self._watch(self.settings_file)
            return self._build(self.settings_file, read_table(self.settings_file) or {}, fallback_root)
        folders = (absolute(folder), *absolute(folder).parents) if folder else ()
        for path in (above / name for above in folders for name in SETTINGS_NAMES):
            if self._watch(path) and (table := read_table(path)) is not None:
                return self._build(path, table, fallback_root)
        return self._build(None, {}, fallback_root)

    def _watch(self, path: Path) -> bool:
        self._stamps[path] = _stamp(path)
        return self._stamps[path] is not None

    def _build(self, path: Path | None, table: dict[str, Any], fallback_root: Path | None) -> Project:
        root = absolute(path).parent if path else fallback_root
        merged: dict[str, Any] = {}
        notes: list[str] = []
        for layer, origin in ((table, path), (self.overrides, self.origin)):
            if not layer:
                continue
            validate(layer, origin)
            if host_config := layer.get("host-config"):
                from dsh_lsp.workspace.host_config import read_host_config

                self._watch(host_path := (root or Path()) / Path(host_config).expanduser())
                from_host, unknown = read_host_config(host_path)
                validate(from_host, host_path)
                merged |= from_host
                notes += [note for note in unknown if not any(note.endswith(f"`{key}`") for key in layer)]
            merged |= {**layer, "rules": merged.get("rules", {}) | layer.get("rules", {})}
        values = {key.replace("-", "_"): value for key, value in merged.items() if key != "host-config"}
        settings = Settings(**{f.name: values.pop(f.name) for f in fields(Settings) if f.name in values})
        return Project(root=root, settings=settings, notes=tuple(notes), **values)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (this runs on every edit)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
