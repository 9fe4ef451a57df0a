"""A card with formulas in the preview: clicks lead to what its author wrote."""

import json

import pytest
from playwright.sync_api import expect

from dsh_lsp.preview.view import span_of_pointer
from tests.preview.views import card, control, text, view_of

NAME = "a.dshx.json"
PRICE = control("slider", "price", min=1, max=100, initial=10)
YEAR = text("Year {= y }: {= money(third * y, '$') }")
LAST = text("last")
TAB = {"label": "Tab {= n }", "children": [{"for": "y", "in": [1, 2], "each": YEAR}, LAST]}
SPEC = card(PRICE, {"kind": "tabs", "tabs": [{"for": "n", "in": [1, 2], "each": TAB}]}, let={"third": "price / 3"})


@pytest.mark.parametrize(
    "payload",
    [SPEC, {"source": json.dumps(SPEC)}, {"name": "render_ui", "arguments": json.dumps({"spec": SPEC})}],
    ids=["spec", "source", "call"],
)
def test_clicks_lead_into_loops(show, payload):
    page = show(payload, name=NAME)
    page.get_by_label("Price").press("ArrowRight")
    page.get_by_role("tab", name="Tab 2").click()
    lines = page.get_by_role("tabpanel").locator(".text")
    expect(lines).to_have_text(["Year 1: $3.67", "Year 2: $7.33", "last"])
    lines.nth(1).click()
    lines.nth(2).click()
    analysis = view_of(payload, name=NAME).analysis
    spans = [span_of_pointer(analysis, click["pointer"]) for click in page.evaluate("posted")]
    assert [json.loads(analysis.text[start:end].replace("\\", "")) for start, end in spans] == [TAB, YEAR, LAST]


def test_a_faulty_formula_is_listed_where_it_is_written_and_the_rest_is_a_draft(show):
    lets = {"half": "price / 2", "wrong": "rond(price)"}
    source = json.dumps(card(PRICE, text("{= fixed(half, 1) }"), text("{= wrong }"), let=lets))
    page = show(source, name=NAME)
    expect(page.locator(".draft .text")).to_have_text(["5.0", "–"])
    expect(page.locator("[data-severity=error] .place")).to_have_text([f"1:{source.index('rond') + 1}"])


def test_only_a_fence_that_is_tagged_dshx_has_formulas(show):
    source = "".join(f"```{tag}\n{json.dumps(SPEC)}\n```\n" for tag in ("dshx", "dsh"))
    page = show(source, name="SKILL.md")
    expect(page.locator(".card:not(.draft) .text").first).to_have_text("Year 1: $3.33")
    expect(page.locator("#findings h3")).to_have_text("Payload 2 T")


def test_a_card_whose_test_fails_can_be_tried_and_given_another(show):
    tested = card(PRICE, text("{= round(third) }"), let={"third": "price / 3"}, tests=[{"expect": {"third": 5}}])
    page = show(tested, name=NAME)
    expect(page.locator("#findings")).to_contain_text("third is 3.33, not 5")
    page.get_by_label("Price").press("ArrowRight")
    page.get_by_role("button", name="Add as a test").click()
    assert page.evaluate("posted") == [{"type": "test", "values": {"price": 11}, "payload": 1}]
    expect(show(card(PRICE, text("{= price }"))).get_by_role("button", name="Add as a test")).to_have_count(0)


def test_a_served_page_says_what_became_of_a_test(server, visit):
    page = visit(server.show("test", view_of(SPEC, name=NAME), on_test=lambda values, _: f"Added {values['price']}"))
    page.get_by_role("button", name="Add as a test").click()
    expect(page.locator("#values")).to_contain_text("Added 10")
    page.get_by_label("Price").press("ArrowRight")
    expect(page.locator("#values")).not_to_contain_text("Added")


def test_the_day_can_be_fixed(show):
    page = show(card(text("It is {= today() }")), name=NAME, today="2031-02-03")
    expect(page.get_by_text("It is 2031-02-03")).to_be_visible()
