"""The browser's interpreter against what the real hosts did."""

import json

import pytest

import dsh_lsp
from dsh_lsp.catalog.card import NODES
from dsh_lsp.preview.page import embedded_update, standalone_page
from tests.preview.views import card, post_view, sent, text, view_of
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


def test_submissions(webview):
    """Values go in as a saved draft, since many cases set controls that are hidden."""
    recorded = cases("submissions")
    page = webview
    results = page.evaluate(
        """async (cases) => {
            const results = [];
            for (const { name, update, draft } of cases) {
                state.stored[name] = JSON.parse(draft);
                await new Promise((done) => {
                    addEventListener("message", done, { once: true });
                    postMessage({ type: "view", view: update }, "*");
                });
                document.querySelector("footer .primary").click();
                const blocked = [...document.querySelectorAll(".missing")].map((field) => field.dataset.field);
                results.push({ name, blocked, message: document.querySelector(".message")?.textContent ?? null });
            }
            return results;
        }""",
        [
            {
                "name": case["name"],
                "update": embedded_update(view_of(case["text"], key=case["name"])),
                "draft": json.dumps([*case["set"].items(), ("(note)", case["note"])]),
            }
            for case in recorded
        ],
    )
    assert results == [{key: case[key] for key in ("name", "blocked", "message")} for case in recorded]


def test_answers(webview):
    page = webview
    for case in cases("answers"):
        post_view(page, view_of(case["text"], key=case["name"]))
        for question in json.loads(case["text"])["questions"]:
            actions = case["actions"].get(question["id"], [])
            for action in actions:
                perform(page, question, *action)
            # Skipping moves on by itself.
            if ["skip"] not in actions:
                page.locator("footer .primary").click()
        assert sent(page) == json.dumps(case["answer"], ensure_ascii=False, separators=(",", ":")), case["name"]


def perform(page, question, action, *arguments):
    if action == "click":
        labels = [option["label"] for option in question["options"]]
        page.locator("label.option").nth(labels.index(arguments[0])).click()
    elif action == "note":
        page.get_by_label(f"Note on {arguments[0]}").fill(arguments[1])
    elif action == "type":
        page.get_by_label("Type your own answer").fill(arguments[0])
    else:
        assert action == "skip"
        page.get_by_role("button", name="Skip").click()


def test_what_each_row_of_a_board_sends(webview):
    page = webview
    recorded = [case for case in cases("siblings") if "sends" in case]
    assert recorded
    for case in recorded:
        language = case.get("config", {}).get("choiceLanguage", "ru")
        post_view(page, view_of(case["text"], key=case["name"], choice_language=language))
        sends = []
        for row in page.locator(".pick").all():
            row.click()
            sends.append(sent(page))
            page.get_by_text("Answer again").dispatch_event("click")
        assert sends == [*case["sends"]["options"], case["sends"]["none"]], case["name"]


def test_every_program_that_a_host_made_is_drawn(webview):
    page = webview
    updates = [
        f'{{"view":{{"name":"","key":"host {index}","payload":1,"payloads":[],"findings":[],'
        f'"drawables":{{"1":{{"tool":"card","pointers":[],"program":{case["output"]}}}}}}},"media":{{}}}}'
        for index, case in enumerate(cases("cards"))
        if case["ok"]
    ]
    drawn = page.evaluate(
        """(updates) => {
            const kinds = new Set();
            const titles = JSON.parse(updates).map((view) => {
                dispatchEvent(new MessageEvent("message", { data: { type: "view", view }, origin }));
                document.querySelectorAll(".node").forEach((node) => kinds.add(node.classList[1]));
                const { program } = JSON.parse(view).view.drawables[1];
                return document.querySelector(".card h2").textContent === program.title;
            });
            return { kinds: kinds.size, titles: titles.filter(Boolean).length };
        }""",
        json.dumps(updates),
    )
    assert drawn == {"kinds": len(NODES), "titles": len(updates)}
