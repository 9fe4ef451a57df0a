"""`dsh-lsp preview`, from the file to the pixels."""

import json
import signal
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.preview.views import ask, card, control, sent, text, view_of
from tests.programs import DSH_LSP
from tests.recorded import EXAMPLES

NAME = control("input", "name")


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "greeting.dsh.json"
    path.write_text(json.dumps(ask(NAME, text("Hello {= name }"))))
    return path


@pytest.fixture
def command(path):
    """The command, running on that file. Its first line of output is the URL."""
    arguments = [DSH_LSP, "preview", path, "--no-open"]
    # Tests that run as a background job would pass on that they ignore Ctrl+C.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, inherited)
        yield process
        process.kill()


@pytest.fixture
def live_page(command, visit):
    return visit(command.stdout.readline().strip())


def preview_once(*arguments):
    return subprocess.run([DSH_LSP, "preview", *arguments], capture_output=True, encoding="utf-8", check=False)


def test_each_save_is_drawn_and_values_outlast_an_error(live_page, path):
    page = live_page
    page.get_by_label("Name").fill("Ada")
    expect(page.locator(".text")).to_have_text("Hello Ada")

    path.write_text(json.dumps(ask(NAME, text("Bye {= nmae }"))))
    expect(page.locator(".finding[data-severity=error]")).to_contain_text("nmae")
    expect(page.locator(".draft .node")).to_have_count(1)
    expect(page.get_by_label("Name")).to_be_disabled()

    path.write_text(json.dumps(ask(NAME, text("Bye {= name }"))))
    expect(page.locator(".text")).to_have_text("Bye Ada")
    page.get_by_role("button", name="Send").click()
    assert sent(page) == "[Intelligent UI] T\n- Name: Ada"


def test_a_deleted_file_is_reported_until_a_rename_brings_it_back(live_page, path):
    live_page.get_by_label("Name").fill("Ada")
    path.unlink()
    expect(live_page.locator(".notice")).to_contain_text(f"cannot read {path}")
    expect(live_page.locator(".card")).to_have_count(0)
    for word in ("Back", "Again"):
        draft = path.with_suffix(".tmp")
        draft.write_text(json.dumps(ask(NAME, text(word + " {= name }"))))
        draft.replace(path)
        expect(live_page.locator(".text")).to_have_text(f"{word} Ada")
    expect(live_page.locator(".notice")).to_have_count(0)


def test_a_change_of_settings_is_drawn(live_page, path):
    path.write_text(json.dumps({"spec": card(NAME), "ask": {"prompt": "?"}}))
    expect(live_page.locator("footer .primary")).to_have_text("提交")
    path.with_name("dsh-lsp.toml").write_text('language = "en"')
    expect(live_page.locator("footer .primary")).to_have_text("Submit")


def test_ctrl_c_stops_quietly_and_the_page_says_so(command, live_page):
    command.send_signal(signal.SIGINT)
    assert command.communicate(timeout=60)[1] == "The page redraws on each save. Press Ctrl+C to stop.\n"
    assert command.returncode == 0
    expect(live_page.locator(".connection")).to_have_text("Disconnected")


def test_a_port_in_use_is_explained(server, path):
    port = urlsplit(server.show("other", view_of(card(NAME)))).port
    result = preview_once(path, "--no-open", "--port", str(port))
    assert result.returncode == 2
    assert result.stderr.startswith(f"error: cannot listen on port {port}: ")


def test_html_never_replaces_the_card_even_through_a_link(path):
    before, link = path.read_text(), path.with_name("page.html")
    link.symlink_to(path)
    assert preview_once(path, "--html", link).returncode == 2
    assert path.read_text() == before


def test_html_of_a_card_with_errors_is_a_draft_and_fails(path, open_html):
    path.write_text(json.dumps(card(text("fine"), text("{= nobody }"))))
    result = preview_once(path, "--html", "-")
    assert result.returncode == 1
    assert str(path.parent) not in result.stdout
    expect(open_html(result.stdout).locator(".draft .text")).to_have_text(["fine"])


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example_becomes_a_page_that_fits_a_phone(example, page, tmp_path):
    out = tmp_path / "page.html"
    assert preview_once(example, "--html", out).returncode == 0
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(out.as_uri())
    expect(page.locator(".card:not(.draft)")).to_be_visible()
    expect(page.locator("h1")).to_contain_text(example.name)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
