"""The title by which a person recognises a payload."""

from dsh_lsp.analysis.logged_calls import STORED_CARD
from dsh_lsp.analysis.payload import Payload

_LONGEST_TITLE = 80


def title_of(payload: Payload) -> str:
    """A card's title, or the question that another tool asks. It is empty if the payload has none."""
    card = payload.card
    heading = card.spec.raw if card and card.spec else payload.request.value
    if payload.tool is STORED_CARD:
        heading = payload.program
    if not isinstance(heading, dict):
        return ""
    if isinstance(questions := heading.get("questions"), list) and questions and isinstance(questions[0], dict):
        heading = questions[0]
    title = heading.get("title") or heading.get("hook") or heading.get("question")
    return title[:_LONGEST_TITLE] if isinstance(title, str) else ""
