"""The instructions for a model, and the manual's loop that uses them."""

import re

import pytest

import dsh_lsp
from dsh_lsp.catalog.additions import WITH_FORMULAS
from dsh_lsp.catalog.card import NODES
from dsh_lsp.catalog.fields import record_of
from dsh_lsp.plugin.prompt import instructions
from dsh_lsp.semantics.functions import public_functions
from tests.recorded import ROOT

both_prompts = pytest.mark.parametrize("formulas", [False, True])


def codes(text, **options):
    """Of a card that has the names which the prompt's phrases use."""
    sliders = [{"kind": "slider", "id": name, "label": name, "min": 0, "max": 9} for name in ("total", "n", "x")]
    card = {"title": "T", "controls": [*sliders, {"kind": "text", "text": text}]}
    return [finding.code for finding in dsh_lsp.check(card, **options) if finding.severity != "hint"]


@both_prompts
def test_no_text_would_break_dshs_template(formulas):
    assert "{{" not in instructions(formulas=formulas)


@both_prompts
def test_the_example_is_clean(formulas):
    [(tag, example)] = re.findall(r"```(\w+)\n(.*?)```", instructions(formulas=formulas), re.DOTALL)
    result = dsh_lsp.compile(example, formulas=tag == "dshx")
    assert (result.ok, result.diagnostics) == (True, [])


@both_prompts
def test_functions_are_taught_only_with_formulas(formulas):
    text = instructions(formulas=formulas)
    assert {function.signature in text for function in public_functions().values()} == {formulas}


@pytest.mark.parametrize(
    ("phrase", "found"),
    [
        ("**{= total }**", ["broken-markup"]),
        ("**Total: {= total }**", ["broken-markup"]),
        ("**Total:** {= total }", []),
    ],
)
def test_the_slips_are_as_the_prompt_says(phrase, found):
    assert f"`{phrase}`" in instructions(formulas=False)
    assert codes(phrase) == found


def test_the_rounding_without_formulas_works():
    [rounding] = re.findall(r"`(\(x \* 100.*?)`", instructions(formulas=False))
    assert codes("{= " + rounding.replace("x", "x / 7") + " }") == []


def test_every_kind_is_listed_with_its_own_fields():
    text = instructions(formulas=False)
    shared = "".join(re.findall(r"^- Every .*", text, re.MULTILINE))
    for kind, model in NODES.items():
        [line] = re.findall(rf"^- {kind}: .*", text, re.MULTILINE)
        assert [name for name in record_of(model).fields if not re.search(rf" {name}\b", line + shared)] == []


def test_the_prompt_for_formulas_is_short_and_has_every_addition():
    text = instructions(formulas=True)
    assert len(text) < 11_000
    added = {name for model in WITH_FORMULAS.values() for name in record_of(model).fields} - {"use", "tests"}
    assert [name for name in added if not re.search(rf" {name}\??:", text)] == []
    assert "- date: " in text


def test_the_command_prints_utf8_on_any_console(dsh):
    result = dsh("prompt", env={"PYTHONIOENCODING": "cp1252"})
    assert (result.status, result.out) == (0, instructions(formulas=False) + "\n")


def test_the_manuals_loop_retries_until_the_card_is_right():
    [program] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/agents.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(program, manual := {})
    card = '```json\n{"title": "T", "controls": [{"kind": "txt", "text": "%s"}]}\n```'
    replies = iter([card % "{= nobody }", card % "{= 1024 / 7 }", card % "{= money(2 ** 10, '$') }"])
    heard = []

    def ask_model(messages):
        heard.append(messages[-1]["content"])
        assert "## Formulas" in messages[0]["content"]
        return next(replies)

    assert "$1,024.00" in dsh_lsp.run(manual["write_card"](ask_model, "A card, please")).text
    assert heard[0] == "A card, please"
    assert "error[unknown-name] at /controls/0/text" in heard[1]
    assert "warning[unrounded-number]" in heard[2]
    assert manual["write_card"](lambda messages: "Sorry.", "A card, please") is None
