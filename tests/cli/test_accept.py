"""Accepted warnings: `check --accept-warnings` and `dsh-lsp-accepted.json`."""

import json

import pytest

import dsh_lsp
from tests.cards import SLIDER, card, in_source, text
from tests.cli.samples import CLEAN

ACCEPTED = "dsh-lsp-accepted.json"
SHARE = '{"kind": "stat", "label": "份额", "value": "{= n / 7 }"}'
WARNED = card(SLIDER, SHARE)
ENTRY = {"rule": "unrounded-number", "node": "stat 份额", "field": "value", "text": "n / 7"}
ACCEPTING = dsh_lsp.Settings(accepted=[dsh_lsp.AcceptedWarning(**ENTRY)])


def codes(source, settings=ACCEPTING):
    return [found.code for found in dsh_lsp.check(source, settings)]


@pytest.mark.parametrize(
    "source",
    [
        WARNED,
        card(text("New"), SLIDER, '{"kind": "row", "children": [' + SHARE + "]}"),
        json.dumps(json.loads(WARNED) | {"title": "Renamed"}, indent=4),
        in_source(WARNED),
    ],
)
def test_an_entry_survives_changes_around_it_and_changes_no_program(source):
    assert codes(source) == []
    assert dsh_lsp.compile(source, ACCEPTING).json == dsh_lsp.compile(source).json
    assert dsh_lsp.fix(source, ACCEPTING, unsafe=True) == source


def test_an_entry_silences_one_spot():
    assert codes(card(SLIDER, SHARE, SHARE.replace("份额", "Other"))) == ["unrounded-number"]
    assert codes(card(SLIDER, SHARE, SHARE)) == ["unrounded-number"]


def test_an_entry_that_matches_nothing_is_reported_once_no_error_can_hide_its_warning():
    assert codes(WARNED.replace("/", "*")) == ["stale-acceptance"]
    assert codes(WARNED.replace("/ 7", "/")) == ["invalid-expression"]


def test_an_error_cannot_be_accepted():
    entry = dsh_lsp.AcceptedWarning("unknown-name", node="text {= x }", field="text", text="x")
    assert codes(card(text("{= x }")), dsh_lsp.Settings(accepted=[entry])) == ["unknown-name"]


def test_all_present_warnings_are_accepted_at_once(dsh):
    other = WARNED.replace('"T"', '"Other"')
    cards = {"a/b.dsh.json": WARNED, "c.dsh.jsonl": f"{CLEAN}\n" * 300 + WARNED, "d.md": f"```json\n{other}\n```"}
    dsh.write(cards | {"dsh-lsp.toml": 'include = ["*.md"]'})
    result = dsh("check", "--strict", "--accept-warnings")
    assert (result.status, result.out) == (0, "")
    assert result.err.splitlines() == [
        f"Accepted 3 warnings in {ACCEPTED}.",
        "Checked 303 payloads in 3 files: no findings. 3 accepted warnings not shown.",
    ]
    entries = {"a/b.dsh.json": [ENTRY], "c.dsh.jsonl": [ENTRY | {"card": "T"}], "d.md": [ENTRY | {"card": "Other"}]}
    assert json.loads(dsh.read(ACCEPTED)) == entries
    assert {name: dsh.read(name) for name in cards} == cards
    assert dsh("check", "--strict", cwd="a").status == 0
    assert dsh_lsp.load_settings(dsh.folder / "a/b.dsh.json").accepted == tuple(ACCEPTING.accepted)


def test_stale_entries_are_reported_and_dropped_and_the_others_stay(dsh):
    kept = {"broken.dsh.json": [ENTRY], "kept.dsh.json": [ENTRY | {"reason": "Exact"}], "unchecked.json": [ENTRY]}
    stale = {name: [ENTRY] for name in ("empty.dsh.jsonl", "gone.dsh.json", "mended.dsh.json")}
    dsh.write({ACCEPTED: json.dumps(kept | stale), "kept.dsh.json": WARNED, "mended.dsh.json": CLEAN})
    dsh.write({"unchecked.json": CLEAN, "empty.dsh.jsonl": "", "broken.dsh.json": card(text("{= x }"))})
    assert dsh.findings() == [
        "broken.dsh.json unknown-name",
        "mended.dsh.json stale-acceptance",
        *[f"{ACCEPTED} stale-acceptance"] * 2,
    ]
    assert "dropped 3 stale entries" in dsh("check", "--accept-warnings").err
    assert json.loads(dsh.read(ACCEPTED)) == kept


@pytest.mark.parametrize("content", ["<<<<<<< HEAD", '{"a.dsh.json": [{"rule": 1}]}'])
def test_a_damaged_file_is_named_and_left_alone(dsh, content):
    dsh.write({ACCEPTED: content, "a.dsh.json": WARNED})
    result = dsh("check", "--accept-warnings")
    assert (result.status, ACCEPTED in result.err, dsh.read(ACCEPTED)) == (2, True, content)


@pytest.mark.parametrize(
    ("source", "reasons"), [(WARNED, ["Mine; Yours"]), (card(SLIDER, SHARE, SHARE), ["Mine", "Yours"])]
)
def test_a_key_that_a_merge_has_doubled_loses_no_reason(dsh, source, reasons):
    members = [f'"a.dsh.json": {json.dumps([ENTRY | {"reason": reason}])}' for reason in ("", "Mine", "Yours")]
    dsh.write({ACCEPTED: "{" + ", ".join(members) + "}", "a.dsh.json": source})
    assert dsh("check", "--strict", "--accept-warnings").status == 0
    assert [entry["reason"] for entry in json.loads(dsh.read(ACCEPTED))["a.dsh.json"]] == reasons


def test_a_key_that_is_doubled_inside_an_entry(dsh):
    doubled = json.dumps({"a.dsh.json": [ENTRY | {"reason": "Mine", "KEY": "Yours"}]})
    dsh.write({ACCEPTED: doubled.replace("KEY", "text"), "a.dsh.json": WARNED})
    assert "`text` is given twice" in dsh("check", "--accept-warnings").err
    dsh.write({ACCEPTED: doubled.replace("KEY", "reason")})
    assert dsh("check", "--strict", "--accept-warnings").status == 0
    assert '"reason": "Mine; Yours"' in dsh.read(ACCEPTED)
