"""The search of a folder, beside what real git lists."""

import os
import random
import subprocess

import pytest

from dsh_lsp.workspace.discovery import search
from dsh_lsp.workspace.patterns import Patterns
from dsh_lsp.workspace.project import Projects
from tests.programs import require

FOLDERS = ("", "cards/", "cards/old/", "build/", "build/cards/", "build/cards/deep/")
CARDS = [f"{folder}{name}.dsh.json" for folder in FOLDERS for name in ("a", "keep", "b 1", "中", "[x]")]
NAMES = [
    "*",
    "**",
    "cards",
    "build",
    "old",
    "deep",
    "*.json",
    "keep.*",
    "?.dsh.json",
    "???.dsh.json",
    "[a-c]*",
    "[!a]*",
]
NAMES += ["*[[:digit:]]*", r"\[x\]*", "[]x[]*", "b\\ 1*", "*a*d*", "c*s", "[a", "中*", "[^k]*.dsh.json"]


def git(folder, *words):
    alone = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    alone |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    settings = ["user.name=test", "user.email=test@example.invalid", "core.excludesFile=", "core.ignoreCase=false"]
    command = [require("git"), *(word for setting in settings for word in ("-c", setting)), *words]
    return subprocess.run(command, cwd=folder, env=alone, capture_output=True, check=True).stdout.decode()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def found(folder):
    return {path.relative_to(folder).as_posix() for path in search(folder, Projects())}


def listed_by_git(folder):
    names = git(folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0")
    return {name for name in names if name.endswith(".dsh.json")}


@pytest.fixture
def top(tmp_path):
    write(tmp_path / "top", dict.fromkeys(CARDS, ""))
    git(tmp_path / "top", "init")
    return tmp_path / "top"


@pytest.mark.parametrize(
    "files",
    [
        {".gitignore": "*\n!*/\n!*.dsh.json\n"},
        {".gitignore": "build/**\n!build/keep.dsh.json\n"},
        {".gitignore": "build/**\n", "build/.gitignore": "!keep.*\n"},
        {".gitignore": "build/\n!build/keep.dsh.json\n"},
        {".gitignore": "cards/**/\n"},
        {".gitignore": "\ufeffold/ \r\n#a.*\r\n keep.*\r\n"},
        {".git/info/exclude": "a.*\nkeep.*", "cards/.gitignore": "!keep.*"},
    ],
    ids=str,
)
def test_common_ways_to_ignore(top, files):
    write(top, files)
    assert found(top) == listed_by_git(top) != set()
    assert found(top / "cards") == listed_by_git(top / "cards")


def test_random_patterns(top):
    draw = random.Random(1)

    def pattern():
        path = "/".join(draw.choices(NAMES, k=draw.choice([1, 1, 2, 3])))
        return draw.choice(["", "", "!"]) + draw.choice(["", "", "/"]) + path + draw.choice(["", "", "/"])

    results = set()
    for _ in range(150):
        names = (".gitignore", "build/.gitignore", ".git/info/exclude")
        files = {name: "\n".join(pattern() for _ in range(draw.randrange(4))) for name in names}
        write(top, files)
        ours = found(top)
        assert ours == listed_by_git(top), files
        results.add(frozenset(ours))
    assert len(results) > 40


def test_a_linked_work_tree_shares_the_excludes(top):
    git(top, "commit", "--allow-empty", "--message", "Start")
    git(top, "worktree", "add", "../linked")
    write(top.parent, {"top/.git/info/exclude": "a.*", "linked/a.dsh.json": "", "linked/b.dsh.json": ""})
    assert found(top.parent / "linked") == listed_by_git(top.parent / "linked") == {"b.dsh.json"}


def test_a_repository_inside_another_has_its_own_patterns(top):
    write(top, {".gitignore": "a.*"})
    git(top / "cards", "init")
    assert {name for name in found(top) if name.endswith("a.dsh.json")} == {"cards/a.dsh.json", "cards/old/a.dsh.json"}


@pytest.mark.parametrize("pattern", ["build", "build/**", "/build/cards/"])
def test_naming_an_ignored_folder_is_asking_for_it(top, pattern):
    write(top, {".gitignore": f"{pattern}\nkeep.*"})
    assert "deep/keep.dsh.json" in found(top / "build/cards")


def test_exclude_is_read_in_the_same_way(top):
    write(top, {"dsh-lsp.toml": "exclude = ['*', '!*/', '!keep.*', 'build/**', '!build/a.*']"})
    assert found(top) == {"keep.dsh.json", "cards/keep.dsh.json", "cards/old/keep.dsh.json", "build/a.dsh.json"}


def test_many_stars_are_matched_at_once():
    assert not Patterns(["*a" * 40 + "*b"]).match("a" * 200)
