"""`use`: the names that a card takes from other files, and each way in which that can go wrong."""

import json
import os

import pytest
from jsonschema import Draft7Validator

import dsh_lsp
from dsh_lsp.analysis.tools import TOOLS
from dsh_lsp.catalog.schema import json_schema
from dsh_lsp.formulas.schema import FORMULAS
from tests.cli.shell import posix_only

PAY = {"kind": "number", "id": "pay", "label": "Pay", "min": 0, "max": 9000, "initial": 1000}
TAX = {"let": {"rates": [0.1, 0.2], "tax(x)": "round(x * rates[x > 2000 ? 1 : 0], 2)"}}


def card(*use, text="{= tax(pay) }", nodes=(), **more):
    return {"title": "T", "use": list(use), "controls": [PAY, *nodes, {"kind": "text", "text": text}], **more}


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.write("dsh-lsp.toml", "")

    def write(self, name, content):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, ensure_ascii=False)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def errors(self, content, name="cards/pay.dshx.json"):
        """Each as the text that it marks, and its message."""
        text = self.write(name, content).read_text(encoding="utf-8")
        found = dsh_lsp.check(text, path=self.folder / name)
        return [
            (text[each.column - 1 : each.end_column - 1], each.message) for each in found if each.severity == "error"
        ]

    def shown(self, content, **values):
        return dsh_lsp.run(content, path=self.folder / "cards/pay.dshx.json", values=values).text.splitlines()[-1]


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "project")
    project.write("tax.dshx.json", TAX)
    return project


def test_a_card_compiles_as_if_it_had_the_names_itself(project):
    used = dsh_lsp.compile(card("../tax.dshx.json"), path=project.folder / "cards/pay.dshx.json")
    assert used.program == dsh_lsp.compile(card(**TAX), formulas=True).program
    assert project.shown(card("../tax.dshx.json"), pay=3000) == "600"


def test_used_names_serve_as_constants(project):
    options = [{"for": "r", "in": "rates", "each": {"value": "{= r }", "label": "{= percent(r) }"}}]
    select = {"kind": "select", "id": "rate", "label": "Rate", "options": options}
    assert project.shown(card("../tax.dshx.json", nodes=[select], text="{= label(rate) }"), rate=0.2) == "20%"


def test_a_shared_function_can_be_given_a_control(project):
    project.write("words.dshx.json", {"let": {"loud(c)": "label(c) + '!'"}})
    select = {"kind": "select", "id": "plan", "label": "Plan", "options": [{"value": "a", "label": "Small"}]}
    assert project.shown(card("../words.dshx.json", nodes=[select], text="{= loud(plan) }")) == "Small!"


def test_two_ways_to_one_file_are_no_clash(project):
    project.write("a/net.dshx.json", {"use": ["../tax.dshx.json"], "let": {"net(x)": "x - tax(x)"}})
    both = card("../a/net.dshx.json", "../tax.dshx.json", "./../tax.dshx.json", text="{= net(pay) + tax(pay) }")
    assert project.shown(both) == "1000"


@pytest.mark.parametrize("written", ["../税率 表/个税.dshx.json", "..\\税率 表\\个税.dshx.json"])
def test_a_file_as_people_save_it(project, written):
    project.write("税率 表/个税.dshx.json", "\ufeff" + json.dumps(TAX, indent=2).replace("\n", "\r\n"))
    assert project.shown(card(written)) == "100"


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("../none.dshx.json", "there is no such file"),
        ("../{name}.dshx.json", "there is no such file"),
        ("../../tax.dshx.json", "lies outside"),
        ("..\\..\\tax.dshx.json", "lies outside"),
        ("/tax.dshx.json", "not a relative path"),
        ("C:\\tax.dshx.json", "not a relative path"),
        ("\\\\host\\tax.dshx.json", "not a relative path"),
        ("..\tax.dshx.json", "cannot name a file"),
        ("../dsh-lsp.toml", "ends in `.dshx.json`"),
        ("", "an empty path"),
        ("pay.dshx.json", "cannot use itself"),
        ("../folder.dshx.json", "it is not a file"),
        ("../gbk.dshx.json", "not saved as UTF-8"),
        ("../card.dshx.json", "not a shared file"),
        ("../huge.dshx.json", "characters"),
    ],
)
def test_a_bad_entry_is_the_only_error(project, written, complaint):
    project.write("../tax.dshx.json", TAX)
    project.write("folder.dshx.json/x", "")
    project.write("gbk.dshx.json", '{"let": {"税率": 1}}'.encode("gbk"))
    project.write("card.dshx.json", card(**TAX))
    project.write("huge.dshx.json", json.dumps(TAX) + " " * 2_000_000)
    [(marked, message)] = project.errors(card(written, tests=[{"expect": {"tax(1)": 0.1}}]))
    assert marked == json.dumps(written)
    assert complaint in message


@pytest.mark.parametrize("use", [{"use": "../tax.dshx.json"}, {"use": [3]}, {"import": ["../tax.dshx.json"]}])
def test_a_misshapen_use_is_the_only_error(project, use):
    assert len(project.errors({key: value for key, value in card().items() if key != "use"} | use)) == 1


@posix_only
def test_a_link_may_not_lead_outside(project):
    (project.folder / "out.dshx.json").symlink_to(project.write("../outside/tax.dshx.json", TAX))
    (project.folder / "linked").symlink_to(project.folder.parent / "outside")
    (project.folder / "in.dshx.json").symlink_to("tax.dshx.json")
    (project.folder / "loop.dshx.json").symlink_to("loop.dshx.json")
    os.mkfifo(project.folder / "pipe.dshx.json")
    for written in ("../out.dshx.json", "../linked/tax.dshx.json"):
        assert "a link leads outside" in project.errors(card(written))[0][1]
    for written in ("../loop.dshx.json", "../pipe.dshx.json"):
        assert "not a file" in project.errors(card(written))[0][1]
    assert project.errors(card("../in.dshx.json")) == []


@pytest.mark.parametrize(("mark", "top"), [("skill/SKILL.md", "skill"), (".dsh/cards/x", ".dsh/cards")])
def test_a_skill_or_card_folder_is_not_left_for_the_project(project, mark, top):
    project.write(mark, "")
    project.write(f"{top}/tax.dshx.json", TAX)
    assert project.errors(card("tax.dshx.json"), f"{top}/pay.dshx.json") == []
    outside = "../" * (top.count("/") + 1) + "tax.dshx.json"
    assert "lies outside" in project.errors(card(outside), f"{top}/pay.dshx.json")[0][1]


def test_without_a_path_nothing_is_read(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    [found] = dsh_lsp.check(card("tax.dshx.json"), formulas=True)
    assert (found.code, found.pointer) == ("invalid-use", "/use/0")


@pytest.mark.parametrize(
    "broken",
    [
        '{"let": {"tax(x)": "x * rat"}}',
        '{"let": {"tax(x)": "pay * 0.1"}}',  # A shared formula cannot read the controls of a card.
        '{"let": {"tax(x)": "x * 0.1"',
        '{"let": {"tax(x)": "x * 0.1"}, "tests": [{"expect": {"tax(10)": 2}}]}',
        '{"let": {"tax(x)": "x * 0.1"}, "lett": 1}',
        '{"use": ["none.dshx.json"]}',
        "",
    ],
)
def test_a_mistake_in_a_shared_file_is_reported_there(project, broken):
    assert len(project.errors(broken, "tax.dshx.json")) == 1
    limited = {"kind": "slider", "id": "n", "label": "N", "min": 0, "max": "{= tax(100) }"}
    content = card("../tax.dshx.json", nodes=[limited], tests=[{"expect": {"tax(pay)": 5}}])
    assert project.errors(content) == [('"../tax.dshx.json"', "`../tax.dshx.json` has errors")]


def test_each_file_of_a_cycle_says_so(project):
    project.write("b.dshx.json", {"use": ["c.dshx.json"]})
    project.write("c.dshx.json", {"use": ["a.dshx.json"]})
    [(marked, message)] = project.errors({"use": ["tax.dshx.json", "b.dshx.json"]}, "a.dshx.json")
    assert (marked, "cycle" in message) == ('"b.dshx.json"', True)
    assert project.errors(card("../a.dshx.json")) == [('"../a.dshx.json"', "`../a.dshx.json` has errors")]


def test_a_long_chain_is_refused(project):
    for number in range(30):
        project.write(f"{number}.dshx.json", {"use": [f"{number + 1}.dshx.json"]})
    assert "limit of 20 used files" in project.errors(card("../0.dshx.json"))[0][1]


def test_a_clash_is_reported_where_it_can_be_mended(project):
    defined = "is already defined in `tax.dshx.json`"
    assert project.errors(card("../tax.dshx.json", let={"tax(y)": "y"})) == [('"tax(y)"', f"`tax` {defined}")]
    assert project.errors(card("../tax.dshx.json", nodes=[PAY | {"id": "rates"}])) == [
        ('"rates"', f"`rates` {defined}")
    ]
    project.write("other.dshx.json", {"let": {"rates": [1]}})
    [(marked, message)] = project.errors(card("../tax.dshx.json", "../other.dshx.json"))
    assert (marked, "`tax.dshx.json` already defines" in message) == ('"../other.dshx.json"', True)


def test_a_card_cannot_change_what_a_shared_formula_means(project):
    project.write("circle.dshx.json", {"let": {"area(r)": "PI * r * r"}})
    project.write("round.dshx.json", {"let": {"round(x, n)": "0"}})
    for content in (
        card("../tax.dshx.json", let={"round(x, n)": "0"}),
        card("../tax.dshx.json", "../round.dshx.json"),
        card("../circle.dshx.json", let={"PI": 3}, text="{= area(pay) }"),
        card("../circle.dshx.json", nodes=[PAY | {"id": "PI"}], text="{= area(PI) }"),
    ):
        [(_, message)] = project.errors(content)
        assert "would replace the built-in one" in message


def test_the_schema_takes_shared_files_and_tests():
    is_valid = Draft7Validator(json_schema(TOOLS, None, FORMULAS)).is_valid
    tests = {"tests": [{"set": {"x[0]": None}, "today": "2027-01-01", "expect": {"tax(1) + 1": [1]}}]}
    assert all(map(is_valid, (TAX, TAX | tests, card("a.dshx.json", **tests))))
    assert not any(map(is_valid, ({}, TAX | {"title": "T"}, {"spec": TAX}, {"use": "a"}, {"tests": [{"set": {}}]})))


def test_only_a_file_can_hold_names_alone():
    assert dsh_lsp.check(TAX, formulas=True) == []
    assert dsh_lsp.compile(TAX, formulas=True).program is None
    assert dsh_lsp.check(TAX) != []
    assert dsh_lsp.check({"name": "render_ui", "arguments": {"spec": TAX}}, formulas=True) != []
    with pytest.raises(dsh_lsp.DshError, match="file of shared names"):
        dsh_lsp.run(TAX, formulas=True)
