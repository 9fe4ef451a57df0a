"""The interpreter alone on a blank page, as any host may mount it."""

# ruff: noqa: F811
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.browser import browser, faults, lend, new_tab, own_servers, pytest_itemcollected  # noqa: F401
from tests.client.pages import CLIENT, program_of

# `mount` replaces the card on the page. What the card sends is collected in `messages`, and its last state in `saved`.
BLANK_PAGE = """async (styles) => {
    const { mountCard } = await import("/index.js");
    Object.assign(window, { styles, mountCard });
    document.documentElement.style.colorScheme = "light dark";
    document.body.style.margin = "12px";
    window.mount = (options) => {
        window.card?.destroy();
        const holder = Object.assign(document.createElement("div"), { style: "max-width: 640px" });
        document.body.replaceChildren(holder);
        Object.assign(window, { root: null, messages: [], saved: null });
        const send = async (message) => { messages.push(message); };
        window.card = mountCard(holder, { styles, send, onChange: (state) => { saved = state; }, ...options });
        window.root = holder.shadowRoot;
    };
}"""


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="package")
def blank_tab(new_tab, own_servers):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=CLIENT)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{server.server_port}"
        own_servers.add(address)
        tab = new_tab()
        tab.goto(f"http://{address}/")
        tab.evaluate(BLANK_PAGE, "\n".join(path.read_text("utf-8") for path in sorted(CLIENT.glob("styles/*.css"))))
        yield tab
        server.shutdown()


@pytest.fixture
def page(blank_tab, faults):
    yield from lend(blank_tab, faults)


@pytest.fixture
def mount(page):
    """Draws a program. It goes as text, since Playwright cannot pass deep values."""

    def mount(program, **options):
        text = program if isinstance(program, str) else json.dumps(program)
        page.evaluate("([text, options]) => mount({ program: JSON.parse(text), ...options })", [text, options])
        return page

    return mount


@pytest.fixture
def show(mount):
    """Compiles a card and draws it."""
    return lambda payload, formulas=False, **options: mount(program_of(payload, formulas=formulas), **options)
