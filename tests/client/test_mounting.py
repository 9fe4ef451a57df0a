"""What a page that mounts a card can rely on: state, sending, language, colours, and programs that cannot be drawn."""

import json

import pytest
from playwright.sync_api import expect

from tests.client.pages import program_of, sent
from tests.preview.views import ask, card, control, options, tabs, text

ROWS = {
    "kind": "list",
    "id": "rows",
    "editable": True,
    "items": [{"n": 1}, {"n": 2}],
    "template": control("number", "n"),
}
FORM = ask(control("input", "name"), tabs(A=text("a"), B=ROWS), text("{= name }: {= [row.n for row in rows] }"))


def test_values_rows_tabs_the_note_and_sent_come_back(show):
    page = show(FORM, formulas=True)
    page.get_by_label("Name").fill("Ada")
    page.get_by_role("tab", name="B").click()
    page.get_by_label("Remove row 1").click()
    page.get_by_role("button", name="Add a row").click()
    page.get_by_role("spinbutton").last.fill("7")
    page.get_by_label("Note").fill("Thanks")
    for is_sent in (False, True):
        show(FORM, formulas=True, state=json.loads(page.evaluate("JSON.stringify(saved)")))
        expect(page.locator(".nodes > .text")).to_have_text("Ada: 2, 7")
        expect(page.get_by_role("tab", selected=True)).to_have_text("B")
        expect(page.get_by_label("Note")).to_have_value("Thanks")
        expect(page.get_by_role("button", name="Send")).to_be_enabled(enabled=not is_sent)
        if not is_sent:
            page.get_by_role("button", name="Send").click()
            sent(page)
    expect(page.get_by_role("status")).to_have_text("Sent")


@pytest.mark.parametrize(
    "state",
    [
        "nonsense",
        {"values": 1, "rows": {"rows": None}, "tabs": [[]], "note": {}, "sent": 3},
        {"values": {"name": 5, "pick": "z", "level": 99, "day": "2027-02-30", "rows": [], "rows[0].n": "x"}},
        {"values": {"twice": 0, "constructor": 1}, "rows": {"rows": {"added": [0, "0", "x"], "removed": "0"}}},
    ],
)
def test_a_state_that_does_not_fit_the_program_is_ignored(show, state):
    controls = [control("input", "name"), control("select", "pick", options=options("a", "b")), ROWS]
    controls += [control("slider", "level", min=1, max=5), control("date", "day")]
    line = text("{= name }|{= pick }|{= twice }|{= day }|{= [row.n for row in rows] }")
    page = show(card(*controls, line, let={"twice": "level * 2"}), formulas=True, state=state, today="2027-03-12")
    expect(page.locator(".text")).to_have_text("|a|2|2027-03-12|1, 2")


def test_names_of_javascripts_own_are_names_like_any_other(show):
    let = {"table": {"__proto__": 1, "valueOf": 2}}
    line = text("{= table[key] } {= {__proto__: 3}[key] }")
    page = show(card(control("input", "key", initial="__proto__"), line, let=let), formulas=True)
    expect(page.locator(".text")).to_have_text("1 3")
    page.get_by_label("Key").fill("constructor")
    expect(page.locator(".text")).to_have_text("– –")


def test_a_message_is_sent_once_and_again_only_after_a_failure(show):
    page = show(ask(control("switch", "on")))
    page.evaluate("card.update({ send: () => new Promise((pass, fail) => messages.push({ pass, fail })) })")
    button = page.get_by_role("button", name="Send")
    button.evaluate("(it) => { it.focus(); it.click(); it.onclick(); }")
    expect(page.get_by_role("status")).to_have_text("Sending…")
    expect(page.get_by_role("status")).to_be_focused()
    expect(page.get_by_role("switch")).to_be_disabled()
    page.evaluate("messages[0].fail(new Error('Offline.'))")
    expect(page.get_by_role("status")).to_have_text("Not sent: Offline. You can try again.")
    assert page.evaluate("saved.sent") is None
    page.keyboard.press("Enter")
    page.evaluate("card.destroy(); messages[1].pass()")
    assert page.evaluate("[messages.length, saved.sent]") == [2, "[Intelligent UI] T\n- On: off"]


def test_today_is_the_readers_date_and_a_sent_card_keeps_its_own(page, show):
    payload = ask(control("date", "day"), text("{= today() }"))
    session = page.context.new_cdp_session(page)
    dates = []
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):  # They are 25 hours apart.
        session.send("Emulation.setTimezoneOverride", {"timezoneId": zone})
        dates.append(page.evaluate("new Date().toLocaleDateString('sv')"))
        expect(show(payload, formulas=True).locator(".text")).to_have_text(dates[-1])
    session.detach()
    assert dates[0] != dates[1]
    show(payload, formulas=True, today="2020-01-01").get_by_role("button", name="Send").click()
    sent(page)
    show(payload, formulas=True, state=page.evaluate("saved"))
    expect(page.get_by_label("Day")).to_have_value("2020-01-01")


def test_the_caller_gives_the_language_and_the_colours(show):
    page = show(card({"kind": "progress", "value": 5}), language="zh-CN")
    expect(page.locator(".label")).to_have_text("进度")
    page.evaluate("card.update({ language: 'en' })")
    expect(page.locator(".label")).to_have_text("Progress")
    page.evaluate("root.host.style = '--card-surface: rgb(1, 2, 3); white-space: pre; color-scheme: dark'")
    expect(page.locator(".card")).to_have_css("background-color", "rgb(1, 2, 3)")
    expect(page.locator(".card")).to_have_css("color", "rgb(236, 238, 242)")
    expect(page.locator(".card")).to_have_css("white-space", "normal")


def test_two_cards_of_one_program_keep_apart(show):
    payload = card(control("radio", "pick", options=options("a", "b")), tabs(X=text("x"), Y=text("y")))
    page = show(payload)
    page.evaluate(
        """(text) => {
            mountCard(document.body.appendChild(document.createElement("div")), { styles, program: JSON.parse(text) });
        }""",
        program_of(payload, formulas=False),
    )
    page.get_by_label("B", exact=True).last.click()
    expect(page.locator(":checked + span")).to_have_text(["A", "B"])
    page.get_by_role("tab", name="X").last.press("ArrowRight")
    expect(page.get_by_role("tab", name="Y").last).to_be_focused()


@pytest.mark.parametrize(
    ("program", "notice"),
    [
        ({"v": 8, "nodes": []}, "newer version"),
        ({"v": "dshx-2", "nodes": []}, "newer version"),
        (None, "damaged"),
        ({"v": 7, "nodes": "x"}, "damaged"),
        (
            {"v": "dshx-1", "nodes": [{"kind": "text", "text": {"$": "rich", "parts": ["", ["constructor"], ""]}}]},
            "damaged",
        ),
        ({"v": "dshx-1", "nodes": [{"kind": "text", "text": {"$": "value", "value": ["call", "gone"]}}]}, "damaged"),
    ],
)
def test_a_program_that_cannot_be_drawn_gives_a_notice(mount, program, notice):
    expect(mount(program).get_by_role("status")).to_contain_text(notice)


def test_a_damaged_node_costs_only_itself(mount):
    link = {"kind": "link", "text": "x", "href": "javascript:alert(1)"}
    nodes = [{"kind": "constructor"}, {"kind": "table"}, link, {"kind": "text", "text": "fine"}]
    page = mount({"v": "dshx-1", "title": "T", "nodes": nodes})
    expect(page.locator(".node")).to_have_text([*["This part of the card cannot be shown."] * 3, "fine"])
