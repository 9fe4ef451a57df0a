"""`dsh-lsp preview`, from the file to the pixels."""

import json
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import zstandard
from playwright.sync_api import expect

from dsh_lsp.cli.arguments import parse_arguments
from dsh_lsp.cli.preview import run
from dsh_lsp.model.errors import DshError
from tests.preview.views import ask, card, control, markdown, post_update, sent, session_log, text, update_in, view_of
from tests.programs import DSH_LSP
from tests.recorded import ROOT

NAME = control("input", "name")
HAND_WRITTEN = '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<h1>My cards, made with dsh-lsp</h1>\n'


def write_greeting(folder):
    path = folder / "greeting.dsh.json"
    path.write_text(json.dumps(ask(NAME, text("Hello {= name }"))))
    return path


@pytest.fixture
def path(tmp_path):
    return write_greeting(tmp_path)


@contextmanager
def running(path):
    """The command's process, and the URL that it has printed."""
    arguments = [DSH_LSP, "preview", path, "--no-open"]
    # Tests that run as a background job would pass on that they ignore Ctrl+C.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, inherited)
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    path = write_greeting(tmp_path_factory.mktemp("watched"))
    with running(path) as (_, url):
        yield path, url


@pytest.fixture
def live(watched, visit):
    """The page of a command that these tests share, and its file, both as they were at the start."""
    path, url = watched
    path.with_name("dsh-lsp.toml").unlink(missing_ok=True)
    write_greeting(path.parent)
    page = visit(url)
    expect(page.locator(".text")).to_contain_text("Hello")
    return page, path


def preview_once(*arguments):
    return subprocess.run([DSH_LSP, "preview", *arguments], capture_output=True, encoding="utf-8", check=False)


def preview_here(*arguments):
    """The exit status of the command, run without a process of its own."""
    return run(parse_arguments(["preview", *map(str, arguments)]))


def test_each_save_is_drawn_and_values_outlast_an_error(live):
    page, path = live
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


def test_a_deleted_file_is_reported_until_a_rename_brings_it_back(live):
    page, path = live
    page.get_by_label("Name").fill("Ada")
    path.unlink()
    expect(page.locator(".notice")).to_contain_text(f"cannot read {path}")
    expect(page.locator(".card")).to_have_count(0)
    for word in ("Back", "Again"):
        draft = path.with_suffix(".tmp")
        draft.write_text(json.dumps(ask(NAME, text(word + " {= name }"))))
        draft.replace(path)
        expect(page.locator(".text")).to_have_text(f"{word} Ada")
    expect(page.locator(".notice")).to_have_count(0)


def test_a_change_of_settings_is_drawn(live):
    page, path = live
    path.write_text(json.dumps({"spec": card(NAME), "ask": {"prompt": "?"}}))
    expect(page.locator("footer .primary")).to_have_text("提交")
    path.with_name("dsh-lsp.toml").write_text('language = "en"')
    expect(page.locator("footer .primary")).to_have_text("Submit")


def test_ctrl_c_stops_quietly_and_the_page_says_so(path, visit):
    with running(path) as (command, url):
        page = visit(url)
        command.send_signal(signal.SIGINT)
        assert command.communicate(timeout=60)[1] == "The page redraws on each save. Press Ctrl+C to stop.\n"
    assert command.returncode == 0
    expect(page.locator(".connection")).to_have_text("Disconnected")


def test_a_port_in_use_is_explained(server, path):
    port = urlsplit(server.show("other", view_of(card(NAME)))).port
    with pytest.raises(DshError, match=f"^cannot listen on port {port}: "):
        preview_here(path, "--no-open", "--port", port)


@pytest.mark.parametrize("link", [None, Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("victim", ["greeting.dsh.json", "other.dsh.json"])
def test_html_never_replaces_a_card_even_through_a_link(path, victim, link):
    out = source = path.with_name(victim)
    source.write_text(before := path.read_text())
    if link:
        link(out := path.with_name("page.html"), source)
    with pytest.raises(DshError, match="cannot write"):
        preview_here(path, "--html", out)
    assert source.read_text() == before


@pytest.mark.parametrize("name", ["index.html", "reply.txt", "card"])
def test_html_replaces_only_our_own_page_whatever_the_file_is_called(path, name):
    out = path.with_name(name)
    out.touch()
    assert preview_here(path, "--html", out) == preview_here(path, "--html", out) == 0
    out.write_text(HAND_WRITTEN)
    with pytest.raises(DshError, match="--force"):
        preview_here(path, "--html", out)
    assert out.read_text() == HAND_WRITTEN


@pytest.mark.parametrize(("old", "new"), [(b"<title>Preview", b"<title>My loan"), (b"-->\n", b"-->\n<p>A note</p>\n")])
def test_our_own_page_is_kept_once_someone_has_edited_it(path, old, new):
    out = path.with_name("index.html")
    preview_here(path, "--html", out)
    out.write_bytes(edited := out.read_bytes().replace(old, new))
    with pytest.raises(DshError, match="edited since"):
        preview_here(path, "--html", out)
    assert out.read_bytes() == edited


def test_our_own_page_is_replaced_after_git_changed_its_line_ends(path):
    out = path.with_name("index.html")
    preview_here(path, "--html", out)
    out.write_bytes(out.read_bytes().replace(b"\n", b"\r\n"))
    assert preview_here(path, "--html", out) == 0


def test_a_hand_written_page_is_replaced_only_by_force(path):
    out = path.with_name("index.html")
    out.write_text(HAND_WRITTEN)
    refused = preview_once(path, "--html", out)
    assert (refused.returncode, out.read_text()) == (2, HAND_WRITTEN)
    assert preview_here(path, "--html", out, "--force") == 0
    assert "Hello" in out.read_text(encoding="utf-8")


def test_a_warning_that_is_raised_to_an_error_fails(path):
    path.write_text(json.dumps(card(text("{= 1 / 3 }"))))
    assert preview_here(path, "--html", "-") == 0
    path.with_name("dsh-lsp.toml").write_text('rules = { unrounded-number = "error" }')
    assert preview_here(path, "--html", "-") == 1


def test_the_exit_status_covers_what_the_page_holds(tmp_path, open_html, capsys):
    path = tmp_path / "SKILL.md"
    path.write_text(markdown(card(text("one")), card(text("two")), card(text("{= nobody }"))))
    assert preview_here(path, "--html", "-") == 1
    assert "errors in 1 of its 3 payloads, first in payload 3" in capsys.readouterr().err
    assert preview_here(path, "--html", "-", "--payload", 3) == 1
    capsys.readouterr()
    assert preview_here(path, "--html", "-", "--payload", 2) == 0
    expect(open_html(capsys.readouterr().out).locator(".text")).to_have_text("two")
    with pytest.raises(DshError, match="holds 3 payloads, so there is no payload 4"):
        preview_here(path, "--html", "-", "--payload", 4)


def test_every_call_of_a_long_compressed_log_can_be_used(tmp_path, open_html, capsys):
    path = tmp_path / "session.jsonl.zstd"
    others = [{"name": "bash", "arguments": "{}"}] * 600
    calls = [{"name": "followup", "arguments": json.dumps({"replies": [reply]})} for reply in ("Early", "Late")]
    path.write_bytes(zstandard.compress(session_log(calls[0], *others, calls[1]).encode()))
    assert preview_here(path, "--html", "-") == 0
    page = open_html(capsys.readouterr().out)
    page.get_by_label("Payload", exact=True).select_option(label="2. followup · line 603")
    page.get_by_role("button", name="Late").click()
    assert sent(page) == "Late"


def test_html_of_a_card_with_errors_is_a_draft_and_fails(path, open_html):
    path.write_text(json.dumps(card(text("fine"), text("{= nobody }"))))
    result = preview_once(path, "--html", "-")
    assert result.returncode == 1
    assert str(path.parent) not in result.stdout
    expect(open_html(result.stdout).locator(".draft .text")).to_have_text(["fine"])


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.dsh*.json")), ids=lambda path: path.name)
def test_an_example_becomes_a_page_that_fits_a_phone(example, webview, capsys):
    assert preview_here(example, "--html", "-") == 0
    webview.set_viewport_size({"width": 360, "height": 700})
    post_update(webview, update_in(capsys.readouterr().out))
    expect(webview.locator("h1")).to_have_text(example.name)
    expect(webview.locator(".card:not(.draft)")).to_be_visible()
    assert webview.evaluate("document.documentElement.scrollWidth") == 360
