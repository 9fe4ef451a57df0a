"""One payload as the page draws it: its program or a draft, and where in the source each part is written."""

from collections.abc import Iterable
from typing import Any

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.card import MAX_NODES
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.compiler.program import Program, emit_card
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, pointer_of


def drawable_of(payload: Payload) -> dict[str, Any]:
    program: Program | None
    written_at: dict[str, str] = {}
    if isinstance(card := payload.card, FormulaCard):
        program, pointers = _expanded_card(payload, card)
        written_at = _written_at(payload, card)
    elif card:
        program, pointers = _plain_card(payload, card)
    else:
        program, pointers = payload.program, _row_pointers(payload)
    return {
        "tool": payload.tool.name if payload.tool and program else None,
        "program": program,
        "draft": payload.program is None,
        "notice": _notice_about(payload),
        "pointers": pointers,
        "writtenAt": written_at,
        "choiceLanguage": payload.request.settings.choice_language,
    }


def _notice_about(payload: Payload) -> str | None:
    if payload.is_template:
        return "A template is not a whole payload, so it cannot be used here."
    return "A node outside a card is drawn read-only." if payload.request.is_fragment else None


def _row_pointers(payload: Payload) -> list[str]:
    if not (payload.tool and (rows := payload.tool.rows) and payload.program):
        return []
    return [payload.pointer((*payload.request.path, rows, index)) for index in range(len(payload.program[rows]))]


def _plain_card(payload: Payload, card: Card) -> tuple[Program, list[str]]:
    nodes = card.roots
    if not payload.program:
        faulty = _around_errors(payload.findings)
        nodes = [node for node in nodes[:MAX_NODES] if node.path not in faulty and _is_closed(payload, node.path)]
    return _program(payload, card, nodes), [payload.pointer(node.path) for node in nodes]


def _expanded_card(payload: Payload, card: FormulaCard) -> tuple[Program, list[str]]:
    """Its pointers are those of the expanded card, which `_written_at` leads back from."""
    plain, findings = card.plain
    nodes = plain.roots
    if not payload.program:
        faulty, faulty_as_written = _around_errors(findings), _around_errors(payload.findings)
        written = {node.path: card.written_path_of_plain(node.path) for node in nodes[:MAX_NODES]}
        sound = {path for path, own in written.items() if own not in faulty_as_written and _is_closed(payload, own)}
        nodes = [node for node in nodes if node.path in sound and node.path not in faulty]
    return _program(payload, plain, nodes), [pointer_of(node.path) for node in nodes]


def _written_at(payload: Payload, card: FormulaCard) -> dict[str, str]:
    """For all that can be clicked: each node, and the tab that it may be on, which is two steps above it."""
    paths = {path for node in card.plain.card.nodes for path in (node.path, node.path[:-2])}
    return {pointer_of(path): payload.pointer(card.written_path_of_plain(path)) for path in sorted(paths, key=str)}


def _program(payload: Payload, card: Card, nodes: list[CardNode]) -> Program:
    return payload.program or emit_card(card, payload.request.settings, nodes)


def _around_errors(findings: Iterable[Finding]) -> set[JsonPath]:
    """The path of everything that holds an error."""
    errors = (finding.path for finding in findings if finding.rule.severity == "error")
    return {path[:depth] for path in errors for depth in range(len(path) + 1)}


def _is_closed(payload: Payload, path: JsonPath) -> bool:
    return payload.request.document.find(path).node.closed
