"""`clipped-axis` names the label that the host cuts, and what the reader then sees."""

import json

import pytest

import dsh_lsp
from tests.cards import SWITCH, card, check, listing


def bars(*values, **fields):
    categories = [f"c{index}" for index in range(len(values))]
    return json.dumps(
        {"kind": "chart", "chart": "bar", "categories": categories, "series": [{"values": values}]} | fields
    )


def slider(name, most, step=1):
    return json.dumps({"kind": "slider", "id": name, "label": name, "min": 0, "max": most, "step": step})


def clippings(*nodes, **options):
    return [found for found in dsh_lsp.check(card(*nodes), **options) if found.code == "clipped-axis"]


@pytest.mark.parametrize(
    ("node", "label", "seen"),
    [
        (bars(229976, valueFormat="currency"), "$229,976.00", "976.00"),
        (bars(1200, valueFormat="currency", chart="line"), "$1,200.00", "200.00"),
        (bars(-120, 40, valueFormat="currency", chart="area"), "-$120.00", "$120.00"),
        (bars(5, 2400000), "2,400,000", "400,000"),
        (bars("2.4e6"), "2,400,000", "400,000"),
        (bars(-400000), "-400,000", "400,000"),
        (bars(100001), "75,000.75", "000.75"),
        (bars(12345.6, valueFormat="percent"), "12345.6%", "345.6%"),
        ('{"kind": "chart", "chart": "scatter", "series": [{"points": [{"x": 1, "y": 8e6}]}]}', "8,000,000", "000,000"),
    ],
)
def test_a_cut_label_is_quoted_with_what_is_left_of_it(node, label, seen):
    [found] = clippings(node)
    assert found.message == f'the host cuts the axis label "{label}", so the reader sees "{seen}"'


def test_the_warning_is_at_the_type_of_the_chart_once_for_all_its_labels():
    check(card(bars(4e6, 8e6).replace('"bar"', '«"bar"»')), "clipped-axis")


@pytest.mark.parametrize(
    "node",
    [
        bars(0),
        bars(229976),
        bars(-40000, 40000),
        bars(999.99, valueFormat="currency"),
        bars(-99, valueFormat="currency"),
        bars(-99.5, 100, valueFormat="percent"),
        bars(5e6, 4e6, chart="pie"),
        bars(5e6, 4e6, chart="donut"),
        bars(100, "", "1,200,000"),
        '{"kind": "chart", "chart": "scatter", "series": [{"points": [{"x": 8e6, "y": 1}]}]}',
        '{"kind": "chart", "chart": "heatmap", "categories": ["a"], "rows": [{"label": "r", "values": [8e6]}]}',
        '{"kind": "sparkline", "values": [1, 8e6]}',
    ],
)
def test_labels_that_fit_and_charts_without_a_value_axis_are_left_alone(node):
    assert clippings(node) == []


@pytest.mark.parametrize("value", [None, "{= nobody }", "{= 1 + }"])
def test_a_mistake_that_hides_the_extent_of_the_axis_is_the_only_finding(value):
    assert clippings(bars(100001, value)) == []


def test_the_largest_numbers_do_not_overflow():
    assert len(clippings(bars(1.7e308, -1.7e308))) == 1


def test_a_card_with_formulas_is_drawn_by_us_and_never_clipped():
    assert clippings(bars(8e6), formulas=True) == []


def test_the_values_that_show_the_fault_are_named():
    assert clippings(slider("n", 9), bars("{= n * 100000 }")) == []
    [found] = clippings(slider("n", 10), bars("{= n * 100000 }"))
    assert found.help.startswith("this happens with n = 10: ")
    [found] = clippings(slider("a", 1000, 100), slider("b", 1000, 100), bars("{= a * b }"))
    assert found.help.startswith("this happens with a = 1000 and b = 1000: ")


def test_a_chart_counts_only_while_it_is_visible():
    assert clippings(slider("n", 10), bars("{= n * 100000 }", visibleWhen="n < 10")) == []
    [found] = clippings(SWITCH, bars(8e6, visibleWhen="on"))
    assert "with on = true" in found.help


def test_every_row_of_a_list_is_tried():
    assert len(clippings(listing(bars("{= item.n }"), '{"n": 4}, {"n": 8e6}'))) == 1
