"""`check` on a model's replies: `--format records`, `--statistics` and `--by`."""

import json

from dsh_lsp.cli.tally import Kind, Ranking
from tests.cards import SLIDER, card, text
from tests.cli.samples import CLEAN, LOG, MISSPELT, WARNED
from tests.recorded import FAULTS

WITH_UNIT = card(SLIDER.replace("}", ', "unit": "kg"}'), text("{= n }"))


def reply(prompt, *specs):
    calls = [{"function": {"name": "render_ui", "arguments": '{"spec": ' + spec}} for spec in specs]
    return json.dumps({"meta": {"prompt_id": prompt}, "choices": [{"message": {"tool_calls": calls}}]}) + "\n"


REPLIES = "".join(
    [
        reply("old", WITH_UNIT + "}", MISSPELT + "}"),
        reply("old", CLEAN[:-5]),
        "\n",
        reply("old"),
        reply("新", CLEAN + "}"),
        reply("新", WARNED + "}"),
    ]
)


def test_each_record_gets_its_verdict(dsh):
    dsh.write({"a.jsonl": REPLIES * 50})
    result = dsh("check", "a.jsonl", "--format", "records")
    records = [json.loads(line) for line in result.out.splitlines()]
    assert (result.status, len(records), records[-1]["line"]) == (1, 250, 300)
    assert [
        [record[key] for key in ("file", "line", "verdict", "payloads", "errors", "warnings")] for record in records[:5]
    ] == [
        ["a.jsonl", 1, "errors", 2, 2, 0],
        ["a.jsonl", 2, "errors", 1, 1, 0],
        ["a.jsonl", 4, "no-card", 0, 0, 0],
        ["a.jsonl", 5, "clean", 1, 0, 0],
        ["a.jsonl", 6, "warnings", 1, 0, 1],
    ]


def test_the_summary_says_what_holds_no_card(dsh):
    dsh.write({"a.jsonl": REPLIES})
    assert "1 record holds no card." in dsh("check", "a.jsonl").err
    assert dsh("check", FAULTS / "sources/near-card.md").err.endswith("no findings. 1 file holds no card.\n")


def test_statistics_give_the_shares_and_the_fields_of_each_group(dsh):
    dsh.write({"a.jsonl": REPLIES})
    statistics = dsh("check", "a.jsonl", "--statistics", "--by", "/meta/prompt_id", "--format", "json").json
    keys = ("records", "withoutCard", "payloads", "cutOff", "clean", "compiling", "compilingAfterFixes")
    counts = [[part.get("value"), *(part[key] for key in keys)] for part in (statistics, *statistics["groups"])]
    assert counts == [[None, 5, 1, 5, 1, 1, 2, 3], ["old", 3, 1, 3, 1, 0, 0, 1], ["新", 2, 0, 2, 0, 1, 2, 2]]
    unit = {"code": "unknown-field", "severity": "error", "field": "slider.unit", "count": 1, "payloads": 1}
    assert unit in statistics["fields"]


def test_files_are_set_side_by_side(dsh):
    dsh.write({"新.jsonl": REPLIES, "log.jsonl": LOG})
    out = dsh("check", "新.jsonl", "log.jsonl", "--statistics", "--by", "file").out
    assert (
        "\nrule             field        新.jsonl  log.jsonl\nunknown-kind     text.kind       20.0%      50.0%\n"
        in out
    )
    assert (
        "\nfile       records  payloads  compile  clean  after fixes  cut off  no card  failed  good card"
        "\n新.jsonl         5         5    40.0%  20.0%        60.0%    20.0%    20.0%    0.0%      40.0%"
        "\nlog.jsonl        2         2    50.0%  50.0%       100.0%     0.0%     0.0%    0.0%      50.0%\n"
    ) in out


def test_a_prompt_that_yields_no_cards_loses_its_share_of_good_replies(dsh):
    failed = json.dumps({"meta": {"prompt_id": "shy"}, "error": {"code": 429}}) + "\n"
    mended, spoilt = reply("bold", MISSPELT + "}", CLEAN + "}"), reply("bold", CLEAN + "}", MISSPELT + "}")
    dsh.write({"a.jsonl": reply("shy", CLEAN + "}") + reply("shy") * 2 + failed + mended + spoilt})
    groups = dsh("check", "a.jsonl", "--statistics", "--by", "/meta/prompt_id", "--format", "json").json["groups"]
    keys = ("value", "share", "withGoodCardShare", "withoutCard", "failed")
    assert [[group[key] for key in keys] for group in groups] == [["shy", 1, 0.25, 2, 1], ["bold", 0.5, 0.5, 0, 0]]
    assert "2 records hold no card. 1 request failed at the API." in dsh("check", "a.jsonl").err


def test_records_carry_the_value_that_they_are_grouped_by(dsh):
    dsh.write({"a.jsonl": reply("新") + reply(7) + CLEAN})
    out = dsh("check", "a.jsonl", "--format", "records", "--by", "/meta/prompt_id").out
    assert [json.loads(line)["by"] for line in out.splitlines()] == ["新", 7, None]


def test_invented_fields_do_not_fill_the_memory():
    total, common = Ranking(), Kind("unknown-field", "error", "slider.unit")
    for batch in range(40):
        part = Ranking()
        part.count_payload([common, *(Kind("unknown-field", "error", f"text.{batch}-{n}") for n in range(250))])
        total += part
    assert len(total.findings) <= 4000
    assert (total.ranked()[0], total.findings[common]) == (common, 40)


def test_a_call_that_a_fork_inherited_counts_once(dsh):
    header = '{"type": "session", "seedLength": 301}\n'
    dsh.write({"session.jsonl": header + '{"type": "turn/end"}\n' * 300 + LOG.partition("\n")[2]})
    assert dsh("check", FAULTS / "sources/fork", ".").err == "Checked 2 payloads in 3 files: 2 errors.\n"


def test_a_long_file_says_once_what_concerns_all_of_it(dsh):
    foreign = '{"name": "render_ui", "arguments": {"items": [{"type": "text"}]}}\n'
    dsh.write({"a.dsh.jsonl": foreign * 600, "b.dsh.jsonl": json.dumps([json.loads(CLEAN)] * 100, indent=2)})
    before = dsh.read("b.dsh.jsonl")
    assert dsh.findings("--fix", "--unsafe-fixes") == ["a.dsh.jsonl other-plugin", "b.dsh.jsonl not-json-lines"]
    assert dsh.read("b.dsh.jsonl") == before
