"""What the page is given to draw. `static/view.d.ts` describes the fields."""

from dataclasses import dataclass, replace
from typing import Any

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.analysis.tools import BOARD, FOLLOWUP, QUESTIONS
from dsh_lsp.catalog.card import MAX_NODES
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.compiler.program import Program, emit_card
from dsh_lsp.compiler.question_tools import local_media
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.model.places import JsonPath, pointer_of
from dsh_lsp.syntax.json_writer import ascii_json, json_text

# The list whose items a click can reveal, in the tools that have no nodes.
_ROWS = {FOLLOWUP: "replies", BOARD: "options", QUESTIONS: "questions"}


@dataclass(frozen=True)
class View:
    json: str  # ASCII, and possibly too deep for `json.loads`.
    media: tuple[str, ...] = ()  # The local files that a board shows or plays.


def build_view(analysis: Analysis, name: str, key: str) -> View:
    """Of the text's first payload. The page keeps the reader's values under `key`."""
    if not analysis.payloads:
        return notice_view(f"{name} holds no payload to preview", name, key)
    payload = analysis.payloads[0]
    program, paths = _drawable(payload)
    diagnostics = diagnostics_of(replace(analysis, payloads=[payload]), name)
    view = {
        "name": name,
        "key": key,
        "notice": _notice_about(analysis),
        "tool": payload.tool.name if payload.tool else None,
        "program": program,
        "draft": payload.program is None,
        "pointers": [pointer_of(path) for path in paths],
        "findings": [diagnostic.to_json() for diagnostic in diagnostics],
        "choiceLanguage": payload.request.settings.choice_language,
    }
    rows = local_media(payload.checked) if payload.tool is BOARD and program else []
    return View(_as_json(view), tuple(row.get("src") for row in rows))


def notice_view(notice: str, name: str, key: str) -> View:
    """Only the reason why there is nothing to draw."""
    return View(_as_json({"name": name, "key": key, "notice": notice, "program": None, "findings": []}))


def _as_json(view: dict[str, Any]) -> str:
    return ascii_json(json_text(view))


def _drawable(payload: Payload) -> tuple[Program | None, list[JsonPath]]:
    """The program, or the finished part of a card with errors; and where its top-level nodes or rows are written."""
    if card := payload.card:
        nodes = card.roots if payload.compiles else _finished(card.roots[:MAX_NODES], payload)
        return payload.program or emit_card(card, payload.request.settings, nodes), [node.path for node in nodes]
    if not (payload.tool and payload.program):
        return None, []
    rows = _ROWS[payload.tool]
    return payload.program, [(*payload.request.path, rows, index) for index in range(len(payload.program[rows]))]


def _finished(nodes: list[CardNode], payload: Payload) -> list[CardNode]:
    errors = [finding.path for finding in payload.findings if finding.rule.severity == "error"]
    faulty = {path[:depth] for depth in {len(node.path) for node in nodes} for path in errors}
    return [node for node in nodes if node.path not in faulty and payload.document.find(node.path).node.closed]


def _notice_about(analysis: Analysis) -> str | None:
    sentences = []
    if len(analysis.payloads) > 1:
        sentences.append(f"This is the first of {len(analysis.payloads):,} payloads.")
    if analysis.payloads[0].request.is_fragment:
        sentences.append("A node outside a card is drawn read-only.")
    return " ".join(sentences) or None
