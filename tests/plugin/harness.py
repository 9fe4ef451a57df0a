"""The real DSH, headless or with its web UI, against a scripted model on loopback. It talks to nothing else."""

import io
import json
import os
import re
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path
from queue import Queue

import psutil
import yaml
import zstandard

from tests.plugin.scripted_model import ScriptedModel
from tests.programs import DSH_LSP

PATIENCE = 120  # Seconds. It only keeps a hang from lasting for ever.
_HERE = Path(__file__).parent
CARD_PLUGIN = {"insert": [{"id": "backstage", "name": str(_HERE / "stand_ins" / "backstage.mjs")}]}
_ROWS_THAT_CALL_OUT = (
    *("session-telemetry-otel", "session-log-deepseek", "plugin-package-inventory-deepseek", "session-title-llm"),
    *("llm-deepseek-account", "tool-web", "web-search-deepseek", "web-deepseek-api", "web-fetch-http"),
)
_WEB_ROWS_THAT_CALL_OUT = ("deepseek-account", "account-controller", "ui-settings-account", "office-to-pdf")
_INHERITED = ("PATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR")


class Dsh:
    """One home and one working folder, in which DSH can be run several times."""

    def __init__(self, command, folder):
        self.command, self.home, self.project = command, folder / "DSH 家", folder / "project"
        self.home.mkdir()
        self.project.mkdir()
        self.variables = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "PYTHONPATH": os.pathsep,  # As `PYTHONPATH=$PYTHONPATH:…` leaves it: an empty entry is the working folder.
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "DSH_HOME": str(self.home),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_API_KEY": "none",
            "pnpm_config_offline": "true",
            "pnpm_config_update_notifier": "false",
        }
        self.process = None

    def install(self, *flags, command=DSH_LSP, **config):
        """As a user would, and then with more patience than the default, since test machines are busy."""
        environment = os.environ | {"DSH_HOME": str(self.home)}
        subprocess.run([command, "plugin", "install", *flags], env=environment, check=True, capture_output=True)
        path = self.home / "cordis.patch.yml"
        [patch] = yaml.safe_load(path.read_text(encoding="utf-8"))
        patch["insert"][0]["config"] |= {"timeoutMs": 1000 * PATIENCE, **config}
        path.write_text(json.dumps([patch]), encoding="utf-8")

    def add_bundle(self, tarball):
        command = [self.command, "plugin", "--profile", "web", "add", tarball]
        subprocess.run(command, cwd=self.project, env=self.variables, check=True, timeout=PATIENCE)

    def pythons(self):
        """The plugin's children in the present run."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        return [child for child in children if child.status() != "zombie" and "dsh_lsp.plugin" in child.cmdline()]

    def run(self, *flags, has_card_plugin=True, **scripts):
        """Headless. The first script starts, and another is played where a prompt names it. Returns standard error."""
        patch = self._patch([CARD_PLUGIN] if has_card_plugin else [])
        with ScriptedModel() as model:
            model.add(**scripts)
            self._start(model, "--profile", "headless", "--patch", patch, *flags, f"Play {next(iter(scripts))}.")
            try:
                errors = self.process.communicate(timeout=PATIENCE)[1].decode()
            finally:
                self.process.kill()
        model.raise_errors()
        assert self.process.returncode == 0, errors
        unfinished = [name for name, script in scripts.items() if script.gi_frame]
        assert not unfinished, errors
        return errors

    @contextmanager
    def serve(self, model, *rows):
        """With the web UI. Gives the address to open."""
        patch = self._patch(
            [
                *({"id": id, "disabled": True} for id in _WEB_ROWS_THAT_CALL_OUT),
                {"id": "ui-plugin-manager", "config": {"registryProbeEnabled": False}},
                {"id": "plugin-manager", "config": {"fallbackRegistries": []}},
                {"id": "workspace-controller", "config": {"documentsDirectory": str(self.project)}},
                *rows,
            ]
        )
        self.variables["NODE_OPTIONS"] = f"--require={json.dumps(str(_HERE / 'web_profile.cjs'))}"
        self._start(model, "web", "--patch", patch, "--no-open", "--port", "0", stderr=subprocess.STDOUT)
        self.output, addresses = [], Queue()
        threading.Thread(target=self._read_output, args=[addresses], daemon=True).start()
        try:
            address = addresses.get(timeout=PATIENCE)
            assert address, "".join(self.output)
            yield address
        finally:
            self.process.kill()
            self.process.wait()

    def logs(self):
        """The events of each session."""
        for path in sorted(self.home.glob("sessions/*/*/*.zstd")):
            with zstandard.ZstdDecompressor().stream_reader(path.open("rb"), read_across_frames=True) as stream:
                yield [json.loads(line) for line in io.TextIOWrapper(stream, "utf-8", newline="\n")]

    def stored_programs(self):
        """By the id of the call: what the browser would draw."""
        results = [event["data"] for log in self.logs() for event in log if event["type"] == "tool/result"]
        return {result["message"]["source"]["callId"]: result.get("meta") for result in results}

    def _patch(self, rows):
        path = self.home / "tests.yml"
        path.write_text(json.dumps([*({"id": id, "disabled": True} for id in _ROWS_THAT_CALL_OUT), *rows]))
        return path

    def _start(self, model, *words, stderr=subprocess.PIPE):
        variables = self.variables | {"DEEPSEEK_BASE_URL": f"http://127.0.0.1:{model.server_port}"}
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": stderr}
        self.process = subprocess.Popen([self.command, *words], cwd=self.project, env=variables, **streams)

    def _read_output(self, addresses):
        for line in io.TextIOWrapper(self.process.stdout, "utf-8", errors="replace"):
            self.output.append(line)
            if address := re.search(r"http://127\.0\.0\.1:\d+/\?token=\S+", line):
                addresses.put(address[0])
        addresses.put(None)
