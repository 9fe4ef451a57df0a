"""`--diff`, applied by real git."""

import os
import subprocess
from random import Random

from dsh_lsp.cli.diff import DiffPrinter
from tests.cli.samples import CLEAN, MISSPELT
from tests.cli.shell import posix_only
from tests.programs import require


def apply(diff, folder):
    command = [require("git"), "-c", "core.autocrlf=false", "apply", "-p0", "--whitespace=nowarn"]
    subprocess.run(command, input=diff.encode(), cwd=folder, check=True)


def test_a_path_may_be_given_in_any_way(dsh):
    names = ["a.json", "sub/b c.json", "sub/订单.json", "d.json"]
    dsh.write(dict.fromkeys(names, MISSPELT))
    subprocess.run([require("git"), "init", "--quiet"], cwd=dsh.folder.parent, check=True)
    given = [f".{os.sep}a.json", str(dsh.folder / "sub/b c.json"), "sub//订单.json", "../project/sub/../d.json"]
    apply(dsh("check", "--diff", *given).out, dsh.folder)
    assert list(map(dsh.read, names)) == [CLEAN] * 4


@posix_only
def test_links_and_names_that_need_quotes(dsh):
    names = ["a.dsh.json", 'b"\t\\.dsh.json']
    dsh.write(dict.fromkeys(names, MISSPELT))
    (dsh.folder / "link.dsh.json").symlink_to("a.dsh.json")
    apply(dsh("check", "--diff").out, dsh.folder)
    assert list(map(dsh.read, names)) == [CLEAN] * 2


def test_any_change_applies(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    random, printer, wanted = Random(1), DiffPrinter(), {}
    for name in map(str, range(300)):
        old = random.choices(["a\n", "b\n", "}\r\n", "\n", "-- c\n"], k=random.randint(1, 25))
        new = [random.choice([line] * 6 + ["", "x\n", line + "a\n"]) for line in old]
        before, wanted[name] = ("".join(lines) + random.choice(["", "end", "\n"]) for lines in (old, ["z\n", *new]))
        (tmp_path / name).write_bytes(before.encode())
        printer.print(name, before, wanted[name])
    apply(capsys.readouterr().out, tmp_path)
    assert {name: (tmp_path / name).read_bytes().decode() for name in wanted} == wanted


def test_among_many_like_fences_only_the_changed_lines_are_shown(capsys):
    before = '```json\n{\n  "kind": "txt",\n  "text": "a"\n}\n```\n\n' * 20_000
    DiffPrinter().print("a.md", before, before.replace('"txt",', '"text",\n  "tone": "muted",'))
    marks = [line[0] for line in capsys.readouterr().out.splitlines()[2:]]
    assert (marks.count("-"), marks.count("+")) == (20_000, 40_000)
