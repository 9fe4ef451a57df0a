"""`dsh-lsp compile`."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from dsh_lsp.cli.formats import open_format
from dsh_lsp.cli.inputs import Input, Inputs
from dsh_lsp.cli.terminal import BAD_USAGE, FAILED, FINE, tell, write_json
from dsh_lsp.compiler.program import Program
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import count
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.workspace.programs import is_current, program_path, program_text
from dsh_lsp.workspace.project import absolute
from dsh_lsp.workspace.writing import write_output


def run(options: Namespace) -> int:
    inputs = Inputs(options)
    found = inputs.all()
    sources = [source for source in found if source.is_named or source.form == "json"]
    to_files = options.write or options.out_dir or options.check
    if found and not sources:
        raise DshError("no files found: only *.dsh.json files have a program file")
    if not to_files and len(sources) > 1:
        raise DshError(f"{count(len(sources), 'file')} found: add --write, --out-dir DIR or --check, or name one file")
    store = _Store(options, sources)
    output, failed = open_format(options.format, sys.stderr, options.color), False
    for source in sources:
        try:
            target = store.target(source) if to_files else None
            payloads = 0
            for batch in source.batches():
                if isinstance(batch, DshError):
                    inputs.fail(batch)
                    continue
                analysis = source.analyse(batch.text, batch.form)
                output.write(diagnostics_of(analysis, source.name, batch.first_line))
                payloads += len(analysis.payloads)
                failed |= not all(payload.compiles for payload in analysis.payloads)
                for program in (payload.program for payload in analysis.payloads if payload.program is not None):
                    store.keep(program, source, *target) if target else _print(program, source)
            if not payloads:
                raise DshError(f"{source.name} holds no payload to compile")
        except DshError as error:
            inputs.fail(error)
    output.finish()
    for line in store.stale:
        tell(line)
    if to_files and output.is_for_people:
        verb = "stale" if options.check else "written"
        tell(f"{count(store.changed, 'program')} {verb}, {store.current:,} up to date.")
    return BAD_USAGE if inputs.failed else FAILED if failed or (options.check and store.changed) else FINE


def _print(program: Program, source: Input) -> None:
    """A file that can hold many payloads gives a line for each."""
    write_json(program_text(program) if source.form == "json" else json_text(program) + "\n", sys.stdout)


class _Store:
    def __init__(self, options: Namespace, sources: list[Input]) -> None:
        self.out_dir: Path | None = options.out_dir
        self.only_checks: bool = options.check
        self.trees = {absolute(source.tree) for source in sources}
        self.owners: dict[Path, str] = {}
        self.changed = self.current = 0
        self.stale: list[str] = []

    def target(self, source: Input) -> tuple[Path, Path]:
        """The program's path, and the folder that it must not leave."""
        if source.path is None or source.form != "json":
            raise DshError(f"{source.name} has no program file: only a JSON file does")
        project = source.project
        if self.out_dir:
            tree = Path(os.path.commonpath([tree for tree in self.trees if tree.drive == absolute(source.tree).drive]))
            path, within = program_path(source.path, tree, self.out_dir), self.out_dir
        elif project.out_dir and project.root:
            path, within = program_path(source.path, project.root, project.root / project.out_dir), project.root
        else:
            path, within = program_path(source.path), source.boundary
        if (owner := self.owners.setdefault(absolute(path), source.name)) != source.name:
            raise DshError(f"{owner} and {source.name} would both compile to {path}")
        return path, within

    def keep(self, program: Program, source: Input, path: Path, within: Path) -> None:
        if is_current(path, program):
            self.current += 1
            return
        if self.only_checks:
            self.stale.append(f"{path} is {'stale' if os.path.lexists(path) else 'missing'}")
        else:
            write_output(path, program_text(program), within=within, source=source.path)
        self.changed += 1
