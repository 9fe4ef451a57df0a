"""From a command's paths and flags to its inputs, each with its settings."""

import glob
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dsh_lsp.analysis.analysis import Analysis, analyse
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.cli.arguments import SETTING_FLAGS
from dsh_lsp.cli.terminal import complain, tell
from dsh_lsp.compiler.request import Neighbours
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import code, count, printable
from dsh_lsp.sources.forms import CARD_FILE, Form, form_of, has_formulas, is_compressed
from dsh_lsp.workspace.discovery import conversations, is_ours, search
from dsh_lsp.workspace.files import MAX_BYTES, probe_media, read_stream, read_text
from dsh_lsp.workspace.json_lines import Batch, batches, read_batches
from dsh_lsp.workspace.neighbours import neighbours_of
from dsh_lsp.workspace.project import Project, Projects, absolute


@dataclass(frozen=True)
class InputFile:
    name: str
    path: Path | None  # None for standard input.
    project: Project
    settings: Settings
    tool: str | None
    formulas: bool
    tree: Path  # The folder that the user named, or the folder of the file that they named.
    is_named: bool
    is_linted: bool = True  # A file that is only searched, for what it holds or uses, needs no warnings.

    @property
    def form(self) -> Form:
        return form_of(self.name)

    @property
    def is_streamed(self) -> bool:
        """Whether it is read in batches. Stale accepted warnings can only be found in a file that is read whole."""
        return self.form.is_by_line and (is_compressed(self.name) or not self.settings.accepted)

    @property
    def boundary(self) -> Path:
        """The folder that writes must stay in, even through a link."""
        root = self.project.root
        return root if root and absolute(self.tree).is_relative_to(root) else self.tree

    @property
    def neighbours(self) -> Neighbours | None:
        """The files that this input may use.

        Standard input lies where `--stdin-filename` says, or else in the current folder.
        """
        may_have_formulas = self.formulas or self.form is not CARD_FILE  # Markdown may have a `dshx` fence.
        return neighbours_of(Path(self.name), self.project, Path(), self.tree) if may_have_formulas else None

    def read(self, limit: int = MAX_BYTES) -> str:
        if is_compressed(self.name):
            raise DshError(f"{self.name} is compressed; unpack it first")
        return read_text(self.path, limit) if self.path else read_stream(sys.stdin.buffer, self.name, limit)

    def batches(self) -> Iterator[Batch | DshError]:
        """Lines a run at a time, and any other form whole."""
        if not self.is_streamed:
            return iter([Batch(1, self.read(), self.form)])
        return read_batches(self.path) if self.path else batches(sys.stdin.buffer, self.name)

    def analyses(self) -> Iterator[tuple[Analysis, int]]:
        """Yields each batch's analysis with the line at which it starts. Raises at a line that cannot be read."""
        for batch in self.batches():
            if isinstance(batch, DshError):
                raise batch
            yield self.analyse(batch.text, batch.form), batch.first_line

    def nth_payload(self, choice: int | str | None) -> tuple[Analysis, Payload, int]:
        """An analysis that has only the chosen payload, the payload, and the line at which its text starts.

        The choice is a number from 1, or the id of a call in a log. Without one, the payload must be the only one.
        """
        seen, found = 0, None
        for analysis, first_line in self.analyses():
            for payload in analysis.payloads:
                seen += 1
                found = analysis.only([payload]), payload, first_line
                if choice is not None and choice in (seen, payload.call_id):
                    return found
        if found is None:
            raise DshError(f"{self.name} holds no payload")
        if choice is None and seen == 1:
            return found
        raise _no_such_payload(self.name, seen, choice)

    def analyse(self, text: str, form: Form | None = None, *, previous: Analysis | None = None) -> Analysis:
        is_declared_ours = not (self.is_named and self.path) or is_ours(self.path, self.project)
        return analyse(
            text,
            self.settings,
            form or self.form,
            self.tool,
            probe_media,
            formulas=self.formulas,
            is_declared_ours=is_declared_ours,
            neighbours=self.neighbours,
            is_linted=self.is_linted,
            previous=previous,
        )


def payload_number(payloads: Sequence[Payload], choice: int | str, name: str) -> int:
    """The number, from 1, of the payload that `--payload` picks in the file of this name."""
    for number, payload in enumerate(payloads, 1):
        if choice in (number, payload.call_id):
            return number
    raise _no_such_payload(name, len(payloads), choice)


def _no_such_payload(name: str, held: int, choice: int | str | None) -> DshError:
    payloads = count(held, "payload")
    if choice is None:
        return DshError(f"{name} holds {payloads}, so pick one with --payload N")
    if isinstance(choice, int):
        return DshError(f"{name} holds {payloads}, so there is no payload {choice}")
    return DshError(f"{name} has no call {code(choice)}; --payload takes a number from 1, or the id of a call in a log")


def _with_home(name: str) -> str:
    """Expands the `~` of `~/.dsh`, which the shells of Windows leave to the program."""
    return name if os.path.lexists(name) else os.path.expanduser(name)  # noqa: PTH111 (the other raises on `~nobody`)


def is_folder(name: str) -> bool:
    return name != "-" and os.path.isdir(name)  # noqa: PTH112 (it never raises)


def expanded(name: str) -> list[str]:
    """Expands wildcards, which the shells of Windows leave to the program.

    A name that matches nothing is kept, to be reported.
    """
    name = _with_home(name)
    if os.path.lexists(name) or glob.escape(name) == name:
        return [name]
    return sorted(glob.glob(name, recursive=True)) or [name]  # noqa: PTH207 (it takes absolute patterns)


class Inputs:
    def __init__(self, options: Namespace) -> None:
        flags = {key: getattr(options, key.replace("-", "_"), None) for key in SETTING_FLAGS}
        overrides = {key: value for key, value in flags.items() if value is not None}
        self.options = options
        self.projects = Projects(overrides, "the command line", options.config)
        self.failures: list[DshError] = []
        self._told: set[str] = set()

    @property
    def failed(self) -> bool:
        return bool(self.failures)

    def fail(self, error: DshError) -> None:
        """Reports a bad path. It does not stop the run, but it decides the exit status."""
        complain(error)
        self.failures.append(error)

    def all(self) -> list[InputFile]:
        """Returns every input. The list is empty only if `--force-exclude` leaves nothing."""
        given: list[str] = self.options.paths or ["."]
        names = [name for pattern in given for name in expanded(pattern) if not self._is_forced_out(name)]
        # The keys are absolute paths as text, which is far quicker to make than a `Path`.
        found: dict[str, InputFile] = {}
        for name in names:
            if not is_folder(name):
                found.setdefault(os.path.abspath(name), self.one(name))  # noqa: PTH100
                continue
            for path in search(Path(name), self.projects):
                if isinstance(path, DshError):
                    self.fail(path)
                else:
                    source = self._input(str(path), path, Path(name), is_named=False)
                    found.setdefault(os.path.abspath(path), source)  # noqa: PTH100
        if names and not found:
            looked = (
                "looked for *.dsh.json(l), *.dshx.json(l), session logs and `include`, less `exclude` and .gitignore"
            )
            raise DshError(f"no files found in {', '.join(given)}: {looked}")
        return list(found.values())

    def _is_forced_out(self, name: str) -> bool:
        if not self.options.force_exclude or name == "-":
            return False
        path = absolute(Path(name))
        return self.projects.for_folder(path.parent).excludes(path, is_folder=is_folder(name))

    def one(self, name: str) -> InputFile:
        if not name:  # A shell variable that is not set gives an empty name.
            raise DshError("a path is empty")
        if name != "-":
            name = _with_home(name)
            return self._input(name, path := Path(name), path.parent, is_named=True)
        name = getattr(self.options, "stdin_filename", None) or "<stdin>"
        return self._input(name, None, Path(name).parent, is_named=True)

    def file_or_conversation(self, name: str, choice: int | str | None) -> InputFile:
        """Returns the named input.

        A folder stands for its latest conversation that has a payload, or that has the chosen call.
        """
        if not is_folder(_with_home(name)):
            return self.one(name)
        call_id = choice if isinstance(choice, str) else None
        for log in conversations(Path(_with_home(name))):
            source = self.one(str(log))
            analyses = replace(source, is_linted=False).analyses()
            payloads = (payload for analysis, _ in analyses for payload in analysis.payloads)
            try:
                if any(call_id in (None, payload.call_id) for payload in payloads):
                    tell(f"Showing {printable(source.name)}")
                    return source
            except DshError as error:  # One damaged log does not hide the others.
                tell(f"warning: {error}")
        if call_id:
            raise DshError(f"no conversation in {name} has the call {code(call_id)}")
        raise DshError(f"{name} is a folder, and no conversation in it has a card; name a file, or the home of DSH")

    def _input(self, name: str, path: Path | None, tree: Path, *, is_named: bool) -> InputFile:
        place = path or Path(name)
        project = self.projects.for_folder(place.parent)
        for note in project.notes:
            if note not in self._told:
                tell(f"warning: {note}")
                self._told.add(note)
        tool = getattr(self.options, "tool", None)
        formulas = getattr(self.options, "formulas", False) or has_formulas(name)
        settings = project.settings_for(place)
        if today := getattr(self.options, "today", None):
            settings = replace(settings, today=today)
        return InputFile(name, path, project, settings, tool, formulas, tree, is_named)
