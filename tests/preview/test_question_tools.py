import json
import wave

import pytest
from playwright.sync_api import expect

from dsh_lsp.preview.page import standalone_page
from tests.preview.views import sent, view_of

ONE_PIXEL_GIF = bytes.fromhex("47494638396101000100800000000000ffffff2c00000000010001000002024401003b")


def test_a_reply_is_sent_and_locks_the_pills(show):
    page = show({"hook": " Tea or coffee? ", "replies": ["**Tea**", "Coffee"]})
    expect(page.locator(".hook")).to_have_text("↳ Tea or coffee?")
    page.get_by_role("button", name="**Tea**").click()
    assert sent(page) == "**Tea**"
    expect(page.locator(".pill:disabled")).to_have_count(2)


@pytest.mark.parametrize("delivery", ["served", "standalone"])
def test_local_pictures_and_sounds_stay_usable_after_a_pick(delivery, preview, open_html, tmp_path):
    picture, sound, lost = tmp_path / "封面 1.GIF", tmp_path / "tune.wav", tmp_path / "lost.png"
    picture.write_bytes(ONE_PIXEL_GIF)
    with wave.open(str(sound), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * 60)
    rows = [("image", "Cover", picture), ("audio", "Tune", sound), ("image", "Lost", lost)]
    board = {"options": [{"kind": kind, "title": title, "src": str(path)} for kind, title, path in rows]}
    page = preview(board) if delivery == "served" else open_html(standalone_page(view_of(board)))

    named = lost if delivery == "served" else "…/lost.png"
    expect(page.get_by_label(f"Cannot load: {named}")).to_be_visible()
    page.get_by_label("Play: Tune").click()
    page.get_by_role("button", name="Cover", exact=True).click()
    assert sent(page) == "Cover"
    expect(page.locator(".pick:enabled")).to_have_count(0)
    expect(page.locator("audio")).to_have_js_property("duration", 60)
    page.get_by_label("Pause: Tune").click()
    expect(page.locator("audio")).to_have_js_property("paused", True)
    page.get_by_label("Enlarge: Cover").click()
    expect(page.get_by_role("dialog").get_by_role("img")).to_have_js_property("naturalWidth", 1)
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_question_needs_an_answer_or_a_skip(show):
    first = {"id": "a", "question": "First?", "options": [{"label": "Yes"}, {"label": "No (Recommended)"}]}
    page = show({"questions": [first, {"id": "b", "question": "Second?"}]})
    expect(page.locator(".option .chip")).to_have_text("Recommended")
    expect(page.locator(":checked")).to_have_count(0)
    page.get_by_label("Next question").click()
    page.get_by_label("Type your own answer").fill("mine")
    page.get_by_role("button", name="Submit").click()
    expect(page.locator(".card h2")).to_have_text("First?")
    expect(page.locator(".error")).to_be_visible()
    page.get_by_label("Yes").click()
    expect(page.get_by_label("Note on Yes")).to_be_visible()
    expect(page.locator(".card h2")).to_have_text("First?")
    expect(page.locator(".error")).to_have_count(0)


def test_the_chosen_option_keeps_its_note_and_the_keyboard_keeps_its_place(show):
    first = {"id": "a", "question": "First?", "options": [{"label": "Yes"}, {"label": "No"}]}
    page = show({"questions": [first, {"id": "b", "question": "Second?"}]})
    page.get_by_role("radio", name="Yes").click()
    page.get_by_label("Note on Yes").fill("surely")
    page.get_by_role("radio", name="Yes").click()
    page.get_by_role("button", name="Next", exact=True).press("Enter")
    page.keyboard.type("mine")
    page.get_by_role("button", name="Submit").press("Enter")
    expect(page.locator(".card").get_by_role("status")).to_be_focused()
    assert [answer["custom"] for answer in json.loads(sent(page))["answers"]] == ["surely", "mine"]
