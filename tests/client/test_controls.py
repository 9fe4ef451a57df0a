"""Using a plain card: controls, visibility, lists, tabs and submitting."""

from playwright.sync_api import expect

from tests.client.pages import sent
from tests.preview.views import ask, card, control, options, tabs, text


def test_each_control_reaches_the_message(show):
    page = show(
        ask(
            control("slider", "level", min=0, max=1, step=0.1),
            control("number", "amount", max=5, step=1),
            control("stepper", "seats"),
            control("rating", "stars"),
            control("switch", "fast"),
            control("checkbox", "agree"),
            control("input", "name"),
            control("textarea", "story"),
            control("select", "size", options=options("s", "m")),
            control("radio", "side", options=options("left", "right")),
            control("choice", "plan", options=options("free", "pro")),
            control("checklist", "extras", options=options("tea", "jam", "egg"), initial="egg,jam"),
        )
    )
    for _ in range(3):
        page.get_by_role("slider", name="Level").press("ArrowRight")
    page.get_by_label("Amount").fill("99.5")
    page.get_by_role("group", name="Seats").get_by_label("Increase").click()
    page.get_by_role("group", name="Stars").get_by_label("4 / 5").click()
    page.get_by_role("switch", name="Fast").click()
    page.get_by_label("Agree").press("Space")
    page.get_by_label("Name").fill(" Ada ")
    page.get_by_label("Story").fill("one\ntwo")
    page.get_by_label("Size").select_option(label="M")
    page.get_by_label("LEFT").press("ArrowDown")
    page.get_by_label("PRO").click()
    page.get_by_label("TEA").click()
    page.get_by_label("Note").fill(" thanks ")
    page.get_by_role("button", name="Send").click()
    assert sent(page) == (
        "[Intelligent UI] T\n- Level: 0.3\n- Amount: 99.5\n- Seats: 1\n- Stars: 4\n- Fast: on\n- Agree: on\n"
        "- Name:  Ada \n- Story: one\ntwo\n- Size: m\n- Side: right\n- Plan: pro\n- Extras: tea,jam,egg\nnote: thanks"
    )
    expect(page.locator(".card :is(input, select, textarea, button):enabled")).to_have_count(0)


def test_a_card_can_be_filled_in_and_sent_with_the_keyboard_alone(show):
    controls = [
        control("stepper", "n"),
        control("rating", "r", max=3),
        control("choice", "c", options=options("a", "b")),
    ]
    page = show(ask(*controls, allowNote=False))
    page.get_by_label("Decrease").focus()
    for key in ["Tab", "Enter", "Tab", "Tab", "Space", "Tab", "Tab", "ArrowDown", "Tab", "Enter"]:
        page.keyboard.press(key)
    assert sent(page) == "[Intelligent UI] T\n- N: 1\n- R: 2\n- C: b"


def test_long_words_and_narrow_columns_stay_inside_a_phone(show):
    word = "long" * 30
    steppers = {"kind": "grid", "columns": 4, "children": [control("stepper", f"n{index}") for index in range(4)]}
    page = show(ask(text(word), steppers, submitLabel=word))
    page.set_viewport_size({"width": 360, "height": 700})
    spilling = "(elements) => elements.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.className)"
    assert page.locator(".card, .node").evaluate_all(spilling) == []


def test_a_paragraph_in_a_row_does_not_crush_its_neighbour(show, page):
    page.set_viewport_size({"width": 390, "height": 700})
    neighbours = [{"kind": "stat", "label": "月供合计", "value": "¥12,345"}, control("switch", "s", label="自动续费")]
    page = show(card(*({"kind": "row", "children": [text("很长的说明。" * 20), node]} for node in neighbours)))
    for words in ("月供合计", "¥12,345", "自动续费"):
        assert page.get_by_text(words).bounding_box()["height"] < 30


def test_typing_keeps_focus_and_text_while_nodes_appear_above(show):
    page = show(card(text("big", visibleWhen="price > 1"), control("number", "price"), text("is {= price }.")))
    box = page.get_by_label("Price")
    box.fill("")
    expect(page.locator(".text")).to_have_text(["is ."])
    box.press_sequentially("1.050")
    expect(box).to_be_focused()
    expect(box).to_have_value("1.050")
    expect(page.locator(".text")).to_have_text(["big", "is 1.05."])


def test_stepper_snaps_and_rating_clears(show):
    page = show(card(control("stepper", "n", max=10, step=3), control("rating", "r", initial=2), text("{= r }")))
    seen = []
    for name in ["Increase"] * 5 + ["Decrease"]:
        page.get_by_label(name).click()
        seen.append(page.locator(".readout").text_content())
    assert seen == ["3", "6", "9", "10", "10", "6"]
    page.get_by_label("2 / 5").click()
    expect(page.locator(".text")).to_have_text("0")


def test_required_fields_are_marked_only_after_a_blocked_press(show):
    page = show(ask(control("input", "name", required=True), control("checkbox", "agree", required=True)))
    errors = page.get_by_text("This field is required")
    expect(errors).to_have_count(0)
    page.get_by_role("button", name="Send").click()
    expect(errors).to_have_count(2)
    expect(page.get_by_role("textbox", name="Name")).to_have_attribute("aria-invalid", "true")
    page.get_by_role("textbox", name="Name").fill("Ada")
    expect(errors).to_have_count(1)
    page.get_by_role("checkbox").click()
    expect(page.locator(".error")).to_have_count(0)
    assert page.evaluate("messages") == []


def test_each_row_holds_its_own_value_even_when_lists_share_an_id(show):
    def rows(*names):
        template = control("radio", "pick", options=options("a", "b"))
        return {"kind": "list", "items": [{"name": name} for name in names], "template": template}

    page = show(ask(rows("one", "two"), rows("three")))
    page.get_by_label("B", exact=True).first.click()
    expect(page.locator(":checked")).to_have_count(3)
    page.get_by_role("button", name="Send").click()
    assert sent(page) == "[Intelligent UI] T\n- one / Pick: b\n- two / Pick: a\n- three / Pick: a"


def test_tabs_follow_the_keyboard_and_still_switch_after_sending(show):
    page = show(ask(tabs(one=text("in one"), two=text("in two"), three=text("in three")), control("switch", "s")))
    page.get_by_role("tab", name="one").press("ArrowLeft")
    expect(page.get_by_role("tab", name="three")).to_be_focused()
    expect(page.get_by_role("tabpanel")).to_have_text("in three")
    page.get_by_role("button", name="Send").click()
    page.get_by_role("tab", name="two").click()
    expect(page.get_by_role("tabpanel")).to_have_text("in two")


def test_markup_never_spans_an_expression_or_comes_from_a_value(show):
    page = show(card(control("input", "v", initial="*x*"), text("**bold** **{= v }** [l](https://example.com)")))
    expect(page.locator(".text")).to_have_text("bold ***x*** l")
    expect(page.locator(".text strong, .text em")).to_have_text(["bold"])
    expect(page.get_by_role("link")).to_have_attribute("rel", "noopener noreferrer")


def test_spacing_is_in_plain_pixels_and_defaults_to_none(show):
    page = show(card({"kind": "box", "gap": 4, "children": [text("a")]}, {"kind": "row", "children": [text("b")]}))
    expect(page.locator(".box")).to_have_css("gap", "4px")
    expect(page.locator(".row")).to_have_css("gap", "0px")
    expect(page.locator(".card")).to_have_css("width", "640px")


def test_an_image_that_fails_shows_its_alt_text(show):
    page = show(card({"kind": "image", "src": "https://example.com/a.png", "alt": "A map"}))
    expect(page.locator(".image.unavailable")).to_have_text("A map")


def test_the_deepest_expression_is_evaluated(show):
    page = show(card(text("shown", visibleWhen="!" * 1023 + "0")))
    expect(page.locator(".text")).to_have_text("shown")
