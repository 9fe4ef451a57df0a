"""The work of `check`, cut into jobs that another process can do."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.cli.inputs import Input
from dsh_lsp.cli.tally import Tally
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.edits.fix_all import fix_all
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.files import MAX_BYTES, write_text
from dsh_lsp.workspace.json_lines import Batch, is_compressed

_FILES_PER_JOB = 25
_MAX_BYTES_TO_FIX = 8 * MAX_BYTES  # JSON Lines are streamed to be checked, but held whole to be fixed.


class Plan(NamedTuple):
    fix: bool
    unsafe: bool
    write: bool
    locate: bool  # Statistics need no positions.


Job = list[tuple[Input, Batch | DshError | None]]  # Without a batch, the whole file.


@dataclass
class Report:
    tally: Tally = field(default_factory=Tally)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    errors: list[DshError] = field(default_factory=list)
    unwritten: list[tuple[str, str, str]] = field(default_factory=list)  # A name, its text, and the text with fixes.


def plan_jobs(inputs: list[Input], plan: Plan) -> Iterator[Job]:
    job: Job = []
    for source in inputs:
        parts = _parts(source, plan)
        for part in parts:
            job.append((source, part))
            if part is not None or len(job) == _FILES_PER_JOB:
                yield job
                job = []
    if job:
        yield job


def _parts(source: Input, plan: Plan) -> Iterator[Batch | DshError | None]:
    try:
        if source.form == "lines" and not (plan.fix and not _is_log(source)):
            yield from source.batches()
        else:
            yield None if source.path else Batch(1, source.read(), source.form)
    except DshError as error:
        yield error


def _is_log(source: Input) -> bool:
    if source.path is None:
        return False
    first = next(source.batches(), None)
    return is_compressed(source.path) or (isinstance(first, Batch) and first.form == "log")


def do_job(plan: Plan, job: Job) -> Report:
    report = Report()
    for source, part in job:
        try:
            if isinstance(part, DshError):
                raise part
            limit = _MAX_BYTES_TO_FIX if source.form == "lines" else MAX_BYTES
            batch = part or Batch(1, source.read(limit), source.form)
        except DshError as error:
            report.errors.append(error)
            continue
        analysis = source.analyse(batch.text, batch.form)
        if plan.fix and (part is None or source.path is None):
            analysis = _fix(source, analysis, plan, report)
        report.tally.record(analysis)
        if plan.locate:
            report.diagnostics += diagnostics_of(analysis, source.name, batch.first_line)
    return report


def _fix(source: Input, analysis: Analysis, plan: Plan, report: Report) -> Analysis:
    fixed, count = fix_all(analysis, source.analyse, unsafe=plan.unsafe)
    if not (plan.write and source.path):
        report.unwritten.append((source.name, analysis.text, fixed.text))
    elif count:
        try:
            write_text(source.path, fixed.text, within=source.boundary)
        except DshError as error:
            report.errors.append(error)
            return analysis
    report.tally.fixed += count
    return fixed
