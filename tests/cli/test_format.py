"""`dsh-lsp format`."""

from tests.cli.samples import CLEAN

LAID_OUT = '{\n  "title": "T",\n  "controls": [\n    { "kind": "text", "text": "你好" }\n  ]\n}\n'


def test_files_are_laid_out_with_their_bom_and_line_ends(dsh):
    dsh.write({"a.dsh.json": CLEAN, "b.dsh.json": f"\ufeff{CLEAN}\r\n", "c.dsh.json": LAID_OUT, "d.dsh.jsonl": CLEAN})
    report = "a.dsh.json would change\nb.dsh.json would change\n2 files would change, 1 unchanged.\n"
    assert dsh("format", "--check") == (1, "", report)
    assert dsh("format") == (0, "", "2 files changed, 1 unchanged.\n")
    assert list(map(dsh.read, dsh.files())) == [LAID_OUT, "\ufeff" + LAID_OUT.replace("\n", "\r\n"), LAID_OUT, CLEAN]


def test_standard_input_goes_to_standard_output(dsh):
    assert dsh("format", "-", stdin=CLEAN)[:2] == (0, LAID_OUT)


def test_broken_json_is_left_alone_and_does_not_stop_the_rest(dsh):
    dsh.write({"a.dsh.json": '{\n"title": }', "b.dsh.json": CLEAN})
    result = dsh("format")
    assert result.status == 1
    assert "cannot format a.dsh.json: it is not valid JSON at 2:" in result.err
    assert list(map(dsh.read, dsh.files())) == ['{\n"title": }', LAID_OUT]


def test_only_json_is_laid_out(dsh):
    dsh.write({"a.md": CLEAN})
    result = dsh("format", "a.md")
    assert (result.status, dsh.read("a.md")) == (2, CLEAN)
    assert "only a JSON file" in result.err


def test_of_what_include_finds_only_payloads_are_laid_out(dsh):
    other = '{"name":"app"}'
    dsh.write({"dsh-lsp.toml": "include = ['*.json']", "a.json": CLEAN, "b.dshx.json": CLEAN, "package.json": other})
    assert dsh("format") == (0, "", "2 files changed, 0 unchanged.\n")
    assert list(map(dsh.read, ["a.json", "b.dshx.json", "package.json"])) == [LAID_OUT, LAID_OUT, other]
