"""A VS Code window in Chromium, and what a user does in it."""

import json
import re
from contextlib import contextmanager, suppress
from urllib.parse import quote, urlencode

from playwright.sync_api import TimeoutError as PlaywrightTimeout

from tests.editors.cards import line_of
from tests.editors.driving import PATIENCE, read, wait_until, write


@contextmanager
def open_window(browser, address, folder, first_file):
    uncompressed = {"Accept-Encoding": "identity"}  # Over loopback, compressing the workbench only costs time.
    context = browser.new_context(
        locale="en-US", viewport={"width": 1200, "height": 600}, extra_http_headers=uncompressed
    )
    context.set_default_timeout(PATIENCE * 1000)
    context.route(re.compile(rf"^(?!http://{re.escape(address)}/)"), lambda route: route.abort())
    payload = json.dumps([["openFile", f"vscode-remote://{address}{quote(str(folder / first_file))}"]])
    page = context.new_page()
    try:
        page.goto(f"http://{address}/?{urlencode({'folder': folder, 'payload': payload}, quote_via=quote)}")
        window = Workbench(page, folder)
        window.wait_for_editor(first_file)
        yield window
    finally:
        context.close()


def _text_of(part):
    """The editor draws spaces as no-break spaces."""
    return "\n".join(part.all_text_contents()).replace("\xa0", " ")


def _utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def _place_of(text, marker, *, after=False):
    """`line:column` of the marker's first occurrence, or of its end."""
    lines = (text[: text.index(marker)] + (marker if after else "")).split("\n")
    return f"{len(lines)}:{_utf16_length(lines[-1]) + 1}"


class Workbench:
    """It polls for itself: Playwright's own waiting backs off to a second, which adds up over a hundred steps."""

    def __init__(self, page, folder):
        self.page = page
        self.folder = folder
        self.keyboard = page.keyboard
        self.editor = page.locator(".editor-group-container").first
        self.beside = page.locator(".editor-group-container").nth(1)
        self.preview = page.frame_locator("iframe.webview").frame_locator("#active-frame").locator("body")
        self.card = self.preview.locator(".card")  # It is in a shadow root, so its text is not part of the page's.
        self.status_bar = page.locator(".statusbar")

    def wait_until(self, condition, describe=lambda: ""):
        return wait_until(condition, describe, pause=lambda seconds: self.page.wait_for_timeout(seconds * 1000))

    def appears(self, part):
        self.wait_until(part.first.is_visible, lambda: f"{part}\n{self.page.inner_text('body')}")
        return part.first

    def vanishes(self, part):
        self.wait_until(lambda: not part.first.is_visible(), lambda: _text_of(part))

    def shows(self, part, text):
        self.wait_until(lambda: text in _text_of(part), lambda: f"no {text!r} in:\n{_text_of(part)}")

    def press(self, *keys):
        for key in keys:
            self.keyboard.press(key)

    def pick(self, typed, row):
        """Types into the quick input, and takes the row with that text."""
        box = self.page.locator(".quick-input-box input")
        wanted = self.page.locator(".quick-input-list .monaco-list-row.focused").filter(has_text=row)

        def is_offered():
            # It closes if something else takes the focus, so it may have to be opened again.
            if not box.is_visible():
                self.press("Control+p")
            with suppress(PlaywrightTimeout):
                if box.input_value(timeout=2000) != typed:
                    box.fill(typed, timeout=2000)
            return wanted.is_visible()

        self.wait_until(is_offered, lambda: _text_of(self.page.locator(".quick-input-widget")))
        self.press("Enter")
        self.vanishes(box)

    def run(self, command):
        self.pick(f">{command}", command)

    def open(self, name, text=None, *, before="", after=""):
        """Writes the text, if there is one, and puts the cursor before or after a marker in it."""
        path = self.folder / name if text is None else write(self.folder / name, text)
        place = f":{_place_of(text, before or after, after=bool(after))}" if before or after else ""
        self.pick(f"{path}{place}", path.name)
        self.wait_for_editor(path.name)
        return path

    def wait_for_editor(self, name):
        self.appears(self.editor.locator(f'.monaco-editor.focused[data-uri$="/{name}"] .view-line'))

    def focus_editor(self):
        self.editor.locator(".tab.active").click()
        self.appears(self.editor.locator(".monaco-editor.focused"))

    def go_to(self, text, marker):
        """By its offset, since Go to Line counts a wide character as two columns."""
        before = text[: text.index(marker)]
        self.pick(f"::{_utf16_length(before) + 1}", f"line {line_of(text, marker)}")

    def select_back(self, typed):
        """Selects that text, which is just before the cursor."""
        self.press(*["Shift+ArrowLeft"] * len(typed))

    def retype(self, old, new):
        self.select_back(old)
        self.keyboard.insert_text(new)

    def accept(self, label):
        """Takes the suggestion with that text, once it heads the list."""
        self.shows(self.page.locator(".suggest-widget.visible .monaco-list-row.focused .label-name"), label)
        self.press("Enter")

    def complete(self, typed, label):
        """Types the start of a word, and asks for suggestions if none come by themselves, as in a fence."""
        self.keyboard.type(typed)
        suggestions = self.page.locator(".suggest-widget.visible")
        self.wait_until(lambda: suggestions.is_visible() or self.press("Control+Space"))
        self.accept(label)

    def code_action(self, title):
        """Asks again until it is offered, since its finding may still be on the way."""
        menu = self.page.locator(".action-widget").first
        row = menu.locator(".monaco-list-row.action").filter(has_text=title)

        def is_offered():
            if menu.is_visible():
                self.press("Escape")
            self.press("Control+.")
            self.appears(menu.or_(self.page.locator(".monaco-editor-overlaymessage")))
            return row.first.is_visible()

        self.wait_until(is_offered, menu.all_inner_texts)
        while "focused" not in row.first.get_attribute("class"):
            self.press("ArrowDown")
        self.press("Enter")

    def rename(self, name):
        self.press("F2")
        self.appears(self.page.locator(".rename-box input:focus")).fill(name)
        self.press("Enter")

    def rename_file(self, name, new_name):
        """The file that is in front, through the Explorer."""
        self.focus_editor()
        self.run("File: Reveal Active File in Explorer View")
        self.shows(self.page.locator(".explorer-folders-view .monaco-list:focus .monaco-list-row.focused"), name)
        self.press("F2")
        self.appears(self.page.locator(".explorer-folders-view input")).fill(new_name)
        self.press("Enter")

    def colour_of(self, token):
        """Of the first piece of the editor's text that is coloured as one and is exactly this."""
        piece = self.editor.locator(".view-line > span > span").filter(
            has_text=re.compile(rf"^\s*{re.escape(token)}\s*$")
        )
        return self.appears(piece).evaluate("piece => getComputedStyle(piece).color")

    def reload(self):
        # With a file to open in its address, the window would not restore its tabs.
        self.page.evaluate("history.replaceState(null, '', location.href.replace(/&payload=.*/, ''))")
        self.status_bar.focus()
        with self.page.expect_navigation():
            self.pick(">Developer: Reload Window", "Reload Window")

    def tidy_up(self):
        self.status_bar.focus()  # A webview would keep the keys.
        self.press("Escape", "F9")
        self.vanishes(self.page.locator(".tabs-container .tab"))

    def wait_for_problems(self, count):
        """In the file that is in front."""

        def counted():
            label = self.editor.locator(".tab.active .tab-label").get_attribute("aria-label")
            return int(found[1]) if (found := re.search(r"(\d+) problems? in this file", label)) else 0

        self.wait_until(lambda: counted() == count, lambda: f"{counted()} problems")

    def notification(self, text):
        return self.appears(self.page.locator(".notification-list-item").filter(has_text=text))

    def save_and_expect(self, path, expected):
        """Saves again until then, since an edit may still be on its way from the extension."""

        def is_saved():
            self.press("Control+s")
            return read(path) == expected

        self.wait_until(is_saved, lambda: read(path))
