from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from dsh_lsp.preview.http_server import PreviewServer
from dsh_lsp.preview.page import embedded_page
from tests.preview.views import view_of
from tests.programs import require

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
FAKE_EDITOR = "window.posted = []; window.acquireVsCodeApi = () => ({ postMessage: (m) => posted.push(m) });"
PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


# Not for the whole session: while Playwright runs, async tests elsewhere cannot start their event loop.
@pytest.fixture(scope="package")
def browser():
    path = require("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def server():
    server = PreviewServer()
    yield server
    server.close()


@pytest.fixture
def own_servers():
    """The only `host:port` pairs that the page may reach."""
    return set()


@pytest.fixture
def page(browser, own_servers):
    """A page that fails the test if a script throws or breaks the content security policy."""
    context = browser.new_context(locale="en-US", viewport={"width": 1200, "height": 900})
    context.set_default_timeout(PATIENCE_MS)

    def is_foreign(url):
        return not url.startswith("file:") and urlsplit(url).netloc not in own_servers

    context.route(is_foreign, lambda route: route.abort())
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def visit(page, own_servers):
    def visit(url):
        own_servers.add(urlsplit(url).netloc)
        page.goto(url)
        page.locator(".connection.live").wait_for()
        return page

    return visit


@pytest.fixture
def preview(server, visit):
    """Opens a payload on the preview server, under the key "test"."""
    return lambda payload, **options: visit(server.show("test", view_of(payload, **options)))


@pytest.fixture
def open_html(page, tmp_path):
    def open_html(html):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri())
        return page

    return open_html


@pytest.fixture
def webview(page, open_html):
    """Opens a view as VS Code would. What the page posts is collected in `window.posted`."""
    page.add_init_script(FAKE_EDITOR)
    return lambda view: open_html(embedded_page(view))
