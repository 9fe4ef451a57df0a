"""The charts of a card with formulas. The programs are written out, since a formula can give data of any shape."""

import math
import re
from decimal import Decimal
from itertools import pairwise
from random import Random

import pytest
from playwright.sync_api import expect

from tests.client.labels import BRANCHES, DATES, LABEL_FAULTS, tips

PHONE = {"width": 360, "height": 800}
DAYS = [f"Day {day}" for day in range(1, 601)]


def program(*nodes, **start):
    return {"v": "dshx-1", "kind": "deliver", "title": "T", "nodes": nodes, "start": start, "let": {}} | {
        "functions": {},
        "library": {},
    }


def chart(type, *series, categories=None, **fields):
    if categories is None:
        categories = [f"c{index}" for index in range(len(series[0]))]
    named = [{"name": f"s{index}", "values": values} for index, values in enumerate(series)]
    return {"kind": "chart", "chart": type, "categories": categories, "series": named, **fields}


def scatter(points, **fields):
    dots = [{key: value for key, value in zip("xy", point, strict=True) if value is not None} for point in points]
    return {"kind": "chart", "chart": "scatter", "series": [{"points": dots}], **fields}


def heatmap(rows, categories, **fields):
    labelled = [{"label": f"r{index}", "values": values} for index, values in enumerate(rows)]
    return {"kind": "chart", "chart": "heatmap", "categories": categories, "rows": labelled, **fields}


@pytest.fixture
def draw(mount):
    def draw(*nodes, **start):
        page = mount(program(*nodes, **start))
        page.locator(".plot svg").first.wait_for()
        return page

    return draw


def ticks(page):
    return [text.replace("\xa0", " ") for text in page.locator(".value-axis text").all_text_contents()]


def level_of(page, label):
    """How far down the page the axis has this label."""
    return page.locator(".value-axis line").nth(ticks(page).index(label)).evaluate("(line) => line.y1.baseVal.value")


def tooltip_at(page, x, y):
    page.mouse.move(x, y)
    return page.get_by_role("tooltip").inner_text()


@pytest.mark.parametrize(
    ("node", "labels", "tip"),
    [
        (
            chart("bar", [229976], valueFormat="currency"),
            "$0|$50,000|$100,000|$150,000|$200,000|$250,000",
            "$229,976.00",
        ),
        (chart("bar", [-1234.5, 800], unit="¥"), "-¥1,500|-¥1,000|-¥500|¥0|¥500|¥1,000", "-¥1,234.50"),
        (chart("bar", [1.5], unit="€", valueFormat="currency"), "€0.00|€0.25|€0.50|€0.75|€1.00|€1.25|€1.50", "€1.50"),
        (chart("area", [2, 1], unit="万元"), "0万元|1万元|2万元", "2万元"),
        (chart("bar", [3], unit="%", valueFormat="percent"), "0%|1%|2%|3%", "3%"),
        (chart("line", [121, 124], unit="mmHg"), "121 mmHg|122 mmHg|123 mmHg|124 mmHg", "121\xa0mmHg"),
        (chart("line", [0.00123, 0.0004]), "0|0.0002|0.0004|0.0006|0.0008|0.001|0.0012|0.0014", "0.00123"),
        (chart("line", [0.1 + 0.2, 0.3]), "0|0.05|0.1|0.15|0.2|0.25|0.3", "0.3"),
        (chart("bar", [0]), "0|1", "0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ticks_are_round_and_numbers_carry_their_unit(draw, node, labels, tip):
    page = draw(node)
    assert ticks(page) == labels.split("|")
    assert tips(page)[0] == f"s0 · c0: {tip}"


def test_a_chart_rounds_a_half_cent_as_the_cards_text_does(draw):
    assert tips(draw(chart("bar", [10000.005 - 9999], unit="$"))) == ["s0 · c0: $1.01"]


def test_a_long_unit_is_written_once_where_the_axis_has_no_room_for_it(draw, page):
    page.set_viewport_size(PHONE)
    draw(chart("bar", [2], unit="kilowatt hours a month"))
    assert ticks(page) == ["0", "1", "2"]
    expect(page.locator(".axis-title")).to_have_text("kilowatt hours a month")


def test_a_stack_piles_gains_upwards_and_losses_downwards(draw):
    page = draw(chart("bar", [2], [-1], [None], [1], [-2], stacked=True))
    edges = page.locator(".mark").evaluate_all(
        "(bars) => bars.map((bar) => bar.getBBox()).map((b) => [b.y, b.y + b.height])"
    )
    expected = [("2", "0"), ("0", "-1"), ("3", "2"), ("-1", "-3")]
    assert edges == [pytest.approx([level_of(page, label) for label in ends], abs=0.01) for ends in expected]


def test_stacked_areas_rest_on_each_other_and_a_tooltip_adds_them_up(draw):
    page = draw(chart("area", [1, 1], [2, 2], stacked=True))
    upper = page.locator(".fill").last.evaluate(
        "(fill) => [fill.getBBox().y, fill.getBBox().y + fill.getBBox().height]"
    )
    assert upper == pytest.approx([level_of(page, "3"), level_of(page, "1")], abs=0.1)
    page.locator(".band").first.hover(position={"x": 10, "y": 100})
    assert page.get_by_role("tooltip").inner_text() == "c0\ns0: 1\ns1: 2\nTotal: 3"


def test_a_threshold_is_on_the_axis_even_beyond_the_data(draw):
    lines = [{"value": 100, "label": "Limit"}, {"value": 20}, {"label": "No value"}]
    page = draw(chart("bar", [30, 40], unit="%", lines=lines, xLabel="Month", yLabel="Load"))
    expect(page.locator(".threshold text")).to_have_text(["Limit 100%", "20%"])
    assert float(page.locator(".threshold line").first.get_attribute("y1")) == pytest.approx(level_of(page, "100%"))
    expect(page.locator(".axis-title")).to_have_text(["Load", "Month"])


def test_thresholds_that_crowd_each_other_all_keep_their_labels(draw, page):
    page.set_viewport_size(PHONE)
    names = [f"{name}的年度目标" for name in BRANCHES[:6]]
    draw(chart("line", [0, 100], lines=[{"value": 50 + index, "label": name} for index, name in enumerate(names)]))
    shown = page.locator(".threshold").all_text_contents()
    assert sorted(filter(None, shown)) == sorted(f"{name} {50 + index}" for index, name in enumerate(names))
    assert page.evaluate(LABEL_FAULTS) == []


def test_a_threshold_whose_label_would_cover_data_is_listed_below_the_plot(draw):
    page = draw(chart("bar", [10] * 30, lines=[{"value": 5, "label": "Half"}]))
    expect(page.locator(".plot .legend li")).to_have_text(["Half 5"])
    expect(page.locator(".threshold text")).to_have_count(0)


def test_a_point_without_a_value_splits_a_joined_scatter_and_x_has_no_unit(draw):
    page = draw(scatter([(2020, 1), (2021, 2), (2022, None), (2023, 4), (2024, 5)], joined=True, unit="$"))
    expect(page.locator(".trace")).to_have_count(2)
    assert tips(page) == ["(2020, $1)", "(2021, $2)", "(2023, $4)", "(2024, $5)"]
    expect(page.locator(".category")).to_have_text(["2020", "2021", "2022", "2023", "2024"])


def test_lists_of_different_lengths_lose_no_value_and_invent_none(draw):
    page = draw(
        chart("line", [1], [2, 3, 4], categories=["a", "b"]),
        heatmap([[5, None], [6]], ["a", "b"]),
        chart("pie", [3, -1, None], unit="$"),
    )
    assert tips(page) == [
        *("s0 · a: 1", "s1 · a: 2", "s1 · b: 3", "s1: 4"),
        *("r0 · a: 5", "r0 · b: –", "r1 · a: 6", "r1 · b: –"),
        "c0: $3 (100.00%)",
    ]
    expect(page.locator(".legend").last.locator("li")).to_have_text(["c0 $3", "c1 -$1", "c2 –"])


def test_a_chart_without_data_says_so(draw):
    empty = [chart(type, []) for type in ("bar", "line", "pie")] + [
        chart("area", [None]),
        chart("bar", categories=["a"]),
    ]
    empty += [scatter([]), scatter([(1, None)]), heatmap([], []), heatmap([[None]], ["a"])]
    page = draw(*empty, {"kind": "sparkline", "values": []}, {"kind": "sparkline", "values": [1]})
    expect(page.locator(".plot text")).to_have_text(["No data"] * len(empty))
    assert page.evaluate(LABEL_FAULTS) == []


def test_twelve_series_have_twelve_colours(draw):
    page = draw(chart("bar", *[[index + 1] for index in range(12)]))
    assert len(set(page.locator(".mark").evaluate_all("(bars) => bars.map((bar) => getComputedStyle(bar).fill)"))) == 12


def test_every_name_is_labelled_but_of_a_run_only_the_round_ones(draw, page):
    page.set_viewport_size(PHONE)
    draw(chart("bar", [1] * 8, categories=BRANCHES), chart("line", [1] * 31, categories=DATES))
    labels = page.locator(".category").all_text_contents()
    assert labels in [BRANCHES + DATES[stride - 1 :: stride] for stride in (5, 6, 10)]  # The font decides.


@pytest.mark.parametrize("type", ["bar", "line", "area"])
def test_any_of_600_values_can_be_read_off(draw, type):
    page = draw(chart(type, list(range(600)), [1] * 600, categories=DAYS))
    expect(page.locator(".mark")).to_have_count(0)
    assert page.evaluate(LABEL_FAULTS) == []
    plot = page.locator(".tip-finder").bounding_box()
    tooltip = tooltip_at(page, plot["x"] + plot["width"] * 299.5 / 600, plot["y"] + 50)
    assert tooltip == "Day 300\ns0: 299\ns1: 1"


def test_one_of_hundreds_of_categories_can_still_be_selected(draw):
    page = draw(chart("line", list(range(200)), categories=DAYS[:200], id="day"), day="")
    page.get_by_role("button", name="Day 150", exact=True).press("Enter")
    expect(page.get_by_role("button", pressed=True)).to_have_accessible_name("Day 150")
    assert page.get_by_role("tooltip").inner_text() == "s0 · Day 150: 149"


def test_the_nearest_of_600_dots_and_any_cell_of_a_large_heatmap_have_a_tooltip(draw):
    page = draw(scatter([(x, x * x) for x in range(599)] + [(0, 400000)]))
    dots = page.locator(".specks").bounding_box()
    assert tooltip_at(page, dots["x"] + 8, dots["y"] + 8) == "(0, 400,000)"
    draw(heatmap([[row * 100 + column for column in range(60)] for row in range(30)], DAYS[:60]))
    cells = page.locator(".tip-finder").bounding_box()
    place = (cells["x"] + cells["width"] * 40.5 / 60, cells["y"] + cells["height"] * 7.5 / 30)
    assert tooltip_at(page, *place) == "r7 · Day 41: 740"
    expect(page.locator(".legend li")).to_have_text(["0", "2,959"])


def test_a_chart_follows_its_controls_and_the_width_of_its_card(draw):
    box = {"kind": "number", "id": "n"}
    page = draw(box, chart("bar", [{"$": "number", "value": ["name", "n"]}]), n=2)
    page.get_by_role("spinbutton").fill("3")
    assert ticks(page) == ["0", "1", "2", "3"]
    page.get_by_role("spinbutton").fill("")
    expect(page.locator(".plot text")).to_have_text(["No data"])
    page.set_viewport_size(PHONE)
    page.wait_for_function("root.querySelector('.plot svg').getBoundingClientRect().right < 360")


def test_a_second_copy_of_the_modules_draws_beside_the_first(draw, page):
    draw(chart("bar", [1]))
    page.route(
        "**/copy/**", lambda route: route.fulfill(response=route.fetch(url=route.request.url.replace("/copy", "")))
    )
    page.evaluate(
        """async (program) => {
            const copy = await import("/copy/index.js");
            copy.mountCard(document.body.appendChild(document.createElement("div")), { styles, program });
        }""",
        program(chart("bar", [2])),
    )
    page.unroute("**/copy/**")
    expect(page.locator(".mark")).to_have_count(2)


def random_chart(random):
    count = random.choice([1, 2, 5, 9, 13, 24, 60, 600])
    size = 10 ** random.choice([-5, -1, 0, 1, 2, 3, 5, 6, 9, 12])
    low, high = random.choice([(0, 1), (-1, 1), (-1, 0), (0.95, 1)])

    def values():
        return [random.uniform(low, high) * size if at == 0 or random.random() < 0.9 else None for at in range(count)]

    name = random.choice(["{}", "第{}年", "Month {}", "2027-03-{}", "华东大区{}号分公司", "Customer Success team {}"])
    letters = random.random() < 0.3
    categories = [name.format(chr(0x4E00 + at) if letters else at) for at in range(count)]
    fields = random.choice([{}, {"unit": "万元"}, {"unit": "HK$"}, {"valueFormat": "currency"}, {"unit": "kWh a year"}])
    fields = fields | {"height": random.choice([120, 180, 400])}
    type = random.choice(["bar", "bar", "line", "area", "scatter", "heatmap"])
    series = [values() for _ in range(random.choice([1, 2, 7]))]
    if type == "heatmap":
        return heatmap(series, categories, **fields)
    fields["lines"] = [
        {"value": random.uniform(low, high) * size, "label": "目标"} for _ in range(random.choice([0, 3]))
    ]
    if type == "scatter":
        return scatter(zip(values(), series[0], strict=True), joined=letters, **fields)
    return chart(type, *series, categories=categories, stacked=random.random() < 0.4, **fields)


@pytest.mark.parametrize("width", [360, 664])
def test_charts_of_every_shape_have_round_ticks_around_their_marks_and_labels_that_fit(draw, page, width):
    random = Random(width)
    page.set_viewport_size({"width": width, "height": 800})
    draw(*[random_chart(random) for _ in range(40)], chart("bar", [1.7e308, -1.7e308]), chart("line", [5e-324, 0]))
    assert page.evaluate(LABEL_FAULTS) == []
    expect(page.locator(".too-wide")).to_have_count(0)
    axes = page.locator(".value-axis").evaluate_all(
        """(axes) => axes.slice(0, -2).map((axis) => {
            const levels = [...axis.querySelectorAll("line")].map((line) => line.y1.baseVal.value);
            const [top, bottom] = [Math.min(...levels) - 1, Math.max(...levels) + 1];
            const marks = [...axis.parentNode.querySelectorAll(".trace, .bars, rect.mark")];
            const isOff = ({ y, height }) => height > 0 && (y < top || y + height > bottom);
            const labels = [...axis.querySelectorAll("text")].map((text) => text.textContent);
            return { labels, off: marks.some((mark) => isOff(mark.getBBox())) };
        })"""
    )
    assert len(axes) > 20
    for axis in axes:
        numbers = [Decimal(re.sub(r"[^\d.-]", "", label)) for label in axis["labels"]]
        [step] = {upper - lower for lower, upper in pairwise(numbers)}
        assert step / Decimal(10) ** math.floor(step.log10()) in (1, 2, Decimal("2.5"), 5)
        assert (numbers[0] % step, axis["off"]) == (0, False)
