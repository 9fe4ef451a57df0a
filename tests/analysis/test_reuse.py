"""An analysis takes over what it can from the one before, and nobody can tell."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lsp import AcceptedWarning, Settings
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.model.caches import Cache
from dsh_lsp.sources.forms import LINES, MARKDOWN
from dsh_lsp.sources.markdown import fences
from dsh_lsp.sources.markdown_parser import markdown_parser
from dsh_lsp.syntax.excerpt import Excerpt
from tests.cards import SLIDER, card, in_source, text
from tests.strategies import seeded

WARNED = card(SLIDER, text("😀 <= n >"))
CARDS = [card(text("你好")), card('{"kind": "txt", "text": "a"}'), WARNED, in_source(WARNED), WARNED[:-9]]
RECORDS = [*CARDS, json.dumps({"role": "assistant", "content": f"```json\n{CARDS[1]}\n```\n" * 2}), "", "{", "  }"]
MARKDOWN_LINES = [
    *(f"```json\n{source}\n```" for source in CARDS),
    f"> ```\n> {WARNED}\n> ```",
    f"!!! note\n\n    ```json\n    {CARDS[1]}\n    ```",
    f"- a\n\n  ```json\n  {CARDS[1]}\n  ```",
    *("```", "````", "~~~", "```json", "  ```", "", "Text", "<!--", "-->", "<Tab>", CARDS[1]),
    "<!-- dsh-lsp: ignore wrong-delimiter -->",
    "<!-- dsh-lsp: template -->",
]
ACCEPTING = Settings(accepted=[AcceptedWarning("unused-control", "T", "slider n", "id", "n")])


def all_that_shows(analysis):
    payloads = [(p.span, p.program, p.document.excerpt.spelled("\n")) for p in analysis.payloads]
    return diagnostics_of(analysis, "file"), payloads, [record.span for record in analysis.records()]


@pytest.mark.parametrize(("form", "pieces"), [(LINES, RECORDS), (MARKDOWN, MARKDOWN_LINES)], ids=["lines", "markdown"])
@settings(seeded, max_examples=40)
@given(random=st.randoms(use_true_random=True))
def test_a_warm_analysis_equals_a_cold_one(form, pieces, random):
    lines, warm, cache = random.choices(pieces, k=6), None, Cache()
    for _ in range(4):
        at = random.randrange(len(lines) + 1)
        lines[at : at + random.randrange(2)] = random.choices(pieces, k=random.randrange(3))
        source = random.choice(["", "", "\ufeff"]) + "\n".join(lines).replace("\n", random.choice(["\n", "\r\n"]))
        options = random.choice([Settings(), Settings(), ACCEPTING])
        with cache.in_use():
            warm = analyse(source, options, form, previous=warm)
        assert all_that_shows(warm) == all_that_shows(analyse(source, options, form))


@seeded
@given(st.lists(st.sampled_from(MARKDOWN_LINES), max_size=16))
def test_markdown_reads_the_same_in_sections_as_whole(lines):
    source = "\n".join(lines)
    tokens = [token for token in markdown_parser().parse(source) if token.type == "fence" and "{" in token.content]
    assert [block.excerpt.text for block in fences(Excerpt(source))] == [t.content.removesuffix("\n") for t in tokens]


@pytest.mark.parametrize(("form", "layout"), [(LINES, "{}\n"), (MARKDOWN, "Text\n\n```json\n{}\n```\n")])
def test_only_the_changed_payload_is_checked_again(form, layout):
    before = analyse("".join(layout.format(card(text(f"Card {n}."))) for n in range(5)), Settings(), form)
    after = before.of("\n" + before.text.replace("Card 2.", "Edited"))
    kept = [old.unplaced is new.unplaced for old, new in zip(before.payloads, after.payloads, strict=True)]
    assert kept == [True, True, False, True, True]


def test_a_media_file_that_has_appeared_is_noticed():
    rows = [{"kind": "image", "title": name, "src": f"/{name}.png"} for name in "ab"]
    faults = {"/a.png": "was not found"}
    before = analyse(json.dumps({"options": rows, "noneLabel": "None"}), Settings(), probe_media=faults.get)
    assert ([found.code for found in diagnostics_of(before, "file")], before.is_current()) == (["doubtful-media"], True)
    faults.clear()
    assert not before.is_current()
    assert diagnostics_of(before.of(before.text), "file") == []
