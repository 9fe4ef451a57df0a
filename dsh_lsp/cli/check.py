"""`dsh-lsp check`."""

import sys
import time
from argparse import Namespace
from functools import partial

from dsh_lsp.cli.check_jobs import Plan, do_job, plan_jobs
from dsh_lsp.cli.formats import Format, dumped, open_format
from dsh_lsp.cli.inputs import Inputs
from dsh_lsp.cli.parallel import in_order
from dsh_lsp.cli.tally import Tally
from dsh_lsp.cli.terminal import BAD_USAGE, FAILED, FINE, tell, write_json, write_source
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import count


def run(options: Namespace) -> int:
    if options.unsafe_fixes and not (options.fix or options.diff):
        raise DshError("--unsafe-fixes goes with --fix or --diff")
    if options.statistics and options.format in ("github", "sarif"):
        raise DshError("--statistics prints text, or JSON with --format json")
    if options.diff and (options.statistics or options.format != "full"):
        raise DshError("--diff prints only a diff, so it does not go with --statistics or --format")
    if not options.watch:
        return check_once(options)
    from dsh_lsp.cli.watch import watch_and_check

    return watch_and_check(options, check_once)


def check_once(options: Namespace) -> int:
    inputs = Inputs(options)
    try:
        sources = inputs.all()
    except DshError as error:
        open_format(options.format, sys.stdout).abort(error)
        raise
    lists_findings = not (options.statistics or options.diff)
    plan = Plan(options.fix or options.diff, options.unsafe_fixes, not options.diff, lists_findings)
    # Fixed standard input goes to standard output, so the findings make way.
    pipes_source = plan.fix and any(source.path is None for source in sources)
    output = open_format(options.format, sys.stderr if pipes_source else sys.stdout, options.color)
    tally, progress = Tally(), _Progress(output)
    for report in in_order(partial(do_job, plan), plan_jobs(sources, plan), options.jobs):
        progress.clear()
        for error in report.errors:
            inputs.fail(error)
        for name, before, after in report.unwritten:
            if options.diff:
                from dsh_lsp.cli.diff import print_diff

                print_diff(name, before, after)
            else:
                write_source(after)
        output.write(report.diagnostics)
        tally.add(report.tally)
        progress.show(tally)
    progress.clear()

    if options.diff:
        tell(f"Would make {count(tally.fixed, 'fix', 'fixes')}, and leave {count(tally.total('error'), 'error')}.")
    elif options.statistics:
        if options.format == "json":
            write_json(dumped(tally.statistics()) + "\n", output.stream)
        else:
            print(tally.statistics_text(), file=output.stream)
    else:
        output.finish(inputs.failures)
        if output.is_for_people and (tally.files or not inputs.failed):
            tell(tally.summary())
    fails = tally.total("error") or (options.strict and tally.total("warning")) or (options.diff and tally.fixed)
    return BAD_USAGE if inputs.failed else FAILED if fails else FINE


class _Progress:
    """A line on the terminal, once a run has lasted long enough for someone to wonder."""

    def __init__(self, output: Format) -> None:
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
