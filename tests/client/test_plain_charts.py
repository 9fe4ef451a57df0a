"""The charts of a plain card keep the host's ticks and labels, but never cut or overprint them."""

import pytest
from playwright.sync_api import expect

from tests.client.labels import BRANCHES, DATES, LABEL_FAULTS, tips
from tests.preview.views import card, chart, control, text, week_of_hours


def test_text_is_read_as_one_javascript_number_and_gaps_split_a_line(show):
    page = show(card(chart("line", [" 12 ", "0x10", "1,200", "1e3", "", ".5", "{= 1 }{= 2 }", "Infinity"])))
    assert [tip.removeprefix("Series 1 · ") for tip in tips(page)] == [
        "c0: 12",
        "c1: 16",
        "c3: 1,000",
        "c5: 0.5",
        "c6: 12",
    ]
    expect(page.locator(".trace")).to_have_count(2)


def test_axes_include_zero_and_end_at_the_data(show):
    page = show(
        card(
            chart("bar", [1234.567, 600], valueFormat="currency"),
            chart("area", [-0.256, 50], valueFormat="percent"),
            chart("bar", [0, "x"]),
        )
    )
    axes = page.locator(".value-axis")
    expect(axes.nth(0).locator("text")).to_have_text(["$0.00", "$308.64", "$617.28", "$925.93", "$1,234.57"])
    expect(axes.nth(1).locator("text")).to_have_text(["-0.3%", "12.3%", "24.9%", "37.4%", "50%"])
    expect(axes.nth(2).locator("text")).to_have_text(["0", "0.25", "0.5", "0.75", "1"])


def test_many_categories_are_labelled_sparsely(show):
    page = show(card(chart("bar", list(range(17)))))
    expect(page.locator(".category")).to_have_text(["c0", "c3", "c6", "c9", "c12", "c15"])


def test_tooltips_and_what_a_pie_leaves_out(show):
    scatter = {"kind": "chart", "chart": "scatter", "series": [{"name": "s", "points": [{"x": 1, "y": 2.5}]}]}
    heatmap = {"kind": "chart", "chart": "heatmap", "categories": ["a"], "rows": [{"label": "r", "values": [7]}]}
    page = show(card({**scatter, "valueFormat": "currency"}, chart("donut", [1, 0, -4, "x", 2]), heatmap))
    assert tips(page) == ["s: ($1.00, $2.50)", "c0: 1 (33.33%)", "c4: 2 (66.67%)", "r · a: 7"]
    expect(page.locator(".legend li")).to_have_text(["s", "c0 1", "c4 2"])
    page.locator(".dot").hover()
    expect(page.get_by_role("tooltip")).to_have_text("s: ($1.00, $2.50)")


def test_a_category_is_selected_by_mouse_or_keyboard_and_cleared_by_a_second_press(show):
    page = show(card(chart("bar", [1, 2], id="pick"), text("[{= pick }]")))
    expect(page.locator(".label")).to_have_text("Select")
    page.locator(".mark").nth(1).click()
    expect(page.locator(".text")).to_have_text("[c1]")
    page.get_by_role("button", name="c0").press("Enter")
    expect(page.get_by_role("button", pressed=True)).to_have_accessible_name("c0")
    page.keyboard.press("Space")
    expect(page.locator(".text")).to_have_text("[]")


def test_charts_follow_controls_and_keep_the_hosts_proportions(show):
    sparkline = {"kind": "sparkline", "values": [1, "{= n }"]}
    page = show(card(control("number", "n", initial=1), chart("bar", ["{= n }"], height=160), sparkline))
    expect(page.locator(".sparkline circle").first).to_have_attribute("cy", "20")
    page.get_by_role("spinbutton").fill("8")
    assert tips(page) == ["Series 1 · c0: 8"]
    box = page.locator(".chart .plot").bounding_box()
    assert box["width"] == 2 * box["height"]


PHONE = {"width": 390, "height": 800}
TEAMS = ["Engineering", "Customer Success", "Customer Support", "Human Resources", "Finance", "Operations"]


@pytest.fixture
def on_phone(show, page):
    page.set_viewport_size(PHONE)
    return lambda *nodes: show(card(*nodes))


@pytest.mark.parametrize(
    ("categories", "labelled"),
    [(DATES, DATES[::4]), (DATES[:9], DATES[:9:2]), (BRANCHES[:5], None), (BRANCHES, None), (TEAMS, None)],
    ids=["a month", "nine days", "five branches", "eight branches", "teams"],
)
def test_labels_stay_whole_and_legible_on_a_phone_even_in_half_of_it(on_phone, categories, labelled):
    bars = chart("bar", [1000] * len(categories), categories)
    page = on_phone(bars, {"kind": "columns", "columns": [{"children": [bars]}, {"children": [text("beside")]}]})
    expect(page.locator(".category")).to_have_text((labelled or categories) * 2)
    assert page.evaluate(LABEL_FAULTS) == []


def test_labels_that_are_too_long_to_show_whole_keep_what_tells_them_apart(on_phone):
    names = [f"中国移动通信集团有限公司{city}分公司市场经营与客户服务部" for city in ("上海", "南京", "杭州")]
    page = on_phone(chart("bar", [1, 2, 3], names))
    expect(page.locator(".category")).to_contain_text(["上海", "南京", "杭州"])
    assert page.evaluate(LABEL_FAULTS) == []
    page.locator(".category").first.hover()
    expect(page.get_by_role("tooltip")).to_have_text(names[0])


def test_every_figure_of_a_heatmap_and_every_tick_of_a_scatter_is_legible_on_a_phone(on_phone):
    rows = [{"label": name + "市场与销售部", "values": [1234.5, 2]} for name in BRANCHES[:3]]
    money = {"kind": "chart", "valueFormat": "currency"}
    scatter = {**money, "chart": "scatter", "series": [{"points": [{"x": 123456, "y": 5}]}]}
    page = on_phone(week_of_hours(), {**money, "chart": "heatmap", "categories": DATES[:2], "rows": rows}, scatter)
    expect(page.locator(".cell")).to_have_count(7 * 24 + 6)
    expect(page.locator(".chart").nth(1).locator(".row-label")).to_have_text([row["label"] for row in rows])
    expect(page.locator(".category").last).to_have_text("$123,456.00")
    assert page.evaluate(LABEL_FAULTS) == []
