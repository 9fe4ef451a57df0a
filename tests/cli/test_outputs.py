"""An output replaces only an earlier output, whatever the file's name."""

import json

import pytest

import dsh_lsp
from tests.cards import SLIDER, card, text
from tests.cli.samples import CLEAN, THREE_REPLIES
from tests.cli.shell import posix_only

OPENAPI = '{"openapi": "3.1.0", "info": {"title": "Pets"}, "paths": {}}'
BOARD = json.dumps({"title": "Pick", "options": [{"kind": "text", "id": id, "title": id, "value": id} for id in "ab"]})
QUESTIONS = '{"questions": [{"id": "a", "question": "First?"}]}'
MANIFEST = "dsh-lsp-expanded.json"


def times(factor):
    return card(SLIDER, text("{= scaled }"), extra=f'"let": {{"scaled": "n * {factor}"}}, ')


@pytest.mark.parametrize("theirs", [OPENAPI, CLEAN, BOARD, QUESTIONS, "notes", '{"v": 7}', "[]", "null"])
@pytest.mark.parametrize(("command", "output"), [("compile", "a.program.json"), ("expand", "a.spec.json")])
def test_a_file_of_the_users_needs_force(dsh, command, output, theirs):
    dsh.write({"a.dshx.json": times(2), output: theirs})
    result = dsh(command, "--write")
    assert (result.status, "--force" in result.err) == (2, True)
    assert (dsh.read(output), len(dsh.files())) == (theirs, 2)
    assert dsh(command, "--write", "--force").status == 0
    dsh.write({"a.dshx.json": times(3)})
    assert dsh(command, "--write").status == dsh(command, "--check").status == 0


@pytest.mark.parametrize("source", [CLEAN, THREE_REPLIES, BOARD, QUESTIONS])
def test_the_program_of_each_tool_is_ours_after_git_has_changed_its_line_ends(dsh, source):
    dsh.write({"a.dsh.json": source})
    assert dsh("compile", "--write").status == 0
    dsh.write({"a.dsh.json": card(text("New")), "a.program.json": dsh.read("a.program.json").replace("\n", "\r\n")})
    assert dsh("compile", "--write") == (0, "", "1 program written, 0 up to date.\n")


@pytest.mark.parametrize(("version", "status"), [(7, 0), ("dshx-1", 0), ("dshx-12", 0), (8, 2), ("other-1", 2)])
def test_a_program_is_told_by_its_version(dsh, version, status):
    old = {"v": version, "kind": "deliver", "title": "Old", "nodes": []}
    dsh.write({"a.dsh.json": CLEAN, "a.program.json": json.dumps(old, indent=4)})
    assert dsh("compile", "--write").status == status


def test_an_expanded_card_stays_ours_when_it_is_laid_out_again_but_not_when_it_is_edited(dsh):
    dsh.write({"a.dshx.json": times(2)})
    dsh("expand", "--write")
    dsh.write({"a.dshx.json": times(3), "a.spec.json": json.dumps(json.loads(dsh.read("a.spec.json")), indent=8)})
    assert dsh("expand", "--write").status == 0
    edited = json.dumps(json.loads(dsh.read("a.spec.json")) | {"title": "Mine"})
    dsh.write({"a.spec.json": edited})
    assert (dsh("expand", "--write").status, dsh.read("a.spec.json")) == (2, edited)


def test_the_manifest_takes_in_a_card_that_is_up_to_date_and_forgets_one_that_is_gone(dsh):
    dsh.write({"a.dshx.json": times(2), "a.spec.json": dsh_lsp.expand(times(2))})
    dsh.write({MANIFEST: json.dumps({"gone.spec.json": "0" * 64})})
    assert dsh("expand", "--write").err == "0 plain cards written, 1 up to date.\n"
    assert list(json.loads(dsh.read(MANIFEST))) == ["a.spec.json"]


def test_a_file_in_the_place_of_the_manifest_needs_force_too(dsh):
    dsh.write({"a.dshx.json": times(2), MANIFEST: OPENAPI})
    result = dsh("expand", "--write")
    assert (result.status, "--force" in result.err, dsh.read(MANIFEST)) == (2, True, OPENAPI)
    assert dsh("expand", "--write", "--force").status == 0


@posix_only
def test_force_never_replaces_the_source(dsh):
    dsh.write({"a.dsh.json": CLEAN})
    (dsh.folder / "a.program.json").symlink_to("a.dsh.json")
    assert (dsh("compile", "--write", "--force").status, dsh.read("a.dsh.json")) == (2, CLEAN)
