"""`dsh-lsp check`."""

import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from dsh_lsp.analysis.recognition import ONCE_IN_A_FILE
from dsh_lsp.cli.accept import accept_warnings, orphaned_entries
from dsh_lsp.cli.check_jobs import Plan, Report, do_job, plan_jobs
from dsh_lsp.cli.formats import OutputFormat, dumped, open_format
from dsh_lsp.cli.inputs import InputFile, Inputs
from dsh_lsp.cli.parallel import in_order
from dsh_lsp.cli.related_files import other_files, users_of
from dsh_lsp.cli.statistics import BY_FILE, Groups, statistics_json, statistics_text
from dsh_lsp.cli.tally import Kind, Tally
from dsh_lsp.cli.terminal import BAD_USAGE, FAILED, FINE, tell, write_json, write_source
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import code, count


def run(options: Namespace) -> int:
    if conflict := next(_conflicts(options), None):
        raise DshError(conflict)
    if not options.watch:
        return check_once(options, {})
    from dsh_lsp.cli.watch import watch_and_check

    return watch_and_check(options, check_once)


def _conflicts(options: Namespace) -> Iterator[str]:
    if options.unsafe_fixes and not (options.fix or options.diff):
        yield "--unsafe-fixes goes with --fix or --diff"
    if options.statistics and options.format not in ("full", "concise", "json"):
        yield "--statistics prints text, or JSON with --format json"
    if options.diff and (options.statistics or options.format != "full"):
        yield "--diff prints only a diff, so it does not go with --statistics or --format"
    if options.by is not None and not (options.statistics or options.format == "records"):
        yield "--by goes with --statistics or --format records"
    if options.by is not None and options.by != BY_FILE and not options.by.startswith("/"):
        yield f"--by takes `file`, or a JSON Pointer such as `/model`, not {code(options.by)}"
    if options.accept_warnings and (options.fix or options.diff or options.watch):
        yield "--accept-warnings does not go with --fix, --diff or --watch"


def _plan(options: Namespace) -> Plan:
    plan = Plan(options.fix or options.diff, options.unsafe_fixes, "findings", options.by)
    if options.diff or options.statistics:
        return plan._replace(output="diff" if options.diff else "statistics")
    return plan._replace(output="records") if options.format == "records" else plan


def check_once(options: Namespace, used: dict[Path, object]) -> int:
    """Runs one check, and returns its exit status. Each file that a card uses is noted in `used`, with its stamp."""
    plan, inputs = _plan(options), Inputs(options)
    format = "json" if plan.output == "records" else options.format
    try:
        if options.accept_warnings:
            accept_warnings(inputs)
            inputs.projects.forget_if_changed()
        sources = inputs.all()
    except DshError as error:
        open_format(format, sys.stdout).abort(error)
        raise
    # Fixed standard input goes to standard output, so the findings then go to standard error.
    pipes_source = plan.fix and any(source.path is None for source in sources)
    output = open_format(format, sys.stderr if pipes_source else sys.stdout, options.color)
    tally, groups = _check_all(sources, plan, inputs, output, used)

    if plan.output == "diff":
        tell(f"Would make {count(tally.fixed, 'fix', 'fixes')}, and leave {count(tally.total('error'), 'error')}.")
    elif plan.output == "statistics" and options.format == "json":
        write_json(dumped(statistics_json(tally, groups)) + "\n", output.stream)
    elif plan.output == "statistics":
        print(statistics_text(tally, groups), file=output.stream)
    elif plan.output == "findings":
        output.finish(inputs.failures)
        if output.is_for_people and (tally.files or not inputs.failed):
            tell(tally.summary())
    fails = tally.total("error") or (options.strict and tally.total("warning")) or (options.diff and tally.fixed)
    return BAD_USAGE if inputs.failed else FAILED if fails else FINE


def _check_all(
    sources: list[InputFile], plan: Plan, inputs: Inputs, output: OutputFormat, used: dict[Path, object]
) -> tuple[Tally, Groups]:
    """Prints what each job found as it comes, and keeps only the counts."""
    tally, groups, progress = Tally(), Groups(plan.by), _Progress(output)
    print_text = _text_printer(plan)
    told: set[tuple[str, str]] = set()
    without_payloads: set[str] = set()
    for report in _reports(sources, plan, inputs):
        progress.clear()
        for error in report.errors:
            inputs.fail(error)
        for unwritten in report.unwritten:
            print_text(*unwritten)
        output.write([found for found in report.diagnostics if _is_first_time(found, told)])
        if report.records:
            write_json("".join(dumped(record) + "\n" for record in report.records), output.stream)
        tally.add(report.tally)
        used |= report.used
        groups.add(report.groups)
        without_payloads.update(report.without_payloads)
        progress.show(tally)
    progress.clear()
    if plan.output == "findings":
        orphans = list(orphaned_entries(sources, without_payloads))
        output.write(orphans)
        tally.rules.count_payload([Kind(found.code, found.severity) for found in orphans])
    return tally, groups


def _reports(sources: list[InputFile], plan: Plan, inputs: Inputs) -> Iterator[Report]:
    """Yields the reports of the sources, and then of the used files that may have caused their errors.

    A card only says that such a file has errors. These extra files are never fixed.
    """
    suspects: list[Path] = []

    def check(files: list[InputFile], plan: Plan) -> Iterator[Report]:
        for report in in_order(partial(do_job, plan), plan_jobs(files, plan), inputs.options.jobs):
            suspects.extend(report.suspects)
            yield report

    yield from check(sources, plan)
    users = list(users_of(sources, inputs)) if inputs.options.with_users else []
    yield from check(users, plan._replace(fix=False))
    yield from check(list(other_files(dict.fromkeys(suspects), sources + users, inputs)), plan._replace(fix=False))


def _text_printer(plan: Plan) -> Callable[[str, str, str], None]:
    if plan.output != "diff":
        return lambda name, before, after: write_source(after)
    from dsh_lsp.cli.diff import DiffPrinter

    return DiffPrinter().print


def _is_first_time(found: Diagnostic, told: set[tuple[str, str]]) -> bool:
    """False for a repeat of a rule that is reported once per file, which each part of a long file finds again."""
    if not any(found.code == rule.code for rule in ONCE_IN_A_FILE):
        return True
    is_first = (found.file, found.code) not in told
    told.add((found.file, found.code))
    return is_first


class _Progress:
    """A line of progress on the terminal, shown once a run has lasted half a second."""

    def __init__(self, output: OutputFormat) -> None:
        # JSON on the terminal leaves its last line open, and this line would be written over it.
        has_room = sys.stderr.isatty() and (output.is_for_people or not output.stream.isatty())
        self.due = time.monotonic() + 0.5 if has_room else float("inf")
        self.width = 0

    def show(self, tally: Tally) -> None:
        if time.monotonic() >= self.due:
            line = f"{count(tally.payloads, 'payload')} checked, {count(tally.total('error'), 'error')}"
            sys.stdout.flush()
            print(line, end="\r", file=sys.stderr, flush=True)
            self.width = len(line)

    def clear(self) -> None:
        if self.width:
            print(" " * self.width, end="\r", file=sys.stderr, flush=True)
            self.width = 0
