"""Which files a folder or a wildcard gives. Every file here has one finding, so the findings list them."""

import os

from tests.cli.samples import UNFIXABLE
from tests.cli.shell import posix_only

FENCED = f"```json\n{UNFIXABLE}\n```\n"


def add(dsh, *names):
    dsh.write({name: FENCED if name.endswith(".md") else UNFIXABLE for name in names})


def checked(dsh, *words, **options):
    return dsh.findings(*words, fields=["file"], **options)


def test_a_folder_gives_our_files_in_order_and_a_named_file_is_always_read(dsh):
    add(dsh, "z.dsh.json", "a/b.dsh.jsonl", "a/C.DSH.JSON", "other.json", "notes.md", "._z.dsh.json")
    add(dsh, "node_modules/p/a.dsh.json", ".venv/a.dsh.json", "card.txt")
    assert checked(dsh, ".", "card.txt", "z.dsh.json") == ["a/C.DSH.JSON", "a/b.dsh.jsonl", "z.dsh.json", "card.txt"]


def test_gitignore_counts_at_every_level_unless_the_path_is_named(dsh):
    add(dsh, "cards/a.dsh.json", "cards/a.old.dsh.json", "cards/keep/b.old.dsh.json", "cards/build/c.dsh.json")
    odd_lines = "[z-a]\n!\nbad\\\n[[:digit:]]x\n"
    dsh.write({".git/HEAD": "", ".gitignore": f"{odd_lines}build/\r\n*.old.*\n", "cards/keep/.gitignore": "!b.*"})
    assert checked(dsh, cwd="cards") == ["a.dsh.json", "keep/b.old.dsh.json"]
    assert dsh("check", "--format", "json").err == ""
    assert checked(dsh, "cards/build", "cards/a.old.dsh.json") == ["cards/build/c.dsh.json", "cards/a.old.dsh.json"]


def test_include_and_exclude_start_at_the_settings_file(dsh):
    add(dsh, "skills/a.md", "README.md", "out/a.json", "out/a.program.json", "drafts/a.dsh.json", "skills/old.md")
    dsh.write({"dsh-lsp.toml": 'include = ["skills/**/*.md", "out/*.json"]\nexclude = ["drafts/", "old.*"]'})
    assert checked(dsh) == ["out/a.json", "skills/a.md"]
    assert checked(dsh, cwd="skills") == ["a.md"]


def test_exclude_yields_to_a_named_path_unless_it_is_forced(dsh):
    add(dsh, "drafts/a.dsh.json", "old.dsh.json")
    dsh.write({"dsh-lsp.toml": 'exclude = ["drafts/", "old.*"]'})
    assert checked(dsh, "drafts", "old.dsh.json") == ["drafts/a.dsh.json", "old.dsh.json"]
    assert dsh("check", "--force-exclude", "drafts", "drafts/a.dsh.json", "old.dsh.json")[:2] == (0, "")


def test_wildcards_work_where_the_shell_leaves_them(dsh):
    add(dsh, "a.json", "deep/er/b.json", "[id].txt", "i.txt")
    result = dsh("check", "--format", "json", "**/*.json", "[id].txt", "*.nothing")
    assert [found["file"] for found in result.json] == ["a.json", f"deep{os.sep}er{os.sep}b.json", "[id].txt"]
    assert result.status == 2
    assert "cannot read *.nothing" in result.err


@posix_only
def test_loops_dead_links_and_pipes_are_passed_over(dsh):
    add(dsh, "a.dsh.json", "folder.dsh.json/b.dsh.json")
    (dsh.folder / "again").symlink_to(".")
    (dsh.folder / "loop.dsh.json").symlink_to("loop.dsh.json")
    (dsh.folder / "dead.dsh.json").symlink_to("gone")
    os.mkfifo(dsh.folder / "pipe.dsh.json")
    os.mkfifo(dsh.folder / "session.jsonl")
    assert checked(dsh) == ["a.dsh.json", "folder.dsh.json/b.dsh.json"]


def test_cards_with_formulas_are_found_and_their_expansions_are_not(dsh):
    add(dsh, "a.dshx.json", "a.spec.json", "b.spec.json")
    dsh.write({"dsh-lsp.toml": 'include = ["*.json"]'})
    assert checked(dsh) == ["a.dshx.json", "b.spec.json"]
