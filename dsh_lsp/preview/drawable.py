"""One payload as the page draws it: its program or a draft, and where in the source each part is written."""

from collections.abc import Callable, Iterable
from typing import Any

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.card import MAX_NODES
from dsh_lsp.compiler.checked import Card, CardNode, Loop, Site
from dsh_lsp.compiler.program import Program, emit_card
from dsh_lsp.edits.new_tests import takes_tests
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.program import emit_program, top_level
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath
from dsh_lsp.semantics.rules import FAILED_TEST


def drawable_of(payload: Payload, text: Callable[[Site], object]) -> dict[str, Any]:
    """Returns what the page needs to draw a payload.

    `text` gives what a card's program is to hold for each of its texts.
    """
    program: Program | None
    card, settings = payload.card, payload.request.settings
    if isinstance(card, FormulaCard):
        items = _finished_items(payload, card)
        program, pointers = emit_program(card, settings, items, lambda fields: payload.pointer(fields.path)), []
    elif card:
        nodes = _plain_nodes(payload, card)
        program, pointers = emit_card(card, settings, nodes, text), [payload.pointer(node.path) for node in nodes]
    else:
        program, pointers = payload.program, _row_pointers(payload)
    return {
        "tool": payload.tool.name if payload.tool and program else None,
        "program": program,
        "draft": not (payload.has_program or _fails_only_tests(payload)),
        "today": settings.today,
        "takesTests": takes_tests(payload),
        "notice": _notice_about(payload),
        "pointers": pointers,
        "choiceLanguage": settings.choice_language,
    }


def _fails_only_tests(payload: Payload) -> bool:
    """Whether failed tests are the card's only errors.

    Such a card stays usable, since trying it shows its author why a test fails.
    """
    return takes_tests(payload) and {f.rule for f in payload.findings if f.rule.severity == "error"} == {FAILED_TEST}


def _notice_about(payload: Payload) -> str | None:
    if payload.request.is_shared_file:
        return "This file holds shared names. To see their figures, preview a card that uses it."
    if payload.is_template:
        return "A template is not a whole payload, so it cannot be used here."
    return "A node outside a card is drawn read-only." if payload.request.is_fragment else None


def _row_pointers(payload: Payload) -> list[str]:
    if not (payload.tool and (rows := payload.tool.rows) and payload.program):
        return []
    return [payload.pointer((*payload.request.path, rows, index)) for index in range(len(payload.program[rows]))]


def _plain_nodes(payload: Payload, card: Card) -> list[CardNode]:
    """The top-level nodes to draw: in a draft, those that are finished."""
    if payload.has_program:
        return card.roots
    faulty = _around_errors(payload.findings)
    return [node for node in card.roots[:MAX_NODES] if _is_finished(payload, node.path, faulty)]


def _finished_items(payload: Payload, card: FormulaCard) -> list[Any]:
    """The top-level nodes and loops to draw of a card with formulas.

    A figure that reads a faulty `let` shows a dash.
    """
    if payload.has_program:
        return top_level(card)
    faulty, items = _around_errors(payload.findings), top_level(card)[:MAX_NODES]
    paths = (item.variable.path if isinstance(item, Loop) else card.nodes[item].path for item in items)
    return [item for item, path in zip(items, paths, strict=True) if _is_finished(payload, path, faulty)]


def _around_errors(findings: Iterable[Finding]) -> set[JsonPath]:
    """The path of everything that holds an error."""
    errors = (finding.path for finding in findings if finding.rule.severity == "error")
    return {path[:depth] for path in errors for depth in range(len(path) + 1)}


def _is_finished(payload: Payload, path: JsonPath, faulty: set[JsonPath]) -> bool:
    return path not in faulty and payload.request.document.find(path).node.closed
