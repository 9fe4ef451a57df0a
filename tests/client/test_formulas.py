"""Using a card with formulas: what it adds to the controls, lists and tables of a plain one."""

import json

import pytest
from playwright.sync_api import expect

from tests.client.pages import program_of, sent
from tests.preview.views import ask, card, control, tabs, text
from tests.recorded import RICH, WITH_FORMULAS

NUMBERS = [{"value": 1, "label": "One"}, {"value": 2.5, "label": "More"}]
CELLS = [control("input", "what"), control("number", "cost", min=0), text("{= itemIndex }: {= item.cost * 2 }")]


@pytest.fixture
def show(show):
    return lambda payload, **options: show(payload, formulas=True, **options)


def bills(*cells, **fields):
    items = [{"what": "Tea", "cost": 3}, {"what": "Jam", "cost": 4}]
    template = {"kind": "row", "children": list(cells or CELLS)}
    return {"kind": "list", "id": "bills", "editable": True, "items": items, "template": template, **fields}


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def values_of(locator):
    return locator.evaluate_all("(boxes) => boxes.map((box) => box.value)")


def test_units_fractions_and_numeric_options(show):
    page = show(
        ask(
            control("slider", "loan", min=0, max=900_000, step=1000, initial=5000, unit="$"),
            control("stepper", "rate", max=1, step=0.1, unit="%"),
            control("number", "weight", unit="kg"),
            control("select", "a", options=NUMBERS),
            control("radio", "b", options=NUMBERS),
            control("checklist", "c", options=NUMBERS),
            text("{= a + b + sum(picked(c)) }"),
            results=[{"label": "Twice", "value": "{= rate * 2 }"}],
        )
    )
    page.get_by_label("Increase").click(click_count=3)
    page.get_by_label("A", exact=True).select_option(label="More")
    page.get_by_role("radio", name="More").click()
    page.get_by_role("checkbox", name="More").click()
    expect(page.locator(".readout, .unit, .text")).to_have_text(["$5,000", "0.3%", "kg", "7.5"])
    page.get_by_role("button", name="Send").click()
    lines = ["Loan: 5000", "Rate: 0.3", "Weight: 0", "A: 2.5", "B: 2.5", "C: 2.5", "Twice: 0.6"]
    assert sent(page) == "\n- ".join(["[Intelligent UI] T", *lines])


def test_no_value_shows_as_a_dash_and_picks_no_branch(show):
    page = show(
        ask(
            control("number", "n", initial=60),
            control("select", "pick", options=NUMBERS, initial=None, required=True),
            control("radio", "dot", options=NUMBERS, initial=None),
            {"kind": "progress", "value": "{= n }"},
            text("{= n > 50 ? 'high' : 'low' } {= pick }"),
            text("only if low", visibleWhen="!(n > 50)"),
        )
    )
    page.get_by_role("spinbutton").fill("")
    expect(page.locator(".readout, .text, :checked")).to_have_text(["Choose…", "–", "– –"])
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("combobox")).to_be_focused()
    page.get_by_role("combobox").select_option(label="One")
    page.get_by_role("button", name="Send").click()
    assert sent(page) == "[Intelligent UI] T\n- N: \n- Pick: 1\n- Dot: "


def test_a_box_outside_its_ends_is_calculated_with_says_so_and_blocks_the_submit(show):
    age, due = control("number", "age", min=18, max=70), control("date", "due", initial="2027-03-12", min="2027-01-01")
    page = show(ask(tabs(One=age, Two=due), text("{= age + 1 } {= addDays(due, 1) }")))
    page.get_by_label("Age").fill("99")
    page.get_by_role("tab", name="Two").click()
    page.get_by_label("Due").fill("2026-12-31")
    expect(page.locator(".text")).to_have_text("100 2027-01-01")
    expect(page.locator(".error")).to_have_text(["Enter a value from 18 to 70", "Pick 2027-01-01 or later"])
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_label("Age")).to_be_focused()
    expect(page.get_by_role("status")).to_have_text("Correct the marked fields first")
    assert page.evaluate("messages") == []


def test_half_typed_numbers_and_dates_are_left_alone(show):
    page = show(card(control("number", "n", initial=None), control("date", "d", initial=None), text("{= n } {= d }")))
    page.get_by_label("N", exact=True).press_sequentially("-0.50")
    page.get_by_label("D", exact=True).press_sequentially("02292028")
    expect(page.locator(".text")).to_have_text("-0.5 2028-02-29")
    expect(page.get_by_label("N", exact=True)).to_have_value("-0.50")


@pytest.mark.parametrize("columns", [{}, {"columns": ["What", "Cost", "Twice"]}], ids=["stacked", "as a table"])
def test_rows_are_added_and_removed_with_the_keyboard(show, columns):
    page = show(ask(bills(**columns), text("Total {= sum(bill.cost for bill in bills) }"), allowNote=False))
    page.get_by_role("button", name="Add a row").press("Enter")
    press(page, *"Egg", "Tab", *"1.50")
    page.get_by_label("Remove row 1").press("Enter")
    expect(page.get_by_label("Remove row 1")).to_be_focused()
    assert values_of(page.locator("input")) == ["Jam", "4", "Egg", "1.50"]
    expect(page.locator(".text")).to_have_text(["0: 8", "1: 3", "Total 5.5"])
    press(page, "Enter", "Enter")
    expect(page.get_by_role("button", name="Add a row")).to_be_focused()
    press(page, "Enter")
    press(page, *"Pie", "Tab", "7", "Tab", "Tab", "Tab", "Enter")
    assert sent(page) == "[Intelligent UI] T\n- Pie / What: Pie\n- Pie / Cost: 7"


def test_a_double_click_removes_one_row(show):
    page = show(card(bills()))
    page.get_by_label("Remove row 1").dblclick()
    assert values_of(page.get_by_label("What")) == ["Jam"]


def test_a_hidden_cell_leaves_the_others_in_their_columns(show):
    cells = [text("dear", visibleWhen="item.cost > 3"), control("number", "cost"), text("{= item.what }")]
    page = show(card(bills(*cells, columns=["Note", "Cost", "What"], editable=False)))
    expect(page.locator("tbody td")).to_have_text(["", "", "Tea", "dear", "", "Jam"])
    page.get_by_label("Cost").first.press_sequentially("9")
    expect(page.locator("tbody td").first).to_have_text("dear")
    expect(page.get_by_label("Cost").first).to_be_focused()


def test_focus_survives_loops_and_sections_that_come_and_go_above(show):
    above = [{"for": "i", "from": 1, "to": "n", "each": {"kind": "section", "children": [text("{= i }")]}}]
    page = show(card(*above, {"kind": "section", "children": [control("number", "n", max=20)]}))
    page.get_by_label("N").select_text()
    page.keyboard.type("12")
    expect(page.locator(".text")).to_have_count(12)
    press(page, "Backspace")
    expect(page.locator(".text")).to_have_count(1)


def test_reset_brings_back_the_start_and_can_be_undone(show):
    page = show(card(control("input", "name", initial="Ada"), bills()))
    expect(page.get_by_role("button", name="Reset")).to_have_count(0)
    page.get_by_label("Name").fill("Bob")
    page.get_by_label("Remove row 2").click()
    page.get_by_role("button", name="Reset").click()
    assert values_of(page.get_by_role("textbox")) == ["Ada", "Tea", "Jam"]
    page.get_by_role("button", name="Undo reset").click()
    assert values_of(page.get_by_role("textbox")) == ["Bob", "Tea"]


def test_markup_spans_a_result_but_never_comes_from_one_or_links_to_one(show):
    line = text("**{= v } \ue000** `{= v }` [{= v }](https://example.com) [x](https://example.com/{= v })")
    page = show(card(control("input", "v", initial="*$&*"), line))
    expect(page.locator(".text > *")).to_have_text(["*$&* \ue000", "*$&*", "*$&*"])
    expect(page.get_by_role("link")).to_have_attribute("href", "https://example.com")
    expect(page.locator(".text")).to_contain_text("[x](https://example.com/*$&*)")


def test_a_long_table_scrolls_to_its_highlight(show):
    rows = [{"for": "m", "from": 1, "to": 360, "each": ["{= m }", "{= money(m * 10, '$') }"]}]
    table = {"kind": "table", "columns": ["Month", "Paid"], "rows": rows, "highlight": "{= month - 1 }"}
    page = show(card(control("slider", "month", min=1, max=360), table))
    page.get_by_role("slider").press("End")
    expect(page.locator("[aria-current] td")).to_have_text(["360", "$3,600.00"])
    expect(page.locator("[aria-current]")).to_be_in_viewport(ratio=0.9)
    expect(page.get_by_role("columnheader", name="Paid")).to_be_in_viewport()
    expect(page.get_by_role("columnheader", name="Paid")).to_have_css("text-align", "right")


@pytest.mark.parametrize(("formulas", "width"), [(True, 360), (True, 664), (False, 664)])
def test_a_long_figure_stays_on_one_line(mount, page, formulas, width):
    stats = [{"kind": "stat", "label": "Total", "value": "$1,347,514.57"}] * 4
    page.set_viewport_size({"width": width, "height": 700})
    mount(program_of(card(*({"kind": "grid", "columns": n, "children": stats} for n in (3, 4))), formulas=formulas))
    lines = "(it) => { const range = new Range(); range.selectNodeContents(it); return range.getClientRects().length; }"
    assert page.locator(".stat-value").evaluate_all(f"(all) => all.map({lines})") == [1] * 8


def test_a_missing_gap_is_not_none(show):
    page = show(card({"kind": "box", "gap": 0, "children": [text("a")]}, {"kind": "row", "children": [text("b")]}))
    expect(page.locator(".box")).to_have_css("gap", "0px")
    expect(page.locator(".row")).to_have_css("gap", "10px")


def test_runaway_formulas_and_loops_cost_only_themselves(show):
    size = control("number", "n", initial=1)
    lines = {"kind": "box", "children": [{"for": "j", "from": 1, "to": "n", "each": text("*a* " * 400)}]}
    let = {"down(k)": "k == 0 ? 0 : down(k - 1) + 1"}
    loop = {"for": "i", "from": 1, "to": "n", "each": lines}
    page = show(card(size, text("{= down(n) }"), text("{= down(n * n) }"), loop, let=let))
    page.get_by_label("N").fill("3900")
    expect(page.locator(".nodes > .text")).to_have_text(["3900", "–"])
    expect(page.locator(".card > .aside")).to_contain_text("too long to show in full")
    assert page.locator("em").count() < 50_000
    page.get_by_label("N").fill("2")
    expect(page.locator(".aside")).to_have_count(0)


def test_a_table_that_is_cut_says_so(show):
    table = {"kind": "table", "columns": ["N"], "rows": [{"for": "i", "from": 1, "to": "n", "each": ["{= i }"]}]}
    page = show(card(control("number", "n", initial=1), table))
    page.get_by_role("spinbutton").fill("601")
    expect(page.locator("td")).to_have_count(600)
    expect(page.locator(".aside")).to_contain_text("Only the first part is shown")


def test_model_written_cards_are_drawn_whole_and_fit_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    programs = {path.name: program_of(path.read_text("utf-8"), formulas=True) for path in RICH + WITH_FORMULAS}
    faults = page.evaluate(
        """(programs) => Object.entries(JSON.parse(programs)).flatMap(([name, program]) => {
            mount({ program: JSON.parse(program) });
            for (const panel of root.querySelectorAll("[role=tabpanel]")) panel.hidden = false;
            const spills = (it) => it.scrollWidth > it.clientWidth + 1 && !it.matches(".table");
            const all = [...root.querySelectorAll(".card, .node")];
            const wrong = all.filter((it) => it.matches(".aside, .draft") || spills(it));
            return wrong.map((it) => `${name}: ${it.className}`);
        })""",
        json.dumps(programs),
    )
    assert faults == []
