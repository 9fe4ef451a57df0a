"""Installs the peers, runs the benchmarks and prints a table. The exit status is 1 if a limit is missed."""

import argparse
import compileall
import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import dsh_lsp
from benchmarks import cards, checking, editing, formulas, hostile, memory, plugin, queued, schedule, tables
from benchmarks.report import HEADER

HERE = Path(__file__).parent
PEER_VENV = HERE / ".venv"


def install_peers():
    if not (npm := shutil.which("npm")):
        sys.exit("the peers need Node.js and npm")
    packages = json.loads((HERE / "package.json").read_bytes())["dependencies"]
    if not all((HERE / "node_modules" / name).exists() for name in packages):
        subprocess.run([npm, "ci", "--silent"], cwd=HERE, check=True)
    scripts = sysconfig.get_path("scripts", "venv", {"base": str(PEER_VENV)})
    if not shutil.which("check-jsonschema", path=scripts):
        venv.create(PEER_VENV, with_pip=True)
        subprocess.run([shutil.which("pip", path=scripts), "install", "-q", "check-jsonschema"], check=True)
    path = os.pathsep.join([str(HERE / "node_modules" / ".bin"), scripts])
    return [shutil.which(name, path=path) for name in ("vscode-json-language-server", "ajv", "check-jsonschema")]


def benchmarks(folder):
    """By name. Each is a generator of rows, so nothing runs until it is read."""
    json_server, ajv, check_jsonschema = install_peers()
    ours = shutil.which("dsh-lsp", path=sysconfig.get_path("scripts"))
    schema, formula_schema = folder / "schema.json", folder / "formula-schema.json"
    for path, flags in ((schema, []), (formula_schema, ["--formulas"])):
        path.write_bytes(subprocess.run([ours, "schema", *flags], check=True, capture_output=True).stdout)
    validators = {
        "ajv-cli": lambda names: [ajv, "-s", schema, *(part for name in names for part in ("-d", name))],
        "check-jsonschema": lambda names: [check_jsonschema, "--schemafile", schema, *names],
    }
    server = [ours, "server"]

    def servers(schema):
        return [partial(editing.start, command, schema) for command in (server, [json_server, "--stdio"])]

    return {
        **{
            f"editing/{size}kb/{work.__name__}": work(servers(schema), f"{size} KB", cards.laid_out(card))
            for size, card in ((3, cards.small(1)), (120, cards.large(1)))
            for work in (editing.keystroke, editing.clean, editing.broken, editing.completion, editing.start_up)
        },
        "formulas/figure": formulas.figure(servers(formula_schema)),
        "formulas/named": formulas.named(servers(formula_schema)),
        "formulas/mortgage": formulas.mortgage(servers(formula_schema)),
        "formulas/rich": formulas.rich(servers(formula_schema)),
        "formulas/table": tables.table(servers(formula_schema), folder / "skill"),
        "formulas/schedule": schedule.schedule(),
        "queue/lines": queued.lines(server),
        "queue/fences": queued.fences(server),
        "memory/many_edits": memory.many_edits(server),
        "memory/long_string": memory.long_string(server),
        "files/one": checking.files(ours, validators, folder, count=1, runs=15, limit=1.1),
        "files/thousand": checking.files(ours, validators, folder, count=1000, runs=5, limit=1.7),
        "streams": checking.streams(ours, folder),
        "hostile": hostile.hostile(ours, folder),
        "plugin": plugin.plugin(ours, folder),
    }


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", action="append", default=[], metavar="TEXT", help="run those with this in their name")
    parser.add_argument("--list", action="store_true", help="print the names, and run nothing")
    options, missed = parser.parse_args(), False
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Libraries that uv installed would be compiled at every start.
    with TemporaryDirectory() as folder:
        every = benchmarks(Path(folder))
        if unknown := [text for text in options.only if not any(text in name for name in every)]:
            parser.error(f"no benchmark has {unknown[0]} in its name; see --list")
        chosen = [name for name in every if any(text in name for text in options.only or [""])]
        if options.list:
            print(*chosen, sep="\n")
            return 0
        compileall.compile_dir(Path(dsh_lsp.__file__).parent, quiet=1)  # As pip does, except in editable mode.
        print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n\n{HEADER}")
        for row in (row for name in chosen for row in every[name]):
            print(row, flush=True)
            missed |= row.is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
