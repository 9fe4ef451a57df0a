"""Shared files and tests, through each command."""

import json
import re
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
import yaml

from tests.cli.shell import posix_only
from tests.cli.test_watch import WAITING, after
from tests.recorded import ROOT

TAX = '{"let": {"tax(x)": "x * 0.1"}}'
PAY = """{
  "title": "Pay",
  "use": ["../tax.dshx.json"],
  "let": { "net": "pay - tax(pay)" },
  "controls": [
    { "kind": "slider", "id": "pay", "label": "Pay", "min": 0, "max": 9000, "initial": 1000 },
    { "kind": "text", "text": "{= round(net) }" }
  ],
  "tests": [{ "set": { "pay": 100 }, "expect": { "net": 90 } }]
}
"""
DOUBLED = {"tax.dshx.json": TAX.replace("0.1", "0.2")}
BROKEN = {"tax.dshx.json": TAX.replace("0.1", "rat")}


@pytest.fixture
def dsh(dsh):
    dsh.write({"tax.dshx.json": TAX, "cards/pay.dshx.json": PAY})
    return dsh


@pytest.mark.parametrize("command", ["compile", "expand"])
def test_a_shared_file_picked_as_a_payload_is_called_what_it_is(dsh, command):
    result = dsh(command, "tax.dshx.json", "--payload", "1")
    assert (result.status, "payload 1 of tax.dshx.json is a file of shared names" in result.err) == (2, True)


def test_only_the_card_gets_a_program_which_follows_its_table(dsh):
    assert dsh("check").status == dsh("compile", "--write").status == dsh("compile", "--check").status == 0
    assert dsh.files() == ["cards/pay.dshx.json", "cards/pay.program.json", "tax.dshx.json"]
    dsh.write({"tax.dshx.json": TAX.replace("x * 0.1", "x / 10")})
    assert "pay.program.json is stale" in dsh("compile", "--check").err
    assert "no program of its own" in dsh("compile", "tax.dshx.json").err


def test_a_card_runs_wherever_it_is_named_from(dsh):
    assert dsh("run", "cards/pay.dshx.json", "--format", "json").json["named"] == {"net": 900}
    assert dsh("check", "-", "--stdin-filename", "cards/pay.dshx.json", stdin=PAY).status == 0
    assert "lies outside" in dsh("check", cwd="cards").out
    dsh.write({"dsh-lsp.toml": ""})
    assert dsh("check", cwd="cards").status == 0


def test_the_export_holds_the_used_names(dsh):
    assert dsh("expand", "--write").status == 0
    assert "900" in dsh("run", "cards/pay.spec.json").out
    assert "tax.spec.json" not in dsh.files()


def test_a_fence_uses_files_beside_its_page(dsh):
    dsh.write({"cards/README.md": f"```dshx\n{PAY}```\n"} | DOUBLED)
    assert dsh.findings("cards/README.md") == ["cards/README.md failed-test"]


@pytest.mark.parametrize("paths", [(), ("cards",), ("cards/pay.dshx.json", "cards/other.dshx.json")])
def test_a_mistake_in_a_table_is_listed_once(dsh, paths):
    dsh.write(BROKEN | {"cards/other.dshx.json": PAY})
    expected = ["cards/other.dshx.json invalid-use", "cards/pay.dshx.json invalid-use", "tax.dshx.json unknown-name"]
    assert sorted(dsh.findings(*paths)) == expected


def test_a_table_that_was_not_named_is_not_fixed(dsh):
    dsh.write({"tax.dshx.json": (slip := TAX.replace('"}}', '",}}'))})
    assert dsh("check", "--fix", "cards").status == 1
    assert dsh.read("tax.dshx.json") == slip


@pytest.mark.parametrize("hook", ["dsh-lsp", "dsh-lsp-fix"])
def test_the_hook_catches_a_card_that_its_table_breaks(dsh, hook):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    flags = next(each["entry"] for each in hooks if each["id"] == hook).split()[2:]
    dsh.write({"unrelated.dshx.json": "{"})
    assert dsh.findings(*flags, "tax.dshx.json") == []
    dsh.write(DOUBLED)
    assert dsh.findings("tax.dshx.json") == []
    assert dsh.findings(*flags, "tax.dshx.json") == ["cards/pay.dshx.json failed-test"]
    (dsh.folder / "tax.dshx.json").rename(dsh.folder / "moved.dshx.json")
    assert dsh.findings(*flags, "moved.dshx.json") == ["cards/pay.dshx.json invalid-use"]


@posix_only
def test_watching_a_card_follows_its_table(dsh):
    running = dsh.start("check", "--watch", "cards/pay.dshx.json")
    running.until(lambda out: WAITING in out)
    after(running, lambda: dsh.write(DOUBLED), "`net` is 80, not 90")
    after(running, (dsh.folder / "tax.dshx.json").unlink, "no such file")
    after(running, lambda: dsh.write({"tax.dshx.json": TAX}), "no findings")


@posix_only
def test_the_preview_follows_the_table_and_adds_a_test(dsh):
    running = dsh.start("preview", "cards/pay.dshx.json", "--no-open")
    running.until(lambda out: "Ctrl+C" in out)
    url = urlsplit(re.search(r"http://127\.0\.0\.1:\d+/\S*", running.output)[0])

    def ask(method, path, body=None, **headers):
        connection = HTTPConnection(url.netloc, timeout=60)
        connection.request(method, url.path + path, body, headers)
        response = connection.getresponse()
        answer = response.status, response.read().decode()
        connection.close()
        return answer

    own = f"http://{url.netloc}"
    assert ask("POST", "test", '{"pay": 25}')[0] == ask("POST", "test", '{"pay": 25}', Origin="null")[0] == 403
    assert ask("POST", "test", "[]", Origin=own)[0] == 400
    assert ask("POST", "test", '{"pay": -1}', Origin=own)[0] == 409
    assert dsh.read("cards/pay.dshx.json") == PAY
    assert ask("POST", "test", '{"pay": 25}', Origin=own)[0] == 200
    assert json.loads(dsh.read("cards/pay.dshx.json"))["tests"][1] == {"set": {"pay": 25}, "expect": {"net": 22.5}}
    dsh.write(DOUBLED)
    running.until(lambda _: "`net` is 20.00, not 22.50" in ask("GET", "")[1])
