"""A command that makes JSON from each payload, and prints it, writes it to a file, or checks that file."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.cli.crashes import crash_as_failure
from dsh_lsp.cli.formats import open_format
from dsh_lsp.cli.inputs import InputFile, Inputs
from dsh_lsp.cli.terminal import BAD_USAGE, FAILED, FINE, tell, write_json
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import count
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.workspace.programs import is_current


class Product(NamedTuple):
    noun: str
    value: Callable[[Payload], object]  # What to make of a payload, or None if it gives nothing.
    laid_out: Callable[[Any], str]  # That value as the text of a file.
    # Gives a source's output file, and the folder that it must stay in.
    place: Callable[[InputFile, Path], tuple[Path, Path]]
    store: Callable[..., bool]  # A function of `workspace.outputs`.
    # Runs first, and may add errors, which are printed.
    prepared: Callable[[Payload], Payload] = lambda payload: payload


def make(product: Product, options: Namespace, inputs: Inputs, sources: list[InputFile], *, to_files: bool) -> int:
    if to_files and options.payload:
        raise DshError(f"--payload prints one {product.noun}, so it does not go with --write or --check")
    if options.force and (options.check or not to_files):
        raise DshError("--force replaces files, so it goes with --write and not with --check")
    maker = _Maker(product, options, inputs, sources)
    for source in sources:
        try:
            with crash_as_failure(source.name):
                if to_files:
                    maker.store(source)
                else:
                    maker.print(source)
        except DshError as error:
            inputs.fail(error)
    maker.output.finish()
    for line in maker.stale:
        tell(line)
    if to_files and maker.output.is_for_people:
        verb = "stale" if options.check else "written"
        tell(f"{count(maker.changed, product.noun)} {verb}, {maker.current:,} up to date.")
    if inputs.failures:
        return BAD_USAGE
    return FAILED if maker.has_errors or maker.stale else FINE


class _Maker:
    def __init__(self, product: Product, options: Namespace, inputs: Inputs, sources: list[InputFile]) -> None:
        self.product = product
        self.options = options
        self.inputs = inputs
        self.output = open_format(options.format, sys.stderr, options.color)
        self.source_paths = {os.path.realpath(source.path) for source in sources if source.path}
        self.owners: dict[str, str] = {}  # Maps the real path of each output file to the name of its source.
        self.has_errors = False
        self.changed = self.current = 0
        self.stale: list[str] = []

    def print(self, source: InputFile) -> None:
        """Prints the product of each payload. A file that can hold many gives one line for each."""
        for analysis in self._checked(source):
            is_alone = source.form.is_one_json and len(analysis.payloads) == 1
            for payload in analysis.payloads:
                if (value := self.product.value(payload)) is not None:
                    write_json(self.product.laid_out(value) if is_alone else json_text(value) + "\n", sys.stdout)
                elif self.options.payload and payload.compiles:
                    raise DshError(f"payload {self.options.payload} of {source.name} is {_instead_of_a_card(payload)}")

    def store(self, source: InputFile) -> None:
        if source.path is None or not source.form.is_one_json:
            raise DshError(f"{source.name} has no {self.product.noun} file: only a JSON file does")
        path, within = self.product.place(source, source.path)
        self._claim(path, source)
        payloads = [payload for analysis in self._checked(source) for payload in analysis.payloads]
        if len(payloads) > 1:
            raise DshError(f"{source.name} has no {self.product.noun} file: it holds {count(len(payloads), 'payload')}")
        (payload,) = payloads
        if (value := self.product.value(payload)) is None:
            return
        if not self.options.check:
            is_changed = self.product.store(path, value, within=within, source=source.path, force=self.options.force)
        elif is_changed := not is_current(path, value):
            self.stale.append(f"{path} is {'stale' if os.path.lexists(path) else 'missing'}")
        self.changed += is_changed
        self.current += not is_changed

    def _claim(self, path: Path, source: InputFile) -> None:
        real = os.path.realpath(path)
        if real in self.source_paths:
            raise DshError(f"cannot write {path}: that would overwrite {Path(real).name}")
        if (owner := self.owners.setdefault(real, source.name)) != source.name:
            raise DshError(f"{owner} and {source.name} would both {self.options.command} to {path}")

    def _checked(self, source: InputFile) -> Iterator[Analysis]:
        """Yields the source's analyses and prints their findings. Raises if none of them has a payload."""
        has_payload = False
        for checked, first_line in self._analyses(source):
            analysis = checked.only(list(map(self.product.prepared, checked.payloads)))
            self.output.write(diagnostics_of(analysis, source.name, first_line))
            self.has_errors |= not all(payload.compiles for payload in analysis.payloads)
            has_payload |= bool(analysis.payloads)
            yield analysis
        if not has_payload:
            raise DshError(f"{source.name} holds no payload to {self.options.command}")

    def _analyses(self, source: InputFile) -> Iterator[tuple[Analysis, int]]:
        if self.options.payload:
            analysis, _, first_line = source.nth_payload(self.options.payload)
            yield analysis, first_line
            return
        for batch in source.batches():
            if isinstance(batch, DshError):
                self.inputs.fail(batch)
            else:
                yield source.analyse(batch.text, batch.form), batch.first_line


def _instead_of_a_card(payload: Payload) -> str:
    if payload.request.is_shared_file:
        return "a file of shared names, not a card"
    return "a template" if payload.is_template else "a node, not a whole card"
