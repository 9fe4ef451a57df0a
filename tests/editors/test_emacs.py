"""Emacs in batch mode, with `editors/emacs` installed as its instructions say."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.editors import cards
from tests.editors.driving import EDITORS, PATIENCE, read, write
from tests.programs import require

STEPS = Path(__file__).with_name("emacs_steps.el")
INIT = '(progn (package-initialize) (load (locate-user-emacs-file "dsh-lsp")))'


@pytest.fixture
def emacs(project, home, environment):
    """Opens a card, evaluates a form, and gives its value."""
    program = require("emacs")
    write(home / ".emacs.d/dsh-lsp.el", read(EDITORS / "emacs/dsh-lsp.el"))

    def emacs(text, form, init=""):
        write(project / "quote.dsh.json", text)
        test = f'(progn {init} (steps-open "quote.dsh.json") (steps-report {form}))'
        command = [program, "--batch", "--eval", INIT, "--load", STEPS, "--eval", test]
        done = subprocess.run(
            command, cwd=project, env=environment, capture_output=True, encoding="utf-8", timeout=PATIENCE
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return emacs


def test_a_finding_marks_its_word_once(emacs):
    [(message, marked)] = emacs(cards.MISSPELT, "(steps-findings)")
    assert marked == "seets"
    assert "`seats`" in message


def test_the_compile_command_takes_unsaved_text(emacs, project):
    emacs(cards.GOOD, '(progn (search-forward "报价") (insert "单") (dsh-compile))')
    assert json.loads(read(project / "quote.program.json"))["title"] == "报价单"


def test_the_preview_command_opens_a_browser(emacs):
    form = """(let (opened)
                (setq browse-url-browser-function (lambda (url &rest _) (setq opened url)))
                (dsh-preview)
                (steps-wait (lambda () opened)))"""
    assert emacs(cards.GOOD, form).startswith("http://127.0.0.1:")


def test_compile_on_save(emacs, project):
    init = "(setq-default eglot-workspace-configuration '(:dsh-lsp (:compileOnSave t)))"
    form = """(progn (search-forward "报价") (insert "单") (save-buffer)
                     (steps-wait (lambda () (file-exists-p "quote.program.json"))))"""
    emacs(cards.GOOD, form, init)
    assert json.loads(read(project / "quote.program.json"))["title"] == "报价单"
