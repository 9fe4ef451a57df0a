"""Building the extension, and running VS Code with it as a server for a browser."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.editors.driving import EDITORS, read, wait_until, write
from tests.programs import SCRIPTS, require

CALM_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.tips.enabled": False,
    "chat.disableAIFeatures": True,
    "workbench.reduceMotion": "on",
    "workbench.editor.enablePreview": False,
    "workbench.editor.useModal": "off",
    "workbench.activityBar.location": "hidden",
    "workbench.layoutControl.enabled": False,
    "window.commandCenter": False,
    "breadcrumbs.enabled": False,
    "editor.cursorBlinking": "solid",
    "editor.experimental.asyncTokenization": False,  # Saves starting a worker.
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "files.autoSave": "off",
    "git.enabled": False,
    "telemetry.telemetryLevel": "off",  # Built-in extensions do not heed `--disable-telemetry`.
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
}
# Tidying up between tests takes one key, which is much quicker than the command palette.
TIDY_UP = [
    "notifications.clearAll",
    "workbench.action.closePanel",
    "workbench.action.closeSidebar",
    "workbench.action.files.saveFiles",
    "workbench.action.closeAllGroups",
]
KEYS = [{"key": "f9", "command": "runCommands", "args": {"commands": TIDY_UP}}]


def _run(command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def extension_folder():
    """With its dependencies installed."""
    folder = EDITORS / "vscode"
    if not (folder / "node_modules").is_dir():
        _run([require("npm"), "ci"], cwd=folder)
    return folder


def build_extension():
    npm, folder = require("npm"), extension_folder()
    # pip reads 0 here as "no isolation", and so builds the wheel with the hatchling that is installed, offline.
    environment = os.environ | {"PATH": SCRIPTS + os.pathsep + os.environ["PATH"], "PIP_NO_BUILD_ISOLATION": "0"}
    _run([npm, "run", "package"], cwd=folder, env=environment)
    return folder / "dsh-lsp.vsix"


def _environment(home):
    """`home/bin` is the only folder on PATH where a server may turn up."""
    own_node = str(Path(require("code-server")).parent)  # Its extension host fails under an older Node.
    folders = [folder for folder in (own_node, *os.get_exec_path()) if not shutil.which("dsh-lsp", path=folder)]
    path = os.pathsep.join([str(home / "bin"), *folders])
    # Without VSCODE_CLI, it would ask a login shell for another PATH.
    vscode = {"HOME": str(home), "PATH": path, "LC_ALL": "C.UTF-8", "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}
    return vscode | {"PIP_NO_INDEX": "1"}


@contextmanager
def running_vscode(home: Path, extension: Path):
    """Gives the `host:port` that it listens on."""
    command = [require("code-server"), "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    write(home / "data/User/settings.json", json.dumps(CALM_SETTINGS))
    write(home / "data/User/keybindings.json", json.dumps(KEYS))
    _run([*command, "--install-extension", extension], env=_environment(home))
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none"]
    command += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    log = home / "log"
    with log.open("w") as output:
        process = subprocess.Popen(command, env=_environment(home), stdout=output, stderr=output, process_group=0)
    try:
        yield wait_until(lambda: re.search(r"listening on http://(127\.0\.0\.1:\d+)", read(log)), lambda: read(log))[1]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
