"""DSH's web UI in Chromium, as a user works it."""

import os
import shlex
import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import DESKTOP, PATIENCE_MS
from tests.plugin.harness import PATIENCE
from tests.plugin.scripted_model import card
from tests.programs import require

PNPM = Path(__file__).parents[2] / "dsh_lsp" / "plugin" / "node_modules" / "pnpm" / "bin" / "pnpm.mjs"
_NODE_FOR_PNPM = (22, 13)
_ONLINE = "Object.defineProperty(Navigator.prototype, 'onLine', { get: () => true })"  # Loopback alone is offline.


def path_without_python(folder):
    """A PATH with only pnpm, which installs bundles, and bubblewrap, in which DSH runs a model's code."""
    nodes = filter(None, (shutil.which("node", path=entry) for entry in os.get_exec_path()))
    node = next((node for node in nodes if _version_of(node) >= _NODE_FOR_PNPM), None)
    if not (node and PNPM.exists()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pnpm needs Node.js 22.13, and `npm ci` in the plugin")
    (folder / "pnpm").write_text(f'#!/bin/sh\nexec {shlex.join([node, str(PNPM)])} "$@"\n')
    (folder / "pnpm").chmod(0o755)
    for name in ("bwrap", "true"):  # DSH tries its sandbox out on `true`.
        (folder / name).symlink_to(require(name))
    return str(folder)


def _version_of(node):
    return tuple(map(int, subprocess.check_output([node, "--version"], text=True).strip("v\n").split(".")))


class WebUi:
    def __init__(self, browser, address, model):
        self.model, self.faults = model, []
        context = browser.new_context(locale="en-US", viewport=DESKTOP)
        context.set_default_timeout(PATIENCE_MS)
        context.route(lambda url: urlsplit(url).netloc != urlsplit(address).netloc, lambda route: route.abort())
        context.add_init_script(_ONLINE)
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("console", lambda message: "dsh-lsp" in message.text and self.faults.append(message.text))
        self.page = context.new_page()
        self.page.goto(address)
        self.cards = self.page.locator("[data-dsh-lsp-card]")
        self.button("Continue").click()
        expect(self.page.get_by_role("dialog")).to_be_hidden()
        expect(self.page.get_by_role("treeitem", name="New Session", selected=True)).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def add_bundle(self, tarball):
        self.button("Plugins").click()
        self.button("Add plugin").click()
        self.page.get_by_role("textbox", name="Package name or address").fill(str(tarball))
        self.button("Install").click()
        self.button("Enable now").click()
        expect(self.page.get_by_role("dialog")).to_be_hidden()

    def switch_bundle(self, *, on):
        self.button("Plugins").click()
        switch = self.page.get_by_role("switch", name="Enable Interactive cards")
        expect(switch).to_be_checked(checked=not on)
        switch.click()
        expect(switch).to_be_checked(checked=on)
        expect(switch).to_be_enabled()

    def open_bundle_settings(self):
        self.button("Plugins").click()
        self.button("View Interactive cards").click()

    def choose(self, menu, item):
        """In one of the menus around the composer."""
        self.page.get_by_role("button", name=menu).click()
        self.page.get_by_role("menuitem", name=item).click()
        expect(self.page.get_by_role("button", name=item)).to_be_visible()

    def choose_language(self, settings, present, wanted):
        self.button(settings).click()
        self.button(present).click()
        self.page.get_by_role("menuitem", name=wanted).click()
        expect(self.button(wanted)).to_be_visible()
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_role("dialog")).to_be_hidden()

    def await_compiler(self):
        """On a busy machine Pyodide may need longer to start than the plugin waits for it."""

        def waiting():
            deadline = time.monotonic() + PATIENCE
            while (yield card({"kind": "text", "text": "{= round(1.5) }"})).is_error:
                assert time.monotonic() < deadline
                time.sleep(0.5)

        self.play(waiting())

    def open_conversation(self, script_name):
        self.page.get_by_role("treeitem", name=f"Play {script_name}.").click()

    def new_conversation(self):
        # DSH would swap one empty conversation for another a moment later, and lose what was typed meanwhile.
        composer = self.page.get_by_role("textbox", name="Describe what you want")
        if not composer.is_visible():
            self.button("New session").last.click()
        expect(self.page.get_by_role("treeitem", name="New Session", selected=True)).to_be_visible()
        expect(composer).to_be_editable()

    def send(self, script):
        """Has the model start on a script."""
        self.model.add(**{script.__name__: script})
        self.page.get_by_role("textbox").last.fill(f"Play {script.__name__}.")
        self.button("Send message").click()

    def play(self, script):
        """A whole turn, in a new conversation."""
        self.new_conversation()
        self.send(script)
        self.await_turns(1)

    def draw(self, name, *steps):
        """A whole turn in a new conversation, in which the model makes these calls. Returns their results."""
        results = []

        def script():
            for step in steps:
                results.append((yield step))

        (generator := script()).__name__ = name
        self.play(generator)
        return results

    def await_turns(self, count):
        expect(self.page.locator("[data-turn-tail]")).to_have_count(count, timeout=1000 * PATIENCE)
        self.model.raise_errors()
