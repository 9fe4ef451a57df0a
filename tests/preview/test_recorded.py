"""The browser's interpreter against what the real hosts did."""

import json

import pytest

import dsh_lsp
from dsh_lsp.catalog.card import NODES
from dsh_lsp.preview.page import embedded_update, standalone_page
from tests.preview.views import card, text, view_of
from tests.recorded import cases


@pytest.fixture
def modules(open_html):
    """A page without the security policy, so that a test can import the interpreter's modules."""
    return open_html(standalone_page(view_of(card(text("blank")))).replace("Content-Security-Policy", ""))


def test_values(modules):
    recorded = cases("values")
    programs = [dsh_lsp.compile(card(text("{= " + case["expression"] + " }"))).json for case in recorded]
    results = modules.evaluate(
        """async (programs) => {
            const { evaluate } = await import("card/evaluate.js");
            const { plainText } = await import("card/text.js");
            return programs.map((program) => {
                const { text } = JSON.parse(program).nodes[0];
                return { type: typeof evaluate(text.parts[0].e, () => {}), text: plainText(text, () => {}) };
            });
        }""",
        programs,
    )
    assert [{**case, **result} for case, result in zip(recorded, results, strict=True)] == recorded


def test_markup(modules):
    recorded = cases("markup")
    results = modules.evaluate(
        """async (texts) => {
            const { parseMarkup } = await import("card/markup.js");
            return texts.map((text) => ({ text, spans: parseMarkup(text) }));
        }""",
        [case["text"] for case in recorded],
    )
    assert results == recorded


def replay(page, script, recorded):
    """Shows each case's `update` and runs the script on the case, all in the page: Playwright's clicks are slow."""
    replay_all = f"""(cases) => JSON.parse(cases).map((each) => {{
        const all = (selector) => [...document.querySelectorAll(selector)];
        const sent = () => document.querySelector(".message")?.textContent ?? null;
        Object.assign(state.stored, each.stored);
        dispatchEvent(new MessageEvent("message", {{ data: {{ type: "view", view: each.update }}, origin }}));
        return ({script})(each);
    }})"""
    return page.evaluate(replay_all, json.dumps(recorded))


def update_of(case, **settings):
    return embedded_update(view_of(case["text"], key=case["name"], **settings))


def test_submissions(webview):
    """Values go in as saved ones, since many cases set controls that are hidden."""
    recorded = cases("submissions")
    submit = """({ name }) => {
        all("footer .primary")[0].click();
        return { name, blocked: all(".missing").map((field) => field.dataset.field), message: sent() };
    }"""
    prepared = [
        {
            "name": case["name"],
            "update": update_of(case),
            "stored": {case["name"]: [*case["set"].items(), ("(note)", case["note"])]},
        }
        for case in recorded
    ]
    expected = [{key: case[key] for key in ("name", "blocked", "message")} for case in recorded]
    assert replay(webview, submit, prepared) == expected


def test_answers(webview):
    recorded = cases("answers")
    answer = """({ text, actions }) => {
        const fill = (label, words) => {
            const box = all("input, textarea").find((each) => each.ariaLabel === label);
            box.value = words;
            box.dispatchEvent(new Event("input"));
        };
        for (const { id, options } of JSON.parse(text).questions) {
            const perform = {
                click: (label) => all("label.option")[options.findIndex((each) => each.label === label)].click(),
                note: (label, words) => fill(`Note on ${label}`, words),
                type: (words) => fill("Type your own answer", words),
                skip: () => all("footer button").find((button) => button.textContent === "Skip").click(),
            };
            const own = actions[id] ?? [];
            for (const [action, ...details] of own) perform[action](...details);
            // Skipping moves on by itself.
            if (!own.some(([action]) => action === "skip")) all("footer .primary")[0].click();
        }
        return sent();
    }"""
    expected = [json.dumps(case["answer"], ensure_ascii=False, separators=(",", ":")) for case in recorded]
    assert replay(webview, answer, [{**case, "update": update_of(case)} for case in recorded]) == expected


def test_what_each_row_of_a_board_sends(webview):
    recorded = [case for case in cases("siblings") if "sends" in case]
    assert recorded
    pick_each = """() => all(".pick").map((row) => {
        row.click();
        const message = sent();
        all("#sent button")[0].click();
        return message;
    })"""
    prepared = [
        {"update": update_of(case, choice_language=case.get("config", {}).get("choiceLanguage", "ru"))}
        for case in recorded
    ]
    expected = [[*case["sends"]["options"], case["sends"]["none"]] for case in recorded]
    assert replay(webview, pick_each, prepared) == expected


def test_every_program_that_a_host_made_is_drawn(webview):
    updates = [
        f'{{"view":{{"name":"","key":"host {index}","payload":1,"payloads":[],"findings":[],'
        f'"drawables":{{"1":{{"tool":"card","pointers":[],"program":{case["output"]}}}}}}},"media":{{}}}}'
        for index, case in enumerate(cases("cards"))
        if case["ok"]
    ]
    look = """({ update }) => {
        const { title } = JSON.parse(update).view.drawables[1].program;
        return all(".card h2")[0].textContent === title && all(".node").map((node) => node.classList[1]).join(" ");
    }"""
    drawn = replay(webview, look, [{"update": update} for update in updates])
    assert False not in drawn
    assert set(" ".join(drawn).split()) == set(NODES)
