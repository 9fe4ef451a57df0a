"""The list of code actions has each once, and only those that apply."""

from tests.cards import SLIDER, card, text


def titles(editor, marked):
    return [action["title"] for action in editor.actions(marked)]


def test_a_fix_is_not_offered_again_as_a_refactoring(editor):
    for name in ("a.dsh.json", "a.dshx.json"):
        editor.open(card(SLIDER, text("{= n / 3 }")), name)
        offered = titles(editor, "/ 3")
        assert offered.count("Round to 2 decimals") == 1
        assert len(offered) == len(set(offered))


def test_like_fixes_for_different_findings_say_where_each_is(editor):
    editor.open(card(SLIDER, "\n" + text("{= n / 3 }"), "\n" + text("{= n / 7 }")))
    offered = titles(editor, editor.text)
    assert [title.partition(",")[0] for title in offered if title.startswith("Round to 2")] == [
        "Round to 2 decimals (line 2",
        "Round to 2 decimals (line 3",
    ]
    assert len(offered) == len(set(offered))


def test_only_a_payload_with_spec_can_convert_it(editor):
    editor.open(bare := card(text("Hello")))
    assert titles(editor, "Hello") == []
    editor.open(f'{{"spec": {bare}}}', "wrapped.dsh.json")
    assert titles(editor, "Hello") == ["Convert `spec` to `source`"]
