"""Each expression's value when the card opens."""

from collections.abc import Hashable, Iterator
from hashlib import sha256
from typing import NamedTuple

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.shapes import Condition
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.ide.docs import MOST_LISTED
from dsh_lsp.ide.passages import Passage
from dsh_lsp.ide.starting_state import PlainState
from dsh_lsp.model.places import IN_KEY
from dsh_lsp.model.wording import shorten

_LONGEST_LABEL = 32
_DATA = ("lit", "list", "record", "entry")  # An expression of only these operators already shows its value.


class Hint(NamedTuple):
    offset: int
    label: str


def inlay_hints(passage: Passage) -> Iterator[Hint]:
    """Yields a hint for each expression. In a loop, a hint lists the values of the first rounds."""
    for path, copies in passage.by_path().items():
        if path[-1] == IN_KEY:
            continue  # A test has values of its own.
        content = passage.payload.document.find(path).content
        for index, embed in enumerate(copies[0].rich.embeds):
            terms = embed.expression.terms
            if all(term.op in _DATA for term in terms):
                continue
            if figures := passage.state.figures(copies, index):
                listed = ", ".join(figure.text for figure in figures[:MOST_LISTED])
                label = f"= {shorten(listed + (', …' if figures[MOST_LISTED:] else ''), _LONGEST_LABEL)}"
                if isinstance(copies[0].shape, Condition) and len(figures) == 1:
                    label += " (shown)" if figures[0].is_true else " (hidden)"
                yield Hint(content.to_file(embed.end), label)


def hints_depend_on(payload: Payload) -> Hashable:
    """Returns a cache key for everything outside a passage that its hints depend on.

    It is stored with each passage, so it has to be small.
    """
    if payload.card is None:
        return None
    if isinstance(payload.card, FormulaCard):
        text = payload.request.document.text + _from_elsewhere(payload.card)
        return sha256(text.encode("utf-8", "surrogatepass")).digest()
    return repr(PlainState(payload.card).controls)  # The key is text, since in Python `1 == True` and `0.0 == -0.0`.


def _from_elsewhere(card: FormulaCard) -> str:
    """Returns a key for what comes from outside the card: the date, and the names that `use` brings."""
    used = (let for let in card.all_lets if let.file)
    return card.today + repr([(let.path, let.site.rich.text if let.site else let.data) for let in used])
