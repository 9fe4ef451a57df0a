"""The settings that apply to a file. They come from the nearest settings file; flags and the editor override them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import Level, Settings
from dsh_lsp.workspace.accepted import ACCEPTED_NAME, AcceptedFile, read_accepted
from dsh_lsp.workspace.files import read_text, stamp
from dsh_lsp.workspace.patterns import pattern_set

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
    # The nearest file of accepted warnings, which need not be beside the settings file.
    accepted: AcceptedFile | None = None

    def matches(self, patterns: Sequence[str], path: Path, *, is_folder: bool = False) -> bool:
        return bool(patterns) and pattern_set(tuple(patterns)).match(self._relative(path), is_folder=is_folder)

    def excludes(self, path: Path, *, is_folder: bool = False) -> bool:
        """A folder also counts as excluded if a pattern such as `folder/**` excludes everything in it."""
        if self.matches(self.exclude, path, is_folder=is_folder):
            return True
        return is_folder and bool(pattern_set(tuple(self.exclude)).verdict(self._relative(path) + "/"))

    def _relative(self, path: Path) -> str:
        path = absolute(path)
        return (
            "/".join(path.relative_to(self.root).parts) if self.root and path.is_relative_to(self.root) else path.name
        )

    def settings_for(self, path: Path) -> Settings:
        ignored = [
            code for pattern, codes in self.per_file_ignores.items() if self.matches([pattern], path) for code in codes
        ]
        levels: dict[str, Level] = dict.fromkeys(ignored, "off")
        settings = replace(self.settings, rules={**self.settings.rules, **levels}) if ignored else self.settings
        return replace(settings, accepted=self.accepted.entries_for(path)) if self.accepted else settings


def absolute(path: Path) -> Path:
    """Resolves `..` but not links, so a linked file takes the settings of the folder that the link is in."""
    return Path(os.path.abspath(path))  # noqa: PTH100


class Projects:
    """Finds each folder's project, and remembers it for as long as the files that it came from stay the same."""

    def __init__(
        self,
        overrides: Mapping[str, Any] | None = None,
        origin: str = "",
        settings_file: Path | None = None,
        *,
        skips_mistakes: bool = False,
    ) -> None:
        """With `skips_mistakes`, a wrong setting becomes a note and the others hold. Only unreadable TOML raises."""
        self.skips_mistakes = skips_mistakes
        self.overrides = overrides or {}
        self.origin = origin
        self.settings_file = settings_file
        self._by_folder: dict[tuple[Path | None, Path | None], Project] = {}
        self._by_file: dict[Path, Project | None] = {}
        self._accepted: dict[Path, AcceptedFile] = {}
        self._stamps: dict[Path, object] = {}

    def for_folder(self, folder: Path | None, fallback_root: Path | None = None) -> Project:
        """Returns a folder's project.

        Without a settings file, relative paths in the overrides start at `fallback_root`.
        """
        key = folder, fallback_root
        if key not in self._by_folder:
            self._by_folder[key] = self._with_accepted(self._find(folder, fallback_root), folder)
        return self._by_folder[key]

    def forget_if_changed(self) -> bool:
        changed = any(stamp(path) != seen for path, seen in self._stamps.items())
        if changed:
            self._by_folder.clear()
            self._by_file.clear()
            self._accepted.clear()
            self._stamps.clear()
        return changed

    def _find(self, folder: Path | None, fallback_root: Path | None) -> Project:
        if self.settings_file:
            self._watch(self.settings_file)
            if project := self._from_file(self.settings_file):
                return project
            raise DshError(f"{self.settings_file} has no [tool.dsh-lsp] table")
        for path in (above / name for above in _upwards_from(folder) for name in SETTINGS_NAMES):
            if self._watch(path) and (project := self._from_file(path)):
                return project
        return self._build(fallback_root, {}, None)

    def _with_accepted(self, project: Project, folder: Path | None) -> Project:
        path = next(filter(self._watch, (above / ACCEPTED_NAME for above in _upwards_from(folder))), None)
        if path is None:
            return project
        if path not in self._accepted:
            try:
                self._accepted[path] = read_accepted(path)
            except DshError as error:
                return replace(project, notes=(*project.notes, self._skipped(error)))
        return replace(project, accepted=self._accepted[path])

    def _watch(self, path: Path) -> bool:
        # Keep the first stamp. Replacing it could hide a change to a file whose content is already cached.
        now = stamp(path)
        self._stamps.setdefault(path, now)
        return now is not None

    def _from_file(self, path: Path) -> Project | None:
        if path not in self._by_file:
            table = _read_table(path)
            self._by_file[path] = None if table is None else self._build(absolute(path).parent, table, path)
        return self._by_file[path]

    def _build(self, root: Path | None, table: Mapping[str, Any], path: Path | None) -> Project:
        if not table and not self.overrides:
            return Project(root=root)
        from dsh_lsp.workspace.settings_file import validate, without_mistakes  # Most runs have no settings.

        merged: dict[str, Any] = {}
        notes: dict[str, str] = {}
        mistakes: list[str] = []
        for layer, origin in ((table, path), (self.overrides, self.origin)):
            try:
                validate(layer, origin)
            except DshError as error:
                mistakes.append(self._skipped(error))
                layer = without_mistakes(layer)
            if host_config := layer.get("host-config"):
                from dsh_lsp.workspace.host_config import read_host_config

                self._watch(host_path := (root or Path()) / os.path.expanduser(host_config))  # noqa: PTH111 (never raises)
                try:
                    from_host, notes = read_host_config(host_path)
                    merged |= from_host
                except DshError as error:
                    mistakes.append(self._skipped(error))
            merged |= {**layer, "rules": merged.get("rules", {}) | layer.get("rules", {})}
        values = {key.replace("-", "_"): value for key, value in merged.items() if key != "host-config"}
        settings = Settings(**{f.name: values.pop(f.name) for f in fields(Settings) if f.name in values})
        unset = tuple(note for key, note in notes.items() if key not in merged)
        return Project(root=root, settings=settings, notes=(*mistakes, *unset), **values)

    def _skipped(self, mistake: DshError) -> str:
        """Returns a note for the mistake if mistakes are skipped, and otherwise raises it."""
        if not self.skips_mistakes:
            raise mistake
        return str(mistake)


def _upwards_from(folder: Path | None) -> tuple[Path, ...]:
    return (absolute(folder), *absolute(folder).parents) if folder else ()


def _read_table(path: Path) -> dict[str, Any] | None:
    """Our table in a TOML file; None for a `pyproject.toml` that has none."""
    text = read_text(path).removeprefix("\ufeff")
    if path.name == "pyproject.toml" and "dsh-lsp" not in text:
        return None
    import tomllib

    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise DshError(f"{path} is not valid TOML: {error}") from error
    if path.name != "pyproject.toml":
        return table
    ours = tools.get("dsh-lsp") if isinstance(tools := table.get("tool"), dict) else None
    return ours if isinstance(ours, dict) else None
