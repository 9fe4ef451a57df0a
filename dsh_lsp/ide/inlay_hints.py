"""Each expression's value when the card opens."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.catalog.shapes import Condition
from dsh_lsp.ide.starting_state import StartingState
from dsh_lsp.lints.probe import written
from dsh_lsp.model.places import Span
from dsh_lsp.model.wording import shorten
from dsh_lsp.runtime.evaluate import evaluate


class Hint(NamedTuple):
    offset: int
    label: str


def inlay_hints(analysis: Analysis, within: Span) -> Iterator[Hint]:
    for payload in analysis.payloads:
        if (card := payload.card) is None:
            continue
        state_in = cache(partial(StartingState, card))
        for site in (site for site in card.sites if site.rich.embeds):
            content, state = payload.document.find(site.path).content, state_in(site.in_list)
            for embed in site.rich.embeds:
                expression, offset = embed.expression, content.to_file(embed.end)
                if (
                    within.holds(offset)
                    and len(expression.terms) + len(expression.names) > 1
                    and state.types_of(expression)
                ):
                    value = evaluate(expression, state.scope)
                    outcome = f" ({'shown' if value else 'hidden'})" * isinstance(site.shape, Condition)
                    yield Hint(offset, f"= {shorten(written(value), 32)}{outcome}")
