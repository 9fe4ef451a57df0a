"""What the plugin adds to a call, beside starting `dsh-lsp check`. Each card is model-written, and new to the child."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks.checking import milliseconds
from benchmarks.report import Row
from tests.recorded import ACCEPTED, DRAFTS, PROMPTED, WITH_FORMULAS

_RUNS = 5


def plugin(ours, folder):
    for work, paths, limit in (
        ("a typical card", PROMPTED + ACCEPTED, 0.1),
        ("a card with errors", DRAFTS, None),
        ("a card with formulas", WITH_FORMULAS, None),
    ):
        calls = [_arguments(path) for path in paths]
        added, started = [], []
        for _ in range(_RUNS):
            added += _times(calls)
            started.append(milliseconds([ours, "check", PROMPTED[0]], folder))
        yield Row(f"The plugin, on {work}", "starting `check`", median(added), median(started), "ms", limit)


def _arguments(path):
    text = path.read_text(encoding="utf-8")
    try:
        value = json.loads(text)
    except ValueError:
        return {"source": text}
    return value if value.keys() & {"spec", "source"} else {"spec": value}


def _times(calls):
    command = ["node", Path(__file__).with_suffix(".mjs")]
    request = json.dumps({"python": sys.executable, "calls": calls})
    return json.loads(subprocess.run(command, input=request, text=True, check=True, stdout=subprocess.PIPE).stdout)
