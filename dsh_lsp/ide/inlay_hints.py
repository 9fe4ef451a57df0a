"""Each expression's value when the card opens."""

from collections.abc import Hashable, Iterator
from functools import cache, partial
from typing import NamedTuple

from dsh_lsp.catalog.shapes import Condition
from dsh_lsp.compiler.checked import Card
from dsh_lsp.ide.passages import Passage
from dsh_lsp.ide.starting_state import StartingState
from dsh_lsp.lints.probe import written
from dsh_lsp.model.wording import shorten
from dsh_lsp.runtime.evaluate import evaluate


class Hint(NamedTuple):
    offset: int
    label: str


def inlay_hints(passage: Passage) -> Iterator[Hint]:
    state_in = cache(partial(StartingState, passage.card))
    for site in passage.sites:
        content, state = passage.payload.document.find(site.path).content, state_in(site.in_list)
        for embed in site.rich.embeds:
            expression = embed.expression
            is_literal = len(expression.terms) == 1 and not expression.names
            if expression.terms and not is_literal and state.knows_names_in(expression):
                value = evaluate(expression, state.scope)
                label = f"= {shorten(written(value), 32)}"
                if isinstance(site.shape, Condition):
                    label += " (shown)" if value else " (hidden)"
                yield Hint(content.to_file(embed.end), label)


def hints_depend_on(card: Card) -> Hashable:
    """All that a passage's hints take from the rest of its card."""
    return repr(StartingState(card, None).scope)  # As text, since Python holds that 1 is true and 0 is -0.
