"""A VS Code window in Chromium, and what a user does in it."""

import json
import re
from contextlib import contextmanager, suppress
from urllib.parse import quote, urlencode, urlsplit

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.editors.driving import PATIENCE, read, wait_until, write

TIMEOUT = PATIENCE * 1000


@contextmanager
def open_window(browser, address, folder, first_file):
    context = browser.new_context(locale="en-US", viewport={"width": 1400, "height": 800})
    context.set_default_timeout(TIMEOUT)
    context.route(lambda url: urlsplit(url).netloc != address, lambda route: route.abort())
    payload = json.dumps([["openFile", f"vscode-remote://{address}{quote(str(folder / first_file))}"]])
    page = context.new_page()
    try:
        page.goto(f"http://{address}/?{urlencode({'folder': folder, 'payload': payload}, quote_via=quote)}")
        window = Workbench(page, folder)
        window.wait_for_editor(first_file)
        yield window
    finally:
        context.close()


class Workbench:
    def __init__(self, page, folder):
        self.page = page
        self.folder = folder
        self.keyboard = page.keyboard
        self.editor = page.locator(".editor-group-container").first
        self.beside = page.locator(".editor-group-container").nth(1)
        self.preview = page.frame_locator("iframe.webview").frame_locator("#active-frame")

    def pick(self, typed, row):
        """Types into the quick input, and takes the row with that text."""
        box = self.page.locator(".quick-input-box input")
        wanted = self.page.locator(".quick-input-list .monaco-list-row").filter(has_text=row).first

        def is_offered():
            # It closes if something else takes the focus, so it may have to be opened again.
            if not box.is_visible():
                self.keyboard.press("F1")
            with suppress(PlaywrightTimeout):
                if box.input_value(timeout=2000) != typed:
                    box.fill(typed, timeout=2000)
            return wanted.is_visible()

        wait_until(is_offered)
        wanted.click()

    def run(self, command):
        self.pick(f">{command}", command)

    def open(self, name, text):
        path = write(self.folder / name, text)
        self.pick(str(path), path.name)
        self.wait_for_editor(path.name)
        return path

    def wait_for_editor(self, name):
        self.editor.locator(f'.monaco-editor[data-uri$="/{name}"] .view-line').first.wait_for()

    def focus_editor(self):
        self.editor.locator(".tab.active").click()
        self.editor.locator(".monaco-editor.focused").first.wait_for()

    def select(self, text):
        """Its first occurrence."""
        self.focus_editor()
        self.keyboard.press("Control+Home")
        self.keyboard.press("Control+f")
        box = self.editor.get_by_role("textbox", name="Find", exact=True)
        box.clear()  # It remembers the last search, and only a change starts a new one.
        box.fill(text)
        self.editor.locator(".currentFindMatch").first.wait_for(state="attached")
        self.editor.locator(".find-widget .codicon-widget-close").click()  # Escape might close a notification instead.
        self.shows(self.page.locator(".statusbar"), f"({len(text)} selected)")

    def replace(self, old, new):
        self.select(old)
        self.keyboard.insert_text(new)
        self.shows(self.editor.locator(".view-lines").first, new)

    def close_everything(self):
        self.keyboard.press("Escape")
        self.run("File: Save All Files")
        expect(self.page.locator(".tab.dirty")).to_have_count(0, timeout=TIMEOUT)
        self.run("View: Close All Editor Groups")
        expect(self.page.locator(".tabs-container .tab")).to_have_count(0, timeout=TIMEOUT)
        self.wait_for_problems(errors=0)  # No finding outlives its tab.

    def shows(self, part, text):
        # The editor draws spaces as no-break spaces.
        expect(part).to_contain_text(re.compile(r"\s".join(map(re.escape, text.split(" ")))), timeout=TIMEOUT)

    def wait_for_problems(self, *, errors):
        counts = self.page.locator('[id="status.problems"]')
        expect(counts).to_have_text(re.compile(rf"^\s*{errors}\s+0\s*$"), timeout=TIMEOUT)  # And no warnings.

    def notification(self, text):
        return self.page.locator(".notification-list-item").filter(has_text=text)

    def save_and_expect(self, path, expected):
        self.keyboard.press("Control+s")
        wait_until(lambda: read(path) == expected, lambda: read(path))
