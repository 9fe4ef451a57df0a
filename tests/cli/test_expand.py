"""`dsh-lsp expand`, and cards with formulas in the other commands."""

import json

from jsonschema.validators import validator_for

import dsh_lsp
from tests.cards import SLIDER, card, text
from tests.cli.samples import CLEAN

THIRDS = card(SLIDER, text("{= fixed(third, 2) }"), extra='"let": {"third": "n / 3"}, ')
MANUAL = f"```json\n{CLEAN}\n```\n\n```dshx\n{THIRDS}\n```\n"


def test_the_plain_card_is_printed(dsh):
    dsh.write({"a.md": MANUAL})
    plain = dsh("expand", "-", stdin=THIRDS)
    assert (plain.status, plain.out) == (0, dsh_lsp.expand(THIRDS))
    assert "0.67" in dsh_lsp.run(plain.out, values={"n": 2}).text
    assert dsh("expand", "a.md", "--payload", "2").json == plain.json


def test_it_is_written_beside_its_source_and_checked(dsh):
    dsh.write({"a.dshx.json": THIRDS, "b.dsh.json": CLEAN})
    assert dsh("expand", "--check")[::2] == (1, "a.spec.json is missing\n1 plain card stale, 0 up to date.\n")
    assert dsh("expand", "--write").status == 0
    assert (dsh.files(), dsh.read("a.spec.json")) == (
        ["a.dshx.json", "a.spec.json", "b.dsh.json", "dsh-lsp-expanded.json"],
        dsh_lsp.expand(THIRDS),
    )
    assert dsh("expand", "--check").status == 0


def test_a_card_with_errors_gives_its_findings_and_nothing_else(dsh):
    result = dsh("expand", "-", stdin=THIRDS.replace("n / 3", "m / 3"))
    assert (result.status, result.out, "error[unknown-name]" in result.err) == (1, "", True)


def test_a_card_that_the_host_cannot_show_is_refused_and_nothing_is_written(dsh):
    dsh.write({"a.dshx.json": THIRDS.replace("fixed(third, 2)", "year(today())"), "b.dshx.json": THIRDS})
    assert dsh("check").status == 0
    for arguments in (["a.dshx.json"], ["--write"], ["--check"]):
        result = dsh("expand", *arguments)
        assert (result.status, result.out) == (1, "")
        assert "error[formula-limit]: the host does not know today's date" in result.err
    assert [name for name in dsh.files() if name.endswith(".spec.json")] == ["b.spec.json"]


def test_the_plain_card_compiles_to_the_hosts_program(dsh):
    assert dsh("compile", "-", stdin=dsh("expand", "-", stdin=THIRDS).out).json["v"] == 7


def test_a_file_of_shared_names_says_that_it_is_no_card(dsh):
    dsh.write({"names.dshx.json": '{"let": {"a": 1}}'})
    assert "is no card" in dsh("expand", "names.dshx.json").err


def test_the_name_the_tag_or_the_flag_marks_formulas(dsh):
    dsh.write({"a.dshx.json": THIRDS, "b.dshx.jsonl": THIRDS, "c.md": MANUAL, "d.dsh.json": THIRDS})
    assert set(dsh.findings(*dsh.files(), fields=["file"])) == {"d.dsh.json"}
    assert dsh.findings("d.dsh.json", "--formulas") == []
    assert "0.67" in dsh("run", "c.md", "--payload", "2", "--set", "n=2").out


def test_the_schema_takes_formulas_on_request(dsh):
    schemas = [dsh("schema", *flags).json for flags in ([], ["--formulas"])]
    assert [validator_for(schema)(schema).is_valid(json.loads(THIRDS)) for schema in schemas] == [False, True]
