"""Stored cards in the real DSH, headless. One conversation makes every call that is judged here."""

import json
import os
from types import SimpleNamespace

import pytest

from tests.cli.shell import posix_only
from tests.plugin.scripted_model import SEATS, Call

pytestmark = [posix_only, pytest.mark.xdist_group("plugin-stored-cards")]

PLAN = {"kind": "select", "id": "plan", "label": "Plan", "options": [{"value": v, "label": v} for v in ("a", "b")]}
SECRET = "Top secret"


def spec(title, *nodes, **more):
    return {"title": title, **more, "controls": [SEATS, *nodes]}


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding="utf-8")


def add_skill(dsh, name, **cards):
    (folder := dsh.home / "skills" / name).mkdir(parents=True)
    for card, value in cards.items():
        write(folder / "cards" / f"{card}.dshx.json", value)
    (folder / "SKILL.md").write_text(f"---\nname: {name}\ndescription: Has cards.\n---\nShow a card.\n")
    return folder


def show(name, tool="render_ui", **more):
    return Call(tool, {"card": name, **more})


def script(got, dsh):
    got.first = yield show("seats", state={"seats": 4, "plan": "b"})
    write(dsh.project / ".dsh" / "cards" / "seats.dshx.json", spec("Edited"))
    got.edited = yield show("seats")
    got.plain = yield show("plain", state={"seats": 2})
    got.wrong = yield [
        show("sets"),
        show("seats", state={"chairs": 1}),
        show("seats", state={"seats": 99}),
        show("seats", seats=3),
        show("seats", state=[3]),
    ]
    got.paths = yield [show(name) for name in ("../secret", str(dsh.home / "secret"), "seats.dshx.json", {"a": 1})]
    got.unreadable = yield [show(name) for name in ("link", "pipe", "gbk")]
    got.broken = yield [show(name) for name in ("broken", "failing", "escaping", "through-link")]
    got.table = yield show("rates")
    got.using = yield show("using")
    write(dsh.home / "cards" / "rates.dshx.json", {"let": {"price": 8}})
    got.using_edited = yield show("using")
    got.ambiguous = yield show("pay")
    got.qualified = yield show("north:pay")
    yield Call("skill", {"name": "south"})
    got.of_loaded_skill = yield show("pay")
    got.asked = yield [
        show("seats", "ask_with_ui", ask={"prompt": "How many?"}),
        show("order", "ask_with_ui"),
        show("order"),
        show("seats", "ask_with_ui"),
    ]
    for number in range(300):
        write(dsh.home / "cards" / f"table-{number:03}.dshx.json", spec("A long title " * 5))
    got.many = yield show("table-299")


@pytest.fixture(scope="module")
def got(new_dsh):
    got, dsh = SimpleNamespace(), new_dsh()
    dsh.install()
    cards = dsh.project / ".dsh" / "cards"
    write(cards / "seats.dshx.json", spec("Seats {{ and }} plan", PLAN))
    write(cards / "seats.dsh.json", spec("Its export"))
    write(cards / "broken.dshx.json", spec("Broken", {"kind": "text", "text": "{= nobody }"}))
    write(dsh.home / "cards" / "plain.dsh.json", spec("Plain"))
    write(dsh.home / "cards" / "order.dshx.json", {"spec": spec("Order"), "ask": {"prompt": "Order now?"}})
    write(dsh.home / "secret.dshx.json", spec(SECRET))
    (cards / "link.dshx.json").symlink_to(dsh.home / "secret.dshx.json")
    os.mkfifo(cards / "pipe.dshx.json")
    (cards / "gbk.dshx.json").write_text(json.dumps(spec("工资"), ensure_ascii=False), encoding="gbk")
    write(cards / "failing.dshx.json", spec("Failing", tests=[{"expect": {"seats": 2}}]))
    write(dsh.project / ".dsh" / "names.dshx.json", {"let": {"word": repr(SECRET)}})
    (cards / "names.dshx.json").symlink_to(dsh.project / ".dsh" / "names.dshx.json")
    write(cards / "escaping.dshx.json", spec("{= word }", use=["../names.dshx.json"]))
    write(cards / "through-link.dshx.json", spec("{= word }", use=["names.dshx.json"]))
    write(dsh.home / "cards" / "rates.dshx.json", {"let": {"price": 7}})
    write(dsh.home / "cards" / "using.dshx.json", spec("At {= price }", use=["rates.dshx.json"]))
    add_skill(dsh, "north", pay=spec("North"))
    add_skill(dsh, "south", pay=spec("South"))
    (add_skill(dsh, "linked") / "cards").symlink_to(dsh.home)
    dsh.run(stored=script(got, dsh))
    got.programs = dsh.stored_programs()
    return got


def program(got, result):
    assert not result.is_error, result.text
    return got.programs[result.id]


def listed(result):
    return result.system_prompt.partition("## Stored cards")[2].split("\n\n")[2].splitlines()


def test_the_model_sees_names_titles_and_controls(got):
    assert listed(got.first) == [
        '- "seats": Seats {{ and }} plan. State: seats (Seats: 1 to 9); plan (Plan: "a"|"b")',
        '- "north:pay": North. State: seats (Seats: 1 to 9)',
        '- "south:pay": South. State: seats (Seats: 1 to 9)',
        '- "order": Order (for ask_with_ui). State: seats (Seats: 1 to 9)',
        '- "plain": Plain. State: seats (Seats: 1 to 9)',
        '- "using": At 7. State: seats (Seats: 1 to 9)',
    ]


def test_state_gives_the_starting_values(got):
    assert program(got, got.first)["start"] == {"seats": 4, "plan": "b"}
    assert program(got, got.plain)["start"] == {"seats": 2}


def test_an_edit_takes_effect_on_the_next_call_and_leaves_the_old_card(got):
    assert [program(got, result)["title"] for result in (got.first, got.edited)] == ["Seats {{ and }} plan", "Edited"]
    assert listed(got.edited)[0].startswith('- "seats": Edited')


def test_a_wrong_name_or_value_gets_the_valid_ones(got):
    for result, part in zip(
        got.wrong, ('one of "seats", "north:pay"', "`seats`", "9", "`state`", "object"), strict=True
    ):
        assert result.is_error
        assert part in result.text


def test_a_path_is_no_name(got):
    assert all("No stored card has that name" in result.text for result in got.paths)


def test_nothing_outside_the_card_folders_is_read(got):
    for result, cause in zip(got.unreadable, ("outside", "not a file", "UTF-8"), strict=True):
        assert cause in result.text
    assert SECRET not in json.dumps([got.many.request, got.programs])


def test_a_broken_card_says_so_and_asks_for_no_mending(got):
    for result, cause in zip(got.broken, ("`nobody`", "failed-test", "invalid-use", "outside"), strict=True):
        assert result.is_error
        assert "is broken, and was not drawn. Do not mend it" in result.text
        assert cause in result.text


def test_a_shared_table_is_no_card_and_an_edit_to_it_reaches_its_users(got):
    assert "is a table that cards use" in got.table.text
    assert [program(got, result)["title"] for result in (got.using, got.using_edited)] == ["At 7", "At 8"]
    assert listed(got.using_edited)[-1].startswith('- "using": At 8')


def test_an_ambiguous_name_is_told_apart_by_its_skill(got):
    assert 'Give one of "north:pay", "south:pay".' in got.ambiguous.text
    assert program(got, got.qualified)["title"] == "North"
    assert program(got, got.of_loaded_skill)["title"] == "South"


def test_the_tool_decides_whether_a_card_asks(got):
    given, own, shown, lacking = got.asked
    assert "How many?" in json.dumps(program(got, given)["ask"])
    assert "Order now?" in json.dumps(program(got, own)["ask"])
    assert program(got, shown)["kind"] == "deliver"
    assert "`ask`" in lacking.text


def test_the_list_is_bounded_and_a_card_that_it_leaves_out_still_works(got):
    assert len("\n".join(listed(got.many))) < 6000
    assert listed(got.many)[-1].endswith(" more")
    assert program(got, got.many)
