"""The question tools against what the real hosts did."""

import json

from dsh_lsp.preview.page import embedded_update
from tests.preview.views import view_of
from tests.recorded import cases


def replay(page, script, recorded):
    """Shows each case's `update` and runs the script on the case, all in the page: Playwright's clicks are slow."""
    replay_all = f"""(cases) => JSON.parse(cases).map((each) => {{
        const all = (selector) => [...document.querySelectorAll(selector)];
        const sent = () => document.querySelector(".message")?.textContent ?? null;
        dispatchEvent(new MessageEvent("message", {{ data: {{ type: "view", view: each.update }}, origin }}));
        return ({script})(each);
    }})"""
    return page.evaluate(replay_all, json.dumps(recorded))


def update_of(case, **settings):
    return embedded_update(view_of(case["text"], key=case["name"], **settings))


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
