"""The browser's interpreter against what the real host did."""

import json
import re

from dsh_lsp.catalog.card import NODES
from tests.client.pages import program_of
from tests.preview.views import card, text
from tests.recorded import cases


def test_values(page):
    recorded = cases("values")
    programs = [program_of(card(text("{= " + case["expression"] + " }")), formulas=False) for case in recorded]
    results = page.evaluate(
        """async (programs) => {
            const { evaluate } = await import("/interpreter/plain/evaluate.js");
            const { interpreterOf } = await import("/interpreter/index.js");
            return programs.map((text) => JSON.parse(text)).map((program) => ({
                type: typeof evaluate(program.nodes[0].text.parts[0].e, () => {}),
                text: interpreterOf(program).view(new Map()).nodes[0].text.join(""),
            }));
        }""",
        programs,
    )
    assert [{**case, **result} for case, result in zip(recorded, results, strict=True)] == recorded


def test_markup(page):
    recorded = cases("markup")
    results = page.evaluate(
        """async (texts) => {
            const { parseMarkup } = await import("/card/markup.js");
            return texts.map((text) => ({ text, spans: parseMarkup(text) }));
        }""",
        [case["text"] for case in recorded],
    )
    assert results == recorded


def test_submissions(page):
    """Values go in as saved ones, since many cases set controls that are hidden."""
    recorded = cases("submissions")
    prepared = [
        {
            "name": case["name"],
            "program": json.loads(program_of(case["text"], formulas=False)),
            "state": {
                "values": {re.sub(r"(.*)(\[\d+\])", r"#\1\2.\1", key): value for key, value in case["set"].items()},
                "note": case["note"],
            },
        }
        for case in recorded
    ]
    results = page.evaluate(
        """(cases) => JSON.parse(cases).map(({ name, program, state }) => {
            mount({ program, state });
            root.querySelector(".submit").click();
            const blocked = [...root.querySelectorAll(".invalid")].map((field) => field.dataset.field);
            return { name, blocked, message: messages[0] ?? null };
        })""",
        json.dumps(prepared),
    )
    assert results == [{key: case[key] for key in ("name", "blocked", "message")} for case in recorded]


def test_every_program_that_the_host_made_is_drawn(page):
    drawn = page.evaluate(
        """(programs) => programs.map((text) => JSON.parse(text)).map((program) => {
            mount({ program });
            const kinds = [...root.querySelectorAll(".node")].map((node) => node.classList[1]);
            return root.querySelector(".card:not(.draft) h2")?.textContent === program.title && kinds.join(" ");
        })""",
        [case["output"] for case in cases("cards") if case["ok"]],
    )
    assert False not in drawn
    assert set(" ".join(drawn).split()) == set(NODES) - {"date"}
