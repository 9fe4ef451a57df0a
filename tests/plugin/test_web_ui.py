"""The bundle in DSH's web UI: added on the Plugins page of a new home, with no Python on the path."""

import json
import re
import shutil
import threading
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.cli.shell import posix_only
from tests.plugin.scripted_model import MORTGAGE, SEATS, Call, ScriptedModel, card, question
from tests.plugin.web import WebUi, path_without_python

pytestmark = [posix_only, pytest.mark.xdist_group("plugin-bundle")]

NAME = {"kind": "input", "id": "name", "label": "Name"}
GUESTS = {
    "kind": "list",
    "id": "guests",
    "editable": True,
    "items": [{"guest": "Ana"}],
    "template": {"kind": "input", "id": "guest", "label": "Guest"},
}
PROMPT_ROUTE = "**/api/session/prompt"


def text(content):
    return {"kind": "text", "text": content}


def image(address):
    return card({"kind": "image", "src": address, "alt": "A chart"})


@pytest.fixture(scope="module")
def dsh_with_bundle(new_dsh, tmp_path_factory):
    dsh = new_dsh()
    dsh.variables["PATH"] = path_without_python(tmp_path_factory.mktemp("bin"))
    shutil.copytree(Path(__file__).parents[2] / "examples" / "skills", dsh.home / "skills")
    return dsh


@pytest.fixture(scope="module")
def shared_ui(dsh_with_bundle, bundle, browser):
    with ScriptedModel() as model, dsh_with_bundle.serve(model) as address:
        ui = WebUi(browser, address, model)
        ui.add_bundle(bundle)
        ui.await_compiler()
        yield ui


@pytest.fixture
def ui(shared_ui):
    yield shared_ui
    faults, shared_ui.faults[:] = list(shared_ui.faults), []
    assert not faults


def test_a_mortgage_is_right_to_the_cent(ui, dsh_with_bundle):
    ui.draw("mortgage", MORTGAGE)
    for loan, rate, years in ((1_250_000, "3.1", 30), (3_000_000, "0", 17), (100_000, "4.35", 5)):
        for label, value in (("贷款", loan), ("年利率", rate), ("年限", years)):
            ui.cards.get_by_role("slider", name=label).fill(str(value))
        r, n = Decimal(rate) / 1200, years * 12
        exact = loan * r / (1 - (1 + r) ** -n) if r else Decimal(loan) / n
        expect(ui.cards.get_by_text(f"¥{exact.quantize(Decimal('0.01'), ROUND_HALF_UP):,}")).to_be_visible()
    assert not dsh_with_bundle.pythons()


def test_the_example_skills_card_is_shown_by_name_and_is_right_to_the_cent(ui):
    [result] = ui.draw("pay", Call("render_ui", {"card": "pay", "state": {"salary": 25000}}))
    assert '- "pay": 每月到手工资. State: salary (税前月薪' in result.system_prompt
    expect(ui.cards.get_by_role("spinbutton", name="税前月薪")).to_have_value("25000")
    # Contributions of 17.5% leave 14,125 a month to be taxed: 169,500 a year, at 20% less 16,920.
    for figure in ("¥4,375.00", "¥16,980.00", "¥230,520.00"):
        expect(ui.cards.get_by_text(figure, exact=True)).to_be_visible()


def test_every_card_of_a_turn_is_drawn_and_a_corrected_one_replaces_its_draft(ui):
    draft, other = card(SEATS, text("{seats} seats"), title="Plan"), card(text("Second"), title="Other")
    refused, corrected = card(text("{= nobody }")), card(SEATS, text("{= seats } seats"), title="Plan")
    ui.draw("several", [draft, other], refused, corrected, question("Who?", NAME, title="Third"))
    expect(ui.cards.get_by_role("heading")).to_have_text(["Other", "Plan", "Third"])
    expect(ui.cards.get_by_text("1 seats")).to_be_visible()


def test_a_submit_is_sent_once_may_be_tried_again_and_is_remembered(ui):
    def expect_remembered():
        expect(ui.cards.get_by_role("slider")).to_have_value("4")
        expect(ui.cards.get_by_role("slider")).to_be_disabled()
        expect(ui.cards.get_by_role("textbox", name="Guest").last).to_have_value("/ben @home")

    ui.draw("elsewhere", card(text("Another conversation")))
    ui.draw("asking", question("Who?", NAME, SEATS, GUESTS, title="Booking"))
    ui.cards.get_by_role("textbox", name="Name").press_sequentially("李雷 Li")
    ui.cards.get_by_role("slider").fill("4")
    ui.button("Add a row").click()
    ui.page.keyboard.type("/ben @home")  # These keys mean something to DSH's composer.

    ui.page.route(PROMPT_ROUTE, lambda route: route.abort(), times=1)
    ui.button("Submit").click()
    expect(ui.cards.get_by_role("status")).to_contain_text("Not sent")
    held = []
    ui.page.route(PROMPT_ROUTE, lambda route: held.append(route), times=1)
    ui.button("Submit").dblclick()
    ui.open_conversation("elsewhere")
    expect(ui.cards.get_by_text("Another conversation")).to_be_visible()
    ui.open_conversation("asking")
    ui.button("Submit").click()  # The card has been drawn anew, while its message is still on the way.
    held[0].continue_()
    ui.await_turns(2)
    [message] = [text for text in ui.model.user_texts() if text.startswith("[Intelligent UI]")]
    assert message.splitlines()[1:3] == ["- Name: 李雷 Li", "- Seats: 4"]
    assert message.endswith("/ben @home")

    ui.open_conversation("elsewhere")
    expect(ui.cards).to_have_count(1)
    expect(ui.cards.get_by_text("Another conversation")).to_be_visible()
    ui.open_conversation("asking")
    expect_remembered()
    ui.page.reload()
    expect_remembered()


@pytest.mark.parametrize("parameter", ["spec", "source"])
def test_a_streaming_card_shows_its_title_and_progress_and_no_expression(ui, parameter):
    spec = {"title": "账单 for {= seats } seats", "controls": [SEATS, text("{= seats * 2 } PAUSE"), text("End")]}
    go_on = threading.Event()

    def streaming():
        yield Call("render_ui", {parameter: spec if parameter == "spec" else json.dumps(spec)}, ("PAUSE", go_on))

    ui.new_conversation()
    ui.send(streaming())
    try:
        expect(ui.page.locator("[data-dsh-lsp-row]")).to_have_text("Writing a card · 账单 for … · 2 parts")
        expect(ui.page.locator("body")).not_to_contain_text("{=")
    finally:
        go_on.set()
    ui.await_turns(1)
    expect(ui.cards).to_have_count(1)


def test_code_draws_cards_in_ptc_mode_and_gets_their_warnings(ui):
    def running(call):
        return Call(
            "run_code", {"description": "Draw", "code": f"return tools.render_ui({json.dumps(call.arguments)})"}
        )

    def from_code():
        draft = yield running(card(SEATS, text("{seats} seats")))
        assert "warning[wrong-delimiter]" in draft.text
        drawn = yield running(card(SEATS, text("{= seats } seats")))
        assert "Drew" in drawn.text
        assert "nodes" not in drawn.text

    ui.new_conversation()
    ui.choose("Standard mode", "PTC mode")
    ui.choose("Access mode", "Read Only")  # The sandbox for writing hides /tmp, where DSH itself may be installed.
    ui.send(from_code())
    ui.await_turns(1)
    expect(ui.cards).to_have_count(1)
    expect(ui.cards.get_by_text("1 seats")).to_be_visible()


def test_a_card_follows_dshs_theme_and_language(ui):
    def brightness(locator, style):
        return locator.evaluate(f"element => parseInt(getComputedStyle(element).{style}.match(/\\d+/)[0])")

    ui.draw("looks", question("Who?", NAME))
    heading = ui.cards.get_by_role("heading")
    assert brightness(heading, "color") < 60
    ui.page.emulate_media(color_scheme="dark")
    expect(ui.page.locator("body")).to_have_css("color-scheme", "dark")
    assert brightness(heading, "color") > 200
    ui.page.emulate_media(color_scheme="light")

    ui.cards.get_by_role("textbox", name="Name").fill("Li")
    ui.choose_language("Settings", "English", "中文")
    try:
        expect(ui.button("提交")).to_be_visible()
        expect(ui.cards.get_by_role("textbox", name="Name")).to_have_value("Li")
    finally:
        ui.choose_language("设置", "中文", "English")
    expect(ui.button("Submit")).to_be_visible()


def test_images_work_and_the_settings_page_takes_effect_at_once(ui):
    dot = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
    ui.page.route("https://xn--fsqu00a.example/*", lambda route: route.fulfill(body=dot, content_type="image/svg+xml"))
    allowed, other = image("https://例子.example/a.svg"), image("https://other.example/a.png")
    [before] = ui.draw("pictures", [allowed, image("https://0x7f.1/a.png"), image("https://a b/a.png")])
    assert [re.findall(r"error\[(.*?)\]", result.text) for result in before] == [[], ["blocked-image"], ["invalid-url"]]
    expect(ui.cards.get_by_role("img", name="A chart")).to_have_js_property("naturalWidth", 7)

    ui.open_bundle_settings()
    hosts, policy = ui.page.get_by_label("Image hosts"), ui.page.get_by_label("When to use cards")
    hosts.fill("https://images.example/")
    hosts.press("Enter")
    expect(ui.page.get_by_role("alert").filter(has_text="not a host name")).to_be_visible()
    hosts.fill("images.example")
    hosts.press("Enter")
    policy.select_option("balanced")
    expect(policy).to_have_value("balanced")
    [after] = ui.draw("limited", other)
    assert "`images.example`" in after.text
    assert "Where text is enough" in after.system_prompt
    assert "Where text is enough" not in before[0].system_prompt


def test_switching_off_and_on(ui):
    chart = {"kind": "chart", "chart": "bar", "categories": ["a", "b"], "series": [{"name": "S", "values": [1, 2]}]}
    ui.draw("before", card(chart))
    ui.switch_bundle(on=False)
    [result] = ui.draw("while_off", card(chart))
    assert "unknown tool" in result.text
    assert "render_ui" not in result.system_prompt
    ui.open_conversation("before")
    expect(ui.page.get_by_role("banner").get_by_text("Play before.")).to_be_visible()
    expect(ui.cards).to_have_count(0)
    ui.switch_bundle(on=True)
    ui.open_conversation("before")
    expect(ui.cards.locator("svg").first).to_be_visible()
    ui.await_compiler()
