"""`cordis.patch.yml`, as DSH reads it."""

import pytest

from dsh_lsp import DshError
from dsh_lsp.workspace.host_config import read_host_config
from tests.recorded import FAULTS

CARDS = "name: '@an-an-618/dsh-intelligent-ui'"
ENGLISH = "config: {language: en}"
GROUP = "- insert: [{id: g, group: true, config: [{id: cards, " + CARDS + "}]}]\n"


@pytest.fixture
def read(tmp_path):
    def settings(text):
        (tmp_path / "h.yml").write_bytes(text.encode())
        return read_host_config(tmp_path / "h.yml")[0]

    return settings


@pytest.mark.parametrize("name", ["group", "renamed"])
def test_a_row_in_a_group_or_under_another_id_counts(name):
    assert read_host_config(FAULTS / f"host-config/{name}.patch.yml") == ({"image-hosts": ["images.example.com"]}, {})


def test_a_patch_with_another_name_is_skipped():
    assert read_host_config(FAULTS / "host-config/name-mismatch.patch.yml") == ({}, {})


def test_yes_is_not_true_and_the_user_is_told():
    values, notes = read_host_config(FAULTS / "host-config/yaml11.patch.yml")
    assert values == {}
    assert "only `true` is true" in notes["allow-http-images"]


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff- id: intelligent-ui\r\n  {CARDS}\r\n  {ENGLISH}\r\n",
        f"- id:\tintelligent-ui\t# Tabs\n\t\n  {ENGLISH}",
        f"{GROUP}- {{id: cards, {ENGLISH}}}",
        f"- insert: [{{id: g, group: true}}]\n- {{id: g, insert: [{{{CARDS}, {ENGLISH}}}]}}",
        f"{GROUP}- {{id: g, config: [{{{CARDS}, {ENGLISH}}}]}}",
        f"- insert: [{{id: x, name: /opt/dsh-intelligent-ui/index.js, {ENGLISH}}}]",
        f"- {{id: intelligent-ui, {ENGLISH}}}\n- {{id: intelligent-ui, disabled: false}}",
        f"- insert: &rows [{{group: true, config: *rows}}, {{{CARDS}, {ENGLISH}}}]",
    ],
)
def test_what_reaches_the_plugin(read, text):
    assert read(text) == {"language": "en"}


@pytest.mark.parametrize(
    "text",
    [
        f"- {{id: cards, {ENGLISH}}}\n{GROUP}",
        f"{GROUP}- {{id: cards, {ENGLISH}}}\n- {{id: g, disabled: true}}",
        f"- insert: [{{id: g, config: [{{{CARDS}, {ENGLISH}}}]}}]",
        f"- {{id: hook-followup, insert: [{{{CARDS}, {ENGLISH}}}]}}",
        f"- insert: [{{id: intelligent-ui, name: '@other/dsh-intelligent-ui', {ENGLISH}}}]",
        f"- {{id: intelligent-ui, {ENGLISH}}}\n- {{id: intelligent-ui, config: null}}",
        "- {id: intelligent-ui, config: {<<: {language: en}}}",
    ],
)
def test_what_does_not(read, text):
    assert read(text) == {}


@pytest.mark.parametrize(("given", "limit"), [("02", 2), ("0o2", 2), ("0x1", 1), ("1e0", 1), ("0:01", 3), ("-1", 1)])
def test_numbers_are_those_of_yaml_1_2(read, given, limit):
    assert read(f"- id: hook-followup\n  config:\n    max_replies: {given}") == {"max-replies": limit}


def test_words_that_yaml_1_1_would_convert_stay_text(read):
    assert read("- {id: intelligent-ui, config: {imageHosts: [no, 2020-01-01]}}") == {
        "image-hosts": ["no", "2020-01-01"]
    }


def test_a_repeated_key_is_refused_as_dsh_refuses_it(read):
    with pytest.raises(DshError, match=r"a key is repeated.*line 1"):
        read("- {id: intelligent-ui, config: {}, config: {}}")
