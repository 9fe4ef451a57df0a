"""A card as its author wrote it. With formulas, the checked card has its loops written out, and so has other paths."""

from collections.abc import Sequence

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.shapes import Condition
from dsh_lsp.compiler.checked import Card, CardNode, Site
from dsh_lsp.export.card import Formula, FormulaCard, UnrolledDocument
from dsh_lsp.model.places import JsonPath
from dsh_lsp.syntax.document import Document

WrittenString = Site | Formula  # Its `path` and its `rich` are as written.


def strings_of(card: Card) -> Sequence[WrittenString]:
    """Those with expressions. One in a loop comes once for each round."""
    strings = card.formulas if isinstance(card, FormulaCard) else card.sites
    return [string for string in strings if string.rich.embeds]


def is_condition(string: WrittenString) -> bool:
    return string.is_condition if isinstance(string, Formula) else isinstance(string.shape, Condition)


def written_path(card: Card, path: JsonPath) -> JsonPath:
    return card.written_path(path) if isinstance(card, FormulaCard) else path


def node_written_at(card: Card, path: JsonPath) -> CardNode | None:
    """The innermost node at or around a path of the text. Of a loop's copies, the first."""
    if not isinstance(card, FormulaCard):
        return card.node_at(path)
    around = (card.unrolling.unrolled_path(path[:length]) for length in range(len(path), -1, -1))
    return card.node_at(next((each for each in around if each is not None), ()))


def document_by_card_paths(payload: Payload) -> Document:
    """The payload's text, to be looked up by the paths of its nodes and sites."""
    card = payload.card
    return UnrolledDocument(payload.document, card.unrolling) if isinstance(card, FormulaCard) else payload.document
