"""The same page in Firefox, for what browsers do differently: controls, the layout of text, policies and storage."""

import os
import socket
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from selenium.common import WebDriverException
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from dsh_lsp.preview.http_server import PreviewServer
from dsh_lsp.preview.page import standalone_page
from tests.client.labels import BRANCHES, DATES, LABEL_FAULTS
from tests.preview.views import ask, card, chart, control, markdown, options, tabs, text, view_of, week_of_hours
from tests.programs import require

CARD = "document.querySelector('.card-host')?.shadowRoot"
# One process for all pages, and none started in advance, is much quicker to start.
FEW_PROCESSES = {
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "browser.newtab.preload": False,
    "extensions.webextensions.remote": False,
}


def kept_to(own_address, dead_end_port):
    """Preferences that send every other request, Firefox's own too, to a proxy port of ours that refuses it."""
    proxies = {f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")}
    return {
        **proxies,
        **{f"{name}_port": dead_end_port for name in proxies},
        "network.proxy.type": 1,
        "network.proxy.no_proxies_on": own_address,
        "network.proxy.allow_hijacking_localhost": True,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "media.peerconnection.enabled": False,
    }


@pytest.fixture(scope="module")
def own_server():
    with closing(PreviewServer()) as server:
        yield server


@pytest.fixture(scope="module")
def firefox(own_server):
    settings = FirefoxOptions()
    settings.binary_location = require("firefox-esr", "firefox")
    settings.add_argument("-headless")
    # With this variable, Firefox ends itself rather than connect to another machine.
    service = FirefoxService(require("geckodriver"), env={**os.environ, "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"})
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        own_address = urlsplit(own_server.show("blank", view_of(card(text("a"))))).netloc
        for name, value in (FEW_PROCESSES | kept_to(own_address, dead_end.getsockname()[1])).items():
            settings.set_preference(name, value)
        with Firefox(settings, service) as driver:
            yield driver


def find(firefox, selector):
    """In the card's shadow root, or else in the page around it."""
    script = f"return {CARD}?.querySelector(arguments[0]) ?? document.querySelector(arguments[0])"
    return WebDriverWait(firefox, 30, 0.02).until(lambda _: firefox.execute_script(script, selector))


def wait_for_text(firefox, selector, expected):
    wait = WebDriverWait(firefox, 30, 0.02, ignored_exceptions=[StaleElementReferenceException])  # It was redrawn.
    wait.until(lambda _: find(firefox, selector).get_property("textContent") == expected)


def test_a_live_card_is_filled_in_edited_reloaded_and_sent(firefox, own_server):
    controls = [
        control("slider", "level", min=0, max=1, step=0.1),
        control("number", "price"),
        control("select", "size", options=options("s", "m")),
        chart("bar", [1, 2], id="pick", label="Pick"),
        tabs(Start=text("a"), Terms=control("checkbox", "agree", required=True)),
    ]
    firefox.get(own_server.show("live", view_of(ask(*controls))))
    find(firefox, "[type=range]").send_keys(Keys.ARROW_RIGHT * 3)
    find(firefox, "[type=number]").send_keys(Keys.END, Keys.BACKSPACE, "1.050")
    assert find(firefox, "[type=number]").get_property("value") == "1.050"
    Select(find(firefox, ".card select")).select_by_visible_text("M")
    find(firefox, "[aria-label=c1] .mark").click()
    find(firefox, ".submit").click()
    wait_for_text(firefox, ".blocker", "Agree on the tab Terms")
    find(firefox, ".blocker").click()
    find(firefox, "[title^=Switch]").click()

    own_server.show("live", view_of(ask(text("is {= price }"), *controls)))
    wait_for_text(firefox, ".text", "is 1.05")
    firefox.refresh()
    assert find(firefox, ".card").value_of_css_property("color-scheme") == "dark"
    find(firefox, "[type=checkbox]").click()
    find(firefox, ".submit").click()
    lines = ["[Intelligent UI] T", "- Level: 0.3", "- Price: 1.05", "- Size: m", "- Pick: c1", "- Agree: on"]
    wait_for_text(firefox, ".message", "\n".join(lines))


def test_an_exported_page_offers_each_payload_with_legible_labels(firefox, tmp_path):
    charts = card(chart("line", [1000] * 31, DATES), chart("bar", [1000] * 8, BRANCHES), week_of_hours())
    path = tmp_path / "page.html"
    path.write_text(standalone_page(view_of(markdown(card(text("a")), charts), name="a.md")), encoding="utf-8")
    firefox.get(path.as_uri())
    # A window of Firefox cannot be as narrow as a phone.
    firefox.execute_script("document.body.style.width = '390px'")
    firefox.set_window_size(500, 900)
    Select(find(firefox, "#payload")).select_by_value("2")
    find(firefox, ".cell")
    labels = firefox.execute_script(f"return [...{CARD}.querySelectorAll('.category')].map((it) => it.textContent)")
    assert labels[:16] == DATES[::4] + BRANCHES
    assert firefox.execute_script(f"return ({LABEL_FAULTS})()") == []


def test_a_card_with_formulas_recurses_deeply_and_takes_new_rows(firefox, own_server):
    row = {"kind": "row", "children": [control("number", "n"), control("date", "day", initial="2028-02-28")]}
    rows = {"kind": "list", "id": "rows", "editable": True, "columns": ["N", "Day"], "items": [], "template": row}
    line = text("{= down(sum(row.n for row in rows)) } {= [addDays(row.day, 1) for row in rows] }")
    payload = card(rows, line, let={"down(k)": "k == 0 ? 0 : down(k - 1) + 1"})
    firefox.get(own_server.show("formulas", view_of(payload, name="a.dshx.json")))
    find(firefox, ".add").click()
    find(firefox, ":focus").send_keys(Keys.END, "3900")
    wait_for_text(firefox, ".text", "3900 2028-02-29")


def test_firefox_reaches_no_server_but_its_own(firefox, server):
    with pytest.raises(WebDriverException, match="proxyConnectFailure"):
        firefox.get(server.show("other", view_of(card(text("a")))))
