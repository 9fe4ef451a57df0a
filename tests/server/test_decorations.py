"""Tokens and hints are kept between versions. Whatever is edited, they equal those of a document just opened."""

from random import Random

import pytest

from tests.cards import SLIDER, SWITCH, card, in_source, listing, text

NODES = [
    SLIDER,
    SWITCH,
    listing(text("{= item.qty * n }")),
    *(text(f"😀{'.' * 400} {{= n * {k} }}", "on") for k in range(20)),
]
LONG = card(*("\n" + node for node in NODES))
FENCES = "".join(f"> ```json\n> {card(SLIDER, text(f'中 {{= n + {k} }}'))}\n> ```\n\n" for k in range(3))
EDITS = [
    ("n * 1", "n * 12"),
    ("n + 1", "n + 12"),
    ("3", "4"),
    (", ", ",  "),
    ("😀", "😀中"),
    ("{= ", "{=  "),
    (": 2", ": 5"),
]


def tokens_of(data):
    line = column = 0
    for lines, columns, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + lines, columns if lines else column + columns
        yield line, column, length, kind


@pytest.mark.parametrize(
    ("source", "ending"),
    [(LONG, ".dsh.json"), (LONG.replace("\n", ""), ".dsh.json"), (in_source(LONG), ".dsh.json"), (FENCES, ".md")],
    ids=["long", "on one line", "in source", "fences"],
)
def test_warm_equals_cold(editor, source, ending):
    editor.open(source, "warm" + ending)
    latest = editor.ask("semanticTokens/full")
    data, edits = latest["data"], [edit for edit in [*EDITS, ("\n", "\n\n")] if edit[0] in source]
    for old, new in Random(1).sample(edits, len(edits)):
        editor.replace(old, new)
        latest = editor.ask("semanticTokens/full/delta", previousResultId=latest["resultId"])
        for edit in latest["edits"]:
            data[edit["start"] : edit["start"] + edit["deleteCount"]] = edit["data"]
        hints = editor.ask("inlayHint", range=editor.range_of(editor.text))
        warm, version = editor.uri, editor.version
        editor.open(editor.text, "cold" + ending)
        assert data == editor.ask("semanticTokens/full")["data"] != []
        assert hints == editor.ask("inlayHint", range=editor.range_of(editor.text)) != []
        editor.uri, editor.version = warm, version


def test_a_range_and_an_unknown_result_id(editor):
    editor.open(LONG)
    whole = editor.ask("semanticTokens/full/delta", previousResultId="unknown")["data"]
    lines = {"start": {"line": 5, "character": 0}, "end": {"line": 7, "character": 999}}
    expected = [token for token in tokens_of(whole) if 5 <= token[0] <= 7]
    assert list(tokens_of(editor.ask("semanticTokens/range", range=lines)["data"])) == expected
    assert [hint["position"]["line"] for hint in editor.ask("inlayHint", range=lines)] == [5, 5, 6, 6, 7, 7]
