"""Whether an installation works: a row, by starting its Python as the plugin would, and a bundle, by its profile."""

import json
import subprocess
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from dsh_lsp.plugin import BUNDLE_NAME
from dsh_lsp.plugin.row import Row
from dsh_lsp.workspace.patch_file import read_patches, running_rows

_LONGEST_START_SECONDS = 30
_REINSTALL = "run `dsh-lsp plugin install` again"


def module_path(row: Row, folder: Path) -> Path:
    """`folder` is that of the patch file. DSH takes a path or a `file:` URL."""
    return folder / (url2pathname(urlsplit(row.module).path) if row.module.startswith("file:") else row.module)


def faults_of(row: Row, folder: Path) -> list[str]:
    faults = []
    if not module_path(row, folder).is_file():
        faults.append(f"its module, {row.module}, is missing; {_REINSTALL}")
    if not (python := row.config.get("python")):
        faults.append("its `config` names no `python`; a later patch with a `config` replaces the whole of the row's")
    elif fault := _fault_in_starting(str(python)):
        faults.append(f"its Python, {python}, {fault}; {_REINSTALL}")
    return faults


def has_bundle(profile: Path) -> bool:
    return (profile / "node_modules" / BUNDLE_NAME).is_dir()


def is_bundle_on(profile: Path, *patch_texts: str) -> bool:
    """The Plugins page has a switch for the bundle, which the profile's manifest keeps, and another for its row."""
    try:
        is_listed = BUNDLE_NAME in json.loads((profile / "package.json").read_bytes())["dsh"]["profile"]["bundles"]
    except (OSError, ValueError, LookupError, TypeError):
        return False
    row = {"id": BUNDLE_NAME, "name": BUNDLE_NAME}
    patches = [patch for text in patch_texts for patch in read_patches(text, "it")]
    return is_listed and row in running_rows([row], patches)


def _fault_in_starting(python: str) -> str | None:
    try:
        child = subprocess.run(
            [python, "-P", "-m", "dsh_lsp.plugin"],
            input=json.dumps({"ask": "greeting"}),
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
