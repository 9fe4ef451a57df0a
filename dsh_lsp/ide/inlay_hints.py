"""Each expression's value when the card opens."""

from collections.abc import Hashable, Iterator
from hashlib import sha256
from typing import NamedTuple

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.export.card import FormulaCard
from dsh_lsp.ide.passages import Passage
from dsh_lsp.ide.starting_state import PlainState, starting_state
from dsh_lsp.ide.written import is_condition
from dsh_lsp.lints.probe import written
from dsh_lsp.model.wording import shorten

_MOST_ROUNDS = 6  # Of a loop. No more would fit.
_LONGEST_LABEL = 32


class Hint(NamedTuple):
    offset: int
    label: str


def inlay_hints(passage: Passage) -> Iterator[Hint]:
    """In a loop, a hint lists the values of the first rounds."""
    state = starting_state(passage.card)
    for path, copies in passage.by_path().items():
        content = passage.payload.document.find(path).content
        for index, embed in enumerate(copies[0].rich.embeds):
            terms = embed.expression.terms
            if len(terms) == 1 and terms[0].op == "lit":
                continue
            values = [value for each in copies[:_MOST_ROUNDS] for value in state.values(each, each.rich.embeds[index])]
            if values:
                listed = ", ".join(map(written, values)) + (", …" if len(copies) > _MOST_ROUNDS else "")
                label = f"= {shorten(listed, _LONGEST_LABEL)}"
                if is_condition(copies[0]) and len(values) == 1:
                    label += " (shown)" if values[0] else " (hidden)"
                yield Hint(content.to_file(embed.end), label)


def hints_depend_on(payload: Payload) -> Hashable:
    """All that a passage's hints take from the rest of its payload. It is kept with each, so it has to be small."""
    if payload.card is None or isinstance(payload.card, FormulaCard):
        return sha256(payload.request.document.text.encode("utf-8", "surrogatepass")).digest()
    return repr(PlainState(payload.card).controls)  # As text, since Python holds that 1 is true and 0 is -0.
