from playwright.sync_api import expect

from tests.client.labels import BRANCHES
from tests.preview.views import card, chart, week_of_hours


def test_what_the_host_hides_is_said_beside_the_card(show):
    page = show(card(chart("bar", [1] * 8), chart("pie", [1, 2])))
    expect(page.locator("#host-notes")).to_have_count(0)
    show(card(chart("bar", [1] * 9), chart("pie", [1, 0, -2]), chart("line", [1] * 8, BRANCHES), week_of_hours()))
    notes = ["only every second label, so 4 of these 9", "(c1, c2)", "overlap or be clipped", "all 24 columns"]
    expect(page.locator("aside #host-notes li")).to_contain_text(notes)
