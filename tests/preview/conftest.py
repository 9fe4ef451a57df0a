"""Opening a page costs more than most tests do, so they share two tabs: one that stays loaded, and one to navigate."""

# ruff: noqa: F811
from urllib.parse import urlsplit

import pytest

from dsh_lsp.preview.http_server import PreviewServer
from dsh_lsp.preview.page import embedded_page
from tests.browser import browser, faults, lend, new_tab, own_servers, pytest_itemcollected  # noqa: F401
from tests.preview.views import card, post_view, text, view_of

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
