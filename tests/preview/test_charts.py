from playwright.sync_api import expect

from tests.preview.views import card, control, text


def chart(type, values, **fields):
    categories = [f"c{index}" for index in range(len(values))]
    return {"kind": "chart", "chart": type, "categories": categories, "series": [{"values": values}], **fields}


def tips(page):
    page.locator("chart-plot svg").first.wait_for()
    return page.locator("chart-plot [role=img]").evaluate_all("(marks) => marks.map((mark) => mark.dataset.tip)")


def test_text_is_read_as_one_javascript_number_and_gaps_split_a_line(preview):
    page = preview(card(chart("line", [" 12 ", "0x10", "1,200", "1e3", "", ".5", "{= 1 }{= 2 }", "Infinity"])))
    assert [tip.removeprefix("Series 1 · ") for tip in tips(page)] == [
        "c0: 12",
        "c1: 16",
        "c3: 1,000",
        "c5: 0.5",
        "c6: 12",
    ]
    expect(page.locator(".trace")).to_have_count(2)


def test_axes_include_zero_and_end_at_the_data(preview):
    page = preview(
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


def test_many_categories_are_labelled_sparsely(preview):
    page = preview(card(chart("bar", list(range(17)))))
    expect(page.locator(".category")).to_have_text(["c0", "c3", "c6", "c9", "c12", "c15"])


def test_tooltips_and_what_a_pie_leaves_out(preview):
    scatter = {"kind": "chart", "chart": "scatter", "series": [{"name": "s", "points": [{"x": 1, "y": 2.5}]}]}
    heatmap = {"kind": "chart", "chart": "heatmap", "categories": ["a"], "rows": [{"label": "r", "values": [7]}]}
    page = preview(card({**scatter, "valueFormat": "currency"}, chart("donut", [1, 0, -4, "x", 2]), heatmap))
    assert tips(page) == ["s: ($1.00, $2.50)", "c0: 1 (33.33%)", "c4: 2 (66.67%)", "r · a: 7"]
    expect(page.locator(".legend li")).to_have_text(["s", "c0 1", "c4 2"])
    page.locator(".dot").hover()
    expect(page.get_by_role("tooltip")).to_have_text("s: ($1.00, $2.50)")


def test_a_category_is_selected_by_mouse_or_keyboard_and_cleared_by_a_second_press(preview):
    page = preview(card(chart("bar", [1, 2], id="pick"), text("[{= pick }]")))
    expect(page.locator(".label")).to_have_text("Select")
    page.locator(".mark").nth(1).click()
    expect(page.locator(".text")).to_have_text("[c1]")
    page.get_by_role("button", name="c0").press("Enter")
    expect(page.get_by_role("button", pressed=True)).to_have_accessible_name("c0")
    page.keyboard.press("Space")
    expect(page.locator(".text")).to_have_text("[]")


def test_charts_follow_controls_and_keep_the_hosts_proportions(preview):
    sparkline = {"kind": "sparkline", "values": [1, "{= n }"]}
    page = preview(card(control("number", "n", initial=1), chart("bar", ["{= n }"], height=160), sparkline))
    expect(page.locator(".sparkline circle").first).to_have_attribute("cy", "20")
    page.get_by_role("spinbutton").fill("8")
    assert tips(page) == ["Series 1 · c0: 8"]
    box = page.locator(".chart chart-plot").bounding_box()
    assert box["width"] == 2 * box["height"]
