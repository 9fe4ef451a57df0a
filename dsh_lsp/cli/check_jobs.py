"""The work of `check`, cut into jobs that another process can do."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from dsh_lsp.analysis.verdicts import record_results
from dsh_lsp.cli.crashes import crash_as_failure
from dsh_lsp.cli.inputs import InputFile
from dsh_lsp.cli.statistics import Groups, group_of
from dsh_lsp.cli.tally import Tally
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.edits.fix_all import count_fixable, fix_all
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.errors import DshError
from dsh_lsp.semantics.rules import INVALID_USE
from dsh_lsp.workspace.files import MAX_BYTES, stamp
from dsh_lsp.workspace.json_lines import Batch, batches, is_log
from dsh_lsp.workspace.neighbours import used_files
from dsh_lsp.workspace.writing import write_text

_FILES_PER_JOB = 25
_MAX_BYTES_TO_FIX = 8 * MAX_BYTES  # JSON Lines are streamed to be checked, but held whole to be fixed.


class Plan(NamedTuple):
    fix: bool
    unsafe: bool
    output: Literal["findings", "records", "statistics", "diff"]
    by: str | None = None


Part = Batch | DshError | str | None  # Some lines, a failure to read them, a whole text, or a file yet to be read.
Job = list[tuple[InputFile, Part]]


@dataclass
class Report:
    groups: Groups
    tally: Tally = field(default_factory=Tally)
    records: list[dict[str, Any]] = field(default_factory=list)
    without_payloads: list[str] = field(default_factory=list)  # The files that have accepted warnings, but no card.
    used: dict[Path, object] = field(default_factory=dict)  # The files that cards use, with their stamps.
    suspects: list[Path] = field(default_factory=list)  # The used files that may have caused a card's error.
    diagnostics: list[Diagnostic] = field(default_factory=list)
    errors: list[DshError] = field(default_factory=list)
    unwritten: list[tuple[str, str, str]] = field(default_factory=list)  # A name, its text, and the text with fixes.


def plan_jobs(inputs: list[InputFile], plan: Plan) -> Iterator[Job]:
    """Splits the inputs into jobs.

    The first file is a job of its own, because the workers wait until the first job is done.
    """
    job: Job = []
    for source in inputs:
        for part in _parts(source, plan):
            job.append((source, part))
            if part is not None or len(job) == _FILES_PER_JOB or source is inputs[0]:
                yield job
                job = []
    if job:
        yield job


def _parts(source: InputFile, plan: Plan) -> Iterator[Part]:
    try:
        with crash_as_failure(source.name):
            if source.is_streamed and (not plan.fix or (source.path and is_log(source.path))):
                yield from source.batches()
            else:
                yield None if source.path else _read_whole(source)  # A worker has no standard input.
    except DshError as error:
        yield error


def _read_whole(source: InputFile) -> str:
    return source.read(_MAX_BYTES_TO_FIX if source.form.is_by_line else MAX_BYTES)


def do_job(plan: Plan, job: Job) -> Report:
    report = Report(Groups(plan.by))
    for source, part in job:
        name = f"a run of lines from {source.name}:{part.first_line}" if isinstance(part, Batch) else source.name
        try:
            with crash_as_failure(name):
                for batch in _to_check(source, part, plan, report):
                    _check(source, batch, plan, report)
        except DshError as error:
            report.errors.append(error)
    return report


def _check(source: InputFile, batch: Batch, plan: Plan, report: Report) -> None:
    analysis, tally = source.analyse(batch.text, batch.form), report.tally
    tally.files += batch.first_line == 1
    used = used_files(analysis)
    report.used |= {path: stamp(path) for path in used}
    if plan.output == "statistics":
        report.groups.count(analysis, source.name, tally)
        return
    for record in analysis.records():
        tally.count_record(record)
    if plan.output == "records":
        for record, result in zip(analysis.records(), record_results(analysis, batch.first_line), strict=True):
            group = {"by": group_of(record, source.name, plan.by)} if plan.by else {}
            report.records.append({"file": source.name} | result.to_json() | group)
    elif plan.output == "findings":
        diagnostics = diagnostics_of(analysis, source.name, batch.first_line)
        report.diagnostics += diagnostics
        if any(found.code == INVALID_USE.code for found in diagnostics):
            report.suspects += [path for path, is_readable in used.items() if is_readable]
        if any(found.fix and found.fix.safe for found in diagnostics):
            tally.safe_fixes += count_fixable(analysis)  # One fix can uncover another, so this is a trial run.
        tally.unsafe_fixes += sum(not found.fix.safe for found in diagnostics if found.fix)
        if source.settings.accepted and not analysis.payloads:
            report.without_payloads.append(source.name)


def _to_check(source: InputFile, part: Part, plan: Plan, report: Report) -> Iterable[Batch]:
    if isinstance(part, DshError):
        raise part
    if isinstance(part, Batch):
        return [part]
    text = _read_whole(source) if part is None else part
    return _in_batches(source, _fix(source, text, plan, report) if plan.fix else text)


def _in_batches(source: InputFile, text: str) -> Iterator[Batch]:
    """Yields the text in batches, since the trees of a long JSON Lines file would not fit in memory together."""
    if not source.is_streamed:
        yield Batch(1, text, source.form)
        return
    for batch in batches(io.BytesIO(text.encode("utf-8", "backslashreplace")), source.name):
        if isinstance(batch, DshError):
            raise batch
        yield batch


def _fix(source: InputFile, text: str, plan: Plan, report: Report) -> str:
    """Applies the fixes, and returns the text whose findings are to be reported."""
    pieces, total = [], 0
    for batch in _in_batches(source, text):
        before = source.analyse(batch.text, batch.form)
        analysis, count = fix_all(before, before.of, unsafe=plan.unsafe)
        pieces.append(analysis.text)
        total += count
    fixed = "".join(pieces) if total else text
    if plan.output == "diff" or source.path is None:
        report.unwritten.append((source.name, text, fixed))
    elif total:
        try:
            write_text(source.path, fixed, within=source.boundary, was=text)
        except DshError as error:
            report.errors.append(error)
            return text
    report.tally.fixed += total
    return fixed
