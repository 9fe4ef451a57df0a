"""Files that hold several payloads."""

import json
import queue

import pytest
from playwright.sync_api import expect

from dsh_lsp.preview.page import embedded_update, standalone_page
from dsh_lsp.preview.view import span_of_pointer
from tests.preview.views import ask, card, control, markdown, post_view, sent, session_log, text, view_of

NAME = control("input", "name")
FIRST = card(NAME, text("Hi {= name }"), title="First")
BROKEN = card(text("fine"), text("{= nobody }"), title="Third")
THREE = markdown(FIRST, ask(NAME), BROKEN)


def test_an_exported_page_holds_every_payload_each_with_its_own_values(open_html):
    page = open_html(standalone_page(view_of(THREE, name="SKILL.md")))
    expect(page.locator("#payload option")).to_have_text(
        ["1. First · line 4", "2. T · line 9", "3. Third · line 14 · 1 error"]
    )
    page.get_by_label("Name").fill("Ada")
    page.get_by_label("Next payload").click()
    expect(page.get_by_label("Name")).to_have_value("")
    page.get_by_label("Name").fill("Bob")
    page.reload()
    page.get_by_role("button", name="Send").click()
    assert sent(page) == "[Intelligent UI] T\n- Name: Bob"
    page.locator("#payload").select_option("1")
    expect(page.locator(".text")).to_have_text("Hi Ada")


def test_a_served_page_lists_all_findings_and_follows_its_pick_through_edits(server, visit):
    clicks = queue.Queue()

    def save(source):
        return server.show("test", view_of(source, name="SKILL.md"), on_click=lambda *click: clicks.put(click))

    page = visit(save(THREE))
    expect(page.locator(".counts")).to_have_text("1 error")
    expect(page.locator("#findings")).not_to_contain_text("No problems")
    page.locator(".finding", has_text="nobody").click()
    expect(page.locator(".draft h2")).to_have_text("Third")
    assert clicks.get(timeout=30) == ("/controls/1/text", 3)

    page.locator("#payload").select_option("2")
    page.get_by_label("Name").fill("Bob")
    save(markdown(card(text("new"), title="Newcomer")) + THREE)
    expect(page.locator("#payload")).to_have_value("3")
    page.reload()
    page.get_by_role("button", name="Send").click()
    assert sent(page) == "[Intelligent UI] T\n- Name: Bob"


def test_a_webview_asks_for_a_payload_and_keeps_all_over_a_reload_and_a_rename(show):
    page = show(THREE, name="SKILL.md", key="file:///old.md")
    page.locator("#payload").select_option("2")
    assert page.evaluate("posted") == [{"type": "pick", "payload": 2}]
    show(THREE, name="SKILL.md", key="file:///old.md", payload_number=2)
    page.get_by_label("Name").fill("Bob")
    page.locator(".node .label").click()
    assert page.evaluate("posted")[-1] == {"type": "reveal", "pointer": "/spec/controls/0", "payload": 2}
    assert page.evaluate("[state.uri, state.payload]") == ["file:///old.md", 2]

    page.reload()
    assert page.evaluate("posted") == [{"type": "ready"}]
    show(THREE, name="SKILL.md", key="file:///old.md", payload_number=2)
    expect(page.get_by_label("Name")).to_have_value("Bob")
    post_view(page, view_of(THREE, name="new.md", key="file:///new.md", payload_number=2), renamed=True)
    expect(page.locator("h1")).to_have_text("new.md")
    expect(page.get_by_label("Name")).to_have_value("Bob")


def test_a_live_update_holds_one_program_and_counts_the_findings_that_it_leaves_out(show):
    lines = "\n".join(json.dumps(payload) for payload in [FIRST, *[BROKEN] * 120])
    update = embedded_update(view_of(lines, name="a.jsonl"))
    assert update.count('"nodes"') == 1
    page = show(lines, name="a.jsonl")
    expect(page.locator(".counts")).to_have_text("120 errors")
    expect(page.locator(".finding")).to_have_count(50)
    expect(page.locator(".unlisted")).to_contain_text("70 more findings")


def test_what_was_sent_stays_while_a_log_grows_and_goes_when_its_payload_changes(show):
    yes, no = ({"name": "followup", "arguments": json.dumps({"replies": [reply]})} for reply in ("Yes", "No"))
    page = show(session_log(yes), name="session.jsonl")
    page.get_by_role("button", name="Yes").click()
    show(session_log(yes, no), name="session.jsonl")
    expect(page.locator(".message")).to_have_text("Yes")
    show(session_log(no, no), name="session.jsonl")
    expect(page.locator(".message")).to_have_count(0)


def titled(*titles, body="a"):
    return markdown(*(card(text(body), title=title) for title in titles))


@pytest.mark.parametrize(
    ("edits", "number"),
    [
        ([titled("A", "Renamed", "C")], 2),
        ([titled("B", "C")], 1),
        ([titled("New", "A", "B", "C", body="changed")], 3),
        ([titled("A") + titled("B", body="twin") + titled("B", "C")], 3),
        ([titled("A")], 1),
        ([titled("A"), "", titled("New", "A", "B", "C")], 3),
    ],
    ids=["renamed", "one less above", "one more, all changed", "a namesake above", "gone", "gone for a while"],
)
def test_a_view_stays_with_its_payload(edits, number):
    view = view_of(titled("A", "B", "C"), name="a.md", payload_number=2)
    for source in edits:
        view = view.following(view.analysis.of(source))
    assert view.payload == number


CALL = {"name": "render_ui", "arguments": json.dumps({"spec": card(text("clicked"))})}


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", markdown(FIRST, CALL)),
        ("a.json", json.dumps({"choices": [{"message": {"tool_calls": [{"function": CALL}] * 2}}]})),
        ("session.jsonl", session_log(CALL, CALL)),
    ],
    ids=["fence", "reply", "log"],
)
def test_a_click_leads_to_the_node_in_its_own_payload(show, name, source):
    page = show(source, name=name, payload_number=2)
    page.get_by_text("clicked").click()
    click = page.evaluate("posted")[-1]
    start, end = span_of_pointer(view_of(source, name=name).analysis, click["pointer"], click["payload"])
    assert source[start:end].replace("\\", "") == json.dumps(text("clicked"))
    assert start < source.rindex("clicked") < end


def test_values_stay_with_their_payload_among_namesakes(show):
    old, new = (card(NAME, text(body)) for body in ("old", "new"))
    page = show(markdown(old), name="a.md")
    page.get_by_label("Name").fill("Ada")
    for payloads, number, name in [((new, old), 1, ""), ((new, old), 2, "Ada"), ((old,), 1, "Ada")]:
        show(markdown(*payloads), name="a.md", payload_number=number)
        expect(page.get_by_label("Name")).to_have_value(name)
