"""What completion offers for a loop, in a card with formulas."""

from collections.abc import Iterator

from dsh_lsp.catalog.additions import LOOP_KEYS
from dsh_lsp.catalog.fields import ListOf
from dsh_lsp.ide import snippets
from dsh_lsp.ide.cursor import Cursor, LoopOf
from dsh_lsp.ide.offers import Offer, holes

_LOOP_DOC = "A loop. It stands for one `each` for every value."
_LOOP_SAMPLES = {"in": "[«1, 2, 3»]", "from": "«1»", "to": "«12»", "step": "«1»"}
_COUNTING_KEYS = {"from", "to", "step"}


def keys(cursor: Cursor, present: set[str]) -> Iterator[tuple[str, str, str]]:
    """Yields the keys of a loop that are on offer, each with a sample value and its documentation."""
    shape = cursor.container_shape
    if isinstance(shape, LoopOf):
        hidden = _COUNTING_KEYS if "in" in present else {"in"} if present & _COUNTING_KEYS else set()
        samples = _LOOP_SAMPLES | {"for": '"«x»"', "each": _sample_item(cursor, shape)}
        yield from ((key, samples[key], doc) for key, doc in LOOP_KEYS.items() if key not in present | hidden)
    elif not present and cursor.parent and isinstance(cursor.parent.value, list):
        yield "for", '"«x»"', f"{_LOOP_DOC} {LOOP_KEYS['for']}"


def loop(cursor: Cursor) -> Iterator[Offer]:
    if isinstance(shape := cursor.container_shape, ListOf):
        text = f'{{ "for": "«x»", "in": {_LOOP_SAMPLES["in"]}, "each": {_sample_item(cursor, shape)} }}'
        yield Offer("for", "snippet", holes(text), "loop", _LOOP_DOC)


def _sample_item(cursor: Cursor, container: ListOf | LoopOf) -> str:
    name = next(step for step in reversed(cursor.container_path) if isinstance(step, str) and step != "each")
    return snippets.sample_to_match(cursor.node, name, is_item=True) or snippets.sample(container.item, name, "1")
