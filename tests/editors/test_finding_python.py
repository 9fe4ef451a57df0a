"""How the VS Code extension finds Pythons on Windows, with shell scripts standing in for its programs."""

import json
import subprocess
import sys

import pytest

from tests.editors.code_server import extension_folder
from tests.editors.driving import write
from tests.programs import require

pytestmark = pytest.mark.xdist_group("vscode")  # Only one test at a time may install the extension's dependencies.

LIST_PYTHONS = """
const found = [];
for await (const python of (await import("./pythons.mjs")).findPythons([], process.cwd())) found.push(python);
console.log(JSON.stringify(found));
"""


def test_a_batch_shim_gives_way_to_the_python_behind_it(tmp_path):
    node, source = require("node"), extension_folder()
    options = ["--bundle", "--platform=node", "--format=esm", '--define:process.platform="win32"']
    build = [source / "node_modules/.bin/esbuild", source / "src/pythons.ts", f"--outfile={tmp_path}/pythons.mjs"]
    subprocess.run([*build, *options], check=True, capture_output=True)
    shims = tmp_path / "用户 name" / "shims"
    write(shims / "python.exe", "#!/bin/sh\nexit 49\n").chmod(0o755)  # The stub that advertises the Store.
    for name in ("python.bat", "python3.bat"):
        write(shims / name, f'#!/bin/sh\necho "Active code page: 1250"\nexec "{sys.executable}" "$@"\n').chmod(0o755)

    command = [node, "--input-type=module", "-e", LIST_PYTHONS]
    listed = subprocess.run(command, cwd=tmp_path, env={"PATH": str(shims)}, check=True, capture_output=True)
    assert json.loads(listed.stdout) == [sys.executable]
