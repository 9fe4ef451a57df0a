"""What the walk leaves behind."""

import gc
import weakref

from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.model.settings import Settings
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from tests.cards import SLIDER, card, listing, text

SOURCE = card(SLIDER, listing('{"kind": "box", "colour": 1, "children": [' + text("{= item.qty + n }") + "]}"))


def checked():
    (payload,) = analyse(SOURCE, Settings()).payloads
    return payload.card


def test_a_node_outlives_its_card():
    line = checked().nodes[-1]
    gc.collect()
    assert (line.get("text").rich.text, line.parent.kind) == ("{= item.qty + n }", "box")
    assert line.in_list.item_fields == ("name", "qty")


def test_nodes_are_freed_without_the_collector_of_cycles():
    gc.disable()
    try:
        nodes = [weakref.ref(node) for node in checked().nodes]
        assert [node() for node in nodes] == [None] * 4
    finally:
        gc.enable()


def test_a_document_that_was_searched_is_freed_without_it_too():
    gc.disable()
    try:
        document = Document(Excerpt(SOURCE))
        assert document.find(("controls", 0, "id")) == document.find(("controls", 0, "id"))
        reference = weakref.ref(document)
        del document
        assert reference() is None
    finally:
        gc.enable()
