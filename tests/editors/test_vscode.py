"""VS Code, as code-server in Chromium, with the `.vsix` that `editors/vscode` builds."""

import json
import re

import pytest
from playwright.sync_api import sync_playwright

from tests.editors import cards
from tests.editors.code_server import build_extension, running_vscode
from tests.editors.driving import read, wait_until, write
from tests.editors.workbench import open_window
from tests.programs import DSH_LSP, require

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


# Not for the whole session: while Playwright runs, async tests elsewhere cannot start their event loop.
@pytest.fixture(scope="module")
def browser():
    path = require("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture(scope="module")
def extension():
    require("code-server")
    return build_extension()


def install_server(path):
    """A stand-in for the executable that leaves a mark when it is run."""
    write(path, f'#!/bin/sh\ntouch "$0.ran"\nexec "{DSH_LSP}" "$@"\n').chmod(0o755)
    return path.with_name(f"{path.name}.ran")


@pytest.fixture(scope="module")
def shared_window(browser, extension, tmp_path_factory):
    """One for most tests, since it is slow to start. Its server is in the workspace's `.venv`."""
    folder = tmp_path_factory.mktemp("cards") / "卡片 folder"
    install_server(folder / ".venv/bin/dsh-lsp")
    write(folder / ".vscode/settings.json", "{}")  # VS Code can miss one that is made while it starts.
    write(folder / "first.dsh.json", cards.MISSPELT)
    with (
        running_vscode(tmp_path_factory.mktemp("home"), extension, "--disable-workspace-trust") as address,
        open_window(browser, address, folder, "first.dsh.json") as window,
    ):
        window.wait_for_problems(errors=1)
        yield window


@pytest.fixture
def vscode(shared_window):
    shared_window.close_everything()
    return shared_window


def program_beside(card):
    path = card.with_name(card.name.replace(".dsh.", ".program."))
    wait_until(path.exists)
    return json.loads(read(path))


def test_a_finding_marks_its_word_and_is_fixed(vscode):
    path = vscode.open("fix.dsh.json", cards.MISSPELT)
    vscode.wait_for_problems(errors=1)
    vscode.keyboard.press("F8")  # Goes to the start of the next finding.
    vscode.shows(vscode.editor.locator(".marker-widget"), "there is no name `seets`")
    vscode.keyboard.press("Control+.")
    vscode.page.locator(".action-widget .monaco-list-row.focused").filter(has_text="`seats`").wait_for()
    vscode.keyboard.press("Enter")
    vscode.wait_for_problems(errors=0)
    vscode.save_and_expect(path, cards.GOOD)


def test_a_fence_has_findings(vscode):
    vscode.open("notes.md", cards.MARKDOWN)
    vscode.wait_for_problems(errors=1)
    vscode.keyboard.press("F8")
    vscode.shows(vscode.editor.locator(".marker-widget"), "there is no name `seets`")


def test_the_json_server_keeps_its_files_and_stays_out_of_cards(vscode):
    vscode.open("other.json", cards.OTHER_JSON.replace('"title":', '"title"'))
    vscode.wait_for_problems(errors=1)  # The JSON server is up.
    vscode.open("comma.dsh.json", cards.GOOD.replace('"报价",', '"报价"'))
    vscode.shows(vscode.editor, "2/120 nodes")
    vscode.wait_for_problems(errors=2)

    path = vscode.open("format.json", cards.OTHER_JSON)
    vscode.run("Format Document")  # With two formatters, VS Code would ask which.
    vscode.editor.locator(".view-line").nth(5).wait_for()
    vscode.save_and_expect(path, json.dumps(json.loads(cards.OTHER_JSON), indent=4, ensure_ascii=False))


def test_formatting_a_card(vscode):
    path = vscode.open("format.dsh.json", json.dumps(json.loads(cards.GOOD), ensure_ascii=False))
    vscode.shows(vscode.editor, "2/120 nodes")
    vscode.run("Format Document")
    vscode.editor.locator(".view-line").nth(5).wait_for()
    vscode.save_and_expect(path, cards.GOOD)


def test_completion(vscode):
    path = vscode.open("complete.dsh.json", cards.GOOD)
    vscode.select("12")
    vscode.keyboard.type("se")
    vscode.page.locator(".suggest-widget.visible .monaco-list-row.focused").filter(has_text="seats").wait_for()
    vscode.keyboard.press("Enter")
    vscode.save_and_expect(path, cards.GOOD.replace("12", "seats"))


def test_rename(vscode):
    path = vscode.open("rename.dsh.json", cards.GOOD)
    vscode.select("seats")
    vscode.keyboard.press("F2")
    vscode.page.locator(".rename-box input:focus").fill("chairs")
    vscode.keyboard.press("Enter")
    vscode.shows(vscode.editor, "chairs * 12")
    vscode.save_and_expect(path, cards.RENAMED)


def test_the_lens_compiles(vscode):
    path = vscode.open("lens.dsh.json", cards.GOOD)
    vscode.editor.locator(".codelens-decoration a").filter(has_text="2/120 nodes").click()
    assert program_beside(path)["title"] == "报价"


def test_the_compile_command_takes_unsaved_text(vscode):
    path = vscode.open("command.dsh.json", cards.GOOD)
    vscode.replace("报价", "新价")
    vscode.run("DSH: Compile")
    assert program_beside(path)["title"] == "新价"


def test_defaults_do_not_override_the_settings_file(vscode):
    write(vscode.folder / "configured/dsh-lsp.toml", "compile-on-save = true\n")
    path = vscode.open("configured/save.dsh.json", cards.GOOD)
    vscode.replace("报价", "新价")
    vscode.keyboard.press("Control+s")
    assert program_beside(path)["title"] == "新价"


def test_settings_are_set_and_unset_without_a_restart(vscode):
    path = vscode.open("settings.dsh.json", re.sub(r"\{=.*?\}", "", cards.GOOD))
    chosen = {"dsh-lsp.compileOnSave": True, "dsh-lsp.rules": {"unused-control": "error"}}
    settings = write(vscode.folder / ".vscode/settings.json", json.dumps(chosen))
    vscode.wait_for_problems(errors=1)
    vscode.replace("报价", "新价")
    vscode.keyboard.press("Control+s")
    assert program_beside(path)["title"] == "新价"
    write(settings, "{}")
    vscode.wait_for_problems(errors=0)


def test_the_program_follows_the_source(vscode):
    vscode.open("program.dsh.json", cards.MISSPELT)
    vscode.run("DSH: Show Program to the Side")
    vscode.shows(vscode.beside, "Line 6: there is no name `seets`")
    vscode.replace("seets", "seats")
    vscode.shows(vscode.beside, '"title": "报价"')
    vscode.replace("报价", "新价")
    vscode.shows(vscode.beside, '"title": "新价"')


def test_the_preview_follows_the_source_and_reveals_it(vscode):
    vscode.open("preview.dsh.json", cards.GOOD)
    vscode.run("DSH: Open Preview to the Side")
    vscode.preview.get_by_text("合计 💰 24 元").wait_for()
    vscode.replace("12", "15")
    vscode.preview.get_by_text("合计 💰 30 元").wait_for()

    vscode.preview.get_by_text("座位 🪑").click()
    vscode.editor.locator(".active-line-number").filter(has_text="5").wait_for()

    mark = vscode.folder / ".venv/bin/dsh-lsp.ran"
    mark.unlink()
    vscode.focus_editor()
    vscode.run("DSH: Restart Server")
    wait_until(mark.exists)
    vscode.replace("15", "20")
    vscode.preview.get_by_text("合计 💰 40 元").wait_for()


def test_finding_the_server(browser, extension, home, project):
    """An untrusted workspace offers two executables, and at first there is none on PATH."""
    in_venv, chosen = install_server(project / ".venv/bin/dsh-lsp"), install_server(project / "tools/server")
    write(project / ".vscode/settings.json", json.dumps({"dsh-lsp.serverPath": "${workspaceFolder}/tools/server"}))
    write(project / "quote.dsh.json", cards.MISSPELT)
    with running_vscode(home, extension) as address, open_window(browser, address, project, "quote.dsh.json") as vscode:
        message = vscode.notification('Run "pip install ." in a clone')
        message.wait_for()

        write(home / "bin/dsh-lsp", "#!/bin/sh\nexit 1\n").chmod(0o755)
        message.get_by_role("button", name="Try Again").click()
        message = vscode.notification("server does not run")
        message.wait_for()

        on_path = install_server(home / "bin/dsh-lsp")
        message.get_by_role("button", name="Try Again").click()
        vscode.wait_for_problems(errors=1)
        assert (on_path.exists(), in_venv.exists(), chosen.exists()) == (True, False, False)

        vscode.page.locator(".statusbar").get_by_text("Restricted Mode").click()
        vscode.page.get_by_role("button", name=re.compile(r"^Trust\b")).first.click()
        wait_until(chosen.exists)
