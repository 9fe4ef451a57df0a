"""An exported page is for sharing, so it tells nothing of the folders of the machine that made it."""

import json
import re
from base64 import b64decode

import pytest

from dsh_lsp.preview.page import standalone_page
from dsh_lsp.preview.update import exported_update
from tests.preview.views import card, text, update_in, view_of


def board(*rows):
    return {"options": [{"kind": "text", "title": "Neither"}, *rows]}


@pytest.mark.parametrize(
    "path",
    [
        "/home/ada/art/cover.png",
        "/home/ada/" + "a-long-folder/" * 6 + "cover.png",
        "/home/ada/图片/cover.bmp",
        " /home/ada/cover.png",
        "C:\\Users\\ada\\cover.png",
        "\\\\server\\ada\\cover.png",
        "file:///home/ada/cover.png",
        "~/ada/cover.png",
    ],
)
def test_no_folder_is_named_in_a_program_or_a_finding(path):
    row = {"kind": "image", "src": path, "value": path}
    payloads = [board(row, row), {"source": json.dumps(card({"kind": "image", "src": path}))}]
    html = standalone_page(view_of("\n".join(map(json.dumps, payloads)), name="a.jsonl"))
    update = update_in(html)
    assert "cover" in update
    assert not re.search(r"\bada\b", update)


@pytest.mark.parametrize("path", ["/home/ada/covers/", "../../home/ada/cover.png", "%HOME%\\ada\\cover.png"])
def test_a_path_that_the_host_refuses_is_not_quoted_either(path):
    update = exported_update(view_of(board({"kind": "image", "src": path})))
    assert "cover" in update
    assert not re.search(r"\bada\b", update)


def test_files_of_one_name_keep_their_own_pictures(tmp_path):
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "cover.png").write_text(folder)
    rows = [{"kind": "image", "src": str(tmp_path / folder / "cover.png")} for folder in ("a", "b")]
    html = standalone_page(view_of(board(*rows)))
    assert tmp_path.name not in html
    update = json.loads(update_in(html))
    sources = [row["src"] for row in update["view"]["drawables"]["1"]["program"]["options"][1:]]
    assert [b64decode(update["media"][source].partition(",")[2]) for source in sources] == [b"a", b"b"]


def program_in(update):
    return json.loads(update)["view"]["drawables"]["1"]["program"]


@pytest.mark.parametrize("words", ["/review src/main.py", "/usr/bin/env.sh", "C:\\Users\\ada\\notes.txt", "~/a/b.md"])
def test_text_that_merely_looks_like_a_path_is_shown_and_sent_as_written(words):
    assert program_in(exported_update(view_of({"replies": [words]})))["replies"] == [words]
    row = {"kind": "text", "title": words, "value": words}
    assert program_in(exported_update(view_of(board(row))))["options"][1] == row


@pytest.mark.parametrize(
    ("written", "exported"),
    [
        ("Use /art/cover.png.", "Use …/cover.png."),
        ("用/art/cover.png做封面\n/art/cover.png", "用…/cover.png做封面\n…/cover.png"),
        ("file:///art/cover.png", "…/cover.png"),
        ("https://example.com/art/cover.png", None),
        ("/old/art/cover.png", None),
        ("/art/cover.png.bak and /art/cover.png2", None),
    ],
)
def test_a_source_is_masked_where_it_recurs_but_not_inside_another_path(written, exported):
    row = {"kind": "image", "src": "/art/cover.png", "value": written}
    program = program_in(exported_update(view_of(board(row))))
    assert program["options"][1] == row | {"src": "…/cover.png", "value": exported or written}


def test_an_address_that_a_card_gets_wrong_is_not_masked_in_its_text():
    update = exported_update(view_of(card(text("yes and/or no"), {"kind": "link", "href": "and/or", "text": "t"})))
    assert "yes and/or no" in update
