"""DSH's web UI with everything at once: the bundle, the row of `dsh-lsp plugin install`, and the card plugin.

Switching plugins takes seconds, so the tests share one DSH and run in order, each with less installed than the last.
"""

import json
import shlex
import sys

import pytest
from playwright.sync_api import expect

from tests.cli.shell import posix_only
from tests.plugin.harness import CARD_PLUGIN
from tests.plugin.scripted_model import SEATS, Call, ScriptedModel, backstage, card
from tests.plugin.web import WebUi, path_without_python

pytestmark = [posix_only, pytest.mark.xdist_group("plugin-bundle")]

SEVENTHS = card(SEATS, {"kind": "text", "text": "{= round(seats / 7, 2) } each"})


@pytest.fixture(scope="module")
def dsh(new_dsh, bundle, tmp_path_factory):
    dsh = new_dsh()
    dsh.variables["PATH"] = path_without_python(tmp_path_factory.mktemp("bin"))
    dsh.add_bundle(bundle)
    dsh.python = dsh.project / "python"  # The tests take it away.
    dsh.python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    dsh.python.chmod(0o755)
    dsh.install(python=str(dsh.python), imageHosts=["images.example"])
    return dsh


@pytest.fixture(scope="module")
def ui(dsh, browser):
    with ScriptedModel() as model, dsh.serve(model, CARD_PLUGIN) as address:
        ui = WebUi(browser, address, model)
        ui.await_compiler()
        yield ui


def expect_drawn_once_by_us(ui):
    expect(ui.cards.get_by_text("0.14 each")).to_have_count(1)
    expect(ui.page.get_by_text("The card plugin's")).to_have_count(0)


def test_the_bundle_leads_and_heeds_the_rows_settings(ui, dsh):
    drawn, blocked = ui.draw("all_three", SEVENTHS, card({"kind": "image", "src": "https://other.example/a.png"}))
    assert (drawn.text, ui.faults) == ('Drew "T".', [])
    expect_drawn_once_by_us(ui)
    assert drawn.system_prompt.count("# Interactive cards") == 1
    assert "`images.example`" in blocked.text
    assert not dsh.pythons()


def test_the_row_takes_over_from_the_bundle(ui, dsh):
    ui.switch_bundle(on=False)
    ui.draw("row_alone", SEVENTHS)
    expect_drawn_once_by_us(ui)
    assert len(dsh.pythons()) == 1


def test_stopping_a_turn_ends_the_wait_for_python(ui, dsh):
    def stopped():
        yield SEVENTHS

    [python] = dsh.pythons()
    python.suspend()
    try:
        ui.new_conversation()
        ui.send(stopped())
        expect(ui.page.locator("[data-dsh-lsp-row=start]")).to_be_attached()
        ui.page.get_by_role("button", name="Stop").click()
        expect(ui.button("Send message")).to_be_visible()  # Long before the row's `timeoutMs`.
    finally:
        python.resume()
    ui.draw("after_the_stop", card(SEATS, title="Not the stopped one"))
    expect(ui.cards.get_by_role("heading")).to_have_text("Not the stopped one")


def test_the_card_plugins_own_programs_are_drawn_by_us_and_a_bad_one_costs_only_itself(ui, dsh):
    dsh.python.unlink()
    dsh.pythons()[0].kill()
    draft, corrected = (card(SEATS, {"kind": "text", "text": f"{word} {{= seats * 2 }}"}) for word in ("Old", "New"))
    damaged = {"v": 7, "kind": "deliver", "title": "Damaged", "nodes": 3}
    too_new = {"v": "dshx-99", "kind": "deliver", "title": "Too new", "nodes": []}
    ui.draw("handed_over", draft, corrected, *(Call("render_ui", {"store": meta}) for meta in (damaged, too_new)))
    ui.page.reload()
    expect(ui.cards).to_have_count(3)
    expect(ui.cards.nth(0).get_by_text("New 2")).to_be_visible()
    expect(ui.cards.nth(1).get_by_text("damaged").last).to_be_visible()
    expect(ui.cards.nth(2).get_by_text("newer")).to_be_visible()
    expect(ui.page.get_by_text("The card plugin's")).to_have_count(0)


def test_with_no_compiler_and_no_card_plugin_the_model_is_told_to_answer_in_text(ui):
    _, result = ui.draw("down", backstage("removeCardPlugin"), SEVENTHS)
    assert "Answer in text" in result.text
    assert "Answer in text" in result.system_prompt


def test_an_agent_that_is_held_to_a_list_of_tools_does_not_get_ours(ui):
    restricted, free = ui.draw("held", backstage("restrict", {"allow": ["backstage"]}), backstage("undo"))
    assert "render_ui" not in restricted.tools
    assert "render_ui" in free.tools


def test_another_plugins_tool_and_its_view_are_left_alone(ui):
    ui.page.evaluate("useAnotherPlugin()")
    _, result = ui.draw("other_plugin", backstage("useAnotherPlugin"), SEVENTHS)
    assert json.loads(result.text) == SEVENTHS.arguments
    assert "ask_with_ui" not in result.tools
    ui.page.get_by_role("button", name="Completed in").click()
    expect(ui.page.get_by_text("Another plugin's view")).to_be_attached()
    expect(ui.cards).to_have_count(0)
