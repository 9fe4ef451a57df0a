"""What must hold for the fixes of any text."""

import re

from hypothesis import given, settings

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.changes import apply_edits, text_edits
from tests.fixes.mistakes import MARK, mistaken_payloads
from tests.strategies import mutations, seeded

CHINESE = re.compile("[\u4e00-\u9fff]+")
STRING_VALUE = re.compile(r'"(?!\s*:)\s*[,}\]]')


def has_sound_json(source):
    return all(found.code != "invalid-json" for found in dsh_lsp.check(source))


def each_fix(source):
    for payload in analyse(source, dsh_lsp.Settings()).payloads:
        for finding in payload.findings:
            if fix := payload.fix_for(finding):
                yield fix, apply_edits(source, text_edits(payload.document, fix.changes))


@seeded
@given(mutations())
def test_safe_fixes_add_no_errors_to_sound_json(mutation):
    def errors(source):
        return sum(found.severity == "error" for found in dsh_lsp.check(source))

    source = mutation[0]
    fixed = dsh_lsp.fix(source)
    assert dsh_lsp.fix(fixed) == fixed
    if has_sound_json(source):
        assert errors(fixed) <= errors(source)


@seeded
@given(mutations())
def test_mending_broken_text_safely_keeps_its_chinese(mutation):
    source = mutation[0]
    assert set("".join(CHINESE.findall(source))) <= set(dsh_lsp.fix(source))


@seeded
@given(mistaken_payloads())
def test_safe_fixes_keep_every_word_digit_and_comment(source):
    fixed = dsh_lsp.fix(source)
    assert set(MARK.findall(source)) <= set(MARK.findall(fixed))
    assert set(CHINESE.findall(source)) <= set(CHINESE.findall(fixed))
    assert has_sound_json(fixed) or not has_sound_json(source)


@settings(seeded, max_examples=100)
@given(mistaken_payloads())
def test_no_fix_empties_a_payload(source):
    had_values = len(STRING_VALUE.findall(source.replace("\\", "")))
    for text in [dsh_lsp.fix(source, unsafe=True), *(text for _, text in each_fix(source))]:
        assert len(STRING_VALUE.findall(text.replace("\\", ""))) >= had_values // 2
