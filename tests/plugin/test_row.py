"""Editing a user's `cordis.patch.yml`."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lsp import DshError
from dsh_lsp.plugin.row import patch_text, running_row, with_row, without_row
from dsh_lsp.workspace.patch_file import read_patches

MODULE = "C:\\Users\\张三 #1\\venv\\Lib\\site-packages\\dsh_lsp\\plugin\\module\\index.mjs"
CONFIG = {"python": "C:\\Users\\张三 #1\\venv\\Scripts\\python.exe"}
ROW = "# 我的设置\n- id: intelligent-ui   # cards\n  config: {language: 'en', imageHosts: !!js process.env.HOSTS}\n"
FILES = [
    *("", "\n", "# Nothing yet\n", "# Nothing yet", "[]", "[]\n", "# Patches\n[] # none\n", "---\n[]\n"),
    *("---\n", "---\n# None yet\n", "- id:\ta\t# mine\n"),
    *(ROW, ROW.rstrip(), ROW + "\n\n", ROW + "# The end", "---\n" + ROW, "  - id: a\n    disabled: true\n"),
    "- insert:\n  - id: a\n    config: &shared\n      note: |\n        - id: dsh-lsp\n- id: b\n  config: *shared\n",
]


def installed(text):
    return with_row(text, MODULE, CONFIG)


@pytest.mark.parametrize("text", FILES)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_installing_and_uninstalling_give_back_every_byte(text, mark, newline):
    text = mark + text.replace("\n", newline)
    edited = installed(text)
    assert read_patches(edited, "it")[-1] == {"insert": [{"id": "dsh-lsp", "name": MODULE, "config": CONFIG}]}
    assert edited.startswith(text.partition("[]")[0])
    assert "\r" not in text or "\n" not in edited.replace("\r\n", "")
    assert installed(edited) == edited
    assert without_row(edited) == text


@pytest.mark.parametrize(
    "text",
    ["[ ]", "[\n]\n", "[\n  # None yet\n]\n", "[{id: a}]", "[{id: a} # 我的\n]", '\ufeff[\r\n  {"id": "a"},\r\n]\r\n'],
)
def test_a_list_in_brackets_is_edited_too(text):
    edited = installed(text)
    assert yaml.safe_load(edited) == [*yaml.safe_load(text), *yaml.safe_load(installed(None))]
    assert installed(edited) == edited
    assert without_row(edited) == text


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_file_that_another_program_wrote_as_json_stays_json(place):
    rows = [{"id": "a"}, {"id": "b"}]
    *others, ours = json.loads(installed(json.dumps(rows, indent=2)))
    others.insert(place, ours)
    assert json.loads(without_row(json.dumps(others, indent=2))) == rows


LINES = [
    "- id: a",
    "  config:",
    "    x: |",
    "    y: [1,",
    "      2]",
    "      text",
    "# note",
    "",
    "[]",
    "---",
    "...",
    "-",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=6), st.sampled_from(["\n", "\r\n"]))
def test_any_file_is_refused_or_keeps_its_rows_and_bytes(lines, newline):
    text = newline.join(lines)
    try:
        edited = installed(text)
    except DshError:
        return
    assert yaml.safe_load(edited)[:-1] == (yaml.safe_load(text) or [])
    assert without_row(edited) == text


def test_a_file_that_was_made_for_the_row_goes_with_it():
    assert without_row(installed(None)) is None
    assert without_row(installed(None) + ROW) == ROW


def test_the_last_row_leaves_a_list_behind():
    """DSH does not start on a file without one."""
    assert without_row(installed(ROW).replace(ROW, "# Mine\n")) == "# Mine\n[]\n"
    assert without_row(installed(None) + "# Mine\n") == "[]\n# Mine\n"


def test_a_moved_python_is_mended_in_place():
    edited = installed(ROW) + "        # Too chatty\n        warnings: false # for now\n" + ROW
    moved = with_row(edited, MODULE, {"python": "/new/python"})
    assert [line for line in moved.split("\n") if line not in edited.split("\n")] == ['        python: "/new/python"']
    assert without_row(moved) == ROW + "        # Too chatty # for now\n" + ROW


def test_switches_are_added_and_changed():
    edited = with_row(installed(ROW), MODULE, {"repairs": False, "warnings": False})
    assert running_row(with_row(edited, MODULE, {"repairs": True})).config == CONFIG | {
        "repairs": True,
        "warnings": False,
    }


def test_a_pasted_row_is_known_by_its_module():
    other = "- insert:\n    - id: other\n      name: other\n"
    pasted = other + patch_text(MODULE, CONFIG).partition("\n")[2].replace("id: dsh-lsp", "id: checker") + "\n"
    assert installed(pasted) == pasted
    assert without_row(pasted) == other


def test_a_row_that_was_moved_into_a_group_is_found():
    group = "- insert:\n  - id: mine\n    group: true\n    config:\n    - {id: other, name: other}\n"
    moved = group + patch_text(MODULE, CONFIG).partition("\n")[2] + "\n"
    assert installed(moved) == moved
    assert running_row(moved).config == CONFIG
    assert without_row(moved) == group


def test_later_patches_count():
    assert running_row(installed(ROW) + "- {id: dsh-lsp, disabled: true}\n") is None
    assert running_row(installed(ROW) + "- {id: dsh-lsp, config: {repairs: false}}\n").config == {"repairs": False}


@pytest.mark.parametrize(
    "text",
    [
        "- id: [",
        "a: b\n",
        "- text\n",
        "- id: a\n...\n",
        "- a: |\n    text",
        "- " * 2000,
        installed(None) * 2,
    ],
    ids=lambda text: text[:12],
)
def test_a_file_that_cannot_be_edited_safely_is_refused(text):
    with pytest.raises(DshError):
        installed(text)
