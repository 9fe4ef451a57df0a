"""`dsh-lsp compile`."""

import os
from argparse import Namespace
from functools import partial
from pathlib import Path

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.cli.inputs import InputFile, Inputs
from dsh_lsp.cli.products import Product, make
from dsh_lsp.cli.terminal import tell
from dsh_lsp.compiler.program import Program
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import count
from dsh_lsp.workspace.outputs import store_program
from dsh_lsp.workspace.programs import program_path, program_text
from dsh_lsp.workspace.project import absolute


def run(options: Namespace) -> int:
    inputs = Inputs(options)
    found = inputs.all()
    sources = [source for source in found if source.is_named or source.form.is_one_json]
    to_files = bool(options.write or options.out_dir or options.check)
    if found and not sources:
        raise DshError("no files found: only *.dsh.json and *.dshx.json files have a program file")
    if not to_files and len(sources) > 1:
        raise DshError(f"{count(len(sources), 'file')} found: add --write, --out-dir DIR or --check, or name one file")
    program = Product(
        "program",
        value=_program_of if to_files else _program_to_print,
        laid_out=program_text,
        place=partial(_place, options.out_dir, _common_trees(sources)),
        store=store_program,
    )
    return make(program, options, inputs, sources, to_files=to_files)


def _program_of(payload: Payload) -> Program | None:
    return payload.program


def _program_to_print(payload: Payload) -> Program | None:
    if payload.request.is_shared_file and payload.compiles:
        tell("A file of shared names has no program of its own: the cards that use it take them into theirs.")
    return payload.program


def _common_trees(sources: list[InputFile]) -> dict[str, Path]:
    """The folder that the given paths have in common, for each drive of Windows."""
    trees = {absolute(source.tree) for source in sources}
    drives = {tree.drive for tree in trees}
    return {drive: Path(os.path.commonpath([tree for tree in trees if tree.drive == drive])) for drive in drives}


def _place(out_dir: Path | None, trees: dict[str, Path], source: InputFile, path: Path) -> tuple[Path, Path]:
    project = source.project
    if out_dir:
        return program_path(path, trees[absolute(source.tree).drive], out_dir), out_dir
    if project.out_dir and project.root:
        return program_path(path, project.root, project.root / project.out_dir), project.root
    return program_path(path), source.boundary
