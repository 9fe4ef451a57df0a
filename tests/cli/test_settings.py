"""The settings file, the flags over it, and the host's own settings."""

import re

import pytest

from dsh_lsp import DshError, load_settings
from tests.cards import NAME, ask
from tests.cli.samples import HINTED, THREE_REPLIES, WARNED, image
from tests.recorded import ROOT

HOST = """
- insert:
    - id: intelligent-ui
      name: dsh-intelligent-ui
      config: {imageHosts: [old.example], language: en}
    - id: hook-followup
      config: {max_replies: 2}
- id: intelligent-ui
  config: {imageHosts: [cdn.example], allowHttpImages: true}
"""


def test_the_nearest_settings_file_wins_whole(dsh):
    dsh.write({f"{folder}/a.dsh.json": THREE_REPLIES for folder in (".", "own", "python", "unrelated", "both")})
    dsh.write(
        {
            "dsh-lsp.toml": "\ufeffmax-replies = 2\r\n",
            "own/dsh-lsp.toml": "",
            "python/pyproject.toml": "[tool.dsh-lsp]\nlanguage = 'en'",
            "unrelated/pyproject.toml": "[project]\ndependencies = ['dsh-lsp']",
            "both/dsh-lsp.toml": "max-replies = 1",
            "both/pyproject.toml": "[tool.dsh-lsp]",
        }
    )
    assert dsh.findings(fields=["file"]) == ["a.dsh.json", "both/a.dsh.json", "unrelated/a.dsh.json"]
    assert dsh.findings("--config", "own/dsh-lsp.toml") == []


def test_flags_override_the_file(dsh):
    dsh.write({"a.dsh.json": THREE_REPLIES, "b.dsh.json": image("https://b.example/1.png")})
    dsh.write({"c.dsh.json": image("http://a.example/1.png")})
    dsh.write({"dsh-lsp.toml": 'max-replies = 2\nimage-hosts = ["a.example"]\nallow-http-images = true'})
    assert dsh.findings() == ["a.dsh.json wrong-length", "b.dsh.json blocked-image"]
    flags = ["--max-replies", "3", "--image-hosts", "a.example,b.example", "--no-allow-http-images"]
    assert dsh.findings(*flags) == ["c.dsh.json blocked-image"]


def test_language_reaches_the_program(dsh):
    dsh.write({"dsh-lsp.toml": 'language = "en"'})
    assert dsh("compile", "-", stdin=ask(NAME)).out.isascii()
    assert not dsh("compile", "-", "--language", "zh", stdin=ask(NAME)).out.isascii()


def test_rule_levels_and_per_file_ignores(dsh):
    dsh.write({"a.dsh.json": WARNED, "b.dsh.json": HINTED, "old/c.dsh.json": WARNED})
    rules = '[rules]\nwrong-delimiter = "error"\nlegacy-delimiter = "off"\n'
    dsh.write({"dsh-lsp.toml": rules + '[per-file-ignores]\n"old/" = ["wrong-delimiter"]'})
    result = dsh("check", "--format", "json")
    assert (result.status, [(found["file"], found["severity"]) for found in result.json]) == (
        1,
        [("a.dsh.json", "error")],
    )
    compiled = dsh("compile", "a.dsh.json")
    assert (compiled.status, compiled.json["title"]) == (0, "T")


def test_bad_settings_stop_the_run(dsh):
    dsh.write({"a.dsh.json": WARNED, "dsh-lsp.toml": "image_host = []"})
    message = f"error: {dsh.folder / 'dsh-lsp.toml'}: there is no setting `image_host`; did you mean `image-hosts`?\n"
    assert dsh("check") == (2, "", message)


def test_a_named_settings_file_must_have_settings(dsh):
    dsh.write({"pyproject.toml": "[project]"})
    assert dsh("check", "-", "--config", "pyproject.toml") == (
        2,
        "",
        "error: pyproject.toml has no [tool.dsh-lsp] table\n",
    )


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("language = en", r"is not valid TOML: .*line 1"),
        ("max-replies = " + "9" * 5000, "is not valid TOML"),
        ("max-replies = 4", "`max-replies` must be 1, 2 or 3"),
        ('image-hosts = "a.example"', "`image-hosts` must be a list of host names"),
        ('[rules]\nhost-bug = "warn"', '"warning" or "error"; see `host-bug`'),
        ('[rules]\nlanguage = "en"', r"`language` is inside \[rules\]; move it above"),
        ('[rules]\nhost-bugs = "off"', "there is no rule `host-bugs`; did you mean `host-bug`"),
        ('[rules]\nunknown-field = "warning"', "`unknown-field` cannot be turned down"),
        ('[per-file-ignores]\n"a" = ["unknown-field"]', "`unknown-field` cannot be turned down"),
        ('exclude = ["[z-a]"]', r"`\[z-a\]` is not a pattern"),
        ('out-dir = "a\\u0000"', "`out-dir` must be the path of a folder"),
        ('host-config = "~nobody-by-this-name/a.yml"', "cannot read .*a.yml"),
        ('language = "中文"'.encode("gbk"), "is not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_setting_is_named(dsh, toml, message):
    dsh.write({"dsh-lsp.toml": toml})
    with pytest.raises(DshError, match=message):
        load_settings(dsh.folder)


def test_host_config_gives_the_hosts_policy(dsh):
    dsh.write({"host/cordis.patch.yml": HOST, "cards/dsh-lsp.toml": 'host-config = "../host/cordis.patch.yml"'})
    dsh.write({"cards/a.dsh.json": image("http://cdn.example/1.png"), "cards/b.dsh.json": THREE_REPLIES})
    dsh.write({"cards/c.dsh.json": image("https://old.example/1.png")})
    assert dsh.findings() == ["cards/b.dsh.json wrong-length", "cards/c.dsh.json blocked-image"]
    assert load_settings(dsh.folder / "cards").language == "zh"  # A patch replaces the whole config of its row.
    assert dsh.findings("-", "--host-config", "host/cordis.patch.yml", stdin=THREE_REPLIES) == ["<stdin> wrong-length"]


def test_a_tagged_value_is_never_run_and_is_said_to_be_unknown(dsh):
    host = "- id: hook-followup\n  config:\n    max_replies: !!js process.env.REPLIES\n"
    host += "- id: other\n  config: !!python/object/apply:os.mkdir [ran]\n"
    dsh.write({"cordis.patch.yml": host, "dsh-lsp.toml": 'host-config = "cordis.patch.yml"'})
    dsh.write({"a.dsh.json": THREE_REPLIES, "more/b.dsh.json": THREE_REPLIES})
    result = dsh("check")
    assert result.status == 0
    assert (
        result.err.count("computes `max_replies` with a tag such as `!!js`, which is not run; set `max-replies`") == 1
    )
    assert "!!js" not in dsh("check", "--max-replies", "3").err
    assert not (dsh.folder / "ran").exists()


@pytest.mark.parametrize(("given", "limit"), [("0", 1), ("9", 3), ("2.0", 2), ("1.5", 3), ("'2'", 3), (".inf", 3)])
def test_the_reply_limit_is_read_as_the_plugin_reads_it(dsh, given, limit):
    dsh.write(
        {"h.yml": f"- {{id: hook-followup, config: {{max_replies: {given}}}}}", "dsh-lsp.toml": "host-config = 'h.yml'"}
    )
    assert load_settings(dsh.folder).max_replies == limit


def test_the_examples_in_the_docs_are_valid(dsh):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/settings.md").read_text(encoding="utf-8"), re.DOTALL))
    dsh.write({"h.yml": blocks["yaml"], "dsh-lsp.toml": "host-config = 'h.yml'\n" + blocks["toml"]})
    settings = load_settings(dsh.folder / "demos" / "a.dsh.json")
    assert (settings.max_replies, settings.language, settings.rules["unused-control"]) == (2, "en", "off")


def test_our_own_keys_override_the_hosts(dsh):
    dsh.write({"h.yml": HOST, "dsh-lsp.toml": "max-replies = 1\nhost-config = 'h.yml'"})
    assert load_settings(dsh.folder).max_replies == 1


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        ("- [", "is not valid YAML"),
        ("- !!bool maybe", "is not valid YAML"),
        ("id: intelligent-ui", "must be a YAML list"),
        ("- {id: intelligent-ui, config: {imageHosts: a.example}}", "`imageHosts`: .* must be a list of host names"),
    ],
)
def test_a_bad_host_config_is_named(dsh, yaml, message):
    dsh.write({"h.yml": yaml, "dsh-lsp.toml": "host-config = 'h.yml'"})
    with pytest.raises(DshError, match=f"h.yml.*{message}"):
        load_settings(dsh.folder)
