"""Helix inside tmux, with `editors/helix` installed as its instructions say."""

import json
import shutil

import pytest

from tests.editors import cards
from tests.editors.driving import EDITORS, read, wait_until, write
from tests.programs import require


@pytest.fixture
def helix(project, home, terminal):
    hx = require("hx", "helix")
    shutil.copytree(EDITORS / "helix", home / ".config/helix")

    def helix(name, text):
        terminal.start(hx, write(project / name, text))
        return terminal

    return helix


@pytest.mark.parametrize(
    ("name", "text"), [("quote.dsh.json", cards.MISSPELT), ("notes.md", cards.MARKDOWN)], ids=["card", "fence"]
)
def test_a_finding_marks_its_word(helix, project, name, text):
    terminal = helix(name, text)
    terminal.wait_for("● 1")
    terminal.press("]", "d")  # Selects what the finding marks.
    terminal.wait_for("`seets`")
    terminal.press("~", ":write", "Enter")  # Swaps the selection's case.
    terminal.wait_for("written")
    assert read(project / name) == text.replace("seets", "SEETS")


def test_a_card_has_the_colours_of_json(helix):
    terminal = helix("quote.dsh.json", cards.GOOD)
    terminal.wait_for("slider")
    terminal.press("/50", "Enter", ":tree-sitter-highlight-name", "Enter")
    terminal.wait_for("constant.numeric")


def test_compile_on_save(helix, home, project):
    settings = home / ".config/helix/languages.toml"
    write(settings, read(settings).replace("# config =", "config ="))
    terminal = helix("quote.dsh.json", cards.MISSPELT)
    terminal.wait_for("● 1")
    terminal.press("/seets", "Enter", "|echo seats", "Enter", ":write", "Enter")
    wait_until((project / "quote.program.json").exists, terminal.screen)
    assert json.loads(read(project / "quote.program.json"))["title"] == "报价"


@cards.in_a_file_and_a_fence
def test_formulas(helix, home, project, name, holding):
    write(home / ".config/helix/config.toml", "editor = { idle-timeout = 5, lsp.display-inlay-hints = true }\n")
    text = holding(cards.FORMULAS)
    terminal = helix(name, text)

    def shows_values():
        terminal.press("l", "h")  # Helix asks for them when it goes idle after a key.
        return '= "¥25.00"' in terminal.screen()

    wait_until(shows_values, terminal.screen)
    terminal.press("/money.t", "Enter", "Space", "k")
    terminal.wait_for("At the start:")
    terminal.press("g", "d")
    terminal.wait_for(f" {cards.line_of(text, 'total')}:13")
    terminal.press("g", "r")
    terminal.wait_for("2/2")
    terminal.press("C-c", "Space", "r")
    terminal.wait_for("rename-to:")
    terminal.press("C-u", "price", "Enter")
    terminal.wait_for("money(price")

    terminal.press("/seats . 3", "Enter", "Space", "a")
    terminal.wait_for("Extract to `let`")
    terminal.press("Enter")
    terminal.wait_for("round(formula1")
    terminal.press("/round", "Enter", "cfix", "C-x")
    terminal.wait_for("fixed")
    terminal.press("Tab", "Enter", "Escape")
    terminal.wait_for("NOR")
    terminal.press(":write", "Enter", "/price,", "Enter", "i")
    terminal.wait_for("money(x, symbol")
    expected = holding(cards.FORMULAS_EXTRACTED).replace("total", "price").replace("round", "fixed")
    wait_until(lambda: read(project / name) == expected, terminal.screen)


def test_a_field_of_records(helix, project):
    terminal = helix("banks.dshx.json", cards.RECORDS.replace("b.fee", "nothing"))
    terminal.wait_for("● 1")
    terminal.press("/nothing", "Enter", "cb.f", "C-x")
    terminal.wait_for("property")
    terminal.press("Tab", "Enter", "Escape")
    terminal.wait_for("NOR")
    terminal.press("Space", "k")
    terminal.wait_for("in turn:")
    terminal.press("C-c", "Space", "r")
    terminal.wait_for("rename-to:")
    terminal.press("C-u", "cost", "Enter")
    terminal.wait_for("b.cost")
    terminal.press(":write", "Enter")
    wait_until(lambda: read(project / "banks.dshx.json") == cards.RECORDS_RENAMED, terminal.screen)


def test_one_warning_is_silenced(helix, project):
    terminal = helix("quote.dsh.json", cards.UNROUNDED)
    terminal.wait_for("● 1")
    terminal.press("]", "d", "Space", "a")
    terminal.wait_for("Silence")
    terminal.press("Down", "Enter")
    wait_until(lambda: "● 1" not in terminal.screen(), terminal.screen)
    assert "unrounded-number" in read(project / "dsh-lsp-accepted.json")
