"""What the page is given to draw."""

from dataclasses import dataclass

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.analysis.tools import BOARD
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.compiler.program import emit_card
from dsh_lsp.compiler.siblings import local_media
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.model.places import pointer_of
from dsh_lsp.model.settings import Settings
from dsh_lsp.syntax.json_writer import ascii_json, json_text


@dataclass(frozen=True)
class View:
    json: str  # ASCII, and possibly too deep for `json.loads`.
    media: tuple[str, ...]  # The local files that a board shows or plays.


def build_view(analysis: Analysis, name: str, key: str) -> View:
    """Of the text's first payload. The page keeps the reader's values under `key`."""
    payload = analysis.payloads[0] if analysis.payloads else None
    settings = payload.request.settings if payload else Settings()
    program = payload.program if payload else None
    is_draft, nodes = program is None, []
    if payload and (card := payload.card):
        nodes = [node for node in card.roots if _is_finished(node, payload)]
        program = program or emit_card(card, settings, nodes)
    view = {
        "name": name,
        "key": key,
        "tool": payload.tool.name if payload and payload.tool else None,
        "program": program,
        "draft": is_draft,
        "pointers": [pointer_of(node.path) for node in nodes],
        "findings": [diagnostic.to_json() for diagnostic in diagnostics_of(analysis, name)],
        "language": settings.language,
        "choiceLanguage": settings.choice_language,
    }
    rows = local_media(payload.checked) if payload and payload.tool is BOARD and program else []
    return View(ascii_json(json_text(view)), tuple(row.get("src") for row in rows))


def _is_finished(node: CardNode, payload: Payload) -> bool:
    if payload.compiles:
        return True
    errors = (finding for finding in payload.findings if finding.rule.severity == "error")
    has_error = any(finding.path[: len(node.path)] == node.path for finding in errors)
    return not has_error and payload.document.find(node.path).node.closed
