"""Installs the peers, runs the benchmarks and prints a table. The exit status is 1 if a limit is missed."""

import argparse
import compileall
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

import dsh_lsp
from benchmarks import checking, editing, hostile, memory, plugin
from benchmarks.report import HEADER

HERE = Path(__file__).parent
PEER_VENV = HERE / ".venv"
SUITES = ("editing", "queue", "memory", "files", "streams", "hostile", "plugin")


def install_peers():
    if not (npm := shutil.which("npm")):
        sys.exit("the peers need Node.js and npm")
    if not (HERE / "node_modules").exists():
        subprocess.run([npm, "ci", "--silent"], cwd=HERE, check=True)
    scripts = sysconfig.get_path("scripts", "venv", {"base": str(PEER_VENV)})
    if not shutil.which("check-jsonschema", path=scripts):
        venv.create(PEER_VENV, with_pip=True)
        subprocess.run([shutil.which("pip", path=scripts), "install", "-q", "check-jsonschema"], check=True)
    path = os.pathsep.join([str(HERE / "node_modules" / ".bin"), scripts])
    return [shutil.which(name, path=path) for name in ("vscode-json-language-server", "ajv", "check-jsonschema")]


def rows(suites, folder):
    json_server, ajv, check_jsonschema = install_peers()
    ours, schema = shutil.which("dsh-lsp", path=sysconfig.get_path("scripts")), folder / "schema.json"
    compileall.compile_dir(Path(dsh_lsp.__file__).parent, quiet=1)  # As pip does, except in editable mode.
    schema.write_bytes(subprocess.run([ours, "schema"], check=True, capture_output=True).stdout)
    validators = {
        "ajv-cli": lambda names: [ajv, "-s", schema, *(part for name in names for part in ("-d", name))],
        "check-jsonschema": lambda names: [check_jsonschema, "--schemafile", schema, *names],
    }
    runs = {
        "editing": editing.latency([ours, "server"], [json_server, "--stdio"], schema),
        "queue": editing.queued_edits([ours, "server"]),
        "memory": memory.memory([ours, "server"]),
        "files": checking.files(ours, validators, folder),
        "streams": checking.streams(ours, folder),
        "plugin": plugin.plugin(ours, folder),
        "hostile": hostile.hostile(ours, folder),
    }
    for suite in suites:
        yield from runs[suite]


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", action="append", choices=SUITES, help="run this suite alone; may be repeated")
    suites, missed = parser.parse_args().only or SUITES, False
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n\n{HEADER}")
    with TemporaryDirectory() as folder:
        for row in rows(suites, Path(folder)):
            print(row, flush=True)
            missed |= row.is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
