"""Cards that the host accepts and then trips over."""

from collections.abc import Iterator

from dsh_lsp.catalog.controls import Radio
from dsh_lsp.compiler.checked import Card
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.fixes import SetValue, unsafe_fix
from dsh_lsp.model.places import Place
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.javascript import utf16

HOST_BUG = Rule(
    "host-bug",
    "warning",
    """The card runs into a known fault of the host.

    An id `true` or `false` cannot be read by any expression. `__proto__` as an id or item key loses its value. DSH
    refuses a call that holds a JSON `-0`. A title whose 80th unit is the first half of an emoji keeps the card from
    being drawn. Of radio buttons in a list, only the last row shows its dot.""",
    wrong=example('{"kind": "switch", "id": "true", "label": "Agree"}', ask=True),
    right=example('{"kind": "switch", "id": "agree", "label": "Agree"}', ask=True),
)

_TITLE_CUT = 80
_FIRST_HALVES = range(0xD800, 0xDC00)  # These are the high surrogates of UTF-16.


def host_bugs(card: Card) -> Iterator[Finding]:
    title = (card.spec and card.spec.get("title")) or ""
    last_unit = int.from_bytes(utf16(title)[2 * (_TITLE_CUT - 1) : 2 * _TITLE_CUT])
    if card.spec and last_unit in _FIRST_HALVES:
        message = f"the host cuts the title after {_TITLE_CUT} units, in mid-character, and fails to draw the card"
        yield HOST_BUG.at(card.spec.path_of("title"), message, "shorten the title, or move the emoji")
    for node in card.nodes:
        if node.id in ("true", "false") and not node.in_list:
            message = f"in an expression {code(node.id)} is the boolean, so nothing can read this control"
            yield HOST_BUG.at(node.path_of("id"), message, "choose another id")
        elif node.id == "__proto__":
            yield HOST_BUG.at(
                node.path_of("id"), "the client cannot store a value under `__proto__`", "choose another id"
            )
        if issubclass(node.model, Radio) and node.in_list and len(node.in_list.each("items")) > 1:
            message = "radio buttons in a list share one group, so only the last row shows its dot"
            fix = unsafe_fix("make it a `select`", SetValue(node.path_of("kind"), "select"))
            yield HOST_BUG.at(Place(node.path, "head"), message, "use a `select`", fix)
        if node.nearest_list is node and "__proto__" in node.item_fields:
            index = next(i for i, item in enumerate(node.values["items"]) if item and "__proto__" in item)
            place = Place((*node.path_of("items"), index, "__proto__"), "key")
            yield HOST_BUG.at(place, "the host loses an item's `__proto__` field", "choose another key")
