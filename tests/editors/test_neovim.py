"""Neovim, with `editors/neovim` installed as its instructions say."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.editors import cards
from tests.editors.driving import EDITORS, PATIENCE, read, wait_until, write
from tests.programs import require

STEPS = Path(__file__).with_name("neovim_steps.lua")
SCRIPT = """
local steps = dofile(arg[1])
steps.open(arg[2])
io.stdout:write(vim.json.encode((function() {body} end)() or vim.NIL))
"""


@pytest.fixture
def nvim(home):
    write(home / ".config/nvim/plugin/dsh-lsp.lua", read(EDITORS / "neovim/dsh-lsp.lua"))
    return require("nvim")


@pytest.fixture
def neovim(nvim, project, home, environment):
    """Opens a text without a screen, runs some Lua, and gives what that returns."""

    def neovim(text, body, name="quote.dsh.json", init=""):
        write(project / name, text)
        init_file, script = write(home / "init.lua", init), write(home / "test.lua", SCRIPT.format(body=body))
        command = [nvim, "--headless", "-u", init_file, "-l", script, STEPS, name]
        done = subprocess.run(
            command, cwd=project, env=environment, capture_output=True, encoding="utf-8", timeout=PATIENCE
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return neovim


@pytest.mark.parametrize(
    ("name", "text"), [("quote.dsh.json", cards.MISSPELT), ("notes.md", cards.MARKDOWN)], ids=["card", "fence"]
)
def test_a_finding_marks_its_word_once(neovim, name, text):
    assert neovim(text, "return steps.findings()", name) == [["unknown-name", "seets"]]


def test_hints_lens_and_completion_on_screen(nvim, terminal, project):
    path = write(project / "quote.dsh.json", cards.GOOD)
    terminal.start(nvim, path)
    terminal.wait_for("= 24")
    terminal.wait_for("2/120 nodes")
    terminal.press("/12", "Enter", "cwse", "C-x", "C-o")
    terminal.wait_for("slider: a number")
    terminal.press("C-y", "Escape", ":write", "Enter")
    wait_until(lambda: read(path) == cards.GOOD.replace("12", "seats"), terminal.screen)


def test_a_node_snippet_expands(nvim, terminal, project):
    path = write(project / "quote.dsh.json", cards.GOOD)
    terminal.start(nvim, path)
    terminal.wait_for("2/120 nodes")
    terminal.press("/元", "Enter", "A callo", "C-x", "C-o")
    terminal.wait_for("callout")
    terminal.press("C-y")
    terminal.wait_for("3/120 nodes")
    terminal.press("注意", "Escape", ":write", "Enter")
    expected = cards.GOOD.replace('元" }', '元" }, { "kind": "callout", "text": "注意" }')
    wait_until(lambda: read(path) == expected, terminal.screen)


def test_rename(neovim):
    body = 'steps.go_to("seats * 12") return steps.text_after(function() vim.lsp.buf.rename("chairs") end)'
    assert neovim(cards.GOOD, body) == cards.RENAMED


def test_quick_fix(neovim):
    body = """
        steps.findings()
        steps.go_to("seets")
        return steps.text_after(function()
          vim.lsp.buf.code_action({ context = { only = { "quickfix" } }, apply = true })
        end)
    """
    assert neovim(cards.MISSPELT, body) == cards.GOOD


def test_compile_on_save(neovim, project):
    body = 'vim.cmd("%s/报价/新价/ | write") steps.wait_for_file("quote.program.json")'
    init = 'vim.lsp.config("dsh-lsp", { settings = { ["dsh-lsp"] = { compileOnSave = true } } })'
    neovim(cards.GOOD, body, init=init)
    assert json.loads(read(project / "quote.program.json"))["title"] == "新价"


def test_the_compile_command(neovim, project):
    neovim(cards.GOOD, 'vim.cmd.DshCompile() steps.wait_for_file("quote.program.json")')
    assert json.loads(read(project / "quote.program.json"))["title"] == "报价"


def test_the_preview_command_opens_a_browser(neovim):
    body = """
        local opened
        vim.ui.open = function(url) opened = url return {} end
        vim.cmd.DshPreview()
        steps.wait(function() return opened ~= nil end)
        return opened
    """
    assert neovim(cards.GOOD, body).startswith("http://127.0.0.1:")


@cards.in_a_file_and_a_fence
def test_formulas_on_screen(nvim, terminal, project, name, holding):
    text = holding(cards.FORMULAS)
    path = write(project / name, text)
    terminal.start(nvim, path)
    terminal.wait_for('= "¥25.00"')
    terminal.press("/total,", "Enter", "K")
    terminal.wait_for("At the start:")
    terminal.press("C-]")
    terminal.wait_for(f" {cards.line_of(text, 'total')},13")
    terminal.press("grr")
    terminal.wait_for("[Quickfix List]")
    terminal.press(":quit", "Enter", "grn")
    terminal.wait_for("New Name")
    terminal.press("C-u", "price", "Enter")
    terminal.wait_for("money(price")

    terminal.press("/seats . 3", "Enter", "v8l", "gra")
    terminal.press(terminal.wait_for_match(r"(\d+): Extract to `let`")[1], "Enter")
    terminal.wait_for("round(formula1")
    terminal.press("Escape", "/round", "Enter", "cwfix", "C-x", "C-o")
    terminal.wait_for("fixed")
    terminal.press("C-y", "Escape", ":write", "Enter", "/price,", "Enter", "i", "C-s")
    terminal.wait_for("money(x, symbol")
    expected = holding(cards.FORMULAS_EXTRACTED).replace("total", "price").replace("round", "fixed")
    wait_until(lambda: read(path) == expected, terminal.screen)


def test_a_field_of_records_on_screen(nvim, terminal, project):
    path = write(project / "banks.dshx.json", cards.RECORDS.replace("b.fee", "1"))
    terminal.start(nvim, path)
    terminal.wait_for("= 1")
    terminal.press("/1 for", "Enter", "sb.f", "C-x", "C-o")
    terminal.wait_for("field")
    terminal.press("C-y", "Escape")
    terminal.wait_for("= 300")
    terminal.press("K")
    terminal.wait_for("in turn:")
    terminal.press("grn")
    terminal.wait_for("New Name")
    terminal.press("C-u", "cost", "Enter")
    terminal.wait_for("b.cost")
    terminal.press(":write", "Enter")
    wait_until(lambda: read(path) == cards.RECORDS_RENAMED, terminal.screen)


def test_one_warning_is_silenced(neovim, project):
    body = """
        steps.findings()
        steps.go_to("seats / 3")
        vim.lsp.buf.code_action({ filter = function(action) return action.title:find("Silence") end, apply = true })
        steps.wait(function() return #vim.diagnostic.get(0) == 0 end)
    """
    neovim(cards.UNROUNDED, body)
    assert "unrounded-number" in read(project / "dsh-lsp-accepted.json")
