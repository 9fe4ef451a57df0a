"""Opening a page costs more than most tests do, so they share two tabs: one that stays loaded, and one to navigate."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from dsh_lsp.preview.http_server import PreviewServer
from dsh_lsp.preview.page import embedded_page
from tests.preview.views import card, post_view, text, view_of
from tests.programs import require

# This list replaces Playwright's own, so it starts with what that has against chatter on the network.
UNWANTED_FEATURES = [
    *("MediaRouter", "OptimizationHints", "NetworkTimeServiceQuerying", "PreconnectToSearch", "HttpsUpgrades"),
    *("PaintHolding", "RenderDocument", "SpareRendererForSitePerProcess"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),  # They take a second for each window, even a headless one.
]
QUIET = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    "--disable-gpu",
    f"--disable-features={','.join(UNWANTED_FEATURES)}",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# As in VS Code, the state outlasts a reload, and the page is denied the browser's own storage.
FAKE_EDITOR = """
    window.posted = [];
    window.acquireVsCodeApi = () => ({
        postMessage: (message) => posted.push(message),
        getState: () => history.state ?? undefined,
        setState: (state) => { window.state = state; },
    });
    addEventListener("beforeunload", () => history.replaceState(window.state, ""));
    Object.defineProperty(window, "sessionStorage", { get() { throw new Error("denied"); } });
"""
DESKTOP = {"width": 1200, "height": 900}
PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


def pytest_itemcollected(item):
    """Under `--dist loadgroup`, each browser is started by one worker only."""
    for name in {"browser", "firefox"}.intersection(item.fixturenames):
        item.add_marker(pytest.mark.xdist_group(f"preview-{name}"))


# Not for the whole session: while Playwright runs, async tests elsewhere cannot start their event loop.
@pytest.fixture(scope="package")
def browser():
    path = require("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="package")
def own_servers():
    """The only `host:port` pairs that a page may reach."""
    return set()


@pytest.fixture(scope="package")
def faults():
    return []


@pytest.fixture(scope="package")
def new_tab(browser, own_servers, faults):
    def is_foreign(url):
        return not url.startswith("file:") and urlsplit(url).netloc not in own_servers

    def new_tab():
        # In a window of its own, since a tab behind another is drawn once a second.
        tab = browser.new_page(locale="en-US", viewport=DESKTOP)
        tab.set_default_timeout(PATIENCE_MS)
        tab.context.route(is_foreign, lambda route: route.abort())
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        return tab

    return new_tab


@pytest.fixture(scope="package")
def roaming_tab(new_tab):
    return new_tab()


@pytest.fixture(scope="package")
def webview_tab(new_tab, tmp_path_factory):
    path = tmp_path_factory.mktemp("webview") / "page.html"
    path.write_text(embedded_page(view_of(card(text("blank")))), encoding="utf-8")
    tab = new_tab()
    tab.add_init_script(FAKE_EDITOR)
    tab.goto(path.as_uri())
    return tab


def lend(tab, faults):
    """The test fails if a script throws or breaks the content security policy."""
    if tab.viewport_size != DESKTOP:
        tab.set_viewport_size(DESKTOP)
    faults.clear()
    yield tab
    assert faults == []


@pytest.fixture
def page(roaming_tab, faults, own_servers):
    yield from lend(roaming_tab, faults)
    roaming_tab.evaluate("origin.startsWith('http') || location.protocol === 'file:' ? sessionStorage.clear() : null")
    own_servers.clear()


@pytest.fixture
def webview(webview_tab, faults):
    """The page as VS Code holds it. What it posts is collected in `window.posted`."""
    webview_tab.evaluate("posted.length = 0")
    yield from lend(webview_tab, faults)


@pytest.fixture
def show(webview, request):
    """Shows a payload in the webview, as a file that it has not seen before. Each later call is an edit of it."""

    def show(payload, **options):
        post_view(webview, view_of(payload, **{"key": request.node.nodeid, **options}))
        return webview

    return show


@pytest.fixture
def server():
    server = PreviewServer()
    yield server
    server.close()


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
