"""The files that `check` takes besides those that it was given, because `use` ties them together."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dsh_lsp.cli.inputs import InputFile, Inputs
from dsh_lsp.compiler.request import holds_only_names
from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.files import real_path
from dsh_lsp.workspace.neighbours import top_folder, used_files
from dsh_lsp.workspace.programs import read_json
from dsh_lsp.workspace.users import possible_users


def users_of(sources: list[InputFile], inputs: Inputs) -> Iterator[InputFile]:
    """The other cards that use a shared file among the sources. One of those may have just been renamed, so the
    cards that use a missing file count too."""
    shared = {s.path: s for s in sources if s.path and s.formulas and holds_only_names(read_json(s.path))}
    tops = [top_folder(path, source.project, Path(), source.tree) for path, source in shared.items()]
    here = [Path()] if any(top.is_relative_to(Path.cwd()) for top in tops) else []
    changed = set(map(real_path, shared))
    for user in other_files(possible_users([*tops, *here], inputs.projects), sources, inputs):
        with suppress(DshError):  # A file that cannot be read uses nothing.
            used = {file for analysis, _ in replace(user, is_linted=False).analyses() for file in used_files(analysis)}
            if any(real_path(file) in changed or not os.path.lexists(file) for file in used):
                yield user


def other_files(paths: Iterable[Path], sources: list[InputFile], inputs: Inputs) -> Iterator[InputFile]:
    """An input for each of these absolute paths that is not yet among the sources."""
    seen: set[Path] | None = None
    for path in paths:
        seen = {real_path(source.path) for source in sources if source.path} if seen is None else seen
        if (real := real_path(path)) not in seen:
            seen.add(real)
            yield inputs.one(_as_a_user_names_it(path))


def _as_a_user_names_it(path: Path) -> str:
    try:
        return os.path.relpath(path)
    except ValueError:  # It is on another drive of Windows.
        return str(path)
