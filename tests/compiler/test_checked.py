"""What the walk leaves behind."""

import gc
import weakref

from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.model.settings import Settings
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
