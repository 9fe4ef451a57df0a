"""One Chromium for a package of tests, whose pages reach only the tests' own servers. A conftest imports these."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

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


def lend(tab, faults):
    """The test fails if a script throws or breaks the content security policy."""
    if tab.viewport_size != DESKTOP:
        tab.set_viewport_size(DESKTOP)
    faults.clear()
    yield tab
    assert faults == []
