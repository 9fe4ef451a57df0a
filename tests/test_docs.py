"""The docs say what the code does."""

import re

import pytest

import dsh_lsp
from docs.generate import pages
from dsh_lsp.semantics.functions import public_functions
from tests.cli.shell import Shell
from tests.recorded import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def test_generated_pages_are_current():
    """To renew them: python -m docs.generate"""
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, path.name


@pytest.mark.parametrize("page", ["README.md", "README.zh-CN.md", "docs/language.md", "docs/formulas.md"])
def test_the_cards_in_the_manual_are_clean(page):
    assert dsh_lsp.check((ROOT / page).read_text(encoding="utf-8"), form="markdown") == []


@pytest.mark.parametrize("page", ["README.md", "README.zh-CN.md"])
def test_the_readmes_commands_print_what_it_says(page, tmp_path):
    text = (ROOT / page).read_text(encoding="utf-8")
    dsh = Shell(tmp_path / "project")
    dsh.write({"loan.dshx.json": re.search(r"```dshx\n(.*?)```", text, re.DOTALL)[1]})
    commands = re.findall(r"^dsh-lsp (.*?) +# (.*)", text, re.MULTILINE)
    assert len(commands) == 2
    for words, printed in commands:
        result = dsh(*words.split())
        assert printed in result.out + result.err


def test_both_readmes_install_and_test_alike():
    pages = [(ROOT / name).read_text(encoding="utf-8") for name in ("README.md", "README.zh-CN.md")]
    english, chinese = (re.findall(r"^python3 .*", page, re.MULTILINE) for page in pages)
    assert english == chinese
    assert english[1] in (ROOT / ".ci/run").read_text(encoding="utf-8")


def test_each_recipe_shows_what_the_manual_says():
    page = (ROOT / "docs/formulas.md").read_text(encoding="utf-8")
    recipes = re.findall(r"^\| [^|]+ \| `(.+)` \| `(.+)` \| (.+) \|$", page, re.MULTILINE)
    assert len(recipes) >= 8
    for text, given, shown in recipes:
        values = {name: float(value) for name, value in re.findall(r"(\w+) = (-?[\d.]+)", given)}
        boxes = [{"kind": "number", "id": name, "label": name, "initial": value} for name, value in values.items()]
        card = {"title": "T", "controls": [*boxes, {"kind": "text", "text": text}]}
        assert dsh_lsp.run(card, formulas=True).text.splitlines()[-1] == shown


def test_the_manual_names_every_function():
    page = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name, function in public_functions().items() if f"`{function.signature}`" not in page] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|``.*?``|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor
