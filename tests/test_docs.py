"""The docs say what the code does."""

import re

import pytest

import dsh_lsp
from docs.generate import pages
from tests.recorded import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_generated_pages_are_current():
    """To renew them: python -m docs.generate"""
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, path.name


def test_the_cards_in_the_manual_are_clean():
    assert dsh_lsp.check((ROOT / "docs/language.md").read_text(encoding="utf-8"), form="markdown") == []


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
