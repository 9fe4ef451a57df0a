"""What the plugin adds to a call, and what the bundle costs. Each card is model-written, and new to that Python."""

import sys
from statistics import median

from benchmarks.checking import milliseconds
from benchmarks.report import Row
from dsh_lsp.plugin.bundle.__main__ import build
from tests.plugin.driver import ask, requests_for, unpacked
from tests.recorded import ACCEPTED, DRAFTS, PROMPTED, RICH, WITH_FORMULAS

_RUNS = 5
_BUNDLE_RUNS = 3
_DEFAULT_TIMEOUT_MS = 5000


def plugin(ours, folder):
    yield from _with_python(ours, folder)
    yield from _bundle(folder)


def _with_python(ours, folder):
    for work, paths, limit in (
        ("a typical card", PROMPTED + ACCEPTED, 0.1),
        ("a card with errors", DRAFTS, None),
        ("a card with formulas", WITH_FORMULAS, None),
    ):
        added, started = [], []
        for _ in range(_RUNS):
            added += _times(ask(requests_for(paths), python=sys.executable))
            started.append(milliseconds([ours, "check", PROMPTED[0]], folder))
        yield Row(f"The plugin, on {work}", "starting `check`", median(added), median(started), "ms", limit)


def _bundle(folder):
    tarball, requests = build(folder), requests_for(RICH)
    package = unpacked(tarball, folder / "bundle")
    pairs = [(ask(requests, bundle=package), ask(requests, python=sys.executable)) for _ in range(_BUNDLE_RUNS)]
    pyodide, cpython = zip(*pairs, strict=True)
    ours, theirs = ([median(times) for times in zip(*map(_times, runs), strict=True)] for runs in (pyodide, cpython))
    yield Row("The bundle, on the median rich card", "CPython", median(ours), median(theirs), "ms", 4)
    yield Row("The bundle, on the slowest rich card", "its timeout", max(ours), _DEFAULT_TIMEOUT_MS, "ms", 0.2)
    starts = (median(run["startMs"] for run in runs) for runs in (pyodide, cpython))
    yield Row("Starting the bundle, in the background", "CPython", *starts, "ms")
    yield Row("The bundle's size", "its limit", tarball.stat().st_size / 1e6, 15, "MB", 1)
    yield Row("The memory that it adds", "its limit", median(run["addedBytes"] for run in pyodide) / 1e6, 250, "MB", 1)


def _times(run):
    if run["warnings"]:
        sys.exit(run["warnings"][0])
    return [reply["ms"] for reply in run["replies"]]
