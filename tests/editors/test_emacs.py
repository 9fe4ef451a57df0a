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

    def emacs(text, form, init="", name="quote.dsh.json"):
        write(project / name, text)
        test = f'(progn {init} (steps-open "{name}") (steps-report {form}))'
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


@cards.in_a_file_and_a_fence
def test_formulas(emacs, name, holding):
    form = """(vector (progn (steps-go-to "total,") (steps-face))
                      (steps-documentation #'eglot-hover-eldoc-function)
                      (steps-documentation #'eglot-signature-eldoc-function)
                      (length (xref-backend-references 'eglot "total"))
                      (progn (xref-find-definitions "LSP identifier at point") (line-number-at-pos))
                      (progn (eglot-rename "price")
                             (steps-code-action "seats / 3" "Extract to `let`")
                             (steps-go-to "round") (delete-char 5) (insert "fix") (steps-complete)
                             (buffer-substring-no-properties (point-min) (point-max))))"""
    text = holding(cards.FORMULAS)
    face, hover, signature, references, line, edited = emacs(text, form, name=name)
    assert "font-lock-variable-name-face" in face
    assert "At the start:" in hover
    assert signature.startswith("money(x, symbol")
    assert (references, line) == (2, cards.line_of(text, "total"))
    assert edited == holding(cards.FORMULAS_EXTRACTED).replace("total", "price").replace("round", "fixed")


def test_a_field_of_records(emacs):
    form = """(vector (progn (steps-go-to "fee for") (delete-char 3) (insert "f") (steps-complete)
                             (steps-documentation #'eglot-hover-eldoc-function))
                      (progn (eglot-rename "cost") (buffer-substring-no-properties (point-min) (point-max))))"""
    hover, edited = emacs(cards.RECORDS, form, name="banks.dshx.json")
    assert "in turn:" in hover
    assert edited == cards.RECORDS_RENAMED


def test_one_warning_is_silenced(emacs, project):
    form = """(progn (steps-findings)
                     (steps-code-action "seats / 3" "Silence `unrounded-number` here")
                     (steps-wait (lambda () (flymake-start) (null (flymake-diagnostics)))))"""
    emacs(cards.UNROUNDED, form)
    assert "unrounded-number" in read(project / "dsh-lsp-accepted.json")
