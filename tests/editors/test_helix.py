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
