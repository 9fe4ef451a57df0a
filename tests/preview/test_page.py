"""The page around the card: live updates, drafts, the editor's webview, and text that stays text."""

import json
import queue
import re
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from dsh_lsp.preview.http_server import PreviewServer
from dsh_lsp.preview.page import standalone_page
from tests.preview.views import ask, card, control, options, post_view, sent, tabs, text, view_of

HOSTILE = "</script><!--<script><img src=x onerror=alert(1)>&amp; \ud800"


def test_values_survive_a_reload_and_an_edit_while_they_still_fit(preview, server):
    readout = text("{= name }|{= size }|{= n }|{= other }")
    name = control("input", "name")
    before = [control("select", "size", options=options("s", "m")), control("input", "n"), control("number", "other")]
    page = preview(card(name, *before, readout))
    page.get_by_label("Size").select_option("m")
    page.get_by_label("N", exact=True).fill("x")
    page.reload()
    page.get_by_label("Name").fill("Ada")
    expect(page.locator(".text")).to_have_text("Ada|m|x|0")

    after = [control("select", "size", options=options("s")), control("number", "n"), control("number", "other", min=7)]
    server.show("test", view_of(card(name, *after, readout)))
    expect(page.locator(".text")).to_have_text("Ada|s|0|7")
    expect(page.get_by_label("Name")).to_be_focused()
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".text")).to_have_text("|s|0|7")


def test_sending_drops_the_saved_values(preview):
    page = preview(ask(control("input", "name")))
    page.get_by_label("Name").fill("Ada")
    page.get_by_role("button", name="Send").click()
    assert sent(page).endswith("Ada")
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("")
    expect(page.get_by_role("button", name="Send")).to_be_disabled()


def test_a_blocked_submit_names_its_fields_and_leads_to_one_on_a_closed_tab(show):
    rows = {"kind": "list", "items": [{"dish": "Tea"}], "template": control("rating", "stars", required=True)}
    terms = tabs(Short=text("a"), Long=control("checkbox", "agree", required=True))
    hidden = control("input", "never", required=True, visibleWhen="agree && !agree")
    page = show(ask(rows, tabs(Start=text("b"), Terms=terms), hidden))
    page.get_by_role("button", name="Send").click()
    expect(page.locator("aside .blocker")).to_have_text(["Tea / Stars", "Agree on the tab Terms › Long"])
    expect(page.get_by_role("checkbox")).to_be_hidden()
    page.locator(".blocker").last.click()
    page.keyboard.press("Space")
    expect(page.get_by_role("checkbox")).to_be_checked()
    expect(page.locator(".blocker")).to_have_text(["Tea / Stars"])


def test_the_author_is_told_what_the_host_does_to_radios_in_a_list(show):
    template = control("radio", "pick", options=options("a", "b"))
    page = show(card({"kind": "list", "items": [{"name": "one"}, {"name": "two"}], "template": template}))
    expect(page.locator("#host-notes li")).to_contain_text(["only in a list's last row"])
    expect(page.locator("#values dt")).to_have_text(["pick[0]", "pick[1]"])


def test_a_draft_is_read_only_beside_its_findings_and_loses_no_values(show):
    name = control("input", "name")
    page = show(ask(name))
    page.get_by_label("Name").fill("Ada")
    show(ask(name, text("{= 1 / 3 }"), text("wrong", size=1)))
    expect(page.locator(".finding .rule")).to_have_text(["error[unknown-field]", "warning[unrounded-number]"])
    expect(page.locator(".draft .text")).to_have_text(["0.3333333333333333"])
    expect(page.get_by_label("Name")).to_be_disabled()
    expect(page.get_by_role("button", name="Send")).to_have_count(0)
    show(ask(name))
    expect(page.get_by_label("Name")).to_have_value("Ada")


def test_a_text_that_breaks_off_shows_its_finished_nodes(show):
    page = show(json.dumps(card(text("one"), text("two"))).removesuffix("}]}"))
    expect(page.locator(".draft .text")).to_have_text(["one"])


def test_another_tool_with_errors_shows_only_its_findings(show):
    page = show({"replies": []})
    expect(page.locator(".card")).to_contain_text("nothing to draw")
    expect(page.locator(".finding[data-severity=error]")).to_have_count(1)


def test_a_file_without_a_payload_says_so(show):
    page = show("Only prose.", name="notes.md")
    expect(page.locator(".workspace")).to_have_text("notes.md holds no payload to preview")


@pytest.mark.parametrize(("system", "other"), [("light", "dark"), ("dark", "light")])
def test_the_theme_button_leaves_the_systems_theme_at_the_first_press(open_html, system, other):
    page = open_html(standalone_page(view_of(card(text("a")))))
    page.emulate_media(color_scheme=system)
    for expected in (other, system):
        page.get_by_role("button", name="Switch between light and dark").click()
        expect(page.locator(".card")).to_have_css("color-scheme", expected)
    page.emulate_media(color_scheme="light")


def test_a_served_page_reveals_clicks_and_finds_a_restarted_server(server, visit):
    revealed = queue.Queue()
    page = visit(server.show("test", view_of(card(text("a"), text("b"))), on_click=lambda *click: revealed.put(click)))
    with page.expect_response("**/reveal?*"):
        page.locator(".text").nth(1).click()
    assert revealed.get_nowait() == ("/controls/1", 1)
    server.close()
    expect(page.locator(".connection")).to_have_text("Disconnected")
    with closing(PreviewServer(urlsplit(page.url).port)) as restarted:
        restarted.show("test", view_of(card(text("back"))))
        expect(page.locator(".text")).to_have_text(["back"])


def test_a_webview_posts_one_reveal_per_click(show):
    rows = {"kind": "list", "items": [{"a": 1}, {"a": 2}], "template": control("checkbox", "done")}
    columns = {"kind": "columns", "columns": [{"children": [text("left")]}, {"children": [rows]}]}
    page = show(ask(text("{= 1 / 3 }"), tabs(A=text("a"), B=columns)))
    page.get_by_role("tab", name="B").click()
    page.locator(".checkbox .label").nth(1).click()
    expect(page.get_by_role("checkbox").nth(1)).to_be_checked()
    expect(page.get_by_role("checkbox").nth(1)).to_be_focused()
    page.locator(".finding", has_text="unrounded-number").click()
    assert page.evaluate("posted") == [
        {"type": "reveal", "pointer": "/spec/controls/1/tabs/1"},
        {"type": "reveal", "pointer": "/spec/controls/1/tabs/1/children/0/columns/1/children/0/template"},
        {"type": "reveal", "pointer": "/spec/controls/0/text"},
    ]


def test_a_click_reveals_a_reply_an_option_or_a_question(show):
    page = show({"name": "followup", "arguments": {"replies": ["Yes", "No"]}})
    page.get_by_role("button", name="No", exact=True).click()
    show({"options": [{"kind": "text", "title": "Tea"}, {"kind": "text", "title": "Jam"}]})
    page.get_by_role("button", name="Jam").click()
    show({"questions": [{"id": "q", "question": "Why?"}]})
    page.get_by_text("Why?").click()
    pointers = [message["pointer"] for message in page.evaluate("posted")]
    assert pointers == ["/arguments/replies/1", "/options/1", "/questions/0"]


def test_a_webview_follows_the_theme_and_needs_no_storage(show):
    page = show(card(control("input", "name")))
    page.get_by_label("Name").fill("Ada")
    show(card(control("input", "name"), text("Hi {= name }")))
    expect(page.locator(".text")).to_have_text("Hi Ada")
    for theme in ("dark", "light"):
        page.evaluate("(theme) => { document.body.className = `vscode-${theme}`; }", theme)
        expect(page.locator(".card")).to_have_css("color-scheme", theme)
    page.evaluate("document.body.className = ''")


def test_a_standalone_page_loads_nothing_and_takes_no_messages(page, open_html):
    requested = []

    def note(request):
        requested.append(request.url)

    page.on("request", note)
    view = view_of(card(text("mine")))
    open_html(standalone_page(view))
    post_view(page, view_of(card(text("theirs"))))
    expect(page.locator(".text")).to_have_text("mine")
    page.remove_listener("request", note)
    assert [url for url in requested if not url.startswith("data:")] == [page.url]
    assert standalone_page(view) == standalone_page(view)


def test_the_policy_stops_scripts_that_are_not_ours(open_html, faults):
    html = standalone_page(view_of(card(text("mine"))))
    assert "unsafe" not in re.search('Content-Security-Policy" content="(.*)"', html)[1]
    page = open_html(html.replace("</body>", "<script>window.ran = true</script></body>"))
    expect(page.locator(".text")).to_have_text("mine")
    assert page.evaluate("window.ran") is None
    assert "inline script" in faults.pop()


def test_hostile_text_stays_text(open_html):
    payloads = [
        card(
            text(HOSTILE + "[x](javascript:alert(1))"),
            control("input", "v", label=HOSTILE, initial=HOSTILE),
            {"kind": "codeblock", "code": HOSTILE},
            {"kind": "table", "columns": [HOSTILE], "rows": [["{= v }"]]},
            {"kind": "chart", "chart": "pie", "categories": [HOSTILE], "series": [{"values": [1]}]},
            title=HOSTILE,
        ),
        {"hook": HOSTILE, "replies": [HOSTILE]},
        {"title": HOSTILE, "options": [{"kind": "text", "title": HOSTILE}, {"kind": "text", "title": {"tag": "img"}}]},
        {"questions": [{"id": "q", "question": HOSTILE, "options": [{"label": HOSTILE}]}]},
    ]
    shown_at = [(payload, ".card") for payload in payloads] + [(card(text("a", **{HOSTILE: 1})), "#findings")]
    lines = "\n".join(json.dumps(payload) for payload, _ in shown_at)
    page = open_html(standalone_page(view_of(lines, name=HOSTILE + ".jsonl")))
    for number, (_, place) in enumerate(shown_at, 1):
        page.locator("#payload").select_option(str(number))
        for holder in (place, "h1", "#payload"):
            expect(page.locator(holder)).to_contain_text("</script><!--<script><img src=x")
        expect(page.locator("#preview :is(img, script, a)")).to_have_count(0)
