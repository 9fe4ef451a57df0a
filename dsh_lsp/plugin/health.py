"""Whether an installed row works, found by starting its Python as the plugin would."""

import json
import subprocess
from pathlib import Path

from dsh_lsp.plugin.row import Row

_LONGEST_START_SECONDS = 30
_REINSTALL = "run `dsh-lsp plugin install` again"


def faults_of(row: Row, home: Path) -> list[str]:
    faults = []
    if not (home / row.module).is_file():
        faults.append(f"its module, {row.module}, is missing; {_REINSTALL}")
    if not (python := row.config.get("python")):
        faults.append("its `config` names no `python`; a later patch with a `config` replaces the whole of the row's")
    elif fault := _fault_in_starting(str(python)):
        faults.append(f"its Python, {python}, {fault}; {_REINSTALL}")
    return faults


def _fault_in_starting(python: str) -> str | None:
    try:
        child = subprocess.run(
            [python, "-P", "-m", "dsh_lsp.plugin"],
            input=json.dumps({"ask": "greeting", "config": {}}),
            cwd="/",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_LONGEST_START_SECONDS,
        )
    except FileNotFoundError:
        return "has moved or been removed"
    except (OSError, ValueError) as error:
        return f"cannot be started ({error})"
    except subprocess.TimeoutExpired:
        return f"did not answer in {_LONGEST_START_SECONDS} seconds"
    if '{"answer":' in child.stdout:
        return None
    last_words = (child.stderr.strip() or child.stdout.strip()).rpartition("\n")[2]
    return f"cannot run dsh-lsp ({last_words or 'it gave no answer'})"
