"""What the reader has done stays where it belongs while the author edits the card."""

import pytest
from playwright.sync_api import expect

from tests.preview.views import card, control, tabs, text

COUNT = control("number", "count", label="{= item.dish }")


def menu(*dishes, price=1):
    return card({"kind": "list", "items": [{"dish": dish, "price": price} for dish in dishes], "template": COUNT})


@pytest.mark.parametrize(
    ("edits", "counts"),
    [
        ([menu("Egg", "Tea", "Jam")], "012"),
        ([menu("Tea", "Egg", "Jam", price=2)], "102"),
        ([menu("Jam", "Tea")], "21"),
        ([menu("Jam", "Egg")], "20"),
        ([menu("Green tea", "Jam"), menu("Egg", "Green tea", "Jam")], "012"),
        ([menu("Jam"), menu("Jam", "Tea")], "21"),
        ([menu("Tea", "Tea", "Jam"), menu("Tea", "Egg", "Jam")], "102"),
    ],
    ids=["inserted", "inserted and repriced", "swapped", "replaced", "renamed", "cut and pasted", "copied"],
)
def test_a_rows_value_follows_its_item(show, edits, counts):
    page = show(menu("Tea", "Jam"))
    page.get_by_label("Tea").fill("1")
    page.get_by_label("Jam").fill("2")
    for edited in edits:
        show(edited)
    assert page.get_by_role("spinbutton").evaluate_all("(boxes) => boxes.map((box) => box.value)") == list(counts)


def test_the_open_tab_survives_edits_around_and_in_it(show):
    plans = tabs(Free=text("a"), Pro=text("b"))
    page = show(card(tabs(Day=text("c"), Night=text("d")), plans))
    page.get_by_role("tab", name="Pro").click()
    selected = page.get_by_role("tab", selected=True)
    show(card(text("above"), tabs(Day=text("{= typo }"), Night=text("d")), plans))
    expect(selected).to_have_text(["Pro"])
    show(card(plans, tabs(Day=text("c"), Night=text("d"))))
    expect(selected).to_have_text(["Pro", "Day"])
    for name in ("Pro", "Business"):
        show(card(tabs(Trial=text("e"), Free=text("a"), **{name: text("b")}), tabs(Day=text("c"), Night=text("d"))))
        expect(selected).to_have_text([name, "Day"])


def test_the_open_tab_of_a_row_follows_its_item(show):
    def dishes(*names):
        template = tabs(Price=text("a"), Allergens=text("b"))
        return card({"kind": "list", "items": [{"dish": name} for name in names], "template": template})

    page = show(dishes("Tea", "Jam"))
    page.get_by_role("tab", name="Allergens").first.click()
    show(dishes("Egg", "Tea", "Jam"))
    expect(page.get_by_role("tab", selected=True)).to_have_text(["Price", "Allergens", "Price"])


def test_the_open_tab_and_the_theme_survive_a_reload(preview):
    page = preview(card(tabs(Free=text("a"), Pro=text("b"))))
    page.get_by_role("tab", name="Pro").click()
    page.get_by_role("button", name="Switch between light and dark").click()
    page.reload()
    expect(page.get_by_role("tabpanel")).to_have_text("b")
    expect(page.locator(".card")).to_have_css("color-scheme", "dark")


def test_a_typo_keeps_the_readers_values_on_show_even_if_it_is_in_a_control(show):
    seats, price = control("stepper", "seats"), control("number", "price", initial=12)
    total = text("{= seats * price }")
    page = show(card(seats, price, total))
    page.get_by_label("Increase").click(click_count=2)
    show(card(seats, price, total, text("{= typo }")))
    expect(page.locator(".draft .readout")).to_have_text("2")
    expect(page.locator(".draft .text")).to_have_text("24")
    show(card({**seats, "lable": "x"}, {**price, "lable": "x"}, total))
    expect(page.locator(".draft .node")).to_have_text(["24"])


def test_an_answer_and_the_open_question_follow_their_question(show):
    questions = [{"id": id, "question": f"{id}?"} for id in ("New", "Who", "Why")]
    page = show({"questions": questions[1:]})
    page.get_by_label("Next question").click()
    page.get_by_label("Type your own answer").fill("Because")
    show({"questions": questions})
    expect(page.locator(".card h2")).to_have_text("Why?")
    expect(page.get_by_label("Type your own answer")).to_have_value("Because")


def test_a_kept_value_moves_onto_the_grid_of_a_new_step(show):
    def sized(step):
        return card(control("slider", "a", min=0, max=10, step=step), control("stepper", "b", max=10, step=step))

    page = show(sized(1))
    page.get_by_role("slider").press("End")
    page.get_by_label("Increase").click(click_count=3)
    show(sized(4))
    expect(page.locator(".readout")).to_have_text(["8", "4"])


def test_an_edited_item_shows_beside_the_rows_that_the_reader_changed(show):
    def rows(*items):
        a_list = {"kind": "list", "id": "rows", "editable": True, "items": list(items), "template": COUNT}
        return card(a_list, text("{= [row.count for row in rows] }"))

    page = show(rows({"dish": "Tea"}, {"dish": "Jam"}), name="a.dshx.json")
    page.get_by_label("Jam").fill("2")
    page.get_by_role("button", name="Add a row").click()
    show(rows({"dish": "Egg", "count": 5}, {"dish": "Tea", "count": 1}, {"dish": "Jam"}), name="a.dshx.json")
    expect(page.locator(".text")).to_have_text("5, 1, 2, 0")
